"""Chooses the declared topic that a question is about."""

from collections.abc import Collection
from dataclasses import dataclass

from pbem.orders.questions.finding import Question
from pbem.orders.questions.grammar import QuestionTopic, Trigger

# A need that the question meets in its own words counts 1, and each word that meets one a little.
_WORD, _BORROWED, _ALSO, _LEFT_OVER = 0.2, 0.1, 0.25, -0.75


@dataclass(frozen=True)
class TopicFit:
    topic: QuestionTopic
    score: float
    # The question's subjects that the topic does not deal with.
    left_over: frozenset[str]


def best_topic(question: Question, roles: Collection[str]) -> TopicFit | None:
    """The topic that explains most of a question. Of equal ones, the first declared."""
    fits = (
        _fit(question, topic, trigger)
        for topic in question.words.grammar.topics
        if topic.asker in ("", *roles)
        for trigger in topic.triggers
    )
    return max(filter(None, fits), key=lambda fit: fit.score, default=None)


def _fit(question: Question, topic: QuestionTopic, trigger: Trigger) -> TopicFit | None:
    words = question.words
    if not all(question.has(*need) for need in trigger.needs) or words.has(*trigger.vetoes):
        return None
    own = [need for need in trigger.needs if words.has(*need)]
    phrases = [phrase for need in own for phrase in need]
    taken = {at for phrase in phrases for span in words.spans(phrase) for at in span}
    others = {s for s in words.subjects if any(set(span) - taken for span in words.spans(s))}
    left_over = frozenset(others - topic.also)
    # A figure of the match is a wrong answer to a question that is also about something else.
    if not own or (left_over and topic.kind == "facts") or len(left_over) >= len(own):
        return None
    score = len(own) + _WORD * len(taken) + _BORROWED * (len(trigger.needs) - len(own))
    score += _ALSO * len(others & topic.also) + _LEFT_OVER * len(left_over)
    return TopicFit(topic, score, left_over)
