"""What the lexer finds: each thing that some words may be, and all that they are together."""

from typing import NamedTuple

from pbem.orders.reader.spelling import Mood
from pbem.orders.words import MARKS

# These end a sentence.
ENDS = frozenset({"STOP", "NEWLINE", "PARAGRAPH", "BULLET"})
PUNCTUATION = frozenset(MARKS.values()) - {"PLUS", "MINUS"}
# NTH is a number that points instead of counting, as in a date. DECIMAL fills no slot.
NUMBERS = frozenset({"NUMBER", "NTH", "DECIMAL"})


class Token(NamedTuple):
    """A run of words taken as one terminal. `start` and `end` count words."""

    kind: str
    start: int
    end: int
    value: object = None
    mood: Mood | None = None
    weak: bool = False
    # For a typo or a part of a name, how it is written in full.
    meant: str = ""
    partial: bool = False
    pronoun: bool = False


class Cue(NamedTuple):
    """All that the longest phrase at a place is, outside any slot. No kinds: just a word."""

    start: int
    end: int
    kinds: frozenset[str]
    mood: Mood | None
    # The name or number that it is, if it is surely one.
    content: Token | None
    pronoun: bool

    def is_a(self, *kinds: str) -> bool:
        return not self.kinds.isdisjoint(kinds)
