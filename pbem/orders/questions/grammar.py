"""The words and topics of one game's questions. `docs/questions.md` has the notation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from pbem.orders.language import Language
from pbem.orders.reader.spelling import Spelling
from pbem.orders.words import fold
from pbem.resources import DEFAULT_LOCALE, grammar_in, read_toml

AnswerKind = Literal["facts", "howto", "faq", "rules", "other"]
_KINDS: tuple[AnswerKind, ...] = get_args(AnswerKind)
_Tables = Sequence[Mapping[str, Any]]
# Two words are taken for one if they start with the same letters, this many.
STEM = 5
# How many words open a clause.
_OPENING = 3
_PARTS = ("words", "topics")
_LONG_WORD = r"[a-z]{7,}(?![a-z-])"
_MARKS = {"...": r"(?:\S+ ){0,4}?", "^": r"(?<=^ )", "$": "$"}


@dataclass(frozen=True, kw_only=True)
class QuestionTopic:
    name: str
    kind: AnswerKind
    examples: Sequence[str]
    # What it is about, in words that follow "a question about".
    about: str = ""
    # Its answer is about a name of one of these kinds.
    needs: Sequence[str] = ()
    # Words that find the passage of the rulebook which goes with it.
    rule: str = ""
    # Its answer is all of that passage's section, unless the question names an item there.
    whole: bool = False
    # Its examples ask nothing.
    statements: bool = False
    # Only the master, or only a player, means this by these words.
    asker: Literal["master", "player", ""] = ""
    # It is answered from one player's view. A secret one may be asked about anybody.
    own: bool = False
    secret: bool = False


class QuestionGrammar:
    """Several files read as one. Lists, and the examples of topics, add up by name.

    The topics of `base`, in another language, give all of their own but their words.
    """

    def __init__(
        self, files: Sequence[Path], spelling: Spelling, base: Sequence[Path] = ()
    ) -> None:
        tables = [read_toml(file) for file in files]
        self._lists: dict[str, list[str]] = {}
        for table in tables:
            for group in ("cues", "senses", "terms", "subjects"):
                for name, phrases in table.get(group, {}).items():
                    self._lists.setdefault(name, []).extend(_items(phrases, ","))
        self.senses = tuple({name: 0 for table in tables for name in table.get("senses", ())})
        self.terms = tuple({name: 0 for table in tables for name in table.get("terms", ())})
        self.subjects = tuple({name: 0 for table in tables for name in table.get("subjects", ())})
        self._lists["ANY_SUBJECT"] = list(self.subjects)
        self.names = tuple(_words(tables, "names"))
        self.broad = frozenset(_words(tables, "broad"))
        self.small = frozenset(map(fold, _words(tables, "small")))
        self.numerals = frozenset(_words(tables, "numerals"))
        self._interrogatives = frozenset(_words(tables, "interrogatives"))
        self._short = spelling.short | {k: v for t in tables for k, v in t.get("short", {}).items()}
        self._respelt = [pair for table in tables for pair in table.get("respelt", {}).items()]
        # Long words of the subjects, in which a typo is forgiven.
        written = fold(" ".join(each for name in self.subjects for each in self._lists[name]))
        self._spelling, self._long = spelling, sorted(set(re.findall(_LONG_WORD, written)))
        self.topics = list(_topics(tables, [read_toml(file) for file in base]))
        spelt_right = (*self._lists.values(), *(topic.examples for topic in self.topics))
        self._known = set(re.findall("[a-z]+", fold(" ".join(map(" ".join, spelt_right)))))
        self.pattern = cache(self._pattern)

    def spelt_out(self, key: str) -> str:
        key = self._short.get(key, key)
        for pattern, plain in self._respelt:
            key = re.sub(pattern, plain, key)
        return key

    def is_interrogative(self, clause: str) -> bool:
        """Whether one of a clause's first words has the accent that it takes only in questions."""
        return not self._interrogatives.isdisjoint(clause.lower().split()[:_OPENING])

    def knows(self, key: str) -> bool:
        return key in self._known or key in self.small

    def corrected(self, key: str) -> str:
        """The word of a subject that a long one is a typo for, or else that one."""
        return next(iter(self._spelling.alike(key, self._long)), key)

    def _pattern(self, phrase: str) -> re.Pattern[str]:
        """What finds a phrase or a list among words that each have a space on both sides."""
        return re.compile(f"(?<= ){self._phrase(phrase)}")

    def _phrase(self, phrase: str) -> str:
        return "".join(map(self._place, phrase.split()))

    def _place(self, place: str) -> str:
        if place in _MARKS:
            return _MARKS[place]
        options = "|".join(map(self._word, place.strip("[]").split("/")))
        return f"(?:{options})" + "?" * place.startswith("[")

    def _word(self, word: str) -> str:
        if word in self._lists:
            # The longest first, so that a match takes all the words that it can.
            phrases = sorted(self._lists[word], key=lambda each: -each.count(" "))
            return "|".join(map(self._phrase, phrases))
        if word.isupper():
            return f"{word} "
        return r"\w*".join(map(re.escape, fold(word).split("-"))) + " "


@cache
def question_grammar(language: Language) -> QuestionGrammar:
    def files(locale: str) -> list[Path]:
        folder = grammar_in(locale) / "questions"
        names = [f"{part}/{of}.toml" for of in ("common", language.game) for part in _PARTS]
        return [folder / name for name in names if (folder / name).exists()]

    spelling = language.grammar.vocabulary.spelling
    return QuestionGrammar(files(language.locale), spelling, files(DEFAULT_LOCALE))


def _words(tables: _Tables, key: str) -> list[str]:
    return [word for table in tables for word in table.get(key, "").split()]


def _items(text: str, separator: str) -> list[str]:
    return [each.strip() for each in re.split(f"[{separator}\n]", text) if each.strip()]


def _topics(tables: _Tables, base: _Tables) -> Iterator[QuestionTopic]:
    inherited = _merged(base)
    for (kind, name), own in _merged(tables).items():
        declared = inherited.get((kind, name), {}) | own
        examples = _items(declared.pop("asked"), ";")
        yield QuestionTopic(name=name, kind=kind, examples=examples, **declared)


def _merged(tables: _Tables) -> dict[tuple[AnswerKind, str], dict[str, Any]]:
    merged: dict[tuple[AnswerKind, str], dict[str, Any]] = {}
    for table in tables:
        for kind in _KINDS:
            for name, declared in table.get(kind, {}).items():
                known = merged.get((kind, name), {})
                asked = f"{known.get('asked', '')}\n{declared['asked']}"
                merged[kind, name] = known | declared | {"asked": asked}
    return merged
