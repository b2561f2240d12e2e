"""A line that corrects its own mail without naming the order that it corrects."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.orders.bearing import Bearing, Subject, loose_names
from pbem.orders.commands import No, Wait
from pbem.orders.cover import Step
from pbem.orders.pieces import Piece
from pbem.orders.sentences import CHANGES, DENIALS, SHORT, Sentence


def amending(bearing: Bearing, sentence: Sentence) -> Bearing:
    """A line's bearing, given that its first sentence may be a correction: "perdón, con 3"."""
    marks = _marks(sentence)
    opening = [mark for mark in marks if all(p.start >= mark.start for p in sentence.pieces)]
    # A star before a bare name or number is how a chat message is corrected.
    starred = sentence.line.text.startswith("*") and not sentence.attempts
    if not (opening or starred or sentence.mentions(("INSTEAD",))):
        return bearing
    if sentence.question or sentence.mentions(("ADD",)):
        return bearing
    subjects = tuple(_subjects(sentence))
    refuses = any(_is_refusal(step) for step in sentence.steps)
    bare = len(sentence.gaps) <= 1 and not sentence.attempts[len(marks) :]
    owns_up = any("RETRACTION" in sentence.line.types[mark.start] for mark in opening)
    replaces = owns_up and not sentence.gaps and any(p.is_a(*CHANGES) for p in sentence.pieces)
    return replace(
        bearing,
        amends=bool(subjects),
        denies=bearing.denies + subjects,
        retracts=bearing.retracts or replaces or (refuses and (bare or _is_no(opening))),
    )


def is_restated(piece: Piece, sentences: list[Sentence]) -> bool:
    """Whether, further on in its line, a word of correction brings in another of its kind."""
    kind = Subject(Subject.of(piece).kinds)
    return piece.is_a(*CHANGES) and any(
        piece.end <= mark.start < other.start and any(map(kind.fits, other.guesses))
        for sentence in sentences
        for mark in _marks(sentence)
        for other in sentence.pieces
        if not sentence.mentions(("ADD",))
    )


def _marks(sentence: Sentence) -> list[Step]:
    edges = sentence.line.edges
    return [
        step
        for step in sentence.steps
        if (isinstance(step, Piece) and step.is_a(No, Wait))
        or any(e.type == "CORRECTING" and e.end == step.end for e in edges[step.start])
    ]


def _is_refusal(step: Step) -> bool:
    return step.is_a(No) if isinstance(step, Piece) else step.type in DENIALS


def _is_no(marks: list[Step]) -> bool:
    return any(isinstance(mark, Piece) and mark.is_a(No) for mark in marks)


def _subjects(sentence: Sentence) -> Iterator[Subject]:
    """Every order that it could replace: any of the same kind, or with such a name or an amount."""
    line = sentence.line
    if restated := [piece for piece in sentence.attempts if piece.is_a(*CHANGES)]:
        yield from (Subject(Subject.of(piece).kinds) for piece in restated)
    elif len(sentence.gaps) <= SHORT and not any(line.strange[gap.start] for gap in sentence.gaps):
        if any("NUMBER" in line.types[gap.start] for gap in sentence.gaps):
            yield Subject(counted=True)
        for terminal in {name.type for name in loose_names(sentence)}:
            yield Subject(among=line.names.values(terminal))
