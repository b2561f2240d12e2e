"""A mail's body as clean text, before quotes and signatures are cut from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache, partial
from itertools import accumulate

from pbem.mail.reading.characters import clean
from pbem.mail.reading.letter import Link

BOLD, ITALIC, UNDERLINE = 1, 2, 4
SIGNATURE_SEPARATOR = "-- "

_CLOSED = -1
_BLANK_ROWS = re.compile(r"\n\n\n\n++")
_QUOTE_PREFIX = re.compile(r">(?> ?>)*+")


@dataclass(frozen=True, slots=True)
class BodyText:
    text: str
    """Ends in a line break. Whatever the markup says is a quote starts with `>`."""
    styles: bytes = b""
    """The style bits of each character, or nothing if none has any."""
    images: tuple[tuple[int, str], ...] = ()
    """The offset and Content-ID of each image outside marked-up quotes."""
    may_be_wrapped: bool = False
    """Its line breaks may be the client's, and not the writer's."""
    marked_up: bool = False
    """Its quotes were HTML elements, so it is certain where they end."""
    links: tuple[Link, ...] = ()
    later_parts: tuple[int, ...] = ()
    """The offset of each part after the first, if several were joined."""


def from_plain(text: str) -> BodyText:
    return BodyText(_tidy(text), may_be_wrapped=True)


def from_flowed(text: str, delete_space: bool) -> BodyText:
    """Undo format=flowed (RFC 3676)."""
    pieces: list[str] = []
    parse = lru_cache(maxsize=256)(partial(_flowed_row, delete_space))
    flowing = _CLOSED  # The quote depth of the paragraph that is still open.
    for row in text.replace("\r\n", "\n").split("\n"):
        depth, leaves_open, alone, joined = parse(row)
        pieces.append(joined if flowing == depth else alone)
        flowing = leaves_open
    return BodyText(_tidy("".join(pieces)))


def _flowed_row(delete_space: bool, row: str) -> tuple[int, int, str, str]:
    """A row's quote depth, the depth that it leaves open, and its text alone and when joined."""
    depth = 0
    if row[:1] == ">" and (prefix := _QUOTE_PREFIX.match(row)):
        depth, row = prefix[0].count(">"), row[prefix.end() :]
    row = row.removeprefix(" ")
    apart = not row or row == SIGNATURE_SEPARATOR
    flows = not apart and row[-1] == " "
    text = row[:-1] if delete_space and flows else row
    alone = ("\n> " if depth else "\n") + text
    return depth, depth if flows else _CLOSED, alone, alone if apart else text


def _tidy(text: str) -> str:
    return _BLANK_ROWS.sub("\n\n\n", clean(text)) + "\n"


def join_bodies(bodies: Sequence[BodyText]) -> BodyText:
    """Join the texts of several parts, since a quote may go on after an image."""
    images: list[tuple[int, str]] = []
    links: list[Link] = []
    offsets = list(accumulate((len(body.text) for body in bodies), initial=0))
    for body, offset in zip(bodies, offsets, strict=False):
        images += [(offset + at, name) for at, name in body.images]
        links += [Link(offset + start, offset + end, to) for start, end, to in body.links]
    styled = any(body.styles for body in bodies)
    return BodyText(
        "".join(body.text for body in bodies),
        b"".join(body.styles or bytes(len(body.text)) for body in bodies) if styled else b"",
        tuple(images),
        any(body.may_be_wrapped for body in bodies),
        all(body.marked_up for body in bodies),
        tuple(links),
        tuple(offsets[1:-1]),
    )
