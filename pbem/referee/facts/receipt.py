"""What came of a mail's commands, and the receipt that tells its writer."""

from collections.abc import Iterable
from dataclasses import dataclass

from pbem.games.contract import Command, Event, Order, Query, Refusal
from pbem.orders.commands import Message, YesOrNo
from pbem.orders.reading import Understood, Unread
from pbem.referee.command_kinds import ProseCommand
from pbem.referee.stored.reply_context import OpenQuestion


@dataclass(frozen=True)
class CommandOutcome:
    understood: Understood
    refusal: Refusal | None = None
    # What to show under the line: events, or the referee's remarks.
    effects: tuple[object, ...] = ()
    # It waits to be confirmed.
    pending: bool = False
    # It was not applied, because a command of the same mail failed.
    voided: bool = False

    @property
    def command(self) -> Command:
        return self.understood.command

    @property
    def is_reply(self) -> bool:
        return isinstance(self.command, YesOrNo)

    @property
    def is_prose(self) -> bool:
        return isinstance(self.command, ProseCommand)

    @property
    def is_plain_reply(self) -> bool:
        return isinstance(self.command, Message) and not self.understood.rows

    @property
    def is_query(self) -> bool:
        return isinstance(self.command, Query)


@dataclass(frozen=True, kw_only=True)
class Result:
    """What one step has to tell a mail's writer. The results of several steps add up with `+`."""

    outcomes: tuple[CommandOutcome, ...] = ()
    # Lines that look like commands, and were not taken as any.
    unread: tuple[Unread, ...] = ()
    # Lines that are plainly no command.
    chat: tuple[str, ...] = ()
    # Earlier orders that this mail replaced.
    dropped: tuple[Order, ...] = ()
    # The game's events that his orders and stories caused.
    events: tuple[Event, ...] = ()
    remarks: tuple[object, ...] = ()
    warnings: tuple[object, ...] = ()
    questions: tuple[OpenQuestion, ...] = ()
    shows_plan: bool = False
    # One of the master's commands failed, so none was applied.
    void: bool = False
    # Another mail, such as the copy of a report that he asked for, is answer enough.
    answered_apart: bool = False

    def __add__(self, later: "Result") -> "Result":
        return Result(
            outcomes=self.outcomes + later.outcomes,
            unread=self.unread + later.unread,
            chat=self.chat + later.chat,
            dropped=self.dropped + later.dropped,
            events=self.events + later.events,
            remarks=self.remarks + later.remarks,
            warnings=self.warnings + later.warnings,
            questions=self.questions + later.questions,
            shows_plan=self.shows_plan or later.shows_plan,
            void=self.void or later.void,
            answered_apart=self.answered_apart or later.answered_apart,
        )

    @property
    def refused(self) -> list[CommandOutcome]:
        return [outcome for outcome in self.outcomes if outcome.refusal]

    @property
    def needs_attention(self) -> bool:
        """Whether its writer must read it, because something did not go as he meant."""
        problems = (self.refused, self.unread, self.dropped, self.warnings, self.questions)
        return any(problems)

    @property
    def accepted(self) -> list[CommandOutcome]:
        return [outcome for outcome in self.outcomes if not outcome.refusal]


def accepted(item: Understood, *effects: object) -> Result:
    return Result(outcomes=(CommandOutcome(item, effects=effects),))


def refused(item: Understood, refusal: Refusal) -> Result:
    return Result(outcomes=(CommandOutcome(item, refusal),))


def pending(item: Understood, question: OpenQuestion) -> Result:
    """The result of a command that its writer must first confirm."""
    return Result(outcomes=(CommandOutcome(item, pending=True),), questions=(question,))


def combined(results: Iterable[Result]) -> Result:
    return sum(results, Result())


@dataclass(frozen=True, kw_only=True)
class Receipt(Result):
    """The mail that answers a seat's mail: the sum of its results, and the question it asks."""

    question: OpenQuestion | None = None
