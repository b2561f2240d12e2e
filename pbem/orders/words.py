"""Splits a line into words and punctuation, leaving out what is only decoration."""

import re
import unicodedata
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

# The terminal that each mark stands for. `_WORD` finds the last three by what surrounds them.
MARKS = {
    mark: terminal
    for terminal, marks in {
        "COMMA": ", … ...",
        "STOP": ". ! ¡",
        "QUERY": "? ¿",
        "COLON": ":",
        "BAR": "; / | & • ·",
        "OPEN": "( [",
        "CLOSE": ") ]",
        "DASH": "- – — = > → ➡ ⇒",
        "PLUS": "+",
        "MINUS": "−",
        "POINT": "․",
    }.items()
    for mark in marks.split()
}

_WORD = re.compile(
    r"""(?P<address>(?<![\w.+-])\w[\w.+%'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8})
      | (?P<cell>(?<![\w-])[a-wyzA-WYZ]-?[0-9]{1,2}(?!\w))
      | [^\W\d_ºª]+ | \d+
      | (?P<minus>(?<=[\s(\[])-(?=\d))
      | (?P<point>(?<=\d)\.(?=\d))
      | (?P<nothing>(?<=[^\W\d_])-(?=[^\W\d_]) | (?<!\S)[:;]-?(?:[()]+|[DPp])(?!\S))
      | (?P<dots>\.{2,})
      | [,.…!¡?¿:;/|&•·()\[\]\-–—=>→➡⇒+−$€×%~❌🚫⛔✖❎👎💰🤔]""",
    re.VERBOSE,
)
_KEYS = {"minus": "−", "point": "․", "dots": "..."}
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufe0e\ufe0f]")
_BULLET = re.compile(
    r"[-–—•·◦▪▫●○■□‣⁃>→➡✓✔✅☑\s]+|\+(?!\d)|\*\s+|\d\u20e3|[①-⑳]"
    r"|[*_]*(?:\d{1,2}\s?(?:[.ºª°)]+-?(?!\d)|[-–:](?!\d))|[a-hA-H]\)|#\d{1,2}\b)(?=.*\w)"
)
_FIRST_ITEM = re.compile(r"1(\.-|[.)-]) ")
_ENCLOSED = re.compile(r"""[*_`"“«'‘]{1,3}([^*_`"“”«»]{1,2000})[*_`"”»'’]{1,3}\.?""")
_QUOTED = re.compile(r"«([^«»]+)»|[\"“]([^\"“”]+)[\"”]|(?<!\w)['‘]([^'‘’]+)['’](?!\w)")
_LETTERS = re.compile(r"[^\W\d_]+")


class Word(NamedTuple):
    # Without case or accents.
    key: str
    text: str
    start: int
    end: int


@lru_cache(maxsize=8192)
def fold(text: str) -> str:
    """Text without case or accents."""
    if text.isascii():
        return text.lower()
    return "".join(
        letter
        for letter in unicodedata.normalize("NFKD", text).casefold()
        if not unicodedata.combining(letter)
    )


def tidy(line: str) -> str:
    """A line with plain single spaces and nothing invisible."""
    if not line.isascii():
        line = unicodedata.normalize("NFC", _INVISIBLE.sub("", line))
    return " ".join(line.split())


def is_bulleted(line: str) -> bool:
    return _BULLET.match(line) is not None


def undecorated(line: str) -> str:
    """A tidy line without its bullet or number, or the quotes or stars around all of it."""
    line = _unnumbered(line)
    for _ in range(2):
        if bullet := _BULLET.match(line):
            line = line[bullet.end() :].lstrip()
        if enclosed := _ENCLOSED.fullmatch(line):
            line = enclosed[1].strip()
    return line


def _unnumbered(line: str) -> str:
    """A list run together on one line, with semicolons for numbers that could pass for amounts."""
    if first := _FIRST_ITEM.match(line):
        for number in range(2, 10):
            line = line.replace(f" {number}{first[1]} ", "; ", 1)
    return line


def split(text: str, most: int | None = None) -> list[Word]:
    """The first `most` words and marks of a text."""
    found = (match for match in _WORD.finditer(text) if match.lastgroup != "nothing")
    return [Word(_key(match), match[0], *match.span()) for match in islice(found, most)]


def _key(match: re.Match[str]) -> str:
    if match.lastgroup == "cell":
        return match[0].lower().replace("-", "")
    # A few letters are nothing but an accent.
    return _KEYS.get(match.lastgroup or "") or fold(match[0]) or match[0]


@lru_cache(maxsize=4096)
def keys(text: str) -> tuple[str, ...]:
    """What a name or phrase is looked up by."""
    return tuple(word.key for word in split(text))


def letters(text: str) -> list[str]:
    """Only the alphabetic words, for a quick look at a line that is probably prose."""
    return _LETTERS.findall(text)


def quotations(text: str) -> list[tuple[int, int]]:
    """Where the text between each pair of quotation marks starts and ends."""
    return [match.span(match.lastindex or 0) for match in _QUOTED.finditer(text)]
