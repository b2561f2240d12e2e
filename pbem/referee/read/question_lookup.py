"""Finds what answers one question, or leaves its words to the order reader."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pbem.games.contract import MASTER, Command, Order, Query, Seat
from pbem.orders.commands import (
    Confirm,
    Help,
    ShowChronicle,
    ShowMap,
    ShowReport,
    ShowRules,
    ShowStatus,
)
from pbem.orders.problems import MaybeStory
from pbem.orders.questions.finding import SHORT_QUESTION, Asking, Question
from pbem.orders.questions.grammar import QuestionTopic, question_grammar
from pbem.orders.questions.topics import Guess, guesses
from pbem.orders.questions.wording import Words
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys
from pbem.referee.command_kinds import ProseCommand
from pbem.referee.match import Match
from pbem.reports.passages import Excerpt, RuleIndex, rule_index
from pbem.reports.rulebook import topics_of

# How likely the topics of an answer must be together: to be given as sure, to be given for words
# that may not be asking, and to be shown as the nearest thing.
_SURE, _SURE_UNASKED, _NEAR = 0.45, 0.65, 0.15
# The same, for a question that may be about something else than the game.
_SURE_ASTRAY = 0.6
# How likely one topic must be for its answer not to say how the question was taken.
_CERTAIN = 0.85
# How likely another topic must be to be answered too, by itself and beside the first.
_ALSO, _ALSO_BESIDE = 0.15, 0.35


@dataclass(frozen=True)
class AskedQuestion:
    question: Question
    # The likeliest first.
    topics: Sequence[QuestionTopic] = ()
    excerpts: Sequence[Excerpt] = ()
    # If not, the topics and the excerpts are only what comes nearest.
    answered: bool = False
    # If not, the answer says what it took the question to be about.
    certain: bool = False
    # It may well mean something else, so the answer shows another way to ask.
    doubtful: bool = False


class QuestionLookup:
    """Looks up the questions of one mail, given what the order reader made of it."""

    def __init__(self, match: Match, seat: Seat, reading: Reading) -> None:
        self._match, self._seat, self._reading = match, seat, reading
        referee = match.referee
        rules = referee.has_master_powers(seat) or referee.reader_of(MASTER) == seat
        self._roles = {*(["master"] if rules else []), *([] if seat == MASTER else ["player"])}

    def look_up(self, question: Question) -> AskedQuestion | None:
        items = [each for each in self._reading.understood if _overlap(each, question)]
        items = [each for each in items if not is_weighed(each, question)]
        commands = [each.command for each in items if not is_misread(each, question)]
        doubts = [each for each in self._reading.unread if _overlap(each, question)]
        gives_orders = any(not isinstance(each, Query) for each in commands)
        sends = any(_sends_what_is_asked(each, question) for each in commands)
        # A command of several lines, such as a list of scenarios, has it as its own text.
        sends |= any("\n" in each.typed and is_within(question.typed, each.typed) for each in items)
        if sends or (gives_orders and not question.marked) or question.words.has("COURTESY"):
            return None
        beside_commands = question.asking is Asking.PERHAPS and self._reading.understood
        if beside_commands or _is_an_order(question, doubts):
            return None
        ranked = guesses(question, self._roles)
        first, likely = ranked[0], _likely(ranked, question)
        if question.asking is Asking.PERHAPS:
            least = _CERTAIN if doubts else _SURE_UNASKED
            sure = likely and first.chance >= least
            return self._on(question, likely, answered=True) if sure else None
        together = sum(each.chance for each in likely[:2])
        if question.trails and together < _SURE_UNASKED:
            return None
        if together >= (_SURE_ASTRAY if question.strays else _SURE):
            return self._on(question, likely, answered=True)
        if any(not isinstance(each, Help | ShowRules) for each in commands):
            return None
        if likely and first.chance >= _NEAR:
            asked = self._on(question, [first], answered=False)
        else:
            near = self._index.nearest(question.words) if likely else []
            asked = AskedQuestion(question, excerpts=near)
        alone = not (doubts or self._reading.understood)
        plainly = question.marked or (alone and (asked.topics or asked.excerpts))
        return asked if plainly and not commands else None

    def _on(self, question: Question, likely: Sequence[Guess], *, answered: bool) -> AskedQuestion:
        topics, broad = [each.topic for each in likely], question.words.grammar.broad
        names = [
            name for each in question.mentions if each.kind not in broad for name in each.labels
        ]
        excerpts = self._index.quoted(topics, question.words, names)
        first = likely[0]
        doubtful = first.foreign or question.strays or question.asking is Asking.PERHAPS
        doubtful |= not answered or first.chance < _SURE_UNASKED
        certain = first.chance >= _CERTAIN and not doubtful
        return AskedQuestion(question, topics, excerpts, answered, certain, doubtful)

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


def _sends_what_is_asked(command: Command, question: Question) -> bool:
    if isinstance(command, ShowMap | ShowStatus):
        words = question.words
        asks = words.has("IF", "WHEN", "WHO", "WHY", "HOW_MUCH", "COST")
        return words.has("REQUEST", "SEND") and not asks
    return isinstance(command, ShowChronicle | ShowReport)


def _likely(ranked: Sequence[Guess], question: Question) -> list[Guess]:
    """The topics to answer. In doubt, they include the rule for a skill or such that it names."""
    first, grammar = ranked[0], question.words.grammar
    if first.topic.kind == "other":
        return []
    others = [each for each in ranked[1:] if each.topic.kind != "other"]
    likely = [first, *(each for each in others[:1] if _is_a_rival(each, first))]
    names_an_item = question.words.subjects.intersection(grammar.names) - grammar.broad
    if names_an_item and first.chance < _CERTAIN and not any(each.topic.rule for each in likely):
        likely += [each for each in ranked if each.topic.rule][:1]
    return likely


def _is_a_rival(second: Guess, first: Guess) -> bool:
    return second.chance >= max(_ALSO, _ALSO_BESIDE * first.chance)


def _is_an_order(question: Question, doubts: Sequence[Unread]) -> bool:
    """Whether it is a hesitant order or a polite request, which is better proposed."""
    words = question.words
    inside = [each for each in doubts if is_within(each.typed, question.typed)]
    if question.asking is Asking.PERHAPS:
        stories = (isinstance(each.problem, MaybeStory) for each in doubts)
        return any((*stories, *(each.proposed or each.choices for each in doubts))) or (
            bool(doubts) and not words.has("INQUIRES")
        )
    if not any(each.readings for each in inside):
        return False
    if words.has("REQUEST") and not words.has("ASKS"):
        return True
    only_an_order = any(each.proposed and is_within(question.typed, each.typed) for each in inside)
    return not words.has("INQUIRES") and (question.acts or only_an_order or not words.unknown)


def is_misread(item: Understood, question: Question) -> bool:
    """Whether an order is only the name of what is asked about, as in "what is a raid"."""
    words = question.words
    if isinstance(item.command, Confirm) and words.has("ASKS_TO_CONFIRM"):
        # A lone "confirm" beside such a question is an answer of its own.
        return _overlap(item, question) and len(keys(item.typed)) > 1
    short = len(words.words) <= SHORT_QUESTION and words.has("ONLY_ASKS")
    short &= not question.acts or words.has("^ HOW")
    short |= words.has("COMPARES")
    short &= not is_within(item.typed, question.stated)
    return short and isinstance(item.command, Order) and is_within(item.typed, question.typed)


def is_weighed(item: Understood, question: Question) -> bool:
    """Whether a command is only what he asks advice about, as in "he is away, what do I do"."""
    if item.prose or isinstance(item.command, Query | ProseCommand):
        return False
    if question.weighs:
        return is_within(item.typed, question.sentence)
    asks_only = not (question.acts or is_within(item.typed, question.stated))
    asks_only &= question.asking is not Asking.PERHAPS
    return asks_only and is_within(item.typed, question.typed)


def is_within(part: str, whole: str) -> bool:
    """Whether one text's words are a run of another's."""
    one, other = (" ".join(key for key in keys(each) if key.isalnum()) for each in (part, whole))
    return bool(one) and f" {one} " in f" {other} "


def _overlap(item: Understood | Unread, question: Question) -> bool:
    return is_within(item.typed, question.typed) or is_within(question.typed, item.typed)
