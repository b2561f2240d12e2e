"""A game's order language: text to commands, and commands to canonical lines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from zoneinfo import ZoneInfo

from pbem.games.contract import Command
from pbem.orders.builders import common, master
from pbem.orders.canonical import CanonicalLines
from pbem.orders.reader.corrections import has_second_thoughts
from pbem.orders.reader.frames import Builder
from pbem.orders.reader.grammar import Grammar
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.parts import MailReader
from pbem.orders.reader.policy import Policy
from pbem.orders.reader.vocabulary import Name, Names
from pbem.orders.reading import Reading, Situation, TypedLine
from pbem.resources import GRAMMAR


class Language:
    """The commands of every game and of the master, and those of one game.

    `builders` has a function for each order that `grammar` declares, `lines` a macro for each
    class of command, and `names` gives the game's proper names. Files are loaded when first needed.
    """

    def __init__(
        self,
        grammar: Path,
        builders: Mapping[str, Builder],
        lines: Path,
        names: Callable[[Situation], Iterable[Name]] = lambda situation: (),
    ) -> None:
        self._path, self._game_names = grammar, names
        self.builders = {**common.BUILDERS, **master.BUILDERS, **builders}
        self._lines = CanonicalLines(lines, lambda: self.grammar)
        self._indexed = lru_cache(maxsize=32)(lambda known: Names(known, self.grammar.vocabulary))

    @cached_property
    def grammar(self) -> Grammar:
        shared = [GRAMMAR / name for name in ("cues.toml", "common.toml", "master.toml")]
        files = [
            each
            for first in (*shared, self._path)
            for each in (first, *sorted(first.parent.glob(f"{first.stem}-*.toml")))
        ]
        return Grammar(GRAMMAR / "spelling.toml", files)

    def read(self, lines: Sequence[TypedLine], situation: Situation, limit: int = 500) -> Reading:
        """What a mail says. One with more than `limit` lines outside its prose says nothing."""
        names = self._names(situation)

        def decide(source: str, openers: bool) -> Policy:
            text = Text(source, self.grammar, names, situation.turn)
            if situation.plan and not openers and has_second_thoughts(text):
                plan = "\n".join(self.line(order) for order in situation.plan)
                text = Text(source, self.grammar, names, situation.turn, f"{plan}\n\n")
            return Policy(text, situation, self.builders, openers=openers)

        return MailReader(decide, self.grammar, situation, limit).read(lines)

    def lex(self, source: str, situation: Situation) -> Text:
        """The words of a text, with all that each may be for this writer."""
        return Text(source, self.grammar, self._names(situation), situation.turn)

    def line(self, command: Command, zone: ZoneInfo | None = None) -> str:
        """The canonical line, which reads back as the same command."""
        return self._lines.line(command, zone)

    def adding(self, line: str) -> str:
        """A line that adds to the writer's list instead of replacing it."""
        return self._lines.adding(line)

    def _names(self, situation: Situation) -> Names:
        names = [Name("PLAYER", seat, seat, parts=True) for seat in situation.players]
        names += self._game_names(situation)
        own = [name for name in names if name.kind == "PLAYER" and name.value == situation.writer]
        return self._indexed((*names, *(name._replace(kind="SELF") for name in own)))


@cache
def language_of(game: str) -> Language:
    language: Language = import_module(f"pbem.orders.{game}").LANGUAGE
    return language
