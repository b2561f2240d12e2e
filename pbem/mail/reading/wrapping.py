"""Tell the line breaks that a client made from those that the writer typed."""

import re
from collections.abc import Sequence
from itertools import compress, count, takewhile

from pbem.mail.reading.answered import MOST_ROWS, AnsweredMail, without_links

_NARROWEST, _USUAL, _WIDEST = 72, 75, 80
_SHORTEST_FULL_LINE = 40
_NEW_ITEM = re.compile(r"[-*•·] |[—–]|-[^\W\d]|\d{1,2}[.)] ")
_SENTENCE_END = (".", "!", "?")


def _full_rows(rows: Sequence[str]) -> list[int]:
    """The indexes of the rows that are long enough to have been wrapped, except the last."""
    full = {row for row in set(rows) if len(row) >= _SHORTEST_FULL_LINE}
    return list(compress(range(len(rows) - 1), map(full.__contains__, rows))) if full else []


def _longest(rows: Sequence[str]) -> int:
    """The longest row that could have been broken: a long link cannot."""
    return max((len(row) for row in rows if len(row) > 60 and " " in row[40:]), default=0)


def _overflows(row: str, following: str, width: int) -> bool:
    word = following.partition(" ")[0]
    return bool(word) and len(row) <= _WIDEST and len(row) + 1 + len(word) > width


def wrapped_rows(rows: Sequence[str]) -> set[int]:
    """The rows of new text whose sentence goes on in the next one."""
    full = _full_rows(rows)
    longest = _longest([rows[index] for index in full])
    if longest > _WIDEST:
        return set()
    width = max(_NARROWEST, min(longest, _USUAL))
    return {
        index
        for index in full
        if _overflows(rows[index], rows[index + 1], width) and not _NEW_ITEM.match(rows[index + 1])
    }


def overflow_rows(rows: Sequence[str], answered: AnsweredMail | None) -> set[int]:
    """The rows that are the tail of a quoted row, broken off without its `>`."""
    tails = set(_tails_by_width(rows))
    for index in range(1, min(len(rows), MOST_ROWS) - 1):
        above, row, below = rows[index - 1 : index + 2]
        if row[:1] in ("", ">") or not (above[:1] == ">" or index - 1 in tails):
            continue
        if row.startswith("<mailto:") and not without_links(row):
            tails.add(index)
        elif answered and answered.has(above):
            # Under a line of ours, its width says nothing: a tail is what we wrote next.
            enclosed = below[:1] == ">" and answered.has(below)
            if enclosed and answered.has(above, row, below):
                tails.add(index)
            elif without_links(row) and (enclosed or not answered.has(above, row)):
                tails -= set(takewhile(tails.__contains__, count(index)))
    return tails


def _tails_by_width(rows: Sequence[str]) -> list[int]:
    full = [index for index in _full_rows(rows) if rows[index][0] == ">"]
    longest = _longest([rows[index] for index in full])
    tails = {index: end for index in full if (end := _tail_end(rows, index)) > index + 1}
    # One break in mid-sentence shows that this client re-wraps.
    rewraps = any(not rows[i].endswith(_SENTENCE_END) and rows[i + 1][0].islower() for i in tails)
    return [
        row
        for index, end in tails.items()
        if _is_tail(rows, index, end, longest, rewraps)
        for row in range(index + 1, end)
    ]


def _tail_end(rows: Sequence[str], quoted: int) -> int:
    end = quoted + 1
    while end < len(rows) and rows[end][:1] != ">":
        if not _overflows(rows[end - 1], rows[end], _NARROWEST - 2):
            break
        end += 1
    return end


def _is_tail(rows: Sequence[str], quoted: int, end: int, longest: int, rewraps: bool) -> bool:
    row, following = rows[quoted], rows[quoted + 1]
    if not row.endswith(_SENTENCE_END):
        return longest <= _WIDEST or rewraps
    # After a full stop it may well be an answer, unless the quote goes straight on under it.
    enclosed = end < len(rows) and rows[end][:1] == ">"
    return enclosed and (rewraps or (longest <= _WIDEST and _overflows(row, following, longest)))
