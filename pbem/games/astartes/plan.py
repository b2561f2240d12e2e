"""A legion's plan for the turn: taking an order, listing them, and taking one back."""

from collections.abc import Iterator
from itertools import count
from typing import assert_never

from pbem.games.astartes import free_orders, orders, refusals, setup, trade
from pbem.games.astartes.budget import check_next
from pbem.games.astartes.position import Position
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, PendingAction
from pbem.games.astartes.working_copy import target_of
from pbem.games.contract import Command, Context, Order, Refusal, Seat, Step
from pbem.games.values import replace


def give(
    state: AstartesState, seat: Seat, order: orders.AstartesOrder, context: Context[AstartesRules]
) -> Step[AstartesState] | Refusal:
    if state.phase == "over":
        return refusals.MatchOver()
    if seat in state.drafts:
        if isinstance(order, orders.Creation):
            return setup.give(state, seat, order, context.rules)
        return refusals.NotStarted() if state.phase == "setup" else refusals.LegionUnfinished()
    if seat not in state.legions:
        return refusals.NoLegion(seat=seat)
    if isinstance(order, orders.Creation):
        return refusals.AlreadyFounded()
    state = state.with_orders(seat, given=True)
    position = Position.of(state, seat, context.rules)
    outcome = _take(state, position, order, context.revision)
    if isinstance(outcome, Refusal):
        return replace(outcome, instead=tuple(_working_lines(outcome, state, position)))
    return outcome


def _working_lines(refusal: Refusal, state: AstartesState, position: Position) -> Iterator[Command]:
    """Yield the lines offered by a refusal that would really be accepted.

    A line that would be refused is replaced by those that its own refusal offers.
    """
    for line in refusal.instead:
        assert isinstance(line, orders.Action | orders.FreeOrder | orders.Trade)
        outcome = _take(state, position, line, 0)
        yield from (
            _working_lines(outcome, state, position) if isinstance(outcome, Refusal) else [line]
        )


def _take(
    state: AstartesState,
    position: Position,
    order: orders.Action | orders.FreeOrder | orders.Trade,
    revision: int,
) -> Step[AstartesState] | Refusal:
    if isinstance(order, orders.Action):
        return check_next(order, position) or _queue(state, position, order, revision)
    match order:
        case orders.Garrison():
            return free_orders.garrison(state, position, order)
        case orders.Reinforce():
            return free_orders.reinforce(state, position, order)
        case orders.AcceptReinforcement():
            return free_orders.accept_reinforcement(state, position, order)
        case orders.Abandon():
            return free_orders.abandon(state, position, order)
        case orders.Diplomacy():
            return free_orders.diplomacy(state, position, order)
        case orders.Offer() | orders.Gift():
            return trade.offer(state, position, order)
        case orders.AcceptOffer() | orders.RejectOffer():
            return trade.answer(state, position, order)
    assert_never(order)


def _queue(
    state: AstartesState, position: Position, order: orders.Action, revision: int
) -> Step[AstartesState]:
    actions = position.legion.orders.actions
    used = {
        pending.occurrence
        for pending in actions
        if type(pending.order) is type(order) and target_of(pending.order) == target_of(order)
    }
    occurrence = next(number for number in count() if number not in used)
    pending = PendingAction(order=order, occurrence=occurrence, revision=revision)
    return Step(state.with_orders(position.seat, actions=(*actions, pending)))


def pending(state: AstartesState, seat: Seat) -> list[Order]:
    if seat not in state.legions:
        return []
    given = state.legions[seat].orders
    return [
        *(pending.order for pending in given.actions),
        *(order for _, order in sorted(given.reinforcements.items())),
        *(orders.Garrison(planet=name, chapters=n) for name, n in sorted(given.garrisons.items())),
        *given.welcomes,
        *(orders.Abandon(planet=name) for name in given.abandons),
        *(
            orders.Offer(to=deal.receiver, gives=deal.gives, asks=deal.asks)
            for _, deal in trade.open_offers(state, seat)
        ),
    ]


def withdraw(
    state: AstartesState, seat: Seat, index: int, context: Context[AstartesRules]
) -> Step[AstartesState] | Refusal:
    planned, given = pending(state, seat), state.legions[seat].orders
    match order := planned[index]:
        case orders.Reinforce():
            sent = {name: each for name, each in given.reinforcements.items() if each != order}
            return Step(state.with_orders(seat, reinforcements=sent))
        case orders.Garrison():
            garrisons = {name: n for name, n in given.garrisons.items() if name != order.planet}
            position = Position.of(state, seat, context.rules)
            return free_orders.set_garrisons(state, position, garrisons)
        case orders.AcceptReinforcement():
            welcomes = tuple(each for each in given.welcomes if each != order)
            return Step(state.with_orders(seat, welcomes=welcomes))
        case orders.Abandon():
            abandons = tuple(name for name in given.abandons if name != order.planet)
            return Step(state.with_orders(seat, abandons=abandons))
        case orders.Offer():
            # Offers close the plan, so they are counted from its end.
            place, deal = trade.open_offers(state, seat)[index - len(planned)]
            return trade.set_status(state, deal.receiver, place, "withdrawn")
        case _:
            actions = given.actions[:index] + given.actions[index + 1 :]
            return Step(state.with_orders(seat, actions=actions))
