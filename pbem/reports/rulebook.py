"""A game's rulebook for players, split into the topics that they can ask for."""

from dataclasses import dataclass

from markupsafe import Markup
from rapidfuzz import fuzz, utils
from selectolax.lexbor import LexborHTMLParser

from pbem.orders.words import fold
from pbem.reports.edition import Edition

_CLOSE_ENOUGH = 80
_SHORTEST_WORD = 3
_MOST_TOPICS = 3


@dataclass(frozen=True)
class Topic:
    title: str
    keywords: str
    html: Markup


def topics_of(edition: Edition, rules: object) -> list[Topic]:
    book = edition.wording.render("rules/reglamento.html.j2", rules=rules)
    return [
        Topic(
            title=section.css("h2")[0].text().strip(),
            keywords=section.attributes.get("data-topics") or "",
            html=Markup(section.html or ""),
        )
        for section in LexborHTMLParser(str(book)).css("section")
    ]


def look_up(topics: list[Topic], question: str) -> list[Topic]:
    """Return the topics that match the most words of a question. A title's words count twice."""
    asked = _words(question)
    scores = [2 * _hits(asked, topic.title) + _hits(asked, topic.keywords) for topic in topics]
    best = max(scores, default=0)
    found = [topic for topic, score in zip(topics, scores, strict=True) if score == best > 0]
    return found[:_MOST_TOPICS]


def _words(text: str) -> list[str]:
    return [w for w in utils.default_process(fold(text)).split() if len(w) >= _SHORTEST_WORD]


def _hits(asked: list[str], text: str) -> int:
    known = _words(text)
    return sum(any(fuzz.ratio(word, each) >= _CLOSE_ENOUGH for each in known) for word in asked)
