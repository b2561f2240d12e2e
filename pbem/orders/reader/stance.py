"""Judges from its wording whether a clause gives its order, may give it, or only speaks of it."""

from enum import IntEnum
from typing import NamedTuple

from pbem.orders import problems
from pbem.orders.reader.clauses import CONDITIONS, CORRECTING, DENYING, Clause
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.scope import HEDGES, Scope
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import PUNCTUATION, Cue
from pbem.orders.reading import Problem

_OWN_VERB = (Mood.FIRST, Mood.FUTURE)
_NO_SUBJECT = (*_OWN_VERB, Mood.INFINITIVE, Mood.NOUN)
_MOST_WORDS_AFTER_A_NOUN = 3
_EXPLAINED = CONDITIONS | {"BECAUSE", "ASIDE", "ADDRESSED", "LONG_AGO", "REMARK", "MUSING"}


class Stance(IntEnum):
    """From the surest to the least. Of two that apply, the later holds."""

    STATED = 0
    INFERRED = 1
    DOUBTFUL = 2
    DENIED = 3
    TALK = 4


class Judgement(NamedTuple):
    stance: Stance
    # Why it is doubtful.
    problem: Problem | None = None


STATED, INFERRED = Judgement(Stance.STATED), Judgement(Stance.INFERRED)
DENIED, TALK = Judgement(Stance.DENIED), Judgement(Stance.TALK)
MAYBE = Judgement(Stance.DOUBTFUL, problems.MaybeTalk())


def doubtful(problem: Problem) -> Judgement:
    return Judgement(Stance.DOUBTFUL, problem)


def weakest(*judgements: Judgement) -> Judgement:
    return max(judgements, key=lambda each: each.stance)


def judge(clause: Clause, scope: Scope, text: Text) -> Judgement:
    return _Wording(clause, scope, text).judgement()


class _Wording:
    """The words around an order's name: `lead` before it, and `tail` after it."""

    def __init__(self, clause: Clause, scope: Scope, text: Text) -> None:
        assert clause.order
        self.clause, self.order, self.scope, self.text = clause, clause.order, scope, text
        self.head = clause.head or clause.fills[0]
        self.all_lead = self.lead = [cue for cue in clause.extra if cue.end <= self.head.start]
        self.tail = [cue for cue in clause.extra if cue.start >= self.head.end]
        # A participle before a colon is part of a label: "Crowns spent: 100".
        self.tail = [c for c in self.tail if not (c.mood and text.starts(c.end, ("COLON",)))]
        self.mood, self.verb_at = self._mood()
        if self.mood in _OWN_VERB:
            # With no punctuation, what precedes another verb is that verb's business.
            verbs = [c.end for c in self.lead if c.end <= self.verb_at and _is_other_verb(c)]
            reasons = [c for c in self.lead if c.is_a("BECAUSE") and c.end + 1 < self.verb_at]
            verbs += [
                self.verb_at for _ in reasons if not any(c.kinds & DENYING for c in self.lead)
            ]
            self.lead = [cue for cue in self.lead if cue.start >= max(verbs, default=0)]
        self.kinds = {kind for cue in self.lead + self.tail for kind in cue.kinds}
        self.hedges = (self.kinds & HEDGES) | scope.hedges
        # After "a", a word of praise is only an adjective.
        remarks = (cue for cue in self.lead + self.tail if cue.is_a("REMARK"))
        if any(not text.starts(cue.start - 1, ("ONE",)) for cue in remarks):
            self.hedges |= {"REMARK"}

    def _mood(self) -> tuple[Mood, int]:
        """The mood of the verb that carries the order, and where that verb is."""
        own = self.head.tokens[0]
        # After a preposition, a first person is the noun that is spelt like it.
        if own.mood is Mood.FIRST and self.text.starts(own.start - 1, ("OF",)):
            return Mood.NOUN, own.start
        if self.head.role == "verbs" and own.mood is not Mood.INFINITIVE:
            return own.mood or Mood.FIRST, own.start
        said = [t for fill in self.clause.fills if fill.role for t in fill.tokens if t.mood]
        if self.order.past and said and said[0].kind in self.order.named_by:
            return Mood.FIRST, said[0].start
        heads = self.text.grammar.heads
        verbs = [
            (token.start, token.mood or Mood.FIRST)
            for fill in self.clause.fills
            for token in fill.tokens
            if fill.slot == "weak" or (token.mood and fill.slot != "nouns" and fill != self.head)
            if token.start < own.start or fill.is_head
        ]
        verbs += [
            (cue.start, cue.mood or Mood.FIRST)
            for cue in self.lead
            if cue.is_a("LIGHT")
            or (cue.mood and (not cue.kinds or any(kind in heads for kind in cue.kinds)))
        ]
        finite = [(at, mood) for at, mood in sorted(verbs) if mood is not Mood.INFINITIVE]
        before = [each for each in finite if each[0] <= own.start]
        if finite:
            at, mood = before[-1] if before else finite[0]
            return mood, at
        return Mood.INFINITIVE if verbs or self.head.slot == "verbs" else Mood.NOUN, own.start

    def judgement(self) -> Judgement:
        if self.order.query:
            reported = "THAT" in self.kinds and self.scope.hedges & {"REPORTED", "ASIDE"}
            idle = self.kinds & {"NOT", "LATER"} or self._free(self.lead)[1:]
            told = any(cue.mood is Mood.PAST for cue in self.lead)
            return TALK if idle or reported or told else STATED
        if self._is_talk():
            return TALK
        after = self.text.words[self.clause.fills[-1].start].end
        if self.order.opens and any(0 < left - after < 3 for left, _ in self.text.quoted):
            # A quotation that is set out for somebody is at least proposed.
            return min(self._as_worded(), MAYBE, key=lambda each: each.stance)
        judgement = self._as_worded()
        # What is left as talk is lost to its writer, so it takes firm evidence.
        return MAYBE if judgement == TALK and self._is_only_odd() else judgement

    def _as_worded(self) -> Judgement:
        return weakest(self._denial(), self._by_mood(), self._by_hedges(), self._by_leftovers())

    def _is_only_odd(self) -> bool:
        """Whether an order has all its slots, and no word that says it is not his, or not now."""
        clause, cues = self.clause, self.all_lead + self.tail
        if (
            clause.missing
            or self.order.alone
            or self.order.past
            or self.head.start in self.text.asked
        ):
            return False
        if self.hedges & _EXPLAINED or self._denial() != STATED or self._rival_is_subject():
            return False
        if self.mood is Mood.PAST or any(c.mood is Mood.PAST or _is_another(c) for c in cues):
            return False
        done_to_him = "TO_ME" in self.kinds and self.mood not in _NO_SUBJECT
        if done_to_him and (self.order.hostile or self.order.final):
            return False
        describes = self.order.gathers and self.head.role == "nouns" and "OWN" in self.kinds
        return ("COPULA" not in self.kinds or describes) and bool(
            (clause.given and clause.given != (self.head,))
            or self._is_one_more()
            or not clause.free[1:]
        )

    def _is_one_more(self) -> bool:
        """Whether an order with no slots is named as the next item of a turn."""
        return bool(self.clause.opening & {"ITEM", "BULLET"}) or "LIGHT" in self.kinds

    @property
    def _is_whole(self) -> bool:
        return bool(self.clause.given) and not self.clause.missing

    def _free(self, cues: list[Cue]) -> list[Cue]:
        return [cue for cue in self.clause.free if cue in cues and not cue.kinds & HEDGES]

    def _is_talk(self) -> bool:
        hedges = self.hedges
        # "My homeworld would be…" is how one offers a description.
        musing = "MUSING" in hedges and not (
            self.order.gathers and self.clause.given and not self.order.final
        )
        acts = self.mood in _OWN_VERB and not self.clause.missing
        if (
            hedges & {"LATER", "ASKING", "JOKE", "NOTE"}
            or musing
            or ("REMARK" in hedges and not acts)
        ):
            return True
        if "SAYING" in self.scope.hedges or any(cue.is_a("SAYING") for cue in self.lead):
            return True
        if self.order.past and (self.order.about_others or self.order.master):
            return "LONG_AGO" in hedges or (
                "EARLIER" in hedges and not {"RECENT"} & (self.kinds | hedges)
            )
        if self.mood is Mood.FIRST and self._is_dated_later():
            return False
        return "EARLIER" in hedges and (not self.order.past or self.head.role == "nouns")

    def _is_dated_later(self) -> bool:
        """Whether the past comes up only some words after the order, about something else."""
        dated = [cue for cue in self.lead + self.tail if cue.is_a("EARLIER")]
        between = [cue for cue in self._free(self.tail) if dated and cue.start < dated[0].start]
        return bool(between) and "EARLIER" not in self.scope.hedges

    def _denial(self) -> Judgement:
        denials = [cue for cue in self.lead if cue.kinds & DENYING]
        if self.order.spoken and self.text.starts(self.head.start, ("NOT",)):
            # An earlier "no" only says the same as the order's own.
            return STATED
        after = [cue for cue in self.lead if denials and cue.start >= denials[-1].end]
        # In a message's heading, a "no" corrects its reader.
        refusals = {"NEVER"} if self.order.opens and self.clause.given[2:] else {"NEVER", "NO"}
        if self.kinds & refusals or "NOT" in self.scope.hedges:
            return DENIED
        if not denials or any(cue.kinds & CORRECTING for cue in after):
            return STATED
        if self.scope.hedges & CONDITIONS or any(cue.kinds & CONDITIONS for cue in self.all_lead):
            inside = any(
                cue in self.clause.free and cue.start > denials[-1].start for cue in self.all_lead
            )
            return STATED if inside else TALK
        return MAYBE if self.mood in _OWN_VERB and self._free(after) else DENIED

    def _by_mood(self) -> Judgement:
        mood, free = self.mood, self._free(self.lead)
        if self.order.past and (mood is not Mood.FORETOLD or not self.order.final):
            hoped = mood in (Mood.FUTURE, Mood.THIRD, Mood.INFINITIVE) and self.order.final
            if (
                hoped
                and self.head.role == "nouns"
                and not (self.order.master or "ADD" in self.kinds)
            ):
                return MAYBE if self.clause.slots - {self.head.slot} else TALK
            return MAYBE if free[2 * self.order.gathers + 1 :] and mood is Mood.NOUN else STATED
        if any(c.is_a("BEING") and c.mood and c.start == self.head.end for c in self.tail):
            # It may be a correction: "my invasion was with four".
            return MAYBE if self.clause.given else TALK
        if mood is Mood.PAST and self._is_requested():
            return STATED
        if mood is Mood.PAST:
            lone = not (self.clause.free or self.clause.missing or self.clause.unexplained)
            mistyped = self.head.role == "verbs" and not self.lead and not self.scope.hedges
            return (
                MAYBE if lone and mistyped and self.text.mistyped_present(self.head.start) else TALK
            )
        if self.order.standing and "COLON" in self.kinds and not self.clause.missing:
            return STATED
        if mood in (Mood.INFINITIVE, Mood.NOUN):
            return self._without_a_verb()
        if self.head.role != "verbs" and any(cue.mood is Mood.PAST for cue in self.tail):
            return MAYBE if mood in _OWN_VERB else TALK
        governor = self.text.cues[self.verb_at]
        known = governor.is_a("LIGHT") or self.text.starts(self.verb_at, self.order.heads)
        if self.head.role == "nouns" and governor in self.lead and not known:
            # An unknown verb may do anything to the noun.
            return weakest(MAYBE, STATED if mood in _OWN_VERB else self._by_subject())
        if mood is Mood.FIRST:
            if any(map(_is_another, self.lead)) and self.head.role != "verbs":
                return TALK
            if self.head.role != "verbs" and [c for c in free if c.start > self.verb_at][2:]:
                return MAYBE
            return STATED
        return INFERRED if mood is Mood.FUTURE else self._by_subject()

    def _is_requested(self) -> bool:
        """After "I want that", a form that is otherwise no order is what he asks for."""
        verbs = [cue for cue in self.lead if not cue.is_a("TO_ME", "PRONOUN", "FILLER")]
        asks = verbs and verbs[-1].is_a("LIGHT") and self.text.starts(verbs[-1].end - 1, ("THAT",))
        return bool(asks) and self._is_whole

    def _without_a_verb(self) -> Judgement:
        """An infinitive or a noun is an order when it stands alone, as on a list."""
        before, after = self._free(self.lead), self._free(self.tail)
        whole = bool(self.clause.slots) and not self.clause.missing
        if any(cue.mood is Mood.PAST for cue in self.tail) or self._rival_is_subject():
            return TALK
        if self.mood is Mood.INFINITIVE and any(c.mood is Mood.FORETOLD for c in self.tail):
            # It is that verb's subject: "building it will take a week".
            return TALK
        if before and any(cue.is_a("TO_ME") and cue.end == before[0].start for cue in self.lead):
            # "He wants to send me two."
            return TALK if before[0].mood not in _OWN_VERB else MAYBE
        noun, last = self.mood is Mood.NOUN, self.lead[-1:]
        definite = noun and any(cue.is_a("DEFINITE") for cue in self.lead)
        before = [cue for cue in before if not self.text.starts(cue.start, ("IS",))]
        if noun and not self.clause.given and last and self.text.starts(last[0].start, ("OF",)):
            return TALK
        if not (noun or self.clause.given) and last and last[0].is_a("PURPOSE"):
            return TALK
        runs_on = self.clause.missing and self.text.starts(self.clause.end, ("COMMA",))
        named = not noun and self.text.starts(self.head.start - 1, ("OF",))
        if not before and (named or (noun and runs_on and not self.clause.given)):
            return MAYBE
        if whole and "SO" in self.clause.opening and not (noun or before[1:] or after):
            return STATED
        if before and not noun and any(cue.is_a("OURS", "SELF") for cue in self.lead):
            return INFERRED if whole else TALK
        if whole and any(cue.is_a("MY_MOVE") for cue in self.lead):
            return STATED
        if before:
            stated = noun and any(cue.is_a("COPULA") for cue in before)
            bidden = any(cue.mood is Mood.IMPERATIVE for cue in before)
            return MAYBE if bidden or (whole and not (definite or stated)) else TALK
        if any(cue.is_a("COPULA") for cue in after) and (after[1:] or definite):
            said_of = [cue for cue in after if not self.text.starts(cue.start, ("IS",))]
            return STATED if not said_of else MAYBE if whole and not after[1:] else TALK
        if not whole and after[1:] and noun:
            return TALK
        wordy = after[0 if definite else _MOST_WORDS_AFTER_A_NOUN :]
        return MAYBE if wordy else STATED

    def _by_subject(self) -> Judgement:
        """The third person is an order if it is said to the referee, or of one's own forces."""
        lead = {kind for cue in self.lead for kind in cue.kinds}
        free = self._free([cue for cue in self.lead if cue.end <= self.verb_at])
        if self.order.about_others or self.order.master:
            return self._about_others(lead, free)
        # "Me anota un espionaje" is a polite request.
        request = self.head.role != "verbs" and self.text.starts(self.verb_at, ("NOTING",))
        request |= self.mood is Mood.IMPERATIVE
        # What harms nobody is done "to me" only as a favour.
        favour = "TO_ME" in lead and not (self.order.hostile or self.order.final)
        request |= favour and self.mood in (Mood.THIRD, Mood.SUBJUNCTIVE) and self._is_whole
        others = any(map(_is_another, self.lead + self.tail))
        others &= not (request and self.clause.has_pronoun)
        pleads = any(self.text.starts(cue.start, ("PLEASE",)) for cue in self.lead + self.tail)
        if self._rival_is_subject() or others:
            return TALK
        if lead & {"SELF", "OURS"} == {"SELF"} and self._is_whole and not free:
            return INFERRED
        if "TO_ME" in lead and not (request or pleads):
            ours = "SELF" in lead or any(self.text.starts(c.start, ("TO_YOU",)) for c in self.lead)
            return MAYBE if ours else TALK
        if "ADDRESSED" in self.hedges or (
            self.hedges & {"MAYBE", "REPORTED"} and self.mood is Mood.PLURAL and not self.scope.seat
        ):
            return TALK
        if request and not free:
            return STATED
        ours = bool(self.scope.seat or lead & {"OURS", "SELF"}) or any(
            f.end <= self.verb_at for f in self.clause.given
        )
        if "OURS_BIDDEN" in self.scope.hedges and not (free or self.clause.missing):
            return INFERRED
        if self.mood is Mood.SUBJUNCTIVE and not ("THAT" in lead or "LIGHT" in lead):
            if self.head.role != "verbs" and not (
                self.clause.missing or self.clause.free or self.scope.hedges
            ):
                # The polite imperative is spelt like it.
                return INFERRED
            return TALK if self.clause.missing or free else MAYBE
        if self.mood is Mood.SUBJUNCTIVE and not (free or self.scope.hedges or self.clause.missing):
            return STATED
        if self.mood in (Mood.THIRD, Mood.IMPERATIVE) and not (ours or free):
            return STATED
        if self.mood in (Mood.THIRD, Mood.PLURAL) and not ours:
            # In "two stay in Fenrak" the subject is in a slot.
            counted = self.head.role == "weak" and not (self.clause.free or self.order.hostile)
            lacking = self.clause.missing and not (self.clause.has_pronoun and counted)
            return TALK if lacking else INFERRED if counted else MAYBE
        return TALK if self.clause.missing and not self.clause.given and free else INFERRED

    def _about_others(self, lead: set[str], free: list[Cue]) -> Judgement:
        """For an order that may have anybody as its subject."""
        others = (
            any(not self.text.starts(c.start, ("YOU",)) for c in free)
            and self.mood is not Mood.IMPERATIVE
        )
        if self.mood in (Mood.THIRD, Mood.IMPERATIVE, Mood.SUBJUNCTIVE) and not others:
            return STATED
        decreed = self.text.starts(self.verb_at - 1, ("WILL_BE",)) or self.order.gathers
        listed = "COLON" in self.clause.kinds and not self.clause.free
        if listed or (self.mood is Mood.FORETOLD and decreed and not free[1:]):
            return STATED
        if "SELF" in lead or "OURS" in lead:
            return INFERRED
        return MAYBE if self.clause.given else TALK

    def _rival_is_subject(self) -> bool:
        if self.order.master or self.order.about_others or self.scope.seat:
            return False
        governed = False
        for cue in self.text.cues[self.clause.start : self.verb_at]:
            if cue.is_a("PLAYER") and not cue.is_a("SELF") and not governed:
                return True
            governed |= cue.is_a("LINK")
        return False

    def _by_hedges(self) -> Judgement:
        conditions = [cue for cue in self.all_lead if cue.is_a("IF", "ONLY_IF")]
        conditions = [cue for cue in conditions if not cue.is_a("YES")]
        if conditions and not any(c.start > conditions[-1].start for c in self._verbs_before()):
            # It is the condition itself, unless its "if" is a "yes" with no accent.
            ends = self.clause.end == len(self.text)
            return MAYBE if ends and conditions[-1].start == 0 and self.mood in _OWN_VERB else TALK
        explains = self.hedges & {"BECAUSE", "ASIDE"} or "PURPOSE" in self.scope.hedges
        if explains and (self.mood is not Mood.SUBJUNCTIVE or "BECAUSE" in self.hedges):
            if self.order.spoken and self.mood is Mood.FIRST:
                return STATED
            own = self.mood in _OWN_VERB and not (self.order.past and "BECAUSE" in self.kinds)
            return MAYBE if own and self.clause.slots else TALK
        conditional = self.hedges & CONDITIONS or any(c.kinds & CONDITIONS for c in self.all_lead)
        # "Como se muevan, ataco" is a threat, with no "if".
        opens = next((cue for cue in self.lead if cue.kinds.isdisjoint(PUNCTUATION)), None)
        if opens and self.text.starts(opens.start, ("AS",)) and opens.end == opens.start + 1:
            if self.order.past and self.order.final:
                # "As I lost, I get two" gives a reason.
                return TALK
            conditional = conditional or bool(self._free(self.lead)) or "TO_ME" in self.kinds
        # A pick is only ever had if it is still free.
        if (
            conditional
            and not self.order.standing
            and not (self.order.ranked and "TAKEN" in self.scope.hedges | self.kinds)
        ):
            return doubtful(problems.Conditional())
        polite = any(cue.is_a("LIGHT") and cue.mood is Mood.IMPERATIVE for cue in self.lead)
        if self.head.start in self.text.asked and not polite:
            asks = self.clause.missing or (self.mood > Mood.FIRST and self.clause.free)
            asks = asks or (self.mood is Mood.INFINITIVE and self.lead[1:])
            return TALK if asks else doubtful(problems.Questioning())
        speaks_for_him = "ADDRESSED" in self.hedges and not self.order.master
        reported = "REPORTED" in self.hedges and self.mood not in _OWN_VERB
        reported &= not (self.mood is Mood.SUBJUNCTIVE and self.kinds & {"OURS", "TO_ME"})
        reported &= "SELF" not in self.kinds
        reported &= not (self.scope.seat or self.order.master or self.order.past)
        return (
            MAYBE
            if self.hedges & {"MAYBE", "MUSING", "REMARK"} or speaks_for_him or reported
            else STATED
        )

    def _is_by_a_number(self, cue: Cue) -> bool:
        counted = (
            f for f in self.clause.given if any(t.kind in ("NUMBER", "ONE") for t in f.tokens)
        )
        return any(fill.start - 1 <= cue.end and cue.start <= fill.end for fill in counted)

    def _verbs_before(self) -> list[Cue]:
        """The words of a condition that runs into its order with no comma."""
        lead = [cue for cue in self.all_lead if cue.end <= self.verb_at]
        return [c for c in lead if c in self.clause.free or c.is_a("ELSE", "COLON") or c.mood]

    def _by_leftovers(self) -> Judgement:
        hint = self.order.terminal("hints")
        left = [cue for cue in self.clause.unexplained if cue in self.lead + self.tail]
        left = [cue for cue in left if cue.content and cue.content.value != self.scope.seat]
        if self.order.past or self.order.gathers:
            left = [cue for cue in left if not cue.is_a("PLAYER")]
        left += [
            cue
            for cue in self.lead + self.tail
            if (cue.is_a("VAGUE") and self._is_by_a_number(cue))
            or any(t.kind == hint for t in self.text.tokens[cue.start])
        ]
        if self.clause.must_stand_alone and self.clause.free:
            # With one more word on a line of its own, that word may be only a greeting.
            short = not self.clause.free[1:] and "NEWLINE" in self.clause.opening
            return MAYBE if self.clause.given or short else TALK
        if not left:
            return STATED
        return doubtful(problems.Leftover(words=self.text.typed(left[0].start, left[0].end)))


def _is_another(cue: Cue) -> bool:
    return cue.is_a("THEY") and not cue.is_a("PRONOUN")


def _is_other_verb(cue: Cue) -> bool:
    return (cue.mood is Mood.PAST or cue.is_a("COPULA")) and not cue.is_a("SAYING", "MUSING")
