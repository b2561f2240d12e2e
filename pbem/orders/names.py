"""The proper names that one writer may use: players, and whatever his game adds."""

from collections.abc import Collection, Iterator
from functools import lru_cache
from typing import NamedTuple, TypeGuard

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem.games.contract import Seat
from pbem.orders.vocabulary import Fit, Sense, Spelling, Trie, Vocabulary, alike
from pbem.orders.words import MARKS, fold, keys


class Name(NamedTuple):
    """A way to call something, for a terminal that the grammar declares."""

    terminal: str
    # Or "@key", which gives the value of the grammar's own phrases that end in "=@key".
    text: str
    value: object
    # How a part of it counts: PART is as good as the whole, TYPO is reported, None is no match.
    parts: Fit | None = None
    # The player whose thing it names, so that talk of him may be talk of it.
    owner: Seat | None = None


class Names:
    def __init__(self, names: tuple[Name, ...], vocabulary: Vocabulary) -> None:
        self.phrases = Trie()
        self._written: dict[str, str] = {}
        self._by_terminal: dict[str, dict[str, Name]] = {}
        self._variables = {name.text: name.value for name in names if _is_variable(name.text)}
        for name in names:
            if _is_variable(name.text) or not (phrase := keys(name.text)):
                continue
            self.phrases.add(phrase, Sense(name.terminal, name.value, label=name.text))
            self._written |= {fold(word): word for word in name.text.split()}
            self._written |= {key: key for key in phrase if key not in self._written}
            self._by_terminal.setdefault(name.terminal, {})[" ".join(phrase)] = name
            if name.parts is not None:
                for part in _parts(phrase, vocabulary):
                    self.phrases.add(part, Sense(name.terminal, name.value, name.parts, name.text))
        self.terminals = tuple(self._by_terminal)
        self.nearest = lru_cache(maxsize=64)(self._nearest)

    def resolve(self, value: object) -> tuple[object, ...]:
        """What a phrase's value is for this writer: nothing, if it is a variable that he lacks."""
        if not _is_variable(value):
            return (value,)
        return (self._variables[value],) if value in self._variables else ()

    @property
    def words(self) -> Collection[str]:
        return self._written.keys()

    def knows(self, key: str) -> bool:
        return key in self._written

    def values(self, terminal: str) -> frozenset[object]:
        return frozenset(name.value for name in self._by_terminal[terminal].values())

    def siblings(self, value: object) -> list[object]:
        """The values of every name of the same kind as one."""
        for names in self._by_terminal.values():
            if value in (known := dict.fromkeys(name.value for name in names.values())):
                return list(known)
        return []

    def holdings(self, seat: Seat) -> frozenset[object]:
        known = (name for names in self._by_terminal.values() for name in names.values())
        return frozenset(name.value for name in known if name.owner == seat)

    def typos(self, key: str) -> list[Spelling]:
        return [Spelling(word, Fit.TYPO, self._written[word]) for word in alike(key, self._written)]

    def _nearest(self, terminal: str, typed: str) -> list[tuple[Name, float]]:
        """The three names most like some text, each with its likeness from 0 to 1."""
        names = self._by_terminal[terminal]
        best: dict[object, tuple[Name, float]] = {}
        found = process.extract(fold(typed), list(names), scorer=OSA.normalized_similarity)
        for phrase, score, _ in found:
            best.setdefault(names[phrase].value, (names[phrase], score))
        return list(best.values())[:3]


def _is_variable(value: object) -> TypeGuard[str]:
    return isinstance(value, str) and value.startswith("@")


def _parts(phrase: tuple[str, ...], vocabulary: Vocabulary) -> Iterator[tuple[str, ...]]:
    """The runs of a name's words that hold one which means nothing else."""
    for start in range(len(phrase)):
        for end in range(start + 1, len(phrase) + 1):
            part = phrase[start:end]
            telling = any(len(key) > 2 and not vocabulary.is_keyword(key) for key in part)
            ragged = any(key in MARKS or _is_link(key, vocabulary) for key in (part[0], part[-1]))
            if part != phrase and telling and not ragged:
                yield part


def _is_link(key: str, vocabulary: Vocabulary) -> bool:
    return len(key) <= 3 and vocabulary.is_keyword(key)
