"""Rebuilds a player's prose as HTML. None of his own markup is ever passed through."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import count, groupby, islice, pairwise
from typing import Literal

from markupsafe import Markup, escape

from pbem.games.values import Value

_TAGS = {"bold": "b", "italic": "i", "underline": "u"}
# It ends before the punctuation of the sentence around it.
_BARE_ADDRESS = re.compile(r"https?://[^\s<>«»\"·]{1,2000}(?<![.,;:!?)\]'*_])")
_MOST_BARE_ADDRESSES = 100
_LINK = Markup('<a class="link" href="{}" rel="noreferrer nofollow">{}</a>')


class RichLine(Value):
    text: str
    emphasis: tuple[tuple[int, int, Literal["bold", "italic", "underline"]], ...] = ()
    # His mail program broke the line here, so it runs on into the next.
    wrapped: bool = False
    # The start, end and web address of each link.
    links: tuple[tuple[int, int, str], ...] = ()
    # The pictures that stand above it, by their index among its text's files.
    pictures: tuple[int, ...] = ()


@dataclass(frozen=True)
class ShownPicture:
    # From 1, in reading order.
    number: int
    source: str


@dataclass(frozen=True)
class Stretch:
    """Some paragraphs, and the pictures under them."""

    words: Markup
    pictures: Sequence[ShownPicture]


@dataclass(frozen=True)
class ShownDocument:
    name: str
    words: Markup
    cut_short: bool


@dataclass(frozen=True)
class StoryBody:
    """A text as a mail or the chronicle shows it."""

    stretches: Sequence[Stretch]
    documents: Sequence[ShownDocument]


def illustrated(lines: Sequence[RichLine], sources: Mapping[int, str]) -> list[Stretch]:
    """Set pictures, given by their index, among the lines. Those with no place go last."""
    unplaced, numbers = dict(sources), count(1)

    def shown(indexes: Sequence[int]) -> list[ShownPicture]:
        return [ShownPicture(next(numbers), unplaced.pop(i)) for i in indexes if i in unplaced]

    stretches, start = [], 0
    for row, line in enumerate(lines):
        if pictures := shown(line.pictures):
            stretches.append(Stretch(prose_html(lines[start:row]), pictures))
            start = row
    return [*stretches, Stretch(prose_html(lines[start:]), shown(list(unplaced)))]


def prose_html(lines: Sequence[RichLine]) -> Markup:
    runs = groupby(lines, key=lambda line: bool(line.text.strip()))
    return Markup("\n").join(_paragraph(list(run)) for filled, run in runs if filled)


def _paragraph(lines: list[RichLine]) -> Markup:
    joints = [" " if line.wrapped else "<br>" for line in lines[:-1]]
    html = "".join(_line(line) + joint for line, joint in zip(lines, [*joints, ""], strict=True))
    return Markup(f"<p>{html}</p>")


def _line(line: RichLine) -> str:
    addresses = islice(_BARE_ADDRESS.finditer(line.text), _MOST_BARE_ADDRESSES)
    bare = ((*found.span(), found[0]) for found in addresses)
    pieces, position = [], 0
    for start, end, address in sorted((*line.links, *bare), key=lambda link: link[0]):
        if start >= position and address.lower().startswith(("http://", "https://")):
            pieces += [_styled(line, position, start)]
            pieces += [str(_LINK.format(address, Markup(_styled(line, start, end))))]
            position = end
    return "".join(pieces) + _styled(line, position, len(line.text))


def _styled(line: RichLine, first: int, last: int) -> str:
    """`line.text[first:last]`, with its emphasis."""
    edges: dict[int, list[tuple[str, int]]] = {first: [], last: []}
    for start, end, style in line.emphasis:
        if start < last and end > first:
            edges.setdefault(max(start, first), []).append((_TAGS[style], 1))
            edges.setdefault(min(end, last), []).append((_TAGS[style], -1))
    depth = dict.fromkeys(_TAGS.values(), 0)
    pieces = []
    for start, end in pairwise(sorted(edges)):
        for tag, step in edges[start]:
            depth[tag] += step
        piece = str(escape(line.text[start:end]))
        for tag in (tag for tag in depth if depth[tag] > 0 and piece.strip()):
            piece = f"<{tag}>{piece}</{tag}>"
        pieces.append(piece)
    return "".join(pieces)
