"""Finds the passages of a rulebook that deal with a question, by the words that they share."""

from collections import Counter
from collections.abc import Iterator, Sequence, Set
from dataclasses import dataclass
from functools import lru_cache
from math import log

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser, LexborNode

from pbem.orders.questions.grammar import QuestionGrammar
from pbem.orders.questions.wording import Words
from pbem.orders.words import keys
from pbem.reports.rulebook import Topic

# Two words are taken for one if they start with the same letters, this many.
_STEM = 5
# A list with more items than this is quoted item by item.
_SHORT_LIST = 5
# A term is rare if no more passages than this have it.
_RARE = 4
# How many characters are quoted, unless one passage has more.
_QUOTED = 750
# How much a word counts in a section's title, its keywords and its other passages, and how much
# a plain word, one that the rulebook lacks and a name count beside a declared term.
_TITLE, _KEYWORD, _NEARBY = 1.2, 0.5, 0.4
_PLAIN, _UNKNOWN, _NAME = 0.6, 0.35, 3.0
# The least that a subject weighs, which is that of a term in one passage of twenty.
_SUBJECT = 3.0
# The share of a question that a section must hold to be quoted as its answer.
_ENOUGH = 0.6
# And if its title names all that the question is about.
_ENOUGH_IF_TITLED = 0.3


@dataclass(frozen=True)
class Excerpt:
    title: str
    passages: Sequence[Markup]
    # The section has more than this.
    cut: bool


@dataclass(frozen=True)
class Lookup:
    excerpts: Sequence[Excerpt] = ()
    # If not, they are only what comes nearest.
    sure: bool = True


@dataclass(frozen=True, eq=False)
class _Passage:
    section: Topic
    html: Markup
    length: int
    # What it says, what it is headed by if it is an item, and what its section is about.
    says: frozenset[str]
    label: frozenset[str]
    title: frozenset[str]
    keywords: frozenset[str]
    is_item: bool


class RuleIndex:
    def __init__(self, sections: Sequence[Topic], grammar: QuestionGrammar) -> None:
        self._grammar = grammar
        self._passages = [each for section in sections for each in self._split(section)]
        self._counts = Counter(term for each in self._passages for term in each.says | each.title)
        self._labels = frozenset().union(*(each.label for each in self._passages))
        self._holds = {
            section: frozenset().union(*(p.says | p.title | p.keywords for p in self._of(section)))
            for section in sections
        }

    def search(
        self, words: Words, context: Sequence[str] = (), names: Sequence[str] = ()
    ) -> Lookup:
        """The passages for a question, given its borrowed subjects and the names in it."""
        named = {stem for name in names for stem in _stems(keys(name), self._grammar)}
        named |= set(map(_whole, names))
        named &= self._labels
        terms = self._terms(words) | {each for each in context if each in self._grammar.subjects}
        weights = {term: self._weight(term) for term in terms}
        weights |= {stem: _NAME * self._weight(stem) for stem in named}
        scores = {each: self._score(each, weights, named) for each in self._passages}
        ranked = sorted((p for p in scores if scores[p]), key=lambda each: -scores[each])
        if not ranked:
            return Lookup()
        best = ranked[0]
        held = terms.union(named) & self._holds[best.section]
        if not held & {*self._grammar.subjects, *named, *best.title, *best.keywords}:
            return Lookup()
        if not (named or self._is_clear(best, weights, held)):
            return Lookup([Excerpt(best.section.title, [best.html], cut=True)], sure=False)
        excerpts = [self._excerpt(best, scores, whole=held <= best.title)]
        # A passage elsewhere is added if it says something asked that the first does not.
        for other in ranked[1:6]:
            news = (other.says | other.title) & weights.keys() - best.says - best.title
            if (
                other.section != best.section
                and scores[other] > (0.7 if news else 0.9) * scores[best]
            ):
                excerpts.append(Excerpt(other.section.title, [other.html], cut=True))
                break
        return Lookup(excerpts)

    def _is_clear(self, best: _Passage, weights: dict[str, float], held: Set[str]) -> bool:
        """Whether a passage's section is about all that a question is, and has enough of it."""
        subjects = weights.keys() & self._grammar.subjects
        particular = subjects - self._grammar.broad
        titled = {term for term in held & best.title if term.islower()}
        if not (subjects <= held and (particular or titled or len(held & best.says) > 2)):
            return False
        enough = _ENOUGH_IF_TITLED if particular and particular <= best.title else _ENOUGH
        return sum(map(weights.__getitem__, held)) >= enough * sum(weights.values())

    def passage(self, text: str, question: Words) -> Excerpt:
        """The passage most like some words, and any beside it that has more of a question."""
        weights = {t: self._weight(t) for t in self._terms(Words.plain(self._grammar, text))}
        best = max(self._passages, key=lambda p: sum(weights.get(t, 0) for t in p.says))
        section = self._of(best.section)
        rest = {t for t in self._terms(question) - best.says if self._counts[t] <= _RARE}
        short = sum(each.length for each in section) <= _QUOTED / 2
        others = (each for each in section if each is not best and (short or each.says & rest))
        chosen = [best, *others][:2]
        return Excerpt(
            best.section.title, [each.html for each in chosen], len(chosen) < len(section)
        )

    def _of(self, section: Topic) -> list[_Passage]:
        return [each for each in self._passages if each.section == section]

    def _excerpt(self, best: _Passage, scores: dict[_Passage, float], *, whole: bool) -> Excerpt:
        """The best passage, and then as many of its neighbours as there is room for."""
        section = self._of(best.section)
        if whole:
            return Excerpt(best.section.title, [each.html for each in section], cut=False)
        chosen, room = {best}, _QUOTED - best.length
        for each in sorted(section, key=lambda each: -scores[each]):
            fits = scores[each] > 0.8 * scores[best] or not (each.is_item or best.is_item)
            if each not in chosen and fits and (each.length <= room or len(chosen) == 1):
                chosen, room = chosen | {each}, room - each.length
        rest = [each.html for each in section if each in chosen and each is not best]
        return Excerpt(best.section.title, [best.html, *rest], cut=len(chosen) < len(section))

    def _weight(self, term: str) -> float:
        rarity = log(1 + len(self._passages) / max(self._counts[term], 2))
        if term in self._grammar.subjects:
            # What a question is about matters, however often the rulebook names it.
            return max(rarity, _SUBJECT)
        return rarity * (1 if term.isupper() else _PLAIN if self._counts[term] else _UNKNOWN)

    def _score(self, passage: _Passage, weights: dict[str, float], named: set[str]) -> float:
        score = 0.0
        for term, weight in weights.items():
            nearby = _NEARBY * (term in self._holds[passage.section])
            about = _TITLE if term in passage.title else _KEYWORD * (term in passage.keywords)
            labelled = term in passage.label and (term in named or not passage.is_item)
            score += weight * ((1 if term in passage.says else nearby) + about + labelled)
        return score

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
        title, keywords = self._written(section.title), self._written(section.keywords)
        for html, is_item in _blocks(LexborHTMLParser(section.html).css("section")[0]):
            tree = LexborHTMLParser(html)
            text, label = (
                tree.text(separator=" "),
                " ".join(n.text() for n in tree.css("strong, h3")),
            )
            names = {_whole(node.text()) for node in tree.css("strong")}
            says, labels = self._written(text) | names, self._written(label) | names
            yield _Passage(section, Markup(html), len(text), says, labels, title, keywords, is_item)


def _whole(name: str) -> str:
    """A name as one term, since all its words may be small ones."""
    return "=" + " ".join(key for key in keys(name) if key.isalnum())


def _stems(words: Sequence[str], grammar: QuestionGrammar) -> frozenset[str]:
    return frozenset(
        word[:_STEM] for word in words if word.islower() and word[2:] and word not in grammar.small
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
        if len(items) > _SHORT_LIST or (items and lead.startswith("<h3")):
            yield from ((f"{lead}<p>{item.inner_html}</p>", True) for item in items)
        else:
            yield lead + html, lead.startswith("<h3")
        lead = ""


@lru_cache(maxsize=8)
def rule_index(sections: tuple[Topic, ...], grammar: QuestionGrammar) -> RuleIndex:
    return RuleIndex(sections, grammar)
