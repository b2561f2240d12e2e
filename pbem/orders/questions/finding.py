"""Cuts a mail's text into sentences, and picks out those that ask something."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import IntEnum
from functools import cached_property
from itertools import pairwise
from typing import Any

from pbem.games.contract import Query
from pbem.orders.questions.grammar import QuestionGrammar
from pbem.orders.questions.wording import Mention, Words
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.spelling import Mood
from pbem.orders.words import MARKS, split

_SENTENCE = re.compile(r"(?:[^.!?;\n]|\.(?=\d))+[.!?;]*")
_LONGEST = 600
# In words. A longer question may run on into an order.
SHORT_QUESTION = 9
# A sentence of up to this many words with no final mark may be a question that lacks its own.
_BARE = 28
# With more words than this, a sentence with no comma may still be several clauses.
_ONE_CLAUSE = 14
# How many sentences back a question looks for what it is about.
_REACH = 2


class AskQuestion(Query, tag="AskQuestion"):
    """A question in the writer's own words, which has its answer in the receipt."""

    text: str


class Asking(IntEnum):
    """How sure it is that some words ask."""

    NO = 0
    # They have no mark at all, or a question's words and a statement's mark.
    PERHAPS = 1
    WORDED = 2
    # They have a question mark, or say that they are a question.
    MARKED = 3


@dataclass(frozen=True)
class Question:
    typed: str
    # The sentence that it is in, after any in its line that it asks advice on.
    sentence: str
    asking: Asking
    words: Words
    # The sentences before it, or else the one after it.
    context: Words
    # It has a pronoun, which may stand for a name in its context.
    refers_back: bool
    # It has a verb in a form that could give an order.
    acts: bool
    # It asks for advice on what its sentence says, or only supposes that.
    weighs: bool
    # Its words that state something, as in "I am away, when is the deadline".
    stated: str
    # It follows an order with no mark or word that only a question has, as a remark would.
    trails: bool

    @property
    def marked(self) -> bool:
        return self.asking is Asking.MARKED

    @cached_property
    def borrowed(self) -> frozenset[str]:
        """The subjects and kinds of name that it may take from its context."""
        names, own = frozenset(self.words.grammar.names), self.words.subjects
        if self.asking is Asking.PERHAPS:
            return frozenset()
        if not own - names:
            return self.context.subjects - (names if own else frozenset())
        lacks_name = self.refers_back and not own & names
        return self.context.subjects & names if lacks_name else frozenset()

    @property
    def strays(self) -> bool:
        """Whether it names nothing of the game, and has a word that no example has."""
        unseen = not all(map(self.words.grammar.knows, self.words.unknown))
        return unseen and not (self.words.subjects or self.borrowed)

    @property
    def mentions(self) -> list[Mention]:
        lent = [each for each in self.context.mentions if each.kind in self.borrowed]
        return [*self.words.mentions, *lent]

    def has(self, *phrases: str) -> bool:
        lent = {at for each in self.borrowed for span in self.context.spans(each) for at in span}
        there = (span for phrase in phrases for span in self.context.spans(phrase))
        return self.words.has(*phrases) or any(map(lent.issuperset, there))

    def values(self, kind: str) -> list[Any]:
        return list(dict.fromkeys(each.value for each in self.mentions if each.kind == kind))


@dataclass(frozen=True)
class _Piece:
    text: str
    sentence: str
    asking: Asking = Asking.NO
    # It goes on from another question in its sentence.
    follows: bool = False
    weighs: bool = False
    stated: str = ""
    after_an_order: bool = False


def find_questions(
    text: str,
    orders: Sequence[str],
    proposed: Sequence[str],
    grammar: QuestionGrammar,
    lex: Callable[[str], Text],
) -> Iterator[Question]:
    """The questions in a text. `orders` and `proposed` have the words of those, as typed."""

    def gives_an_order(lead: str) -> bool:
        doubtful = "," in lead and any(each in lead for each in proposed) and _acts(lex(lead))
        return doubtful or any(each in lead for each in orders)

    pieces = [
        piece
        for sentence in _SENTENCE.findall(text)
        if sentence.strip() and len(sentence) <= _LONGEST
        for piece in _pieces(sentence.strip(), gives_an_order, lex, grammar)
    ]
    for place, piece in enumerate(pieces):
        if piece.asking:
            near = pieces[max(place - _REACH, 0) : place]
            context = Words.lexed(grammar, lex(". ".join(each.text for each in near[::-1])))
            advises = Words.plain(grammar, piece.text).has("WEIGHS")
            if advises and near and f"{near[-1].sentence} {piece.sentence}" in text:
                piece = replace(piece, sentence=f"{near[-1].sentence} {piece.sentence}")
            if not context.subjects and (after := pieces[place + 1 : place + 2]):
                context = Words.lexed(grammar, lex(after[0].text))
            yield _question(piece, lex(piece.text), context)


def _question(piece: _Piece, lexed: Text, context: Words) -> Question:
    words = Words.lexed(context.grammar, lexed)
    refers_back = any(cue.pronoun for cue in lexed.cues) or words.has("IT", "WEIGHS", "NO_SUBJECT")
    refers_back |= piece.follows and not words.has("MY")
    return Question(
        typed=piece.text,
        sentence=piece.sentence,
        asking=piece.asking,
        words=words,
        context=context,
        refers_back=refers_back,
        acts=_acts(lexed),
        weighs=piece.weighs,
        stated=piece.stated,
        trails=piece.after_an_order and piece.asking < Asking.MARKED and not words.has("PLAIN_WH"),
    )


def _acts(text: Text) -> bool:
    return any(cue.mood in (Mood.FIRST, Mood.IMPERATIVE, Mood.FUTURE) for cue in text.cues)


def _pieces(
    sentence: str,
    gives_an_order: Callable[[str], bool],
    lex: Callable[[str], Text],
    grammar: QuestionGrammar,
) -> Iterator[_Piece]:
    """A sentence as its questions, after any order that it gives first."""
    typed = [word for word in split(sentence) if word.key not in MARKS]
    starts = [word.start for word in typed]
    words = Words(grammar, [grammar.spelt_out(word.key) for word in typed])
    asking, opening = _opening(sentence, starts, words)
    if not asking:
        yield _Piece(sentence, sentence)
        return
    lead, first = sentence[:opening], 0
    supposes = words.has("SUPPOSING") or (words.has("GIVEN") and not _acts(lex(lead)))
    weighs = asking is not Asking.PERHAPS and (supposes or words.has("WEIGHS"))
    weighs |= asking is not Asking.PERHAPS and _gives_no_order(sentence, words)
    names_it = words.has("ONLY_ASKS") and "," not in lead and len(typed) <= SHORT_QUESTION
    if not (weighs or names_it or Words.plain(grammar, lead).has("IF")) and gives_an_order(lead):
        yield _Piece(lead, sentence)
        first = opening
    further = (starts[span.start] for span in words.spans("ANOTHER"))
    cuts = [first, *(at for at in further if sentence.count(" ", opening, at) > 1), len(sentence)]
    for start, end in pairwise(cuts):
        text = sentence[start:end].strip(" ,")
        stated = "" if supposes else _stated(sentence[start:end], opening - start, asking)
        yield _Piece(
            text, sentence, asking, start > first, weighs, stated, after_an_order=first > 0
        )


def _gives_no_order(sentence: str, words: Words) -> bool:
    """Whether it is one clause that only a question could be, as "how do I close the turn"."""
    one_clause = "," not in sentence and len(words.words) <= _ONE_CLAUSE
    return one_clause and words.has("NO_ORDER") and not words.has("MAY_ORDER")


def _stated(text: str, opening: int, asking: Asking) -> str:
    """The clauses before the one that asks, and those after it unless a mark closes them in."""
    if asking is Asking.PERHAPS:
        return text
    opening = max(opening, 0)
    before = text[:opening] if text[opening:].startswith("¿") else text[:opening].rpartition(",")[0]
    after = "" if "¿" in text else text[opening:].partition(",")[2]
    return ", ".join(filter(None, (before.strip(" ,"), after.strip(" ,?"))))


def _opening(sentence: str, starts: Sequence[int], words: Words) -> tuple[Asking, int]:
    """Whether a sentence asks, and where it starts to."""
    idle = {at for span in words.spans("NOT_ASKING") for at in span}

    def places(phrase: str) -> list[int]:
        return [starts[span.start] for span in words.spans(phrase) if idle.isdisjoint(span[:1])]

    found = places("ASKING")
    for clause in re.finditer("[^,:]+", sentence):
        opening = Words.plain(words.grammar, clause[0])
        spelt_to_ask = words.grammar.is_interrogative(clause[0]) and "!" not in sentence
        if (spelt_to_ask or opening.has("OPENS")) and not opening.has("^ NOT_ASKING"):
            found.append(clause.start())
    found += [0] * words.has("STARTS")
    if "¿" in sentence or "?" in sentence:
        at = sentence.find("¿") if "¿" in sentence else min([*found, sentence.rfind(",") + 1])
        is_tag = Words.plain(words.grammar, sentence[at:]).has("TAG")
        return Asking.PERHAPS if is_tag else Asking.MARKED, at
    bare = len(starts) <= _BARE and sentence[-1] not in ".!;" and ":" not in sentence
    found += places("ASKING_WHEN_BARE") if bare else []
    if found and words.has("ASKS"):
        return Asking.MARKED, min(found)
    # Whoever ends a sentence with a full stop would have ended a question with its own mark.
    if found and sentence[-1] not in ".!" and ":" not in sentence:
        return Asking.WORDED, min(found)
    if words.has("STATES"):
        return Asking.NO, 0
    found += places("MAY_ASK")
    lacks_its_mark = bare and len(starts) > 2 and not words.has("TELLS")
    return Asking.PERHAPS if found or lacks_its_mark else Asking.NO, min(found, default=0)
