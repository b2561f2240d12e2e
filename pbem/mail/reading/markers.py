"""The lines that open and close the server's own mail, as they come back in a quote."""

import re
from collections.abc import Iterable

from pbem.resources import DEFAULT_LOCALE, TEMPLATES, read_text


def _pattern(line: str) -> str:
    """Match the words however they were re-wrapped, and whatever became of their accents."""
    words = [re.sub(r"[^\x00-\x7f]", r"\\S{0,8}?", word) for word in re.findall(r"\w+", line)]
    return r"[\s>]{0,20}+".join(words)


def _in_any_language(lines: Iterable[str]) -> str:
    return f"(?:{'|'.join(map(_pattern, lines))})"


# Each language's opening and closing lines. A reply may quote those of any.
MARKERS = {
    path.parent.name: tuple(read_text(path).splitlines()[:2])
    for path in sorted(TEMPLATES.parent.glob("*/markers.txt"))
}
OPENING_LINE, CLOSING_LINE = MARKERS[DEFAULT_LOCALE]
# An inbox previews a mail's first words, so the news goes before the opening line, in brackets.
# It is matched as part of that line, or a quote with no prefix would pass it off as the reply.
LONGEST_PREVIEW = 300
_PREVIEW = rf"\[[^\[\]]{{0,{LONGEST_PREVIEW}}}+\][\s>*_]{{0,20}}+"
_OPENING_WORDS = _in_any_language(opening for opening, _ in MARKERS.values())
OPENING = re.compile(f"(?:{_PREVIEW})?{_OPENING_WORDS}")
CLOSING = re.compile(_in_any_language(closing for _, closing in MARKERS.values()))


def without_preview(opening: re.Match[str]) -> str:
    """The opening line in a match of `OPENING`, in the language in which it was written."""
    lines = (line for line, _ in MARKERS.values())
    return next(line for line in lines if re.search(f"{_pattern(line)}$", opening[0]))


def before_opening(preview: str) -> str:
    """Write a mail's preview as it must stand before the opening line."""
    return f"[{preview.replace('[', '(').replace(']', ')')}] " if preview else ""
