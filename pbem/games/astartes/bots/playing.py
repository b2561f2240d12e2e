"""When the server plays a seat. Its orders go through `plan.give`, as anybody's do."""

import dataclasses
from collections import Counter
from collections.abc import Sequence
from typing import Any

from pbem.games.astartes import events, orders, plan, refusals, setup, viewing
from pbem.games.astartes.bots.choosing import choose_legion, is_welcome, plan_turn
from pbem.games.astartes.bots.strategies import AUTOPILOT, STRATEGIES
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Context, Event, Order, Refusal, Seat, Step
from pbem.games.dice import LOT_SIDES, Label, by_lot
from pbem.games.values import replace


def set_bot(
    state: AstartesState, seat: Seat, on: bool, context: Context[AstartesRules]
) -> Step[AstartesState] | Refusal:
    """Give a seat to a bot, with a secret strategy among the least used, or take it back."""
    if state.phase == "over":
        return refusals.MatchOver()
    bots = {other: each for other, each in state.bots.items() if other != seat}
    if on:
        used = Counter(bots.values())
        lots = ((Label(state.turn, seat, "bot", part=name), name) for name in STRATEGIES)
        bots[seat] = min(by_lot(context.dice, lots), key=used.__getitem__)
        if seat in state.legions:
            # A former player's standing actions would outrank the bot's for the rest of the game.
            state = state.with_legion(seat, standing=())
    return Step(replace(state, bots=bots))


def create_legions(state: AstartesState, context: Context[AstartesRules]) -> Step[AstartesState]:
    """Complete the bots' legions. They do it last, so as to take no name that a person wants."""
    for seat in sorted(state.bots.keys() & state.drafts.keys()):
        view, strategy = viewing.view(state, seat, context.rules), STRATEGIES[state.bots[seat]]
        chosen = choose_legion(view, context.rules, strategy, _seed(state, seat, "legion", context))
        state = _give(state, seat, chosen, context).state
        # Edited rules may refuse a strategy's choices.
        state = setup.complete(state, seat, context.rules).state
    return Step(state)


def answer_offers(state: AstartesState, context: Context[AstartesRules]) -> Step[AstartesState]:
    news: list[Event] = []
    for seat in sorted(state.bots.keys() & state.legions.keys()):
        for _ in (deal for deal in state.deals.get(seat, ()) if deal.status == "open"):
            own = viewing.view(state, seat, context.rules).own
            assert own
            offer = own.offers[0]
            step = _give(
                state, seat, [offer.accept] if is_welcome(offer.deal, own) else [], context
            )
            if step.state is state:
                step = _give(state, seat, [offer.reject], context)
            state, news = step.state, [*news, *step.events]
    return Step(state, news)


def give_orders(state: AstartesState, context: Context[AstartesRules]) -> Step[AstartesState]:
    """Play the turn of each bot and each autopilot, as it closes."""
    # A bot has seen no dice, so a turn that closes again keeps its rolls.
    context = dataclasses.replace(context, revision=0)
    news: list[Event] = []
    for seat in state.automatic:
        strategy = STRATEGIES[state.bots[seat]] if seat in state.bots else AUTOPILOT
        view, seed = viewing.view(state, seat, context.rules), _seed(state, seat, "turn", context)
        before = plan.pending(state, seat)
        chosen = plan_turn(view, context.rules, strategy, seed).chosen
        state = _give(state, seat, chosen, context).state
        added: Any = tuple((Counter(plan.pending(state, seat)) - Counter(before)).elements())
        if added and seat not in state.bots:
            news.append(events.AutopilotPlayed(to=(seat,), seat=seat, orders=added))
    return Step(state, news)


def holds_for_any_turn(state: AstartesState, seat: Seat, order: Order) -> bool:
    """Somebody who has been away switches the autopilot in reply to whatever mail is at hand."""
    return isinstance(order, orders.Autopilot)


def autopilot_offer(view: AstartesView) -> Order | None:
    legion = view.own.legion if view.own else view.creating and view.creating.draft
    return orders.Autopilot(on=True) if legion and not legion.autopilot else None


def _seed(state: AstartesState, seat: Seat, what: str, context: Context[AstartesRules]) -> int:
    """Roll for a bot's whims, so that nobody can foresee them from the program."""
    return context.dice.roll(Label(state.turn, seat, "bot", part=what), LOT_SIDES)


def _give(
    state: AstartesState, seat: Seat, chosen: Sequence[Any], context: Context[AstartesRules]
) -> Step[AstartesState]:
    """Give orders, and drop any that is refused."""
    news: list[Event] = []
    for order in chosen:
        outcome = plan.give(state, seat, order, context)
        if isinstance(outcome, Step):
            state, news = outcome.state, [*news, *outcome.events]
    return Step(state, news)
