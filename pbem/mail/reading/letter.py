"""The values that reading a mail gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from pbem.mail.reading.limits import Limit
from pbem.mail.reading.mime import MimePart

Style = Literal["bold", "italic", "underline"]
LetterKind = Literal["letter", "bounce", "autoreply"]
SenderVerdict = Literal["pass", "fail", "none"]


@dataclass(frozen=True, slots=True)
class Emphasis:
    """A style over `text[start:end]` of a line. Different styles may overlap."""

    start: int
    end: int
    style: Style


class Link(NamedTuple):
    """The web address behind `text[start:end]`."""

    start: int
    end: int
    address: str


class Line(NamedTuple):
    """A line of new text. An empty one is a paragraph break."""

    text: str
    emphasis: tuple[Emphasis, ...] = ()
    wrapped: bool = False
    """The client broke it here: the next line's first word would not have fitted."""
    links: tuple[Link, ...] = ()
    apart: bool = False
    """The quote lies between it and the writer's text, so a gateway may have added it."""


@dataclass(frozen=True, slots=True)
class Attachment:
    filename: str
    content_type: str
    data: bytes
    lines: tuple[Line, ...] = ()
    """The new text of an attached text file. What was cut from it follows, as in a letter."""
    signature: tuple[str, ...] = ()
    bullets: tuple[str, ...] = ()
    lines_above: int | None = None
    """How many of the letter's lines come before it, if the writer set it among them."""
    may_be_logo: bool = False
    """It is a small picture that HTML shows under the writer's last line."""


@dataclass(frozen=True, slots=True)
class Letter:
    kind: LetterKind = "letter"
    sender: str = ""
    """The lower-cased address of From; empty if there is none, or several."""
    sender_name: str = ""
    recipients: tuple[str, ...] = ()
    delivered_to: tuple[str, ...] = ()
    subject: str = ""
    date: datetime | None = None
    """When it was written, by its writer's clock."""
    message_id: str = ""
    parents: tuple[str, ...] = ()
    """The Message-IDs that it answers, nearest first."""
    fingerprint: str = ""
    """The same for every copy of one mail, by whichever route it came."""
    lines: tuple[Line, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    quoted: bool = False
    signature: tuple[str, ...] = ()
    """The lines cut as a signature, a banner or a legal footer."""
    left_out: tuple[str, ...] = ()
    """The names of attached mails, and of pictures pasted into the quote. None is passed on."""
    logos: tuple[str, ...] = ()
    """The names of the small pictures and contact cards that go with a signature or a footer."""
    bullets: tuple[str, ...] = ()
    """Lines cut as old, although their place says that they may well be new."""
    inserted: tuple[str, ...] = ()
    """The lines of its quote that the answered mail lacks, if it was read against that mail."""
    root: MimePart | None = field(default=None, compare=False, repr=False)
    uncut: Callable[[], Iterator[str]] = field(default=lambda: iter(()), compare=False, repr=False)
    """Reads each form of the body with its quotes left in, the preferred one first."""
    permanent: bool = False
    """A bounce that reports a failure, and not a delay."""
    exceeded: Limit | None = None
    """The limit that kept the body from being read."""
    verdict: SenderVerdict = "none"

    @property
    def text(self) -> str:
        return "\n".join([line.text for line in self.lines])
