"""A run of words read as one command, or as an attempt at one."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import pairwise
from typing import Any

from pbem.games.contract import MASTER, Command, Override, Query
from pbem.orders import problems
from pbem.orders.forms import Builder, Doubt, Form, Misfit
from pbem.orders.lattice import FREE, QUOTED, UNSURE, Edge, Lattice
from pbem.orders.reading import Correction, Situation
from pbem.orders.vocabulary import Fit, homophones

# What a reading of a line pays for each thing that it assumes. The cheapest reading wins.
GAP = 10**13
UNSURE_NAME = 10**12
UNKNOWN_NAME = 10**11
OTHER_MOOD = 10**10
NAME_WORD = 2 * 10**7
TYPO = 3 * 10**7
NO_SEPARATOR = 10**6
COMMAND = 10**4
INNER_COMMA = 200
SKIPPED_WORD = 2
FREE_WORD = 1
QUOTED_NAME = -1

_LINKS = ("TO", "IN", "OF", "WITH", "FOR", "MEANT_FOR")
_MOST_TIMES = 10
# How like a known name an unknown one must be, from 0 to 1, for that name to be offered.
_NEAR_MISS = 0.65


@dataclass(frozen=True)
class Piece:
    rule: str
    start: int
    end: int
    edges: tuple[Edge, ...]
    cost: int
    # It has either commands or a doubt.
    commands: tuple[Command, ...] = ()
    doubt: Doubt | None = None

    @property
    def fit(self) -> Fit:
        return max(edge.fit for edge in self.edges)

    @property
    def guesses(self) -> tuple[Command, ...]:
        return self.doubt.guesses if self.doubt else self.commands

    @property
    def examples(self) -> tuple[Command, ...]:
        return self.doubt.examples if self.doubt else ()

    @property
    def stand_ins(self) -> tuple[Command, ...]:
        return self.doubt.stand_ins if self.doubt else ()

    @property
    def readings(self) -> tuple[Command, ...]:
        """Commands of every kind that it may be."""
        return self.guesses + self.examples + self.stand_ins

    @property
    def meaning(self) -> object:
        # Two names of one thing may word the same doubt differently.
        return self.doubt and self.doubt.problem.kind, self.guesses, self.examples, self.stand_ins

    @property
    def arguments(self) -> list[Edge]:
        """Its numbers and known names."""
        return [
            edge
            for edge in self.edges
            if edge.value is not None and edge.type not in FREE and edge.fit is not Fit.UNKNOWN
        ]

    @property
    def given(self) -> list[Any]:
        """The values that its writer chose, and not a builder in want of an example."""
        offered = bool(self.guesses + self.examples)
        return [e.value for e in self.edges if offered or e.fit is not Fit.UNKNOWN]

    def is_a(self, *kinds: type[Command]) -> bool:
        return _any_of(tuple(map(type, self.readings)), kinds)

    def corrections(self, line: Lattice) -> tuple[Correction, ...]:
        return tuple(
            Correction(line.typed(edge.start, edge.end), edge.meant)
            for edge in self.edges
            if edge.fit is Fit.TYPO
        )


# Asking pydantic's classes this is slow.
@lru_cache(maxsize=1024)
def _any_of(classes: tuple[type, ...], kinds: tuple[type[Command], ...]) -> bool:
    return any(issubclass(each, kinds) for each in classes)


def build(form: Form, builder: Builder, line: Lattice, situation: Situation) -> Piece | None:
    """What a parse means, if anything."""
    edges = tuple(form.edges())
    unknown = [edge for edge in edges if edge.fit is Fit.UNKNOWN]
    # Any chat would fit a rule if it could be made of unknown names.
    if len(unknown) > 1 or edges[0] in unknown:
        return None
    commands: tuple[Command, ...] = ()
    doubt = None
    try:
        built = builder(form, situation)
        commands = _repeated((built,) if isinstance(built, Command) else tuple(built), form)
    except Misfit:
        return None
    except Doubt as raised:
        doubt = raised.with_traceback(None)
    doubt = next(_doubts(form, edges, line, commands, doubt), doubt)
    if doubt and not doubt.guesses and _is_small_talk(edges, line):
        return None
    # A player's "C3 es precioso" is not the master's "C3 es colina" with a wrong name.
    presides = situation.writer == MASTER or situation.is_deputy
    if unknown and not presides and doubt and any(isinstance(e, Override) for e in doubt.stand_ins):
        return None
    cost = COMMAND + sum(_cost(edge, line) for edge in edges) + _skipping(edges, line)
    start, end = edges[0].start, edges[-1].end
    return Piece(form.rule, start, end, edges, cost, () if doubt else commands, doubt)


def _is_small_talk(edges: tuple[Edge, ...], line: Lattice) -> bool:
    """An everyday verb with nothing of the game after it: "llevo el postre"."""
    verb, *rest = edges
    everyday = any(e.type == "EVERYDAY" and e.end == verb.end for e in line.edges[verb.start])
    return everyday and all(
        line.words[edge.start].text.isalpha() and (edge.fit is Fit.UNKNOWN or edge.type in _LINKS)
        for edge in rest
    )


def _repeated(commands: tuple[Command, ...], form: Form) -> tuple[Command, ...]:
    times: int = form.get("times", 1)
    if not 1 <= times <= _MOST_TIMES:
        raise Doubt(problems.BadAmount(least=1, most=_MOST_TIMES), examples=commands)
    return commands * times


def _doubts(
    form: Form,
    edges: tuple[Edge, ...],
    line: Lattice,
    commands: tuple[Command, ...],
    doubt: Doubt | None,
) -> Iterator[Doubt]:
    """What is wrong with how the words were written, whatever the rule."""
    if doubt and doubt.stand_ins:
        return
    guesses, examples = (doubt.guesses, doubt.examples) if doubt else (commands, ())
    for edge in edges:
        if edge.type == "NAME" and edge.meant == UNSURE:
            yield Doubt(problems.UnsureName(typed=edge.value), guesses=guesses, examples=examples)
    for edge in sorted(edges, key=lambda each: -each.fit):
        if edge.fit < Fit.TYPO:
            return
        typed = line.typed(edge.start, edge.end)
        if edge.fit is Fit.UNKNOWN:
            nearest = line.names.nearest(edge.type, typed)
            unknown = problems.UnknownName(typed=typed, nearest=tuple(n.text for n, _ in nearest))
            match sum(likeness >= _NEAR_MISS for _, likeness in nearest):
                case 0:
                    yield Doubt(unknown, stand_ins=guesses + examples)
                case 1:
                    yield Doubt(unknown, guesses=guesses, examples=examples)
                case _:
                    yield Doubt(unknown, examples=guesses + examples)
        elif doubt:
            return
        elif edge.fit >= Fit.DOUBTFUL:
            yield Doubt(problems.OtherTense(verb=typed), guesses=guesses)
        elif edge in form.within("victim"):
            yield Doubt(problems.UnsureTarget(typed=typed, meant=edge.meant), guesses=guesses)
        elif len(edges) == 1 and not (
            isinstance(guesses[0], Query) or homophones(typed, edge.meant)
        ):
            yield Doubt(problems.UnsureWord(typed=typed, meant=edge.meant), guesses=guesses)


def _cost(edge: Edge, line: Lattice) -> int:
    size = edge.end - edge.start
    if edge.type == "NAME":
        if edge.meant:
            return QUOTED_NAME if edge.meant == QUOTED else UNSURE_NAME
        # A capitalised word just before it is more likely its first word than a keyword.
        cut = edge.start > 1 and line.words[edge.start - 1].text.istitle()
        return NAME_WORD * (size + 3 * cut)
    if edge.type in FREE:
        return FREE_WORD * size
    match edge.fit:
        case Fit.UNKNOWN:
            return UNKNOWN_NAME
        case Fit.DOUBTFUL | Fit.TALK:
            return OTHER_MOOD * edge.fit
        case Fit.TYPO:
            return TYPO
        case _:
            return 0


def _skipping(edges: tuple[Edge, ...], line: Lattice) -> int:
    between = (at for this, following in pairwise(edges) for at in range(this.end, following.start))
    return sum(
        INNER_COMMA if "COMMA" in line.types[at] else SKIPPED_WORD * (not line.is_mark(at))
        for at in between
    )
