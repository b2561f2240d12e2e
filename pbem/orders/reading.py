"""What goes into the reading of a mail's text, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any, Protocol
from zoneinfo import ZoneInfo

from pbem.games.contract import Command, Order, Seat
from pbem.games.values import Named
from pbem.orders.commands import Prose
from pbem.orders.terms import Terms
from pbem.resources import DEFAULT_LOCALE

# What stands in a form for a name or an amount that its writer left out.
BLANK = "…"


class TypedLine(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def wrapped(self) -> bool:
        """The writer's mail program, not the writer, seems to have ended the line."""
        ...


@dataclass(frozen=True, kw_only=True)
class Situation:
    """Who is writing and what he knows, which is all that names and dates may depend on."""

    # A player's seat, or MASTER.
    writer: Seat
    players: Sequence[Seat]
    # The writer's view of the game; the public one for the master.
    view: Any
    rules: Any
    now: datetime
    zone: ZoneInfo
    # The turn that is open, if it matters.
    turn: int | None = None
    phase: str = ""
    # The writer's pending orders, as his receipt numbers them.
    plan: Sequence[Order] = ()
    # Empty when the subject is one of the server's own, coming back in a reply.
    subject: str = ""
    # The writer is a player who may also give the master's commands.
    is_deputy: bool = False
    # The mail answers a question, so a loose "fine" is a yes.
    asked: bool = False
    # The language that reads him fills in these two.
    locale: str = DEFAULT_LOCALE
    terms: Terms = field(default_factory=Terms)


@dataclass(frozen=True)
class Correction:
    """A typo that had only one reading."""

    typed: str
    meant: str


@dataclass(frozen=True, kw_only=True)
class Understood:
    """A command to obey."""

    command: Command
    # The indexes of the lines that it came from, its prose aside.
    rows: tuple[int, ...]
    typed: str
    # The writer said to add it to his list.
    adds: bool = False
    # The pending order whose place it takes.
    changes: Order | None = None
    # Part of it came from context or from an indirect wording, so the receipt shows the reading.
    inferred: bool = False
    corrections: tuple[Correction, ...] = ()
    # What the master wrote after "because".
    reason: str = ""
    # The body of a story, message, announcement or battle report.
    prose: Prose = ()


class Problem(Named):
    """Why words were not obeyed. `templates/layouts/problems.html.j2` words each."""


@dataclass(frozen=True, kw_only=True)
class Unread:
    """Words that look like an attempt at a command, and were not obeyed."""

    rows: tuple[int, ...]
    typed: str
    problem: Problem
    # Its likely reading. A yes accepts all of these.
    proposed: tuple[Command, ...] = ()
    # Its readings, when no one of them is the likely one. A yes accepts none.
    choices: tuple[Command, ...] = ()
    # What he did say of a command, with `BLANK` for what he did not. It is only ever shown.
    form: Command | None = None
    # As in `Understood`, for when a yes accepts it.
    adds: bool = False
    changes: Order | None = None
    reason: str = ""
    # The story, letter or battle report that comes with it.
    prose: Prose = ()

    @property
    def readings(self) -> tuple[Command, ...]:
        """Commands of every kind that it may be."""
        return self.proposed + self.choices + ((self.form,) if self.form else ())


@dataclass(frozen=True, kw_only=True)
class Reading:
    understood: tuple[Understood, ...] = ()
    unread: tuple[Unread, ...] = ()
    # The sentences that are plainly no command. Greetings and thanks are not listed.
    chat: tuple[str, ...] = ()
