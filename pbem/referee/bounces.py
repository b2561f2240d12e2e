"""Counts the mails to a seat that bounce, and tells the master when they keep doing so."""

from pbem.games.contract import MASTER, Seat
from pbem.referee.commit.transaction import commit
from pbem.referee.facts.notices import AddressBouncing
from pbem.referee.match import Match
from pbem.referee.news.digest import BOUNCES


def note_bounce(match: Match, seat: Seat) -> None:
    seat_state = match.seat(seat)
    seat_state.note_bounce(match.referee.epoch)
    if seat_state.bounces == BOUNCES and seat != MASTER and not seat_state.gone:
        match.tell(AddressBouncing(to=(MASTER,), seat=seat, address=seat_state.addresses[0]))
    commit(match)
