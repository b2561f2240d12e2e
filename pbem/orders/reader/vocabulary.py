"""The phrases that a grammar knows, the proper names of one match, and how to look words up."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from rapidfuzz import process
from rapidfuzz.distance import OSA

from pbem.orders.reader.spelling import Mood, Spelling
from pbem.orders.words import MARKS, fold, keys

_VALUE = re.compile(r"(.+?)=(.+)")
_SHORTEST_TYPO_TARGET = 5


class Sense(NamedTuple):
    """What a phrase is."""

    kind: str
    value: object = None
    # It may as well be ordinary words, so it fills a slot but is never missed.
    weak: bool = False
    # For a name, how it is written in full.
    label: str = ""
    # It is only a part of that name.
    partial: bool = False
    # For a verb that is listed as it stands.
    mood: Mood | None = None


class Key(NamedTuple):
    """One way to look a typed word up. A verb's key is its infinitive and a star."""

    key: str
    mood: Mood | None = None
    # It has a pronoun attached.
    pronoun: bool = False
    # For a typo, the word as it should have been written.
    meant: str = ""


class Name(NamedTuple):
    """A way to call something of the match, for a terminal that the grammar's patterns use."""

    kind: str
    text: str
    value: object
    # Any telling part of it will do.
    parts: bool = False
    weak: bool = False
    # The player whose thing it names, so that talk of him may be talk of it.
    owner: str | None = None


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


class Vocabulary:
    """Built from each terminal's phrases, in the notation that `grammar/README.md` explains."""

    def __init__(self, terminals: Mapping[str, str], spelling: Spelling) -> None:
        self.spelling, self.phrases = spelling, Trie()
        # Each word of a phrase, as it is properly written.
        self._written: dict[str, str] = {}
        self._accented: set[str] = set()
        self._forms: dict[str, dict[str, Mood]] = {}
        self._verbs: set[str] = set()
        for kind, patterns in terminals.items():
            for pattern in filter(None, map(str.strip, re.split(r"[,\n]", patterns))):
                self._add(kind, pattern)
        self._correctable: list[str] = []
        self.keys = lru_cache(maxsize=16384)(self._keys)
        self.typos = lru_cache(maxsize=16384)(self._typos)

    def _add(self, kind: str, pattern: str) -> None:
        value: object = None
        if valued := _VALUE.fullmatch(pattern):
            pattern, value = valued[1], int(valued[2]) if valued[2].isdigit() else valued[2]
        mood = Mood.__members__.get(str(value))
        sense = Sense(kind, mood=mood) if mood else Sense(kind, value)
        for choice in product(*map(self._options, pattern.split())):
            if pattern in self.spelling.accent_matters:
                self.phrases.add([pattern], sense)
            elif phrase := [key for option in choice for key in option]:
                self.phrases.add(phrase, sense)

    def _options(self, place: str) -> list[tuple[str, ...]]:
        options: list[tuple[str, ...]] = [()] if place.startswith("[") else []
        for word in place.strip("[]").split("/"):
            if word.endswith("*") and len(word) > 1:
                options.append((self._conjugate(word[:-1]),))
            else:
                options.append(keys(word.replace("_", ",")))
                # A contraction is several words.
                for key in options[-1]:
                    self._written.setdefault(key, word if key == fold(word) else key)
                self._accented.add(word)
        return options

    def _conjugate(self, infinitive: str) -> str:
        verb = f"{fold(infinitive)}*"
        if verb not in self._verbs:
            self._verbs.add(verb)
            for form, mood in self.spelling.forms(infinitive):
                for spelt in {form, fold(form)} - self.spelling.not_verbs:
                    moods = self._forms.setdefault(spelt, {})
                    moods[verb] = min(mood, moods.get(verb, mood))
        return verb

    def correct_towards(self, phrases: Iterable[str]) -> None:
        """Take typos for the words of these phrases. Any other word must be spelt right."""
        for word in set(re.findall(r"[^\W\d]+\*?", " ".join(phrases))):
            forms = self.spelling.forms(word[:-1]) if word.endswith("*") else [(word, Mood.FIRST)]
            for form, mood in forms:
                plain = mood <= Mood.THIRD and not form.endswith(self.spelling.uncorrected)
                if plain and len(form) >= _SHORTEST_TYPO_TARGET:
                    self._written.setdefault(fold(form), form)
                    self._correctable.append(fold(form))
        self._correctable = sorted(set(self._correctable))

    def is_keyword(self, key: str) -> bool:
        return key in self._written

    def kinds_at_start(self, text: str) -> dict[str, int]:
        """The terminals that a text starts with, each with the most words that it takes."""
        found: dict[str, int] = {}
        nodes = [self.phrases]
        for count, key in enumerate(keys(text), 1):
            looked_up = [each.key for each in self.keys(key, key)]
            nodes = [node.branches[k] for node in nodes for k in looked_up if k in node.branches]
            found |= {sense.kind: count for node in nodes for sense in node.senses}
            if not nodes:
                break
        return found

    def has_value(self, key: str) -> bool:
        return any(sense.value for sense in self.phrases.branches.get(key, Trie()).senses)

    def _keys(self, key: str, lower: str) -> tuple[Key, ...]:
        """How to look up a word that the grammar knows. Nothing for any other word."""
        if forms := self._forms.get(lower) or self._forms.get(key):
            verbs = tuple(Key(verb, mood) for verb, mood in forms.items())
            # Its accent tells a past tense from the noun or the phrase that is spelt like it.
            past = lower != key and min(forms.values()) is Mood.PAST
            found = verbs if past and lower not in self._accented else (Key(key), *verbs)
        else:
            found = (*self._with_pronouns(key), *([Key(key)] if key in self._written else ()))
        if whole := self.spelling.short.get(key):
            found = (*found, *(self.keys(whole, whole) or [Key(whole)]))
        if not found and (plain := self.spelling.unstretched(key)) != key:
            return self.keys(plain, plain)
        return found

    def _with_pronouns(self, key: str) -> Iterator[Key]:
        for bare in (
            self.spelling.without_pronouns(key) if key not in self.spelling.not_verbs else ()
        ):
            for verb, mood in self._forms.get(bare, {}).items():
                if mood is Mood.INFINITIVE:
                    yield Key(verb, mood, pronoun=True)
                elif mood in (Mood.THIRD, Mood.IMPERATIVE, Mood.SUBJUNCTIVE):
                    yield Key(verb, Mood.IMPERATIVE, pronoun=True)

    def _typos(self, key: str) -> tuple[Key, ...]:
        return tuple(
            each._replace(meant=self._written[word])
            for word in self.spelling.alike(key, self._correctable)
            for each in self.keys(word, word)
        )


class Names:
    """The proper names that one writer may use."""

    def __init__(self, names: tuple[Name, ...], vocabulary: Vocabulary) -> None:
        self.all, self.phrases, self._spelling = names, Trie(), vocabulary.spelling
        self.kinds = frozenset(name.kind for name in names)
        self._written: dict[str, str] = {}
        for name in names:
            phrase = keys(name.text)
            sense = Sense(name.kind, name.value, name.weak, name.text)
            self.phrases.add(phrase, sense)
            self._written |= {fold(word): word for word in name.text.split()}
            self._written |= {key: key for key in phrase if key not in self._written}
            for part in _parts(phrase, vocabulary) if name.parts else ():
                weak = len(part) == 1 and part[0] != _telling(phrase, vocabulary)[0]
                self.phrases.add(part, sense._replace(weak=weak, partial=True))
            # "The Bull" is what the others call the player of the Bulls.
            for one in self._spelling.singulars(phrase[0]) if name.parts and not phrase[1:] else ():
                if not vocabulary.is_keyword(one):
                    self.phrases.add([one], sense._replace(weak=True, partial=True))
                    self._written.setdefault(one, one)
        self.typos = lru_cache(maxsize=4096)(self._typos)

    def knows(self, key: str) -> bool:
        return key in self._written

    def owner_of(self, value: object) -> str | None:
        return next((name.owner for name in self.all if name.value == value and name.owner), None)

    def nearest(self, kinds: Iterable[str], typed: str) -> tuple[str, ...]:
        """The three names of some kinds that are most like a text."""
        names = {fold(n.text): n for n in reversed(self.all) if n.kind in kinds and not n.weak}
        found = process.extract(fold(typed), list(names), scorer=OSA.normalized_similarity)
        best = {names[key].value: names[key].text for key, _, _ in reversed(found)}
        order = dict.fromkeys(names[key].value for key, _, _ in found)
        return tuple(best[value] for value in order)[:3]

    def _typos(self, key: str) -> tuple[Key, ...]:
        found = self._spelling.alike(key, list(self._written))
        return tuple(Key(word, meant=self._written[word]) for word in found)


def _telling(phrase: tuple[str, ...], vocabulary: Vocabulary) -> list[str]:
    return [key for key in phrase if len(key) > 3 or not vocabulary.is_keyword(key)]


def _parts(phrase: tuple[str, ...], vocabulary: Vocabulary) -> Iterator[tuple[str, ...]]:
    """The runs of a name's words that hold one which means nothing else."""
    edges = set(_telling(phrase, vocabulary)) - MARKS.keys()
    for start in range(len(phrase)):
        for end in range(start + 1, len(phrase) + 1):
            part = phrase[start:end]
            own = any(len(key) > 2 and not vocabulary.is_keyword(key) for key in part)
            if part != phrase and own and {part[0], part[-1]} <= edges:
                yield part
