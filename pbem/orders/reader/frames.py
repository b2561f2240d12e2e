"""What a builder is given to make commands of an order's slots, and how it says that it cannot."""

from collections.abc import Callable, Sequence
from typing import Any, TypeVar

from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.reader.clauses import Clause, Fill
from pbem.orders.reader.free_text import FREE
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.stance import INFERRED, STATED, Judgement, doubtful, weakest
from pbem.orders.reader.tokens import ENDS, PUNCTUATION, Token
from pbem.orders.reading import BLANK, Problem, Situation

C = TypeVar("C", bound=Command)

# How many words back a pronoun may reach.
_RECALL = 60
_MOST_TIMES = 10


class Misfit(Exception):
    """The words fit the order's slots but cannot mean it, so they are no attempt at it."""


class Unclear(Exception):
    """The words are an attempt at the order, and have no one likely reading."""

    def __init__(
        self, problem: Problem, choices: Sequence[Command] = (), form: Command | None = None
    ) -> None:
        self.problem, self.choices, self.form = problem, tuple(choices), form


class Frame:
    """One order's filled slots, with the context that may supply the rest."""

    def __init__(
        self,
        clause: Clause,
        text: Text,
        situation: Situation,
        earlier: Sequence[Command],
        fallbacks: Sequence[Clause] = (),
    ) -> None:
        self.clause, self.text, self.situation = clause, text, situation
        # The commands of this mail that come before it.
        self.earlier, self._fallbacks = earlier, fallbacks
        self.judgement: Judgement = STATED
        # It repeats what is already so, as a sheet does. Beside real orders it is left out.
        self.background = False

    def fills(self, slot: str) -> list[Fill]:
        return [fill for fill in self.clause.fills if fill.slot == slot]

    def has(self, name: str) -> bool:
        """Whether a slot is filled, or a terminal is among the words of the order."""
        return name in self.clause.kinds or any(
            fill.slot == name or any(self.text.starts(t.start, (name,)) for t in fill.tokens)
            for fill in self.clause.fills
        )

    def all(self, slot: str, kind: str = "") -> list[Any]:
        """The values in a slot, or only those of one terminal."""
        tokens = (token for fill in self.fills(slot) for token in fill.tokens)
        return [t.value for t in tokens if t.value is not None and kind in ("", t.kind)]

    def get(self, slot: str, default: Any = None, kind: str = "") -> Any:
        return next(reversed(self.all(slot, kind)), default)

    def kept(self, slot: str) -> list[Any]:
        """The values in a slot, each once, but for any that he goes on to swap for another."""
        cues = self.text.cues[self.clause.start : self.clause.end]
        after = (self.text.cues[cue.end :][:1] for cue in cues if cue.is_a("INSTEAD_OF"))
        swapped = {cue.content.value for each in after for cue in each if cue.content}
        return [value for value in dict.fromkeys(self.all(slot)) if value not in swapped]

    def new_name(self, slot: str) -> str | None:
        for token in (t for fill in self.fills(slot) for t in fill.tokens if t.kind in FREE):
            if token.weak:
                self.doubt(problems.UnsureName(typed=str(token.value)))
            return str(token.value)
        return None

    def is_quoted(self, slot: str) -> bool:
        ends = (self.text.words[fill.end - 1].end for fill in self.fills(slot))
        return any(left < end <= right for end in ends for left, right in self.text.quoted)

    @property
    def alternatives(self) -> list["Frame"]:
        """This frame, and then one for each of its fallbacks."""
        others = (Frame(each, self.text, self.situation, self.earlier) for each in self._fallbacks)
        return [self, *others]

    def absorb(self, alternatives: Sequence["Frame"]) -> None:
        """Be no surer than the least sure of its alternatives."""
        self.judgement = weakest(*(each.judgement for each in alternatives))

    def times(self, slot: str) -> int:
        """How many times a slot says that the order is given."""
        if not 1 <= (times := int(self.get(slot, 1))) <= _MOST_TIMES:
            raise Unclear(problems.BadAmount(least=1, most=_MOST_TIMES))
        return times

    @property
    def is_formal(self) -> bool:
        """Whether it goes by the name that it has in a canonical line."""
        head, order = self.clause.head, self.clause.order
        if head is None or order is None or self.clause.free or not self.is_a_line:
            return self.has("nouns")
        return self.has("nouns") or self.text.starts(head.start, (order.terminal("nouns"),))

    @property
    def is_scattered(self) -> bool:
        """Whether its slots were picked out from among other words."""
        taken = sum(fill.end - fill.start for fill in self.clause.fills)
        taken += sum(cue.end - cue.start for cue in self.clause.extra)
        return taken < self.clause.end - self.clause.start

    @property
    def is_exclaimed(self) -> bool:
        return [word.key for word in self.text.words[self.clause.end :][:1]] == ["!"]

    @property
    def is_a_line(self) -> bool:
        """Whether the order starts a line, or follows a colon, and ends its sentence."""
        text, first = self.text, self.clause.fills[0].start
        idle = ("COURTESY", "YES", "COMMA", "STOP")
        before = (cue for cue in reversed(text.cues[:first]) if not cue.is_a(*idle))
        opens = next(before, None)
        closes = self.clause.end == len(text) or text.starts(self.clause.end, ENDS)
        return closes and (opens is None or opens.is_a("NEWLINE", "PARAGRAPH", "BULLET", "COLON"))

    def mentions(self, kind: str) -> bool:
        """Whether a terminal is among the words that a pronoun of the order may stand for."""
        before = range(max(self.clause.start - _RECALL, 0), self.clause.end)
        return any(self.text.starts(at, (kind,)) for at in before)

    def names_before(self, kind: str) -> set[object]:
        """The names of one kind that a pronoun of the order may stand for."""
        before = self.text.tokens[max(self.clause.start - _RECALL, 0) : self.clause.start]
        return {token.value for each in before for token in each if token.kind == kind}

    def last_new_name(self) -> str | None:
        """The last capitalised name before the order that is none of the match's."""
        words, cues = self.text.words, self.text.cues
        before = reversed(range(max(self.clause.start - _RECALL, 0), self.clause.start))
        found = [at for at in before if words[at].text.istitle() and not cues[at].kinds]
        run = [at for index, at in enumerate(found) if at == found[0] - index]
        if not run:
            return None
        name = self.text.typed(run[-1], run[0] + 1)
        # A capital that starts a sentence need not be a name's.
        named = [at for at in found if at and not self.text.starts(at - 1, ENDS)]
        if named == run:
            self.infer()
        else:
            self.doubt(problems.UnsureName(typed=name))
        return name

    def infer(self) -> None:
        self.judgement = weakest(self.judgement, INFERRED)

    def doubt(self, problem: Problem) -> None:
        """Have the commands proposed instead of obeyed."""
        self.judgement = weakest(self.judgement, doubtful(problem))

    def recall(self, *kinds: str, but: object = None) -> Token | None:
        """The last name of some kinds before the order, unless it names something unknown."""
        if self.unknown and not self.clause.has_pronoun:
            return None
        start = (self.clause.head or self.clause.fills[0]).start
        found: Token | None = None
        for at in reversed(range(max(start - _RECALL, 0), start)):
            # With no pronoun, only its own line can be meant.
            if self.text.starts(at, ("NEWLINE", "PARAGRAPH")) and not self.clause.has_pronoun:
                break
            fitting = (t for t in self.text.tokens[at] if t.kind in kinds and t.value != but)
            token = next((t for t in fitting if not t.weak or t.end > t.start + 1), None)
            if found and token and token.kind == found.kind and token.value != found.value:
                self.doubt(problems.Ambiguous())
            if found and (found.start - at > 2 or self.text.starts(at, PUNCTUATION)):
                break
            found = found or token
        if found and not self._is_sole_pick(found, but):
            self.infer()
        return found

    def _is_sole_pick(self, found: Token, but: object) -> bool:
        """Whether a pick's pronoun can stand for nothing else in the whole mail."""
        alike = (t for each in self.text.tokens for t in each if t.kind == found.kind)
        ranked = self.clause.order and self.clause.order.ranked and self.clause.has_pronoun
        return bool(ranked) and {token.value for token in alike} <= {found.value, but}

    @property
    def unknown(self) -> str:
        """The unknown words after the order's name, which may be a name that does not exist."""
        after = (self.clause.head or self.clause.fills[0]).end
        cues = [c for c in self.clause.free if c.start >= after and not (c.kinds or c.mood)]
        run = [cue for index, cue in enumerate(cues) if cue.start == cues[0].start + index]
        return self.text.typed(run[0].start, run[-1].end) if run else ""

    def make(self, kind: type[C], **fields: Any) -> C:
        """A command. If a field that it needs is BLANK, the writer is asked for that."""
        blank = [name for name, value in fields.items() if value is BLANK]
        if not blank:
            return kind(**fields)
        problem: Problem = problems.MissingAmount()
        if any(kind.model_fields[name].annotation is not int for name in blank):
            problem = self.missing_name()
        raise Unclear(problem, form=kind.model_construct(**fields))

    def missing_name(self) -> Problem:
        order = self.clause.order
        slots = [slot for need in self.clause.missing for slot in need.split("|")]
        kinds = {kind for slot in slots if order for kind in order.terminals_in(slot)}
        if self.unknown and (nearest := self.text.names.nearest(kinds, self.unknown)):
            return problems.UnknownName(typed=self.unknown, nearest=nearest)
        return problems.MissingTarget()


# It may raise `Misfit` or `Unclear`.
Builder = Callable[[Frame], Command | Sequence[Command]]


def always(command: type[Command]) -> Builder:
    """The builder of a command that has no arguments."""
    return lambda frame: command()
