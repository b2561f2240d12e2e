"""Tell whether the `>` lines of a text are its writer's bullets."""

import re

from pbem.mail.reading.introductions import attribution_verb
from pbem.mail.reading.markers import CLOSING, OPENING

# More than a mail's orders could fill.
MOST_CUT_CHARACTERS = 20_000

_WRITTEN_ROW = re.compile(r"\n *+>[ >]*+([^\n]++)")
_RUN = re.compile(r"(?>\n *+>.*+)++")


def bullets(text: str, introduced_at: int | None, is_reply: bool) -> list[str]:
    """The `>` lines above the quote, or in a mail that has nothing to quote."""
    end = min(len(text) if introduced_at is None else introduced_at + 1, MOST_CUT_CHARACTERS)
    top = "\n" + text[:end]
    for run in _RUN.finditer(top):
        if OPENING.search(run[0]) or attribution_verb(top, *run.span()):
            return _WRITTEN_ROW.findall(top, 0, run.start())
    unplaced = is_reply and (introduced_at is None or introduced_at >= end)
    return [] if unplaced or CLOSING.search(top) else _WRITTEN_ROW.findall(top)
