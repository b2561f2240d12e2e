"""A request for a new match, and the questions that it waits on."""

from typing import Literal

from pbem.games.contract import Seat
from pbem.games.values import Value
from pbem.orders.club import Guest


class MatchRequest(Value):
    master: str
    # The language in which he asked, which becomes the match's.
    locale: str
    # Either is empty if he did not say.
    game: str
    name: str
    players: tuple[Guest, ...] = ()
    bots: tuple[Seat, ...] = ()
    # The finished match whose rules it takes.
    rematch_of: str = ""
    # It is known to be its master's, and to say what he meant.
    proven: bool = False
    # The host has let him open a match.
    approved: bool = False

    @property
    def seats(self) -> list[tuple[Seat, str]]:
        return [(guest.name, guest.address) for guest in self.players]


class ClubQuestion(Value):
    """What a reply to a mail that belongs to no match is an answer to."""

    # "approve" is put to the host, and "confirm" to the would-be master, who may also correct it.
    asks: Literal["approve", "confirm"]
    request: MatchRequest
