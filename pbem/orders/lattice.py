"""Every terminal that each run of a line's words may stand for. The grammar chooses among them."""

import re
from collections.abc import Container, Iterator
from typing import Any, NamedTuple

from pbem.orders.names import Names
from pbem.orders.vocabulary import Fit, Spelling, Trie, Vocabulary
from pbem.orders.words import MARKS, quotations, split

# Only free text may run on past so many words, or characters, of a line.
MOST_WORDS, _MOST_CHARACTERS = 120, 1200
NAME_WORDS, _UNKNOWN_WORDS = 8, 3
# A name longer than this may have run on into the next part of its line.
SHORT_NAME = 4

FREE = frozenset({"NAME", "PHRASE", "CLAUSE", "TEXT"})
SEPARATORS = frozenset({"COMMA", "STOP", "QUERY", "BAR", "DASH", "COLON", "PLUS", "AND", "THEN"})
# Words that make an order near them something less than an order.
HEDGES = frozenset(
    {"NEGATION", "CANCEL", "CONDITION", "RETRACTION", "OTHER_TIME", "HEARSAY", "ASKING"}
)
# How sure it is that a NAME's words are all of a name and nothing else, if not from the words.
QUOTED, UNSURE = "quoted", "unsure"
ENDS_NAME = HEDGES | {"COURTESY", "GREETING", "NO_NAME", "BECAUSE", "AIM", "ADD"}

_FIGURES = {
    "NUMBER": re.compile(r"([0-9]{1,3})[. ]([0-9]{3})(?![0-9])"),
    "CLOCK": re.compile(r"([0-9]{1,2})(?:[:.h]([0-9]{2})(?![0-9])| ?h\b)"),
    "DATE": re.compile(r"([0-9]{1,4})[/.-]([0-9]{1,2})(?:[/.-]([0-9]{1,4}))?(?![0-9])"),
}


class Edge(NamedTuple):
    """A terminal over the words from `start` up to `end`. Lark takes it for a token."""

    type: str
    start: int
    end: int
    value: Any = None
    fit: Fit = Fit.EXACT
    # What a typo or a part of a name stands for.
    meant: str = ""


class Lattice:
    def __init__(self, text: str, vocabulary: Vocabulary, names: Names) -> None:
        self.text, self.names, self._vocabulary = text, names, vocabulary
        self.words = split(text[:_MOST_CHARACTERS], MOST_WORDS)
        self.size = len(self.words)
        self.truncated = self.size == MOST_WORDS or len(text) > _MOST_CHARACTERS
        self.strange = [
            word.key[0].isalpha() and not (vocabulary.knows(word.key) or names.knows(word.key))
            for word in self.words
        ]
        self._spellings = [
            [Spelling(word.key), *vocabulary.typos(word.key), *names.typos(word.key)]
            if strange
            else vocabulary.spellings(word.key, word.text)
            for word, strange in zip(self.words, self.strange, strict=True)
        ]
        self.edges: list[list[Edge]] = [
            [*self._literals(at), *self._phrases(vocabulary.phrases, at, at)]
            for at in range(self.size)
        ] + [[]]
        for at in range(self.size):
            self.edges[at] += self._numerals(at)
        self._add_names()
        self.types = [{edge.type for edge in edges} for edges in self.edges]

    def typed(self, start: int, end: int) -> str:
        return self.text[self.words[start].start : self.words[end - 1].end]

    def after(self, at: int) -> str:
        """The rest of the line that follows the word before `at`."""
        return self.text[self.words[at - 1].end :].strip()

    def terminals(self) -> set[str]:
        """All that the line can offer to a rule."""
        return set().union(FREE, *self.types, self.names.terminals if any(self.strange) else ())

    def is_mark(self, at: int) -> bool:
        """Whether there is punctuation at a position, or it is outside the line."""
        return not 0 <= at < self.size or self.words[at].key in MARKS

    def has_article(self, at: int) -> bool:
        """Whether the word at a position comes after a definite article."""
        return at > 0 and "ARTICLE" in self.types[at - 1]

    def follows_colon(self, at: int) -> bool:
        return at > 0 and "COLON" in self.types[at - 1]

    def is_proper_name(self, edge: Edge) -> bool:
        """Whether it is one of the writer's names, in words that together mean nothing else."""
        words = self.words[edge.start : edge.end]
        own = any(not self._vocabulary.is_keyword(word.key) for word in words)
        own = own or (len(words) > 1 and all(self.names.knows(word.key) for word in words))
        return own and edge.type in self.names.terminals and edge.fit <= Fit.PART

    def gives_a_command(self, at: int) -> bool:
        """Whether a word is a verb as its writer would conjugate it for a command of his own."""
        key = self.words[at].key
        return self._vocabulary.is_command_verb(key) and not self._vocabulary.is_infinitive(key)

    def may_give_a_command(self, at: int) -> bool:
        """The same, or an unknown word that ends as such a verb does and has an object."""
        if not self.strange[at]:
            return self.gives_a_command(at)
        acts_on = not self.types[at + 1].isdisjoint(("FILLER", "THEIR", "NUMBER"))
        return acts_on and self._vocabulary.ends_like_a_command(self.words[at].key)

    def free_text(self, at: int, wanted: Container[str]) -> Iterator[Edge]:
        """The kinds of free text that may start at a position."""
        if "NAME" in wanted and at < self.size:
            names = self._quoted_name(at) or list(self._bare_names(at))
            yield from names
            ends = {name.end for name in names}
            yield from (name for name in self._labelled_names(at) if name.end not in ends)
        if "PHRASE" in wanted:
            end = at
            while not self.is_mark(end) and self.types[end].isdisjoint(("AND", "BECAUSE")):
                end += 1
            if end > at:
                yield Edge("PHRASE", at, end, self.typed(at, end))
        if "TEXT" in wanted and at and (rest := self.after(at)):
            yield Edge("TEXT", at, self.size, rest)
        if "CLAUSE" in wanted and 0 < at < self.size:
            yield self._clause(at)

    def unknown_names(self, at: int, wanted: Container[str]) -> Iterator[Edge]:
        """Strange words in a name's place, each time standing for the name most like them."""
        for end in range(at + 1, min(at + _UNKNOWN_WORDS, self.size) + 1):
            last = self.words[end - 1].key
            if not (self.strange[end - 1] or (len(last) > 3 and self.names.knows(last))):
                return
            if any(self.strange[at:end]):
                for terminal in self.names.terminals:
                    if terminal in wanted:
                        name, _ = self.names.nearest(terminal, self.typed(at, end))[0]
                        yield Edge(terminal, at, end, name.value, Fit.UNKNOWN)

    def _clause(self, at: int) -> Edge:
        for end in range(at + 1, self.size):
            text = self.text[self.words[at - 1].end : self.words[end].start]
            if "BECAUSE" in self.types[end] and text.count("(") == text.count(")"):
                return Edge("CLAUSE", at, end, text.strip(" ,"))
        return Edge("CLAUSE", at, self.size, self.after(at))

    def _literals(self, at: int) -> Iterator[Edge]:
        word = self.words[at]
        if word.key in MARKS:
            yield Edge(MARKS[word.key], at, at + 1)
        elif "@" in word.key:
            yield Edge("ADDRESS", at, at + 1, word.text)
        elif word.key.isascii() and word.key.isdigit() and len(word.key) <= 7:
            yield Edge("NUMBER", at, at + 1, int(word.key))
            if len(word.key) == 4:
                yield Edge("YEAR", at, at + 1, int(word.key))
            yield from self._figures(at)

    def _figures(self, at: int) -> Iterator[Edge]:
        for terminal, pattern in _FIGURES.items():
            if match := pattern.match(self.text, self.words[at].start):
                end = at + sum(word.start < match.end() for word in self.words[at : at + 5])
                parts = tuple(int(part) for part in match.groups() if part)
                value = parts[0] * 1000 + parts[1] if terminal == "NUMBER" else parts
                yield Edge(terminal, at, end, value)

    def _phrases(
        self, node: Trie, start: int, at: int, fit: Fit = Fit.EXACT, meant: str = ""
    ) -> Iterator[Edge]:
        for spelling in self._spellings[at]:
            if branch := node.branches.get(spelling.key):
                worst = max(fit, spelling.fit)
                so_far = f"{meant} {spelling.meant or self.words[at].text}"
                for sense in branch.senses:
                    label = sense.label or so_far[1:]
                    for value in self.names.resolve(sense.value):
                        closeness = max(worst, sense.fit)
                        yield Edge(sense.terminal, start, at + 1, value, closeness, label)
                if branch.branches and at + 1 < self.size:
                    yield from self._phrases(branch, start, at + 1, worst, so_far)

    def _numerals(self, start: int) -> list[Edge]:
        """A number in words, for as long as each word is smaller than the place left for it."""
        numbers, total, room, at = [], 0, 10_000, start
        while numeral := self._exactly("NUMERAL", at):
            if numeral.value == 1000 and 1 < total < 1000:
                total *= 1000
            elif numeral.value < room:
                total += numeral.value
            else:
                break
            room = next((size for size in (1000, 100, 10) if total and total % size == 0), 0)
            at = numeral.end
            numbers.append(Edge("NUMBER", start, at, total))
            if room == 10 and self._exactly("AND", at):
                at += 1
        return numbers[-1:]

    def _exactly(self, terminal: str, at: int) -> Edge | None:
        found = (edge for edge in self.edges[at] if edge.type == terminal and not edge.fit)
        return max(found, key=lambda edge: edge.end, default=None)

    def _add_names(self) -> None:
        for at, word in enumerate(self.words):
            # A name is found by its own letters, even if they also spell a verb in the past.
            if self._spellings[at][0].key != word.key:
                self._spellings[at] = [Spelling(word.key)]
        found = [e for at in range(self.size) for e in self._phrases(self.names.phrases, at, at)]
        for edge in found:
            if not any(_hides(other, edge) for other in found):
                self.edges[edge.start].append(edge)

    def _quoted_name(self, at: int) -> list[Edge]:
        before = self.words[at - 1].end if at else 0
        for start, end in quotations(self.text[:_MOST_CHARACTERS]):
            if before <= start <= self.words[at].start < end:
                size = sum(word.start < end for word in self.words)
                return [Edge("NAME", at, size, self.text[start:end].strip(), meant=QUOTED)]
        return []

    def _bare_names(self, at: int) -> Iterator[Edge]:
        for end in range(at + 1, min(at + NAME_WORDS, self.size) + 1):
            last = self.words[end - 1].text
            # In a line that is all capitals, a capital says nothing.
            plain = last.islower() or self.text.isupper()
            if self.is_mark(end - 1) or (plain and self._ends_name(end - 1)):
                return
            if "AND" in self.types[end - 1] and plain:
                continue
            if self.is_mark(end) or not _continues_name(self.words[end].text):
                doubt = UNSURE if self._runs_on(at, end) else ""
                yield Edge("NAME", at, end, self._with_its_quotes(at, end), meant=doubt)

    def _runs_on(self, start: int, end: int) -> bool:
        """Whether a long name holds, in lower case, a label or a name of the game."""
        return end - start > SHORT_NAME and any(
            (edge.type == "LABEL" or self.is_proper_name(edge)) and edge.type != "PLAYER"
            for at in range(start + 1, end)
            if self.words[at].text.islower() and len(self.words[at].text) > 3
            for edge in self.edges[at]
        )

    def _is_labelled(self, at: int) -> bool:
        """Whether the words before a position say that a name starts there."""
        return self.follows_colon(at) or (
            self.words[at].text.istitle()
            and any(
                edge.type in ("CALLED", "AS") or (edge.type == "LABEL" and not edge.start)
                for edges in self.edges[:at]
                for edge in edges
                if edge.end == at
            )
        )

    def _labelled_names(self, at: int) -> Iterator[Edge]:
        """After a label, any words may be a name: up to the first mark, or to the line's end."""
        if self.is_mark(at) or not self._is_labelled(at):
            return
        first = next(end for end in range(at, self.size + 1) if self.is_mark(end))
        if any("QUERY" in types for types in self.types[first:]):
            return
        doubt = "" if self._reads_as_name(at, first) else UNSURE
        yield Edge("NAME", at, first, self._with_its_quotes(at, first), meant=doubt)
        last = self.size - ("STOP" in self.types[self.size - 1])
        if first < last and not self._has_arguments(first, last):
            yield Edge("NAME", at, last, self._with_its_quotes(at, last), meant=UNSURE)

    def _reads_as_name(self, start: int, end: int) -> bool:
        """Whether some words cannot as well be talk of a name, or a name and then an order."""
        capital = self.words[start].text.istitle()
        for at in range(start, end):
            kinds = {edge.type for edge in self.edges[at] if not edge.fit}
            if at > start and self.words[at].text.istitle():
                continue
            doubts = HEDGES - {"NEGATION"} if capital and start < at < end - 1 else HEDGES
            if kinds & doubts or ("NO_NAME" in kinds and (at == start or not capital)):
                return False
            noun = not self.types[at - 1].isdisjoint(("ARTICLE", "OF"))
            if self._vocabulary.is_command_verb(self.words[at].key) and at > start and not noun:
                return False
            if "AND" in kinds and (self._has_arguments(at, end) or not self.follows_colon(start)):
                return False
        return not self._runs_on(start, end)

    def _has_arguments(self, start: int, end: int) -> bool:
        arguments = {"COLON", "NUMBER", *self.names.terminals} - {"PLAYER"}
        return not all(map(arguments.isdisjoint, self.types[start:end]))

    def _with_its_quotes(self, start: int, end: int) -> str:
        """Some words as typed, with the other half of any pair of quotation marks among them."""
        left, right = self.words[start].start, self.words[end - 1].end
        for opens, closes in quotations(self.text[:_MOST_CHARACTERS]):
            if left < opens <= right or left <= closes < right:
                left, right = min(left, opens - 1), max(right, closes + 1)
        return self.text[left:right]

    def _ends_name(self, at: int) -> bool:
        hedge = any(edge.type in ENDS_NAME and not edge.fit for edge in self.edges[at])
        return hedge or self._vocabulary.is_command_verb(self.words[at].key)


def _hides(name: Edge, other: Edge) -> bool:
    """Whether a name's words leave no room for a shorter or worse name of its kind."""
    inside = name.type == other.type and name.start <= other.start and other.end <= name.end
    longer = name.end - name.start > other.end - other.start
    return inside and (name.fit < other.fit or (longer and name.fit == other.fit))


def _continues_name(word: str) -> bool:
    return (word.istitle() and len(word) > 1) or word.isdigit()
