"""The challenges phase: from the smallest empire, each unpaired player picks an unpaired rival."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import battles, calendar, picking, refusals
from pbem.games.thule.news import Pairing
from pbem.games.thule.orders import Challenge
from pbem.games.thule.state import State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Card, Wait
from pbem.games.values import replace


def begin(table: Table) -> None:
    calendar.begin(table, Wait.CHALLENGES)
    requeue(table)


def requeue(table: Table) -> None:
    state = table.state
    queue = tuple(seat for seat in state.active if not state.battle_of(seat))
    if queue != state.queue:
        still_asked = state.picker and queue[:1] == (state.picker.seat,)
        table.change(queue=queue, picker=state.picker if still_asked else None)


def send_list(table: Table, seat: Seat, order: Challenge) -> Refusal | None:
    state = table.state
    if refusal := picking.no_use_for_list(table, seat, Wait.CHALLENGES):
        return refusal
    if state.wait is Wait.CHALLENGES and (battle := state.battle_of(seat)):
        return refusals.AlreadyPaired(seat=seat, rival=battle.rival(seat))
    if not order.rivals:
        return refusals.NothingOrdered()
    for rival in order.rivals:
        if refusal := picking.bad_rival(state, seat, rival):
            return refusal
    obstacles = [why for rival in order.rivals if (why := obstacle(state, seat, rival))]
    if len(obstacles) == len(order.rivals):
        instead = tuple(Challenge(rivals=(rival,)) for rival in legal_rivals(state, seat))
        return replace(obstacles[0], instead=instead)
    table.change_orders(seat, rivals=tuple(dict.fromkeys(order.rivals)))
    picking.note_if_early(table, seat, Wait.CHALLENGES)
    return None


def obstacle(state: State, seat: Seat, rival: Seat) -> Refusal | None:
    """Why he cannot challenge that rival, as far as can be known by now."""
    if refusal := picking.bad_rival(state, seat, rival):
        return refusal
    if picking.turn_for(state, Wait.CHALLENGES) != state.turn:
        return None
    if not (state.players[rival].has_turn or state.players[rival].late):
        return refusals.NoStoryNoTurn(seat=rival)
    if battle := state.battle_of(rival):
        return refusals.AlreadyPaired(seat=rival, rival=battle.rival(rival))
    if _barred(state, seat, rival):
        return refusals.BarredByDiplomacy(rival=rival)
    others = [other for other in state.queue if other not in (seat, rival)]
    if state.wait is Wait.CHALLENGES and len(others) == 1:
        spared = _just_rested(state, others[0]) and not _just_rested(state, rival)
        if spared and not _barred(state, seat, others[0]):
            return refusals.WouldRestTwice(seat=others[0])
    return None


def _barred(state: State, seat: Seat, rival: Seat) -> bool:
    return state.aimed_at(seat, Card.DIPLOMACY) == rival


def _just_rested(state: State, seat: Seat) -> bool:
    return state.players[seat].rested == state.turn - 1


def legal_rivals(state: State, seat: Seat) -> tuple[Seat, ...]:
    return tuple(rival for rival in state.order or state.seats if not obstacle(state, seat, rival))


def run_lists(table: Table) -> bool:
    """Go down the order as far as the lists allow. True when the phase awaits nobody."""
    while len(table.state.queue) > 1:
        seat = table.state.queue[0]
        if len(legal_rivals(table.state, seat)) > 1 and not _listed(table.state, seat):
            # Each challenge pairs two, and the last pair needs no asking.
            picking.ask(table, (len(table.state.queue) - 1) // 2)
            return False
        pick_now(table, seat)
    return True


def _listed(state: State, seat: Seat) -> Seat | None:
    rivals = state.players[seat].orders.rivals
    return next((rival for rival in rivals if not obstacle(state, seat, rival)), None)


def pick_now(table: Table, seat: Seat) -> None:
    state = table.state
    legal = legal_rivals(state, seat)
    if listed := _listed(state, seat):
        battles.pair(table, seat, listed, Pairing.CHOSEN)
    elif legal:
        how = Pairing.SILENT if len(legal) > 1 else Pairing.FORCED
        battles.pair(table, seat, _default_rival(state, seat, legal), how)
    else:
        # Diplomacia blocks the last pair, so the protected player issues the challenge.
        protected = next(other for other in state.queue if other != seat)
        battles.pair(table, protected, seat, Pairing.FORCED)


def _default_rival(state: State, seat: Seat, legal: tuple[Seat, ...]) -> Seat:
    """A neighbour, else whoever he fought least lately."""
    neighbours = [rival for rival in legal if state.island.share_border(seat, rival)]
    return min(neighbours or legal, key=lambda rival: state.players[seat].met.get(rival, -1))


def end(table: Table) -> None:
    while len(table.state.queue) > 1:
        pick_now(table, table.state.queue[0])
    for seat in table.state.seats:
        table.change_orders(seat, rivals=())
