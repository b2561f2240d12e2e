"""Finds the cheapest ways to account for every word of a line.

A cover is a row of steps: pieces, asides (punctuation, greetings, a reason, a price), and gaps.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

from pbem.games.contract import MASTER, Order
from pbem.orders import pieces
from pbem.orders.commands import Message, No, Story, Yes
from pbem.orders.forms import Builder
from pbem.orders.grammar import Budget, Grammar
from pbem.orders.lattice import HEDGES, SEPARATORS, Edge, Lattice
from pbem.orders.master import Announce
from pbem.orders.pieces import Piece
from pbem.orders.reading import Situation
from pbem.orders.vocabulary import Fit

Step = Piece | Edge
Cover = tuple[Step, ...]

GAPS = HEDGES | {"COMMENT", "GAP"}
_BREAKS = SEPARATORS | {"COURTESY", "GREETING", "REASON", "NOTE", "ADD"}
_ASIDES = _BREAKS | {"FILLER", "OPEN", "CLOSE"}
_MOST_READINGS = 4


class _Context(NamedTuple):
    """All that the next step may depend on."""

    # The rule of the last piece.
    last: str = ""
    # Nothing has come between that piece and here.
    touching: bool = False
    # This sentence already has a gap.
    gapped: bool = False
    # The last piece is an order of the game, which may say what it is for.
    acts: bool = False


_START, _GAPPED = _Context(), _Context(gapped=True)


class Coverer:
    def __init__(
        self,
        line: Lattice,
        grammar: Grammar,
        builders: Mapping[str, Builder],
        situation: Situation,
        budget: Budget,
    ) -> None:
        self._line, self._grammar, self._builders = line, grammar, builders
        self._situation, self._budget = situation, budget
        self._terminals = line.terminals()
        self._rules = tuple(builders)
        self._aside: dict[int, list[Edge]] = {}
        self._started: dict[int, list[Piece]] = {}
        self._found: dict[tuple[str, int], list[Piece]] = {}
        self._best: list[dict[_Context, tuple[int, list[Cover]]]] = []

    def covers(self) -> list[Cover]:
        """The cheapest covers, one for each different meaning."""
        # One with no gaps is cheaper than any other, and much quicker to find.
        return self._search(gaps=False) or self._search(gaps=True)

    def _search(self, *, gaps: bool) -> list[Cover]:
        self._best = [{_START: (0, [()])}, *({} for _ in range(self._line.size))]
        for at in range(self._line.size):
            if not self._best[at]:
                continue
            if at not in self._aside:
                self._aside[at] = list(self._asides(at))
            asides = [edge for edge in self._aside[at] if gaps or edge.type not in GAPS]
            for context, (cost, covers) in self._best[at].items():
                self._budget.spend(1)
                for step, price, following in self._steps(at, context, asides):
                    self._offer(step.end, following, cost + price, covers, step)
        ends = self._best[-1].values()
        least = min((cost for cost, _ in ends), default=0)
        cheapest: list[Cover] = []
        for cost, covers in ends:
            if cost == least:
                _merge(cheapest, covers)
        return cheapest

    def _offer(
        self, at: int, context: _Context, cost: int, covers: list[Cover], step: Step
    ) -> None:
        known = self._best[at].get(context)
        if known is None or cost < known[0]:
            self._best[at][context] = (cost, [(*cover, step) for cover in covers])
        elif cost == known[0]:
            _merge(known[1], [(*cover, step) for cover in covers])

    def _steps(
        self, at: int, context: _Context, asides: list[Edge]
    ) -> Iterator[tuple[Step, int, _Context]]:
        for edge in asides:
            if edge.type in GAPS:
                yield edge, pieces.GAP, _GAPPED
            elif edge.type in ("REASON", "NOTE", "PURPOSE"):
                if context.acts if edge.type == "PURPOSE" else context.last:
                    yield edge, pieces.COMMAND, context._replace(touching=False)
            else:
                touching = context.touching and edge.type not in _BREAKS
                gapped = context.gapped and edge.type not in ("STOP", "QUERY")
                # A phrase that holds an article or a question mark beats passing over it.
                price = pieces.SKIPPED_WORD * (edge.type in ("QUERY", "FILLER"))
                yield edge, price, _Context(context.last, touching, gapped, context.acts)
        for piece in self._pieces(at, context):
            price = piece.cost + pieces.NO_SEPARATOR * context.touching
            rule, acts = piece.rule.removesuffix("_more"), piece.is_a(Order) and not piece.doubt
            yield piece, price, _Context(rule, True, context.gapped, acts)

    def _pieces(self, at: int, context: _Context) -> list[Piece]:
        if at not in self._started:
            rules = self._grammar.starting(self._rules, frozenset(self._line.types[at]))
            possible = (rule for rule in rules if self._grammar.fits(rule, self._terminals))
            self._started[at] = [p for rule in possible for p in self._of_rule(rule, rule, at)]
        found = self._started[at]
        more = f"{context.last}_more"
        if more in self._grammar and not context.touching:
            found = found + self._of_rule(more, context.last, at)
        if not found:
            return found
        found = [piece for piece in found if self._belongs(piece, context)]
        complete = {(p.end, p.cost // pieces.NO_SEPARATOR) for p in found if not p.doubt}
        return [
            piece
            for piece in found
            if not piece.doubt or (piece.end, piece.cost // pieces.NO_SEPARATOR) not in complete
        ]

    def _of_rule(self, rule: str, built_as: str, at: int) -> list[Piece]:
        if self._grammar.firsts(rule).isdisjoint(self._line.types[at]):
            return []
        if (rule, at) not in self._found:
            built = (
                pieces.build(form, self._builders[built_as], self._line, self._situation)
                for form in self._grammar.parses(rule, self._line, at, self._budget)
            )
            self._found[rule, at] = [piece for piece in built if piece]
            # Finding the nearest names is work too.
            if True in self._line.strange:
                self._budget.spend(sum(p.fit is Fit.UNKNOWN for p in self._found[rule, at]) * 2)
        return self._found[rule, at]

    def _belongs(self, piece: Piece, context: _Context) -> bool:
        line, last = self._line, piece.edges[-1].type
        if piece.is_a(Yes, No):
            # Anywhere else, the same words are an "if" or a denial.
            return context == _START and self._stands_alone(piece)
        if last != "TEXT" and piece.is_a(Story, Message, Announce):
            # Whatever follows its heading is its text, even a greeting or an order.
            ended = all(self._has(at, "STOP") for at in range(piece.end, line.size))
            return not line.after(piece.end) if last == "COLON" else ended
        if last == "NAME":
            return line.is_mark(piece.end) or self._ends_name(piece.edges[-1])
        # Free text would swallow the rest of any sentence that mentions a keyword.
        return not (context.gapped and last in ("TEXT", "CLAUSE", "PHRASE"))

    def _ends_name(self, name: Edge) -> bool:
        """After a colon, a name goes on through words that could be passed over."""
        if name.meant or not self._line.follows_colon(name.start):
            return self._has(name.end, "BECAUSE", "AIM", *_BREAKS)
        if self._has(name.end, "AND"):
            return not self._has(name.end + 1, "COURTESY", "GREETING")
        return self._has(name.end, "BECAUSE")

    def _stands_alone(self, piece: Piece) -> bool:
        line, polite = self._line, ("COURTESY", "GREETING")
        before = (edge for edges in line.edges[: piece.start] for edge in edges)
        opens = any(edge.end == piece.start and edge.type in polite for edge in before)
        closes = self._has(piece.end, *polite)
        return (opens or line.is_mark(piece.start - 1)) and (closes or line.is_mark(piece.end))

    def _has(self, at: int, *terminals: str) -> bool:
        return not self._line.types[at].isdisjoint(terminals)

    def _asides(self, at: int) -> Iterator[Edge]:
        line = self._line
        # A typo is never taken for a word that can be ignored: it might be what matters.
        edges = [edge for edge in line.edges[at] if edge.fit < Fit.TYPO]
        hedges = [edge for edge in edges if edge.type in GAPS]
        yield from hedges or [Edge("GAP", at, at + 1)]
        for edge in edges:
            if edge.type in _ASIDES and not (self._is_stray_article(edge) or self._is_object(edge)):
                yield edge
            if edge.type == "GREETING":
                yield from self._greeted(edge)
            elif edge.type in ("BECAUSE", "AIM"):
                yield from self._reasons(edge)
            elif edge.type == "CORRECTING" and self._brings_in_an_order(edge):
                yield edge._replace(type="COURTESY")
            elif edge.type == "I_AM":
                own = (e for e in line.edges[edge.end] if e.type == "PLAYER" and self._is_own(e))
                yield from (
                    Edge("COURTESY", at, name.end)
                    for name in own
                    if self._has(name.end, "COMMA", "COLON")
                )
            elif edge.type == "PLAYER" and self._is_own(edge) and self._signs(edge):
                yield edge._replace(type="COURTESY")
        yield from self._notes_and_labels(at)

    def _notes_and_labels(self, at: int) -> Iterator[Edge]:
        line, turn = self._line, self._situation.turn
        for rule in ("note", "label"):
            if rule in self._grammar and not self._grammar.firsts(rule).isdisjoint(line.types[at]):
                for form in self._grammar.parses(rule, line, at, self._budget):
                    end = list(form.edges())[-1].end
                    if form.has("TURN") and turn is not None and form.get("NUMBER") > turn:
                        yield Edge("OTHER_TIME", at, end)
                    else:
                        yield Edge("NOTE" if rule == "note" else "COURTESY", at, end)

    def _brings_in_an_order(self, correction: Edge) -> bool:
        """Whether a line opens by owning up to a slip: "uy, me he equivocado, exploro Solar"."""
        line, verb = self._line, correction.end + 1
        opens = all(self._has(at, "COURTESY", "COMMA") for at in range(correction.start))
        pause = verb < line.size and self._has(correction.end, "COMMA", "COLON")
        return opens and pause and line.gives_a_command(verb)

    def _is_stray_article(self, edge: Edge) -> bool:
        """An article before a word of courtesy makes a noun of it: "empieza lo bueno"."""
        article = edge.type == "FILLER" and edge.end == edge.start + 1
        return article and self._has(edge.start, "ARTICLE") and self._has(edge.end, "COURTESY")

    def _is_object(self, edge: Edge) -> bool:
        """A noun is passed over before its name, and not in its place: "quiero una casilla"."""
        if edge.type != "FILLER" or not self._has(edge.start, "THING"):
            return False
        named = (e for edges in self._line.edges for e in edges if self._line.is_proper_name(e))
        return not any(named) and not self._has(edge.end, "COLON")

    def _reasons(self, because: Edge) -> Iterator[Edge]:
        aim = because.type == "AIM"
        master = self._situation.writer == MASTER and not aim
        # A player's reason ends with its clause, since more orders may follow it.
        for text in self._line.free_text(because.end, ("TEXT",) if master else ("PHRASE",)):
            if master or self._only_explains(range(text.start, text.end), aim=aim):
                yield Edge("PURPOSE" if aim else "REASON", because.start, text.end, text.value)

    def _only_explains(self, words: range, *, aim: bool) -> bool:
        """Whether some words can be passed over with no order, or change to one, lost in them."""
        line = self._line
        edges = [edge for at in words for edge in line.edges[at] if edge.fit < Fit.TYPO]
        kinds = {edge.type for edge in edges}
        named = not kinds.isdisjoint(set(line.names.terminals) - {"PLAYER"})
        if "RETRACTION" in kinds or (named and any(map(line.gives_a_command, words))):
            return False
        return not aim or not (named or kinds & {"NUMBER", "OTHER_TIME", "CONDITION"})

    def _greeted(self, greeting: Edge) -> Iterator[Edge]:
        """A greeting with the name that follows it."""
        line, at = self._line, greeting.end
        while at < line.size and self._has(at, "COMMA", "DASH", "TO", "FILLER"):
            at += 1
        ends = [edge.end for edge in line.edges[at] if edge.type in ("PLAYER", "MASTER", "ALL")]
        for end in range(at + 1, min(at + 2, line.size) + 1):
            if not line.strange[end - 1]:
                break
            # Of a capital, a mark after it and a greeting right before it, a name has two.
            if line.is_mark(end) + (at == greeting.end) + line.words[end - 1].text.istitle() > 1:
                ends.append(end)
        return (Edge("COURTESY", greeting.start, end) for end in ends)

    def _is_own(self, name: Edge) -> bool:
        return bool(name.value == self._situation.writer)

    def _signs(self, name: Edge) -> bool:
        at = name.start - 1
        while at >= 0 and self._has(at, "FILLER"):
            at -= 1
        return self._line.is_mark(at) and self._line.is_mark(name.end)


def pieces_of(cover: Cover) -> list[Piece]:
    return [step for step in cover if isinstance(step, Piece)]


def _merge(known: list[Cover], covers: list[Cover]) -> None:
    for cover in covers:
        if not known:
            known.append(cover)
            continue
        meaning = [piece.meaning for piece in pieces_of(cover)]
        if len(known) < _MOST_READINGS and all(
            meaning != [piece.meaning for piece in pieces_of(other)] for other in known
        ):
            known.append(cover)
