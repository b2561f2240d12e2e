"""What came of a mail's commands, and the receipt that tells its writer."""

from collections.abc import Iterable
from dataclasses import dataclass

from pbem.games.contract import Command, Event, Order, Query, Refusal
from pbem.orders.commands import Message, YesOrNo
from pbem.orders.problems import Appeal, MaybeStory, NotUnderstood, OrderInProse
from pbem.orders.reading import Understood, Unread
from pbem.referee.command_kinds import ProseCommand
from pbem.referee.facts.answers import Answer
from pbem.referee.facts.conversation import HandedOver, RepeatedQuestion
from pbem.referee.stored.relayed_text import RelayedText
from pbem.referee.stored.reply_context import AddCommands, OpenQuestion, Proposal

# How many refusals, and how many doubts, a receipt spells out.
MOST_SHOWN = 25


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

    @property
    def is_done(self) -> bool:
        """Whether the receipt lists it among what was done. The others have their own words."""
        unseen = any(isinstance(each, HandedOver) for each in self.effects)
        apart = self.is_reply or self.is_prose or self.is_query or unseen
        return not (self.refusal or self.pending or self.voided or apart)


@dataclass(frozen=True)
class TextPreview:
    """A stored text that has not gone out, as it would after a yes."""

    text: RelayedText
    # The lines that its readers would get, and those that they would not.
    kept: tuple[str, ...]
    cut: tuple[str, ...]
    files: tuple[str, ...]


@dataclass(frozen=True)
class HeldText:
    """A text that waits for its author, because some of its lines read as commands."""

    number: int
    # The rows of those lines in his mail.
    rows: frozenset[int]
    preview: TextPreview


@dataclass(frozen=True)
class ProposalEntry:
    """One numbered item of a proposal."""

    item: Understood
    # Why it was held back. None for a sound command of the master's that a doubt voided.
    source: Unread | None = None
    # Why the game would refuse it.
    obstacle: Refusal | None = None
    text: TextPreview | None = None
    # The pending order that it would cancel.
    cancels: Order | None = None

    @property
    def is_inside_prose(self) -> bool:
        return self.source is not None and isinstance(self.source.problem, OrderInProse)

    @property
    def is_unmarked_prose(self) -> bool:
        return self.source is not None and isinstance(self.source.problem, MaybeStory | Appeal)

    @property
    def is_prose(self) -> bool:
        return isinstance(self.item.command, ProseCommand)


@dataclass(frozen=True)
class Doubt:
    """An unread line that no yes accepts."""

    line: Unread
    # Its readings that would work, and those that are only to be looked at.
    taps: tuple[Command, ...] = ()
    shown: tuple[Command, ...] = ()
    # Why none would work.
    obstacle: Refusal | None = None
    # It had several readings, and the rules left one.
    narrowed: bool = False


@dataclass(frozen=True, kw_only=True)
class Result:
    """What one step has to tell a mail's writer. The results of several steps add up with `+`."""

    outcomes: tuple[CommandOutcome, ...] = ()
    # The answers to his questions, which the receipt opens with.
    answers: tuple[Answer, ...] = ()
    # Lines that look like commands, and were not taken as any.
    unread: tuple[Unread, ...] = ()
    # How the receipt tells of those: in its proposal, one by one, or as taken back by their mail.
    offers: tuple[ProposalEntry, ...] = ()
    doubts: tuple[Doubt, ...] = ()
    withdrawn: tuple[str, ...] = ()
    held: tuple[HeldText, ...] = ()
    # Sentences that are plainly no command.
    chat: tuple[str, ...] = ()
    # Earlier orders that this mail replaced.
    dropped: tuple[Order, ...] = ()
    # All of them would still fit in his list.
    dropped_fit: bool = False
    # The lines of his plan before this mail, if it changed them.
    earlier: tuple[str, ...] | None = None
    # The game's events that his orders and stories caused.
    events: tuple[Event, ...] = ()
    remarks: tuple[object, ...] = ()
    warnings: tuple[object, ...] = ()
    questions: tuple[OpenQuestion, ...] = ()
    # Its only question is an earlier one, or the offer to pass on words that were not understood.
    repeated: RepeatedQuestion | None = None
    to_pass_on: TextPreview | None = None
    shows_plan: bool = False
    # One of the master's commands failed, so none was applied.
    void: bool = False
    # Another mail, such as the copy of a report that he asked for, is answer enough.
    answered_apart: bool = False

    def __add__(self, later: "Result") -> "Result":
        return Result(
            outcomes=self.outcomes + later.outcomes,
            answers=self.answers + later.answers,
            unread=self.unread + later.unread,
            offers=self.offers + later.offers,
            doubts=self.doubts + later.doubts,
            withdrawn=self.withdrawn + later.withdrawn,
            held=self.held + later.held,
            chat=self.chat + later.chat,
            dropped=self.dropped + later.dropped,
            dropped_fit=self.dropped_fit or later.dropped_fit,
            earlier=later.earlier if self.earlier is None else self.earlier,
            events=self.events + later.events,
            remarks=self.remarks + later.remarks,
            warnings=self.warnings + later.warnings,
            questions=self.questions + later.questions,
            repeated=self.repeated or later.repeated,
            to_pass_on=self.to_pass_on or later.to_pass_on,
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
    # The language in which a mail with no command is plainly written, if it is not its seat's.
    other_language: str | None = None

    @property
    def proposal(self) -> Proposal | None:
        return self.question if isinstance(self.question, Proposal) else None

    @property
    def done(self) -> list[CommandOutcome]:
        return [outcome for outcome in self.outcomes if outcome.is_done]

    @property
    def has_working_offer(self) -> bool:
        return any(offer.obstacle is None for offer in self.offers)

    @property
    def did_nothing(self) -> bool:
        """Whether its mail held nothing that is, or looks like, a command."""
        return not (self.outcomes or self.unread or self.answers)

    @property
    def chat_not_shown(self) -> list[str]:
        """The chat that is neither answered nor in the words which it offers to pass on."""
        shown = " ".join(" ".join(self.to_pass_on.kept).split()) if self.to_pass_on else ""
        left = (each for each in self.chat if each not in self.chat_answered)
        return [each for each in left if " ".join(each.split()) not in shown]

    @property
    def chat_answered(self) -> list[str]:
        """The chat that was answered as a question, though it may not have been one."""
        return [each for each in self.chat if any(each in a.question for a in self.answers)]

    @property
    def fault_count(self) -> int:
        """How many of its mail's lines did nothing, and are not in its proposal."""
        effects = (each for outcome in self.outcomes for each in outcome.effects)
        turned_down = sum(len(each.refused) for each in effects if isinstance(each, HandedOver))
        return len(self.refused) + len(self.doubts) + turned_down

    @property
    def asks_about_dropped(self) -> bool:
        asks = isinstance(self.question, AddCommands) and self.question.why == "dropped"
        return asks and self.dropped_fit

    @property
    def offers_voided(self) -> bool:
        """Whether one yes applies all of the master's commands that a doubt voided."""
        return any(offer.source is None for offer in self.offers)

    @property
    def shown_refusals(self) -> list[CommandOutcome]:
        return self.refused[:MOST_SHOWN]

    @property
    def shown_doubts(self) -> tuple[Doubt, ...]:
        return self.doubts[:MOST_SHOWN]

    @property
    def faults_not_shown(self) -> int:
        return len(self.refused[MOST_SHOWN:]) + len(self.doubts[MOST_SHOWN:])

    @property
    def points_to_help(self) -> bool:
        return any(isinstance(doubt.line.problem, NotUnderstood) for doubt in self.doubts)
