"""The lines that open and close the server's own mail, as they come back in a quote."""

import re

from pbem.resources import TEMPLATES, read_text


def _pattern(line: str) -> str:
    """Match the words however they were re-wrapped, and whatever became of their accents."""
    words = [re.sub(r"[^\x00-\x7f]", r"\\S{0,8}?", word) for word in re.findall(r"\w+", line)]
    return r"[\s>]{0,20}+".join(words)


OPENING_LINE, CLOSING_LINE = read_text(TEMPLATES / "markers.txt").splitlines()[:2]
OPENING = re.compile(_pattern(OPENING_LINE))
CLOSING = re.compile(_pattern(CLOSING_LINE))
