"""Reads the land of an island from a typed grid, whose lines are its columns or its rows."""

import re
from collections.abc import Callable, Sequence
from string import ascii_uppercase
from typing import NamedTuple

from pbem.orders.reader.lexer import Text
from pbem.orders.words import fold

SEA = "sea"
_SEA_MARKS = ("~", ".", "·", "")
_LABEL = re.compile(r"(?:([A-Za-z])\s?[:)=]|\d{1,2}(?:\s?[:)=]|\.?(?=[\s,;|])))[\s,;|]?")
_LONGEST_LINE = 400


class GridLine(NamedTuple):
    # The letter of its column, or "#" for a row's number.
    label: str
    # As typed, and what each is: a terrain, "sea", "ruins", "landing", or None if unknown.
    words: tuple[str, ...]
    cells: tuple[str | None, ...]

    @property
    def is_clean(self) -> bool:
        return bool(self.cells) and None not in self.cells

    @property
    def is_likely(self) -> bool:
        """Whether it is part of a grid, though it may have a mistake."""
        return 2 * self.cells.count(None) < len(self.cells) or self.is_ruler

    @property
    def is_ruler(self) -> bool:
        """Whether it only letters the columns, as a spreadsheet does."""
        letters = "".join(self.words).upper()
        return len(letters) > 2 and ascii_uppercase.startswith(letters)


def line_of(typed: str, lex: Callable[[str], Text]) -> GridLine:
    typed = typed.strip(" |`").removeprefix("• ").removeprefix("- ")[:_LONGEST_LINE]
    label = _LABEL.match(typed)
    body = typed[label.end() :].strip() if label else typed

    def ground(word: str) -> str | None:
        if word in _SEA_MARKS:
            return SEA
        text = lex(word)
        found = (t for t in text.tokens[0] if not t.meant) if len(text) == 1 else ()
        return next((str(t.value) for t in found if t.kind in ("GROUND", "TERRAIN")), None)

    # Only a file with no spaces has empty cells.
    words = re.split(r"[\s,;|]+", body.strip(",;|")) if " " in body else re.split(r"[,;|]", body)
    if not body:
        words = []
    elif len(words) == 1 and not ground(body) and (label or body == body.upper()):
        words = list(body)
    # A run of waves needs no spaces.
    words = [each for word in words for each in (word if set(word) == {"~"} else [word])]
    name = (label[1] or "#").upper() if label else ""
    return GridLine(name, tuple(words), tuple(map(ground, words)))


def without_letters(lines: Sequence[GridLine]) -> list[GridLine]:
    """Take a first word for a label where those of all the lines spell the alphabet."""
    first = "".join(fold(line.words[0]) for line in lines).upper()
    if any(line.label for line in lines) or first != ascii_uppercase[: len(lines)]:
        return list(lines)
    return [GridLine(line.words[0].upper(), line.words[1:], line.cells[1:]) for line in lines]


def columns_of(lines: Sequence[GridLine]) -> list[list[str | None]] | None:
    """Return a grid's columns, or None if its labels skip a letter or are of both kinds.

    Lettered lines are columns. Numbered lines are rows, and so are unlabelled ones that make a
    rectangle. Unlabelled lines of unequal length can only be columns, centred on each other.
    """
    labels, cells = [line.label for line in lines], [list(line.cells) for line in lines]
    if "".join(labels) == ascii_uppercase[: len(lines)]:
        return cells
    if set(labels) not in ({"#"}, {""}):
        return None
    width = max(map(len, cells))
    if labels[0] == "" and min(map(len, cells)) < width:
        return cells
    return [[row[at] if at < len(row) else SEA for row in cells] for at in range(width)]
