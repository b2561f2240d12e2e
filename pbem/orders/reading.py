"""What goes into the reading of a mail's text, and what comes out."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Protocol
from zoneinfo import ZoneInfo

from pbem.games.contract import Command, Order, Refusal, Seat
from pbem.games.values import Named
from pbem.orders.commands import Prose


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
    # The writer's pending orders, as his receipt numbers them.
    plan: Sequence[Order] = ()
    # Empty when the subject is one of the server's own, coming back in a reply.
    subject: str = ""
    # The writer is a player who may also give the master's commands.
    is_deputy: bool = False


@dataclass(frozen=True)
class Correction:
    """A typo that had only one reading."""

    typed: str
    meant: str


@dataclass(frozen=True, kw_only=True)
class Understood:
    command: Command
    # The indexes of the lines that it came from, its prose aside.
    rows: tuple[int, ...]
    typed: str
    # The writer said to add it to his list.
    adds: bool = False
    corrections: tuple[Correction, ...] = ()
    # What the master wrote after "because".
    reason: str = ""
    # The body of a story, message, announcement or battle report.
    prose: Prose = ()


class Problem(Named):
    """Why a line could not become a command. `templates/es/problems.html.j2` words each."""


@dataclass(frozen=True, kw_only=True)
class Unread:
    """A line that looks like an attempt at a command."""

    rows: tuple[int, ...]
    typed: str
    problem: Problem
    # What it may have meant. When there is only one, a yes accepts it.
    guesses: tuple[Command, ...] = ()
    # Lines of the right form, when nothing may be guessed. A yes never accepts these.
    examples: tuple[Command, ...] = ()
    # Commands of its kind, with a name that its writer did not mean. These are never guesses.
    stand_ins: tuple[Command, ...] = ()
    # The names and numbers that its writer did give.
    given: frozenset[object] = frozenset()
    # Its examples or stand-ins have a name that he did not.
    picks_a_name: bool = False
    # Its example is the only one of its readings that the game would take.
    narrowed: bool = False
    # Why the game would refuse the lines on offer, if it would take none of them.
    obstacle: Refusal | None = None
    # The battle report under it, which does not depend on the answer.
    prose: Prose = ()

    @property
    def readings(self) -> tuple[Command, ...]:
        """Commands of every kind that it may be."""
        return self.guesses + self.examples + self.stand_ins


@dataclass(frozen=True, kw_only=True)
class Reading:
    understood: tuple[Understood, ...] = ()
    unread: tuple[Unread, ...] = ()
    # The rows that are plainly no command. Blank lines, greetings and thanks are not listed.
    chat: tuple[int, ...] = ()
