"""Decides for each order of a text whether it is obeyed, proposed, asked about or left."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from pbem.games.contract import MASTER, Command, Query
from pbem.orders import problems
from pbem.orders.commands import Cancel
from pbem.orders.master import OnBehalf
from pbem.orders.reader.clauses import CONDITIONS, CORRECTING, DENYING, Clause
from pbem.orders.reader.context import Linker
from pbem.orders.reader.drafts import OrderDraft
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reader.free_text import free_tokens
from pbem.orders.reader.gathering import Gatherer
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.scope import HEDGES
from pbem.orders.reader.spelling import Mood
from pbem.orders.reader.splitter import Splitter
from pbem.orders.reader.stance import INFERRED, STATED, Judgement, Stance, doubtful, weakest
from pbem.orders.reader.tokens import ENDS, PUNCTUATION
from pbem.orders.reading import Correction, Problem, Situation, Understood, Unread

_NO_ATTEMPT = (HEDGES - {"PURPOSE", "MAYBE"} - CONDITIONS) | DENYING
_NO_ATTEMPT |= {"NOTE", "REMARK", "NEVER", "NO", "COPULA", "THEY", "TO_ME", "ADDRESSED", "LAUGH"}
_HEDGING = (HEDGES - {"PURPOSE"}) | DENYING | CORRECTING | {"NO", "NEVER", "THEY", "REMARK", "OR"}


@dataclass(frozen=True)
class ClauseDecision:
    """What came of some words. `start` and `end` count characters, and its item has no rows yet."""

    start: int
    end: int
    item: Understood | Unread
    # How many words of its clause are no part of the order.
    spare_words: int = 0
    background: bool = False
    # Its order is also how one says it to the other player.
    spoken: bool = False
    # It has no verb, and follows other words of its sentence, as anything in a tale may.
    in_passing: bool = False
    # It is a guess that is more likely wrong than right, and so not worth a story's sentence.
    tentative: bool = False
    # Its order cannot be taken back.
    final: bool = False
    # No word names its order: only its slots were found.
    implied: bool = False
    # Its clause, and the word that names its order, counted in words.
    words: range = range(0)
    head: int = 0


class Policy:
    """The decisions on one text, and the sentences on which there is none."""

    def __init__(
        self,
        text: Text,
        situation: Situation,
        builders: Mapping[str, Builder],
        *,
        openers: bool = False,
    ) -> None:
        self.text, self.situation, self._builders = text, situation, builders
        self.splitter = Splitter(text, situation, self._builds, openers=openers)
        self._linker = Linker(self.splitter)
        self._drafts, self._corrector = self._linker.drafts, self._linker.corrector
        self._commands: list[Command] = []

    @cached_property
    def decisions(self) -> list[ClauseDecision]:
        """All else that it tells of the text holds only once these are made."""
        self._linker.link()
        Gatherer(self.splitter, self._drafts).gather()
        found = [each for draft in self._drafts.all for each in self._decide(draft)]
        found += [self._unread(each, problems.WhichOrder()) for each in self._corrector.unplaced]
        if any(not each.background and (_changes(each) or _is_unfinished(each)) for each in found):
            found = [each for each in found if not each.background]
        found += self._attempts(found)
        return sorted(found, key=lambda each: each.start)

    @property
    def passed_over(self) -> Iterator[ClauseDecision]:
        """What each order would be that was taken for talk, denied or withdrawn."""
        for draft in (each for each in self._drafts.all if not each.stands and not each.number):
            with suppress(Misfit, Unclear):
                commands = tuple(self._build(draft)[0])
                talk = draft.judgement.stance is Stance.TALK
                problem = problems.MaybeTalk() if talk else problems.TakenBack()
                yield self._unread(draft.clause, problem, proposed=commands)

    @property
    def amends(self) -> bool:
        """Whether it changes an order of an earlier mail."""
        return any(d.number and d.changed_by for d in self._drafts.all)

    @property
    def has_loose_words(self) -> bool:
        """Whether any word is left that is no part of an order, no hedge and no courtesy."""
        clauses = [clause for clause, _ in self._drafts.remarks]
        clauses += [each.clause for each in self._drafts.all if not each.number]
        loose = (cue for each in clauses for cue in each.free + each.unexplained)
        things = any("THING" in clause.kinds for clause, _ in self._drafts.remarks)
        return things or any(cue.kinds.isdisjoint(_HEDGING) for cue in loose)

    @cached_property
    def hedges(self) -> list[frozenset[str]]:
        """For each word, all that keeps its clause from being a plain statement."""
        found = [frozenset[str]()] * len(self.text)
        clauses = [(clause, scope.hedges) for clause, scope in self._drafts.remarks]
        for draft in self._drafts.all:
            denied = draft.taken_back or draft.judgement.stance is Stance.DENIED
            stance = {"DENIED"} if denied else set() if draft.stands else {"TALK"}
            clauses.append((draft.clause, draft.scope.hedges | stance))
        for clause, hedges in clauses:
            hedges |= clause.kinds & _HEDGING
            hedges |= {"PAST" for cue in clause.extra if cue.mood is Mood.PAST}
            hedges |= {"ASKING"} if clause.end - 1 in self.text.asked else set()
            for at in range(clause.start, clause.end):
                found[at] |= hedges - {"PURPOSE", "BECAUSE", "OURS_BIDDEN"}
        return found

    def flag(self, words: range, problem: Problem) -> ClauseDecision:
        """A question about some words, whatever was decided on them."""
        return self._unread(Clause(None, words.start, words.stop), problem)

    def _builds(self, clause: Clause) -> bool:
        assert clause.order
        try:
            self._builders[clause.order.name](Frame(clause, self.text, self.situation, ()))
        except Misfit:
            return False
        except Unclear:
            pass
        return True

    def _span(self, start: int, end: int) -> tuple[int, int, str]:
        while start < end - 1 and self.text.starts(start, PUNCTUATION):
            start += 1
        end += self.text.starts(end, ("CLOSE",))
        left, right = self.text.words[start].start, self.text.words[end - 1].end
        return left, right, " ".join(self.text.source[left:right].replace("•", "").split())

    def _unread(self, clause: Clause, problem: Problem, **more: Any) -> ClauseDecision:
        return self._decision(clause, Unread, problem=problem, **more)

    def _decision(
        self, clause: Clause, kind: type[Understood | Unread], **fields: Any
    ) -> ClauseDecision:
        left, right, typed = self._span(clause.start, clause.end)
        item = kind(rows=(), typed=typed, **fields)
        named = clause.head or next(iter(clause.fills), None)
        words, head = range(clause.start, clause.end), named.start if named else clause.end - 1
        head = head if head in words else clause.end - 1
        return ClauseDecision(left, right, item, len(clause.free), words=words, head=head)

    def _decide(self, draft: OrderDraft) -> Iterator[ClauseDecision]:
        if draft.number is None:
            yield from self._decide_new(draft)
            return
        # It is on the writer's list already: what changes it cancels it, and adds the new one.
        cancel, words = Cancel(number=draft.number), draft.changed_by
        if words and draft.taken_back and draft not in self._corrector.cancelled:
            yield self._unread(words, problems.MaybeCancel(), proposed=(cancel,))
        elif words and draft.taken_back:
            yield self._understood(words, cancel, inferred=True)
        elif words:
            draft.clause = replace(draft.clause, start=words.start, end=words.end)
            draft.judgement = weakest(draft.judgement, INFERRED)
            draft.scope = replace(draft.scope, adds=True)
            for each in self._decide_new(draft):
                if isinstance(each.item, Understood):
                    yield self._understood(words, cancel, inferred=True)
                elif each.item.proposed:
                    each = replace(
                        each, item=replace(each.item, proposed=(cancel, *each.item.proposed))
                    )
                yield each

    def _understood(self, clause: Clause, command: Command, **more: Any) -> ClauseDecision:
        return self._decision(clause, Understood, command=command, **more)

    def _decide_new(self, draft: OrderDraft) -> Iterator[ClauseDecision]:
        clause, order = draft.clause, draft.order
        if draft.fallbacks:
            clause = replace(clause, end=max(clause.end, draft.fallbacks[-1].end))
        if draft.taken_back:
            yield self._unread(clause, problems.TakenBack())
        if not draft.stands or self._is_heading(draft):
            return
        try:
            self._check_exceptions(clause)
            self._check_names(draft)
            commands, frame = self._build(draft)
        except Misfit:
            self._drafts.remarks.append((self.splitter.plain(clause), draft.scope))
            return
        except Unclear as unclear:
            if self._only_mentions(draft) or self._corrects_a_question(draft):
                return
            yield self._unread(clause, unclear.problem, choices=unclear.choices, form=unclear.form)
            return
        judgement = weakest(draft.judgement, frame.judgement, self._by_spelling(clause))
        if judgement.stance is Stance.INFERRED and order.final:
            judgement = doubtful(problems.Irreversible())
        if not commands or self._is_restated(draft, commands, judgement):
            return
        self._commands += commands
        given = {"adds": draft.scope.adds and not order.master, "reason": self._reason(clause)}
        if problem := judgement.problem:
            role = "choices" if isinstance(problem, problems.Alternative) else "proposed"
            decisions = [self._unread(clause, problem, **{role: tuple(commands)}, **given)]
        else:
            given |= {"inferred": judgement != STATED, "corrections": self._corrections(clause)}
            decisions = [self._understood(clause, command, **given) for command in commands]
        verbless = not any(token.mood for fill in clause.fills for token in fill.tokens)
        opens = not clause.start or clause.opening & (ENDS | {"COLON"})
        for each in decisions:
            yield replace(
                each,
                background=frame.background,
                spoken=order.spoken and not problem,
                final=order.final,
                implied=clause.implied,
                in_passing=verbless and clause.is_noun and not opens,
            )

    def _check_exceptions(self, clause: Clause) -> None:
        """What follows "anybody but" is what he does not mean, so it is never offered."""
        ends = {cue.end for cue in clause.extra if cue.is_a("EXCEPT")}
        if any(fill.values and ends & {fill.start, fill.start - 1} for fill in clause.given):
            raise Unclear(problems.NotUnderstood())

    def _check_names(self, draft: OrderDraft) -> None:
        """Words that fit two names give a reading for each."""
        fills = draft.clause.fills
        for index, fill in enumerate(fills):
            for token in filter(self.text.is_content, fill.tokens):
                twins = {t.value: t for t in self.text.tokens[token.start] if t[:3] == token[:3]}
                if len(twins) > 1 and token.meant:
                    choices = []
                    for twin in twins.values():
                        other = fill._replace(
                            tokens=tuple(twin if t is token else t for t in fill.tokens)
                        )
                        clause = replace(
                            draft.clause, fills=(*fills[:index], other, *fills[index + 1 :])
                        )
                        choices += self._build(replace(draft, clause=clause))[0]
                    raise Unclear(problems.Ambiguous(), choices)

    def _only_mentions(self, draft: OrderDraft) -> bool:
        """Whether an unfinished order is just a word of the game in a sentence on other things."""
        clause, head = draft.clause, draft.clause.head
        # "I am away, so extend it" gives the master's reason.
        own = self.situation.writer == MASTER and not (draft.order.master or draft.scope.seat)
        if own and not clause.given and any(d.stands and d.order.master for d in self._drafts.all):
            return True
        if (
            head is None
            or draft.fallbacks
            or head.role == "verbs"
            or any(fill is not head for fill in clause.given)
        ):
            return False
        acts = any(c.mood is Mood.FIRST or (c.is_a("LIGHT") and not c.mood) for c in clause.extra)
        runs_on = self.text.starts(clause.end, ("THAT", "NOT"))
        return not (acts or clause.fills[1:]) and bool(
            clause.free[1:] or runs_on or (clause.free and "DEFINITE" in clause.kinds)
        )

    def _corrects_a_question(self, draft: OrderDraft) -> bool:
        asked = (
            self.text.words[draft.clause.start].key == "?"
            or draft.clause.start - 3 in self.text.asked
        )
        return asked and "RATHER" in draft.clause.kinds and not self._commands

    def _is_heading(self, draft: OrderDraft) -> bool:
        """Whether a noun with no slots only heads a part of a sheet."""
        clause = draft.clause
        assert clause.order
        if clause.given or not clause.head or clause.order.opens:
            return False
        if clause.head.slot != "nouns":
            labelled = self.text.starts(clause.end, ("COLON",))
            return labelled and self.text.starts(clause.end + 1, ("NONE", "NOT_YET", "YET"))
        ahead = [at for at in range(clause.end, len(self.text)) if at < clause.end + 4]
        if any(self.text.starts(at, ("NONE", "NOT_YET")) for at in ahead[:2]):
            return True
        line = self.text.typed(clause.start, clause.end)
        listed = self.text.starts(clause.end + 1, ("BULLET",)) or line.isupper()
        titled = bool(clause.missing or clause.order.query) and listed
        others = any(d.stands and d is not draft for d in self._drafts.all[-50:])
        return others and (titled or self.text.starts(clause.end, ("COLON",)))

    def _build(self, draft: OrderDraft) -> tuple[list[Command], Frame]:
        """An order's commands, once for each time that it is given."""
        # The master's own commands are nobody else's, and an override is refused for a player.
        own = draft.order.master and "COLON" not in draft.clause.opening
        clause, seat = draft.clause, None if own else draft.scope.seat
        assert clause.order
        situation = replace(self.situation, writer=seat, plan=()) if seat else self.situation
        frame = Frame(clause, self.text, situation, self._commands, draft.fallbacks)
        commands: list[Command] = []
        # "With my two actions" repeats an order only if no other takes one of them.
        actions = [d for d in self._drafts.all[-50:] if d.stands and "actions" in d.order.slots]
        times = frame.times("times" if actions[1:] or frame.has("times") else "actions")
        for nth in range(1, times + 1):
            # "Twice, the first with +1": what follows the ordinal is only for that time.
            which = [
                fill for fill in clause.given if fill.slot == "which" and nth not in fill.values
            ]
            fills = (f for f in clause.fills if not which or f.role or f.start < which[0].start)
            frame.clause = replace(clause, fills=tuple(fills))
            built = self._builders[clause.order.name](frame)
            commands += [built] if isinstance(built, Command) else built
        return [OnBehalf(seat=seat, command=each) if seat else each for each in commands], frame

    def _is_restated(
        self, draft: OrderDraft, commands: list[Command], judgement: Judgement
    ) -> bool:
        """Whether an order only says again, in other words, what the mail has already given."""
        plan, last = self.situation.plan, self._commands[-1:]
        quoted = (Cancel(number=n) for n, each in enumerate(plan, 1) if each == commands[0])
        if (
            not draft.number
            and not draft.clause.opening & ENDS
            and any([each] == last for each in quoted)
        ):
            return True
        listed = draft.clause.kinds & {"AGAIN", "SAME", "ITEM", "BULLET"}
        if commands[0] not in self._commands or listed:
            return False
        repeatable = draft.clause.order and "times" in draft.clause.order.slots
        before = self._drafts.all[: self._drafts.all.index(draft)]
        alike = [each for each in before if each.clause.order is draft.clause.order and each.stands]
        told = judgement != STATED or any(each.judgement != STATED for each in alike[-1:])
        # A mail program may have turned a line's end into a semicolon.
        broken = draft.order.corrects and self.text.words[draft.clause.start].key == ";"
        apart = "NEWLINE" in draft.clause.kinds or broken
        return told or not (repeatable or apart)

    def _by_spelling(self, clause: Clause) -> Judgement:
        assert clause.order
        tokens = [token for fill in clause.fills for token in fill.tokens]
        target = [t for fill in clause.given if not fill.role for t in fill.tokens]
        for token in (each for each in tokens if each.meant):
            typed = self.text.typed(token.start, token.end)
            spelling = self.text.grammar.vocabulary.spelling
            if token in target and token.weak and clause.order.hostile and not token.partial:
                return doubtful(problems.UnsureTarget(typed=typed, meant=token.meant))
            lone = len(tokens) == 1 and not (clause.order.query or clause.given)
            if lone and not spelling.sounds_alike(typed, token.meant):
                return doubtful(problems.UnsureWord(typed=typed, meant=token.meant))
        return STATED

    def _corrections(self, clause: Clause) -> tuple[Correction, ...]:
        return tuple(
            Correction(self.text.typed(token.start, token.end), token.meant)
            for fill in clause.fills
            for token in fill.tokens
            if token.meant and not token.partial
            if token.end == token.start + 1 or self.text.is_content(token)
        )

    def _reason(self, clause: Clause) -> str:
        """What the master gave as his reason."""
        at = clause.end + self.text.starts(clause.end, ("COMMA", "OPEN"))
        if clause.order and clause.order.master and self.text.starts(at, ("MOTIVE",)):
            start = self.text.cues[at].end
            for token in free_tokens(self.text, "TEXT", start):
                return str(token.value).rstrip(".)")
        return ""

    def _attempts(self, decisions: list[ClauseDecision]) -> Iterator[ClauseDecision]:
        """Flag each remark that speaks of doing something with a thing of the game."""
        ordering = any(map(_changes, decisions))
        named_anyway = {name for command in self._commands for name in _names_of(command)}
        covered = {at for each in decisions for at in range(each.start, each.end)}
        for draft in self._drafts.all:
            clause = self.splitter.plain(draft.clause)
            if draft.judgement.stance is Stance.TALK and self._commands_us(
                clause, draft.scope.hedges
            ):
                yield self._unread(clause, problems.NotUnderstood())
        for clause, scope in self._drafts.remarks:
            kinds = clause.kinds | scope.hedges
            if self.text.words[clause.end - 1].start in covered:
                continue
            idle = kinds & _NO_ATTEMPT or clause.end - 1 in self.text.asked or scope.looks_back
            left = {cue.content.value for cue in clause.unexplained if cue.content}
            told = "IF" in kinds or (left and left <= named_anyway)
            tries = not (idle or told or "THAT" in clause.opening) and self._acts(clause, ordering)
            # A master who gives somebody's address wants something done with it.
            tries |= self.situation.writer == MASTER and "ADDRESS" in kinds and bool(clause.free)
            if tries or self._commands_us(clause, scope.hedges):
                yield self._unread(clause, problems.NotUnderstood())

    def _commands_us(self, clause: Clause, hedges: frozenset[str]) -> bool:
        """Whether a remark of the master's starts with a verb of his commands."""
        first = next((c for c in clause.extra if not c.is_a("COURTESY", *PUNCTUATION)), None)
        if not first or not (self.situation.writer == MASTER or self.situation.is_deputy):
            return False
        hedged = hedges - CONDITIONS or first.is_a("REMARK", "BECAUSE") or "COPULA" in clause.kinds
        return self.text.starts(first.start, ("COMMANDING",)) and not hedged

    def _acts(self, clause: Clause, ordering: bool) -> bool:
        moods = {cue.mood for cue in clause.extra}
        things = [cue for cue in clause.extra if cue.is_a("THING") or cue in clause.unexplained]
        things = [cue for cue in things if not cue.is_a("ADDRESS") or "LIGHT" in clause.kinds]
        telling = [cue for cue in things if not cue.is_a("PLAYER", "NUMBER", "NTH")]
        if Mood.PAST in moods or not (telling or things[1:]):
            return False
        first = next(cue for cue in clause.extra if cue.mood or cue in things)
        if (
            self.situation.writer == MASTER
            and first.is_a("PLAYER")
            and "LINK" not in clause.opening
        ):
            # He tells what a player does.
            return False
        told = {Mood.THIRD, Mood.IMPERATIVE} if self.situation.writer == MASTER else set()
        if "LIGHT" in clause.kinds or moods & {Mood.FIRST, Mood.FUTURE, Mood.FORETOLD, *told}:
            return True
        listed = (ordering and "COLON" not in clause.kinds) or (things[1:] and not clause.free[1:])
        counted = clause.kinds >= {"NUMBER", "THING", "PLAYER"} and not clause.free
        return bool(listed) and (counted or any(cue.content for cue in telling))


# Gives the decisions that stand, of those that a policy made.
SecondOpinion = Callable[[Policy], list[ClauseDecision]]


def _changes(decision: ClauseDecision) -> bool:
    item = decision.item
    commands = (item.command,) if isinstance(item, Understood) else item.proposed
    return any(not isinstance(command, Query) for command in commands)


def _is_unfinished(decision: ClauseDecision) -> bool:
    return isinstance(decision.item, Unread) and decision.item.form is not None


def _names_of(value: object) -> Iterator[object]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple) or hasattr(value, "model_fields_set"):
        for each in value if isinstance(value, tuple) else vars(value).values():
            yield from _names_of(each)
