"""A game's order language: text to commands, and commands to canonical lines."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, cached_property, lru_cache
from importlib import import_module
from pathlib import Path
from zoneinfo import ZoneInfo

from pbem.games.contract import Command
from pbem.orders.blocks import BlockFinder, BlockSource, WholeLine, read_with_blocks, whole_lines
from pbem.orders.builders import club, common, master
from pbem.orders.canonical import CanonicalLines
from pbem.orders.learned.review import Reviewer
from pbem.orders.reader.corrections import has_second_thoughts
from pbem.orders.reader.frames import Builder
from pbem.orders.reader.grammar import Grammar
from pbem.orders.reader.headings import LeadInWords
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.parts import MailReader
from pbem.orders.reader.policy import ClauseDecision, Policy, SecondOpinion
from pbem.orders.reader.vocabulary import Name, Names
from pbem.orders.reading import Reading, Situation, TypedLine
from pbem.orders.terms import terms_of
from pbem.orders.words import fold
from pbem.resources import DEFAULT_LOCALE, grammar_in, templates_in


class Language:
    """The commands of every game and of the master, and those of one game, in one language.

    `builders` has a function for each order that `grammar` declares, `lines` a macro for each
    class of command, and `names` gives the game's proper names. `blocks` finds its commands of
    several lines. Files are loaded when first needed. With none, it has no game.
    """

    def __init__(
        self,
        grammar: Path | None,
        builders: Mapping[str, Builder],
        lines: Path | None,
        names: Callable[[Situation], Iterable[Name]] = lambda situation: (),
        locale: str = DEFAULT_LOCALE,
        blocks: BlockFinder = lambda source: (),
    ) -> None:
        self._blocks = blocks
        self._path, self._game_names, self.locale = grammar, names, locale
        self.game = grammar.stem if grammar else ""
        self.terms = terms_of(self.game, locale)
        self.builders = {**club.BUILDERS, **common.BUILDERS, **master.BUILDERS, **builders}
        folder = templates_in(locale)
        files = [folder / "lines.j2", folder / "club" / "lines.j2", *filter(None, [lines])]
        self._lines = CanonicalLines(files, lambda: self.grammar, self.terms)
        self._indexed = lru_cache(maxsize=32)(lambda known: Names(known, self.grammar.vocabulary))

    def in_locale(self, locale: str) -> "Language":
        """The same commands in another language, whose files have the same names."""
        assert self._path
        grammar = grammar_in(locale) / self._path.name
        lines = templates_in(locale) / self.game / "lines.j2"
        return Language(grammar, self.builders, lines, self._game_names, locale, self._blocks)

    @cached_property
    def grammar(self) -> Grammar:
        original = self._files_in(DEFAULT_LOCALE) if self.locale != DEFAULT_LOCALE else []
        spelling = grammar_in(self.locale) / "spelling.toml"
        return Grammar(spelling, self._files_in(self.locale), original)

    def _files_in(self, locale: str) -> list[Path]:
        folder = grammar_in(locale)
        shared = [folder / name for name in ("cues.toml", "common.toml", "master.toml")]
        own = self._path and (self._path if locale == self.locale else folder / self._path.name)
        return [
            each
            for first in filter(None, (*shared, own))
            for each in (first, *sorted(first.parent.glob(f"{first.stem}-*.toml")))
        ]

    def read(
        self,
        lines: Sequence[TypedLine],
        situation: Situation,
        limit: int = 500,
        review: SecondOpinion | None = None,
    ) -> Reading:
        """What a mail says. One with more than `limit` lines outside its prose says nothing.

        `review` takes the place of the second opinion, for the sake of training it.
        """
        situation, names = self._localised(situation), self._names(situation)

        def decide(source: str, openers: bool) -> Policy:
            text = Text(source, self.grammar, names, situation.turn)
            if situation.plan and not openers and has_second_thoughts(text):
                plan = "\n".join(self.line(order) for order in situation.plan)
                text = Text(source, self.grammar, names, situation.turn, f"{plan}\n\n")
            return Policy(text, situation, self.builders, openers=openers)

        def read(some: Sequence[TypedLine]) -> Reading:
            return MailReader(decide, review or self._review, self.grammar, situation, limit).read(
                some
            )

        source = BlockSource(
            lines=list(whole_lines(lines)),
            situation=situation,
            lex=cache(lambda source: Text(source, self.grammar, names, situation.turn)),
            read=lambda line: read([WholeLine((), line)]),
        )
        return club.without_guest_lines(read_with_blocks(lines, read, lambda: self._blocks(source)))

    def _review(self, policy: Policy) -> list[ClauseDecision]:
        situation = policy.situation

        def line(command: Command) -> str:
            return self.line(command, situation.zone)

        def reads_back(command: Command) -> bool:
            lines, alone = [WholeLine((), line(command))], replace(situation, plan=(), subject="")
            again = self.read(lines, alone, review=lambda policy: policy.decisions)
            return not again.unread and [each.command for each in again.understood] == [command]

        return Reviewer(self.game, self.locale, line, reads_back)(policy)

    def lex(self, source: str, situation: Situation) -> Text:
        """The words of a text, with all that each may be for this writer."""
        return Text(source, self.grammar, self._names(situation), situation.turn)

    def lead_ins(self, source: str) -> LeadInWords:
        """The words of a text that say what it is, or whom it is for."""
        return LeadInWords.of(source, self.locale, self.grammar.vocabulary.spelling)

    def line(self, command: Command, zone: ZoneInfo | None = None) -> str:
        """The canonical line, which reads back as the same command."""
        return self._lines.line(command, zone)

    def adding(self, line: str) -> str:
        """A line that adds to the writer's list instead of replacing it."""
        return self._lines.adding(line)

    def sentence(self, macro: str, *values: object) -> str:
        """Words of `lines.j2` that the referee puts in a person's message."""
        return self._lines.sentence(macro, *values)

    def _localised(self, situation: Situation) -> Situation:
        return replace(situation, locale=self.locale, terms=self.terms)

    def _names(self, situation: Situation) -> Names:
        names = [Name("PLAYER", seat, seat, parts=True) for seat in situation.players]
        of_the_game = list(self._game_names(self._localised(situation)))
        # A player's own name keeps its meaning, even if it is also the translation of another.
        seats = set(map(fold, situation.players))
        names += of_the_game + [
            name._replace(text=text)
            for name in of_the_game
            if (text := self.terms.translated(name.text)) != name.text
            and not (name.kind == "PLAYER" and fold(text) in seats)
        ]
        own = [name for name in names if name.kind == "PLAYER" and name.value == situation.writer]
        return self._indexed((*names, *(name._replace(kind="SELF") for name in own)))


@cache
def language_of(game: str, locale: str = DEFAULT_LOCALE) -> Language:
    language: Language = import_module(f"pbem.orders.{game}").LANGUAGE
    return language if locale == language.locale else language.in_locale(locale)


@cache
def shared_language(locale: str = DEFAULT_LOCALE) -> Language:
    """The language of a mail that belongs to no match."""
    return Language(None, {}, None, locale=locale)
