"""Splits text into words and punctuation, leaving out what is only decoration."""

import re
import unicodedata
from functools import lru_cache
from typing import NamedTuple

# The terminal that each mark stands for. A list's bullets and numbers are all rewritten as "•".
MARKS = {
    mark: terminal
    for terminal, marks in {
        "COMMA": [",", "…", "..."],
        "STOP": [".", "!", "¡", ";", "?", "¿"],
        "NEWLINE": ["\n"],
        "PARAGRAPH": ["\n\n"],
        "BULLET": ["•"],
        "COLON": [":"],
        "BAR": ["/", "|", "·"],
        "OPEN": ["(", "["],
        "CLOSE": [")", "]"],
        "DASH": ["-", "–", "—", "=", ">", "→", "➡", "⇒"],
        "PLUS": ["+"],
        "MINUS": ["−"],
    }.items()
    for mark in marks
}

_WORD = re.compile(
    r"""(?P<address>(?<![\w.+-])\w[\w.+%'-]{0,63}@[\w-]{1,63}(?:\.[\w-]{1,63}){1,8})
      | (?P<cell>(?<![\w-])[a-wyzA-WYZ]-?[0-9]{1,2}(?!\w))
      | (?P<thousands>[1-9][0-9]{0,2}\.[0-9]{3}(?!\d))
      | (?<![\d,])\d{1,2}[.,]\d(?![\d,]) | \d+[kK](?!\w)
      | [^\W\d_ºª]+ | \d+
      | (?P<minus>(?<=[\s(\[/])[-–](?=[$€£]?\d))
      | (?P<nothing>(?<=[^\W\d_])-(?=[^\W\d_]) | (?<!\S)[:;]-?(?:[()]+|[DPp])(?!\S) | \+{2,}
        | ={2,}(?![=>]))
      | (?P<column>(?<=[\w;]);(?=[\w;])) | (?P<also>(?<=[^\W\d]\ )\+(?=\ [^\W\d]{3}))
      | (?P<leader>(?<=\s)\.{4,}|\.{5,}(?=\s)) | (?P<dots>\.{2,}) | (?P<arrow>[-=]+>)
      | \n\n? | [,.…!¡?¿:;/|&•·()\[\]\-–—=>→➡⇒+−$€×%~*ºª❌🚫⛔✖❎👎💰🤔🙄]""",
    re.VERBOSE,
)
_KEYS = {"minus": "−", "leader": ":", "dots": "...", "arrow": "→", "column": "|", "also": "&"}
_INVISIBLE = re.compile("[\u00ad\u200b-\u200f\u202a-\u202e\u2060-\u2069\ufeff\ufe0e\ufe0f]")
_BULLET = re.compile(
    r"(?:[-–•·◦▪▫●○■□‣⁃>→➡✓✔✅☑#👉🔹🔸📌]|\s)+|\+(?![\d+])|\*\s+|\d\u20e3|[①-⑳]"
    r"|[*_]*(?:\d{1,2}\s?(?:[.)][ºª]?-?(?!\d)|[ºª°][.):-]?|[-–:](?!\d|>))|[a-hA-H]\))(?=.*\w)"
)
_FIRST_ITEM = re.compile(r"(?<!\S)1(\.-|[.)-]) ")
_ENCLOSED = re.compile(r"""[*_`"“«'‘]{1,3}([^*_`"“”«»]{1,2000})[*_`"”»'’]{1,3}\.?""")
_QUOTED = re.compile(r"«([^«»\n]+)»|[\"“]([^\"“”\n]+)[\"”]|(?<!\w)['‘]([^'‘’\n]+)['’](?!\w)")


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


def undecorated(line: str) -> str:
    """A tidy line with "•" for each bullet or item number, and no quotes or stars around it all."""
    if (first := _FIRST_ITEM.search(line)) and f" 2{first[1]} " in line:
        for number in range(1, 10):
            line = f" {line}".replace(f" {number}{first[1]} ", " • ", 1).strip()
    bulleted = False
    for _ in range(2):
        if bullet := _BULLET.match(line):
            line, bulleted = line[bullet.end() :].lstrip(), True
        if enclosed := _ENCLOSED.fullmatch(line):
            line = enclosed[1].strip()
    return f"• {line}" if bulleted and line else line


def split(text: str) -> list[Word]:
    """The words and marks of a text. A star counts only before a line's first word."""
    return [
        Word(_key(match), match[0], *match.span())
        for match in _WORD.finditer(text)
        if match.lastgroup != "nothing" and (match[0] != "*" or _corrects(text, match.start()))
    ]


def _corrects(text: str, star: int) -> bool:
    rest = text[star + 1 : star + 400].partition("\n")[0]
    return text[star - 1 : star] in ("", "\n") and "*" not in rest


def _key(match: re.Match[str]) -> str:
    if match.lastgroup in ("cell", "thousands"):
        return match[0].lower().replace("-", "").replace(".", "")
    if match[0] in ("º", "ª"):
        return "º"
    # A few letters are nothing but an accent.
    return _KEYS.get(match.lastgroup or "") or fold(match[0]) or match[0]


@lru_cache(maxsize=4096)
def keys(text: str) -> tuple[str, ...]:
    """What a name or phrase is looked up by."""
    return tuple(word.key for word in split(text))


def quotations(text: str) -> list[tuple[int, int]]:
    """Where the text between each pair of quotation marks starts and ends."""
    return [match.span(match.lastindex or 0) for match in _QUOTED.finditer(text)]
