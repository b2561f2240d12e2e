"""Sets a mail's questions apart from its orders, and finds what will answer each."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import islice

from pbem.games.contract import MASTER, Order, Query, Seat
from pbem.orders.commands import (
    Help,
    ShowChronicle,
    ShowMap,
    ShowOrders,
    ShowReport,
    ShowRules,
    ShowStatus,
)
from pbem.orders.problems import MaybeStory, TooLong
from pbem.orders.questions.finding import Question, find_questions
from pbem.orders.questions.grammar import QuestionTopic, question_grammar
from pbem.orders.questions.topics import best_topic
from pbem.orders.questions.wording import Words
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys, tidy, undecorated
from pbem.referee.command_kinds import ProseCommand
from pbem.referee.match import Match
from pbem.referee.read.mail_text import situation_of
from pbem.referee.submission import Submission
from pbem.reports.passages import Lookup, RuleIndex, rule_index
from pbem.reports.rulebook import topics_of

# A short mail must not draw a huge one.
MOST_QUESTIONS = 8
# In words. A longer one may run on into an order.
_SHORT_QUESTION = 8
# What the order reader makes of a question that has a closer answer here.
_BROAD_QUERIES = Help | ShowOrders | ShowRules | ShowStatus


@dataclass(frozen=True)
class AskedQuestion:
    question: Question
    topic: QuestionTopic | None
    rules: Lookup

    @property
    def answered(self) -> bool:
        return bool(self.topic or self.rules.excerpts)


def set_questions_apart(
    match: Match, mail: Submission, reading: Reading
) -> tuple[Reading, list[AskedQuestion]]:
    """A mail's questions, and its reading without those that have an answer."""
    if any(isinstance(line.problem, TooLong) for line in reading.unread):
        return reading, []
    orders = [item.typed for item in reading.understood if not isinstance(item.command, Query)]
    orders += [line.typed for line in reading.unread if line.proposed]
    language, situation = match.edition_for(mail.seat).language, situation_of(match, mail.seat)
    found = find_questions(
        _own_text(mail, reading),
        [typed for typed in orders if typed],
        question_grammar(language),
        lambda text: language.lex(text, situation),
    )
    distinct = {keys(each.typed): each for each in islice(found, 4 * MOST_QUESTIONS)}.values()
    asked = [each for q in distinct if (each := _looked_up(match, mail, q, reading))]
    asked = asked[:MOST_QUESTIONS]
    answered = [each for each in asked if each.answered]
    if any(not _only_adds_a_word(each) for each in answered):
        answered += filter(_only_adds_a_word, asked)
        asked = [each for each in asked if not _only_adds_a_word(each)]
    return _without(reading, [each.question for each in answered]), asked


def _only_adds_a_word(asked: AskedQuestion) -> bool:
    """Whether it has no matter of its own, as "who is right?" after another question."""
    words = asked.question.words
    return not (asked.topic or words.subjects or words.has(*words.grammar.terms))


def _own_text(mail: Submission, reading: Reading) -> str:
    """What he wrote to the referee, without what is or may be for other people."""
    prose = {line.row for each in reading.understood for line in each.prose}
    prose |= {
        n.row for each in reading.unread if not _is_mostly_questions(each) for n in each.prose
    }
    prose |= {r for i in reading.understood if isinstance(i.command, ProseCommand) for r in i.rows}
    fresh = mail.letter and "[" not in mail.letter.subject and not mail.lines
    return "".join(
        "\n" if row in prose else undecorated(tidy(line.text)) + (" " if line.wrapped else "\n")
        for row, line in enumerate(mail.lines)
    ) + (mail.subject if fresh else "")


def _is_mostly_questions(line: Unread) -> bool:
    """Whether a long text that was taken for a story is a list of questions."""
    text = " ".join(each.text for each in line.prose)
    return isinstance(line.problem, MaybeStory) and text.count("?") > text.count(".")


def _looked_up(
    match: Match, mail: Submission, question: Question, reading: Reading
) -> AskedQuestion | None:
    """A question with what answers it, or None if it is better left to the order reader."""
    words = question.words
    held = [item for item in reading.understood if not _is_misread(item, question)]
    commands = [item.command for item in held if _overlap(item, question)]
    likely = any(line.readings and _overlap(line, question) for line in reading.unread)
    wants_it_done = words.has("REQUEST") and not words.has("ASKS")
    if likely and (wants_it_done or not words.has("INQUIRES")):
        return None
    orders = any(not isinstance(each, Query) for each in commands)
    sends = any(isinstance(each, ShowChronicle | ShowMap | ShowReport) for each in commands)
    if words.has("COURTESY") or sends or (orders and not question.marked):
        return None
    fit = best_topic(question, _roles(match, mail.seat))
    if fit and not fit.left_over:
        rule = _index(match, mail.seat).passage(fit.topic.rule) if fit.topic.rule else None
        return AskedQuestion(question, fit.topic, Lookup([rule] if rule else []))
    flagged = any(_overlap(line, question) for line in reading.unread)
    unsure = flagged and not (question.marked or words.has("ONLY_ASKS", "HOW"))
    if unsure or not all(isinstance(each, Help | ShowRules) for each in commands):
        return None
    # Its context says what it is about only if it has something of its own to look for.
    looks_back = words.has(*words.grammar.terms) or question.refers_back
    borrowed = sorted(question.borrowed) if looks_back else []
    mentions = question.mentions if looks_back else words.mentions
    names = [each.label for each in mentions if each.kind != "PLAYER"]
    rules = _index(match, mail.seat).search(words, borrowed, names)
    topic = fit.topic if fit and fit.topic.kind != "rules" else None
    asked = AskedQuestion(question, topic, rules)
    return asked if asked.answered or (question.marked and not commands) else None


def _is_misread(item: Understood, question: Question) -> bool:
    """Whether an order is only the name of what is asked about, as in "what is a raid"."""
    words = question.words
    short = len(words.words) <= _SHORT_QUESTION and words.has("ONLY_ASKS")
    return (
        short and isinstance(item.command, Order) and _spelt(item.typed) in _spelt(question.typed)
    )


def _roles(match: Match, seat: Seat) -> set[str]:
    referee = match.referee
    rules = referee.has_master_powers(seat) or referee.reader_of(MASTER) == seat
    return {*(["master"] if rules else []), *([] if seat == MASTER else ["player"])}


def _index(match: Match, seat: Seat) -> RuleIndex:
    edition = match.edition_for(seat)
    grammar, rules = question_grammar(edition.language), "master" in _roles(match, seat)
    sections = tuple(
        section
        for section in topics_of(edition, match.rules)
        if rules or not Words.plain(grammar, section.keywords).has("FOR_THE_MASTER")
    )
    return rule_index(sections, grammar)


def _spelt(text: str) -> str:
    return f" {' '.join(key for key in keys(text) if key.isalnum())} "


def _overlap(item: Understood | Unread, question: Question) -> bool:
    typed, asked = _spelt(item.typed), _spelt(question.typed)
    return bool(typed.strip()) and (typed in asked or asked in typed)


def _without(reading: Reading, questions: Sequence[Question]) -> Reading:
    def is_asked(typed: str) -> bool:
        return _spelt(typed) in _spelt(" ".join(each.typed for each in questions))

    def stays(line: Unread) -> bool:
        if line.prose:
            return not _is_mostly_questions(line)
        return not is_asked(line.typed)

    if not questions:
        return reading
    return replace(
        reading,
        understood=tuple(
            item
            for item in reading.understood
            if not (isinstance(item.command, _BROAD_QUERIES) and is_asked(item.typed))
            if not any(_is_misread(item, each) for each in questions)
        ),
        unread=tuple(filter(stays, reading.unread)),
        chat=tuple(sentence for sentence in reading.chat if not is_asked(sentence)),
    )
