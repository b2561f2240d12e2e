"""Applies a writer's second thoughts to the orders that he has already given."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.orders.problems import UnsureCorrection
from pbem.orders.reader.clauses import CONDITIONS, CORRECTING, DENYING, Clause
from pbem.orders.reader.drafts import Drafts, OrderDraft
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.splitter import Splitter
from pbem.orders.reader.stance import INFERRED, STATED, Stance, doubtful
from pbem.orders.reader.tokens import ENDS, PUNCTUATION

_WITHDRAWING = frozenset({"NO", "UNDOING", "JOKE"})


def has_second_thoughts(text: Text) -> bool:
    """Whether a text may correct or withdraw an order from an earlier mail."""
    return any(cue.kinds & (CORRECTING | DENYING | {"NO"}) for cue in text.cues)


class Corrector:
    """Holds the words of correction until the clause that says what they correct."""

    def __init__(self, splitter: Splitter, drafts: Drafts) -> None:
        self._splitter, self._text, self._drafts = splitter, splitter.text, drafts
        self.marks: set[str] = set()
        self._sentences = 0
        # The order that a correction has named, before saying what changes in it.
        self._topic: OrderDraft | None = None
        # The order from whose list a name was last taken, so that the next one is added.
        self._struck: OrderDraft | None = None
        # Denials that fit no order, and the earlier orders cancelled in so many words.
        self.unplaced: list[Clause] = []
        self.cancelled: set[OrderDraft] = set()

    @property
    def is_insistent(self) -> bool:
        """Whether more than an apology waits."""
        return bool(self.marks - {"SORRY"})

    def note(self, clause: Clause) -> None:
        self._sentences += bool(clause.opening & ENDS)
        if self._sentences > 1 + (not clause.free) and clause.opening & ENDS:
            self.settle()
        marks = set(clause.kinds & CORRECTING) | (clause.opening & {"INSTEAD_OF"})
        # "The invasion is with three" says anew what an order has.
        said = any(self._text.starts(cue.start, ("IS", "BEING")) for cue in clause.extra)
        restated = clause.is_noun and clause.given and "DEFINITE" in clause.kinds and said
        anew = clause.missing or "THAT" in clause.opening
        marks |= {"RATHER"} if restated and anew and self.matching(clause) else set()
        after = self._splitter.cut(None, clause.end) if clause.order else clause
        if clause.order and after.kinds == {"RATHER"} and not (after.free or after.unexplained):
            # "With four instead" closes the order that it marks.
            closes = after.end == len(self._text) or self._text.starts(after.end, ENDS)
            marks |= after.kinds if closes else set()
        elif (
            marks == {"RATHER"}
            and clause.start == self._drafts.done
            and not clause.opening & PUNCTUATION
        ):
            marks = (
                set()
                if clause.end == len(self._text) or self._text.starts(clause.end, ENDS)
                else marks
            )
        if clause.unexplained and not (clause.order or clause.free):
            # "With three, sorry", or a name with an asterisk.
            apology = self._splitter.cut(None, clause.end)
            closes = not (apology.free or apology.unexplained or apology.opening & ENDS)
            ends = apology.end == len(self._text) or self._text.starts(apology.end, ENDS)
            marks |= apology.kinds & {"SORRY", *["RATHER"] * ends} if closes else set()
        signs = [cue for cue in clause.extra if cue.kinds & (CORRECTING | DENYING)]
        if "NOT" in clause.opening and marks and not signs[-1].is_a("NOT"):
            marks.add("NO")
        bare = not (clause.order or clause.unexplained or self._drafts.since & CONDITIONS)
        # After a label, a "no" is that line's own answer.
        labelled = "COLON" in clause.opening
        if (
            bare
            and self._drafts.standing
            and all(cue.is_a("NO") for cue in clause.free)
            and not labelled
        ):
            marks |= clause.kinds & {"NO"}
        explains = bool(clause.opening & {"BECAUSE", "THAT"}) and "JOKE" not in marks
        explains = explains and not (restated and clause.opening & ENDS)
        aside = "THAT" in self._drafts.since and not clause.opening & PUNCTUATION
        explains = explains or (marks == {"MISTAKE"} and aside)
        # What he would think of in some case is no second thought now.
        explains = explains or (marks == {"UNDOING"} and "IF" in self._drafts.since)
        # A long clause in a later paragraph, with no name or figure, is prose.
        prose = "PARAGRAPH" in self._drafts.since and bare and bool(clause.free[3:])
        explains = explains or (marks == {"RATHER"} and prose)
        if marks and self._drafts.all and not explains:
            self.marks, self._sentences = self.marks | marks, 0

    def settle(self) -> None:
        """Act on words of correction after which nothing was corrected."""
        marks, self.marks = self.marks, set()
        standing, self._topic = [self._topic] if self._topic else self._drafts.standing, None
        for draft in standing if "DISOWN" in marks else standing[-1:]:
            if marks & (_WITHDRAWING | {"DISOWN"}):
                draft.taken_back = True
            elif marks & {"RATHER", "MISTAKE"}:
                draft.doubt(UnsureCorrection())

    def take_topic(self, clause: Clause) -> bool:
        """Take an order's bare name for what a correction is about: "the garrison, make it 3"."""
        after = self._splitter.cut(None, clause.end)
        named = [
            each for each in self.matching(clause) if clause.head and clause.head.slot == "nouns"
        ]
        if (
            not (named and "RATHER" in after.opening and "DEFINITE" in clause.kinds)
            or after.opening & ENDS
        ):
            return False
        if clause.free or any(not isinstance(value, str) for value in clause.values):
            return False
        self._topic = named[-1]
        return True

    def doubt_all(self) -> None:
        """A correction that cannot be placed may be about any order."""
        self.marks = set()
        for draft in self._drafts.standing:
            draft.doubt(UnsureCorrection())

    def matching(self, clause: Clause) -> list[OrderDraft]:
        """The orders that a clause may speak of: of its kind, and with all of its names."""
        owner_of = self._text.names.owner_of
        return [
            draft
            for draft in self._drafts.recent
            if draft.stands
            and clause.order in (None, draft.order)
            and (clause.names or clause.order)
            if clause.names <= draft.clause.names | set(map(owner_of, draft.clause.names))
        ]

    def deny(self, draft: OrderDraft) -> None:
        """Withdraw the order that a denied one repeats. What follows may take its place."""
        clause = draft.clause
        pointed = bool(clause.given) or all(cue.is_a("NO") for cue in clause.free)
        trailing = "NO" in clause.kinds and "NEVER" not in clause.kinds
        if not (pointed and self._withdraw(clause, self.matching(clause))):
            self.unplaced += [clause] if pointed and "CANCEL" in clause.kinds else []
            self._drafts.all.append(draft)
            if trailing and clause.head and clause.head.role == "verbs":
                draft.judgement, draft.taken_back = STATED, True
            self.marks |= {"SORRY"} if trailing else set()
        self._drafts.reached(clause)

    def deny_by_name(self, clause: Clause) -> bool:
        """Withdraw the order that a denial points at: "forget Aurora", "not the first one"."""
        after = self._splitter.cut(None, clause.end)
        if not ("UNDOING" in after.opening and not after.opening & ENDS):
            # A denial may follow the name, and have its reason after it with no comma.
            reason = self._text.starts(clause.end + 1, ("THAT", "BECAUSE", "RATHER"))
            denies = self._text.starts(clause.end, ("NO", "NOT") if reason else ("NO",))
            after = self._splitter.cut(None, clause.end, stop=clause.end + 1) if denies else clause
        if clause.names and after is not clause and self.matching(clause):
            clause += after
            self._drafts.reached(clause)
        if not clause.kinds & (DENYING | {"NO", "UNDOING", "NEVER", "NONE"}):
            return False
        wordy = clause.free[2:] or (clause.free and clause.kinds & {"COPULA", "THAT", "BECAUSE"})
        if wordy or self._drafts.since & CONDITIONS:
            return False
        tokens = (t for each in self._text.tokens[clause.start : clause.end] for t in each)
        nth = {t.value for t in tokens if t.kind in ("ORDINAL", "NUMBER") and "NO" in clause.kinds}
        listed = self._drafts.standing or self._drafts.recent
        counted = [draft for n, draft in enumerate(listed, 1) if (draft.number or n) in nth]
        return self._withdraw(clause, self.matching(clause) or counted)

    def _withdraw(self, clause: Clause, matching: list[OrderDraft]) -> bool:
        if not matching:
            return False
        draft, replaced = matching[-1], "INSTEAD_OF" in clause.kinds
        if self._strike_out(draft, clause):
            return True
        alike = all(each.clause.names == draft.clause.names for each in matching)
        if draft.number and alike and clause.kinds & {"CANCEL", "INSTEAD_OF", "UNDOING"}:
            self.cancelled.add(draft)
        elif replaced and not draft.number:
            self._drafts.all.remove(draft)
        draft.taken_back, draft.changed_by = True, clause
        if self._drafts.all[-1:] == [draft]:
            draft.clause = replace(draft.clause, end=clause.end)
        self.marks, self._sentences = {"SORRY"}, 0
        return True

    def _strike_out(self, draft: OrderDraft, clause: Clause) -> bool:
        """Take one name off an order's list, which the words that follow may add to."""
        listed = [f for f in draft.clause.given if f.slot in draft.order.many and f.values]
        named = [fill for fill in listed if clause.names.intersection(fill.values)]
        if not (draft.order.gathers and 0 < len(named) < len(listed)) or draft.number:
            return False
        self._drafts.corrected(replace(draft.clause, fills=tuple(named)) + clause)
        self._drafts.replaced.update(range(clause.start, clause.end))
        kept = tuple(fill for fill in draft.clause.fills if fill not in named)
        draft.clause, self.marks = replace(draft.clause, fills=kept, end=clause.end), set()
        self._struck = draft
        return True

    def replace_order(self, draft: OrderDraft) -> bool:
        """Put an order in the place of the one that it corrects. False if it stands by itself."""
        drafts, clause = self._drafts, draft.clause
        same = [d for d in drafts.recent if d.order is draft.order and (d.stands or d.taken_back)]
        about = [each for each in same if each.taken_back or clause.names & each.clause.names]
        same = about or [each for each in same if not each.number or clause.missing]
        if "MISTAKE" in self.marks and not same and "AND" in clause.opening:
            # What was to be corrected came before the "and", and was not understood.
            self.settle()
        if "ADD" in drafts.since | clause.kinds or (not same and "AND" in drafts.since):
            self.marks -= {"SORRY", "RATHER", "MISTAKE"}
        if not (self.marks and same) or "DISOWN" in self.marks:
            if "MISTAKE" in self.marks and not drafts.standing[1:]:
                self.marks.add("NO")
            self.settle()
            return False
        old, self.marks = same[-1], set()
        partial = clause.missing or draft.order.gathers
        drafts.corrected(old.clause)
        kept = old.clause.without(clause.slots if partial else old.clause.slots)
        # One new value among several takes the place of the last.
        listed = [
            f
            for f in old.clause.given
            if f.slot in set(draft.order.details) & set(draft.order.many)
        ]
        anew = sum(fill.slot in {each.slot for each in listed} for fill in clause.given)
        stay = tuple(listed[: None if old is self._struck else -anew]) if anew else ()
        old.clause = replace(
            clause + kept, fills=(*stay, *clause.fills, *kept.given), extra=clause.extra
        )
        old.judgement, old.taken_back, old.fallbacks, old.changed_by = (
            draft.judgement,
            False,
            [],
            clause,
        )
        if (not about and same[1:] and not drafts.same_sentence) or (partial and not clause.given):
            old.doubt(UnsureCorrection())
        drafts.reached(clause)
        return True

    def replace_slots(self, clause: Clause) -> bool:
        """Change the slots that a fragment gives anew, in the likeliest order that has them."""
        drafts, refused = self._drafts, self._refused_after(clause)
        contrasts = "BUT" in drafts.since and drafts.all and not drafts.all[-1].stands
        # "It is not 100, it is 65."
        contrasts = contrasts or (
            "BEING" in clause.opening and drafts.same_sentence and not drafts.standing
        )
        if not (self.marks or contrasts or refused or "NOT" in clause.opening):
            return False
        states = [c for c in clause.free if c.is_a("COPULA") and not c.is_a("BEING")]
        if states or clause.opening & {"BECAUSE", "THAT"} or drafts.since & CONDITIONS:
            return False
        # In "make it three for the invasion", the next clause has the order that is meant.
        if clause.extra and clause.extra[-1].is_a("ARTICLE") and clause.extra[-1].end == clause.end:
            return False
        partial = clause.missing or refused or self._topic or "INSTEAD_OF" in clause.kinds
        if clause.order and not partial:
            return False
        # The sentence may say which value is wrong: "where it says Aurora, I meant Cadia".
        cues = self._text.cues[drafts.done : (refused or clause).end]
        said = {cue.content.value for cue in cues if cue.content}
        swaps, edits = [*self._swaps(clause)], [*self._edits(clause)]
        if self._topic:
            swaps, edits = ([e for e in each if e[0] is self._topic] for each in (swaps, edits))
        # A name takes the place of one that was given, sooner than a slot that was empty.
        refills = [(d, m) for d, m in edits if m.slots <= d.clause.slots]
        edits = (refills or swaps or edits) if clause.names else (swaps or edits)
        edits = [
            (d, m) for d, m in edits if not d.stands or m.values - d.clause.values or not m.values
        ]
        if not edits:
            return False

        def likeness(edit: tuple[OrderDraft, Clause]) -> tuple[bool, ...]:
            old, new = edit[0].clause, edit[1]
            same = new.content_kinds <= old.content_kinds
            return edit[0].taken_back, bool(said & old.values), old.slots >= new.slots, same

        draft, more = best = max(edits, key=likeness)
        twins = [each for each in edits if likeness(each) == likeness(best)]
        listed = sum(fill.slot in more.slots for fill in draft.clause.given) > len(more.given)
        # Only in his own mail is the last order the likeliest.
        last = draft is drafts.all[-1] and not draft.number
        listed &= draft is not self._struck
        if not any(likeness(best)[:2]) and (listed or (twins[1:] and not last)):
            draft.doubt(UnsureCorrection())
        self._edit(draft, more, said - more.values)
        drafts.reached(refused or more)
        return True

    def _refused_after(self, clause: Clause) -> Clause | None:
        """The "instead of three" or "not three" that follows a fragment."""
        after = self._splitter.cut(None, clause.end)
        denies = "INSTEAD_OF" in after.kinds or ("NOT" in after.kinds and self.marks)
        return after if denies and after.unexplained and not after.free else None

    def _edits(self, clause: Clause) -> Iterator[tuple[OrderDraft, Clause]]:
        drafts = self._drafts
        # "I was going to spend 100. Make it 65" renews what was only talk.
        renewed = drafts.all[-1:] if "RATHER" in self.marks and not drafts.standing else []
        for draft in reversed(drafts.recent):
            if draft.judgement.stance is not Stance.TALK or draft in renewed:
                more = self._splitter.cut(draft.order, clause.start, draft.clause)
                more = clause if clause.order is draft.order and draft.order.gathers else more
                free = [cue for cue in more.free if not cue.is_a("BEING")]
                wordy = free[3 * self.is_insistent :] or more.kinds & {"NO", "ADD"}
                if self._splitter.is_only_slots(more) and more.end >= clause.end and not wordy:
                    yield draft, more

    def _swaps(self, clause: Clause) -> Iterator[tuple[OrderDraft, Clause]]:
        """Each order with its one amount or name changed to a bare one: "two days. No, four"."""
        said = [cue.content for cue in clause.unexplained if cue.content]
        if len(said) != 1 or clause.order or not all(cue.is_a("BEING") for cue in clause.free):
            return
        for draft in reversed([d for d in self._drafts.recent if d.stands or d.taken_back]):
            tokens = [(fill, token) for fill in draft.clause.given for token in fill.tokens]
            alike = [(f, t) for f, t in tokens if self._text.starts(said[0].start, (t.kind,))]
            alike = [(f, t) for f, t in alike if self._text.is_content(t)]
            for fill, old in alike if len(alike) == 1 else ():
                new = old._replace(value=said[0].value)
                fill = fill._replace(tokens=tuple(new if t is old else t for t in fill.tokens))
                yield (
                    draft,
                    replace(
                        clause,
                        order=draft.order,
                        fills=(fill,),
                        extra=tuple(c for c in clause.extra if not c.content),
                    ),
                )

    def _edit(self, draft: OrderDraft, more: Clause, gone: set[object]) -> None:
        marks, self.marks, self._topic = self.marks, set(), None
        self._drafts.corrected(draft.clause + more)
        if draft is self._struck:
            draft.clause, self._struck = draft.clause + replace(more, extra=()), None
            return
        if "INSTEAD_OF" in more.kinds and more.given[1:]:
            gone, more = set(more.given[0].values), replace(more, fills=more.given[1:])
        elif more.kinds & {"NOT", "INSTEAD_OF"} and not more.kinds & CORRECTING:
            if more.slots <= draft.clause.slots & set(draft.order.details):
                # "Without the +1."
                draft.clause = draft.clause.without(more.slots)
                return
            # It names what is not meant. With no comma, "with 3 not with 4" may deny either.
            if marks or self._text.starts(more.start, PUNCTUATION) or draft.number:
                self.marks = {"SORRY"} if marks else set()
                # A phone may have dropped the comma of "no, 3".
                if draft.order.final and not marks:
                    draft.doubt(UnsureCorrection())
                return
            draft.doubt(UnsureCorrection())
        if draft.judgement.stance >= Stance.DENIED:
            denied = draft.judgement.stance is Stance.DENIED
            draft.judgement = INFERRED if denied else doubtful(UnsureCorrection())
        draft.edit(more, gone)
