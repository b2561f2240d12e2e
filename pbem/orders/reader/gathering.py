"""A second look, across clause breaks, for what the clause-by-clause reading left lying about.

What it finds is obeyed only if nothing near could change it, and is otherwise proposed.
"""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from itertools import takewhile

from pbem.orders import problems
from pbem.orders.reader.clauses import CONDITIONS, CORRECTING, DENYING, Clause, Fill
from pbem.orders.reader.drafts import Drafts, OrderDraft
from pbem.orders.reader.free_text import FREE
from pbem.orders.reader.grammar import OrderDeclaration
from pbem.orders.reader.scope import NOT_NOW, Scope
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.splitter import Splitter
from pbem.orders.reader.stance import INFERRED, MAYBE, Stance, judge, weakest
from pbem.orders.reader.tokens import ENDS, NUMBERS

_ELSEWHERE = frozenset({"LATER", "EARLIER", "MUSING", "ASKING", "JOKE"})
_HEDGING = (
    _ELSEWHERE | CONDITIONS | DENYING | CORRECTING | {"SAYING", "MAYBE", "REMARK", "NO", "OR"}
)
_NO_INTENT = NOT_NOW | DENYING | CONDITIONS | {"BECAUSE", "COPULA", "ASIDE", "NO", "NEVER", "THEY"}
# How many words from an order its slots are looked for.
_REACH = 45
# How many words from a detail a hint is taken to be about it.
_NEAR = 6


class Gatherer:
    """Adds to the drafts of a text."""

    def __init__(self, splitter: Splitter, drafts: Drafts) -> None:
        self._splitter, self._text, self._drafts = splitter, splitter.text, drafts
        # The words that belong to an order that stands, or to one that was taken back.
        self._used = set(range(self._text.start)) | drafts.replaced
        for draft in (each for each in drafts.all if each.stands or each.taken_back):
            # Words that turn out to mean no order are free for another.
            if not (draft.clause.missing or splitter.builds(draft.clause)):
                continue
            for clause in (draft.clause, *draft.fallbacks):
                self._use(clause.fills)
        self._unsaid = {
            at
            for clause, scope in drafts.remarks
            if (clause.kinds | scope.hedges) & _ELSEWHERE
            for at in range(clause.start, clause.end)
        }

    def gather(self) -> None:
        for start, end in self._text.sentences():
            if not any(at in self._used for at in range(start, end)):
                self._find_order(start, end)
        # A name that no other slot is left for is more likely an unfinished order's.
        if not any(each.stands and each.clause.missing for each in self._drafts.all):
            for start, end in self._text.sentences():
                self._find_implied(start, end)
        drafts = self._drafts.all
        drafts.sort(key=lambda draft: draft.clause.start)
        standing = [each for each in drafts if each.stands and not each.order.query]
        standing = [each for each in standing if each.number is None]
        for draft, following in zip(standing, [*standing[1:], None], strict=False):
            self._complete(draft)
            reach = self._reach(draft, following.clause.start if following else len(self._text))
            self._add_details(draft, reach)
            self._mind_hints(draft, reach)

    def _use(self, fills: Sequence[Fill]) -> None:
        self._used.update(at for fill in fills for at in range(fill.start, fill.end))

    def _loose(
        self, order: OrderDeclaration, span: range, slots: Collection[str]
    ) -> Iterator[Fill]:
        """The fills of some slots among the words that no order uses."""
        done = 0
        for at in (each for each in span if each not in self._used and each not in self._unsaid):
            fills = [f for f in self._splitter.fills(order, at) if f.slot in slots]
            fills = [f for f in fills if self._used.isdisjoint(range(f.start, f.end))]
            if fills and at >= done and not fills[0].tokens[0].weak:
                fill = max(fills, key=lambda each: each.end)
                done = fill.end
                yield fill

    def _find_order(self, start: int, end: int) -> None:
        """Take a sentence that gave no order for one whose everyday verb and slots it has."""
        remarks = [each for each in self._drafts.remarks if start < each[0].end <= end]
        talk = [d for d in self._drafts.all[-50:] if start < d.clause.end <= end and d.clause.given]
        if not remarks or talk or end - start > _REACH:
            return
        found = []
        named = {each for at in range(start, end) for each in self._splitter.orders_at(at)}
        for order in sorted(named, key=lambda each: each.name):
            if order.alone or order.query or not order.needs or not self._splitter.may_give(order):
                continue
            fills = self._loose(order, range(start, end), {*order.slots, *order.heads.values()})
            kept = {fill.start if fill.slot in order.many else fill.slot: fill for fill in fills}
            clause = Clause(order, start, end, tuple(kept.values()))
            head = clause.head
            misspelt = head and any(token.meant for token in head.tokens)
            if head and not (clause.missing or misspelt) and self._splitter.builds(clause):
                around, scope = next((r for r in remarks if r[0].end > head.start), remarks[-1])
                extra = tuple(c for c in around.extra if not c.content and c.start != head.start)
                judgement = judge(replace(clause, extra=extra), scope, self._text)
                if judgement.stance < Stance.DENIED:
                    found.append((len(clause.given), order.name, clause, scope, judgement))
        if found:
            *_, clause, scope, judgement = max(found, key=lambda each: each[:2])
            self._use(clause.fills)
            sure = not found[1:] and self._is_plain(clause)
            judgement = weakest(judgement, INFERRED if sure else MAYBE)
            self._drafts.all.append(OrderDraft(clause, judgement, Scope(seat=scope.seat)))

    def _find_implied(self, start: int, end: int) -> None:
        """Propose the order whose slots a remark has, when nothing says that it is talk."""
        drafts, splitter = self._drafts, self._splitter
        remarks = [each for each in drafts.remarks if start < each[0].end <= end]
        for remark, scope in remarks:
            span = range(remark.start, remark.end)
            if not (remark.unexplained or remark.kinds & CORRECTING):
                continue
            # The names that follow talk in its sentence are more of that talk.
            if not self._may_intend(remark, scope):
                return
            if not self._used.isdisjoint(span):
                continue
            for order in splitter.implied:
                fills = tuple(self._loose(order, span, order.slots))
                clause = Clause(order, remark.start, remark.end, fills, implied=True)
                named = {cue.content.value for cue in remark.unexplained if cue.content}
                given = [each for each in drafts.all if each.stands and each.order is order]
                gathered = next((each for each in given if order.gathers), None)
                if gathered and not clause.missing:
                    gathered.clause += clause
                    self._use(fills)
                    gathered.doubt(problems.Gathered())
                    break
                again = any(order.single or named <= each.clause.values for each in given)
                whole = fills and not clause.missing and named <= clause.values
                if whole and not again and splitter.builds(clause):
                    self._use(fills)
                    drafts.all.append(OrderDraft(clause, MAYBE, Scope(seat=scope.seat)))
                    break

    def _may_intend(self, remark: Clause, scope: Scope) -> bool:
        """Whether a remark is no question, denial, memory or statement of fact."""
        kinds = remark.kinds | scope.hedges
        if kinds & (_NO_INTENT | CORRECTING) or remark.end - 1 in self._text.asked:
            return False
        relative = "THAT" in remark.opening and remark.opening.isdisjoint(ENDS | {"AND"})
        # A name before the verb is its subject.
        verb = next((cue for cue in remark.extra if cue.mood or cue in remark.free), None)
        theirs = verb and remark.unexplained[0].end <= verb.start and "LINK" not in remark.opening
        return not (relative or theirs or any(cue.mood is Mood.PAST for cue in remark.extra))

    def _is_plain(self, clause: Clause) -> bool:
        """Whether the rest of an order's sentence has no hedge, name or number."""
        assert clause.order
        hedges = _HEDGING - (CONDITIONS if clause.order.standing else set())
        words = (cue for cue in self._splitter.plain(clause).extra if cue.start not in self._used)
        # What follows the order's last slot as a reason is no hedge on it.
        end = max(fill.end for fill in clause.fills)
        rest = takewhile(lambda cue: cue.start < end or not cue.is_a("BECAUSE", "THAT"), words)
        return not any(cue.kinds & hedges or (cue.content and not cue.is_a("SELF")) for cue in rest)

    def _complete(self, draft: OrderDraft) -> None:
        """Take each slot that an order lacks, but for its target, from the nearest words."""
        clause = draft.clause
        for need in clause.missing:
            slots = set(need.split("|")) - set(draft.order.recalls)
            near = range(max(clause.start - _REACH, 0), min(clause.end + _REACH, len(self._text)))
            fills = [f for f in self._loose(draft.order, near, slots) if self._is_telling(f)]
            if fills and not set(need.split("|")) & set(draft.order.recalls):
                fill = min(fills, key=lambda each: abs(each.start - clause.start))
                recalled = draft.order.standing and not fills[1:]
                self._attach(draft, fill, sure=recalled or fill.tokens[-1].kind == "ADDRESS")

    def _is_telling(self, fill: Fill) -> bool:
        free = fill.tokens[-1].kind in FREE and str(fill.tokens[-1].value).islower()
        return not free and (bool(fill.tokens[1:]) or fill.tokens[0].kind not in (*NUMBERS, *FREE))

    def _reach(self, draft: OrderDraft, stop: int) -> range:
        """The words that may hold an order's details: those after it, in its own paragraph."""
        text, clause = self._text, draft.clause
        start = clause.head.end if clause.head else clause.start
        if draft.order.gathers:
            return range(max(start - 2 * _REACH, 0), min(start + 2 * _REACH, len(text)))
        after = range(clause.end, min(stop, clause.end + _REACH))
        return range(
            start, next((at for at in after if text.starts(at, ("PARAGRAPH",))), after.stop)
        )

    def _add_details(self, draft: OrderDraft, reach: range) -> None:
        order = draft.order
        for fill in self._loose(order, reach, order.details):
            if fill.slot not in draft.clause.slots or (fill.slot in order.many and order.gathers):
                self._attach(draft, fill, sure=self._stands_alone(fill))

    def _mind_hints(self, draft: OrderDraft, reach: range) -> None:
        """Doubt an order if a word near it speaks of a detail, and no detail came of that word."""
        hint, text = (draft.order.terminal("hints"),), self._text
        details = [fill for fill in draft.clause.given if fill.slot in draft.order.details]
        for clause, scope in self._drafts.remarks:
            if clause.start not in reach or (clause.kinds | scope.hedges) & (NOT_NOW | {"BECAUSE"}):
                continue
            for cue in clause.extra:
                answered = any(
                    cue.start - _NEAR < f.end and f.start < cue.end + _NEAR for f in details
                )
                if text.starts(cue.start, hint) and not (cue.start in self._used or answered):
                    draft.doubt(problems.Leftover(words=text.typed(cue.start, clause.end)))

    def _stands_alone(self, fill: Fill) -> bool:
        """Whether a detail's clause has nothing that denies it, and few other words."""
        remarks = (clause for clause, _ in self._drafts.remarks)
        around = next((each for each in remarks if each.start <= fill.start < each.end), None)
        if around is None:
            return False
        others = [cue for cue in around.extra if not fill.start <= cue.start < fill.end]
        hedged = any(cue.kinds & (DENYING | CONDITIONS | {"NO"}) for cue in others)
        keyed = fill.values == [] or fill.tokens[0].value is None or fill.end > fill.start + 2
        apart = keyed or bool(around.kinds & (ENDS | {"COLON", "DASH"}))
        return apart and not hedged and sum(cue in around.free for cue in others) <= 3

    def _attach(self, draft: OrderDraft, fill: Fill, *, sure: bool) -> None:
        draft.clause += Clause(draft.order, fill.start, fill.end, (fill,))
        self._use([fill])
        if not sure:
            draft.doubt(problems.Gathered())
        elif (
            isinstance(draft.judgement.problem, problems.Leftover) and not draft.clause.unexplained
        ):
            draft.judgement = judge(draft.clause, draft.scope, self._text)
