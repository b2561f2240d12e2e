"""Reads each clause in the light of the earlier ones: as an order, a detail, or an ellipsis."""

from dataclasses import replace

from pbem.orders import problems
from pbem.orders.reader.clauses import CONDITIONS, DENYING, OWN_VERB, Clause
from pbem.orders.reader.corrections import Corrector
from pbem.orders.reader.drafts import Drafts, OrderDraft
from pbem.orders.reader.free_text import FREE
from pbem.orders.reader.scope import NOT_NOW, Scope, scopes
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.splitter import Splitter
from pbem.orders.reader.stance import STATED, Stance, doubtful, judge, weakest
from pbem.orders.reader.tokens import ENDS
from pbem.orders.reading import Problem

_JOINING = frozenset({"AND", "OR", "THEN", "ADD", "SAME", "AGAIN", "ITEM", "BULLET", "BAR"})
_EXPLAINING = frozenset({"BECAUSE", "THAT", "PURPOSE", "ASIDE"})
# An answer is among a mail's first words, and a pronoun is near its name.
_ANSWER_REACH, _NAME_REACH = 12, 60


class Linker:
    """Walks down the clauses of a text. Its first lines may be orders from an earlier mail."""

    def __init__(self, splitter: Splitter) -> None:
        self._splitter, self._text = splitter, splitter.text
        self.drafts = Drafts()
        self.corrector = Corrector(splitter, self.drafts)
        # This sentence's condition was about a detail or a fallback, so it governs nothing else.
        self._condition_spent = False
        # The orders that came before "in short", which what follows gives again.
        self._summed_up: list[OrderDraft] = []

    def link(self) -> None:
        drafts, clauses = self.drafts, self._splitter.clauses()
        for clause, scope in zip(clauses, scopes(self._text, clauses), strict=True):
            if clause.end <= drafts.done:
                continue
            if clause.end <= self._text.start:
                line = self._text.source.count("\n", 0, self._text.words[clause.end - 1].start)
                earlier = OrderDraft(clause, STATED, Scope(), number=line + 1)
                drafts.all += [earlier] if clause.order else []
                continue
            if clause.start < drafts.done:
                clause = self._splitter.cut(None, drafts.done)
            scope = self._noted(clause, scope)
            if scope.looks_back:
                self._take_condition(clause, scope)
            elif clause.order:
                self._take_order(clause, scope)
            else:
                self._take_fragment(clause, scope)
        self.corrector.settle()

    def _noted(self, clause: Clause, scope: Scope) -> Scope:
        drafts = self.drafts
        if clause.opening & ENDS:
            drafts.since, drafts.same_sentence = set(), False
        drafts.since |= clause.opening if clause.order else clause.kinds - NOT_NOW
        if "SUMMARY" in clause.opening:
            self._summed_up = drafts.standing
        self.corrector.note(clause)
        self._condition_spent &= not clause.opening & (ENDS | CONDITIONS)
        return replace(scope, hedges=scope.hedges - CONDITIONS) if self._condition_spent else scope

    def _take_condition(self, clause: Clause, scope: Scope) -> None:
        """A condition on the last order is one of its details or fallbacks, or else a doubt."""
        for last in self.drafts.standing[-1:]:
            ranks = self._falls_back if clause.order else self._repeat_order
            ranked = last.order.ranked and (ranks(clause, Scope()) or "TAKEN" in clause.kinds)
            if not (ranked or self._add_detail(clause, scope) or last.order.standing):
                last.doubt(problems.Conditional())

    def _take_order(self, clause: Clause, scope: Scope) -> None:
        drafts, order = self.drafts, clause.order
        if order is None or order.name == "on_behalf" or self.corrector.take_topic(clause):
            return
        loose = clause.head and clause.head.role != "verbs" and "NO" not in clause.kinds
        partial = loose or (clause.missing and clause.kinds & CONDITIONS)
        if partial and (self._add_detail(clause, scope) or self.corrector.replace_slots(clause)):
            return
        if drafts.same_sentence and clause.opening & {"PURPOSE", "AND"} == {"PURPOSE"}:
            scope = replace(scope, hedges=scope.hedges | {"PURPOSE"})
        clause, scope = self._with_what_precedes(clause), self._for_a_player(clause, scope)
        if self._falls_back(clause, scope):
            return
        if "RATHER" in clause.opening and clause.missing and clause.start - 1 in self._text.asked:
            # It corrects the question before it.
            scope = replace(scope, hedges=scope.hedges | {"ASKING"})
        draft = OrderDraft(clause, judge(clause, scope, self._text), scope)
        # Talk that puts off or forbids an order casts doubt on it.
        idle = draft.judgement.stance is Stance.TALK
        put_off = clause.kinds & {"LATER", "JOKE", "MAYBE"} and clause.kinds & {
            "DEFINITE",
            "PRONOUN",
        }
        forbids = clause.opening & {"NOT"} and not (clause.free or scope.hedges & CONDITIONS)
        if (put_off and (idle or not clause.given)) or (idle and forbids):
            self._doubt(self.corrector.matching(clause), problems.UnsureCorrection())
        wavers = self.corrector.marks or any(each.changed_by for each in drafts.of(order))
        if draft.judgement.stance >= Stance.DENIED and order.single and wavers:
            # He has one pick, and names another after second thoughts.
            others = [each for each in drafts.of(order) if clause.names - each.clause.names]
            self._doubt(others, problems.UnsureCorrection())
        if draft.judgement.stance is Stance.DENIED:
            self.corrector.deny(draft)
        elif idle:
            drafts.all.append(draft)
        elif order.query and order.alone:
            # It leaves any words of correction for what follows: "sorry, misread the map, H5".
            drafts.all.append(draft)
        elif not (self.corrector.replace_order(draft) or self._merge(draft)):
            self._add(draft)

    def _doubt(self, drafts: list[OrderDraft], problem: Problem) -> None:
        for draft in (each for each in drafts if each.number is None):
            draft.doubt(problem)

    def _add(self, draft: OrderDraft) -> None:
        drafts, clause = self.drafts, draft.clause
        for last in filter(self._counts_a_list, drafts.of(draft.order)[-1:]):
            last.clause = last.clause.without({"count"})
        if drafts.standing and (drafts.since | draft.scope.hedges) & {"ELSE", "OR"}:
            if "OR" in drafts.since and drafts.same_sentence:
                drafts.standing[-1].doubt(problems.Ambiguous())
            draft.judgement = doubtful(problems.Alternative())
        for old in drafts.of(draft.order)[-1:]:
            between = self._text.cues[old.clause.end : (clause.head or clause).start]
            kinds = {kind for cue in between for kind in cue.kinds}
            regrets = "SORRY" in kinds and kinds & {"NOT", "NO"} and not kinds & {"ADD"}
            if regrets and not old.changed_by:
                self.corrector.doubt_all()
        for last in drafts.standing[-1:]:
            hints = (last.order.terminal("hints"),)
            for cue in (
                clause.extra if drafts.same_sentence and last.order is not draft.order else ()
            ):
                if self._text.starts(cue.start, hints) and not cue.kinds:
                    last.doubt(problems.Leftover(words=self._text.typed(cue.start, clause.end)))
            # With no mark between two orders, a number there may belong to either.
            shared = last.clause.fills[-1]
            if shared.end == clause.start and [t.kind for t in shared.tokens] == ["NUMBER"]:
                fills = self._splitter.fills(draft.order, shared.start)
                self._doubt(
                    [last, draft] * any(f.end > shared.end for f in fills), problems.Ambiguous()
                )
        if draft.order.disowns and self._text.starts(clause.end - 1, ("ALL",)):
            for each in drafts.standing:
                each.taken_back = True
        lead = range(clause.start, (clause.head or clause).start)
        if "ADD" in drafts.since | clause.kinds or any(
            self._text.starts(at, ("ADD",)) for at in lead
        ):
            draft.scope = replace(draft.scope, adds=True)
        drafts.all.append(draft)
        drafts.reached(clause)

    def _counts_a_list(self, draft: OrderDraft) -> bool:
        """In "two scouts, one to Solar and another to Ultima", the two counts them both."""
        ends = (fill.end for fill in draft.clause.fills if fill.slot == "count")
        heads = any(self._text.starts(at, ("COMMA", "COLON", "ONE")) for at in ends)
        return heads and self.drafts.same_sentence

    def _for_a_player(self, clause: Clause, scope: Scope) -> Scope:
        """A player's order in the master's mail is for the player whom he named last."""
        order, at = clause.order, (clause.head or clause).start
        if (
            not (self._splitter.by_master and order and order.corrects)
            or order.master
            or order.query
        ):
            return scope
        before = self._text.cues[max(at - _NAME_REACH, 0) : at]
        named = [cue.content.value for cue in before if cue.content and cue.is_a("PLAYER")]
        if scope.seat or not named:
            return scope
        sure = any(cue.is_a("IN_HIS_NAME") for cue in before) and len(set(named)) == 1
        hedges = scope.hedges - {"ADDRESSED", "SAYING"} | (set() if sure else {"MAYBE"})
        return replace(scope, seat=str(named[-1]), hedges=hedges)

    def _with_what_precedes(self, clause: Clause) -> Clause:
        """A clause with the slots that came before it: "with four, I invade", "give it to them"."""
        remarks, order = self.drafts.remarks, clause.order
        while remarks and remarks[-1][0].end == clause.start and not clause.opening & ENDS:
            before = self._splitter.cut(order, remarks[-1][0].start, clause, clause.start)
            hedged = before.kinds & (NOT_NOW | DENYING | {"NO"})
            wordy = before.end != clause.start or len(before.free) > len(clause.missing)
            if hedged or wordy or not self._splitter.fits(clause, before):
                break
            remarks.pop()
            clause = before + clause
        for last in self.drafts.all[-1:]:
            if last.order is order and order.master and clause.has_pronoun and clause.given:
                clause += replace(clause, fills=last.clause.only(clause.lacks).given, extra=())
        return clause

    def _merge(self, draft: OrderDraft) -> bool:
        """Fold a clause into an earlier one that gave the same order. False if there is none."""
        drafts, clause, order = self.drafts, draft.clause, draft.order
        same = [each for each in drafts.of(order) if each.scope.seat == draft.scope.seat]
        summed = [each for each in same if each in self._summed_up]
        if not same or (order.master and not clause.given and "NEWLINE" in clause.opening):
            return False
        old = (summed or same[-1:])[0]
        titled = old.clause.fills == (old.clause.head,) and old.clause.fills[0].slot == "nouns"
        if (summed and not clause.missing) or (
            titled and (old.clause.missing or "COLON" in drafts.since)
        ):
            drafts.all.remove(old)
            return False
        clashes = old.clause.clashes(clause)
        unfinished = (old.clause.missing or clause.missing) and not (
            clashes or "ITEM" in drafts.since or ("BULLET" in drafts.since and old.clause.given)
        )
        # Unknown words may be the name of another target.
        unfinished = unfinished and not (clause.missing and clause.free and not old.clause.missing)
        # A pronoun has already said what the first one lacks.
        unfinished = unfinished and not (old.clause.has_pronoun and not drafts.same_sentence)
        if not (self._splitter.builds(clause) if order.gathers else unfinished):
            return False
        if old.clause.only(clashes).values != clause.only(clashes).values:
            old.doubt(problems.Ambiguous())
        elif not order.gathers and (
            old.clause.missing or (clause.head and clause.head.role == "verbs")
        ):
            old.judgement = draft.judgement
        old.clause = old.clause.without(clashes) + clause
        old.judgement = weakest(old.judgement, draft.judgement if clause.given else STATED)
        drafts.reached(clause)
        return True

    def _falls_back(self, clause: Clause, scope: Scope) -> bool:
        """Take a clause as what to do if the last order of its kind cannot be had."""
        drafts, order = self.drafts, clause.order
        hedges = drafts.since | scope.hedges | clause.kinds
        for last in drafts.all[-1:] if order and order.ranked and not drafts.of(order) else ():
            # "If nobody has taken the first, for me" named a pick inside its own condition.
            inside = last.order is order and "TAKEN" in last.clause.kinds & hedges
            if inside and not (last.taken_back or last.clause.values <= clause.values):
                last.judgement = doubtful(problems.Conditional())
        if not (
            order and order.ranked and drafts.of(order) and clause.given
        ) or clause.kinds & NOT_NOW - {"NOTE"}:
            return False
        first = drafts.of(order)[-1]
        if clause.names and clause.names <= first.clause.names:
            return False
        between = range(first.clause.end, clause.end)
        gone = any(self._text.starts(at, ("TAKEN", "NOT", "NO", "ELSE")) for at in between)
        if not ((gone and hedges & (CONDITIONS | {"BUT"})) or "OR" in drafts.since):
            # He has one pick, so a second is a fallback, surely so on a list.
            listed = order.single and not (first.clause.missing or first in self._summed_up)
            hedged = judge(clause, scope, self._text).stance > Stance.INFERRED
            if not listed or hedged or self.corrector.is_insistent or self.corrector.marks:
                return False
            if not hedges & {"BULLET", "ITEM", "THEN", "DASH"}:
                first.doubt(problems.Ambiguous())
        before = range(max(first.clause.start - 4, 0), first.clause.start)
        free = "TAKEN" in first.clause.kinds or any(
            self._text.starts(at, ("CAN_BE",)) for at in before
        )
        if first.judgement.problem == problems.Conditional() and free:
            # With a fallback, "if it can be done" is no further condition.
            first.judgement = STATED
        first.fallbacks.append(clause)
        self._condition_spent, self.corrector.marks = True, set()
        drafts.reached(clause)
        return True

    def _take_fragment(self, clause: Clause, scope: Scope) -> None:
        if (clause.kinds | scope.hedges) & NOT_NOW or not (
            self.corrector.deny_by_name(clause)
            or self.corrector.replace_slots(clause)
            or self._add_detail(clause, scope)
            or self._repeat_order(clause, scope)
            or self._bare_order(clause, scope)
        ):
            self.drafts.remarks.append((clause, scope))
            self._mind_remark(clause, clause.kinds | scope.hedges)

    def _mind_remark(self, clause: Clause, kinds: frozenset[str]) -> None:
        """Doubt the orders that a remark may have been meant to change."""
        drafts, text, left = self.drafts, self._text, clause.unexplained
        if not drafts.standing or "NOTE" in kinds:
            return
        last, plain = drafts.standing[-1], not kinds & (_EXPLAINING | NOT_NOW | {"TAKEN"})
        if kinds & {"LATER", "MAYBE"} and not (clause.free[1:] or "BULLET" in kinds):
            # With a verb of its own, it puts off something else.
            closes = (
                "LATER" in kinds
                and not ("LIGHT" in kinds and ("THAT" in kinds or not drafts.same_sentence))
                and (clause.end == len(text) or text.starts(clause.end, ("STOP",)))
            )
            self._doubt(
                self.corrector.matching(clause) or [last] * closes, problems.UnsureCorrection()
            )
        tells = any(cue.mood in OWN_VERB for cue in clause.free)
        sorry = self.corrector.marks and not (clause.free[2:] or "TO_ME" in kinds or tells)
        restates = "COPULA" in kinds and clause.values <= last.clause.values
        reason = kinds & _EXPLAINING or "THAT" in drafts.since or restates
        if left and (self.corrector.is_insistent or sorry) and not (kinds & NOT_NOW or reason):
            self.corrector.doubt_all()
        if plain and self._contradicts(clause, last):
            last.doubt(problems.UnsureCorrection())
        if last is not drafts.all[-1] or last.order.past:
            return
        laughed = "LAUGH" in kinds and not (drafts.all[1:] or clause.free[1:] or last.order.final)
        told = clause.kinds & {"OUTCOME", "SAYING"} or (laughed and last.clause.is_noun)
        if told and drafts.same_sentence and not clause.kinds & _EXPLAINING:
            last.doubt(problems.MaybeTalk())
        new = not clause.names or clause.names - last.clause.names
        broken = clause.start == last.clause.end and clause.opening >= {"NEWLINE", "LINK"}
        broken &= text.typed(clause.start, clause.end).strip()[:1].islower()
        left = left if (drafts.same_sentence or broken) and new and not clause.free else []
        runs_on = text.starts(clause.end, ("THAT",)) and "DEFINITE" in kinds
        if left and plain and not runs_on:
            last.doubt(problems.Leftover(words=text.typed(left[0].start, clause.end)))

    def _contradicts(self, remark: Clause, draft: OrderDraft) -> bool:
        """Whether a remark is little but another figure for an order that has one."""
        figures = {value for value in draft.clause.values if isinstance(value, int)}
        said = [cue.content for cue in remark.unexplained if cue.content]
        bare = len(said) == 1 and not (remark.free or remark.kinds & {"THING", "COLON", "BAR"})
        between = range(draft.clause.end, remark.end)
        apart = any(self._text.starts(at, ("NEWLINE", "PARAGRAPH", "AND")) for at in between)
        if not (figures and bare) or apart or len(between) > _ANSWER_REACH:
            return False
        return said[0].kind == "NUMBER" and said[0].value not in figures

    def _add_detail(self, clause: Clause, scope: Scope) -> bool:
        """Give an earlier order the slots that a later clause adds to it."""
        drafts, splitter = self.drafts, self._splitter
        conditional = bool((drafts.since | scope.hedges) & CONDITIONS)
        gathering = (each for each in drafts.standing[-2::-1] if each.order.gathers)
        for draft in (*drafts.standing[-1:], *gathering):
            old = draft.clause
            more = splitter.cut(draft.order, clause.start, old)
            detail = bool(more.slots) and more.slots <= set(draft.order.details)
            if (
                more.end < clause.end
                or (conditional and not detail)
                or not splitter.fits(old, more)
            ):
                continue
            if clause.opening & {"THAT", "BECAUSE"} and more.slots <= old.slots:
                continue
            awaited = old.missing and not (old.has_pronoun or "PARAGRAPH" in drafts.since)
            named = any(token.kind in FREE for fill in more.fills for token in fill.tokens)
            if named and not (drafts.same_sentence or (detail and not draft.order.gathers)):
                continue
            near = drafts.same_sentence or awaited or (detail and draft.order.gathers)
            plain = not (more.kinds & DENYING or more.free[4:])
            own = clause.order and not (clause.missing or old.missing)
            if detail and plain and (drafts.same_sentence or conditional):
                more = replace(more, extra=())
            elif own or not (near and splitter.continues(old, more)):
                continue
            draft.clause = old + more
            self._condition_spent |= conditional
            drafts.reached(more)
            return True
        return False

    def _repeat_order(self, clause: Clause, scope: Scope) -> bool:
        """Take a fragment as the last order again, with its own slots: "and two in Remanso"."""
        drafts = self.drafts
        conditional = (drafts.since | scope.hedges) & (CONDITIONS | {"OR"})
        ranked = [each for each in drafts.standing if each.order.ranked and conditional]
        for last in dict.fromkeys([*drafts.recent[-1:], *ranked[-1:]]):
            more = self._splitter.fragment(last.order, clause.start)
            key = last.order.ways[0] if last.order.ways else set(last.order.slots)
            if any(t.kind in FREE for fill in more.fills if fill.slot in key for t in fill.tokens):
                continue
            another = (
                {"AND", "AGAIN"} <= clause.kinds and "times" in last.order.slots and not clause.free
            )
            again = (
                another or ("SAME" in drafts.since and drafts.same_sentence)
            ) and not more.given
            strange = [cue for cue in more.free if not (last in ranked and cue.is_a("TAKEN"))]
            if more.unexplained or strange[3 * (last in ranked) :] or more.end < clause.end:
                continue
            if (more.slots & key or again) and (last in ranked or self._follows(last, more)):
                kept = last.clause if again else last.clause.only(more.lacks)
                whole = more + replace(more, fills=kept.fills, extra=())
                if not self._falls_back(whole, scope):
                    self._add_repetition(last, whole, kept)
                return True
        return False

    def _follows(self, last: OrderDraft, more: Clause) -> bool:
        """Whether a fragment goes on from an order, in its sentence or down its list."""
        drafts = self.drafts
        if self._text.starts(more.end, ("THAT",)) and "STOP" in drafts.since:
            return False
        # A line of a sheet that names a thing, or has its own answer, is about something else.
        after = self._splitter.cut(None, more.end)
        said = after.free or after.unexplained or after.kinds & {"NONE", "NOT_YET"}
        answered = after.opening & {"COLON", "DASH"} and said
        if answered or more.kinds >= {"THING", "NEWLINE"}:
            return False
        # It may be what the next verb is about: "and the Hawks' offer, turn it down".
        verbs = (t for each in self._text.tokens[after.start : after.end] for t in each if t.mood)
        if "COMMA" in after.opening and "STOP" in drafts.since and any(t.pronoun for t in verbs):
            return False
        if last.number or more.kinds & (_EXPLAINING - {"PURPOSE"} | DENYING | {"NO", "COPULA"}):
            return False
        between = (each for each, _ in drafts.remarks[-3:] if each.end > last.clause.end)
        adjacent = not any(each.free or each.unexplained for each in between)
        listed = adjacent and not drafts.since & {"PARAGRAPH", "STOP"}
        near = drafts.same_sentence or adjacent or "SAME" in drafts.since
        return listed or bool(near and drafts.since & _JOINING)

    def _add_repetition(self, last: OrderDraft, whole: Clause, kept: Clause) -> None:
        draft, since = OrderDraft(whole, last.judgement, last.scope), self.drafts.since
        counted = any(isinstance(value, int) for value in kept.values) and "SAME" not in since
        if since & CONDITIONS:
            draft.doubt(problems.Conditional())
        elif counted or (last.clause.missing and last.clause.given and not last.clause.has_pronoun):
            draft.doubt(problems.UnclearAmount())
        elif whole.end - 1 in self._text.asked:
            draft.doubt(problems.Questioning())
        self._add(draft)

    def _bare_order(self, clause: Clause, scope: Scope) -> bool:
        """Take a fragment for an order that may go without a verb: "two in Fenrak"."""
        if scope.hedges & _EXPLAINING or clause.kinds & {"BECAUSE", "THAT"}:
            return False
        own = [each for each in self.drafts.all if each.number is None and each.order.corrects]
        answers = not own and clause.start - self._text.start <= _ANSWER_REACH
        if clause.free[3:]:
            return False
        for order in self._text.grammar.bare:
            words = range(clause.start, clause.end)
            usable = self._splitter.may_give(order) and (order.corrects or answers)
            if usable and any(self._splitter.fills(order, at) for at in words):
                more = self._splitter.fragment(order, clause.start)
                past = any(cue.mood is Mood.PAST for cue in more.extra)
                # "The F1 is not…" goes on to say something of it.
                goes_on = self._text.starts(more.end, ("NOT",))
                # "Do it to him" is no yes.
                goes_on |= not order.corrects and more.has_pronoun and "LINK" in more.kinds
                if more.given and not (
                    more.missing or more.free or more.unexplained or past or goes_on
                ):
                    self._take_order(more, scope)
                    return True
        return False
