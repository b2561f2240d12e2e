"""Cuts a mail's text into sentences, and picks out those that ask something."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from pbem.games.contract import Query
from pbem.orders.questions.grammar import QuestionGrammar
from pbem.orders.questions.wording import Mention, Words
from pbem.orders.reader.lexer import Text
from pbem.orders.words import MARKS, split

_SENTENCE = re.compile(r"(?:[^.!?;\n]|\.(?=\d))+[.!?;]*")
_LONGEST = 600
# How many sentences back a question looks for what it is about.
_REACH = 2


class AskQuestion(Query, tag="AskQuestion"):
    """A question in the writer's own words, which has its answer in the receipt."""

    text: str


@dataclass(frozen=True)
class Question:
    typed: str
    words: Words
    # The sentences before it, or else the one after it.
    context: Words
    # It has a question mark, or says that it is a question.
    marked: bool
    # It has a pronoun, which may stand for a name in its context.
    refers_back: bool

    @property
    def borrowed(self) -> frozenset[str]:
        """The subjects and kinds of name that it may take from its context."""
        names = frozenset(self.words.grammar.names)
        own = self.words.subjects
        if not self.marked:
            return frozenset()
        if not own - names:
            return self.context.subjects - (names if own else frozenset())
        return (
            self.context.subjects & names if self.refers_back and not own & names else frozenset()
        )

    @property
    def mentions(self) -> list[Mention]:
        lent = [each for each in self.context.mentions if each.kind in self.borrowed]
        return [*self.words.mentions, *lent]

    def has(self, *phrases: str) -> bool:
        return self.words.has(*phrases) or not self.borrowed.isdisjoint(phrases)

    def values(self, kind: str) -> list[Any]:
        return list(dict.fromkeys(each.value for each in self.mentions if each.kind == kind))


@dataclass(frozen=True)
class _Piece:
    text: str
    asks: bool = False
    marked: bool = False


def find_questions(
    text: str, orders: Sequence[str], grammar: QuestionGrammar, lex: Callable[[str], Text]
) -> Iterator[Question]:
    """The questions in a text. `orders` has the words that were taken for orders, as typed."""
    pieces = [
        piece
        for sentence in _SENTENCE.findall(text)
        if sentence.strip() and len(sentence) <= _LONGEST
        for piece in _pieces(sentence.strip(), orders, grammar)
    ]
    for place, piece in enumerate(pieces):
        if piece.asks:
            near = pieces[max(place - _REACH, 0) : place]
            context = Words.lexed(grammar, lex(". ".join(each.text for each in near[::-1])))
            if not context.subjects and (after := pieces[place + 1 : place + 2]):
                context = Words.lexed(grammar, lex(after[0].text))
            lexed = lex(piece.text)
            words = Words.lexed(grammar, lexed)
            refers_back = any(cue.pronoun for cue in lexed.cues) or words.has("IT")
            yield Question(piece.text, words, context, piece.marked, refers_back)


def _pieces(sentence: str, orders: Sequence[str], grammar: QuestionGrammar) -> Iterator[_Piece]:
    """A sentence as its questions, after any order that it gives first."""
    typed = split(sentence)
    starts = [word.start for word in typed if word.key not in MARKS]
    words = Words(grammar, [grammar.spelt_out(w.key) for w in typed if w.key not in MARKS])
    marked = "?" in sentence or "¿" in sentence or words.has("ASKS")
    opening = _opening(sentence, starts, words)
    if opening is None:
        yield _Piece(sentence)
        return
    marked &= not Words.plain(grammar, sentence[opening:]).has("TAG")
    lead, first = sentence[:opening], 0
    if any(order in lead for order in orders) and not Words.plain(grammar, lead).has("IF"):
        yield _Piece(lead)
        first = opening
    further = (starts[span.start] for span in words.spans("ANOTHER"))
    cuts = [first, *(at for at in further if sentence.count(" ", opening, at) > 1), len(sentence)]
    for start, end in pairwise(cuts):
        yield _Piece(sentence[start:end].strip(" ,"), asks=True, marked=marked)


def _opening(sentence: str, starts: Sequence[int], words: Words) -> int | None:
    """Where a sentence starts to ask, if it does."""
    if "¿" in sentence:
        return sentence.index("¿")
    found = [starts[span.start] for span in words.spans("ASKING")]
    for clause in re.finditer("[^,:]+", sentence):
        if Words.plain(words.grammar, clause[0]).has("OPENS"):
            found.append(clause.start())
    if words.has("STARTS"):
        found.append(0)
    if "?" in sentence:
        found.append(sentence.rfind(",") + 1)
    return min(found, default=None)
