"""Decide which stretches of a text are quoted although no `>` says so."""

import re
from collections import deque
from collections.abc import Iterator

from pbem.mail.reading.introductions import Landmark, attribution_verb, holds_another, landmarks
from pbem.mail.reading.markers import CLOSING, OPENING

Span = tuple[int, int]

_PREFIX_FOLLOWS = re.compile(r" *+\n\s*+>.*+")
_ORNAMENT = " \n*_-=—─"
_CLOSING_ORNAMENT = re.compile(r"[*_ ]*+")


def unmarked_quotes(text: str) -> list[Span]:
    """Introductions, and the old text under them that has no prefix, in order."""
    # Every line then starts after a line break, which the patterns find quickly.
    return [(max(start - 1, 0), end - 1) for start, end in _spans("\n" + text)]


def _spans(text: str) -> Iterator[Span]:
    done = 0
    marks = landmarks(text)
    while mark := next(marks, None):
        start, end = _start(text, mark, done), _end(text, mark)
        yield start, end
        done = end
        if end > mark.end:
            marks = landmarks(text, end)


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


def _end(text: str, mark: Landmark) -> int:
    if mark.kind in ("opening", "closing"):
        return _end_of_our_mail(text, mark.start)
    if holds_another(text, mark):
        return len(text)
    if quote := _PREFIX_FOLLOWS.match(text, mark.end):
        # Under a header block, that may be the old mail's own quote, with its old answer below.
        inherited = mark.kind != "attribution" and attribution_verb(text, *quote.span())
        return len(text) if inherited else mark.end
    following = next(landmarks(text, mark.end), None)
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
