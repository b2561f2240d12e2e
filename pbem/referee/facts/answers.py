"""The answers to questions that are the same in every game."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta

from pbem.games.contract import Event, Seat
from pbem.orders.commands import ShowReport, ShowRules
from pbem.reports.passages import Excerpt


@dataclass(frozen=True)
class Answer:
    question: str
    facts: Sequence[object]


@dataclass(frozen=True)
class NoSureAnswer:
    # What comes nearest follows.
    near: bool


@dataclass(frozen=True)
class OrPerhaps:
    """The answer to another likely reading of the question."""

    about: str
    facts: Sequence[object]


@dataclass(frozen=True)
class TakenToAsk:
    """What the answer that follows takes its question to be about."""

    about: str


@dataclass(frozen=True)
class AskOtherwise:
    """The way on for a writer whose question may have been mistaken."""

    # He has nobody above him to ask.
    master: bool


@dataclass(frozen=True)
class FromTheRulebook:
    excerpt: Excerpt
    # What asks for the rest of its section, if there is more.
    rest: ShowRules | None


@dataclass(frozen=True)
class HowTo:
    topic: str


@dataclass(frozen=True)
class RuleExplained:
    topic: str


@dataclass(frozen=True)
class NewsRetold:
    events: Sequence[Event]


@dataclass(frozen=True)
class SectionShown:
    name: str


@dataclass(frozen=True)
class ThatIsSecret:
    # The writer is the master, and plays.
    master: bool


@dataclass(frozen=True)
class AsSeenBy:
    """For the master, what a player would be answered."""

    seat: Seat
    view: object
    facts: Sequence[object]


@dataclass(frozen=True)
class NotInPlay:
    pass


@dataclass(frozen=True)
class TheDeadline:
    # To the hour, or to the minute on the last day. None if no clock runs.
    left: timedelta | None
    paused_until: datetime | None


@dataclass(frozen=True)
class WhoIsAwaited:
    # None while it is a secret who has sent orders.
    awaited: Sequence[Seat] | None
    ready: Sequence[Seat]
    # Who has yet to say that he is ready, in a stage that can close early.
    not_ready: Sequence[Seat]


@dataclass(frozen=True)
class OrdersHeld:
    at: datetime | None
    has_orders: bool
    ready: bool
    # A mail of his waits to be confirmed, or came too late.
    held: bool
    late: bool


@dataclass(frozen=True)
class CatchUp:
    missed: int
    reports: Sequence[ShowReport]


@dataclass(frozen=True)
class WhoPlays:
    players: Sequence[Seat]
    master_plays_as: Seat | None
    deputy: Seat | None


@dataclass(frozen=True)
class TheSettings:
    # What the master calls each, and its value.
    settings: Sequence[tuple[str, object]]
