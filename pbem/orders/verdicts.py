"""Decides, sentence by sentence, whether a line's pieces are orders, attempts or chat."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pbem.games.contract import MASTER, Command, Order, Query
from pbem.orders import problems
from pbem.orders.amendments import amending, is_restated
from pbem.orders.bearing import Bearing, Subject, bearing_of, denied
from pbem.orders.commands import Cancel, No, Yes
from pbem.orders.cover import Cover, pieces_of
from pbem.orders.lattice import FREE, Edge, Lattice
from pbem.orders.pieces import Piece
from pbem.orders.reading import Problem, Situation, Understood, Unread
from pbem.orders.sentences import CHANGES, DENIALS, SHORT, Sentence, sentences_of
from pbem.orders.variants import names_in
from pbem.orders.vocabulary import Fit

# A line with more gaps than this is prose, whatever one of its sentences says.
_LONG = 25


@dataclass
class Verdict:
    """What one line says. The rows of its results are not filled in."""

    understood: list[Understood] = field(default_factory=list)
    unread: list[Unread] = field(default_factory=list)
    chat: bool = False
    # Every word is accounted for.
    whole: bool = True
    # It has an attempt at a command with a name or number in it.
    pointed: bool = False
    bearing: Bearing = field(default_factory=Bearing)
    ends_in_free_text: bool = False

    @property
    def clean(self) -> bool:
        return self.whole and not self.unread

    @property
    def is_bare_no(self) -> bool:
        return [each.command for each in self.understood] == [No()]

    @property
    def is_answer(self) -> bool:
        return [each.command for each in self.understood] in ([Yes()], [No()])


class Judge:
    def __init__(self, line: Lattice, covers: Sequence[Cover], situation: Situation) -> None:
        self._line, self._situation = line, situation
        self._cover, self._rivals = covers[0], covers[1:]
        self._sentences = list(sentences_of(self._cover, line, situation.writer))
        self._verdict = Verdict()

    def verdict(self) -> Verdict:
        verdict, line, found = self._verdict, self._line, pieces_of(self._cover)
        gaps = [gap for sentence in self._sentences for gap in sentence.gaps]
        last = self._cover[-1] if self._cover else None
        verdict.ends_in_free_text = isinstance(last, Piece) and last.edges[-1].type in FREE
        verdict.whole = not gaps and (verdict.ends_in_free_text or not line.truncated)
        verdict.pointed = any(sentence.pointed for sentence in self._sentences)
        if self._rivals and verdict.whole and all(p.fit is not Fit.TALK for p in found):
            self._choose_between([self._cover, *self._rivals])
        else:
            prose = len(gaps) > _LONG or (line.truncated and not verdict.whole)
            for index, sentence in enumerate(self._sentences):
                doubt = problems.Ambiguous() if self._rivals else self._neighbours(index)
                self._judge(sentence, doubt or (self._leftover(gaps) if prose else None))
        if gaps:
            writer, gives = self._situation.writer, bool(verdict.understood)
            verdict.bearing = bearing_of(self._sentences, writer, gives_commands=gives)
        if self._sentences:
            verdict.bearing = amending(verdict.bearing, self._sentences[0])
        return verdict

    def _neighbours(self, index: int) -> Problem | None:
        """Why the other sentences of the line put one in doubt."""
        for other in self._sentences[:index]:
            if "CONDITION" in other.hedges:
                return problems.Conditional()
            if other.quotes:
                return problems.Retracted()
        orders = [c for piece in self._sentences[index].pieces for c in piece.commands]
        weighty = any(isinstance(each, CHANGES) for each in orders)
        # What follows a result on its line is the start of the report.
        reports = any(isinstance(each, Order) and each.takes_prose for each in orders)
        for other in self._sentences[index + 1 :]:
            if "RETRACTION" in other.hedges and (len(other.gaps) < 4 or not reports):
                return problems.Retracted()
            if any(subject.fits(each) for subject in denied(other) for each in orders):
                return problems.Retracted()
            if other.gaps and not other.attempts and not reports:
                if "CONDITION" in other.hedges:
                    return problems.Conditional()
                if other.hedges - {"ASKING"} and (other.topical or len(other.gaps) < 4):
                    return problems.Retracted()
                cheer = other.typed.endswith("!") and not other.topical
                if weighty and not (cheer or other.question):
                    return self._leftover(other.gaps)
        return None

    def _judge(self, sentence: Sentence, doubt: Problem | None) -> None:
        if sentence.gaps or any(piece.fit is Fit.TALK for piece in sentence.pieces):
            self._partly_read(sentence)
        elif sentence.question and not all(piece.is_a(Query) for piece in sentence.pieces):
            self._ask(sentence, problems.Questioning(), sentence.attempts)
        elif doubt and not all(piece.is_a(Query) for piece in sentence.pieces):
            self._ask(sentence, doubt, sentence.attempts)
        elif sentence.pieces and self._is_mentioned(sentence.pieces[0]):
            self._ask(sentence, problems.OtherTense(verb=sentence.typed), sentence.pieces)
        elif self._run_together(sentence):
            self._ask(sentence, problems.Ambiguous(), sentence.pieces, sure=False)
        else:
            for piece in sentence.pieces:
                self._accept(piece, sentence)

    def _is_mentioned(self, piece: Piece) -> bool:
        """Whether an order is named as a thing already known: "el bombardeo de Aurora"."""
        kinds = [edge.type for edge in piece.edges]
        bare = len(kinds) == 3 and kinds[1] == "OF" and not piece.doubt
        return self._line.has_article(piece.start) and bare and piece.is_a(Order)

    def _run_together(self, sentence: Sentence) -> bool:
        """Whether one piece may be a part of another, or what another is about."""
        for before, after in zip(sentence.pieces, sentence.pieces[1:], strict=False):
            between = [e for e in sentence.asides if before.end <= e.start < after.start]
            touching = all(edge.type in ("FILLER", "OPEN", "CLOSE") for edge in between)
            if touching and (before.doubt or after.doubt or not before.is_a(Order)):
                return True
            if self._lacks_target(before) and len(before.edges) == 1:
                return True
            if self._lacks_target(after) and "EVERYDAY" in self._line.types[after.start]:
                return True
            if after.rule.endswith("_more") and (before.doubt or after.doubt):
                return True
            if before.is_a(Cancel) and any(each in self._situation.plan for each in after.guesses):
                return True
        return False

    @staticmethod
    def _lacks_target(piece: Piece) -> bool:
        return piece.doubt is not None and piece.doubt.problem == problems.MissingTarget()

    def _accept(self, piece: Piece, sentence: Sentence) -> None:
        line, alone = self._line, len(pieces_of(self._cover)) == 1
        typed = line.text if alone else line.typed(piece.start, piece.end)
        if doubt := piece.doubt:
            self._unread(typed, doubt.problem, doubt.guesses, doubt.examples, [piece])
            return
        if not alone and is_restated(piece, self._sentences):
            self._unread(typed, problems.TakenBack(), piece.commands, ())
            return
        reasons = [e.value for e in sentence.asides if e.type == "REASON" and e.start >= piece.end]
        adds = self._adds(piece, last=piece is sentence.pieces[-1])
        self._verdict.understood += [
            Understood(
                command=command,
                rows=(),
                typed=typed,
                adds=adds,
                corrections=piece.corrections(line),
                reason=reasons[0].rstrip(".") if reasons else "",
            )
            for command in piece.commands
        ]

    def _adds(self, piece: Piece, *, last: bool) -> bool:
        """Whether a word for "also" comes before a piece, inside it, or closes its line."""
        line = self._line
        used = {
            at
            for each in pieces_of(self._cover)
            for edge in each.edges
            for at in range(edge.start, edge.end)
        }
        reach = line.size if last and piece is pieces_of(self._cover)[-1] else piece.end
        return any("ADD" in line.types[at] and at not in used for at in range(reach))

    def _partly_read(self, sentence: Sentence) -> None:
        told = len(self._verdict.unread)
        hedges, rest = sentence.hedges, []
        for piece in sentence.attempts:
            over = {hedge.type for hedge in sentence.hedges_over(piece)}
            if sentence.is_conditional(piece) or not over or sentence.only_leads_up_to(piece):
                rest.append(piece)
            elif over <= set(DENIALS) and not sentence.question:
                self._cancel(sentence, piece, insist="CANCEL" in over)
        if rest and not (sentence.question and "ASKING" in hedges):
            self._ask(sentence, self._problem(sentence), rest)
        elif not sentence.attempts and (pending := self._pending(sentence)):
            self._offer_to_cancel(sentence, pending, sure=True)
        elif not sentence.attempts and self._looks_like_an_order(sentence):
            problem = problems.WhichOrder() if "CANCEL" in hedges else problems.NotUnderstood()
            self._unread(sentence.typed, problem, (), self._cancellations("CANCEL" in hedges))
        presides = self._situation.writer == MASTER or self._situation.is_deputy
        if told == len(self._verdict.unread) and sentence.opens_a_command(presides=presides):
            self._unread(sentence.typed, problems.BrokenCommand(), (), ())
        if told == len(self._verdict.unread) and sentence.wants_something:
            self._unread(sentence.typed, problems.NotUnderstood(), (), ())
        self._verdict.chat |= told == len(self._verdict.unread)

    def _problem(self, sentence: Sentence) -> Problem:
        if "CONDITION" in sentence.hedges:
            return problems.Conditional()
        if sentence.question:
            return problems.Questioning()
        return problems.Retracted() if sentence.hedges else self._leftover(sentence.gaps)

    def _leftover(self, gaps: list[Edge]) -> Problem:
        if not gaps:
            return problems.NotUnderstood()
        end = gaps[0].end
        for gap in gaps[1:SHORT]:
            end = gap.end if gap.start <= end + 1 else end
        return problems.Leftover(words=self._line.typed(gaps[0].start, end))

    def _looks_like_an_order(self, sentence: Sentence) -> bool:
        """A short sentence about a place or an amount, with no verb that the grammar knows."""
        if not sentence.gaps or len(sentence.gaps) > SHORT or sentence.question:
            return False
        if sentence.gaps[0].type == "CANCEL":
            return True
        edges = [edge for step in sentence.steps for edge in self._line.edges[step.start]]
        comments = any(gap.type == "COMMENT" for gap in sentence.gaps)
        if sentence.hedges or comments or any(edge.fit >= Fit.DOUBTFUL for edge in edges):
            return False
        kinds = {edge.type for edge in edges if edge.fit is Fit.EXACT}
        named = {edge.type for edge in edges if self._line.is_proper_name(edge)}
        return bool(named - {"PLAYER"}) or ("NUMBER" in kinds and bool(named))

    def _cancel(self, sentence: Sentence, piece: Piece, *, insist: bool) -> None:
        if (numbers := self._cancelling([Subject.of(piece)])) or insist:
            self._offer_to_cancel(sentence, numbers, sure=piece.fit is not Fit.UNKNOWN)

    def _pending(self, sentence: Sentence) -> list[Command]:
        """The cancellations that a sentence may ask for by naming only a target or a number."""
        short = len(sentence.gaps) <= SHORT and not sentence.hedges.isdisjoint(DENIALS)
        edges = [edge for gap in sentence.gaps for edge in self._line.edges[gap.start]]
        listed = range(1, len(self._situation.plan) + 1)
        numbers = [e.value for e in edges if e.type == "NUMBER" and e.value in listed]
        if short and numbers and len(sentence.gaps) == 2:
            return [Cancel(number=numbers[0])]
        withdraws = short or sentence.mentions(("CANCEL", "LEAVING"))
        return self._cancelling([s for s in denied(sentence) if withdraws and not s.kinds])

    def _cancelling(self, subjects: list[Subject]) -> list[Command]:
        return [
            Cancel(number=number)
            for number, order in enumerate(self._situation.plan, 1)
            if any(subject.fits(order) for subject in subjects)
        ]

    def _offer_to_cancel(self, sentence: Sentence, numbers: list[Command], *, sure: bool) -> None:
        if len(numbers) == 1 and sure:
            self._unread(sentence.typed, problems.MaybeCancel(), numbers, ())
        else:
            self._unread(sentence.typed, problems.WhichOrder(), (), numbers)

    def _cancellations(self, wanted: bool) -> list[Command]:
        return [Cancel(number=1)] if wanted and self._situation.plan else []

    def _ask(
        self, sentence: Sentence, problem: Problem, found: list[Piece], *, sure: bool = True
    ) -> None:
        if not found:
            self._verdict.chat |= bool(sentence.pieces)
            return
        guesses = [command for piece in found for command in piece.guesses]
        examples = [command for piece in found for command in piece.examples]
        # A stray number may be the amount that was meant.
        numbered = {piece.end for piece in found if piece.edges[-1].type == "NUMBER"}
        stray = any(
            "NUMBER" in self._line.types[gap.start]
            or (gap.start in numbered and not self._line.words[gap.start].text.isalpha())
            for gap in sentence.gaps
        )
        if not sure or stray or len(found) > 1:
            guesses, examples = [], guesses + examples
        doubt = found[0].doubt
        if doubt and isinstance(doubt.problem, problems.UnknownName) and not sentence.hedges:
            problem = doubt.problem
        self._unread(sentence.typed, problem, guesses, examples, found)

    def _choose_between(self, covers: list[Cover]) -> None:
        found = [piece for cover in covers for piece in pieces_of(cover)]
        guesses = [command for piece in found for command in piece.guesses]
        examples = [command for piece in found for command in piece.examples]
        if len(found) > len(covers) or len(set(map(repr, guesses))) < max(2, len(guesses)):
            guesses, examples = [], guesses + examples
        self._unread(self._line.text, problems.Ambiguous(), guesses, examples, found)

    def _unread(
        self,
        typed: str,
        problem: Problem,
        guesses: Sequence[Command],
        examples: Sequence[Command],
        found: Sequence[Piece] = (),
    ) -> None:
        # A repeated order is one guess too many for a yes, so only examples lose their repeats.
        distinct = tuple({repr(example): example for example in examples}.values())
        stand_ins = tuple(command for piece in found for command in piece.stand_ins)
        given = frozenset({self._situation.writer}).union(*(piece.given for piece in found))
        picked = {name for each in distinct + stand_ins for name in names_in(each)} - given
        self._verdict.unread.append(
            Unread(
                rows=(),
                typed=typed,
                problem=problem,
                guesses=tuple(guesses),
                examples=distinct,
                stand_ins=stand_ins,
                given=given,
                picks_a_name=any(map(self._line.names.siblings, picked)),
            )
        )
