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
from pbem.resources import grammar_in, read_toml

AnswerKind = Literal["facts", "howto", "faq", "rules"]
_KINDS: tuple[AnswerKind, ...] = ("facts", "howto", "faq", "rules")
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
    """Several files read as one. Lists, and the triggers of topics, add up by name."""

    def __init__(self, files: Sequence[Path], spelling: Spelling) -> None:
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
        self.small = frozenset(fold(" ".join(each.get("small", "") for each in tables)).split())
        self._short = spelling.short | {k: v for t in tables for k, v in t.get("short", {}).items()}
        self._endings = [pair for table in tables for pair in table.get("endings", {}).items()]
        # Long words of the subjects, in which a typo is forgiven.
        written = fold(" ".join(each for name in self.subjects for each in self._lists[name]))
        self._spelling, self._long = spelling, sorted(set(re.findall(_LONG_WORD, written)))
        self.topics = list(_topics(tables))
        self.pattern = cache(self._pattern)

    def spelt_out(self, key: str) -> str:
        for typed, ending in self._endings:
            if key.endswith(typed) and len(key) > len(typed) + 2:
                return key.removesuffix(typed) + ending
        return self._short.get(key, key)

    def corrected(self, key: str) -> str:
        """The word of a subject that a long one is a typo for, or else that one."""
        return next(iter(self._spelling.alike(key, self._long)), key)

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
    folder = grammar_in(language.locale) / "questions"
    files = (folder / f"{name}.toml" for name in ("common", language.game))
    spelling = language.grammar.vocabulary.spelling
    return QuestionGrammar([each for each in files if each.exists()], spelling)


def _items(text: str, separator: str) -> list[str]:
    return [each.strip() for each in re.split(f"[{separator}\n]", text) if each.strip()]


def _topics(tables: Sequence[Mapping[str, Any]]) -> Iterator[QuestionTopic]:
    merged: dict[tuple[AnswerKind, str], dict[str, Any]] = {}
    # A game's own topics come first, and so win a tie.
    for table in reversed(tables):
        for kind in _KINDS:
            for name, declared in table.get(kind, {}).items():
                known = merged.get((kind, name), {})
                added = {
                    key: f"{known.get(key, '')}\n{declared.get(key, '')}"
                    for key in ("when", "also")
                }
                merged[kind, name] = declared | known | added
    for (kind, name), declared in merged.items():
        triggers = [_trigger(each) for each in _items(declared.pop("when"), ";")]
        also = frozenset(declared.pop("also").split())
        vetoes = tuple(declared.pop("unless", "").split())
        triggers = [Trigger(needs=each.needs, vetoes=each.vetoes + vetoes) for each in triggers]
        yield QuestionTopic(name=name, kind=kind, triggers=triggers, also=also, **declared)


def _trigger(text: str) -> Trigger:
    parts = text.split()
    return Trigger(
        needs=tuple(tuple(part.split("|")) for part in parts if not part.startswith("!")),
        vetoes=tuple(part[1:] for part in parts if part.startswith("!")),
    )
