"""The one gate through which a player's secrets reach anybody else.

A master who does not play may see them, as everybody knows. Any other showing is a look: it is
announced at once, told to whoever lately held the seats, and listed in the turn's gazette.
"""

from collections.abc import Sequence

from pbem.games.contract import EVERYONE, MASTER, Event, Seat
from pbem.referee.facts.mails import Dossier
from pbem.referee.facts.notices import (
    LooksListed,
    MasterSeatChanged,
    Notice,
    OrdersRevealed,
    PlayerSubstituted,
    split_notices,
)
from pbem.referee.match import Match
from pbem.referee.stored.looks import Look

PlannedLines = list[tuple[Seat, list[str]]]


def dossiers(
    match: Match, viewer: Seat, state: object, events: Sequence[Event] = ()
) -> list[Dossier]:
    """Each player's view of a state, with his private events. Empty for one who plays."""
    if match.referee.is_blind(viewer):
        return []
    private = [event for event in split_notices(events)[0] if not event.seen_by(MASTER)]
    return [
        Dossier(
            seat,
            match.game.view(state, seat, match.rules),
            [event for event in private if event.seen_by(seat)],
        )
        for seat in match.referee.players
    ]


def orders_for(match: Match, viewer: Seat) -> PlannedLines | None:
    """Everybody's pending orders, or None for one who plays."""
    return None if match.referee.is_blind(viewer) else _planned_lines(match)


def reveal_orders(match: Match, viewer: Seat) -> PlannedLines:
    """Everybody's pending orders, for a master or deputy who asks for them in the open."""
    if match.referee.is_blind(viewer):
        look = Look(turn=match.stage.turn, how="orders", by=viewer)
        _announce(match, look, OrdersRevealed(to=EVERYONE, by=viewer))
    return _planned_lines(match)


def hand_over(match: Match, seat: Seat, address: str, by: Seat) -> None:
    """Give a seat, and with it its secrets, to another address."""
    look = Look(turn=match.stage.turn, how="seat", by=by, seat=seat)
    _announce(match, look, PlayerSubstituted(to=EVERYONE, seat=seat))
    match.referee.give_seat(seat, address)


def hand_back(match: Match, seat: Seat, by: Seat) -> None:
    """Note that an undo returns a seat to an address, which sees what was done there since."""
    _record(match, Look(turn=match.stage.turn, how="seat", by=by, seat=seat))


def announce_masters_seat(match: Match) -> None:
    """Tell everybody if, by whatever means, this transaction changed whether the master plays."""
    before, plays = match.stored_addresses, match.referee.master_plays
    own = {address for address, seat in before if seat == MASTER}
    if before and plays != any(address in own for address, seat in before if seat != MASTER):
        look = Look(
            turn=match.stage.turn, how="master_joined" if plays else "master_left", by=MASTER
        )
        _announce(match, look, MasterSeatChanged(to=EVERYONE, plays=plays))


def looks_in_news(match: Match) -> list[Look]:
    """This transaction's looks at the secrets of every seat."""
    turn, found = match.stage.turn, []
    for event in match.unsaved.news:
        if isinstance(event, OrdersRevealed):
            found.append(Look(turn=turn, how="orders", by=event.by))
        elif isinstance(event, MasterSeatChanged) and not event.plays:
            found.append(Look(turn=turn, how="master_left", by=MASTER))
    return list(dict.fromkeys(found))


def print_looks(match: Match) -> None:
    """List the looks in this transaction's report. One that is published again keeps its own."""
    if (turn := match.unsaved.report) is not None:
        match.referee.print_looks(turn)
        for notice in looks_in_report(match, turn):
            match.tell(notice)


def looks_in_report(match: Match, turn: int) -> list[Notice]:
    looks = tuple(look for look in match.referee.looks if look.printed_in == turn)
    return [LooksListed(to=EVERYONE, looks=looks)] if looks else []


def _announce(match: Match, look: Look, notice: Notice) -> None:
    match.tell(notice)
    _record(match, look)


def _record(match: Match, look: Look) -> None:
    referee = match.referee
    # Until somebody has played, there is nothing to see.
    if look.turn or referee.looks or any(each.ordered_at for each in referee.seats.values()):
        referee.note_look(look)


def _planned_lines(match: Match) -> PlannedLines:
    return [(s, [match.line(order) for order in match.plan(s)]) for s in match.referee.players]
