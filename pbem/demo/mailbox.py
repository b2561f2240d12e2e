"""A person's mail, as his mail program keeps it."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from datetime import datetime
from email import message_from_bytes
from email.header import decode_header, make_header
from email.message import Message
from email.utils import parseaddr, parsedate_to_datetime
from functools import cached_property

from pbem.resources import decode_text


@dataclass(frozen=True)
class AttachedFile:
    name: str
    content_type: str
    data: bytes
    # Set when the HTML shows it in place.
    content_id: str = ""


@dataclass(frozen=True)
class ReceivedMail:
    raw: bytes

    @cached_property
    def _message(self) -> Message:
        # The modern policy parses every header it touches, which is ten times as slow.
        return message_from_bytes(self.raw)

    def header(self, name: str) -> str:
        return _decoded(self._message.get(name, ""))

    @cached_property
    def author(self) -> str:
        return _decoded(parseaddr(self._message["From"])[0])

    @property
    def reply_address(self) -> str:
        return parseaddr(self._message["Reply-To"] or self._message["From"])[1]

    @property
    def date(self) -> datetime:
        return parsedate_to_datetime(self.header("Date"))

    def body(self, subtype: str) -> str:
        part = next(p for p in self._message.walk() if p.get_content_type() == f"text/{subtype}")
        return decode_text(_data(part), part.get_content_charset(""))

    def files(self) -> Iterator[AttachedFile]:
        for part in self._message.walk():
            if name := part.get_filename():
                content_id = part.get("Content-ID", "").strip(" <>")
                yield AttachedFile(_decoded(name), part.get_content_type(), _data(part), content_id)


@dataclass(frozen=True)
class TypedReply:
    """What a bot typed into a reply."""

    subject: str
    text: str
    date: datetime
    client: str
    gives_orders: bool
    picture: AttachedFile | None = None


@dataclass
class Exchange:
    """A mail that came, with the note that it answers if it is a receipt."""

    turn: int
    mail: ReceivedMail
    note: TypedReply | None = None
    # Why a visitor should look at it.
    caption: str = ""
    # The front page shows it.
    sample: bool = False


@dataclass
class BotMailbox:
    seat: str
    address: str
    exchanges: list[Exchange] = field(default_factory=list)

    @property
    def referee(self) -> str:
        """The referee's display name, taken from the first mail, which is the invitation."""
        return self.exchanges[0].mail.author

    def from_referee(self) -> Exchange:
        """Return the last mail that the referee wrote itself, as opposed to one that it relayed."""
        return next(each for each in reversed(self.exchanges) if each.mail.author == self.referee)


def _decoded(header: str) -> str:
    return " ".join(str(make_header(decode_header(header))).split())


def _data(part: Message) -> bytes:
    data = part.get_payload(decode=True)
    assert isinstance(data, bytes)
    return data
