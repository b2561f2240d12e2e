"""A match open for one transaction. Every change of its state goes through `play`."""

from collections.abc import Hashable, Mapping, Sequence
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
from pbem.referee.documents.journal import FORMAT, Entry, digest_of, extend_trails
from pbem.referee.documents.table import Chair, Table
from pbem.referee.house import House
from pbem.referee.outgoing import Outgoing
from pbem.resources import UserError
from pbem.store import matches
from pbem.store.tables import MatchRow


@dataclass(frozen=True)
class Turning:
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

    entries: list[Entry] = field(default_factory=list)
    news: list[Event] = field(default_factory=list)
    mail: list[Outgoing] = field(default_factory=list)
    # Snapshots that were taken back.
    undone: list[int] = field(default_factory=list)
    turning: Turning | None = None
    report: int | None = None
    digest: str = ""
    # The master must be shown the outcome under review.
    preview: bool = False

    def copy(self) -> "Unsaved":
        lists = {name: value[:] for name, value in vars(self).items() if isinstance(value, list)}
        return copy_with(self, **lists)  # type: ignore[arg-type]


@dataclass(frozen=True)
class Bookmark:
    state: Any
    rules: Rules
    table: str
    unsaved: Unsaved


@lru_cache(maxsize=8)
def _rules(schema: Any, document: str) -> Any:
    return schema.model_validate_json(document)


class Match:
    def __init__(self, session: Session, house: House, row: MatchRow, now: datetime) -> None:
        if row.format > FORMAT:
            raise UserError(f"the match {row.name} was stored by a newer pbem: upgrade pbem")
        self.session = session
        self.house = house
        self.row = row
        self.now = now
        self.name = row.name
        self.edition = house.edition(row.game)
        self.game = self.edition.game
        self.rules: Any = _rules(cast(Hashable, self.game.rules), row.rules)
        self.table = Table.model_validate_json(row.table)
        self.zone = ZoneInfo(self.table.zone)
        self.unsaved = Unsaved()
        self.stored_rules = self.rules
        self.stored_addresses = self.table.addresses() if row.state else set()
        self.state: Any = None
        if row.state:
            self._become(self.game.state.model_validate_json(row.state))

    @classmethod
    def load(cls, session: Session, house: House, name: str, now: datetime) -> "Match":
        row = session.get(MatchRow, name)
        if row is None:
            known = ", ".join(matches.names(session, limit=20)) or "none yet"
            raise UserError(f"there is no match {name!r} (matches: {known})")
        return cls(session, house, row, now)

    def chair(self, seat: Seat) -> Chair:
        return self.table.chairs[seat]

    def view(self, seat: Seat | None) -> Any:
        """A player's view; the public one for anybody else."""
        viewer = seat if seat in self.table.players else None
        if viewer not in self._views:
            self._views[viewer] = self.game.view(self.state, viewer, self.rules)
        return self._views[viewer]

    def plan(self, seat: Seat) -> Sequence[Order]:
        return self.game.plan(self.state, seat) if seat in self.table.players else ()

    def line(self, command: Any) -> str:
        return self.edition.language.line(command, self.zone)

    @property
    def deadline(self) -> datetime | None:
        """When the current wait ends by itself."""
        if self.table.pause or self.stage.over:
            return None
        if self.table.review:
            return self.table.review.until
        return self.table.closing_at or self.stage.deadline

    @property
    def phase(self) -> str:
        reviewing = self.table.review and "review" in self.game.phases
        return "review" if reviewing else self.stage.phase

    @property
    def silent(self) -> tuple[Seat, ...]:
        return tuple(seat for seat in self.stage.awaited if not self.chair(seat).ready)

    def is_absent(self, seat: Seat) -> bool:
        until = self.chair(seat).absent_until
        return until is not None and self.now.astimezone(self.zone).date() <= until

    def is_late(self, seat: Seat) -> bool:
        """He has orders for the master to admit. Those for a turn that was taken back must wait."""
        chair = self.chair(seat)
        return bool(chair.late) and chair.late_for <= self.stage.turn

    def dice(self) -> CommittedDice:
        review = self.table.review
        fixed: Mapping[Label, int] = (
            {review.dice[n - 1][0]: value for n, value in review.fixed.items()} if review else {}
        )
        return CommittedDice(self.row.secret, self.table.reopened, fixed)

    def context(
        self, dice: CommittedDice, at: datetime | None = None, blind: bool = False
    ) -> Context[Any]:
        return Context(self.rules, dice, at or self.now, self.zone, self.table.revision, blind)

    def play(
        self, move: Move, *, at: datetime | None = None, blind: bool = False
    ) -> Sequence[Event] | Refusal:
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
        self.unsaved.news.append(event)

    def send(self, outgoing: Outgoing) -> None:
        self.unsaved.mail.append(outgoing)

    def journal(self, at: datetime | None = None, **fields: Any) -> None:
        self.table.entries += 1
        turn = self.stage.turn if self.state else 0
        self.unsaved.entries.append(
            Entry(
                number=self.table.entries,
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

    def begin_wait(self) -> None:
        """Start a new wait, to which nothing that was said in the last one applies."""
        self.table.epoch += 1
        self.table.stage_since = self.now
        self.table.closing_at = self.table.review = None
        for chair in self.table.chairs.values():
            chair.ready = None

    def bookmark(self) -> Bookmark:
        return Bookmark(self.state, self.rules, self.table.model_dump_json(), self.unsaved.copy())

    def rewind(self, bookmark: Bookmark) -> None:
        self.rules = bookmark.rules
        self.table = Table.model_validate_json(bookmark.table)
        self.unsaved = bookmark.unsaved.copy()
        self._become(bookmark.state)

    def _become(self, state: Any) -> None:
        self.state = state
        self.stage: Stage = self.game.stage(state)
        self._views: dict[Seat | None, Any] = {}

    def _record(
        self, move: Move, step: Step[Any], context: Context[Any], dice: CommittedDice
    ) -> None:
        dumped = move.model_dump(mode="json")
        extend_trails(self.table.trails, dumped)
        digest = ""
        if step.report is not None:
            digest = digest_of(self.row.secret, step.report, self.table.trails)
            self.table.trails = {}
            self.unsaved.report, self.unsaved.digest = step.report, digest
        self.journal(
            context.now,
            move=dumped,
            revision=context.revision,
            reopened=self.table.reopened,
            blind=context.blind,
            rolls=tuple(dice.rolls),
            events=tuple(event.model_dump(mode="json") for event in step.events),
            report=step.report,
            digest=digest,
        )

    def _advance(self, step: Step[Any], *, goes_back: bool) -> None:
        state, table = self.state, self.table
        stage, silent = (self.stage, self.silent) if state else (None, ())
        self._become(step.state)
        if goes_back or (stage and stage.place == self.stage.place and step.report is None):
            return
        self.unsaved.turning = self.unsaved.turning or Turning(
            state, stage, table.revision, table.correcting, silent, len(self.unsaved.news)
        )
        self.begin_wait()
        if self.stage.over:
            table.pause = None
        if stage and stage.turn != self.stage.turn:
            table.turn_since = self.now
            for seat in stage.playing:
                chair = self.chair(seat)
                chair.missed = 0 if chair.active else chair.missed + 1
                chair.active = False
                chair.forget_before(stage.turn)
        table.revision, table.correcting = 0, False
