"""Works out which hedges reach each clause from the clauses and headings before it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pbem.games.contract import Seat
from pbem.orders.reader.clauses import CONDITIONS, Clause
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.tokens import ENDS, PUNCTUATION

HEDGES = CONDITIONS | {"LATER", "EARLIER", "MUSING", "SAYING", "ASKING", "JOKE", "MAYBE"}
HEDGES |= {"BECAUSE", "PURPOSE", "RECENT"}
# With one of these, a clause is not about what its writer orders now.
NOT_NOW = frozenset({"LATER", "EARLIER", "MUSING", "SAYING", "ASKING", "NOTE", "REMARK", "JOKE"})
_LONGEST_HEADING = 2


@dataclass(frozen=True)
class Scope:
    """What holds for a clause because of what came before it."""

    # Besides the grammar's hedges: NOT, ADDRESSED (said to another player), NOTE (a line of a
    # sheet that states a fact), ASIDE (it hangs on the order before it by a "that") and
    # OURS_BIDDEN (it goes on with a command to the writer's own forces).
    hedges: frozenset[str] = frozenset()
    adds: bool = False
    # The player for whom the master is speaking.
    seat: Seat | None = None
    # The clause is a condition on the order before it.
    looks_back: bool = False


def scopes(text: Text, clauses: Sequence[Clause]) -> Iterator[Scope]:
    """The scope of each clause. A heading's lasts to the end of its block."""
    heading, carried, tight, ordered = Scope(), Scope(), False, False
    line: list[Clause] = []
    for index, clause in enumerate(clauses):
        opens = clause.opening
        if line:
            carried = _passed_on(line[-1], carried, clause, opens)
        if opens & {"NEWLINE", "PARAGRAPH"}:
            if _is_heading(line, opens):
                heading, tight = _heading(line, carried), "PARAGRAPH" not in opens
            elif "PARAGRAPH" in opens and (tight or "BULLET" not in opens):
                heading = Scope()
            # A "no" that ends one line may deny the next.
            runs_on = line and "NO" in line[-1].kinds and opens.isdisjoint({"BULLET", "PARAGRAPH"})
            unsure = runs_on and text.words[min(clause.start + 1, len(text) - 1)].text.islower()
            line, carried = (
                [],
                replace(heading, hedges=heading.hedges | {"MAYBE"}) if unsure else heading,
            )
        elif opens & ENDS:
            # "And" after a full stop may go on under the same condition.
            goes_on = "AND" in opens and line and line[-1].order and "TAKEN" not in carried.hedges
            goes_on = goes_on and not (line[-1].order and line[-1].order.standing)
            kept = carried.hedges & {"IF"} if goes_on else set()
            carried = replace(heading, seat=carried.seat, hedges=heading.hedges | kept)
        if "NOW" in clause.kinds and not clause.kinds & (HEDGES - {"PURPOSE"}):
            heading = replace(heading, hedges=frozenset())
            carried = replace(carried, hedges=carried.hedges & CONDITIONS)
        ordered &= not opens & ENDS
        following = clauses[index + 1].opening if index + 1 < len(clauses) else ENDS
        if _looks_back(
            text,
            clause,
            opens,
            following,
            after_order=ordered,
            follows_order=index > 0
            and bool(clauses[index - 1].order or (ordered and clauses[index - 1].unexplained)),
        ):
            yield replace(carried, looks_back=True)
            clause = replace(clause, extra=())
        else:
            yield carried
        ordered |= clause.order is not None
        line.append(clause)


def _looks_back(
    text: Text,
    clause: Clause,
    opens: frozenset[str],
    following: frozenset[str],
    *,
    after_order: bool,
    follows_order: bool,
) -> bool:
    """Whether a condition has nothing after it to govern, and so is about the order before."""
    started = clause.start > 0
    if "COLON" in following or not started:
        return False
    if "ONLY_IF" in opens:
        return after_order or bool(following & ENDS)
    # With no mark before it, it hangs on the words just before: "I'll see if I colonise it".
    if not (follows_order or opens & (PUNCTUATION | {"BUT"})):
        return False
    if "IF" not in opens or "AND" in opens or not following & (ENDS | {"AND", "THEN", "CLOSE"}):
        return False
    head = clause.head
    if head and head.tokens[0].mood in (Mood.FIRST, Mood.FUTURE) and clause.free:
        return False
    word = next(text.words[cue.start] for cue in clause.extra if cue.is_a("IF"))
    runs_on = (
        word.text.islower() and "NEWLINE" in opens and "STOP" not in opens and "BULLET" not in opens
    )
    return after_order or bool(opens & {"BUT", "OPEN"}) or (runs_on and "PARAGRAPH" not in opens)


def _is_heading(line: Sequence[Clause], following: frozenset[str]) -> bool:
    if "COLON" in following:
        return True
    words = [cue for clause in line for cue in clause.free if not cue.kinds & HEDGES]
    spoken = any(cue.mood or cue.is_a("COPULA") for cue in words) or "STOP" in following
    plain = all(clause.order is None and not clause.unexplained for clause in line)
    marked = any(clause.kinds & {"LATER", "EARLIER", "MUSING", "NOW", "MAYBE"} for clause in line)
    return plain and marked and not spoken and len(words) <= _LONGEST_HEADING


def _heading(line: Sequence[Clause], carried: Scope) -> Scope:
    """A title's hedges hold wherever in it they stand. In a sentence, only those at its end."""
    kinds = {kind for clause in line for kind in clause.kinds}
    spoken = any(clause.order for clause in line) or bool(kinds & {"COPULA", "NOW", "SO", "BUT"})
    spoken = spoken or any(map(_is_past, line)) or any("STOP" in each.kinds for each in line[1:])
    marked = kinds & {"LATER", "EARLIER", "MUSING", "MAYBE"} | (
        {"NOT"} if {"NOT", "LIGHT"} <= kinds else set()
    )
    return carried if spoken else replace(carried, hedges=carried.hedges | marked)


def _passed_on(clause: Clause, scope: Scope, following: Clause, opens: frozenset[str]) -> Scope:
    """The scope that a clause hands to the next one."""
    if clause.order and clause.order.name == "on_behalf":
        return Scope(seat=str(clause.given[0].values[-1]))
    own = set(clause.kinds & HEDGES)
    if "PURPOSE" in own and (clause.head or "PURPOSE" not in clause.opening):
        own.remove("PURPOSE")
    others = [cue for cue in clause.free if not cue.kinds & (HEDGES | {"NOTE"})]
    adverbial = clause.order is None and not others
    introduces = bool(opens & {"COLON", "THAT"}) and "COMMA" not in opens
    if clause.order is None:
        own |= _of_a_remark(clause, opens, introduces=introduces, adverbial=adverbial)
    hedges = scope.hedges | own
    if "THAT" in clause.opening and opens & (PUNCTUATION | {"AND"}):
        # What dates a relative clause does not date the words after it.
        hedges -= (own - scope.hedges) & {"EARLIER", "RECENT"} | {"ASIDE"}
    finite = bool(following.head) and any(
        token.mood in (Mood.FIRST, Mood.FUTURE, Mood.IMPERATIVE)
        or (fill.slot == "verbs" and not token.mood)
        for fill in following.fills
        for token in fill.tokens
    )
    if clause.opening & {"THAT", "BECAUSE"} and others and opens & {"COLON", "COMMA"}:
        # The date of a reason is the reason's own.
        hedges -= (own - scope.hedges) & {"LATER"}
    if opens & PUNCTUATION and not clause.order and following.head:
        # A question inside a remark ends with it.
        hedges -= {"ASKING"} if finite else set()
    if "AND" in opens and "MUSING" in own and _is_resolved(following):
        hedges -= {"MUSING"}
    if opens & {"BUT", "SO", "SUMMARY", "ITEM"}:
        hedges &= {"NOTE"}
    elif adverbial or introduces or not opens & (PUNCTUATION | {"AND", "THEN"}):
        hedges -= {"PURPOSE", "BECAUSE"} if opens & PUNCTUATION else set()
        hedges -= {"BECAUSE", "PURPOSE"} if finite and (others or "COLON" in opens) else set()
    elif clause.order and not _is_past(clause):
        hedges -= {"BECAUSE", "PURPOSE", "ASIDE", "EARLIER"} if finite else set()
        hedges -= {"BECAUSE", "PURPOSE", "ASIDE"} if opens & PUNCTUATION else set()
        # When a master will be away is not when his command is for.
        hedges -= {"LATER"} if following.order and following.order.master else set()
    else:
        far = {"MAYBE"} if hedges & {"LATER", "MUSING"} and "AND" not in opens else set()
        long_ago = "EARLIER" in hedges and "RECENT" not in clause.kinds
        far |= {"LONG_AGO"} if long_ago or "LONG_AGO" in hedges else set()
        hedges = hedges & (CONDITIONS | {"NOTE", "JOKE", "ADDRESSED", "TAKEN"}) | far
    if clause.kinds & CONDITIONS and "TAKEN" in clause.kinds:
        hedges |= {"TAKEN"}
    ours = clause.kinds & {"OURS", "SELF"} and not clause.kinds & {"TO_ME", "THEY", "NOT"}
    bidden = ours and ("THAT" in clause.opening or clause.kinds & {"LIGHT"} or _is_foretold(clause))
    if opens == {"AND"} and (bidden or "OURS_BIDDEN" in scope.hedges) and not _is_past(clause):
        hedges |= {"OURS_BIDDEN"}
    if "THAT" in opens and clause.order and opens.isdisjoint({"OPEN", "AND"}):
        hedges |= {"ASIDE"}
    adds = scope.adds or (adverbial and "ADD" in clause.kinds)
    return replace(scope, hedges=frozenset(hedges), adds=adds)


def _of_a_remark(
    clause: Clause, opens: frozenset[str], *, introduces: bool, adverbial: bool
) -> set[str]:
    """The hedges that a clause with no order makes by its shape."""
    found: set[str] = set()
    if "NOTE" in clause.opening and opens & {"COLON", "DASH", "BAR"}:
        found.add("NOTE")
    if introduces and (
        clause.kinds & {"CANCEL", "UNDOING"} == {"CANCEL"}
        or (adverbial and "NOT" in clause.kinds and "LINK" not in clause.kinds)
    ):
        found.add("NOT")
    if introduces and _is_past(clause) and "THAT" not in opens and clause.unexplained:
        found.add("EARLIER")
    if "THAT" in opens and introduces and not (adverbial or "BIDDING" in clause.kinds):
        found.add("REPORTED")
    named = [cue for cue in clause.unexplained if cue.is_a("PLAYER")]
    listed = "BULLET" in clause.opening and "COLON" in opens
    if (
        adverbial
        and named
        and "LINK" not in clause.kinds
        and opens & {"COMMA", "COLON"}
        and not listed
    ):
        found.add("ADDRESSED")
    return found


def _is_resolved(clause: Clause) -> bool:
    """Whether a clause says what its writer is going to do, with a verb for that."""
    return bool(clause.head) and any(cue.is_a("LIGHT") and not cue.mood for cue in clause.extra)


def _is_foretold(clause: Clause) -> bool:
    return any(cue.mood is Mood.FORETOLD for cue in clause.extra)


def _is_past(clause: Clause) -> bool:
    moods = [cue.mood for cue in clause.extra]
    return Mood.PAST in (*moods, *(token.mood for fill in clause.fills for token in fill.tokens))
