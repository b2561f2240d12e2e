"""The values that reading a mail gives."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from pbem.mail.reading.limits import Limit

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


@dataclass(frozen=True, slots=True)
class Letter:
    kind: LetterKind = "letter"
    sender: str = ""
    """The lower-cased address of From; empty if there is none, or several."""
    sender_name: str = ""
    recipients: tuple[str, ...] = ()
    delivered_to: tuple[str, ...] = ()
    subject: str = ""
    message_id: str = ""
    parents: tuple[str, ...] = ()
    """The Message-IDs that it answers, nearest first."""
    fingerprint: str = ""
    """The same for every copy of one mail, by whichever route it came."""
    lines: tuple[Line, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    quoted: bool = False
    signature: tuple[str, ...] = ()
    """The lines cut under `-- `."""
    bullets: tuple[str, ...] = ()
    """Lines cut as old, although their place says that they may well be new."""
    quote_is_whole: bool = True
    """Nothing can have been typed between the lines of its quote."""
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
