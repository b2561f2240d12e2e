"""Finds the passages of a rulebook that deal with a question, by the words that they share."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from math import log

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser, LexborNode

from pbem.orders.questions.grammar import STEM, QuestionGrammar, QuestionTopic
from pbem.orders.questions.wording import Words
from pbem.orders.words import keys
from pbem.reports.rulebook import Topic

# A list with more items than this is quoted item by item.
_SHORT_LIST = 5
# What leads into a long list is a passage itself if it has more characters than this.
_HEADLINE = 40
# A word is rare if no more passages than this have it.
_RARE = 2
# How many characters are quoted, unless one passage has more.
_QUOTED = 900
# How much a word counts in its section's title or keywords, and a plain word beside a term.
_HEADING, _PLAIN = 0.8, 0.6


@dataclass(frozen=True)
class Excerpt:
    title: str
    passages: Sequence[Markup]
    # The section has more than this.
    cut: bool


@dataclass(frozen=True, eq=False)
class _Passage:
    section: Topic
    html: Markup
    length: int
    # What it says, and what its section is about.
    says: frozenset[str]
    heading: frozenset[str]
    # Its words as one line, in which a name is looked for.
    line: str
    is_item: bool

    def names(self, name: str) -> bool:
        return _line(name) in self.line


class RuleIndex:
    def __init__(self, sections: Sequence[Topic], grammar: QuestionGrammar) -> None:
        self._grammar = grammar
        self._passages = [each for section in sections for each in self._split(section)]
        self._counts = Counter(term for each in self._passages for term in each.says)

    def located(self, rule: str) -> Markup:
        """The passage that a topic's `rule` stands for."""
        return self._located(rule).html

    def quoted(
        self, topics: Sequence[QuestionTopic], question: Words, names: Sequence[str]
    ) -> list[Excerpt]:
        """Each topic's passage, after any about the names, and then the rest that has room."""
        anchors = {topic.rule: self._located(topic.rule) for topic in topics if topic.rule}
        excerpts = []
        for section in dict.fromkeys(each.section for each in anchors.values()):
            passages = [each for each in self._passages if each.section == section]
            here = [each for each in topics if each.rule and anchors[each.rule].section == section]
            chosen = [anchors[each.rule] for each in here]
            if named := [p for p in passages if p.is_item and any(map(p.names, names))]:
                chosen = [*named, *(p for p in passages if any(map(p.names, names))), *chosen]
            elif any(each.whole for each in here):
                chosen += passages
            elif any(each.kind == "rules" for each in here):
                chosen += self._with_room(chosen, passages, self._terms(question))
            shown = [each.html for each in dict.fromkeys(chosen)]
            excerpts.append(Excerpt(section.title, shown, cut=len(shown) < len(passages)))
        return excerpts

    def nearest(self, question: Words) -> list[Excerpt]:
        """The passage that has most of a question, if its section is named for a telling word."""
        terms = self._terms(question)
        subjects = {t for t in terms if t in self._grammar.subjects or self._counts[t] <= _RARE}
        headed = [each for each in self._passages if each.heading & subjects]
        best = max(headed, key=lambda each: self._score(each, terms), default=None)
        return [Excerpt(best.section.title, [best.html], cut=True)] if best else []

    def _located(self, rule: str) -> _Passage:
        terms = self._written(rule)
        return max(self._passages, key=lambda each: sum(map(self._weight, terms & each.says)))

    def _with_room(
        self, chosen: Sequence[_Passage], section: Sequence[_Passage], terms: frozenset[str]
    ) -> list[_Passage]:
        """The other passages that fit, taking first those with most of a question."""
        room, taken = _QUOTED - sum(each.length for each in chosen), set()
        others = (each for each in section if each not in chosen and not each.is_item)
        for each in sorted(others, key=lambda each: -self._score(each, terms)):
            if each.length <= room:
                room -= each.length
                taken.add(each)
        return [each for each in section if each in taken]

    def _weight(self, term: str) -> float:
        rarity = log(1 + len(self._passages) / max(self._counts[term], 1))
        return rarity * (1 if term.isupper() else _PLAIN)

    def _score(self, passage: _Passage, terms: frozenset[str]) -> float:
        said, headed = (sum(map(self._weight, terms & s)) for s in (passage.says, passage.heading))
        return said + _HEADING * headed

    def _terms(self, words: Words) -> frozenset[str]:
        """The declared terms and subjects among some words, and the stems of the others."""
        declared = (*self._grammar.terms, *self._grammar.subjects)
        spans = {name: list(words.spans(name)) for name in declared}
        taken = {at for found in spans.values() for span in found for at in span}
        rest = [word for at, word in enumerate(words.words) if at not in taken]
        return frozenset(name for name in spans if spans[name]) | _stems(rest, self._grammar)

    def _written(self, text: str) -> frozenset[str]:
        words = Words.plain(self._grammar, text)
        return self._terms(words) | _stems(words.words, self._grammar)

    def _split(self, section: Topic) -> Iterator[_Passage]:
        heading = self._written(f"{section.title} {section.keywords}")
        for html, is_item in _blocks(LexborHTMLParser(section.html).css("section")[0]):
            text = LexborHTMLParser(html).text(separator=" ")
            says = self._written(text)
            yield _Passage(section, Markup(html), len(text), says, heading, _line(text), is_item)


def _line(text: str) -> str:
    return f" {' '.join(key for key in keys(text) if key.isalnum())} "


def _stems(words: Sequence[str], grammar: QuestionGrammar) -> frozenset[str]:
    return frozenset(
        word[:STEM] for word in words if word.islower() and word[2:] and word not in grammar.small
    )


def _blocks(section: LexborNode) -> Iterator[tuple[str, bool]]:
    """A section's passages, each with whether it is an item of a long list."""
    lead = ""
    for node in section.iter():
        items, html = node.css("li"), node.html or ""
        if node.tag == "h2":
            continue
        if node.tag == "h3" or node.text().rstrip().endswith(":"):
            lead += html
            continue
        if items and lead.startswith("<h3"):
            yield from ((f"{lead}<p>{item.inner_html}</p>", True) for item in items)
        elif len(items) > _SHORT_LIST:
            yield from [(lead, False)] * (len(lead) > _HEADLINE)
            yield from ((f"<p>{item.inner_html}</p>", True) for item in items)
        else:
            yield lead + html, lead.startswith("<h3")
        lead = ""


@lru_cache(maxsize=8)
def rule_index(sections: tuple[Topic, ...], grammar: QuestionGrammar) -> RuleIndex:
    return RuleIndex(sections, grammar)
