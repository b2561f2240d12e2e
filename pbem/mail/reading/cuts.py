"""Tell whether the `>` lines of a text are its writer's bullets, or one untouched quote."""

import re

from pbem.mail.reading.introductions import attribution_verb
from pbem.mail.reading.markers import CLOSING, OPENING

# More than a mail's orders could fill.
MOST_CUT_CHARACTERS = 20_000

_WRITTEN_ROW = re.compile(r"\n *+>[ >]*+([^\n]++)")
_RUN = re.compile(r"(?>\n *+>.*+)++")
_UNPREFIXED = re.compile(r"\n(?! *+>)")


def bullets(text: str, introduced_at: int | None, is_reply: bool) -> list[str]:
    """The `>` lines above the quote, or in a mail that has nothing to quote."""
    end = min(len(text) if introduced_at is None else introduced_at + 1, MOST_CUT_CHARACTERS)
    top = "\n" + text[:end]
    for run in _RUN.finditer(top):
        if OPENING.search(run[0]) or attribution_verb(top, *run.span()):
            return _WRITTEN_ROW.findall(top, 0, run.start())
    unplaced = is_reply and (introduced_at is None or introduced_at >= end)
    return [] if unplaced or CLOSING.search(top) else _WRITTEN_ROW.findall(top)


def is_whole_quote(text: str) -> bool:
    """Whether the `>` lines are our mail from marker to marker, unbroken, and nothing else."""
    opening = OPENING.search(text)
    closing = opening and CLOSING.search(text, opening.end())
    if not opening or not closing or _UNPREFIXED.search(text, opening.end(), closing.start()):
        return False
    above = _WRITTEN_ROW.finditer("\n" + text[: opening.start()])
    return all(attribution_verb(row[1], 0, len(row[1])) for row in above) and not (
        _WRITTEN_ROW.search(text, closing.end())
    )
