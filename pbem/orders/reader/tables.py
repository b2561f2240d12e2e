"""Finds the cells of a table that only copy a price."""

from collections.abc import Iterator, Sequence
from itertools import groupby

_LINE_ENDS = frozenset({"NEWLINE", "PARAGRAPH"})


def copied_prices(kinds: Sequence[frozenset[str]]) -> Iterator[int]:
    """The lone figures in a column that is headed as costs. `kinds` has each word's terminals."""
    column = None
    for ends, line in groupby(range(len(kinds)), lambda at: bool(kinds[at] & _LINE_ENDS)):
        if ends:
            continue
        cells = [list(run) for bar, run in groupby(line, lambda at: "BAR" in kinds[at]) if not bar]
        headed = [n for n, cell in enumerate(cells) if "COST" in kinds[cell[0]] and not cell[2:]]
        if not cells[1:] or headed:
            column = headed[0] if cells[1:] else None
        elif column is not None and column < len(cells):
            first, *more = cells[column]
            if "NUMBER" in kinds[first] and not more:
                yield first
