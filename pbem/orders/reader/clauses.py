"""A clause: a run of words, as one order sees it."""

from collections.abc import Collection
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import takewhile
from typing import NamedTuple

from pbem.orders.reader.grammar import OrderDeclaration
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import PUNCTUATION, Cue, Token

CORRECTING = frozenset({"RATHER", "SORRY", "MISTAKE", "UNDOING", "DISOWN", "JOKE"})
CONDITIONS = frozenset({"IF", "ONLY_IF", "ELSE"})
DENYING = frozenset({"NOT", "CANCEL", "INSTEAD_OF"})
# Each of these starts a new clause.
CONNECTORS = frozenset({"AND", "OR", "BUT", "THEN", "SO", "BECAUSE", "THAT", "SUMMARY", "ITEM"})
CONNECTORS |= CORRECTING | CONDITIONS | DENYING
OWN_VERB = (Mood.FIRST, Mood.FUTURE)
# Words that say nothing of whether a clause is an order.
_SLIGHT = frozenset({"FILLER", "ARTICLE", "PRONOUN", "LINK", "OURS", "OWN", "ADD", "COURTESY"})
_SLIGHT |= {"NOW", "AGAIN", "SAME", "LIGHT", "THING", "PURPOSE", "DEFINITE", "IN_NAME", "ONE"}
_SLIGHT |= {"VAGUE", "TO_ME", "YES"}
STRENGTH = {"verbs": 3, "nouns": 2, "weak": 1}


class Fill(NamedTuple):
    """A slot and the tokens that fill it. The words that name an order fill "verbs" and so on."""

    slot: str
    tokens: tuple[Token, ...]
    # "verbs", "nouns" or "weak", if some of its words name the order.
    role: str = ""

    @property
    def start(self) -> int:
        return self.tokens[0].start

    @property
    def end(self) -> int:
        return self.tokens[-1].end

    @property
    def values(self) -> list[object]:
        return [token.value for token in self.tokens if token.value is not None]

    @property
    def is_head(self) -> bool:
        return self.slot in STRENGTH


@dataclass(frozen=True)
class Clause:
    """A run of words as one order sees it: the slots that it fills, and the words left over."""

    order: OrderDeclaration | None
    start: int
    end: int
    fills: tuple[Fill, ...] = ()
    extra: tuple[Cue, ...] = ()
    # No word names its order, here or earlier: its slots were only found among other words.
    implied: bool = False

    def __add__(self, more: "Clause") -> "Clause":
        span = min(self.start, more.start), max(self.end, more.end)
        return Clause(self.order, *span, self.fills + more.fills, self.extra + more.extra)

    @cached_property
    def head(self) -> Fill | None:
        """The words that name the order."""
        heads = [fill for fill in self.fills if fill.role]
        return max(heads, key=lambda fill: STRENGTH[fill.role], default=None)

    @cached_property
    def given(self) -> tuple[Fill, ...]:
        return tuple(fill for fill in self.fills if not fill.is_head)

    @cached_property
    def slots(self) -> frozenset[str]:
        return frozenset(fill.slot for fill in self.given)

    @cached_property
    def kinds(self) -> frozenset[str]:
        """The kinds of every word left over."""
        return frozenset(kind for cue in self.extra for kind in cue.kinds)

    @cached_property
    def missing(self) -> list[str]:
        needs = self.order.needs if self.order else ()
        return [need for need in needs if self.slots.isdisjoint(need.split("|"))]

    @cached_property
    def unexplained(self) -> list[Cue]:
        """The names and numbers that no slot took."""
        return [cue for cue in self.extra if cue.content and not cue.is_a("SELF", "ITEM")]

    @cached_property
    def free(self) -> list[Cue]:
        """The words left over that are more than articles, links and the like."""
        known = _SLIGHT | CONNECTORS | PUNCTUATION | {"SELF"}
        return [cue for cue in self.extra if cue.kinds.isdisjoint(known) and not cue.content]

    @property
    def is_keyed(self) -> bool:
        """Whether a slot of it starts with a word that says which slot it is."""
        return any(
            fill.tokens[0].value is None or fill.tokens[0].kind.startswith("WORDS")
            for fill in self.given
        )

    @property
    def must_stand_alone(self) -> bool:
        """Whether its order is named by so common a word that any other word makes it talk."""
        head = self.head
        short = head is not None and (head.end - head.start < 3 or head.role != "verbs")
        return bool(self.order and self.order.alone and short)

    @property
    def has_pronoun(self) -> bool:
        attached = any(token.pronoun for fill in self.fills for token in fill.tokens)
        return attached or any(cue.pronoun for cue in self.extra)

    @property
    def is_noun(self) -> bool:
        return bool(self.head and self.head.role == "nouns")

    @cached_property
    def opening(self) -> frozenset[str]:
        """The kinds of the marks and small words with which it starts."""
        first = min((fill.start for fill in self.fills), default=self.end)
        small = takewhile(lambda c: c.start < first and c.kinds and not c.content, self.extra)
        return frozenset(kind for cue in small for kind in cue.kinds)

    @cached_property
    def _valued(self) -> list[Token]:
        tokens = [token for fill in self.given for token in fill.tokens]
        tokens += [cue.content for cue in self.unexplained if cue.content]
        return [token for token in tokens if token.value is not None]

    @property
    def values(self) -> set[object]:
        """Its names and numbers, in a slot or not."""
        return {token.value for token in self._valued}

    @property
    def names(self) -> set[object]:
        return {value for value in self.values if isinstance(value, str)}

    @property
    def content_kinds(self) -> set[str]:
        return {token.kind for token in self._valued}

    @property
    def lacks(self) -> set[str]:
        """The slots that would each supply something missing."""
        return {slot for need in self.missing for slot in need.split("|")}

    def only(self, slots: Collection[str]) -> "Clause":
        return replace(self, fills=tuple(f for f in self.given if f.slot in slots), extra=())

    def clashes(self, more: "Clause") -> frozenset[str]:
        """The slots that both fill, and that hold only one value."""
        return (self.slots & more.slots) - set(self.order.many if self.order else ())

    def without(self, slots: Collection[str]) -> "Clause":
        return replace(self, fills=tuple(fill for fill in self.fills if fill.slot not in slots))
