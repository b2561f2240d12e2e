"""What the referee itself tells the table, beside the game's events."""

from datetime import date, datetime
from typing import Any

from pbem.games.contract import Event, Seat
from pbem.games.dice import Label


class Notice(Event):
    pass


class DeadlineNear(Notice):
    pass


class StillWaiting(Notice):
    on: tuple[Seat, ...]


class StillPaused(Notice):
    pass


class ClosingEarly(Notice):
    at: datetime


class NotClosingEarly(Notice):
    pass


class DeadlineMoved(Notice):
    before: datetime | None
    after: datetime


class OutageGrace(Notice):
    until: datetime


class MatchPaused(Notice):
    until: datetime | None


class MatchResumed(Notice):
    pass


class ClosedByMaster(Notice):
    pass


class EndedByMaster(Notice):
    pass


class SettingChanged(Notice):
    name: str
    before: Any
    after: Any


class ReviewSwitched(Notice):
    on: bool


class DiceWereChanged(Notice):
    count: int


class DieChanged(Notice):
    label: Label
    before: int
    after: int


class OrdersRevealed(Notice):
    by: Seat


class OrdersCameLate(Notice):
    """For a master who is reviewing the turn, and so can still admit them."""

    seat: Seat


class MasterSeatChanged(Notice):
    """Whether he plays decides whether he sees secrets, so it never changes unannounced."""

    plays: bool


class OrdersTouched(Notice):
    """What everybody learns when the master gives, cancels or admits a player's orders."""

    seat: Seat


class OrderedFor(Notice):
    seat: Seat
    given: tuple[str, ...] = ()
    cancelled: tuple[str, ...] = ()
    # Each line with its refusal.
    refused: tuple[tuple[str, Any], ...] = ()


class Undone(Notice):
    pass


class UndoneLine(Notice):
    """Which override it was, for those who were told it in full."""

    line: str


class DeputyRuled(Notice):
    seat: Seat
    # Empty if it holds a secret that the master may not see.
    line: str


class ByDeputy(Notice):
    """For the players, whose other news says only that the master did it."""

    seat: Seat


class TurnTakenBack(Notice):
    turn: int
    reopened: bool


class CorrectionPublished(Notice):
    pass


class OrdersSetAside(Notice):
    lines: tuple[str, ...]


class Because(Notice):
    reason: str
    # The command that it explains, unless that holds a secret.
    line: str = ""


class PlayerInvited(Notice):
    seat: Seat


class PlayerSubstituted(Notice):
    seat: Seat


class PlayerLeft(Notice):
    seat: Seat
    expelled: bool


class PlayerAbsent(Notice):
    seat: Seat
    until: date | None
    deadline: datetime | None


class DeputyNamed(Notice):
    before: Seat | None
    after: Seat | None


class AddressBouncing(Notice):
    seat: Seat
    address: str
