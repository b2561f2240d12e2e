"""How a language's words vary: the forms of its verbs, its shorthand, and likely typos."""

import re
from collections.abc import Collection, Iterator, Mapping
from enum import IntEnum, auto
from functools import cache, lru_cache
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA
from spellchecker import SpellChecker

from pbem.orders.words import fold

_DOUBLED = re.compile(r"(.)\1+")
# The shortest words in which one slip, and two, are still recognisable.
_ONE_SLIP, _TWO_SLIPS = 5, 9


class Mood(IntEnum):
    """What a verb's form says of who acts and when. A form that fits two is taken as the first."""

    FIRST = auto()
    # It shows no person. The lexer gives it the mood that the words before it call for.
    BASE = auto()
    INFINITIVE = auto()
    # The third person singular, which is also the usual imperative.
    THIRD = auto()
    IMPERATIVE = auto()
    FUTURE = auto()
    PLURAL = auto()
    FORETOLD = auto()
    # The lexer makes it an imperative in a request, and a subjunctive anywhere else.
    SECOND = auto()
    SUBJUNCTIVE = auto()
    # Also the conditional, which gives no order either.
    PAST = auto()
    NOUN = auto()


class Spelling:
    """Built from the tables of a language's `spelling.toml`."""

    def __init__(self, tables: Mapping[str, Any]) -> None:
        self._tables = tables
        self.short = {fold(short): fold(word) for short, word in tables["short"].items()}
        self.letters: dict[str, str] = tables["letters"]
        self.real_words = frozenset(tables["real_words"].split())
        self.not_verbs = frozenset(tables["not_verbs"].split())
        self.abbreviations = frozenset(tables["abbreviations"].split())
        self.uncorrected = tuple(tables["uncorrected"].split())
        self.accent_matters = frozenset(tables["accent_matters"].split())
        self._stretches = [(re.compile(old), new) for old, new in tables["stretched"].items()]
        self._dictated = [(re.compile(old), new) for old, new in tables["dictated"].items()]
        self._tenses = [(re.compile(end), Mood[name]) for name, end in tables["tenses"].items()]
        self._pronouns = re.compile(tables["attached_pronouns"])
        self._sound = lru_cache(maxsize=8192)(self._sound_of)

    def forms(self, infinitive: str) -> Iterator[tuple[str, Mood]]:
        """Every form of a verb. A few that do not exist come too, and do no harm."""
        kind = max(filter(fold(infinitive).endswith, self._tables["endings"]), key=len)
        stem = infinitive[: len(infinitive) - len(kind)]
        endings, changes = self._tables["endings"][kind], self._tables["before_e"].get(kind, {})
        stems = [stem, *self._tables["stems"].get(infinitive, "").split()]
        for name, suffixes in endings.items():
            for suffix in suffixes.split():
                yield from ((_joined(each, suffix, changes), Mood[name]) for each in stems)
        for name, words in self._tables["irregular"].get(infinitive, {}).items():
            yield from ((word, Mood[name]) for word in words.split())

    def without_pronouns(self, key: str) -> Iterator[str]:
        """A word without the one or two pronouns that may be attached to its end."""
        for _ in range(2):
            if (key := self._pronouns.sub("", whole := key)) == whole:
                return
            yield key

    def singulars(self, key: str) -> list[str]:
        """What a word may be the plural of."""
        return [key.removesuffix(each) for each in self._tables["plurals"] if key.endswith(each)]

    def tense(self, word: str) -> Mood | None:
        """What the ending of a verb that the grammar does not know says of it."""
        return next((mood for ending, mood in self._tenses if ending.search(word)), None)

    def may_be_first(self, key: str) -> bool:
        endings = self._tables["endings"].values()
        first = tuple(ending for each in endings for ending in each.get("FIRST", "").split())
        return len(key) > 3 and key.endswith(first)

    def undictated(self, line: str) -> str:
        """A line with the addresses that were spelt out in words."""
        for pattern, plain in self._dictated:
            line = pattern.sub(plain, line)
        return line

    def unstretched(self, key: str) -> str:
        """A word without the letters that were repeated for emphasis."""
        for pattern, plain in self._stretches:
            key = pattern.sub(plain, key)
        return key

    def alike(self, key: str, known: Collection[str]) -> list[str]:
        """The known words that a misspelt one may stand for."""
        if len(key) < 4 or not key.isalpha() or key in self.real_words:
            return []
        near = process.extract(key, known, scorer=OSA.distance, score_cutoff=3, limit=12)
        if same := [word for word, _, _ in near if self.sounds_alike(word, key)]:
            return same
        slips = [(word, distance) for word, distance, _ in near if _is_slip(key, word, distance)]
        # The dictionary has few plurals.
        forms = (key.removesuffix(ending) for ending in ("", *self._tables["plurals"]))
        if slips and any(form in _words_of(self._tables["dictionary"]) for form in forms):
            return []
        return [word for word, distance in slips if distance == slips[0][1]]

    def sounds_alike(self, one: str, other: str) -> bool:
        return self._sound(fold(one)) == self._sound(fold(other))

    def _sound_of(self, key: str) -> str:
        for written, heard in self._tables["sounds"].items():
            key = key.replace(written, heard)
        return _DOUBLED.sub(r"\1", key)


@cache
def _words_of(dictionary: str) -> frozenset[str]:
    """The words of a language, which are loaded only when a mail first seems to have a typo."""
    return frozenset(map(fold.__wrapped__, SpellChecker(language=dictionary)))


def _joined(stem: str, suffix: str, before_e: Mapping[str, str]) -> str:
    if fold(suffix[0]) == "e":
        stem = stem[:-1] + before_e.get(stem[-1:], stem[-1:])
    return stem + suffix.strip("-")


def _is_slip(key: str, word: str, distance: float) -> bool:
    if distance == 2:
        return min(len(key), len(word)) >= _TWO_SLIPS and key[0] == word[0]
    if key[:-1] == word[:-1]:
        # Another ending makes another form of the word, and no slip.
        return False
    if len(word) < _ONE_SLIP:
        return distance == 1 and sorted(key) == sorted(word)
    return distance == 1 and (key[0] == word[0] or len(word) > _ONE_SLIP)
