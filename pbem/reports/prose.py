"""Rebuilds a player's prose as HTML. None of his own markup is ever passed through."""

from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import Literal

from markupsafe import Markup, escape

from pbem.games.values import Value

_TAGS = {"bold": "b", "italic": "i", "underline": "u"}


class RichLine(Value):
    text: str
    emphasis: tuple[tuple[int, int, Literal["bold", "italic", "underline"]], ...] = ()
    # His mail program broke the line here, so it runs on into the next.
    wrapped: bool = False


def prose_html(lines: Sequence[RichLine]) -> Markup:
    runs = groupby(lines, key=lambda line: bool(line.text.strip()))
    return Markup("\n").join(_paragraph(list(run)) for filled, run in runs if filled)


def _paragraph(lines: list[RichLine]) -> Markup:
    joints = [" " if line.wrapped else "<br>" for line in lines[:-1]]
    html = "".join(_line(line) + joint for line, joint in zip(lines, [*joints, ""], strict=True))
    return Markup(f"<p>{html}</p>")


def _line(line: RichLine) -> str:
    edges: dict[int, list[tuple[str, int]]] = {0: [], len(line.text): []}
    for start, end, style in line.emphasis:
        edges.setdefault(start, []).append((_TAGS[style], 1))
        edges.setdefault(end, []).append((_TAGS[style], -1))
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
