"""Reads single lines for one mail, within that mail's budget of work."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto
from functools import cache
from itertools import filterfalse

from pbem.games.contract import Command, Query, Seat
from pbem.orders import problems
from pbem.orders.commands import Message, No, Story, Wait, Yes
from pbem.orders.cover import Coverer
from pbem.orders.forms import Builder
from pbem.orders.grammar import Budget, Grammar
from pbem.orders.lattice import Lattice
from pbem.orders.master import Announce, OnBehalf
from pbem.orders.master_forms import Delegated
from pbem.orders.names import Names
from pbem.orders.reading import Situation, Unread
from pbem.orders.skimming import LONGEST_COMMAND, OPENERS, Skim
from pbem.orders.verdicts import Judge, Verdict
from pbem.orders.words import fold, letters, tidy, undecorated

# A line with so many unknown words is read closely only while there is work to spare.
_MANY_UNKNOWN = 6
# What starts a line can be told from so many of its characters, or words.
_OPENING, _OPENING_WORDS = 40, 4
# Looking at so many lines of prose takes as long as a step of parsing.
_LOOKS_PER_STEP = 3
# Once hurried it looks only at headings and endings, of which no real mail has thousands.
_HURRIED_LOOK = 8


class Role(IntEnum):
    """What a line is to the prose around it."""

    PROSE = auto()
    END = auto()
    POSTSCRIPT = auto()
    # The heading of other prose.
    STORY = auto()
    MESSAGE = auto()
    # Wholly a command.
    QUERY = auto()
    CHANGE = auto()


@dataclass(frozen=True)
class Dialect:
    """The parts of a language that reading needs."""

    grammar: Grammar
    builders: Mapping[str, Builder]
    names: Callable[[Situation], Names]


class LineReader:
    def __init__(self, dialect: Dialect, situation: Situation, budget: Budget) -> None:
        self._dialect, self._situation, self._budget = dialect, situation, budget
        self._vocabulary = dialect.grammar.vocabulary
        self._names = dialect.names(situation)
        self._spare = budget.left * 2 // 3
        self._verdicts: dict[str, Verdict] = {}
        self._roles: dict[str, Role] = {}
        self._looks = 0
        self._knows = cache(self._is_known)
        self._starting = cache(lambda words: self._vocabulary.starting(map(fold, words)))

    @property
    def pending(self) -> int:
        """How many orders the writer's last receipt listed."""
        return len(self._situation.plan)

    def spend(self, steps: int) -> None:
        self._budget.spend(steps)

    def verdict(self, text: str) -> Verdict:
        """What a line says, once it is tidy and without its bullet."""
        if text not in self._verdicts:
            self._verdicts[text] = self._read(text)
        return self._verdicts[text]

    @property
    def is_hurried(self) -> bool:
        """Whether it has done all the work that prose and chat may take."""
        return self._budget.left < self._spare

    def skim(self, texts: Sequence[str]) -> Skim:
        return Skim(texts, self._vocabulary, self._names)

    def role(self, text: str) -> Role:
        """What a line inside prose is. Most are told apart without being parsed."""
        self._looks += 1
        self._budget.spend(_HURRIED_LOOK if self.is_hurried else self._looks % _LOOKS_PER_STEP == 0)
        if (role := self._roles.get(text)) is None:
            role = self._roles[text] = self._role(text)
        return role

    def _role(self, text: str) -> Role:
        words = letters(text[:LONGEST_COMMAND].partition(":")[0])
        starts = self._starting(tuple(words[:_OPENING_WORDS]))
        if "POSTSCRIPT" in starts:
            return Role.POSTSCRIPT
        if "THE_END" in starts and self._vocabulary.is_phrase("THE_END", map(fold, letters(text))):
            return Role.END
        opens = not starts.isdisjoint(OPENERS)
        if not words or (len(text) > LONGEST_COMMAND and not opens):
            return Role.PROSE
        # A command's free names are capitalised or follow a colon, and it may have one typo.
        strange = list(filterfalse(self._knows, words))
        if sum(map(str.islower, strange)) > 1:
            return Role.PROSE
        if self.is_hurried and not (opens and ":" in text):
            # With no work left to tell, it is safer to suspect a line than to pass it on.
            return Role.PROSE if strange or len(words) < 2 else Role.CHANGE
        return _role_of(self.verdict(undecorated(tidy(text))), text)

    def story_title(self, subject: str) -> str | None:
        """The title, maybe empty, if a subject says that its mail is a story."""
        subject = tidy(subject)[:LONGEST_COMMAND]
        if "STORY" not in self._starts(subject):
            return None
        for each in self.verdict(subject).understood:
            if isinstance(each.command, Story):
                return each.command.title
        return subject.partition(" ")[2].strip(" :-–—")

    def is_courtesy(self, text: str) -> bool:
        """Whether a line is blank, a greeting or a signature."""
        if len(words := letters(text[:LONGEST_COMMAND])) <= 2 and all(map(str.istitle, words)):
            return True
        verdict = self.verdict(undecorated(tidy(text)))
        return verdict.clean and not verdict.understood

    def continues(self, text: str, verdict: Verdict) -> bool:
        """Whether a line that is no command by itself starts like the rest of one."""
        starts = self._starts(text)
        return (
            not (verdict.whole or verdict.bearing.denies)
            and "LINK" in starts
            and self._is_topical(text)
        )

    def _is_topical(self, text: str) -> bool:
        words = text[:LONGEST_COMMAND].split()
        return len(words) <= _MANY_UNKNOWN and any(
            word[0].isdigit() or (len(word) > 3 and self._names.knows(fold(word.strip(".,"))))
            for word in words
        )

    def _starts(self, text: str) -> set[str]:
        """The terminals that a line's first words may be."""
        return self._starting(tuple(letters(text[:_OPENING])))

    def _is_known(self, word: str) -> bool:
        key = fold(word)
        return self._vocabulary.knows(key) or self._names.knows(key)

    def _read(self, text: str) -> Verdict:
        if self.is_hurried and self._is_prose(text):
            return Verdict(chat=True, whole=False)
        line = Lattice(text, self._vocabulary, self._names)
        self._budget.spend(line.size + 4 * sum(line.strange))
        dialect = self._dialect
        coverer = Coverer(line, dialect.grammar, dialect.builders, self._situation, self._budget)
        verdict = Judge(line, coverer.covers(), self._situation).verdict()
        verdict.unread = [_without_delegated(each) for each in verdict.unread]
        match [each.command for each in verdict.understood]:
            case [*_, Delegated(seat=seat, text=orders)]:
                return self._on_behalf(verdict, seat, orders)
        return verdict

    def _is_prose(self, text: str) -> bool:
        words = letters(text[:LONGEST_COMMAND].partition(":")[0])
        strange = sum(not self._knows(word) for word in words)
        return strange >= min(_MANY_UNKNOWN, len(words) / 2) and ":" not in text[:_OPENING]

    def _on_behalf(self, outer: Verdict, seat: Seat, text: str) -> Verdict:
        """Read the rest of a line as if a player had written it."""
        *before, whole = outer.understood
        his = replace(self._situation, writer=seat, plan=(), is_deputy=False)
        # A player cannot speak for another.
        builders = {**self._dialect.builders}
        del builders["on_behalf"]
        reader = LineReader(replace(self._dialect, builders=builders), his, self._budget)
        inner = reader.verdict(undecorated(text))

        def wrapped(commands: tuple[Command, ...]) -> tuple[Command, ...]:
            return tuple(OnBehalf(seat=seat, command=each) for each in commands)

        understood = [
            replace(
                each,
                command=OnBehalf(seat=seat, command=each.command),
                typed=whole.typed,
                adds=each.adds or whole.adds,
                corrections=whole.corrections + each.corrections,
                reason=each.reason or whole.reason,
            )
            for each in inner.understood
        ]
        unread_lines = [
            replace(
                each,
                typed=whole.typed,
                guesses=wrapped(each.guesses),
                examples=wrapped(each.examples),
                stand_ins=wrapped(each.stand_ins),
            )
            for each in inner.unread
        ]
        if not understood and not unread_lines:
            unread_lines = [Unread(rows=(), typed=whole.typed, problem=problems.NotUnderstood())]
        return replace(inner, understood=before + understood, unread=outer.unread + unread_lines)


def _role_of(verdict: Verdict, text: str) -> Role:
    if not verdict.whole:
        return Role.PROSE
    commands = [each.command for each in verdict.understood]
    offered = [command for each in verdict.unread for command in each.readings]
    for command in commands + offered:
        if isinstance(command, Story | Message | Announce):
            if verdict.ends_in_free_text and ":" not in text:
                return Role.PROSE
            return Role.STORY if isinstance(command, Story) else Role.MESSAGE
    changes = any(not isinstance(each, Query | Yes | No | Wait) for each in commands)
    if changes or (verdict.pointed and verdict.unread):
        return Role.CHANGE
    asks = any(isinstance(each, Query) for each in commands) and not verdict.ends_in_free_text
    return Role.QUERY if asks and "?" not in text else Role.PROSE


def _without_delegated(unread: Unread) -> Unread:
    return replace(
        unread,
        guesses=tuple(each for each in unread.guesses if not isinstance(each, Delegated)),
        examples=tuple(each for each in unread.examples if not isinstance(each, Delegated)),
        stand_ins=tuple(each for each in unread.stand_ins if not isinstance(each, Delegated)),
    )
