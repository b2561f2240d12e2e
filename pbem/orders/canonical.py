"""Writes commands as canonical lines, from one macro for each class."""

from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from jinja2 import Environment, StrictUndefined

from pbem.games.contract import MASTER, Command
from pbem.orders.commands import Message
from pbem.orders.master import OnBehalf, SetDeadline
from pbem.orders.reader.grammar import Grammar
from pbem.orders.terms import Terms
from pbem.orders.words import MARKS, split
from pbem.resources import read_text

_LONGEST_PLAIN, _LONGEST_LOWER_CASE = 6, 2


class CanonicalLines:
    def __init__(self, files: Sequence[Path], grammar: Callable[[], Grammar], terms: Terms) -> None:
        self._files, self._grammar, self._terms = files, grammar, terms

    def line(self, command: Command, zone: ZoneInfo | None) -> str:
        extra: tuple[object, ...] = ()
        match command:
            case OnBehalf():
                extra = (self.line(command.command, zone),)
            case SetDeadline():
                extra = (command.when.astimezone(zone) if zone else command.when,)
            case Message():
                extra = (command.to == MASTER,)
        return str(getattr(self._macros, command.kind)(command, *extra)).strip()

    def adding(self, line: str) -> str:
        return str(self._macros.adding(line))

    def sentence(self, macro: str, *values: object) -> str:
        return str(getattr(self._macros, macro)(*values))

    @cached_property
    def _macros(self) -> Any:
        # A line is plain text. Whoever puts it in a page escapes it there.
        jinja = Environment(undefined=StrictUndefined, autoescape=False)
        jinja.filters |= {"name": self._name, "term": self._terms.translated}
        jinja.filters["line"] = lambda command: self.line(command, None)
        return jinja.from_string("".join(map(read_text, self._files))).module

    def _name(self, text: str, known: bool = False) -> str:
        """A free name, in quotes unless it would read back whole without them.

        With `known`, the grammar has its own words for this role, and they need none.
        """
        words, vocabulary = split(text), self._grammar().vocabulary
        whole = bool(words) and (words[0].start, words[-1].end) == (0, len(text))
        small = self._grammar().phrases_of("IN_NAME")
        plain = whole and len(words) <= _LONGEST_PLAIN
        unknown = [w.key.isalpha() and not vocabulary.keys(w.key, w.key) for w in words]
        if plain and text.islower() and len(words) <= _LONGEST_LOWER_CASE and all(unknown):
            return text
        for index, word in enumerate(words):
            inner = 0 < index < len(words) - 1
            capitalised = not word.text.islower() and word.key not in MARKS
            joins = inner and "AND" in vocabulary.kinds_at_start(word.key) and unknown[index + 1]
            plain &= capitalised or joins or (inner and word.key in small)
        plain &= known or "TRAIT" not in vocabulary.kinds_at_start(text)
        if not known and len(words) == 1:
            plain &= not vocabulary.has_value(words[0].key)
        if plain:
            return text
        return str(self._macros.quoted(text))
