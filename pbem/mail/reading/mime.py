"""A mail's tree of parts, within limits.

The standard parser builds the whole tree, line by line, before anything can be counted. This one
works on offsets into the raw bytes and stops at the first limit.
"""

import binascii
import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PureWindowsPath

from pbem.mail.reading.characters import decode
from pbem.mail.reading.headers import Headers, from_base64, words
from pbem.mail.reading.letter import Limit, ReadLimits

MOST_HEADER_BYTES = 256_000

_HEADER_LINES = re.compile(rb"(?>(?:[!-9;-~]++[ \t]*+:|[ \t]|From ).*+(?:\n|\Z))*+(\r?\n)?")
_BLANK_LINE = re.compile(rb"\n\r?\n")
_DELIMITER_TAIL = re.compile(rb"(--)?[ \t\r]*+(?:\n|\Z)")
_CONTENT_TYPE = re.compile(r"[a-z0-9][a-z0-9.+_-]{0,126}/[a-z0-9][a-z0-9.+_-]{0,126}")
_META_CHARSET = re.compile(rb"charset=[\"']?([\w-]+)", re.IGNORECASE)
_PADDED_SOFT_BREAK = re.compile(rb"=[ \t]++(?=\r?\n)")
_MOST_PADDED_BREAKS = 60_000
# Quoted-printable triples the size of text at worst, and adds its own line breaks.
_MOST_ENCODING_GROWTH = 4


class LimitExceeded(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit: Limit = limit


@dataclass(frozen=True, slots=True)
class Part:
    headers: Headers
    content_type: str
    filename: str = ""
    data: bytes = b""
    children: tuple["Part", ...] = ()

    @property
    def is_body(self) -> bool:
        """Text that a client shows as the mail itself."""
        if self.content_type not in ("text/plain", "text/html"):
            return False
        return not self.filename and self.headers.token("content-disposition") != "attachment"

    @property
    def is_text_file(self) -> bool:
        suffix = PureWindowsPath(self.filename).suffix.lower()
        plain = self.content_type == "text/plain"
        return not self.is_body and (suffix == ".txt" or (plain and not suffix))

    def text(self) -> str:
        label = self.headers.parameter("content-type", "charset")
        if not label and self.content_type == "text/html":
            meta = _META_CHARSET.search(self.data, 0, 2000)
            label = meta[1].decode() if meta else ""
        return decode(self.data, label)

    def leaves(self) -> Iterator["Part"]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()


def split_mail(raw: bytes) -> tuple[Headers, int]:
    """A mail's own headers, and where its body starts."""
    start = len(codecs.BOM_UTF8) if raw.startswith(codecs.BOM_UTF8) else 0
    return _split(raw, start, len(raw))


def _split(raw: bytes, start: int, end: int) -> tuple[Headers, int]:
    end = min(end, start + MOST_HEADER_BYTES + 1)
    block = _HEADER_LINES.match(raw, start, end)
    assert block is not None  # The pattern matches the empty string.
    body = block.end()
    if body > start and not block[1] and (blank := _BLANK_LINE.search(raw, body, end)):
        # A badly folded line does not end the headers, if more of them follow it.
        rest = Headers.parse(raw[body : blank.start()])
        if any(name in ("from", "to", "subject", "content-type") for name, _ in rest.fields):
            body = blank.end()
    return Headers.parse(raw[start:body]), body


def parse_tree(raw: bytes, headers: Headers, body: int, limits: ReadLimits) -> Part:
    """The parts of the mail that `split_mail` opened. Raises LimitExceeded."""
    return _Parser(raw, limits).part(headers, 0, body, len(raw), depth=0)


class _Parser:
    def __init__(self, raw: bytes, limits: ReadLimits) -> None:
        self.raw = raw
        self.limits = limits
        self.parts = 0
        self.header_bytes = 0
        # Text and HTML say the same twice, so each has the whole allowance.
        self.plain_bytes = 0
        self.html_bytes = 0

    def part(self, headers: Headers, start: int, body: int, end: int, depth: int) -> Part:
        self.header_bytes += body - start
        if self.header_bytes > MOST_HEADER_BYTES:
            raise LimitExceeded("text")
        if depth > self.limits.depth:
            raise LimitExceeded("depth")
        content_type = headers.token("content-type")
        # A digest holds attached mails, which are never opened.
        if content_type.startswith("multipart/") and content_type != "multipart/digest":
            boundary = headers.parameter("content-type", "boundary").encode(errors="replace")
            children = [self._child(*span, depth + 1) for span in self._spans(boundary, body, end)]
            if children:
                return Part(headers, content_type, children=tuple(children))
            content_type = ""
        return self._leaf(headers, content_type, body, end)

    def _child(self, start: int, end: int, depth: int) -> Part:
        self.parts += 1
        if self.parts > self.limits.parts:
            raise LimitExceeded("parts")
        headers, body = _split(self.raw, start, end)
        return self.part(headers, start, body, end, depth)

    def _spans(self, boundary: bytes, body: int, end: int) -> Iterator[tuple[int, int]]:
        """Where each child lies. A missing last delimiter is forgiven."""
        if not boundary:
            return
        delimiter = b"\n--" + boundary
        start = None
        position = max(body - 1, 0)
        near_misses = 0
        while (found := self.raw.find(delimiter, position, end)) >= 0:
            position = found + len(delimiter)
            tail = _DELIMITER_TAIL.match(self.raw, position, end)
            if not tail:
                # One boundary may begin with another, but only so many lines can be delimiters.
                near_misses += 1
                if near_misses > 10 * self.limits.parts:
                    raise LimitExceeded("parts")
                continue
            if start is not None:
                yield start, max(start, found - (self.raw[found - 1 : found] == b"\r"))
            if tail[1]:
                return
            start = tail.end()
        if start is not None:
            yield start, end

    def _leaf(self, headers: Headers, content_type: str, body: int, end: int) -> Part:
        name = headers.parameter("content-disposition", "filename")
        name = words(name or headers.parameter("content-type", "name"))
        if not _CONTENT_TYPE.fullmatch(content_type):
            content_type = "application/octet-stream" if name else "text/plain"
        empty = Part(headers, content_type, name)
        is_text = empty.is_body or empty.is_text_file
        if is_text and end - body > self.limits.text_bytes * _MOST_ENCODING_GROWTH:
            raise LimitExceeded("text")
        data = _transfer_decode(self.raw[body:end], headers.token("content-transfer-encoding"))
        if is_text:
            self._count_text(content_type, len(data))
        return Part(headers, content_type, name, data)

    def _count_text(self, content_type: str, size: int) -> None:
        if content_type == "text/html":
            self.html_bytes += size
        else:
            self.plain_bytes += size
        if max(self.html_bytes, self.plain_bytes) > self.limits.text_bytes:
            raise LimitExceeded("text")


def _transfer_decode(data: bytes, encoding: str) -> bytes:
    match encoding:
        case "base64":
            return from_base64(data)
        case "quoted-printable":
            return binascii.a2b_qp(_PADDED_SOFT_BREAK.sub(b"=", data, _MOST_PADDED_BREAKS))
        case _:
            return data
