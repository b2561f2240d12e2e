"""How the words of a line that are no command bear on the commands before and after it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.games.contract import Command, Seat
from pbem.orders.lattice import HEDGES, Edge
from pbem.orders.pieces import Piece
from pbem.orders.sentences import CHANGES, DENIALS, SHORT, Sentence
from pbem.orders.vocabulary import Fit


@dataclass(frozen=True)
class Subject:
    """The commands that some words speak of: those of certain kinds that have certain names."""

    # Empty for any kind.
    kinds: frozenset[type[Command]] = frozenset()
    names: frozenset[str] = frozenset()
    # If there are any, one of these names is needed too.
    among: frozenset[object] = frozenset()
    # Only those that have an amount.
    counted: bool = False

    @classmethod
    def of(cls, piece: Piece) -> "Subject":
        kinds = frozenset(map(type, piece.readings))
        return cls(kinds, frozenset(e.value for e in piece.arguments if isinstance(e.value, str)))

    def fits(self, command: Command) -> bool:
        if self.kinds and type(command) not in self.kinds:
            return False
        leaves = list(_leaves(command.model_dump()))
        if self.counted and not any(type(leaf) is int and leaf for leaf in leaves):
            return False
        return self.names <= set(leaves) and not (self.among and self.among.isdisjoint(leaves))


@dataclass(frozen=True)
class Bearing:
    # It takes back, corrects or sets a condition on the line before it.
    retracts: bool = False
    # What it denies or takes back, wherever that is in the mail.
    denies: tuple[Subject, ...] = ()
    # It corrects an order above it, and so is not the rest of one.
    amends: bool = False
    # It takes back all that the mail has said so far.
    disowns: bool = False
    # It puts the lines under it in doubt.
    governs: bool = False
    # It presents the lines next to it as someone else's, or as those of another time.
    quotes: bool = False


def bearing_of(sentences: Sequence[Sentence], writer: Seat, *, gives_commands: bool) -> Bearing:
    """The bearing of a line that has gaps."""
    line = sentences[0].line
    gaps = [gap for sentence in sentences for gap in sentence.gaps]
    hedges = {gap.type for gap in gaps} & HEDGES
    if line.text.endswith(":") and not gives_commands:
        players = {e.value for gap in gaps for e in line.edges[gap.start] if e.type == "PLAYER"}
        quotes = any(sentence.mentions(("QUOTING",)) for sentence in sentences)
        return Bearing(governs=bool(hedges or quotes or players - {writer}))
    denies = tuple(subject for sentence in sentences for subject in denied(sentence))
    disowns = any(map(_disowns, sentences))
    if gives_commands:
        return Bearing(denies=denies, disowns=disowns)
    opens = not any(piece.start < gaps[0].start for piece in sentences[0].attempts)
    lone = opens and len(gaps) <= SHORT and not any(sentence.pointed for sentence in sentences)
    only_hedge = len(gaps) == 1 and bool(hedges) and not sentences[0].pieces
    # "Si me atacan", "El turno pasado" and "Este turno no" lead on, even with no colon.
    leads_on = only_hedge or _breaks_off(sentences[-1]) or (lone and gaps[0].type == "CONDITION")
    trails = only_hedge and line.text[0].islower()
    takes_back = gaps[0].type == "RETRACTION" and not sentences[0].question
    vague = not any(sentence.attempts for sentence in sentences) or gaps[0].type == "CONDITION"
    quotes = sentences[-1].quotes
    return Bearing(
        retracts=takes_back or trails or (lone and vague and _qualifies(sentences[0], gaps)),
        denies=denies,
        disowns=disowns,
        governs=quotes or (leads_on and not line.text.endswith((".", "!", "?"))),
        quotes=quotes,
    )


def denied(sentence: Sentence) -> Iterator[Subject]:
    """What a sentence denies, takes back, puts off or amends."""
    if sentence.question or not sentence.gaps:
        return
    denial = not sentence.hedges.isdisjoint(("RETRACTION", *DENIALS))
    puts_off = not sentence.hedges.isdisjoint(("CONDITION", "OTHER_TIME"))
    withdraws = sentence.mentions(("CANCEL", "RETRACTION", "LEAVING"))
    short = len(sentence.gaps) <= SHORT
    for piece in sentence.pieces:
        recalled = sentence.line.has_article(piece.start) and (puts_off or withdraws)
        if piece.is_a(*CHANGES) and (denial or recalled):
            yield Subject.of(piece)
            for player in (edge for edge in piece.edges if edge.type == "PLAYER"):
                yield from _his_holdings(player, sentence, Subject.of(piece).kinds)
    amends = short and any("NUMBER" in sentence.line.types[gap.start] for gap in sentence.gaps)
    doubts = denial or amends or puts_off or (short and sentence.mentions(("THE_MATTER",)))
    for name in loose_names(sentence):
        # Players are talked about all the time, so less of that talk bears on an order.
        if withdraws or (denial and short if name.type == "PLAYER" else doubts):
            yield Subject(names=frozenset({name.value}))
        if withdraws and name.type == "PLAYER":
            yield from _his_holdings(name, sentence)


def _his_holdings(
    player: Edge, sentence: Sentence, kinds: frozenset[type[Command]] = frozenset()
) -> Iterator[Subject]:
    """An order against what a player holds does not name him."""
    if holdings := sentence.line.names.holdings(player.value):
        yield Subject(kinds, among=holdings)


def loose_names(sentence: Sentence) -> Iterator[Edge]:
    """The names, even misspelt, that are no part of an attempt at a command."""
    line = sentence.line
    used = {at for piece in sentence.attempts for at in range(piece.start, piece.end)}
    for at in range(sentence.steps[0].start, sentence.steps[-1].end):
        for edge in line.edges[at]:
            named = edge.type in line.names.terminals and isinstance(edge.value, str)
            if named and at not in used and edge.fit <= Fit.TYPO:
                yield edge


def _disowns(sentence: Sentence) -> bool:
    if not sentence.gaps or sentence.question:
        return False
    # "La primera no" counts lines in a way that cannot be checked.
    denial = not sentence.hedges.isdisjoint(("RETRACTION", *DENIALS))
    if (
        denial
        and len(sentence.gaps) <= 2
        and not sentence.pieces
        and sentence.mentions(("ORDINAL",))
    ):
        return True
    return sentence.mentions(("DISOWNING",)) or (
        sentence.quotes and sentence.mentions(("BACK_POINTER",))
    )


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
