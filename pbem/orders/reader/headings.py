"""Finds in a line the words of `grammar/*/lead-ins.toml`, and the headings that they may make."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Literal

from pbem.orders.reader.items import ReadItem
from pbem.orders.reader.lexer import Text
from pbem.orders.reader.spelling import Mood, Spelling
from pbem.orders.reader.tokens import PUNCTUATION, Token
from pbem.orders.reader.vocabulary import Trie, Vocabulary
from pbem.orders.words import Word, split
from pbem.resources import grammar_in, read_toml

_LONGEST_HEADING = 32


@dataclass(frozen=True)
class Opening:
    """The words in a line that start a story, a message or an announcement, in characters."""

    start: int
    # One for each reader.
    items: Sequence[ReadItem]
    # The rest of the line, which is where the text starts.
    text: str
    # With no colon before it, a message does not go on below.
    one_line: bool = False


@dataclass(frozen=True)
class Heading:
    """The words of a sentence up to where a text may start, and what ends them."""

    words: range
    mark: Literal["colon", "quote", "stop"]
    # The character at which that text starts.
    text_at: int


@cache
def _vocabulary(locale: str, spelling: Spelling) -> Vocabulary:
    return Vocabulary(read_toml(grammar_in(locale) / "lead-ins.toml")["words"], spelling)


class LeadInWords:
    """The phrases of a line that may introduce a text. They are kept apart from the orders'."""

    def __init__(self, words: Sequence[Word], locale: str, spelling: Spelling) -> None:
        self._words, self._vocabulary = words, _vocabulary(locale, spelling)
        root = self._vocabulary.phrases
        self._tokens = [list(self._phrases(root, at, at)) for at in range(len(words))]

    @classmethod
    def of(cls, line: str, locale: str, spelling: Spelling) -> "LeadInWords":
        return cls(split(line), locale, spelling)

    def _phrases(self, node: Trie, start: int, at: int) -> Iterator[Token]:
        for word in self._words[at : at + 1]:
            for key in self._vocabulary.keys(word.key, word.text.lower()):
                if (branch := node.branches.get(key.key)) and key.mood is not Mood.PAST:
                    for sense in branch.senses:
                        yield Token(sense.kind, start, at + 1, mood=key.mood, pronoun=key.pronoun)
                    yield from self._phrases(branch, start, at + 1)

    def find(self, places: range | None, *kinds: str) -> list[Token]:
        """The phrases of some kinds that start among some words, or anywhere."""
        some = self._tokens[places.start : places.stop] if places is not None else self._tokens
        return [token for each in some for token in each if token.kind in kinds]

    def covered(self, places: range, *kinds: str) -> set[int]:
        return {at for token in self.find(places, *kinds) for at in range(token.start, token.end)}

    def after(self, at: int, *kinds: str) -> int:
        """The end of the longest phrase of some kinds at a word, or that word if there is none."""
        return max((token.end for token in self.find(range(at, at + 1), *kinds)), default=at)

    def has(self, *kinds: str) -> bool:
        return bool(self.find(None, *kinds))

    def opens(self, character: int, *kinds: str) -> bool:
        """Whether a phrase of some kinds starts with the first word from a character on."""
        at = sum(word.start < character for word in self._words)
        return self.after(at, *kinds) > at

    def closing(self, *kinds: str) -> int | None:
        """The character from which the last sentences have only phrases of some kinds."""
        covered = self.covered(range(len(self._words)), *kinds)
        others = (n for n, w in enumerate(self._words) if n not in covered and w.key[:1].isalnum())
        after = max(others, default=-1)
        starts = (token.start for token in self.find(None, *kinds) if token.start > after)
        opening = (at for at in starts if not at or self._words[at - 1].key in ".!?…»")
        return next(map(self.offset, opening), None)

    def offset(self, at: int) -> int:
        return self._words[at].start


def headings(text: Text, words: LeadInWords) -> Iterator[Heading]:
    """For each sentence outside a quotation, its words up to each mark that may end a heading."""
    for start, end in text.sentences():
        for at in range(start + 1, min(end, start + 2 * _LONGEST_HEADING)):
            before, word = text.words[at - 1], text.words[at]
            if quote := next((a for a, _ in text.quoted if before.end <= a <= word.start), 0):
                if before.key != ":":
                    yield Heading(range(start, at), "quote", quote - 1)
            elif is_quoted(text, at):
                continue
            elif word.key == ":" and not (before.key.isdigit() and _is_a_figure(text, at + 1)):
                yield Heading(range(start, at), "colon", word.end)
            elif (past := words.after(at, "COLON")) > at and not text.starts(past, PUNCTUATION):
                yield Heading(range(start, at), "colon", text.words[past - 1].end)
        if not is_quoted(text, start):
            stop = text.words[end].end if end < len(text) else len(text.source)
            yield Heading(range(start, end), "stop", stop)


def is_quoted(text: Text, at: int) -> bool:
    return any(left <= text.words[at].start < right for left, right in text.quoted)


def _is_a_figure(text: Text, at: int) -> bool:
    return at < len(text) and text.words[at].key.isdigit()


def is_hedged(text: Text, words: LeadInWords, heading: range) -> bool:
    """Whether a heading tells of the past, of another day, or of what may be."""
    if words.find(heading, "RECEIVED"):
        return True
    cues = [text.cues[at] for at in heading if not is_quoted(text, at)]
    if any(cue.is_a("LATER", "EARLIER", "JOKE") for cue in cues):
        return True
    unsure = any(cue.is_a("IF", "ONLY_IF", "MUSING") or cue.mood is Mood.PAST for cue in cues)
    return unsure and not words.find(heading, "POLITE")
