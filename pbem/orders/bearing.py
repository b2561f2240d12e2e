"""How a line that gives no command bears on the commands before and after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.games.contract import Command, Order, Seat
from pbem.orders.lattice import HEDGES, Edge
from pbem.orders.pieces import Piece
from pbem.orders.sentences import DENIALS, SHORT, Sentence


@dataclass(frozen=True)
class Subject:
    """The commands that some words speak of: those of certain kinds that have certain names."""

    # Empty for any kind.
    kinds: frozenset[type[Command]] = frozenset()
    names: frozenset[str] = frozenset()

    @classmethod
    def of(cls, piece: Piece) -> "Subject":
        kinds = frozenset(map(type, piece.guesses + piece.examples))
        return cls(kinds, frozenset(e.value for e in piece.arguments if isinstance(e.value, str)))

    def fits(self, command: Command) -> bool:
        kind = not self.kinds or type(command) in self.kinds
        return kind and self.names <= set(_leaves(command.model_dump()))


@dataclass(frozen=True)
class Bearing:
    # It takes back, corrects or sets a condition on the line before it.
    retracts: bool = False
    # What it denies or takes back, wherever that is in the mail.
    denies: tuple[Subject, ...] = ()
    # It puts the lines under it in doubt.
    governs: bool = False


def bearing_of(sentences: Sequence[Sentence], writer: Seat) -> Bearing:
    """The bearing of a line that has gaps."""
    line = sentences[0].line
    gaps = [gap for sentence in sentences for gap in sentence.gaps]
    hedges = {gap.type for gap in gaps} & HEDGES
    if line.text.endswith(":"):
        players = {e.value for gap in gaps for e in line.edges[gap.start] if e.type == "PLAYER"}
        return Bearing(governs=bool(hedges or players - {writer}))
    denies = tuple(subject for sentence in sentences for subject in _denied(sentence))
    lone = len(gaps) <= SHORT and not any(sentence.pointed for sentence in sentences)
    only_hedge = len(gaps) == 1 and bool(hedges) and not sentences[0].pieces
    # "Si me atacan", "El turno pasado" and "Este turno no" lead on, even with no colon.
    leads_on = only_hedge or _breaks_off(sentences[-1]) or (lone and gaps[0].type == "CONDITION")
    trails = only_hedge and line.text[0].islower()
    takes_back = gaps[0].type == "RETRACTION" and not sentences[0].question
    vague = not denies or gaps[0].type == "CONDITION"
    return Bearing(
        retracts=takes_back or trails or (lone and vague and _qualifies(sentences[0], gaps)),
        denies=denies,
        governs=leads_on and not line.text.endswith((".", "!", "?")),
    )


def _denied(sentence: Sentence) -> Iterator[Subject]:
    if sentence.hedges.isdisjoint(("RETRACTION", *DENIALS)) or sentence.question:
        return
    if orders := [piece for piece in sentence.pieces if piece.is_a(Order)]:
        yield from map(Subject.of, orders)
    elif len(sentence.gaps) <= SHORT:
        line = sentence.line
        for gap in sentence.gaps:
            names = (
                e for e in line.edges[gap.start] if e.type != "PLAYER" and line.is_proper_name(e)
            )
            yield from (Subject(names=frozenset({name.value})) for name in names)


def _breaks_off(sentence: Sentence) -> bool:
    if not sentence.gaps or sentence.gaps[-1].type not in ("NEGATION", "CONDITION", "HEARSAY"):
        return False
    return all(piece.start < sentence.gaps[-1].start for piece in sentence.pieces)


def _qualifies(first: Sentence, gaps: list[Edge]) -> bool:
    line = first.line
    if any(gap.type == "RETRACTION" for gap in gaps):
        return True
    if gaps[0].type in ("CONDITION", *DENIALS):
        return first.topical or len(gaps) < 3
    # Little but a number, as in "perdón, con 3".
    number = any("NUMBER" in line.types[gap.start] for gap in gaps)
    return number and len(gaps) <= 3 and not any(line.strange)


def _leaves(value: object) -> Iterator[object]:
    if isinstance(value, dict | list | tuple):
        for each in value.values() if isinstance(value, dict) else value:
            yield from _leaves(each)
    else:
        yield value
