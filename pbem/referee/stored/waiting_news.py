"""News that some seats have yet to be told, because it did not need them at once."""

from datetime import datetime

from pydantic import JsonValue

from pbem.games.contract import Seat
from pbem.games.values import Value


class WaitingEvent(Value):
    # Its place among all the events of the match, by which an undo finds it.
    number: int
    since: datetime
    # Who has not been told. Each of them could see it when it happened.
    seats: tuple[Seat, ...]
    event: JsonValue
    # It is the referee's own, and not the game's.
    is_notice: bool


class WaitingText(Value):
    """A story, report or message to everybody, which one seat gets with his daily mail."""

    # The number of the stored `RelayedText`.
    number: int
    since: datetime
    seat: Seat
