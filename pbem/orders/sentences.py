"""A sentence of a covered line: its pieces, its gaps, and the hedges among them."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from pbem.games.contract import Order, Override, Query, Seat
from pbem.orders.commands import No, Yes
from pbem.orders.cover import GAPS, Cover, Step
from pbem.orders.lattice import HEDGES, Edge, Lattice
from pbem.orders.master import MasterCommand
from pbem.orders.pieces import Piece
from pbem.orders.vocabulary import Fit

# The commands that it is costly to obey by mistake.
CHANGES = (Order, Override, MasterCommand)
DENIALS = ("NEGATION", "CANCEL")
# A sentence with more gaps than this is prose, whatever verb it starts with.
SHORT = 8
# The terminals of `grammar/master.lark` that start a command.
_MASTERS_VERBS = frozenset(
    {"BEGIN", "RESOLVE", "PAUSE", "HALT", "RESUME", "FINISH", "EXTEND", "DEADLINE", "CHANGE"}
    | {"RULE", "ANNOUNCE", "REVIEW", "PUBLISH", "DIE", "UNDO", "REOPEN", "ADMIT", "REVEAL"}
    | {"INVITE", "SUBSTITUTE", "EXPEL", "TAKE_AWAY", "DEPUTY", "APPOINT", "GRANT", "DEDUCT"}
    | {"COMMANDING"}
)


class Sentence:
    def __init__(self, steps: Sequence[Step], line: Lattice, writer: Seat) -> None:
        self.steps, self.line, self._writer = steps, line, writer
        self.pieces = [step for step in steps if isinstance(step, Piece)]
        self.asides = [step for step in steps if isinstance(step, Edge)]
        self.gaps = [edge for edge in self.asides if edge.type in GAPS]
        self.hedges = {edge.type for edge in self.gaps} & HEDGES
        self.question = any(edge.type == "QUERY" for edge in self.asides)

    @property
    def typed(self) -> str:
        return self.line.typed(self.steps[0].start, self.steps[-1].end).rstrip(".")

    @cached_property
    def attempts(self) -> list[Piece]:
        """The pieces that are more than a keyword met by chance."""
        return [piece for piece in self.pieces if self._is_attempt(piece)]

    def _is_attempt(self, piece: Piece) -> bool:
        # "Si perdí" may be a yes that lacks its comma.
        assents = [gap.end for gap in self.gaps] == [piece.start] and piece.is_a(Order)
        assents = assents and piece.start == 1 and "YES" in self.line.types[0]
        first = assents or not any(gap.start < piece.start for gap in self.gaps)
        moods = {edge.fit for edge in piece.edges}
        reported = Fit.TALK in moods or (Fit.DOUBTFUL in moods and not first)
        if piece.is_a(Yes, No) or (reported and not self._is_his_wish):
            return False
        if self._is_remarked_on(piece.start, piece.end):
            return False
        known = len(piece.edges) > 1 and (piece.is_a(Order) and piece.fit < Fit.TYPO)
        if known or (piece.arguments and len(piece.edges) > 1):
            return True
        denied = any(hedge.type in DENIALS for hedge in self.hedges_over(piece))
        clause = self.line.is_mark(piece.start - 1) and self.line.is_mark(piece.end)
        opens = (
            (first or (clause and (len(piece.edges) > 1 or not piece.doubt)))
            and len(self.gaps) <= SHORT
            and piece.fit not in (Fit.TYPO, Fit.DOUBTFUL)
        )
        return (opens and not piece.is_a(Query)) or (denied and piece.is_a(Order))

    def _is_remarked_on(self, start: int, end: int) -> bool:
        """Whether some words are the subject of a remark: "la invasión fue un desastre"."""
        line = self.line
        noun = start > 0 and not line.types[start - 1].isdisjoint(("ARTICLE", "OWN"))
        rest = range(end, self.steps[-1].end)
        # A number or a name after it may be what the order should have said.
        amends = any(
            (edge.type in ("NUMBER", "REGRET") and edge.fit is Fit.EXACT)
            or line.is_proper_name(edge)
            for at in rest
            for edge in line.edges[at]
        )
        return noun and "REMARK" in line.types[end] and not amends

    @property
    def wants_something(self) -> bool:
        """Whether a clause starts by doing or wanting, and it is about what orders are about."""
        line = self.line
        if self.question or not 0 < len(self.gaps) <= SHORT or self.hedges:
            return False
        if not self.mentions(("THING",)):
            return False
        opens = True
        for step in self.steps:
            if opens and (
                "INTENT" in line.types[step.start] or line.may_give_a_command(step.start)
            ):
                return True
            if isinstance(step, Piece) or step.type in GAPS:
                opens = opens and "PRONOUN" in line.types[step.start]
            else:
                opens = opens or step.type in ("COMMA", "AND", "THEN")
        return False

    @property
    def _is_his_wish(self) -> bool:
        """Whether it has the writer's own troops for its subject: "que mis capítulos invadan"."""
        first = self.steps[0]
        if self.hedges:
            return False
        if not self.gaps:
            return isinstance(first, Piece) and first.edges[0].type == "NUMBER"
        return "WISH" in self.line.types[first.start] or any(
            edge.type == "PLAYER" and edge.value == self._writer
            for edge in self.line.edges[self.gaps[0].start]
        )

    def hedges_over(self, piece: Piece) -> list[Edge]:
        """The hedges between a piece and the comma, "then" or piece before it."""
        found: list[Edge] = []
        hedged = {gap.end for gap in self.gaps if gap.type in HEDGES}
        for step in reversed(self.steps[: self.steps.index(piece)]):
            if isinstance(step, Piece):
                if step.fit is not Fit.TALK:
                    break
            elif step.type in ("COMMA", "BAR") or (
                step.type == "THEN" and step.start not in hedged
            ):
                break
            elif step.type in HEDGES or (step.type == "COMMENT" and self._comments(step, piece)):
                found.append(step)
        return found

    def _comments(self, comment: Edge, piece: Piece) -> bool:
        """Whether a comment is about a piece, and not the reason for it: "me sobra 1$: defensa"."""
        types = self.line.types
        if any("COLON" in types[at] for at in range(comment.end, piece.end)):
            return False
        counts = piece.start == comment.end and piece.edges[0].type == "NUMBER"
        return counts or "LACKING" not in types[comment.start]

    def is_conditional(self, piece: Piece) -> bool:
        """Whether a condition bears on a piece that the words before it do not make mere talk."""
        if "CONDITION" not in self.hedges:
            return False
        over = self.hedges_over(piece)
        if over and over[-1].type == "ASKING" and over[-1] is self.gaps[0]:
            return False
        after = all(gap.start > piece.start for gap in self.gaps if gap.type == "CONDITION")
        told = any(
            h.type in ("HEARSAY", "COMMENT", "OTHER_TIME") and h.end == piece.start for h in over
        )
        return not (after and told) or self.line.gives_a_command(piece.start)

    def only_leads_up_to(self, piece: Piece) -> bool:
        """Whether the hedges over an order may be no more than a preamble: "mejor exploro"."""
        return self.line.gives_a_command(piece.start) and all(
            hedge.type == "COMMENT" or "PREAMBLE" in self.line.types[hedge.start]
            for hedge in self.hedges_over(piece)
        )

    def opens_a_command(self, *, presides: bool) -> bool:
        """Whether, greetings aside, it starts with an order's label or with a master's verb."""
        first = next((step for step in self.steps if step in self.gaps + self.pieces), None)
        if first is None or self.question:
            return False
        edges = [edge for edge in self.line.edges[first.start] if edge.fit < Fit.TALK]
        if any(edge.type == "LABEL" and "COLON" in self.line.types[edge.end] for edge in edges):
            return True
        if not presides or any(self._is_remarked_on(first.start, edge.end) for edge in edges):
            return False
        kinds = {edge.type for edge in edges}
        # "Dale" is passed over as a courtesy, and is a verb when a thing follows.
        if first.start and self.mentions(("THING",)):
            kinds |= self.line.types[first.start - 1] & {"GRANT"}
        return "IDIOM" not in kinds and not kinds.isdisjoint(_MASTERS_VERBS)

    def mentions(self, terminals: Sequence[str]) -> bool:
        """Whether any of some terminals is among its words."""
        return any(
            edge.type in terminals and edge.fit < Fit.TYPO
            for at in range(self.steps[0].start, self.steps[-1].end)
            for edge in self.line.edges[at]
        )

    @property
    def quotes(self) -> bool:
        """Whether it presents other text as someone's words, or as what is not to be done now."""
        if not self.gaps or not self.mentions(("QUOTING",)):
            return False
        return "QUOTING" in self.line.types[self.gaps[-1].start] or self.mentions(
            ("POINTER", "BACK_POINTER")
        )

    @property
    def pointed(self) -> bool:
        """Whether it has an attempt at a command with a name or number in it."""
        return any(piece.arguments for piece in self.attempts)

    @property
    def topical(self) -> bool:
        """Whether it speaks of the game."""
        return bool(self.pieces) or self.mentions(("NUMBER", *self.line.names.terminals))


def sentences_of(cover: Cover, line: Lattice, writer: Seat) -> Iterator[Sentence]:
    """The sentences of a line. Their closing marks go with them, and an opening one starts none."""
    start = 0
    for index, step in enumerate(cover):
        if isinstance(step, Edge) and _closes(step.start, line) and not _closes(step.end, line):
            yield Sentence(cover[start : index + 1], line, writer)
            start = index + 1
    if start < len(cover):
        yield Sentence(cover[start:], line, writer)


def _closes(at: int, line: Lattice) -> bool:
    return at < line.size and line.words[at].key in (".", "!", "?")
