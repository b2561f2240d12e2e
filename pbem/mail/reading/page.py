"""A body as clean text, before anything is cut from it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from pbem.mail.reading.characters import clean

BOLD, ITALIC, UNDERLINE = 1, 2, 4
SIGNATURE_SEPARATOR = "-- "

_QUOTE_PREFIX = re.compile(r">(?> ?>)*+")


@dataclass(frozen=True, slots=True)
class Page:
    text: str
    """Ends in a line break. Whatever the markup says is a quote starts with `>`."""
    styles: bytes = b""
    """The style bits of each character, or nothing if none has any."""
    images: tuple[tuple[int, str], ...] = ()
    """The offset and Content-ID of each image outside marked-up quotes."""
    may_be_wrapped: bool = False
    """Its line breaks may be the client's, and not the writer's."""


def plain_page(text: str) -> Page:
    return Page(clean(text) + "\n", may_be_wrapped=True)


def flowed_page(text: str, delete_space: bool) -> Page:
    """Undo format=flowed (RFC 3676)."""
    pieces: list[str] = []
    flowing = None  # The quote depth of the paragraph that is still open.
    for row in text.replace("\r\n", "\n").split("\n"):
        depth = 0
        if row[:1] == ">" and (prefix := _QUOTE_PREFIX.match(row)):
            depth, row = prefix[0].count(">"), row[prefix.end() :]
        row = row.removeprefix(" ")
        is_separator = row == SIGNATURE_SEPARATOR
        if flowing != depth or is_separator or not row:
            pieces.append("\n> " if depth else "\n")
        flowing = depth if row[-1:] == " " and not is_separator else None
        pieces.append(row[:-1] if delete_space and flowing is not None else row)
    return Page(clean("".join(pieces)) + "\n")


def join_pages(pages: Sequence[Page]) -> Page:
    """One page, since a quote may start in one part and go on after an image."""
    images: list[tuple[int, str]] = []
    offset = 0
    for page in pages:
        images += [(offset + at, name) for at, name in page.images]
        offset += len(page.text)
    styled = any(page.styles for page in pages)
    return Page(
        "".join(page.text for page in pages),
        b"".join(page.styles or bytes(len(page.text)) for page in pages) if styled else b"",
        tuple(images),
        any(page.may_be_wrapped for page in pages),
    )
