"""Answers a mail's questions, from its writer's view, the state of the table and the rulebook."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import groupby

from pbem.games.contract import MASTER, Query, Seat
from pbem.orders.commands import ShowRules
from pbem.orders.questions.finding import AskQuestion, Question
from pbem.orders.questions.grammar import QuestionTopic
from pbem.orders.reading import Understood
from pbem.referee import secrecy
from pbem.referee.apply.queries import answer_queries
from pbem.referee.apply.recent_news import recent_news
from pbem.referee.apply.table_answers import TABLE_ANSWERS
from pbem.referee.facts.answers import (
    Answer,
    AskOtherwise,
    AsSeenBy,
    FromTheRulebook,
    HowTo,
    NewsRetold,
    NoSureAnswer,
    NotInPlay,
    OrPerhaps,
    RuleExplained,
    SectionShown,
    TakenToAsk,
    ThatIsSecret,
)
from pbem.referee.facts.receipt import Result, accepted
from pbem.referee.match import Match
from pbem.referee.read.appeals import is_the_master
from pbem.referee.read.question_lookup import AskedQuestion
from pbem.referee.submission import Submission
from pbem.reports.answering import GameSection, Inquiry, WhatHappened, answerers_of

# With more, one question from the master would fill a mail.
_MOST_SEATS = 12


def answer_questions(
    match: Match, mail: Submission, questions: Sequence[AskedQuestion], done: Result
) -> Result:
    """Answer each sentence that asks. Nothing is said twice, nor what its queries have `done`."""
    result = Result()
    said: list[object] = [outcome.command for outcome in done.outcomes]
    for _, parts in groupby(questions, lambda each: each.question.sentence):
        asked = list(parts)
        typed = " ".join(each.question.typed for each in asked)
        item = Understood(command=AskQuestion(text=typed), rows=(), typed=typed)
        facts = [fact for each in asked for fact in _facts(match, mail.seat, each, said)]
        # The way on closes the answers to a sentence.
        facts.sort(key=lambda fact: isinstance(fact, AskOtherwise))
        queries = [replace(item, command=fact) for fact in facts if isinstance(fact, Query)]
        if shown := [fact for fact in facts if not isinstance(fact, Query)]:
            result += Result(answers=(Answer(typed, shown),))
            result += accepted(item) if any(each.answered for each in asked) else Result()
        result += answer_queries(match, mail, queries)
    return result


def _facts(match: Match, seat: Seat, asked: AskedQuestion, said: list[object]) -> list[object]:
    """What answers a question, less what is `said` already, to which it is added."""
    # The topics' excerpts are in their order, and two topics of one section share the first.
    rulebook = [
        FromTheRulebook(each, ShowRules(topic=each.title) if each.cut else None)
        for each in asked.excerpts
    ]
    answers = [
        _on_topic(match, seat, asked.question, topic)
        + ([rulebook.pop(0)] if topic.rule and rulebook else [])
        for topic in asked.topics
    ]
    if not answers:
        near = _unsaid(rulebook, said)
        return [NoSureAnswer(near=bool(near)), *near]
    # A refusal always names its topic, since it shows nothing by which to notice a mistake.
    refuses = any(isinstance(each, ThatIsSecret) for each in answers[0])
    certain = asked.certain and not refuses
    facts: list[object] = []
    for place, (topic, answer) in enumerate(zip(asked.topics, answers, strict=True)):
        # A guess sends no whole report or map.
        guess = place or not asked.answered
        new = _unsaid([f for f in answer if not (guess and isinstance(f, Query))], said)
        if new and facts:
            facts.append(OrPerhaps(topic.about, new))
        elif new:
            facts += new if certain else [TakenToAsk(topic.about), *new]
    if not asked.answered:
        return [NoSureAnswer(near=bool(facts)), *facts]
    way_on = AskOtherwise(is_the_master(match, seat))
    if facts and (asked.doubtful or refuses) and way_on not in said:
        said.append(way_on)
        facts.append(way_on)
    return facts


def _unsaid(facts: Sequence[object], said: list[object]) -> list[object]:
    """The facts, and the passages of their excerpts, that are not yet in `said`. Adds them."""
    new: list[object] = []
    for fact in facts:
        if isinstance(fact, FromTheRulebook):
            passages = [each for each in fact.excerpt.passages if each not in said]
            said += passages
            if passages:
                new.append(replace(fact, excerpt=replace(fact.excerpt, passages=passages)))
        elif fact not in said:
            said.append(fact)
            new.append(fact)
    return new


def _on_topic(match: Match, seat: Seat, question: Question, topic: QuestionTopic) -> list[object]:
    match topic.kind:
        case "facts":
            return list(_about_the_match(match, seat, question, topic))
        case "howto":
            return [HowTo(topic.name)]
        case "faq":
            return [RuleExplained(topic.name)]
    return []


def _about_the_match(
    match: Match, seat: Seat, question: Question, topic: QuestionTopic
) -> Sequence[object]:
    """Choose whose view answers a question. Only a master who does not play gets another's."""
    if not (topic.own or topic.secret):
        return _through(match, seat, question, topic)
    referee, named = match.referee, question.values("PLAYER")
    if known := [each.seat for each in secrecy.dossiers(match, seat, match.state)]:
        owners = [each.owner for each in question.mentions if each.owner]
        seats = [each for each in named or owners or known if each in known]
    elif topic.secret and _is_about_others(question, referee.reader_of(seat)):
        return [ThatIsSecret(master=seat == MASTER)]
    else:
        seats = [referee.reader_of(seat)]
    seats = [each for each in seats if each in match.stage.playing][:_MOST_SEATS]
    if seats == [seat]:
        return _through(match, seat, question, topic)
    return [
        AsSeenBy(each, match.view(each), _through(match, each, question, topic)) for each in seats
    ] or [NotInPlay()]


def _is_about_others(question: Question, reader: Seat) -> bool:
    if question.words.has("OTHERS"):
        return True
    return bool(set(question.values("PLAYER")) - {reader}) and not question.words.has("OWN")


def _through(match: Match, seat: Seat, question: Question, topic: QuestionTopic) -> list[object]:
    """The facts on a topic that the table has for a seat, and then those that the game has."""
    facts: list[object] = []
    if of_the_table := TABLE_ANSWERS.get(topic.name):
        facts += of_the_table(match, seat)
    if of_the_game := answerers_of(match.edition.name).get(topic.name):
        refusal_of, news = partial(match.refusal_of, seat), partial(recent_news, match, seat)
        facts += of_the_game(Inquiry(question, match.view(seat), match.rules, refusal_of, news))
    return [shown for fact in facts for shown in _as_shown(fact)]


def _as_shown(fact: object) -> Sequence[object]:
    """The referee's facts for those that every game words alike."""
    match fact:
        case GameSection():
            return [SectionShown(fact.name)]
        case WhatHappened():
            return [NewsRetold(fact.events), *map(RuleExplained, fact.reasons)]
    return [fact]
