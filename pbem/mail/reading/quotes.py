"""Decide which stretches of a text are quoted although no `>` says so."""

import re
from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

from pbem.mail.reading.answered import MOST_ROWS, AnsweredMail, words_in
from pbem.mail.reading.attribution import Attribution
from pbem.mail.reading.introductions import (
    Landmark,
    Landmarks,
    attribution_verb,
    author,
    holds_another,
)
from pbem.mail.reading.markers import CLOSING, OPENING


class Span(NamedTuple):
    start: int
    end: int
    # Its unprefixed lines may be an answer typed under the quote.
    unsure: bool = False


_PREFIX_FOLLOWS = re.compile(r" *+\n\s*+>.*+")
_ORNAMENT = " \n*_-=—─"
_CLOSING_ORNAMENT = re.compile(r"[*_ ]*+")


def unmarked_quotes(text: str, writer: str = "", marked_up: bool = False) -> list[Span]:
    """Introductions, and the old text under them that has no prefix, in order."""
    # Every line then starts after a line break, which the patterns find quickly.
    spans = _spans("\n" + text, writer, marked_up)
    return [Span(max(start - 1, 0), end - 1, unsure) for start, end, unsure in spans]


def with_own_words_hidden(
    text: str, attribution: Attribution, writer: str, answered: AnsweredMail | None
) -> str:
    """The text with filler above the answered mail, where no pattern is to find a quote.

    The last line there stays, for a client's banner. Nothing is hidden if an earlier mail of the
    server's or of the writer's may stand there.
    """
    if answered is None:
        return text
    above, introduction = text[: attribution.start], text[attribution.start : attribution.end]
    ours = [each for each in (answered.sender, answered.sender_name) if each]
    if not any(each in introduction for each in ours) or "\n>" in f"\n{above}":
        return text
    earlier = any(each and each.lower() in above.lower() for each in (*ours, writer))
    if earlier or OPENING.search(above) or CLOSING.search(above):
        return text
    end = max(above.rstrip(_ORNAMENT).rfind("\n"), 0)
    return "x" * end + text[end:]


def with_our_quote(
    text: str, spans: list[Span], attribution: Attribution, answered: AnsweredMail | None
) -> list[Span]:
    """Add the span of an attribution, and of the rows under it that are the answered mail's."""
    start, end = _start(text, Landmark("attribution", *attribution[:2]), 0), attribution.end
    if answered:
        position = end
        for row in text[end + 1 :].split("\n", MOST_ROWS)[:MOST_ROWS]:
            position += len(row) + 1
            if row.lstrip().startswith(">") or (words_in(row) and not answered.has(row)):
                break
            end = position if row.strip() else end
    merged: list[Span] = []
    for span in sorted([*spans, Span(start, end)]):
        if merged and span.start < merged[-1].end:
            first = merged.pop()
            span = Span(first.start, max(first.end, span.end), first.unsure or span.unsure)
        merged.append(span)
    return merged


def _spans(text: str, writer: str, marked_up: bool) -> Iterator[Span]:
    done = 0
    marks = Landmarks(text)
    while mark := marks.after(done):
        start, end = _start(text, mark, done), _end(text, mark, marks)
        if writer and end < len(text) and author(text, mark) == writer:
            # His own earlier mail may have begun with `>` lines, and gone on with orders.
            prefixed = bool(_PREFIX_FOLLOWS.match(text, mark.end))
            if not (prefixed and marked_up and mark.kind == "attribution"):
                yield Span(start, len(text), unsure=prefixed and mark.kind == "attribution")
                return
        yield Span(start, end)
        done = end


def _start(text: str, mark: Landmark, done: int) -> int:
    if mark.kind == "closing":
        # The top of our mail was deleted, so nothing above can be told from it.
        prefixed = text.rfind("\n>", done, mark.start)
        return max(prefixed, done)
    # Take the rule that clients draw above a quote.
    before = text[done : mark.start]
    written = len(before.rstrip(_ORNAMENT))
    rule = before.find("\n", written) if written else 0
    return done + rule if rule >= 0 else mark.start


def _end(text: str, mark: Landmark, marks: Landmarks) -> int:
    if mark.kind in ("opening", "closing"):
        return _end_of_our_mail(text, mark.start)
    if mark.kind == "excess" or holds_another(text, mark):
        return len(text)
    if quote := _PREFIX_FOLLOWS.match(text, mark.end):
        # Under a header block, that may be the old mail's own quote, with its old answer below.
        inherited = mark.kind != "attribution" and attribution_verb(text, *quote.span())
        return len(text) if inherited else mark.end
    following = marks.after(mark.end)
    if following and following.kind == "closing":
        return _end_of_our_mail(text, mark.end)
    reach = following.end if following else len(text)
    ours = OPENING.search(text, mark.end, reach)
    prefixed = text.find("\n>", mark.end, reach)
    if not ours or (prefixed >= 0 and attribution_verb(text, prefixed, ours.start())):
        return len(text)
    # Our mail starts at its marker, so what lies between was typed "above this line". A bare
    # banner gives no such certainty: the rest of its header block may be in another language.
    return _end_of_our_mail(text, mark.end) if mark.kind == "banner" else mark.end


def _end_of_our_mail(text: str, start: int) -> int:
    # The last one, or a relayed story that held the marker could put orders in its reader's mouth.
    closings = deque(CLOSING.finditer(text, start), maxlen=1)
    ornament = _CLOSING_ORNAMENT.match(text, closings[0].end()) if closings else None
    return ornament.end() if ornament else len(text)
