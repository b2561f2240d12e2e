"""Writes commands as canonical lines, from one macro for each class."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from jinja2 import Environment, StrictUndefined

from pbem.games.contract import MASTER, Command
from pbem.orders.commands import Message
from pbem.orders.lattice import ENDS_NAME, NAME_WORDS, SHORT_NAME
from pbem.orders.master import OnBehalf, SetDeadline
from pbem.orders.vocabulary import Vocabulary
from pbem.orders.words import MARKS, split
from pbem.resources import TEMPLATES, read_text


class Wording:
    def __init__(self, path: Path, vocabulary: Callable[[], Vocabulary]) -> None:
        self._path, self._vocabulary = path, vocabulary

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

    @cached_property
    def _macros(self) -> Any:
        # A line is plain text. Whoever puts it in a page escapes it there.
        jinja = Environment(undefined=StrictUndefined, autoescape=False)
        jinja.filters["name"] = self._name
        return jinja.from_string(read_text(TEMPLATES / "lines.j2") + read_text(self._path)).module

    def _name(self, text: str, known: bool = False) -> str:
        """A free name, in quotes unless it would read back whole without them.

        With `known`, the grammar has its own words for this role, and they need none.
        """
        vocabulary, words = self._vocabulary(), split(text)
        keys = [word.key for word in words]
        values = {sense.value for sense in vocabulary.senses(keys)} - {None}
        plain = (
            0 < len(words) <= NAME_WORDS
            and (words[0].start, words[-1].end) == (0, len(text))
            and not any(key in MARKS for key in keys)
            and (not values or (known and text in values))
        )
        for index, word in enumerate(words):
            starts = vocabulary.starting(keys[index:])
            if word.text.istitle() and len(word.text) > 1:
                continue
            inner = 0 < index < len(words) - 1 and "AND" not in starts
            if "AND" in starts:
                plain &= 0 < index < len(words) - 1 and not vocabulary.knows(keys[index + 1])
            elif not starts.isdisjoint(ENDS_NAME) or vocabulary.is_command_verb(word.key):
                plain = False
            elif not inner and len(word.key) > 3:
                plain &= not vocabulary.is_keyword(word.key)
            plain &= len(words) <= SHORT_NAME or len(word.key) <= 3
        if plain:
            return text
        return f"“{text}”" if "«" in text else f"«{text}»"
