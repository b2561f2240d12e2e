"""The words and topics of one game's questions. `docs/questions.md` has the notation."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any, Literal

from pbem.orders.language import Language
from pbem.orders.reader.spelling import Spelling
from pbem.orders.words import fold
from pbem.resources import DEFAULT_LOCALE, grammar_in, read_toml

AnswerKind = Literal["facts", "howto", "faq", "rules"]
_KINDS: tuple[AnswerKind, ...] = ("facts", "howto", "faq", "rules")
_Tables = Sequence[Mapping[str, Any]]
# The keys of a topic that hold words of its language.
_WORDED = ("when", "unless", "rule")
_LONG_WORD = r"[a-z]{7,}(?![a-z-])"
_MARKS = {"...": r"(?:\S+ ){0,4}?", "^": r"(?<=^ )", "$": "$"}


@dataclass(frozen=True, kw_only=True)
class Trigger:
    """One way to ask about a topic."""

    # The question must hold one phrase of each of these, and none of `vetoes`.
    needs: tuple[tuple[str, ...], ...]
    vetoes: tuple[str, ...]


@dataclass(frozen=True, kw_only=True)
class QuestionTopic:
    name: str
    kind: AnswerKind
    triggers: Sequence[Trigger]
    # Other subjects that its answer deals with.
    also: frozenset[str]
    # Words that find the passage of the rulebook which goes with it.
    rule: str = ""
    # Only the master, or only a player, means this by these words.
    asker: Literal["master", "player", ""] = ""
    # It is answered from one player's view. A secret one may be asked about anybody.
    own: bool = False
    secret: bool = False


class QuestionGrammar:
    """Several files read as one. Lists, and the triggers of topics, add up by name.

    The topics of `base`, in another language, give all of their own but their words.
    """

    def __init__(
        self, files: Sequence[Path], spelling: Spelling, base: Sequence[Path] = ()
    ) -> None:
        tables = [read_toml(file) for file in files]
        self._lists: dict[str, list[str]] = {}
        for table in tables:
            for group in ("cues", "terms", "subjects"):
                for name, phrases in table.get(group, {}).items():
                    self._lists.setdefault(name, []).extend(_items(phrases, ","))
        self.terms = tuple({name: 0 for table in tables for name in table.get("terms", ())})
        self.subjects = tuple({name: 0 for table in tables for name in table.get("subjects", ())})
        self._lists["ANY_SUBJECT"] = list(self.subjects)
        self.names = tuple(kind for table in tables for kind in table["names"].split())
        self.broad = frozenset(" ".join(each.get("broad", "") for each in tables).split())
        self.small = frozenset(fold(" ".join(each.get("small", "") for each in tables)).split())
        self._short = spelling.short | {k: v for t in tables for k, v in t.get("short", {}).items()}
        self._respelt = [pair for table in tables for pair in table.get("respelt", {}).items()]
        # Long words of the subjects, in which a typo is forgiven.
        written = fold(" ".join(each for name in self.subjects for each in self._lists[name]))
        self._spelling, self._long = spelling, sorted(set(re.findall(_LONG_WORD, written)))
        self._known = set(re.findall("[a-z]+", fold(" ".join(map(" ".join, self._lists.values())))))
        self.topics = list(_topics(tables, [read_toml(file) for file in base]))
        self.pattern = cache(self._pattern)

    def spelt_out(self, key: str) -> str:
        key = self._short.get(key, key)
        for pattern, plain in self._respelt:
            key = re.sub(pattern, plain, key)
        return key

    def corrected(self, key: str) -> str:
        """The word of a subject that a long one is a typo for, or else that one."""
        return key if key in self._known else next(iter(self._spelling.alike(key, self._long)), key)

    def _pattern(self, phrase: str) -> re.Pattern[str]:
        """What finds a phrase or a list among words that each have a space on both sides."""
        return re.compile(f"(?<= ){self._phrase(phrase.replace('+', ' '))}")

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
        return [p for name in ("common", language.game) if (p := folder / f"{name}.toml").exists()]

    spelling = language.grammar.vocabulary.spelling
    return QuestionGrammar(files(language.locale), spelling, files(DEFAULT_LOCALE))


def _items(text: str, separator: str) -> list[str]:
    return [each.strip() for each in re.split(f"[{separator}\n]", text) if each.strip()]


def _topics(tables: _Tables, base: _Tables) -> Iterator[QuestionTopic]:
    inherited = _merged(base)
    for (kind, name), own in _merged(tables).items():
        shared = inherited.get((kind, name), {})
        declared = {key: value for key, value in shared.items() if key not in _WORDED} | own
        unless = declared.pop("unless", "").split()
        triggers = [_trigger(each, unless) for each in _items(declared.pop("when"), ";")]
        also = frozenset(f"{shared.get('also', '')} {declared.pop('also')}".split())
        yield QuestionTopic(name=name, kind=kind, triggers=triggers, also=also, **declared)


def _merged(tables: _Tables) -> dict[tuple[AnswerKind, str], dict[str, Any]]:
    merged: dict[tuple[AnswerKind, str], dict[str, Any]] = {}
    # A game's own topics come first, and so win a tie.
    for table in reversed(tables):
        for kind in _KINDS:
            for name, declared in table.get(kind, {}).items():
                known = merged.get((kind, name), {})
                added = {k: f"{known.get(k, '')}\n{declared.get(k, '')}" for k in ("when", "also")}
                merged[kind, name] = declared | known | added
    return merged


def _trigger(text: str, unless: Sequence[str]) -> Trigger:
    parts = text.split()
    return Trigger(
        needs=tuple(tuple(part.split("|")) for part in parts if not part.startswith("!")),
        vetoes=(*(part[1:] for part in parts if part.startswith("!")), *unless),
    )
