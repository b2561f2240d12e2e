"""The words that a grammar knows: its phrases, their verbs' forms, and the typos near them."""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cache, lru_cache
from itertools import product
from typing import Any, NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem.orders.words import fold, keys
from pbem.resources import GRAMMAR, read_toml


class Fit(IntEnum):
    """How well typed words stand for a terminal, from best to worst."""

    EXACT = 0
    # A part of a name that may be shortened.
    PART = 1
    TYPO = 2
    # A verb in a form that may or may not be meant as an order.
    DOUBTFUL = 3
    # A verb in a form that never is.
    TALK = 4
    # Words that are in a name's place and match none.
    UNKNOWN = 5


class Spelling(NamedTuple):
    """One way to look a typed word up."""

    key: str
    fit: Fit = Fit.EXACT
    # For a typo, the word as it should have been written.
    meant: str = ""


class Sense(NamedTuple):
    terminal: str
    value: object = None
    fit: Fit = Fit.EXACT
    # For a name, how it is written in full.
    label: str = ""


@dataclass(slots=True)
class Trie:
    """Phrases by their words' keys."""

    senses: list[Sense] = field(default_factory=list)
    branches: dict[str, "Trie"] = field(default_factory=dict)

    def add(self, phrase: Iterable[str], sense: Sense) -> None:
        node = self
        for key in phrase:
            node = node.branches.get(key) or node.branches.setdefault(key, Trie())
        if sense not in node.senses:
            node.senses.append(sense)


_NO_PHRASES = Trie()
_MOODS = {"order": Fit.EXACT, "doubtful": Fit.DOUBTFUL, "talk": Fit.TALK}
_DOUBLED = re.compile(r"(.)\1+")
# The shortest words in which one slip, and two, are still recognisable.
_ONE_SLIP, _TWO_SLIPS = 5, 9


@cache
def _spanish() -> dict[str, Any]:
    return read_toml(GRAMMAR / "spelling.toml")


@lru_cache(maxsize=8192)
def _sound(key: str) -> str:
    for written, heard in _spanish()["sounds"].items():
        key = key.replace(written, heard)
    return _DOUBLED.sub(r"\1", key)


@lru_cache(maxsize=8192)
def _unstretched(key: str) -> str:
    """A word without the letters that were repeated for emphasis."""
    for pattern, plain in _stretches():
        if pattern.search(key):
            key = pattern.sub(plain, key)
    return key


@cache
def _stretches() -> list[tuple[re.Pattern[str], str]]:
    return [(re.compile(pattern), plain) for pattern, plain in _spanish()["stretched"].items()]


def homophones(one: str, other: str) -> bool:
    return _sound(fold(one)) == _sound(fold(other))


def alike(key: str, known: Collection[str]) -> list[str]:
    """The known words that a misspelt one may stand for."""
    if len(key) < 3 or not key.isalpha():
        return []
    near = process.extract(key, list(known), scorer=OSA.distance, score_cutoff=3, limit=12)
    if same := [word for word, _, _ in near if _sound(word) == _sound(key)]:
        return same
    slips = [(word, distance) for word, distance, _ in near if _is_slip(key, word, distance)]
    return [word for word, distance in slips if distance == slips[0][1]]


def _is_slip(key: str, word: str, distance: float) -> bool:
    if distance == 2:
        return min(len(key), len(word)) >= _TWO_SLIPS and key[0] == word[0]
    if len(word) < _ONE_SLIP:
        return distance == 1 and len(word) > 3 and sorted(key) == sorted(word)
    return distance == 1 and (key[0] == word[0] or len(word) > _ONE_SLIP)


class Vocabulary:
    """Built from each terminal's phrases, in the notation that `grammar/common.lark` explains."""

    def __init__(self, terminals: Mapping[str, Iterable[str]]) -> None:
        self.phrases = Trie()
        # Each word of a phrase, as it is properly written.
        self._written: dict[str, str] = {}
        self._verb_forms: dict[str, tuple[Spelling, ...]] = {}
        # The words that some phrase has as they stand, accents and all.
        self._listed: set[str] = set()
        self._verbs: set[str] = set()
        for terminal, lists in terminals.items():
            for pattern in ",".join(lists).split(","):
                self._add(terminal, pattern)
        self._short = {fold(short): fold(word) for short, word in _spanish()["short"].items()}
        self._correctable = [key for key in self._written if len(key) > 3 and key.isalpha()]
        self._known = {*self._written, *self._short, *_spanish()["real_words"].split()}
        self._known.update(self._verb_forms)
        self._order_endings = tuple(
            ending for each in _spanish()["endings"].values() for ending in each["order"].split()
        )
        self.spellings = lru_cache(maxsize=4096)(self._spellings)
        self.typos = lru_cache(maxsize=4096)(self._typos)

    def knows(self, key: str) -> bool:
        return key in self._known or _unstretched(key) in self._known

    @property
    def words(self) -> Collection[str]:
        return self._known

    def phrases_of(self, terminals: Collection[str]) -> Iterator[tuple[str, ...]]:
        pending: list[tuple[tuple[str, ...], Trie]] = [((), self.phrases)]
        while pending:
            phrase, node = pending.pop()
            pending += [((*phrase, key), branch) for key, branch in node.branches.items()]
            if any(sense.terminal in terminals for sense in node.senses):
                yield phrase

    def is_keyword(self, key: str) -> bool:
        return key in self._written

    def is_command_verb(self, key: str) -> bool:
        return any(not form.fit for form in self._verb_forms.get(key, ()))

    def ends_like_a_command(self, key: str) -> bool:
        """Whether a word of any verb, even an unknown one, could give an order."""
        return key.endswith(self._order_endings)

    def is_infinitive(self, key: str) -> bool:
        return any(form.key == f"{key}*" for form in self._verb_forms.get(key, ()))

    def senses(self, phrase: Iterable[str]) -> list[Sense]:
        """What exactly these words are."""
        node = self.phrases
        for key in phrase:
            node = node.branches.get(key, _NO_PHRASES)
        return node.senses

    def is_phrase(self, terminal: str, phrase: Iterable[str]) -> bool:
        return any(sense.terminal == terminal for sense in self.senses(phrase))

    def starting(self, phrase: Iterable[str]) -> set[str]:
        """The terminals of every phrase that some words start with."""
        node, found = self.phrases, set[str]()
        for key in phrase:
            if (node := node.branches.get(key, _NO_PHRASES)) is _NO_PHRASES:
                break
            found.update(sense.terminal for sense in node.senses)
        return found

    def _spellings(self, key: str, text: str) -> list[Spelling]:
        """The keys under which a correctly written word is found."""
        if key not in self._known and (plain := _unstretched(key)) in self._known:
            key = text = plain
        lower = text.lower()
        if lower != key and (forms := self._verb_forms.get(lower)):
            # Its accent tells it from another tense, and from a noun.
            hidden = min(forms).fit and lower not in self._listed
            return [*forms] if hidden else [Spelling(key), *forms]
        short = [Spelling(self._short[key])] if key in self._short else []
        return [Spelling(key), *self._verb_forms.get(key, ()), *short]

    def _typos(self, key: str) -> list[Spelling]:
        return [
            Spelling(spelling.key, max(spelling.fit, Fit.TYPO), self._written[word])
            for word in alike(key, self._correctable)
            for spelling in self.spellings(word, word)
        ]

    def _add(self, terminal: str, pattern: str) -> None:
        pattern, _, value = pattern.partition("=")
        sense = Sense(terminal, int(value) if value.isdigit() else value or None)
        for choice in product(*(self._choices(slot) for slot in pattern.split())):
            self.phrases.add((key for word in choice for key in word), sense)

    def _choices(self, slot: str) -> Iterator[tuple[str, ...]]:
        if slot.startswith("["):
            yield ()
        for word in slot.strip("[]").split("/"):
            if "*" in word:
                yield (self._conjugate(word),)
            elif word.isalpha():
                self._written.setdefault(fold(word), word)
                self._listed.add(word)
                yield (fold(word),)
            else:
                self._written.update((key, key) for key in keys(word))
                yield keys(word)

    def _conjugate(self, verb: str) -> str:
        """Learn a verb's forms, and give the key that they all lead to."""
        infinitive, _, first_person = verb.partition("*")
        lemma = f"{fold(infinitive)}*"
        if verb not in self._verbs:
            self._verbs.add(verb)
            for form, fit in _forms(infinitive, first_person):
                for written in {form, fold(form)}.difference(_spanish()["not_verbs"]):
                    self._learn(written, Spelling(lemma, fit))
                if fit is Fit.EXACT:
                    self._written.setdefault(fold(form), form)
        return lemma

    def _learn(self, form: str, spelling: Spelling) -> None:
        forms = self._verb_forms.get(form, ())
        # Better moods come first, and win when a form is written the same in two.
        if all(known.key != spelling.key for known in forms):
            self._verb_forms[form] = _shared((*forms, spelling))


@cache
def _shared(spellings: tuple[Spelling, ...]) -> tuple[Spelling, ...]:
    """One copy for all the forms of a verb's mood, which saves over a megabyte."""
    return spellings


def _forms(infinitive: str, first_person: str) -> Iterator[tuple[str, Fit]]:
    if first_person:
        yield first_person, Fit.EXACT
    stems = [infinitive[:-2], *([first_person[:-1]] if first_person.endswith("o") else [])]
    for mood, fit in _MOODS.items():
        endings = _spanish()["endings"][infinitive[-2:]][mood].split()
        for stem in stems:
            before_e = stem[:-1] + _spanish()["before_e"].get(stem[-1], stem[-1])
            changes = infinitive.endswith("ar")
            for ending in endings:
                yield (before_e if changes and ending[0] in "eé" else stem) + ending, fit
