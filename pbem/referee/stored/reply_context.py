"""The key of each outgoing mail, and what a reply that carries it is an answer to."""

import base64
import re
import secrets
from datetime import datetime
from typing import Annotated, Literal

from pbem.games.contract import Seat
from pbem.games.values import BY_KIND, Named, Value
from pbem.referee.stored.commands import StoredCommand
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


class Proposal(Named, tag="Proposal"):
    """A yes obeys these readings of a mail, or those of them that it names by number."""

    items: tuple[ProposalItem, ...]
    # The texts that go out without their suspect lines after a yes, and whole after a no.
    held: tuple[int, ...] = ()
    # Its orders take the place of the seat's list, as they would have if obeyed at once.
    replaces: bool = False
    # When that mail arrived.
    at: datetime


class AddLines(Named, tag="AddLines"):
    """A yes sends these lines, on top of what the seat already has."""

    lines: tuple[str, ...]
    # Only an earlier release asked about a "guess".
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
    Proposal | AddLines | DidYouWrite | WasItAnOrder | WasItAStory | ReallyResign | ReallyTakeBack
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
    thread: Thread | None = None
    # The plan as that mail numbered it.
    listing: tuple[str, ...] = ()
    # It answers its question once, from any address, whatever else is wrong with the reply.
    one_use: bool = False
    # When that mail was written.
    sent: datetime | None = None
