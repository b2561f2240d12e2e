"""The key of each outgoing mail, and what a reply that carries it is an answer to."""

import base64
import re
import secrets
from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal

from pbem.games.contract import Command, Seat
from pbem.games.values import BY_KIND, Named, Value
from pbem.referee.stored.commands import StoredCommand, dump_command, load_command
from pbem.referee.stored.topic import TalkTopic

# Lower case, since some mail systems fold the case of an address.
KEY = re.compile(r"(?<![a-z0-9])k0[a-z2-7]{24}(?![a-z0-9])", re.IGNORECASE)
# A key stays good in its own turn and for this many more.
TURNS_VALID = 2


def new_key() -> str:
    return "k0" + base64.b32encode(secrets.token_bytes(15)).decode().lower()


class ProposalItem(Value):
    command: StoredCommand
    # What the master wrote after "because".
    reason: str = ""
    # The number of the stored `RelayedText` that goes out, with its files, if this is accepted.
    text: int | None = None
    # The number of the held text in which it was found.
    inside: int | None = None
    # The pending order whose place it takes, and the one of his list that he wrote after it.
    changes: StoredCommand | None = None
    before: StoredCommand | None = None


class OpenDoubt(Value):
    """Words with several readings or with something missing, which a short reply may settle."""

    typed: str
    choices: tuple[StoredCommand, ...] = ()
    # The tag of the command that lacks something, and its line with a blank in that place.
    tag: str = ""
    form: str = ""
    # The words had only this reading, before the rules ruled any out.
    lone: bool = False
    # A battle report came with it, and has gone out.
    told: bool = False
    # The command that the words gave, if it was refused. The choices are what would work instead.
    refused: StoredCommand | None = None
    # The order that another player's invitation stands for, and the field whose amount it lacks.
    draft: tuple[StoredCommand, str] | None = None
    # What the master wrote after "because".
    reason: str = ""


class Proposal(Named, tag="Proposal"):
    """A yes obeys these readings of a mail, or those of them that it names by number."""

    items: tuple[ProposalItem, ...]
    # The texts that go out without their suspect lines after a yes, and whole after a no.
    held: tuple[int, ...] = ()
    # Its orders take the place of the seat's list, as they would have if obeyed at once.
    replaces: bool = False
    # When that mail arrived.
    at: datetime
    doubts: tuple[OpenDoubt, ...] = ()
    # Its one item passes on words that were not understood.
    passes_on: bool = False
    # The numbers of the items that he has accepted or sent since.
    taken: tuple[int, ...] = ()
    # He has said which he wants, so the others count only if he now names them.
    answered: bool = False

    @property
    def left(self) -> dict[int, ProposalItem]:
        """The items that he has not taken, by number."""
        return {n: item for n, item in enumerate(self.items, 1) if n not in self.taken}

    @property
    def only_refuses(self) -> bool:
        """Whether it asks nothing, and only keeps what was refused in case he takes that up."""
        return not (self.items or self.held) and all(each.refused for each in self.doubts)

    @property
    def has_texts(self) -> bool:
        return any(item.text for item in self.left.values())


AddingReason = Literal["dropped", "late", "superseded", "asked", "offer", "ruling", "autopilot"]


class AddCommands(Named, tag="AddCommands"):
    """A yes gives these commands, on top of what the seat already has."""

    game: str
    commands: tuple[StoredCommand, ...]
    why: AddingReason
    # The turn that late orders were meant for.
    turn: int | None = None
    # What a no gives.
    otherwise: tuple[StoredCommand, ...] = ()
    # The order with which he would make the same offer himself.
    counter: StoredCommand | None = None

    @classmethod
    def of(
        cls,
        game: str,
        why: AddingReason,
        yes: Iterable[Command],
        no: Iterable[Command] = (),
        turn: int | None = None,
    ) -> "AddCommands":
        commands, otherwise = tuple(map(dump_command, yes)), tuple(map(dump_command, no))
        return cls(game=game, why=why, commands=commands, otherwise=otherwise, turn=turn)

    @property
    def yes(self) -> list[Command]:
        return [load_command(self.game, each) for each in self.commands]

    @property
    def no(self) -> list[Command]:
        return [load_command(self.game, each) for each in self.otherwise]


class AddLines(Named, tag="AddLines"):
    """`AddCommands` as an earlier release stored it, in canonical lines."""

    lines: tuple[str, ...]
    why: Literal["guess", "dropped", "late", "superseded", "asked", "ruling"]
    # The turn that late lines were meant for.
    turn: int | None = None
    # What a no sends.
    otherwise: tuple[str, ...] = ()


class DidYouWrite(Named, tag="DidYouWrite"):
    """A yes makes a held mail count."""

    mail: int
    # What the held mail answered, if it had a key of this seat.
    ticket: "ReplyContext | None" = None
    # The sender's matches, when the mail did not say which one it was for.
    matches: tuple[str, ...] = ()
    # The address that it came from, if the question said that a yes adds it to the seat.
    new_address: str = ""


class WasItAnOrder(Named, tag="WasItAnOrder"):
    """A yes obeys these lines of a held story or message, and a no leaves them in it."""

    # The number of the stored `RelayedText`.
    tale: int
    lines: tuple[str, ...]


class WasItAStory(Named, tag="WasItAStory"):
    """A yes sends this unmarked text to everybody, as a story. Only an earlier release asked it."""

    # The number of the stored `RelayedText`.
    tale: int


class ReallyResign(Named, tag="ReallyResign"):
    pass


class ReallyTakeBack(Named, tag="ReallyTakeBack"):
    reopen: bool
    turn: int
    reason: str


OpenQuestion = (
    Proposal
    | AddCommands
    | AddLines
    | DidYouWrite
    | WasItAnOrder
    | WasItAStory
    | ReallyResign
    | ReallyTakeBack
)


class Thread(Value):
    """Who gets a plain reply to a relayed mail."""

    seat: Seat
    # The one who replies does not know who that is.
    hidden: bool = False
    # The one who replies is the anonymous side, and stays so.
    masked: bool = False
    # It is a battle report, so a bare confirmation is of its result and not for its author.
    confirmable: bool = False
    # The thread that a reply to all joins. A private message has none.
    topic: TalkTopic | None = None


class ReplyContext(Value):
    """What a reply to one of our mails is answering. It is stored under that mail's key."""

    generation: int
    turn: int
    epoch: int
    between_turns: bool = False
    question: Annotated[OpenQuestion, BY_KIND] | None = None
    # The key of the earlier mail whose question this one asks again, which is stored only there.
    asked_in: str | None = None
    # It asks again in passing, in the answer to a mail about other things.
    reminds: bool = False
    thread: Thread | None = None
    # The plan as that mail numbered it.
    listing: tuple[str, ...] = ()
    # The plan as it was before the mail which this receipt answers, if that mail changed it.
    earlier: tuple[str, ...] | None = None
    # The words that this receipt did not take for orders, in case he says what they were.
    left_over: tuple[str, ...] = ()
    # It answers its question once, from any address, whatever else is wrong with the reply.
    one_use: bool = False
    # When that mail was written.
    sent: datetime | None = None

    @property
    def expects_a_yes(self) -> bool:
        """Whether a loose "fine" agrees to its question, and cannot be mere manners."""
        match self.question:
            case _ if self.reminds:
                return False
            case Proposal() as proposal:
                return bool(proposal.items or proposal.held) and not proposal.passes_on
            case AddCommands(why="offer"):
                return self.asked_in is not None
        return self.question is not None
