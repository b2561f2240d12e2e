"""A match open for one transaction. The game's state changes only through `play`."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as copy_with
from datetime import datetime
from functools import lru_cache
from typing import Any, cast
from zoneinfo import ZoneInfo

from sqlmodel import Session

from pbem import __version__
from pbem.games.contract import Context, Event, Order, Refusal, Rules, Seat, Stage, Step
from pbem.games.dice import CommittedDice, Label
from pbem.games.moves import Give, Move, Reopen, Restore, play
from pbem.orders.rulefiles import load_rules
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.journal import FORMAT, JournalEntry, digest_of, extended_trails
from pbem.referee.stored.state import RefereeState, SeatState
from pbem.reports.edition import Edition
from pbem.resources import UserError
from pbem.store import locks, matches
from pbem.store.tables import MatchRow


@dataclass(frozen=True)
class StageChange:
    """The point at which this transaction left a stage."""

    state: Any
    stage: Stage | None
    revision: int
    correcting: bool
    # Who had sent nothing, and had not said that he was ready either.
    silent: tuple[Seat, ...]
    # Where the new stage's events begin in the news.
    news: int


@dataclass
class Unsaved:
    """What this transaction has done, and has not yet stored or told."""

    entries: list[JournalEntry] = field(default_factory=list)
    news: list[Event] = field(default_factory=list)
    mail: list[OutgoingMail] = field(default_factory=list)
    # Snapshots that were taken back.
    undone: list[int] = field(default_factory=list)
    stage_change: StageChange | None = None
    report: int | None = None
    digest: str = ""
    # The master must be shown the outcome under review.
    preview: bool = False

    def copy(self) -> "Unsaved":
        lists = {name: value[:] for name, value in vars(self).items() if isinstance(value, list)}
        return copy_with(self, **lists)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Savepoint:
    """A point within the transaction that `Match.rewind` can go back to."""

    state: Any
    rules: Rules
    referee: str
    unsaved: Unsaved


@lru_cache(maxsize=8)
def _rules(schema: Any, document: str) -> Any:
    return schema.model_validate_json(document)


class Match:
    def __init__(
        self, session: Session, server: ServerSettings, row: MatchRow, now: datetime
    ) -> None:
        if row.format > FORMAT:
            raise UserError(f"the match {row.name} was stored by a newer pbem: upgrade pbem")
        self.session = session
        self.server = server
        self.row = row
        self.now = now
        self.name = row.name
        self.edition = server.edition(row.game)
        self.game = self.edition.game
        self.rules: Any = _rules(cast(Hashable, self.game.rules), row.rules)
        self.referee = RefereeState.model_validate_json(row.table)
        self.zone = ZoneInfo(self.referee.zone)
        self.unsaved = Unsaved()
        self.stored_rules = self.rules
        self.stored_addresses = self.referee.addresses() if row.state else set()
        self.state: Any = None
        if row.state:
            self._become(self.game.state.model_validate_json(row.state))

    @classmethod
    def load(cls, session: Session, server: ServerSettings, name: str, now: datetime) -> "Match":
        row = locks.match_row(session, name)
        if row is None:
            known = ", ".join(matches.names(session, limit=20)) or "none yet"
            raise UserError(f"there is no match {name!r} (matches: {known})")
        return cls(session, server, row, now)

    def seat(self, seat: Seat) -> SeatState:
        return self.referee.seat(seat)

    def view(self, seat: Seat | None) -> Any:
        """A player's view; the public one for anybody else."""
        viewer = seat if seat in self.referee.players else None
        if viewer not in self._views:
            self._views[viewer] = self.game.view(self.state, viewer, self.rules)
        return self._views[viewer]

    def plan(self, seat: Seat) -> Sequence[Order]:
        return self.game.plan(self.state, seat) if seat in self.referee.players else ()

    def edition_for(self, seat: Seat | None) -> Edition:
        """The game in a seat's language, or with None in the match's."""
        return self.edition.in_locale(self.referee.locale_of(seat))

    def line(self, command: Any) -> str:
        """A command's line as it is stored, which is the same whatever a seat's language."""
        return self.edition.language.line(command, self.zone)

    def line_for(self, seat: Seat, command: Any) -> str:
        """A command's line as a seat reads and writes it."""
        return self.edition_for(seat).language.line(command, self.zone)

    @property
    def setting_names(self) -> dict[str, str]:
        """What the master calls each setting, including any added since the match opened."""
        shipped = load_rules(self.game.rules, [self.edition.rules])
        return {**shipped.setting_names, **self.rules.setting_names}

    @property
    def deadline(self) -> datetime | None:
        """When the current wait ends by itself."""
        if self.referee.pause or self.stage.over:
            return None
        if self.referee.review:
            return self.referee.review.until
        return self.referee.closing_at or self.stage.deadline

    def end_of_wait(self, end: datetime) -> datetime:
        """When a wait that would last until `end` is over, by the game's clock."""
        return self.game.wait_ends(end, self.context(self.dice()))

    def deadline_of(self, seat: Seat) -> datetime | None:
        """The date for a player's calendar. The master has none, and no early close moves it."""
        if seat not in self.stage.playing:
            return None
        return self.game.due(self.state, seat) if self.game.due else self.stage.deadline

    @property
    def phase(self) -> str:
        reviewing = self.referee.review and "review" in self.game.phases
        return "review" if reviewing else self.stage.phase

    @property
    def silent(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.stage.awaited if not self.seat(seat).ready)

    def is_absent(self, seat: Seat) -> bool:
        until = self.seat(seat).absent_until
        return until is not None and self.now.astimezone(self.zone).date() <= until

    def is_late(self, seat: Seat) -> bool:
        """Whether a seat has late orders that the master can admit into the open turn."""
        seat_state = self.seat(seat)
        return bool(seat_state.late) and seat_state.late_for <= self.stage.turn

    def dice(self) -> CommittedDice:
        review = self.referee.review
        fixed: Mapping[Label, int] = (
            {review.dice[n - 1][0]: value for n, value in review.fixed.items()} if review else {}
        )
        return CommittedDice(self.row.secret, self.referee.reopened, fixed)

    def context(
        self, dice: CommittedDice, at: datetime | None = None, blind: bool = False
    ) -> Context[Any]:
        return Context(self.rules, dice, at or self.now, self.zone, self.referee.revision, blind)

    def play(
        self, move: Move, *, at: datetime | None = None, blind: bool = False
    ) -> Sequence[Event] | Refusal:
        """Make a move in the game, journal it, and add its events to the news."""
        dice = self.dice()
        context = self.context(dice, at, blind)
        step = play(self.game, self.state, move, context)
        if isinstance(step, Refusal):
            return step
        if step.events or step.state != self.state:
            self._record(move, step, context, dice)
            self._advance(step, goes_back=isinstance(move, Restore | Reopen))
            self.unsaved.news += step.events
        return step.events

    def refusal_of(self, seat: Seat, order: Order) -> Refusal | None:
        """Why the game would not take an order now. Nothing changes."""
        step = play(self.game, self.state, Give(seat=seat, order=order), self.context(self.dice()))
        return step if isinstance(step, Refusal) else None

    def tell(self, event: Event) -> None:
        """Add an event to the news that its audience gets when the transaction ends."""
        self.unsaved.news.append(event)

    @property
    def event_count(self) -> int:
        """How many events the match has had so far, which is the number of the next."""
        return self.referee.event_count + len(self.unsaved.news)

    def send(self, outgoing: OutgoingMail) -> None:
        if not self.seat(outgoing.seat).is_bot:
            self.unsaved.mail.append(outgoing)

    def unsend(self, unwanted: Callable[[OutgoingMail], bool]) -> None:
        """Drop some of the mails that this transaction was going to send."""
        self.unsaved.mail = [each for each in self.unsaved.mail if not unwanted(each)]

    def request_preview(self) -> None:
        """Have the master shown the outcome under review when the transaction ends."""
        self.unsaved.preview = True

    def discard_snapshot(self, number: int) -> None:
        """Mark a change of stage as taken back."""
        self.unsaved.undone.append(number)

    def store_referee_state(self) -> None:
        self.row.table = self.referee.model_dump_json()

    def journal(self, at: datetime | None = None, **fields: Any) -> None:
        turn = self.stage.turn if self.state else 0
        self.unsaved.entries.append(
            JournalEntry(
                number=self.referee.next_entry_number(),
                version=__version__,
                at=at or self.now,
                turn=turn,
                **fields,
            )
        )

    def set_rules(self, rules: Rules) -> None:
        self.rules = rules
        self.journal(settings=rules.settings.model_dump(mode="json"))
        self._become(self.state)

    def savepoint(self) -> Savepoint:
        return Savepoint(
            self.state, self.rules, self.referee.model_dump_json(), self.unsaved.copy()
        )

    def rewind(self, savepoint: Savepoint) -> None:
        self.rules = savepoint.rules
        self.referee = RefereeState.model_validate_json(savepoint.referee)
        self.unsaved = savepoint.unsaved.copy()
        self._become(savepoint.state)

    def _become(self, state: Any) -> None:
        self.state = state
        self.stage: Stage = self.game.stage(state)
        self._views: dict[Seat | None, Any] = {}

    def _record(
        self, move: Move, step: Step[Any], context: Context[Any], dice: CommittedDice
    ) -> None:
        dumped = move.model_dump(mode="json")
        trails, digest = extended_trails(self.referee.trails, dumped), ""
        self.referee.set_trails(trails if step.report is None else {})
        if step.report is not None:
            digest = digest_of(self.row.secret, step.report, trails)
            self.unsaved.report, self.unsaved.digest = step.report, digest
        self.journal(
            context.now,
            move=dumped,
            revision=context.revision,
            reopened=self.referee.reopened,
            blind=context.blind,
            rolls=tuple(dice.rolls),
            events=tuple(event.model_dump(mode="json") for event in step.events),
            report=step.report,
            digest=digest,
        )

    def _advance(self, step: Step[Any], *, goes_back: bool) -> None:
        state, referee = self.state, self.referee
        stage, silent = (self.stage, self.silent) if state else (None, ())
        self._become(step.state)
        if goes_back or (stage and stage.place == self.stage.place and step.report is None):
            return
        self.unsaved.stage_change = self.unsaved.stage_change or StageChange(
            state, stage, referee.revision, referee.correcting, silent, len(self.unsaved.news)
        )
        referee.change_stage(stage, self.stage, self.now)
