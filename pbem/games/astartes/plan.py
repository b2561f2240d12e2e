"""A legion's plan for the turn: taking an order, listing them, and taking one back."""

from collections.abc import Iterator
from itertools import count
from typing import assert_never

from pbem.games.astartes import (
    declarations,
    events,
    free_orders,
    invitations,
    orders,
    refusals,
    renaming,
    repeating,
    setup,
    standing_orders,
    trade,
)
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
    if isinstance(order, orders.Autopilot):
        return _set_autopilot(state, seat, order)
    if seat in state.drafts:
        if isinstance(order, orders.Creation | orders.MinimumGarrisons):
            return setup.give(state, seat, order, context.rules)
        return refusals.NotStarted() if state.phase == "setup" else refusals.LegionUnfinished()
    if seat not in state.legions:
        return refusals.NoLegion(seat=seat)
    if isinstance(order, orders.Creation):
        return refusals.AlreadyFounded()
    state = state.with_orders(seat, given=True)
    position = Position.of(state, seat, context.rules)
    outcome = _take(state, position, order, context)
    if isinstance(outcome, Refusal):
        return replace(outcome, instead=tuple(_working_lines(outcome, state, position, context)))
    return outcome


def _set_autopilot(
    state: AstartesState, seat: Seat, order: orders.Autopilot
) -> Step[AstartesState] | Refusal:
    """Switch the autopilot. That is not yet to have written a turn, so he may still be reminded."""
    if seat in state.drafts:
        draft = replace(state.drafts[seat], autopilot=order.on)
        state = replace(state, drafts=state.drafts | {seat: draft})
    elif seat in state.legions:
        state = state.with_legion(seat, autopilot=order.on)
    else:
        return refusals.NoLegion(seat=seat)
    return Step(state, [events.AutopilotSet(to=(seat,), seat=seat, on=order.on)])


def _working_lines(
    refusal: Refusal, state: AstartesState, position: Position, context: Context[AstartesRules]
) -> Iterator[Command]:
    """Yield the lines offered by a refusal that would really be accepted.

    A line that would be refused is replaced by those that its own refusal offers.
    """
    for line in refusal.instead:
        assert isinstance(line, orders.TurnOrder)
        outcome = _take(state, position, line, context)
        if isinstance(outcome, Refusal):
            yield from _working_lines(outcome, state, position, context)
        else:
            yield line


def _take(
    state: AstartesState,
    position: Position,
    order: orders.TurnOrder,
    context: Context[AstartesRules],
) -> Step[AstartesState] | Refusal:
    seat = position.seat
    if isinstance(order, orders.Action):
        actions = (*position.legion.orders.actions, _stamped(order, position, context))
        return check_next(order, position) or Step(state.with_orders(seat, actions=actions))
    if isinstance(order, orders.FreeOrder):
        return free_orders.give(state, position, order)
    match order:
        case orders.Offer() | orders.Gift():
            return trade.offer(state, position, order)
        case orders.AcceptOffer() | orders.RejectOffer():
            return trade.answer(state, position, order)
        case orders.InviteAlly():
            return invitations.invite(state, position, order)
        case orders.Declare():
            return declarations.declare(state, position, order)
        case orders.Rename():
            return renaming.rename(state, position, order)
        case orders.Repeat():
            return repeating.repeat(state, position, lambda now, o: give(now, seat, o, context))
        case orders.EveryTurn():
            return _every_turn(state, position, order.order, context)
        case orders.EndEveryTurn():
            return standing_orders.cancel_all(state, position)
    assert_never(order)


def _every_turn(
    state: AstartesState,
    position: Position,
    order: orders.SingleOrder,
    context: Context[AstartesRules],
) -> Step[AstartesState] | Refusal:
    if isinstance(order, orders.Action):
        return standing_orders.add(state, position, _stamped(order, position, context), context.now)
    lasting = isinstance(order, orders.Garrison) and context.rules.settings.standing_garrisons
    if lasting or isinstance(order, orders.MinimumGarrisons | orders.Diplomacy):
        return _take(state, position, order, context)
    past = position.legion.last_orders
    if past and isinstance(order, orders.Repeat):
        actions = (each for each in past.orders if each.listed)
        return refusals.CannotStand(instead=tuple(orders.EveryTurn(order=e) for e in actions))
    return refusals.CannotStand(instead=(order,))


def _stamped(
    order: orders.Action, position: Position, context: Context[AstartesRules]
) -> PendingAction:
    """Give an action the numbers that set its dice apart from those of any other."""
    used = {
        pending.occurrence
        for pending in position.legion.actions
        if type(pending.order) is type(order) and target_of(pending.order) == target_of(order)
    }
    occurrence = next(number for number in count() if number not in used)
    return PendingAction(order=order, occurrence=occurrence, revision=context.revision)


def pending(state: AstartesState, seat: Seat) -> list[Order]:
    if seat not in state.legions:
        return []
    given = state.legions[seat].orders
    return [
        *(pending.order for pending in given.actions),
        *(order for _, order in sorted(given.reinforcements.items())),
        *(orders.EveryTurn(order=each.order) for each in state.legions[seat].standing),
        *(orders.Garrison(planet=name, chapters=n) for name, n in sorted(given.garrisons.items())),
        *given.welcomes,
        *(orders.Abandon(planet=name) for name in given.abandons),
        *given.declarations,
        *given.renames,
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
        case orders.EveryTurn():
            earlier = len(given.actions) + len(given.reinforcements)
            return standing_orders.cancel(state, seat, index - earlier)
        case orders.Declare():
            declared = tuple(each for each in given.declarations if each != order)
            return Step(state.with_orders(seat, declarations=declared))
        case orders.Rename():
            renames = tuple(each for each in given.renames if each != order)
            return Step(state.with_orders(seat, renames=renames))
        case orders.Offer():
            # Offers close the plan, so they are counted from its end.
            place, deal = trade.open_offers(state, seat)[index - len(planned)]
            return trade.set_status(state, deal.receiver, place, "withdrawn")
        case _:
            actions = given.actions[:index] + given.actions[index + 1 :]
            return Step(state.with_orders(seat, actions=actions))
