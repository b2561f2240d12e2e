"""The headers of a mail or of one of its parts, as text. No value makes them raise."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from email.errors import HeaderParseError
from email.header import decode_header
from email.message import Message
from email.utils import getaddresses, parsedate_to_datetime
from itertools import islice

from pbem.mail.reading.characters import one_line
from pbem.mail.reading.limits import LONGEST_CONTENT_HEADER, MOST_HEADERS, MOST_PARAMETERS
from pbem.resources import decode_text

_ENCODED_WORD = r"=\?[!->@-~]*+\?[bqBQ]\?[ ->@-~]*+\?="
_ENCODED_WORDS = re.compile(rf"{_ENCODED_WORD}(?>[ \t]*+{_ENCODED_WORD})*+")
_TOKEN_END = re.compile(r"[;(\s]")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}+>")
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,200}@[\w.-]{1,255}")
_MOST_ADDRESS_TEXT = 20_000
_LONGEST_DATE = 100


@dataclass(frozen=True, slots=True)
class Headers:
    fields: tuple[tuple[str, str], ...]
    """Lower-cased names and unfolded values, from the top down."""

    @classmethod
    def of(cls, message: Message) -> "Headers":
        fields = islice(message.raw_items(), MOST_HEADERS)
        return cls(tuple((name.lower(), _text(value)) for name, value in fields))

    def every(self, name: str) -> list[str]:
        return [value for field, value in self.fields if field == name]

    def first(self, name: str) -> str:
        return next((value for field, value in self.fields if field == name), "")

    def token(self, name: str) -> str:
        """The lower-cased value without its parameters or comment."""
        return _TOKEN_END.split(self.first(name), maxsplit=1)[0].lower()

    def parameter(self, name: str, wanted: str) -> str:
        """The value of one parameter of a header, or an empty string."""
        message = Message()
        # A refused mail's headers are read too, so the limits are applied here again.
        pieces = self.first(name)[:LONGEST_CONTENT_HEADER].split(";")
        message[name] = ";".join(pieces[: MOST_PARAMETERS + 1])
        try:
            value = message.get_param(wanted, "", header=name)
        except (TypeError, ValueError):  # Its RFC 2231 sections cannot be put in order.
            return ""
        if isinstance(value, str):
            return value
        charset, _, escaped = value
        return decode_text(escaped.encode("latin-1", "replace"), charset or "")

    def date(self) -> datetime | None:
        """The Date header in UTC, or None if it cannot be read."""
        try:
            written = parsedate_to_datetime(self.first("date")[:_LONGEST_DATE])
            return written.replace(tzinfo=written.tzinfo or UTC).astimezone(UTC)
        except (ValueError, OverflowError):
            return None

    def mailboxes(self, *names: str) -> list[tuple[str, str]]:
        """The display name and lower-cased address of each mailbox in these fields."""
        values = [value for name in names for value in self.every(name)]
        if sum(len(value) + 1 for value in values) > _MOST_ADDRESS_TEXT:
            return []
        try:
            pairs = [pair for value in values for pair in getaddresses([value])]
        except RecursionError:  # It recurses on nested comments and groups.
            return []
        return [(name, address.lower()) for name, address in pairs if _ADDRESS.fullmatch(address)]

    def addresses(self, *names: str) -> tuple[str, ...]:
        return tuple(dict.fromkeys(address for _, address in self.mailboxes(*names)))


def message_ids(value: str) -> list[str]:
    """The identifiers in a field, even if it was folded inside one, encoded or left bare."""
    value = decode_words(value)
    bare = f"<{value}>" if "@" in value and " " not in value else ""
    return _MESSAGE_ID.findall(value.replace(" ", "")) or _MESSAGE_ID.findall(bare)


def decode_words(value: str) -> str:
    """A header's value as one clean line, with its RFC 2047 encoded words decoded."""
    if value.count("=?") > MOST_HEADERS:
        return one_line(value)
    # `decode_header` gets only the encoded words, since it mangles accented text beside them.
    return one_line(_ENCODED_WORDS.sub(_decoded, value))


def _decoded(words: re.Match[str]) -> str:
    try:
        pieces = decode_header(words[0])
    except HeaderParseError:
        return words[0]
    return "".join(decode_text(data, charset or "") for data, charset in pieces)


def _text(raw: str) -> str:
    """The parser keeps a value's folds, and gives its bytes over 127 as surrogates."""
    text = raw if raw.isascii() else decode_text(raw.encode("ascii", "surrogateescape"))
    return text.replace("\r", "").replace("\n", "").strip()
