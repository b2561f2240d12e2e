"""A block of headers, read without raising.

The standard parsers raise, or take quadratic time, on malformed parameters and encoded words.
"""

import binascii
import re
from dataclasses import dataclass
from email.utils import getaddresses
from itertools import groupby
from urllib.parse import unquote_to_bytes

from pbem.mail.reading.characters import decode, one_line

_FIELD = re.compile(rb"^([!-9;-~]++)[ \t]*+:(.*+(?>\n[ \t].*+)*+)", re.MULTILINE)
_ENCODED_WORD = re.compile(r"=\?([^?\s]*+)\?([bq])\?([^?]*+)\?=(?:\s++(?==\?))?", re.IGNORECASE)
_PARAMETER = re.compile(r';\s*+([\w-]++)(?:\*(\d{1,3}))?(\*?)\s*+=\s*+("(?>\\.|[^"])*+"?|[^;]*+)')
_TOKEN_END = re.compile(r"[;(\s]")
_MESSAGE_ID = re.compile(r"<[!-;=?-~]{1,900}+>")
_ADDRESS = re.compile(r"[\w.!#$%&'*+/=?^`{|}~-]{1,200}@[\w.-]{1,255}")
_NOT_BASE64 = bytes(b for b in range(256) if not re.match(rb"[A-Za-z0-9+/=]", bytes([b])))
_PADDED_PIECES = re.compile(rb"(?>[\w+/\r\n]*+=){0,2000}+(?>[\w+/]*+(?:\r?\n|\Z))*+")
_MOST_ADDRESS_TEXT = 20_000


@dataclass(frozen=True, slots=True)
class Headers:
    fields: tuple[tuple[str, bytes], ...]
    """Lower-cased names and raw values, from the top down."""

    @classmethod
    def parse(cls, block: bytes) -> "Headers":
        return cls(tuple((name.decode().lower(), value) for name, value in _FIELD.findall(block)))

    def every(self, name: str) -> list[str]:
        return [unfold(value) for field, value in self.fields if field == name]

    def first(self, name: str) -> str:
        for field, value in self.fields:
            if field == name:
                return unfold(value)
        return ""

    def token(self, name: str) -> str:
        """The lower-cased value without its parameters or comment."""
        return _TOKEN_END.split(self.first(name), maxsplit=1)[0].lower()

    def parameter(self, name: str, wanted: str) -> str:
        """A parameter's value, with RFC 2231's sections and character set."""
        found = [p for p in _PARAMETER.findall(self.first(name)) if p[0].lower() == wanted]
        extended = [p for p in found if p[1] or p[2]]
        sections = sorted(extended, key=lambda p: int(p[1] or 0)) or found[:1]
        value = "".join(_unquote(section[3].strip()) for section in sections)
        if sections and sections[0][2] and value.count("'") >= 2:
            charset, _, value = value.split("'", 2)
            return decode(unquote_to_bytes(value.encode(errors="replace")), charset)
        return value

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


def unfold(value: bytes) -> str:
    line = value.translate(None, b"\r\n").strip()
    return (line.decode() if line.isascii() else decode(line)).strip()


def message_ids(value: str) -> list[str]:
    """The identifiers in a field, even if it was folded inside one, encoded or left bare."""
    value = words(value)
    bare = f"<{value}>" if "@" in value and " " not in value else ""
    return _MESSAGE_ID.findall(value.replace(" ", "")) or _MESSAGE_ID.findall(bare)


def words(value: str) -> str:
    """One clean line with its RFC 2047 words decoded."""
    pieces: list[tuple[str, bytes]] = []
    position = 0
    for word in _ENCODED_WORD.finditer(value):
        if word.start() > position:
            pieces.append(("", value[position : word.start()].encode(errors="replace")))
        payload = word[3].encode(errors="replace")
        data = from_base64(payload) if word[2] in "bB" else binascii.a2b_qp(payload, header=True)
        pieces.append((word[1].lower().partition("*")[0], data))
        position = word.end()
    # Neighbouring words are decoded together, since clients split them inside a character.
    runs = groupby(pieces, key=lambda piece: piece[0])
    text = "".join(decode(b"".join(data for _, data in run), charset) for charset, run in runs)
    return one_line(text + value[position:])


def from_base64(data: bytes) -> bytes:
    """Decode as much as there is, whatever the padding. Some senders pad each piece."""
    first, _, rest = data.partition(b"=")
    # What is not base64 is a footer that a relay added.
    pieces = _PADDED_PIECES.match(rest)
    return b"".join(map(_from_unpadded, [first, *(pieces[0].split(b"=") if pieces else ())]))


def _from_unpadded(data: bytes) -> bytes:
    digits = data.translate(None, _NOT_BASE64)
    return binascii.a2b_base64((digits[:-1] if len(digits) % 4 == 1 else digits) + b"==")


def _unquote(value: str) -> str:
    if not value.startswith('"'):
        return value
    return re.sub(r'\\(["\\])', r"\1", value[1:].removesuffix('"'))
