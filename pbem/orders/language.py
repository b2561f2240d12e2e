"""A game's order language: text to commands, and commands to canonical lines."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from zoneinfo import ZoneInfo

from pbem.games.contract import Command
from pbem.orders import common_forms, master_forms
from pbem.orders.canonical import Wording
from pbem.orders.forms import Builder
from pbem.orders.grammar import Budget, Grammar
from pbem.orders.letter import LetterReader
from pbem.orders.lines import Dialect, LineReader
from pbem.orders.names import Name, Names
from pbem.orders.reading import Reading, Situation, TypedLine
from pbem.orders.variants import variants
from pbem.orders.vocabulary import Fit
from pbem.resources import GRAMMAR

# The steps of parsing that a mail may take for each line of its limit. An order takes about 20.
_STEPS_PER_LINE = 25
_FEWEST_STEPS = 4000


class Language:
    """The commands of every game and of the master, and those of one game.

    `builders` has a function for each rule of `grammar` that is a command, `lines` a macro for each
    class of command, and `names` gives the game's proper names. Files are
    loaded when first needed.
    """

    def __init__(
        self,
        grammar: Path,
        builders: Mapping[str, Builder],
        lines: Path,
        names: Callable[[Situation], Iterable[Name]] = lambda situation: (),
    ) -> None:
        self._path, self._game_names = grammar, names
        self.builders = {**common_forms.BUILDERS, **master_forms.BUILDERS, **builders}
        self._wording = Wording(lines, lambda: self.grammar.vocabulary)
        self._indexed = lru_cache(maxsize=32)(lambda known: Names(known, self.grammar.vocabulary))

    @cached_property
    def grammar(self) -> Grammar:
        return Grammar([GRAMMAR / "common.lark", GRAMMAR / "master.lark", self._path])

    def read(self, lines: Sequence[TypedLine], situation: Situation, limit: int = 500) -> Reading:
        """What a mail says. One with more than `limit` lines outside its prose says nothing."""
        dialect = Dialect(self.grammar, self.builders, self._names)
        reader = LineReader(dialect, situation, Budget(max(_STEPS_PER_LINE * limit, _FEWEST_STEPS)))
        return LetterReader(lines, reader, limit).read(situation.subject)

    def line(self, command: Command, zone: ZoneInfo | None = None) -> str:
        """The canonical line, which reads back as the same command."""
        return self._wording.line(command, zone)

    def adding(self, line: str) -> str:
        """A line that adds to the writer's list instead of replacing it."""
        return self._wording.adding(line)

    def variants(
        self, example: Command, given: Collection[object], situation: Situation
    ) -> Iterator[Command]:
        """An example, and others like it with other names and amounts than those not `given`."""
        return variants(example, given, self._names(situation))

    def _names(self, situation: Situation) -> Names:
        seats = (Name("PLAYER", seat, seat, Fit.PART) for seat in situation.players)
        return self._indexed((*seats, *self._game_names(situation)))


@cache
def language_of(game: str) -> Language:
    language: Language = import_module(f"pbem.orders.{game}").LANGUAGE
    return language
