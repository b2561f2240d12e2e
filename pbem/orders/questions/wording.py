"""The words of a question or a passage, with the names and numbers among them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from pbem.orders.questions.grammar import QuestionGrammar
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.tokens import Token
from pbem.orders.words import MARKS, fold, keys

# A number that is followed by a plus is a die's target, and one that follows a plus is a bonus.
NUMBER, TARGET, BONUS = "NUMBER", "TARGET", "BONUS"


class Mention(NamedTuple):
    """A name of the match, or a number."""

    kind: str
    value: Any
    # Its place among the words.
    place: int = -1
    # The ways to write a name in full, and the player whose thing it names.
    labels: tuple[str, ...] = ()
    owner: str | None = None


class Words:
    """Folded words. Each name or number among them is replaced by its kind."""

    def __init__(
        self, grammar: QuestionGrammar, words: Sequence[str], mentions: Sequence[Mention] = ()
    ) -> None:
        self.grammar, self.words, self.mentions = grammar, words, mentions
        self._line = f" {' '.join(words)} "

    @classmethod
    def plain(cls, grammar: QuestionGrammar, text: str) -> "Words":
        return cls(grammar, [grammar.spelt_out(key) for key in keys(text) if key not in MARKS])

    @classmethod
    def lexed(cls, grammar: QuestionGrammar, text: Text) -> "Words":
        words: list[str] = []
        mentions, at = [], 0
        while at < len(text):
            token, key = _name_at(grammar, text, at), text.words[at].key
            if token:
                kind = _kind_of(text, token)
                named = (n for n in text.names.all if (n.kind, n.value) == (kind, token.value))
                labels = tuple(name.text for name in named)
                owner = text.names.owner_of(token.value)
                mentions.append(Mention(kind, token.value, len(words), labels, owner))
                words.append(kind)
            elif key not in MARKS:
                words.append(_corrected(grammar, text, at))
            at = token.end if token else at + 1
        return cls(grammar, _whether_marked(grammar, words), mentions)

    @classmethod
    def example(cls, grammar: QuestionGrammar, text: str) -> "Words":
        """A topic's example, which has the kind of each name in its place."""
        words: list[str] = []
        for word in text.split():
            if word.isupper() and word in (*grammar.names, TARGET, BONUS):
                words.append(word)
            else:
                plain = cls.plain(grammar, word).words
                words += [NUMBER if w.isdigit() or w in grammar.numerals else w for w in plain]
        return cls(grammar, _whether_marked(grammar, words))

    def has(self, *phrases: str) -> bool:
        return any(self.grammar.pattern(each).search(self._line) for each in phrases)

    def spans(self, phrase: str) -> Iterator[range]:
        """The places of the words of each occurrence."""
        for found in self.grammar.pattern(phrase).finditer(self._line):
            first = self._line.count(" ", 1, found.start())
            yield range(first, first + found[0].count(" "))

    def values(self, kind: str) -> list[Any]:
        return list(dict.fromkeys(each.value for each in self.mentions if each.kind == kind))

    @property
    def unknown(self) -> list[str]:
        """The words that are no name, number, subject or small word."""
        known = {at for span in self.spans("ANY_SUBJECT") for at in span}
        plain = (word for at, word in enumerate(self.words) if word.islower() and at not in known)
        return [word for word in plain if word not in self.grammar.small]

    @cached_property
    def listed(self) -> list[str]:
        """The senses, terms and subjects that it holds."""
        grammar = self.grammar
        return list(filter(self.has, (*grammar.senses, *grammar.terms, *grammar.subjects)))

    @cached_property
    def subjects(self) -> frozenset[str]:
        """The things of the game that it speaks of, and the kinds of its names."""
        grammar = self.grammar
        return frozenset((*self.listed, *self.words)) & {*grammar.subjects, *grammar.names}


def _whether_marked(grammar: QuestionGrammar, words: Sequence[str]) -> list[str]:
    """The words without the "if" of "tell me if", which sets no condition."""
    idle = {span[-1] for span in Words(grammar, words).spans("WHETHER")}
    return ["?" if at in idle else word for at, word in enumerate(words)]


def _name_at(grammar: QuestionGrammar, text: Text, at: int) -> Token | None:
    kinds = (*grammar.names, NUMBER, "NTH")
    found = [
        each for each in text.tokens[at] if each.kind in kinds and _is_sure(grammar, text, each)
    ]
    return min(found, key=lambda each: (-each.end, kinds.index(each.kind)), default=None)


def _is_sure(grammar: QuestionGrammar, text: Text, token: Token) -> bool:
    """Whether words are a name, and not ordinary ones that are like it or part of it."""
    if not (token.weak or token.partial):
        return True
    typed = Words.plain(grammar, text.typed(token.start, token.end))
    ordinary = typed.words[0] in grammar.small or typed.has(*grammar.terms, *grammar.subjects)
    return not (ordinary and (token.weak or token.end == token.start + 1))


def _kind_of(text: Text, token: Token) -> str:
    if token.kind not in (NUMBER, "NTH"):
        return token.kind
    if text.starts(token.end, ("PLUS",)):
        return TARGET
    return BONUS if text.starts(token.start - 1, ("PLUS",)) else NUMBER


def _corrected(grammar: QuestionGrammar, text: Text, at: int) -> str:
    """A word as it should be spelt. Only an unknown one is a typo, and only for a subject."""
    key = grammar.spelt_out(text.words[at].key)
    meant = (t.meant for t in text.tokens[at] if t.end == at + 1 and not text.is_content(t))
    listed = key != text.words[at].key or grammar.knows(key)
    if listed or Words(grammar, [key]).has(*grammar.terms, *grammar.subjects):
        return key
    typo = fold(next(filter(None, meant), ""))
    return typo if Words(grammar, [typo]).has("ANY_SUBJECT") else grammar.corrected(key)
