"""A seat's mail, and the answer that builds up while it is heard."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from pbem.games.contract import Command, Event, Order, Query, Refusal, Seat
from pbem.mail.reading import Attachment, Letter, Line
from pbem.orders.commands import Message, Story, YesOrNo
from pbem.orders.master import Announce
from pbem.orders.reading import Understood, Unread
from pbem.referee.documents.tickets import Question, Ticket


@dataclass(frozen=True, kw_only=True)
class Submission:
    """What a seat sent, once it is known to be his."""

    seat: Seat
    lines: Sequence[Line]
    arrived: datetime
    # What it answers. A mail with no key answers the present.
    ticket: Ticket
    key: str | None = None
    # It proved who wrote with more than its sender's domain, as a master's command must.
    keyed: bool = True
    # It was held or set aside, and other mail may have overtaken it.
    confirmed: bool = False
    subject: str = ""
    attachments: Sequence[Attachment] = ()
    sender: str = ""
    parents: tuple[str, ...] = ()
    # Who else got it.
    copied_to: Sequence[str] = ()
    # The mail itself, for what was cut from it.
    letter: Letter | None = None


@dataclass(frozen=True)
class Outcome:
    understood: Understood
    refusal: Refusal | None = None
    # What to show under the line: events, or the referee's remarks.
    effects: Sequence[object] = ()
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
    def is_tale(self) -> bool:
        return isinstance(self.command, Story | Message | Announce)

    @property
    def is_plain_reply(self) -> bool:
        return isinstance(self.command, Message) and not self.understood.rows

    @property
    def is_query(self) -> bool:
        return isinstance(self.command, Query)


@dataclass
class Answer:
    """The receipt."""

    outcomes: list[Outcome] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    chat: list[str] = field(default_factory=list)
    # Earlier orders that this mail replaced.
    dropped: list[Order] = field(default_factory=list)
    # The game's events that these orders caused.
    events: list[Event] = field(default_factory=list)
    remarks: list[object] = field(default_factory=list)
    warnings: list[object] = field(default_factory=list)
    # Most pressing first. The receipt asks the first.
    questions: list[Question] = field(default_factory=list)
    # The command that this mail's yes confirmed.
    confirmed: Command | None = None
    shows_plan: bool = False
    # One of the master's commands failed, so none was applied.
    void: bool = False
    # The mail that it confirmed, or the copy that it asked for, is answer enough.
    answered_apart: bool = False

    def accept(self, understood: Understood, *effects: object) -> None:
        self.outcomes.append(Outcome(understood, effects=effects))

    def refuse(self, understood: Understood, refusal: Refusal) -> None:
        self.outcomes.append(Outcome(understood, refusal))

    @property
    def refused(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.refusal]

    @property
    def accepted(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if not outcome.refusal]

    @property
    def question(self) -> Question | None:
        return self.questions[0] if self.questions else None

    @property
    def needs_attention(self) -> bool:
        return bool(self.refused or self.unread or self.dropped or self.questions or self.warnings)

    @property
    def worth_sending(self) -> bool:
        said = any(outcome.effects for outcome in self.outcomes) or self.shows_plan
        return said or self.needs_attention or not self.answered_apart
