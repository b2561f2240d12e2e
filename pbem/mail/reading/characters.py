"""Removes the invisible and look-alike characters that mail programs put in text."""

import re
import unicodedata

_BREAKS = re.compile("[\x0b\x0c\x85\u2028\u2029]")
_SPACES = re.compile("[\t\xa0\u1680\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile(
    "[\x00-\x08\x0e-\x1f\x7f-\x9f\xad\u034f\u061c\u180e\u200b\u200c\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\ud800-\udfff\ufeff\ufffc]"
)
_EMOJI = "\u2190-\u2bff\ufe0f\U0001f000-\U0001faff"
_STRAY_JOINER = re.compile(f"\u200d(?:(?<![{_EMOJI}]\u200d)|(?![{_EMOJI}]))")
# Sorting a run of combining marks takes quadratic time, so long runs are normalised in pieces.
_LONG_RUN = re.compile(r"([^\w\x00-\u02ff]{32})")


def clean(text: str) -> str:
    """NFC with LF line ends, plain spaces and nothing invisible but the joiners of emoji."""
    if text.isascii() and text.isprintable():
        return text
    text = text.replace("\r\n", "\n").replace("\r", "\n")
    text = _INVISIBLE.sub("", _SPACES.sub(" ", _BREAKS.sub("\n", text)))
    if text.isascii():
        return text
    pieces = _LONG_RUN.split(_STRAY_JOINER.sub("", text))
    return "".join([unicodedata.normalize("NFC", piece) for piece in pieces])


def one_line(text: str) -> str:
    return " ".join(clean(text).split())
