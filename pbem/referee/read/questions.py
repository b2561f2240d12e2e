"""Sets a mail's questions apart from its orders."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import islice

from pbem.games.contract import Command, Order, Query
from pbem.orders.commands import (
    Help,
    ShowMap,
    ShowOrders,
    ShowRules,
    ShowStatus,
)
from pbem.orders.problems import Guessed, MaybeStory, Questioning, TooLong, UnsureReading
from pbem.orders.questions.finding import Asking, Question, find_questions
from pbem.orders.questions.grammar import question_grammar
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys, tidy, undecorated
from pbem.referee.command_kinds import ProseCommand
from pbem.referee.match import Match
from pbem.referee.read.mail_text import read_words, situation_of
from pbem.referee.read.question_lookup import (
    AskedQuestion,
    QuestionLookup,
    is_misread,
    is_weighed,
    is_within,
)
from pbem.referee.stored.reply_context import Proposal
from pbem.referee.submission import Submission

# A short mail must not draw a huge one.
MOST_QUESTIONS = 8
# What the order reader makes of a question that has a closer answer here.
_BROAD_QUERIES = Help | ShowMap | ShowOrders | ShowRules | ShowStatus


def set_questions_apart(
    match: Match, mail: Submission, reading: Reading
) -> tuple[Reading, list[AskedQuestion]]:
    """A mail's questions, and its reading without those that have an answer."""
    if any(isinstance(line.problem, TooLong) for line in reading.unread):
        return reading, []
    orders = [item.typed for item in reading.understood if _is_order(item.command)]
    orders += [line.typed for line in reading.unread if isinstance(line.problem, UnsureReading)]
    read = (e for e in reading.unread if not isinstance(e.problem, Guessed | UnsureReading))
    proposed = [line.typed for line in read if any(map(_is_order, line.proposed))]
    language, situation = match.edition_for(mail.seat).language, situation_of(match, mail.seat)
    found = find_questions(
        _own_text(mail, reading),
        list(filter(None, orders)),
        list(filter(None, proposed)),
        question_grammar(language),
        lambda text: language.lex(text, situation),
    )
    if _replies_to_a_proposal(mail):
        found = (each for each in found if each.asking is not Asking.PERHAPS)
    distinct = {keys(each.typed): each for each in islice(found, 4 * MOST_QUESTIONS)}.values()
    lookup = QuestionLookup(match, mail.seat, reading)
    asked = list(islice(filter(None, map(lookup.look_up, distinct)), MOST_QUESTIONS))
    answered = [each for each in asked if each.answered]
    if any(not _only_adds_a_word(each) for each in answered):
        answered += filter(_only_adds_a_word, asked)
        asked = [each for each in asked if not _only_adds_a_word(each)]
    questions = [each.question for each in answered]
    weighing = [each.question for each in asked if each.answered or each.question.weighs]
    rest = _without(reading, questions, _stated_kinds(match, mail, reading, questions))
    rest = _with_weighed_orders_proposed(rest, weighing)
    unread = (each for each in rest.unread if not _is_a_premise(match, mail, each, questions))
    return replace(rest, unread=tuple(unread)), asked


def _replies_to_a_proposal(mail: Submission) -> bool:
    """Whether he was asked about his orders, so that words with no sign of asking answer that."""
    question = mail.reply_context.question
    return isinstance(question, Proposal) and not question.passes_on


def _is_a_premise(
    match: Match, mail: Submission, line: Unread, questions: Sequence[Question]
) -> bool:
    """Whether an order is only supposed by an answered question, and could not be given anyway."""
    supposing = (each for each in questions if each.weighs and not each.stated)
    return (
        isinstance(line.problem, Questioning | UnsureReading)
        and any(is_within(line.typed, each.typed) for each in supposing)
        and mail.seat in match.stage.playing
        and all(isinstance(e, Order) and match.refusal_of(mail.seat, e) for e in line.proposed)
    )


def _stated_kinds(
    match: Match, mail: Submission, reading: Reading, questions: Sequence[Question]
) -> set[str]:
    """The kinds of command that the statements inside some questions give by themselves."""
    statements = [each.stated for each in questions if each.stated]
    if not (statements and reading.unread):
        return set()
    alone = read_words(match, mail.seat, statements)
    commands = [item.command for item in alone.understood]
    commands += [command for line in alone.unread for command in line.readings]
    return {each.kind for each in commands if _is_order(each)}


def _is_order(command: Command) -> bool:
    return not isinstance(command, Query)


def _only_adds_a_word(asked: AskedQuestion) -> bool:
    """Whether it has no matter of its own, as "who is right?" after another question."""
    question, words = asked.question, asked.question.words
    names_something = words.subjects or words.has(*words.grammar.terms, "HAVE")
    return words.has("ECHO") or not (asked.answered or (question.marked and names_something))


def _own_text(mail: Submission, reading: Reading) -> str:
    """What he wrote to the referee, without what is or may be for other people."""
    prose = {line.row for each in reading.understood for line in each.prose}
    texts = (each for each in reading.unread if not _is_mostly_questions(each))
    prose |= {n.row for each in texts if not _is_barely_a_text(each) for n in each.prose}
    prose |= {r for i in reading.understood if isinstance(i.command, ProseCommand) for r in i.rows}
    fresh = mail.letter and "[" not in mail.letter.subject and not mail.lines
    return "".join(
        "\n" if row in prose else undecorated(tidy(line.text)) + (" " if line.wrapped else "\n")
        for row, line in enumerate(mail.lines)
    ) + (mail.subject if fresh else "")


def _is_barely_a_text(line: Unread) -> bool:
    """Whether the end of a sentence was taken for a message, with no reader and no colon."""
    addressed = line.proposed or line.choices or ":" in line.typed
    return bool(line.form) and len(line.prose) == 1 and not addressed


def _is_mostly_questions(line: Unread) -> bool:
    """Whether a long text that was taken for a story is a list of questions."""
    text = " ".join(each.text for each in line.prose)
    return isinstance(line.problem, MaybeStory) and text.count("?") > text.count(".")


def _without(reading: Reading, questions: Sequence[Question], stated: set[str]) -> Reading:
    """A reading without some questions' words. What they state, or may only state, stays."""

    def is_asked(typed: str) -> bool:
        asking = (each.typed for each in questions if each.asking is not Asking.PERHAPS)
        return is_within(typed, " ".join(asking))

    def is_stated(line: Unread) -> bool:
        commands = list(filter(_is_order, line.readings))
        inside = any(is_within(line.typed, each.stated) for each in questions)
        return any(inside or each.kind in stated for each in commands)

    def stays(line: Unread) -> bool:
        if line.prose:
            return not _is_mostly_questions(line)
        doubted = line.problem == UnsureReading() and bool(line.proposed)
        weighed = doubted and any(e.weighs and is_within(line.typed, e.typed) for e in questions)
        return weighed or is_stated(line) or not is_asked(line.typed)

    if not questions:
        return reading
    return replace(
        reading,
        understood=tuple(
            item
            for item in reading.understood
            if not (isinstance(item.command, _BROAD_QUERIES) and is_asked(item.typed))
            if not any(is_misread(item, each) for each in questions)
        ),
        unread=tuple(filter(stays, reading.unread)),
        chat=tuple(sentence for sentence in reading.chat if not is_asked(sentence)),
    )


def _with_weighed_orders_proposed(reading: Reading, questions: Sequence[Question]) -> Reading:
    weighed = [i for i in reading.understood if any(is_weighed(i, each) for each in questions)]
    return replace(
        reading,
        understood=tuple(item for item in reading.understood if item not in weighed),
        unread=(*reading.unread, *map(_as_a_proposal, weighed)),
    )


def _as_a_proposal(item: Understood) -> Unread:
    return Unread(
        rows=item.rows,
        typed=item.typed,
        problem=Questioning(),
        proposed=(item.command,),
        adds=item.adds,
        reason=item.reason,
    )
