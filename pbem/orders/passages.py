"""Finds where a mail's prose ends, and which of its lines also read as commands."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import compress

from pbem.orders.commands import Passage
from pbem.orders.lines import LineReader, Role
from pbem.orders.reading import TypedLine

_MOST_BLANKS = 3
# How many lines are skimmed at once.
_BLOCK = 4096
# A message inside a story would go to more people than it was written for.
_SUSPECT = frozenset({Role.CHANGE, Role.MESSAGE})


class Passages:
    def __init__(self, lines: Sequence[TypedLine], reader: LineReader) -> None:
        self._lines, self._reader = lines, reader
        # By a block's first row: its rows that are not plain prose, and those to look at closely.
        self._noted: dict[int, tuple[list[int], set[int]]] = {}

    def under(self, start: int, ends: frozenset[Role]) -> tuple[Passage, int]:
        """The prose from a row up to a line with one of some roles, and the row that follows it."""
        texts, ends = self._texts, ends | {Role.END}
        end, closed, suspects = len(texts), False, set()
        for row, role in self._roles(start):
            if role in ends:
                end, closed = row, role is Role.END
                break
            if role in _SUSPECT:
                suspects.add(row)
        block = texts[start:end]
        kept = _kept(block)
        rows, lines = tuple(compress(range(start, end), kept)), tuple(compress(block, kept))
        return Passage(rows, lines, frozenset(suspects)), end + closed

    def _roles(self, start: int) -> Iterator[tuple[int, Role]]:
        """Each row's role, in order. Once the reader is hurried, plain prose is left out."""
        texts, reader = self._texts, self._reader
        rows = range(start, len(texts))
        for row in compress(rows, map(texts.__getitem__, rows)):
            if reader.is_hurried:
                yield from self._skimmed(row)
                return
            yield row, reader.role(texts[row])

    def _skimmed(self, start: int) -> Iterator[tuple[int, Role]]:
        texts, change = self._texts, Role.CHANGE
        for first in range(start - start % _BLOCK, len(texts), _BLOCK):
            if first not in self._noted:
                skim = self._reader.skim(texts[first : first + _BLOCK])
                self._noted[first] = sorted({*skim.familiar, *skim.marked}), set(skim.marked)
            rows, marked = self._noted[first]
            for row in rows[bisect_left(rows, start - first) :]:
                role = self._reader.role(texts[first + row]) if row in marked else change
                yield first + row, role

    @cached_property
    def _texts(self) -> list[str]:
        return [line.text.rstrip() for line in self._lines]


def _kept(texts: list[str]) -> bytes:
    """True for each line of prose, but for the blank ones at its ends or past a few in a row."""
    marks = bytes(map(bool, texts)).rstrip(b"\0")
    body = marks.lstrip(b"\0")
    # In each run of blanks, it is the last few that stay.
    for blanks in range(1, _MOST_BLANKS + 1):
        body = body.replace(b"\0" + b"\2" * (blanks - 1) + b"\1", b"\2" * blanks + b"\1")
    return bytes(len(marks) - len(body)) + body
