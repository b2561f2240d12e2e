"""Finds what answers one question, or leaves its words to the order reader."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property

from pbem.games.contract import MASTER, Order, Query, Seat
from pbem.orders.commands import Help, ShowChronicle, ShowMap, ShowReport, ShowRules
from pbem.orders.questions.finding import SHORT_QUESTION, Asking, Question
from pbem.orders.questions.grammar import QuestionTopic, question_grammar
from pbem.orders.questions.topics import TopicFit, best_topic
from pbem.orders.questions.wording import Words
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys
from pbem.referee.match import Match
from pbem.reports.passages import Lookup, RuleIndex, rule_index
from pbem.reports.rulebook import topics_of

# What a topic must score to answer one clause of a question, or words that may not be asking.
_CLAUSE_FIT, _PERHAPS_FIT = 1.6, 2.4


@dataclass(frozen=True)
class AskedQuestion:
    question: Question
    topic: QuestionTopic | None = None
    rules: Lookup = field(default_factory=Lookup)

    @property
    def answered(self) -> bool:
        return bool(self.topic or (self.rules.sure and self.rules.excerpts))


class QuestionLookup:
    """Looks up the questions of one mail, given what the order reader made of it."""

    def __init__(self, match: Match, seat: Seat, reading: Reading) -> None:
        self._match, self._seat, self._reading = match, seat, reading
        referee = match.referee
        rules = referee.has_master_powers(seat) or referee.reader_of(MASTER) == seat
        self._roles = {*(["master"] if rules else []), *([] if seat == MASTER else ["player"])}

    def look_up(self, question: Question) -> AskedQuestion | None:
        items = [each for each in self._reading.understood if _overlap(each, question)]
        commands = [each.command for each in items if not is_misread(each, question)]
        doubts = [each for each in self._reading.unread if _overlap(each, question)]
        gives_orders = any(not isinstance(each, Query) for each in commands)
        sends = any(isinstance(each, ShowChronicle | ShowMap | ShowReport) for each in commands)
        if sends or (gives_orders and not question.marked) or question.words.has("COURTESY"):
            return None
        if _is_an_order(question, doubts):
            return None
        fit = best_topic(question, self._roles)
        if _is_clear(fit, _PERHAPS_FIT if question.asking is Asking.PERHAPS else 0):
            return self._on_topic(question, fit)
        if question.asking is Asking.PERHAPS:
            return None
        if (core := question.core) and not (fit and fit.topic.kind != "rules"):
            narrower = best_topic(core, self._roles)
            if _is_clear(narrower, _CLAUSE_FIT):
                return self._on_topic(core, narrower)
        if (
            doubts
            and question.acts
            and not (question.marked or question.words.has("HOW", "IF", "CAN"))
        ):
            return None
        if not all(isinstance(each, Help | ShowRules) for each in commands):
            return None
        topic = fit.topic if fit and fit.topic.kind != "rules" else None
        found = self._search(question)
        asked = AskedQuestion(question, topic, Lookup() if topic and not found.sure else found)
        plainly = question.marked or (found.excerpts and not doubts)
        return asked if asked.answered or (plainly and not commands) else None

    def _on_topic(self, question: Question, fit: TopicFit | None) -> AskedQuestion:
        assert fit
        rule = [self._index.passage(fit.topic.rule, question.words)] if fit.topic.rule else []
        return AskedQuestion(question, fit.topic, Lookup(rule))

    def _search(self, question: Question) -> Lookup:
        words = question.words
        # Its context says what it is about only if it has something of its own to look for.
        looks_back = question.marked and (words.has(*words.grammar.terms) or question.refers_back)
        mentions = question.mentions if looks_back else words.mentions
        names = [each.label for each in mentions if each.label and each.kind != "PLAYER"]
        found = self._index.search(words, sorted(question.borrowed) if looks_back else [], names)
        of_somebody = words.has("PLAYER") and not (names or words.has("CAN", "HOW", "SECRET"))
        of_his = words.has("OWN") and not (names or words.has("CAN", "HOW", "SECRET"))
        # No rule says how this match stands.
        of_now = (of_somebody or of_his or words.has("ABOUT_NOW")) and not words.has("IF")
        return Lookup(found.excerpts[:1], sure=False) if of_now else found

    @cached_property
    def _index(self) -> RuleIndex:
        edition = self._match.edition_for(self._seat)
        grammar = question_grammar(edition.language)
        sections = tuple(
            each
            for each in topics_of(edition, self._match.rules)
            if "master" in self._roles
            or not Words.plain(grammar, each.keywords).has("FOR_THE_MASTER")
        )
        return rule_index(sections, grammar)


def _is_clear(fit: TopicFit | None, least: float) -> bool:
    return fit is not None and not fit.left_over and fit.score >= least


def _is_an_order(question: Question, doubts: Sequence[Unread]) -> bool:
    """Whether it is a hesitant order or a polite request, which is better proposed."""
    words = question.words
    inside = [each for each in doubts if is_within(each.typed, question.typed)]
    if question.asking is Asking.PERHAPS:
        return bool(doubts)
    if not any(each.readings for each in inside):
        return False
    if words.has("REQUEST") and not words.has("ASKS"):
        return True
    only_an_order = any(each.proposed and is_within(question.typed, each.typed) for each in inside)
    return not words.has("INQUIRES") and (question.acts or only_an_order or not words.unknown)


def is_misread(item: Understood, question: Question) -> bool:
    """Whether an order is only the name of what is asked about, as in "what is a raid"."""
    words = question.words
    short = len(words.words) <= SHORT_QUESTION and words.has("ONLY_ASKS")
    short &= not question.acts or words.has("^+HOW")
    return short and isinstance(item.command, Order) and is_within(item.typed, question.typed)


def is_within(part: str, whole: str) -> bool:
    """Whether one text's words are a run of another's."""
    one, other = (" ".join(key for key in keys(each) if key.isalnum()) for each in (part, whole))
    return bool(one) and f" {one} " in f" {other} "


def _overlap(item: Understood | Unread, question: Question) -> bool:
    return is_within(item.typed, question.typed) or is_within(question.typed, item.typed)
