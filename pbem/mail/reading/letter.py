"""The values that reading a mail gives."""

from dataclasses import dataclass
from typing import Literal

Style = Literal["bold", "italic", "underline"]
Kind = Literal["letter", "bounce", "autoreply"]
Limit = Literal["parts", "depth", "text"]
Verdict = Literal["pass", "fail", "none"]


@dataclass(frozen=True, slots=True)
class Emphasis:
    """A style over `text[start:end]` of a line. Different styles may overlap."""

    start: int
    end: int
    style: Style


@dataclass(frozen=True, slots=True)
class Line:
    """A line of new text. An empty one is a paragraph break."""

    text: str
    emphasis: tuple[Emphasis, ...] = ()
    wrapped: bool = False
    """The client broke it here: the next line's first word would not have fitted."""


@dataclass(frozen=True, slots=True)
class Attachment:
    filename: str
    content_type: str
    data: bytes
    lines: tuple[Line, ...] = ()
    """The new text of an attached text file."""


@dataclass(frozen=True, slots=True)
class ReadLimits:
    parts: int = 200
    depth: int = 20
    text_bytes: int = 1_000_000


@dataclass(frozen=True, slots=True)
class Letter:
    kind: Kind = "letter"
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
    permanent: bool = False
    """A bounce that reports a failure, and not a delay."""
    exceeded: Limit | None = None
    """The limit that kept the body from being read."""
    verdict: Verdict = "none"

    @property
    def text(self) -> str:
        return "\n".join([line.text for line in self.lines])
