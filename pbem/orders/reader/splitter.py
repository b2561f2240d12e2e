"""Cuts text into clauses, and fits each to the order whose slots explain it best."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import islice, takewhile

from pbem.games.contract import MASTER
from pbem.orders.reader.clauses import (
    CONDITIONS,
    CONNECTORS,
    CORRECTING,
    DENYING,
    OWN_VERB,
    STRENGTH,
    Clause,
    Fill,
)
from pbem.orders.reader.free_text import FREE, is_new
from pbem.orders.reader.grammar import OrderDeclaration
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.slots import fills_at
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import ENDS, PUNCTUATION, Cue
from pbem.orders.reading import Situation

_APART = CORRECTING | CONDITIONS | DENYING | {"OR", "ITEM", "NO", "LATER", "NOTE"}
_LEADING = "AND", "SO"
_LONGEST_CLAUSE, _LOOK_AHEAD = 40, 8


class Splitter:
    """Reads the clauses of one text."""

    def __init__(
        self, text: Text, situation: Situation, builds: Callable[[Clause], bool], *, openers: bool
    ) -> None:
        # Whether stories and messages may start in it.
        self._openers = openers
        self.text, self._situation, self.builds = text, situation, builds
        self.by_master = situation.writer == MASTER
        self.fills = cache(partial(fills_at, text))

    def clauses(self) -> list[Clause]:
        """Every clause in turn. One that names no order has none."""
        found: list[Clause] = []
        while (start := found[-1].end if found else 0) < len(self.text):
            plain = self.cut(None, start)
            ranked = [each for _, each in sorted(self._candidates(plain), key=lambda c: -c[0])]
            if not ranked:
                found.append(plain)
                continue
            clause = next(filter(self.builds, ranked), ranked[0])
            clause = next((each for each in ranked if self._precedes(each, clause)), clause)
            if clause.head and clause.head.role == "weak" and not self.builds(clause):
                # An everyday verb that means no order must not swallow what may be one.
                clause = plain
            if clause.start > start:
                lead = tuple(cue for cue in plain.extra if cue.start < clause.start)
                found.append(Clause(None, start, clause.start, (), lead))
            found.append(clause)
        return found

    def _precedes(self, first: Clause, best: Clause) -> bool:
        """Whether a whole order lies among the loose words before another."""
        named = first.head and first.head.role != "weak" and first.given and not first.missing
        before = first.end <= best.fills[0].start and first.start >= best.start
        return bool(named) and before and self.builds(first)

    def may_give(self, order: OrderDeclaration) -> bool:
        """Whether loose words may be taken for this order, from this writer and in this phase."""
        situation = self._situation
        presides = situation.writer == MASTER or situation.is_deputy
        in_phase = not order.phases or situation.phase in order.phases
        return in_phase and (presides or not order.master)

    @property
    def implied(self) -> list[OrderDeclaration]:
        """The orders that their slots alone may imply, from this writer and in this phase."""
        orders = self.text.grammar.orders.values()
        return [
            o for o in orders if self._situation.phase in o.implied and o.master == self.by_master
        ]

    def _candidates(self, plain: Clause) -> Iterator[tuple[float, Clause]]:
        text, tried = self.text, set()
        # A sentence may open with an order's slots, and name it after a comma.
        opens = plain.start == 0 or bool(plain.extra[0].kinds & ENDS or "ITEM" in plain.kinds)
        ahead = range(plain.start, min(len(text), plain.end + opens * _LOOK_AHEAD))
        for at in takewhile(lambda at: at < plain.end or not text.starts(at, ENDS), ahead):
            for order in (each for each in self.orders_at(at) if each not in tried):
                tried.add(order)
                first = self.cut(order, plain.start)
                if first.head or not (
                    first.free or first.unexplained or first.kinds & (DENYING | {"THAT", "BECAUSE"})
                ):
                    yield from self._scored(self.whole(first), 0)
                # What stands before a verb may be an order of its own, with no verb.
                before = {kind for cue in text.cues[plain.start : at] for kind in cue.kinds}
                if first.head and "NUMBER" in before and "PLAYER" not in before:
                    yield from self._scored(self.whole(self.cut(order, at)), -1.5)
                elif (
                    first.head and [cue for cue in first.free if cue.end <= at][1:] and first.given
                ):
                    # So may words about something else, which only look like a slot.
                    light = [
                        c.start
                        for c in first.extra
                        if c.end == at and c.is_a("LIGHT") and c.mood in (None, *OWN_VERB)
                    ]
                    if light and first.given[0].end < light[0]:
                        yield from self._scored(self.whole(self.cut(order, light[0])), 0.5)

    def orders_at(self, at: int) -> Iterator[OrderDeclaration]:
        grammar = self.text.grammar
        for token in self.text.tokens[at]:
            if token.kind in grammar.heads:
                order, role = grammar.heads[token.kind]
                if (role != "weak" or self.may_give(order)) and (self._openers or not order.opens):
                    yield order
            named = () if token.weak else grammar.named_by.get(token.kind, ())
            yield from (order for order in named if self._openers or not order.opens)

    def _scored(self, clause: Clause, bias: float) -> Iterator[tuple[float, Clause]]:
        order, head = clause.order, clause.head
        if order is None or head is None:
            return
        recalled = all(
            not way.isdisjoint(order.recalls) for way in order.ways if not way & clause.slots
        )
        told = clause.given or set(order.needs) <= set(order.recalls) or not order.needs[1:]
        excused = bool(clause.missing and recalled and clause.has_pronoun and told)
        lacking = bool(clause.missing) and not excused
        misspelt = head.is_head and any(token.meant for token in head.tokens)
        unsure = head.role == "weak" or (misspelt and (clause.free or not clause.given))
        if lacking and (unsure or (order.master and not self.may_give(order))):
            return
        foreign = order.master and not self.may_give(order)
        inside = clause.start and not clause.opening & (ENDS | {"COMMA", "COLON", "AND"})
        # From a player, a master's command is one only if its sentence says nothing else.
        wordy = clause.free or clause.kinds & (CONNECTORS - {"AND"} | {"TO_ME", "ONE"})
        goes_on = clause.end < len(self.text) and not self.text.starts(clause.end, {*ENDS, "COLON"})
        if foreign and (inside or wordy or goes_on):
            return
        if order.opens and misspelt and any(cue.kinds - PUNCTUATION for cue in clause.extra[:1]):
            return
        if (
            clause.must_stand_alone and (clause.free[1:] or clause.unexplained)
        ) or not self._may_name(clause, head):
            return
        tokens = [token for fill in clause.fills for token in fill.tokens]
        score = bias + STRENGTH[head.role] + 2 * (not lacking) - misspelt - excused
        score += sum(2 - token.weak for token in tokens if self.text.is_content(token))
        score += 0.3 * sum(token.end - token.start for token in tokens if token.kind not in FREE)
        score -= 3 * len(clause.unexplained) + sum(map(self.names_an_order, clause.extra))
        score -= 3 * (foreign + clause.must_stand_alone * len(clause.free))
        # "For the Wolves:" is the master's way in to an order, and no part of it.
        score += 20 * (order.name == "on_behalf" and self.by_master and not clause.missing)
        if order.phases:
            score += 1 if self._situation.phase in order.phases else -2
        # A deputy gives the master's commands in the imperative, and his own in the first person.
        commands = head.tokens[0].mood in (Mood.THIRD, Mood.IMPERATIVE)
        as_master = self.by_master or (self._situation.is_deputy and commands)
        yield score - 2 * (order.master != as_master), clause

    def _may_name(self, clause: Clause, head: Fill) -> bool:
        assert clause.order
        lead = [cue for cue in clause.extra if cue.end <= head.start]
        if clause.must_stand_alone and not (
            self.ends_at_a_break(clause) or clause.order.query or clause.given
        ):
            return False
        # "I'm in the car."
        governs = not clause.given and self.text.starts(head.end, ("DEFINITE",))
        governs = governs and not self.text.starts(head.end + 1, ("TURN", "MATCH", "THING"))
        # "It takes away all the defences" is about those.
        about = head.role == "weak" and any(map(self.names_an_order, clause.extra))
        if clause.order.alone and not clause.order.query and (governs or about):
            return False
        if (
            head.role == "weak"
            and self.by_master
            and not clause.order.master
            and not clause.order.opens
            and not any(c.is_a("PLAYER") for c in self.text.cues[: head.start][-60:])
        ):
            return False
        if clause.order.leads:
            if any(self.text.starts(t.start, ("SELF",)) for t in head.tokens):
                return False
            first = clause.start == 0 or self.text.starts(clause.start, (*ENDS, "COMMA", *_LEADING))
            small = all(cue.is_a(*PUNCTUATION, *_LEADING) for cue in lead)
            return first and not clause.missing and small
        purpose = lead and lead[-1].is_a("PURPOSE") and "COMMA" in clause.kinds - clause.opening
        if head.role == "weak" and (purpose or (clause.unexplained and not clause.given)):
            return False
        if head.role != "weak" or clause.order.past:
            return True
        # An everyday verb in a condition about others is only that verb.
        theirs = any(cue.is_a("TO_ME", *CONDITIONS) for cue in lead)
        return not (theirs and head.tokens[0].mood is Mood.PLURAL)

    def whole(self, clause: Clause) -> Clause:
        """A clause with the clauses after it that only add its details."""
        order = clause.order
        while clause.fills and clause.end < len(self.text):
            more = self.cut(order, clause.end, clause)
            if not (
                more.fills or more.free or more.unexplained or more.kinds - PUNCTUATION - {"FILLER"}
            ):
                if more.end == len(self.text):
                    break
                more += self.cut(order, more.end, clause)
            if not self.continues(clause, more):
                break
            clause += more
        return clause

    def plain(self, clause: Clause) -> Clause:
        """A clause as just words, for when it turns out to be no order."""
        cues, at = [], clause.start
        while at < clause.end:
            cues.append(self.text.cues[at])
            at = cues[-1].end
        return Clause(None, clause.start, clause.end, (), tuple(cues))

    def fragment(self, order: OrderDeclaration, start: int) -> Clause:
        """The words from `start` on as the slots of an order that they do not name."""
        return self.whole(self.cut(order, start, Clause(order, 0, 0)))

    def is_only_slots(self, more: Clause) -> bool:
        other = any(self.names_an_order(cue) for cue in more.extra)
        return bool(more.given) and not (more.unexplained or other)

    def fits(self, clause: Clause, more: Clause) -> bool:
        """Whether every name and number of another clause fills an empty slot of an order."""
        return self.is_only_slots(more) and not clause.clashes(more)

    def continues(self, clause: Clause, more: Clause) -> bool:
        """Whether a later clause only adds details to an order."""
        order = clause.order
        assert order
        heading = order.opens and clause.head and clause.slots.isdisjoint(order.trailing)
        # Whatever stands between a message's heading and its colon is more of the heading.
        if heading and self._has_colon_ahead(more.start):
            return more.end > more.start
        if heading and not more.slots.isdisjoint(order.trailing):
            return not more.kinds & ENDS
        if not self.fits(clause, more) or more.kinds & _APART or _is_next_item(clause, more):
            return False
        if "NEWLINE" in more.kinds and more.end - 1 in self.text.asked:
            return False
        if not clause.head and more.head:
            return not more.kinds & ENDS and not clause.clashes(self.cut(order, more.start))
        wanted = len((clause + more).missing) < len(clause.missing)
        # A pronoun has already said what is missing.
        answered = clause.has_pronoun and bool(more.kinds & {"AND", "STOP"})
        if answered and wanted and not clause.given and any(cue.mood for cue in more.extra):
            return False
        wanted &= not (answered and clause.given)
        if clause.head and more.head and self._has_own_verb(clause.head, more, wanted=wanted):
            return False
        moods = {cue.mood for cue in more.extra} - {None, Mood.INFINITIVE}
        if Mood.PAST in moods and not order.past:
            return False
        if (
            not self.ends_at_a_break(more)
            and clause.clashes(self.cut(order, more.end))
            and not (wanted and more.kinds & {"COLON"})
        ):
            return False
        if more.kinds & ENDS:
            return not moods and self._goes_on_below(clause, more, wanted=wanted)
        if order.gathers:
            aside = "THAT" in more.opening and any(f.tokens[-1].kind in FREE for f in more.fills)
            return len(more.free) <= 2 * (not more.head) and not (aside and more.free)
        detail = more.slots <= set(order.details)
        # A bare everyday verb takes nothing from another verb: "voy en el bus, dejo 2 en casa".
        idle = clause.head and clause.head.role == "weak" and not clause.given
        if (idle or not (wanted or detail)) and any(cue.mood in OWN_VERB for cue in more.free):
            return False
        if more.kinds & {"BECAUSE", "THAT", "PURPOSE"}:
            return len(more.free) <= wanted and (wanted or "LINK" not in more.kinds)
        return len(more.free) <= 2 * (more.is_keyed or wanted) and "COPULA" not in more.kinds

    def _has_own_verb(self, head: Fill, more: Clause, *, wanted: bool) -> bool:
        assert more.head and more.order
        if more.head.slot == "verbs":
            return head.slot == "verbs" or not wanted or "STOP" in more.opening
        if more.head.slot == "weak" and "STOP" in more.opening and not more.missing:
            return True
        if more.kinds & ENDS and head.role == "weak" and any(fill.is_head for fill in more.fills):
            return not more.order.gathers
        finite = more.head.slot == "weak" and more.head.tokens[0].mood and head.role == "weak"
        return "AND" in more.kinds and bool(finite) and not more.order.gathers

    def _goes_on_below(self, clause: Clause, more: Clause, *, wanted: bool) -> bool:
        """Whether details in a new sentence or line are the last order's, and nothing else's."""
        assert clause.order
        told = any(cue.mood is Mood.PAST for cue in clause.extra) and not clause.order.past
        if "STOP" in more.opening and (
            told or (more.head and not (more.missing or clause.missing))
        ):
            return False
        alone = more.end == len(self.text) or self.text.starts(more.end, (*ENDS, "CLOSE"))
        if clause.order.gathers:
            another = more.head and not self.builds(more)
            another = another or self._is_other_verb(self.text.cues[more.fills[0].start])
            return "PARAGRAPH" not in more.kinds and not (another or more.free[2:])
        # A line that starts with an order's name, or a list's next item, stands by itself.
        named = self.names_an_order(self.text.cues[more.fills[0].start]) and not more.head
        listed = "BULLET" in more.kinds and "COLON" not in more.opening and clause.given
        if listed or (named and not wanted):
            return False
        if more.free[1:] or ("AND" in more.kinds and not more.slots <= set(clause.order.details)):
            return False
        if wanted and self._is_row(clause):
            return False
        if wanted or ("COLON" in more.kinds and not clause.given):
            return not more.free and (not clause.has_pronoun or "STOP" not in more.kinds)
        # Words before a colon are their own line's label.
        label = more.given[1:] and self.text.starts(more.end, ("COLON",))
        if more.kinds & {"BULLET", "PARAGRAPH"} or more.head or label:
            return False
        return more.is_keyed and (alone or more.slots != {"price"})

    def _is_row(self, clause: Clause) -> bool:
        """Whether what an order lacks is earlier on its line, as in a row of a table."""
        assert clause.order
        back = range(clause.start, max(clause.start - _LOOK_AHEAD, 0) - 1, -1)
        line = takewhile(lambda at: not self.text.starts(at, ENDS), back)
        return any(f.slot in clause.lacks for at in line for f in self.fills(clause.order, at))

    def ends_at_a_break(self, clause: Clause) -> bool:
        at = clause.end
        return at == len(self.text) or self.text.cues[at].is_a(*PUNCTUATION, *CONNECTORS, "PURPOSE")

    def _has_quotation_ahead(self, start: int) -> bool:
        ahead = self.text.words[start : start + 2 * _LOOK_AHEAD]
        return any(
            word.key == ":" and 0 < left - word.end < 3
            for word in ahead
            for left, _ in self.text.quoted
        )

    def _has_colon_ahead(self, start: int) -> bool:
        ahead = takewhile(lambda at: not self.text.starts(at, ENDS), range(start, len(self.text)))
        return any(self.text.starts(at, ("COLON",)) for at in islice(ahead, 2 * _LOOK_AHEAD))

    def names_an_order(self, cue: Cue) -> bool:
        return bool(self._roles_of(cue) - {"weak"})

    def _roles_of(self, cue: Cue) -> set[str]:
        heads = self.text.grammar.heads
        named = (heads[kind] for kind in cue.kinds if kind in heads)
        usable = ((order, role) for order, role in named if self._openers or not order.opens)
        return {role for order, role in usable if not order.master or self.may_give(order)}

    def cut(
        self,
        order: OrderDeclaration | None,
        start: int,
        before: Clause | None = None,
        stop: int = 0,
    ) -> Clause:
        """The words up to the next break or to `stop`, with as many in the order's slots as fit.

        With `before`, they may add to that clause, and its empty slots are tried first.
        """
        clause, cues = Clause(order, start, start), self.text.cues
        while (at := clause.end) < (stop or min(len(cues), start + _LONGEST_CLAUSE)):
            cue, fill = cues[at], self._best_fill(clause, before)
            if order and not fill and self._hides_a_slot(order, cue):
                cue = Cue(at, at + 1, frozenset({"ARTICLE"}), None, None, False)
            # A break that only one reading has is found late, and takes its loose words with it.
            if clause.head and self._starts_another(clause, cue, fill):
                return _up_to_last_fill(clause)
            if self._is_break(clause, cue, fill):
                break
            if fill and not clause.clashes(Clause(order, at, at, (fill,))):
                clause += Clause(order, at, fill.end, (fill,))
            elif fill and (clause.head or before):
                return _up_to_last_fill(clause)
            elif order and not (clause.head or before) and self._is_other_verb(cue):
                return clause if clause.end > start else Clause(order, start, cue.end, (), (cue,))
            else:
                clause += Clause(order, at, cue.end, (), (cue,))
        return clause

    def _hides_a_slot(self, order: OrderDeclaration, cue: Cue) -> bool:
        """Whether a phrase is only an article and the words of a slot."""
        if cue.end == cue.start + 1 or not self.text.starts(cue.start, ("ARTICLE", "OWN", "ADD")):
            return False
        fills = self.fills(order, cue.start + 1)
        fills = [fill for fill in fills if not fill.is_head or fill.end > cue.end]
        return any(fill.end >= cue.end and fill.tokens[0].kind not in FREE for fill in fills)

    def _is_break(self, clause: Clause, cue: Cue, fill: Fill | None) -> bool:
        """A clause is some marks, some connectors and a body, in that order."""
        begun = clause.fills or any(each.kinds.isdisjoint(PUNCTUATION) for each in clause.extra)
        if cue.kinds & PUNCTUATION:
            return bool(begun) and (fill is None or bool(clause.head) or bool(cue.kinds & ENDS))
        body = clause.fills or any(
            each.kinds.isdisjoint(CONNECTORS | PUNCTUATION) for each in clause.extra
        )
        if fill or not body:
            return False
        if cue.is_a("NOT", "CANCEL") and not clause.head:
            return not clause.kinds & (CONDITIONS | {"BECAUSE", "THAT"})
        explained = clause.head and clause.given and not clause.must_stand_alone
        return bool(cue.kinds & CONNECTORS or (cue.is_a("PURPOSE") and explained))

    def _is_other_verb(self, cue: Cue) -> bool:
        return "verbs" in self._roles_of(cue) and not cue.is_a("LIGHT")

    def _starts_another(self, clause: Clause, cue: Cue, fill: Fill | None) -> bool:
        """Whether a new order starts here, with no mark or connector before it."""
        assert clause.head and clause.order
        if (fill and not fill.is_head) or (clause.must_stand_alone and clause.free):
            return False
        whole = not clause.missing and bool(clause.given or clause.head.role == "verbs")
        if fill:
            other = fill.slot == "verbs" and fill.tokens[0].mood in (Mood.FIRST, Mood.FUTURE)
            return (whole or other) and fill.slot != "nouns" and clause.head.slot == fill.slot
        if self._is_other_verb(cue):
            return True
        # A hedge with words of its own after it is about those.
        if whole and cue.is_a("LATER", "EARLIER", "ASKING", "MUSING", "REMARK"):
            finite = clause.order.past or clause.head.tokens[0].mood in (Mood.FIRST, Mood.FUTURE)
            more = cue.end < len(self.text) and not self.text.starts(
                cue.end, CONNECTORS | PUNCTUATION
            )
            return finite and more and not self.text.starts(cue.end, ("COURTESY", "LAUGH", "LINK"))
        heads = any(kind in self.text.grammar.heads for kind in cue.kinds) or cue.is_a("LIGHT")
        if cue.mood in (Mood.FIRST, Mood.FUTURE) and heads:
            return whole
        named = self.names_an_order(cue) or any(k in self.text.grammar.named_by for k in cue.kinds)
        governed = clause.extra and clause.extra[-1].end == cue.start
        return whole and named and not (governed and clause.extra[-1].is_a("LINK", "DEFINITE"))

    def _best_fill(self, clause: Clause, before: Clause | None) -> Fill | None:
        if (order := clause.order) is None:
            return None
        if not self.fills(order, clause.end):
            return None
        cue, begun = self.text.cues[clause.end], clause.head or before
        # The writer's own name before a verb is its subject.
        ends = (fill.tokens[-1].start for fill in self.fills(order, cue.start))
        own = cue.is_a("SELF") or any(self.text.starts(at, ("SELF",)) for at in ends)
        if own and not (begun or order.about_others or order.master or order.gathers):
            return None
        taken = clause.slots | before.slots if before else clause.slots
        reach = cue.start if cue.kinds <= {"LIGHT", "THING", "OURS"} else cue.end
        fills = [fill for fill in self.fills(clause.order, clause.end) if fill.end >= reach]
        if not (clause.head or (before and before.fills)):
            fills = [fill for fill in fills if fill.slot not in order.trailing]
            named = [t for f in fills for t in f.tokens if self.text.starts(t.start, order.heads)]
            fills = [f for f in fills if not any(t in named and t.kind in FREE for t in f.tokens)]
        last = next(reversed(clause.fills or (before or clause).fills), None)
        if not (last and last.is_head and not any(c.start >= last.end for c in clause.free)):
            fills = [
                f for f in fills if f.slot not in order.trailing or f.tokens[0].kind not in FREE
            ]
        # Free text is the last resort: it never takes words that another slot has a use for.
        if order.opens and self._has_quotation_ahead(clause.end + 1):
            fills = [fill for fill in fills if fill.slot not in order.trailing]
        loose = [fill for fill in fills if fill.tokens[0].kind in FREE]
        quoted = any(left == self.text.words[cue.start].start for left, _ in self.text.quoted)
        # A known name may be only the first word of a new one.
        if quoted or (cue.content and is_new(self.text, cue.end)):
            fills = [fill for fill in loose if fill.slot not in taken] or fills
        if any(fill not in loose for fill in fills) or any(fill.slot in taken for fill in loose):
            fills = [fill for fill in fills if fill not in loose]
        return max(
            fills, key=lambda f: (self._reach(order, f), f.end, f.slot not in taken), default=None
        )

    def _reach(self, order: OrderDeclaration, fill: Fill) -> int:
        """How far a fill and the next one get, so that a greedy slot does not rob its neighbour."""
        following = self.fills(order, fill.end) if fill.end < len(self.text) else []
        ends = (f.end for f in following if f.slot != fill.slot and f.tokens[-1].kind not in FREE)
        return max(ends, default=fill.end)


def _is_next_item(clause: Clause, more: Clause) -> bool:
    """Whether the words after an "and" are one more thing, and no part of the order before."""
    assert clause.order
    if "AND" not in more.kinds:
        return False
    # "Take out this and put that."
    if "CANCEL" in clause.kinds and any(cue.mood for cue in more.extra):
        return True
    if clause.order.gathers or more.head:
        return False
    another = "ONE" in more.kinds and more.slots <= set(clause.order.recalls)
    bare = clause.is_noun and clause.given and more.slots & clause.lacks and not more.is_keyed
    return another or bool(bare)


def _up_to_last_fill(clause: Clause) -> Clause:
    end = clause.fills[-1].end
    return replace(clause, end=end, extra=tuple(cue for cue in clause.extra if cue.start < end))
