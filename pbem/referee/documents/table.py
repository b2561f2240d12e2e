"""The referee's own record of a match: who sits at it, and what it is waiting for."""

from datetime import date, datetime, timedelta
from typing import Literal

from pydantic import BaseModel, ConfigDict, JsonValue

from pbem.games.contract import MASTER, Seat
from pbem.games.dice import Label
from pbem.games.values import Value

Budget = Literal["mail", "relay", "empty", "confirmation", "join"]


class Record(BaseModel):
    model_config = ConfigDict(extra="forbid", defer_build=True)


class Window(Record):
    since: datetime
    used: int = 0


class Chair(Record):
    """One seat, and whoever sits in it."""

    # Mail goes to the first.
    addresses: list[str]
    # Added, and not yet written from. Mail moves to it once it has been.
    moving_to: str | None = None
    # Only keys of this generation work.
    generation: int = 0
    gone: bool = False
    # His invitation was undone, so the game never knew him and his name is free.
    uninvited: bool = False
    absent_until: date | None = None
    # True after "ready", False after "wait".
    ready: bool | None = None
    # He has ordered or told something this turn.
    active: bool = False
    # Turns in a row in which he has not.
    missed: int = 0
    ordered_at: datetime | None = None
    # The lines of his last late mail, which the master may admit.
    late: tuple[str, ...] = ()
    late_for: int = 0
    # His last mail that waits to be confirmed, and the turn in which it came.
    held: int | None = None
    held_in: int = 0
    # The key of the last question put to him, for an answer that replies to no mail.
    asked: str | None = None
    bounces: int = 0
    # The epoch of the last one.
    bounced_in: int = 0
    windows: dict[Budget, Window] = {}
    # The deadline that his calendar was last sent.
    calendar: datetime | None = None

    def spend(self, budget: Budget, now: datetime, period: timedelta) -> int:
        """Count one use, and return how many the current period has seen."""
        window = self.windows.get(budget)
        if window is None or abs(now - window.since) >= period:
            window = self.windows[budget] = Window(since=now)
        window.used += 1
        return window.used

    def forget_before(self, turn: int) -> None:
        """Orders for an earlier turn are too old for the master to admit."""
        if self.late_for < turn:
            self.late = ()
        if self.held_in < turn:
            self.held = None


class Pause(Value):
    since: datetime
    until: datetime | None


class Review(Record):
    """A closed stage whose outcome the players have not been sent."""

    until: datetime
    # The master knows each die by its place here, so the list only grows.
    dice: list[tuple[Label, int]] = []
    # The dice that he changed, by that number.
    fixed: dict[int, int] = {}
    # His reasons for those, which are published with the outcome.
    reasons: dict[int, str] = {}


class Change(Value):
    """One place of a JSON document, before and after. An empty side means that it was absent."""

    path: tuple[str, ...]
    before: tuple[JsonValue, ...]
    after: tuple[JsonValue, ...]


class Undoable(Value):
    line: str
    place: tuple[int, str, str]
    # Who was told it in full; None for everybody.
    affected: tuple[Seat, ...] | None
    # In the order in which they were made.
    changes: tuple[Change, ...]
    by: Seat = ""


class Table(Record):
    zone: str
    chairs: dict[Seat, Chair]
    deputy: Seat | None = None
    review_on: bool = False

    # Counts the stages that the match has been in, so that a command acts on the one that it saw.
    epoch: int = 0
    stage_since: datetime
    turn_since: datetime
    pause: Pause | None = None
    # When the stage closes because everybody is ready.
    closing_at: datetime | None = None
    review: Review | None = None
    # The stage was taken back, so its mails are corrections.
    correcting: bool = False
    undoable: list[Undoable] = []

    # See `Label`.
    reopened: int = 0
    revision: int = 0
    entries: int = 0
    # A running hash of each seat's orders since the last report.
    trails: dict[Seat, str] = {}

    reminded_at: datetime
    digested_at: datetime
    # The furthest deadline that a calendar may show, the event's sequence number, and its name.
    calendar: tuple[datetime | None, int] = (None, 0)
    calendar_event: str = ""
    # When each held tale goes out if its author stays silent.
    held_tales: dict[int, datetime] = {}

    @property
    def players(self) -> list[Seat]:
        return [seat for seat, chair in self.chairs.items() if seat != MASTER and not chair.gone]

    @property
    def masters_seat(self) -> Seat | None:
        """The one that he plays, if any."""
        own = set(self.chairs[MASTER].addresses)
        return next((s for s in self.players if own.intersection(self.chairs[s].addresses)), None)

    @property
    def master_plays(self) -> bool:
        return self.masters_seat is not None

    def commands(self, seat: Seat) -> bool:
        """The seat has the master's powers."""
        return seat in (MASTER, self.deputy)

    def blind(self, seat: Seat) -> bool:
        """The seat may not see the players' secrets."""
        return seat != MASTER or self.master_plays

    def addresses(self) -> set[tuple[str, Seat]]:
        seats = (MASTER, *self.players)
        return {(address, seat) for seat in seats for address in self.chairs[seat].addresses}
