"""Public pacts and declarations of war. They go in the gazette, and no rule reads them."""

from collections.abc import Mapping
from typing import assert_never

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import check_playing
from pbem.games.astartes.orders import Declare
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import AstartesState, Legion
from pbem.games.contract import Event, Refusal, Seat, Step
from pbem.games.values import replace

# Of two declarations between the same legions in one turn, the later here prevails.
_SEQUENCE = ("end_war", "pact", "end_pact", "war")


def declare(
    state: AstartesState, position: Position, order: Declare
) -> Step[AstartesState] | Refusal:
    """Note a declaration for the turn's end, in place of any other to the same legion."""
    seat, pending = position.seat, position.legion.orders.declarations
    if order.to == seat:
        return refusals.DeclaresToSelf()
    if refusal := check_playing(order.to, position):
        return refusal
    if order in pending:
        return Step(state)
    others = tuple(each for each in pending if each.to != order.to)
    if _is_news(state, seat, order):
        after = state.with_orders(seat, declarations=(*others, order))
        return _offer_pact(after, seat, order.to) if order.stance == "pact" else Step(after)
    if others != pending:
        return Step(state.with_orders(seat, declarations=others))
    instead = (Declare(to=order.to, stance="pact"),) if order.stance == "end_war" else ()
    return refusals.NothingNewToDeclare(seat=order.to, stance=order.stance, instead=instead)


def _offer_pact(state: AstartesState, sender: Seat, receiver: Seat) -> Step[AstartesState]:
    senders = tuple(sorted({*state.pact_offers.get(receiver, ()), sender}))
    told = events.PactOffered(to=(receiver,), sender=sender, receiver=receiver)
    return Step(replace(state, pact_offers=state.pact_offers | {receiver: senders}), [told])


def unanswered_pacts(state: AstartesState, seat: Seat) -> tuple[Seat, ...]:
    """Return who has offered a legion a pact, this turn or in a gazette, and has no answer."""
    answered = {each.to for each in state.legions[seat].orders.declarations}
    return tuple(
        other
        for other in sorted(state.legions.keys() - answered - {*state.players[seat].pacts})
        if other in state.pact_offers.get(seat, ()) or seat in state.players[other].pacts
    )


def _is_news(state: AstartesState, seat: Seat, order: Declare) -> bool:
    mine, theirs = state.players[seat], state.players[order.to]
    return {
        "pact": order.to not in mine.pacts,
        "end_pact": order.to in mine.pacts or seat in theirs.pacts,
        "war": order.to not in mine.wars,
        "end_war": order.to in mine.wars,
    }[order.stance]


def proclaim(state: AstartesState, ordered: Mapping[Seat, Legion]) -> Step[AstartesState]:
    """Publish what the legions had `ordered`, between those that have survived the turn."""
    said = [
        (seat, order)
        for stance in _SEQUENCE
        for seat in sorted(state.legions)
        for order in ordered[seat].orders.declarations
        if order.stance == stance and order.to in state.legions
    ]
    news: list[Event] = []
    for seat, order in said:
        if _is_news(state, seat, order):
            state, what = _apply(state, seat, order)
            # A pact that both offer in one turn is told once.
            offer = events.Proclaimed(seat=order.to, other=seat, what="pact_offered")
            news = [each for each in news if what != "pact" or each != offer]
            news.append(events.Proclaimed(seat=seat, other=order.to, what=what))
    return Step(state, news)


def _apply(
    state: AstartesState, seat: Seat, order: Declare
) -> tuple[AstartesState, events.Proclamation]:
    other = order.to
    answered = seat in state.players[other].pacts
    allied = answered and other in state.players[seat].pacts
    match order.stance:
        case "pact" if answered:
            state = _without(_without(state, "wars", seat, other), "wars", other, seat)
            return _with(state, "pacts", seat, other), "pact"
        case "pact":
            return _with(state, "pacts", seat, other), "pact_offered"
        case "end_pact":
            return _unpacted(state, seat, other), "pact_ended" if allied else "no_pact"
        case "war":
            state = _with(_unpacted(state, seat, other), "wars", seat, other)
            return state, "betrayal" if allied else "war"
        case "end_war":
            return _without(state, "wars", seat, other), "peace"
    assert_never(order.stance)


def forget(state: AstartesState, seat: Seat) -> AstartesState:
    """End the pacts and wars of a legion that is out of the game."""
    for other in state.players:
        state = _without(_without(state, "pacts", other, seat), "wars", other, seat)
    for other, legion in state.legions.items():
        pending = tuple(each for each in legion.orders.declarations if each.to != seat)
        state = state.with_orders(other, declarations=pending)
    return state.with_player(seat, pacts=(), wars=())


def _unpacted(state: AstartesState, seat: Seat, other: Seat) -> AstartesState:
    return _without(_without(state, "pacts", seat, other), "pacts", other, seat)


def _with(state: AstartesState, field: str, seat: Seat, other: Seat) -> AstartesState:
    seats = sorted({*getattr(state.players[seat], field), other})
    return state.with_player(seat, **{field: tuple(seats)})


def _without(state: AstartesState, field: str, seat: Seat, other: Seat) -> AstartesState:
    seats = tuple(each for each in getattr(state.players[seat], field) if each != other)
    return state.with_player(seat, **{field: seats})
