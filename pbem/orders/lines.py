"""Reads single lines for one mail, within that mail's budget of work."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace

from pbem.games.contract import Command, Order, Seat
from pbem.orders import problems
from pbem.orders.commands import Story
from pbem.orders.cover import Coverer
from pbem.orders.forms import Builder
from pbem.orders.grammar import Budget, Grammar
from pbem.orders.lattice import Lattice
from pbem.orders.master import OnBehalf
from pbem.orders.master_forms import Delegated
from pbem.orders.names import Names
from pbem.orders.reading import Situation, Unread
from pbem.orders.sentences import Judge, Verdict
from pbem.orders.words import fold, letters, tidy, undecorated

# No command is longer than this, its free text aside.
_LONGEST_COMMAND = 200
# A line with so many unknown words is read closely only while there is work to spare.
_MANY_UNKNOWN = 6
# What starts a line can be told from so many of its characters.
_OPENING = 40


@dataclass(frozen=True)
class Dialect:
    """The parts of a language that reading needs."""

    grammar: Grammar
    builders: Mapping[str, Builder]
    names: Callable[[Situation], Names]
    told: Callable[[Order], Order]


class LineReader:
    def __init__(self, dialect: Dialect, situation: Situation, budget: Budget) -> None:
        self._dialect, self._situation, self._budget = dialect, situation, budget
        self._vocabulary = dialect.grammar.vocabulary
        self._names = dialect.names(situation)
        self._spare = budget.left // 2
        self._verdicts: dict[str, Verdict] = {}
        self.told = dialect.told

    def verdict(self, text: str) -> Verdict:
        """What a line says, once it is tidy and without its bullet."""
        if text not in self._verdicts:
            self._verdicts[text] = self._read(text)
        return self._verdicts[text]

    def glance(self, text: str) -> Verdict | None:
        """The verdict on a line of prose, unless it is plainly no command."""
        if len(text) > _LONGEST_COMMAND or not (words := letters(text)):
            return None
        # A command's free names are capitalised or follow a colon, and it may have one typo.
        strange = 0
        for word in letters(text.partition(":")[0]) if ":" in text else words:
            strange += word.islower() and not self._knows(word)
            if strange > 1:
                return None
        if self._budget.left < self._spare and (strange or not self._knows(words[0])):
            return None
        return self.verdict(undecorated(tidy(text)))

    def opens_prose(self, text: str, kinds: tuple[type[Command], ...]) -> bool:
        """Whether a line inside prose starts another story or message."""
        if self._starts(text).isdisjoint(("STORY", "MESSAGE", "ANNOUNCE", "TELL")):
            return False
        verdict = self.verdict(undecorated(tidy(text)))
        commands = [each.command for each in verdict.understood]
        commands += [command for each in verdict.unread for command in each.examples]
        marked = ":" in text or not verdict.ends_in_free_text
        return verdict.whole and marked and any(isinstance(each, kinds) for each in commands)

    def story_title(self, subject: str) -> str | None:
        """The title, maybe empty, if a subject says that its mail is a story."""
        subject = tidy(subject)[:_LONGEST_COMMAND]
        if "STORY" not in self._starts(subject):
            return None
        for each in self.verdict(subject).understood:
            if isinstance(each.command, Story):
                return each.command.title
        return subject.partition(" ")[2].strip(" :-–—")

    def is_the_end(self, text: str) -> bool:
        if len(text) > _OPENING:
            return False
        return self._vocabulary.is_phrase("THE_END", [fold(word) for word in letters(text)])

    def is_postscript(self, text: str) -> bool:
        return "POSTSCRIPT" in self._starts(text)

    def is_courtesy(self, text: str) -> bool:
        """Whether a line is blank, a greeting or a signature."""
        if len(words := letters(text[:_LONGEST_COMMAND])) <= 2 and all(map(str.istitle, words)):
            return True
        verdict = self.glance(text)
        return verdict is not None and verdict.clean and not verdict.understood

    def continues(self, text: str, verdict: Verdict) -> bool:
        """Whether a line that is no command by itself starts like the rest of one."""
        starts = self._starts(text)
        return not verdict.whole and "LINK" in starts and self._is_topical(text)

    def _is_topical(self, text: str) -> bool:
        words = text[:_LONGEST_COMMAND].split()
        return len(words) <= _MANY_UNKNOWN and any(
            word[0].isdigit() or (len(word) > 3 and self._names.knows(fold(word.strip(".,"))))
            for word in words
        )

    def _starts(self, text: str) -> set[str]:
        """The terminals that a line's first words may be."""
        return self._vocabulary.starting(fold(word) for word in letters(text[:_OPENING]))

    def _knows(self, word: str) -> bool:
        key = fold(word)
        return self._vocabulary.knows(key) or self._names.knows(key)

    def _read(self, text: str) -> Verdict:
        if self._budget.left < self._spare and self._is_prose(text):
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
        words = letters(text[:_LONGEST_COMMAND].partition(":")[0])
        strange = sum(not self._knows(word) for word in words)
        return strange >= min(_MANY_UNKNOWN, len(words) / 2) and ":" not in text[:_OPENING]

    def _on_behalf(self, outer: Verdict, seat: Seat, text: str) -> Verdict:
        """Read the rest of a line as if a player had written it."""
        *before, whole = outer.understood
        his = replace(self._situation, writer=seat, plan=())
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
            )
            for each in inner.unread
        ]
        if not understood and not unread_lines:
            unread_lines = [Unread(rows=(), typed=whole.typed, problem=problems.NotUnderstood())]
        return replace(inner, understood=before + understood, unread=outer.unread + unread_lines)


def _without_delegated(unread: Unread) -> Unread:
    return replace(
        unread,
        guesses=tuple(each for each in unread.guesses if not isinstance(each, Delegated)),
        examples=tuple(each for each in unread.examples if not isinstance(each, Delegated)),
    )
