"""Finds the lines of new text in which a body's links and images stand."""

import re
from bisect import bisect_right
from collections.abc import Iterable, Sequence
from itertools import accumulate

from pbem.mail.reading.letter import Link

_WRITTEN = re.compile(r"\S")


class RowIndex:
    """Turns an offset in a body's text into a row, which is blank if the row was cut."""

    def __init__(self, untrimmed: Sequence[str], rows: Sequence[str]) -> None:
        self._untrimmed, self._rows = untrimmed, rows
        self._starts = list(accumulate((len(row) + 1 for row in untrimmed[:-1]), initial=0))

    def rows_above(self, offset: int) -> int:
        """How many rows come before an image, counting its own if words precede it there."""
        row, column = self._locate(offset)
        return row + (column > 0)

    def links_by_row(self, text: str, links: Iterable[Link]) -> dict[int, list[Link]]:
        """Place each link in the row of its first word, with offsets into that row."""
        found: dict[int, list[Link]] = {}
        for link in links:
            if word := _WRITTEN.search(text, link.start, link.end):
                row, start = self._locate(word.start())
                words = self._rows[row][start : start + link.end - word.start()].rstrip()
                if words:
                    found.setdefault(row, []).append(Link(start, start + len(words), link.address))
        return found

    def _locate(self, offset: int) -> tuple[int, int]:
        row = bisect_right(self._starts, offset) - 1
        indent = len(self._untrimmed[row]) - len(self._untrimmed[row].lstrip())
        return row, max(offset - self._starts[row] - indent, 0)
