"""The lines that open and close the server's own mail, as they come back in a quote."""

import re

from pbem.resources import TEMPLATES, read_text


def _pattern(line: str) -> str:
    """Match the words however they were re-wrapped, and whatever became of their accents."""
    words = [re.sub(r"[^\x00-\x7f]", r"\\S{0,8}?", word) for word in re.findall(r"\w+", line)]
    return r"[\s>]{0,20}+".join(words)


OPENING_LINE, CLOSING_LINE = read_text(TEMPLATES / "markers.txt").splitlines()[:2]
# An inbox previews a mail's first words, so the news goes before the opening line, in brackets.
# It is matched as part of that line, or a quote with no prefix would pass it off as the reply.
LONGEST_PREVIEW = 300
_PREVIEW = rf"\[[^\[\]]{{0,{LONGEST_PREVIEW}}}+\][\s>*_]{{0,20}}+"
OPENING = re.compile(f"(?:{_PREVIEW})?{_pattern(OPENING_LINE)}")
CLOSING = re.compile(_pattern(CLOSING_LINE))


def before_opening(preview: str) -> str:
    """Write a mail's preview as it must stand before the opening line."""
    return f"[{preview.replace('[', '(').replace(']', ')')}] " if preview else ""
