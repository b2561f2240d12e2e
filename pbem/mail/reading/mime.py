"""Parses a raw mail into a tree of parts, with the standard `email` and within limits."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from email.errors import InvalidBase64LengthDefect
from email.message import Message
from email.parser import BytesFeedParser, BytesHeaderParser
from functools import partial
from pathlib import PureWindowsPath
from typing import Any, cast

from pbem.mail.reading.headers import Headers, decode_words
from pbem.mail.reading.limits import (
    MOST_HEADER_BYTES,
    MOST_HEADERS,
    LimitExceeded,
    ReadLimits,
    check_header,
    check_lines,
)
from pbem.resources import decode_text

_BLANK_LINE = re.compile(rb"(?:\A|\n)\r?\n")
_CONTENT_TYPE = re.compile(r"[a-z0-9][a-z0-9.+_-]{0,126}/[a-z0-9][a-z0-9.+_-]{0,126}")
_OPAQUE = "application/octet-stream"
# `email` stops decoding base64 at its first padding, and drops the rest in silence.
_AFTER_PADDING = re.compile(r"=\r?\n[A-Za-z0-9+/]++=*+\r?$", re.MULTILINE)
_NO_LINE_ENDS = str.maketrans("", "", "\r\n")
# A relay may add spaces after a soft line break (RFC 2045), and `email` then leaves it in.
_PADDED_BREAK = re.compile(r"=[ \t]++(?=\r?\n)")
# RFC 2046 allows 70. The parser compiles each one into a pattern, which `re` then caches.
_LONGEST_BOUNDARY = 1000
# Fed whole, the parser would hold four bytes for each of the mail's.
_FEED_BYTES = 64 * 1024


@dataclass(frozen=True, slots=True)
class MimePart:
    headers: Headers
    content_type: str
    filename: str = ""
    data: bytes = b""
    children: tuple["MimePart", ...] = ()

    @property
    def is_body(self) -> bool:
        """Whether a mail program shows this part as the mail's own text."""
        if self.content_type not in ("text/plain", "text/html"):
            return False
        return not self.filename and self.headers.token("content-disposition") != "attachment"

    @property
    def content_id(self) -> str:
        return self.headers.first("content-id").strip("<>")

    @property
    def is_text_file(self) -> bool:
        suffix = PureWindowsPath(self.filename).suffix.lower()
        plain = self.content_type == "text/plain"
        return not self.is_body and (suffix in (".txt", ".csv", ".toml") or (plain and not suffix))

    @property
    def is_text(self) -> bool:
        return self.is_body or self.is_text_file

    def text(self) -> str:
        return decode_text(self.data, self.headers.parameter("content-type", "charset"))

    def leaves(self) -> Iterator["MimePart"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


def split_mail(raw: bytes) -> tuple[Headers, int]:
    """A mail's own headers, and the offset at which its body starts."""
    head = raw[:MOST_HEADER_BYTES]
    blank = _BLANK_LINE.search(head)
    end = blank.end() if blank else len(head)
    return Headers.of(BytesHeaderParser().parsebytes(head[:end])), end


def parse_parts(raw: bytes, limits: ReadLimits) -> MimePart:
    """The root of a mail's tree of parts. Raises LimitExceeded."""
    check_lines(raw)
    parser = BytesFeedParser(partial(_CountedMessage, _Totals(limits)))
    for start in range(0, len(raw), _FEED_BYTES):
        parser.feed(raw[start : start + _FEED_BYTES])
    root = _part(parser.close())
    texts = [leaf for leaf in root.leaves() if leaf.is_text]
    # Plain text and HTML say the same twice, so each has the whole allowance.
    html = sum(len(leaf.data) for leaf in texts if leaf.content_type == "text/html")
    if max(html, sum(len(leaf.data) for leaf in texts) - html) > limits.text_bytes:
        raise LimitExceeded("text")
    return root


@dataclass
class _Totals:
    """What the parser has met so far in one mail."""

    limits: ReadLimits
    parts: int = 0
    headers: int = 0
    header_bytes: int = 0


class _CountedMessage(Message):
    """A message that counts each header and part, and stops the parser before one too many."""

    def __init__(self, totals: _Totals, **options: Any) -> None:
        super().__init__(**options)
        self.totals = totals
        self.depth = 0

    def set_raw(self, name: str, value: str) -> None:
        check_header(name, value)
        self.totals.header_bytes += len(f"{name}: {value}\r\n")
        self.totals.headers += 1 + value.count("=?")
        if self.totals.header_bytes > MOST_HEADER_BYTES or self.totals.headers > MOST_HEADERS:
            raise LimitExceeded("format")
        super().set_raw(name, value)

    def attach(self, payload: Any) -> None:
        payload.depth = self.depth + 1
        self.totals.parts += 1
        if self.totals.parts > self.totals.limits.parts:
            raise LimitExceeded("parts")
        if payload.depth > self.totals.limits.depth:
            raise LimitExceeded("depth")
        super().attach(payload)

    def get_content_type(self) -> str:
        """Attached mails are never obeyed, so the parser is told that they are plain files."""
        kind = super().get_content_type()
        return _OPAQUE if kind.startswith(("message/", "multipart/digest")) else kind

    def get_boundary(self, failobj: Any = None) -> Any:
        # The inherited one raises on some RFC 2231 spellings.
        boundary = Headers.of(self).parameter("content-type", "boundary").rstrip()
        return boundary if 0 < len(boundary) <= _LONGEST_BOUNDARY else failobj

    def take_payload(self) -> str:
        """Give up the payload as it came. `get_payload` would replace its 8-bit bytes."""
        return cast(str, vars(self).pop("_payload"))


def _part(message: Any) -> MimePart:
    headers = Headers.of(message)
    kind = headers.token("content-type")
    if message.is_multipart():
        return MimePart(headers, kind, children=tuple(map(_part, message.get_payload())))
    name = headers.parameter("content-disposition", "filename")
    name = decode_words(name or headers.parameter("content-type", "name"))
    # A multipart whose boundary never came is read as text.
    if message.get_content_maintype() == "multipart" or not _CONTENT_TYPE.fullmatch(kind):
        kind = _OPAQUE if name else "text/plain"
    data, is_whole = _transfer_decode(message, headers.token("content-transfer-encoding"))
    part = MimePart(headers, kind, name, data)
    if part.is_text and not is_whole:
        raise LimitExceeded("format")
    return part


def _transfer_decode(part: _CountedMessage, encoding: str) -> tuple[bytes, bool]:
    """A part's bytes, and whether they are all there."""
    payload, is_cut = part.take_payload(), False
    if encoding == "base64":
        is_cut = bool(_AFTER_PADDING.search(payload))
        # `email` would hold each line apart, which takes 60 MB more for a large photo.
        payload = payload.translate(_NO_LINE_ENDS)
    elif encoding == "quoted-printable":
        payload = _PADDED_BREAK.sub("=", payload)
    message = Message()
    message["Content-Transfer-Encoding"] = encoding
    message.set_payload(payload)
    data = cast(bytes, message.get_payload(decode=True))
    undecoded = any(isinstance(defect, InvalidBase64LengthDefect) for defect in message.defects)
    return data, not (is_cut or undecoded)
