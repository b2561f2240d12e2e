"""What a game gives the referee: a state, typed orders, and pure functions between states."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import Enum, auto
from typing import Any, ClassVar, Final, Generic, TypeVar
from zoneinfo import ZoneInfo

from pydantic import JsonValue, SerializeAsAny

from pbem.games.dice import Dice
from pbem.games.values import Named, Value

# A seat is known by the name that its player was invited under. It never changes.
Seat = str
MASTER: Final[Seat] = "master"

Audience = tuple[Seat, ...] | None
EVERYONE: Final = None


class Command(Named):
    """Anything that a line of a mail can mean."""


class Query(Command):
    """A command that only asks for information."""


class Order(Command):
    """What a player tells the game to do."""

    # It belongs to the list that each mail replaces, unless the mail says to add.
    listed: ClassVar[bool] = False
    # The prose under it is passed on to the other players, like a story.
    takes_prose: ClassVar[bool] = False
    # Others would gain from reading it, so a mail that shows it to them earns a warning.
    secret: ClassVar[bool] = True
    # The prose that comes with it in the same mail also counts as its author's story.
    claims_story: ClassVar[bool] = False
    # It rests on the other orders of its mail, and is given after them wherever it stands.
    goes_last: ClassVar[bool] = False
    # It is public and part of the tale, so a report keeps the sentence that gives it.
    narrated: ClassVar[bool] = False
    # Sent in reply to a mail from between two turns, it can only be meant for the second.
    looks_ahead: ClassVar[bool] = False
    # It takes an earlier order back, and so also one whose mail has yet to arrive.
    withdraws: ClassVar[bool] = False

    def with_prose(self) -> "Order":
        """This order, knowing that prose or attachments came with it."""
        return self


class Override(Command):
    """What the master tells the game to change."""


class Refusal(Named):
    """Why a command cannot be obeyed. It holds only facts that the writer may know."""

    # For the host, if it can keep a match from opening. Its facts go in braces.
    in_english: ClassVar[str] = ""

    # Lines that would work.
    instead: tuple[SerializeAsAny[Command], ...] = ()


class StageCommand(Enum):
    """The referee's own commands that a game can offer the master."""

    RESOLVE = auto()
    REOPEN = auto()


@dataclass(frozen=True)
class MasterChoice:
    """The commands that the master gives by answering a mail with a bare yes or no."""

    yes: Command | StageCommand
    no: Command | None = None


class Event(Named):
    """Something that happened, and who may know.

    A master who does not play may see every event. One who plays sees, as master, the public
    ones and those that name `MASTER`, which therefore hold no secrets.
    """

    to: Audience

    def seen_by(self, seat: Seat | None) -> bool:
        return self.to is EVERYONE or seat in self.to

    def master_choice(self) -> MasterChoice | None:
        """What a yes or a no from the master means, if this event asks him something."""
        return None

    def master_options(self) -> tuple[Command, ...]:
        """The rulings among which this event asks the master to choose, by a word or two."""
        return ()

    def player_answers(self) -> tuple[Order, ...]:
        """The order that its reader gives by a yes to this event, and any that he gives by a no."""
        return ()

    def player_counter(self) -> Order | None:
        """The order with which its reader would make the same offer, for him to change."""
        return None

    def player_draft(self, reader: Seat) -> tuple[Order, str] | None:
        """The order that a yes to this event starts, and the field whose amount he has to give."""
        return None


class Settings(Value):
    """The part of the rules that can be set for each match."""

    # Those that only matter when the match opens, and cannot change afterwards.
    fixed: ClassVar[frozenset[str]] = frozenset()


class Rules(Value):
    """A game's numbers and tables: all the TOML files of its folder under `rules/`, merged."""

    title: str
    settings: Settings
    # What the master calls each setting.
    setting_names: dict[str, str]


class Stage(Value):
    """Where a match stands: its turn and phase, its deadline, and whom it waits for."""

    turn: int
    phase: str
    # A finer division of the phase, for one with several things to wait for in a row.
    step: str = ""
    # None when only players or the master can move the match on.
    deadline: datetime | None
    # Who is still in the game.
    playing: tuple[Seat, ...]
    # From whom the game needs something and has nothing yet.
    awaited: tuple[Seat, ...] = ()
    # Orders stay secret and resolve together at the deadline. Any that come after it are late.
    sealed: bool = False
    # In a sealed stage, who must say that he is ready for it to close early.
    quorum: tuple[Seat, ...] = ()
    # For whom the server gives orders when it closes. That may be a secret of theirs.
    automatic: tuple[Seat, ...] = ()
    # Players are still signing up, and the master may start without the rest.
    gathering: bool = False
    # The turn is finished, and the next has yet to begin.
    between_turns: bool = False
    over: bool = False

    @property
    def place(self) -> tuple[int, str, str]:
        return self.turn, self.phase, self.step


class Reminder(Value):
    """An event to send at a given time, if the state still lists it by then."""

    at: datetime
    event: SerializeAsAny[Event]


R = TypeVar("R", bound=Rules)
S = TypeVar("S", bound=Value)
V = TypeVar("V", bound=Value)


@dataclass(frozen=True)
class Context(Generic[R]):
    """All that a rule may use besides the state."""

    rules: R
    dice: Dice
    # For a player's order, when his mail arrived.
    now: datetime
    zone: ZoneInfo
    # How often this stage's dice were seen. An order keeps it, for its rolls' labels.
    revision: int = 0
    # The master who is acting also plays, so a refusal must not depend on any secret.
    blind: bool = False


@dataclass(frozen=True)
class Step(Generic[S]):
    """The result of a rule: the new state, and the events that led to it."""

    state: S
    events: Sequence[Event] = ()
    # The turn whose report these events make up, if they do.
    report: int | None = None


def unchanged(state: S, *_: object) -> Step[S]:
    return Step(state)


def nothing(*_: object) -> None:
    return None


@dataclass(frozen=True, kw_only=True)
class NewsPolicy:
    """Which of a game's events are worth a mail of their own. By default, all are."""

    # Whether a player can learn of an event later, with whatever mail he gets next.
    can_wait: Callable[[Any, Seat], bool] = lambda event, seat: False
    # Whether going from one stage to the other sends everybody the news that has waited.
    ends_round: Callable[[Stage, Stage], bool] = lambda before, after: True
    # Whether an event tells an earlier one again, so that one mail need not hold both.
    retells: Callable[[Any, Any], bool] = lambda later, earlier: False
    # Whether reopening a stage takes back an event that happened while it was open.
    reopening_cancels: Callable[[Stage, Any], bool] = lambda stage, event: False


@dataclass(frozen=True, kw_only=True)
class Game(Generic[R, S, V]):
    """A game. `pbem.games.NAME.GAME` is one of these; no function changes its arguments."""

    rules: type[R]
    state: type[S]
    # Each family is a union or a base class.
    orders: Any
    events: Any
    overrides: Any = Override
    # A game that lists "review" lets the master see a sealed stage's outcome before the players.
    phases: tuple[str, ...] = ()

    start: Callable[[Sequence[Seat], Context[R]], Step[S] | Refusal]
    stage: Callable[[S], Stage]
    # What a seat knows, or with None what everybody does. It is built up, never cut down.
    view: Callable[[S, Seat | None, R], V]
    # The game's part of `pbem status --json`: "players", and any other key.
    summary: Callable[[V], Mapping[str, JsonValue]]

    # Check one order and take it. The same checks run again when a sealed stage closes.
    give: Callable[[S, Seat, Any, Context[R]], Step[S] | Refusal]
    # A seat's pending orders as its receipt numbers them, listed ones first.
    plan: Callable[[S, Seat], Sequence[Order]]
    # Take back the order at an index of the plan. Listed orders can always be taken back.
    withdraw: Callable[[S, Seat, int, Context[R]], Step[S] | Refusal]
    # End the current wait: at its deadline, or forced by the master or by players who are ready.
    # It leaves a later deadline than `now`, or none. Only a forced close may be refused.
    close: Callable[[S, bool, Context[R]], Step[S] | Refusal]
    # Move the current deadline, and whatever must follow it.
    reschedule: Callable[[S, datetime, Context[R]], Step[S] | Refusal]
    # Let players order again, given a phase's first state and its last one.
    reopen: Callable[[S, S, Context[R]], Step[S]]
    join: Callable[[S, Seat, Context[R]], Step[S] | Refusal]
    leave: Callable[[S, Seat, Context[R]], Step[S]]
    # End the match as it stands.
    finish: Callable[[S, Context[R]], Step[S]]

    # Its events give before and after to those affected, and a version without secrets to all.
    override: Callable[[S, Any, Context[R]], Step[S] | Refusal] = unchanged
    # In place of `reschedule` after a pause, for a stage with more to move than its next deadline.
    resume: Callable[[S, datetime, Context[R]], Step[S] | Refusal] | None = None
    # Run whatever no longer waits for anybody. Called once after each mail and each close.
    settle: Callable[[S, Context[R]], Step[S]] = unchanged
    # When something next falls due that is no deadline of the stage, such as a postponed battle.
    timer: Callable[[S], datetime | None] = nothing
    # Do what the timer was set for. It leaves a later timer than `now`, or none.
    wake: Callable[[S, Context[R]], Step[S]] = unchanged
    # When a wait of the referee's own ends, given when it would. A game may spare the night.
    wait_ends: Callable[[datetime, Context[R]], datetime] = lambda end, context: end
    # Whether an order is about something left open by an earlier turn, and so cannot be late.
    carries_over: Callable[[S, Seat, Any], bool] = lambda state, seat, order: False
    # Have the server play a seat to win, or stop. None in a game that has no bots.
    set_bot: Callable[[S, Seat, bool, Context[R]], Step[S] | Refusal] | None = None
    # The order that would have the server stand in for this view's seat, unless it already does.
    autopilot: Callable[[V], Order | None] = nothing
    # A seat told a story, which arrived at `now`.
    credit_story: Callable[[S, Seat, Context[R]], Step[S]] = unchanged
    # The first invariant that a state breaks. Checked after every override and undo.
    broken: Callable[[S, R], Refusal | None] = nothing
    # The deadline that belongs in a player's calendar now, if any. By default, the stage's.
    due: Callable[[S, Seat], datetime | None] | None = None
    news: NewsPolicy = NewsPolicy()
    # Whom this view's seat has to meet in person. Their messages get a thread of their own.
    opponent: Callable[[V], Seat | None] = nothing
    # Whether sealed orders came to light between two states of one stage. It goes by public facts.
    unsealed: Callable[[S, S], bool] = lambda before, after: False
    reminders: Callable[[S, Context[R]], Sequence[Reminder]] = lambda state, context: ()
    # The order that this view's seat would give by confirming what the game last asked him.
    question: Callable[[V], Order | None] = nothing
    # The order that he would give by a no to that question, if a no does anything.
    objection: Callable[[V], Order | None] = nothing
    # Answer one of the game's own queries, with a fact for its templates.
    answer: Callable[[V, Any, R], Named | None] = nothing
    # Whether a mail that tells a reader these events shows the map. A report always does.
    shows_map: Callable[[Sequence[Event], Seat | None], bool] = lambda events, reader: False
    # Names for the warnings that a view holds. One that its reader has had is then told briefly.
    warnings: Callable[[V], Sequence[str]] = lambda view: ()
    # Each player's public score, for the chart of the standings. Higher is better.
    scores: Callable[[V], Mapping[Seat, int]] = lambda view: {}
    # The number of everybody who plays or has played. Maps take his colour and initial from it.
    player_numbers: Callable[[V], Mapping[Seat, int]] = lambda view: {}


AnyGame = Game[Any, Any, Any]
