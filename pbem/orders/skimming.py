"""Sorts many lines of a very long prose at once, when there is no work left to read each.

A megabyte may hold half a million lines, so each step is one pass of `map`, `str` or `re`.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import compress, count, repeat
from operator import contains

from pbem.orders.names import Names
from pbem.orders.vocabulary import Vocabulary
from pbem.orders.words import fold, letters

# No command is longer than this, its free text aside.
LONGEST_COMMAND = 200
OPENERS = ("STORY", "MESSAGE", "ANNOUNCE", "TELL")

_AFTER_COLON = re.compile(":.*")
_SPACES = re.compile("  +")


class Skim:
    """What can be told of each line from its words up to the first colon."""

    def __init__(self, texts: Sequence[str], vocabulary: Vocabulary, names: Names) -> None:
        joined = "\n".join(texts)
        if joined.count("\n") >= len(texts):
            joined = "\n".join(text.replace("\n", " ") for text in texts)
        joined = "\n" + _AFTER_COLON.sub("", joined).translate(_Letters())
        joined = _SPACES.sub(" ", joined).replace("\n ", "\n").replace(" \n", "\n").rstrip(" ")
        heads = joined.split("\n")[1:]
        ends, opens = _openings(vocabulary)

        # The rows that may end the prose or head another, in order.
        headings = (r for r in _rows(opens, joined) if _may_head(texts[r]))
        self.marked = sorted({*_rows(ends, joined), *headings})

        rows = list(compress(count(), map(contains, heads, repeat(" "))))
        words = map(str.split, map(heads.__getitem__, rows))
        known = map(_known(vocabulary, names).issuperset, words)
        # The rows of a command's length that have several known words, and no other.
        self.familiar = [r for r in compress(rows, known) if len(texts[r]) <= LONGEST_COMMAND]


@lru_cache(maxsize=1)
def _known(vocabulary: Vocabulary, names: Names) -> frozenset[str]:
    return frozenset({*vocabulary.words, *names.words})


def _may_head(text: str) -> bool:
    return ":" in text or len(text) > LONGEST_COMMAND


def _rows(pattern: re.Pattern[str], joined: str) -> Iterator[int]:
    row, at = 0, 0
    for match in pattern.finditer(joined):
        row += joined.count("\n", at, match.start())
        at = match.start()
        yield row


@cache
def _openings(vocabulary: Vocabulary) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The lines that may end some prose, and those that may start it."""

    def any_of(*terminals: str) -> str:
        phrases = sorted(map(" ".join, vocabulary.phrases_of(terminals)))
        return f"(?:{'|'.join(map(re.escape, phrases))})"

    ends = rf"\n(?=.)(?:{any_of('POSTSCRIPT')}\b|{any_of('THE_END')}(?![^\n]))"
    return re.compile(ends), re.compile(rf"\n(?=.){any_of(*OPENERS)}\b")


class _Letters(dict[int, str]):
    """For `str.translate`: a letter is folded, and all else but a line's end becomes a space."""

    def __missing__(self, code: int) -> str:
        mark = chr(code)
        self[code] = mark if mark == "\n" else fold(mark) if letters(mark) else " "
        return self[code]
