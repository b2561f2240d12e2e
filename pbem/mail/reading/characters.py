"""Bytes to clean text, whatever their label claims."""

import codecs
import encodings
import encodings.aliases
import re
import unicodedata

# Labels that senders put on Windows-1252 text, and codecs that are not character sets.
_DISTRUSTED = {"ascii", "latin_1", "utf_8", "hex_codec", "base64_codec", "bz2_codec", "rot_13"}
_DISTRUSTED |= {"quopri_codec", "uu_codec", "zlib_codec", "mbcs", "tactis"}
_CODECS = frozenset(encodings.aliases.aliases.values()) - _DISTRUSTED | {"koi8_u", "cp874"}
_WIDE = ("utf_16", "utf_32")
_SEVEN_BIT = ("iso2022", "utf_7", "hz")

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
_UTF8_LETTER = re.compile(rb"[\xc2\xc3][\x80-\xbf]")


def decode(data: bytes, label: str = "") -> str:
    """Try a BOM, strict UTF-8, the label, then Windows-1252."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return data.decode("utf-16", "replace")
    data = data.removeprefix(codecs.BOM_UTF8)
    for codec in _candidates(data, label):
        try:
            return data.decode(codec)
        except (UnicodeError, RuntimeError):  # The ISO-2022 codecs raise the latter.
            continue
    # One cut or stray byte must not garble every accent of a UTF-8 text.
    damaged = data.decode("utf-8", "replace")
    if len(_UTF8_LETTER.findall(data)) >= damaged.count("\ufffd"):
        return damaged
    return data.decode("cp1252", "replace")


def _candidates(data: bytes, label: str) -> tuple[str, ...]:
    name = encodings.normalize_encoding(label[:40].lower())
    codec = encodings.aliases.aliases.get(name, name)
    if codec not in _CODECS:
        return ("utf-8",)
    # Text in these is valid UTF-8 too, so the label has to go first.
    if codec.startswith(_WIDE):
        return (codec, "utf-8") if b"\0" in data else ("utf-8",)
    return (codec, "utf-8") if codec.startswith(_SEVEN_BIT) else ("utf-8", codec)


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
