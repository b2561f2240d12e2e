"""Makes a name fit on a map, in the one font that maps are drawn with."""

import re
import unicodedata

# Roboto has Latin, Greek and Cyrillic. XML forbids control characters, even escaped.
_UNDRAWABLE = re.compile("[^ -~¡-¬®-ſΆ-ΊΌΎ-ΡΣ-ώЀ-ӿẠ-ỹ–—‘’“”…]+")
# In ems, for bold Roboto, and a little generous.
_WIDTHS = dict.fromkeys(" .,:;'’!|iíìïjlIÍ", 0.28) | dict.fromkeys("ftr()-", 0.37)
_WIDTHS |= dict.fromkeys("mwMW@%—…", 0.88)
_SMALLEST = 0.75


def drawable(name: str) -> str:
    """Drop from a name the characters that the font lacks. The mail's text has the whole name."""
    spaced = " ".join(unicodedata.normalize("NFKC", name).split())
    return " ".join(_UNDRAWABLE.sub(_bare_letters, spaced).split()) or "?"


def _bare_letters(lacking: re.Match[str]) -> str:
    """Keep the base letters of characters that the font lacks: often only the accent is missing."""
    return _UNDRAWABLE.sub("", unicodedata.normalize("NFD", lacking[0]))


def ems(text: str) -> float:
    return sum(
        _WIDTHS.get(each, 0.57 if each <= "ÿ" and not each.isupper() else 0.7) for each in text
    )


def fit(name: str, room: float, size: int) -> tuple[str, int]:
    """The text and size of a label: it shrinks a little, and then it loses its middle.

    The end stays, because that is where names which begin alike differ.
    """
    text = drawable(name)
    size = max(min(size, int(room / ems(text))), round(size * _SMALLEST))
    label, kept = text, len(text)
    while kept > 1 and ems(label) * size > room:
        kept -= 1
        end = kept // 3
        label = f"{text[: kept - end].rstrip()}…{text[len(text) - end :].lstrip()}"
    return label, size
