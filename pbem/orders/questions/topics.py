"""Ranks the topics that a question may be about, by how like their examples it is."""

from collections.abc import Collection
from functools import cache
from itertools import combinations, pairwise
from typing import NamedTuple

from pbem.orders.questions.classifier import Classifier, Features
from pbem.orders.questions.finding import Asking, Question
from pbem.orders.questions.grammar import STEM, QuestionGrammar, QuestionTopic
from pbem.orders.questions.wording import Words

# What each counts for beside one word: a subject or a name, a term or a sense, two words in a
# row, and a subject together with another list.
_SUBJECT, _LISTED, _IN_A_ROW, _TOGETHER = 2.0, 1.5, 0.4, 0.5
# What its context counts for, if a question has a subject of its own and if it has none.
_BESIDE, _INSTEAD = 0.25, 0.55
# What is left of a topic's chance for each subject of a question that none of its examples has.
_FOREIGN = 0.4


class Guess(NamedTuple):
    topic: QuestionTopic
    chance: float
    # The question has a subject that none of the topic's examples has.
    foreign: bool


def guesses(question: Question, roles: Collection[str]) -> list[Guess]:
    """Every topic that a question could be about, the likeliest first."""
    grammar = question.words.grammar
    open_to = [n for n, topic in enumerate(grammar.topics) if _is_open(topic, question, roles)]
    share = _BESIDE if question.words.subjects.intersection(grammar.subjects) else _INSTEAD
    around = {name: share * value for name, value in _single(question.context).items()}
    # Words that may not ask, such as a greeting, would take the topic of the next sentence.
    around = {} if question.asking is Asking.PERHAPS else around
    classifier, subjects = _learnt(grammar)
    chances = classifier.chances(around | dict(_features(question.words)), open_to)
    telling = question.words.subjects - grammar.broad
    foreign = {place: len(telling - subjects[place]) for place in open_to}
    odds = {place: chances[place] * _FOREIGN ** foreign[place] for place in open_to}
    total = sum(odds.values())
    return [
        Guess(grammar.topics[place], odds[place] / total, bool(foreign[place]))
        for place in sorted(open_to, key=lambda place: -odds[place])
    ]


def _is_open(topic: QuestionTopic, question: Question, roles: Collection[str]) -> bool:
    grammar = question.words.grammar
    # A name of the rulebook's, such as a skill's, is for the topics whose examples have its kind.
    subjects = question.words.subjects.union(question.borrowed if question.refers_back else ())
    defined = subjects.intersection(grammar.names) - grammar.broad
    if topic.kind == "other":
        return not (question.marked and (topic.statements or defined))
    return (
        topic.asker in ("", *roles)
        and (not topic.needs or question.has(*topic.needs))
        and (not defined or any(kind in each for kind in defined for each in topic.examples))
    )


@cache
def _learnt(grammar: QuestionGrammar) -> tuple[Classifier, list[set[str]]]:
    """The classifier of a grammar's topics, and the subjects that each topic's examples have."""
    examples: list[tuple[Features, int]] = []
    subjects: list[set[str]] = [set() for _ in grammar.topics]
    for place, topic in enumerate(grammar.topics):
        for words in (Words.example(grammar, each) for each in topic.examples):
            examples.append((_features(words), place))
            subjects[place] |= words.subjects
    return Classifier(examples), subjects


def _single(words: Words) -> dict[str, float]:
    """The stems of some words, and the lists and kinds of name that they hold."""
    return (
        dict.fromkeys(_stems(words).values(), 1.0)
        | dict.fromkeys(words.listed, _LISTED)
        | dict.fromkeys(sorted(words.subjects), _SUBJECT)
    )


def _features(words: Words) -> Features:
    meanings = _stems(words)
    for name in (each for each in words.listed if each not in words.grammar.senses):
        meanings |= {at: name for span in words.spans(name) for at in span if at in meanings}
    pairs = combinations(sorted({*words.listed, *words.subjects}), 2)
    return (
        _single(words)
        | {f"{one} {other}": _IN_A_ROW for one, other in pairwise(["^", *meanings.values()])}
        | {"&".join(pair): _TOGETHER for pair in pairs if words.subjects.intersection(pair)}
    )


def _stems(words: Words) -> dict[int, str]:
    """The stem of each word by its place, less those that only introduce a question."""
    idle = {at for span in words.spans("PREAMBLE") for at in span}
    return {
        at: word[:STEM] if word.islower() else word
        for at, word in enumerate(words.words)
        if at not in idle
    }
