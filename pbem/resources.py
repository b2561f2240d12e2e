"""Where the project's data files are, and how to read a file that a person typed."""

import codecs
import difflib
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent

# A wheel carries the data inside the package; an editable install finds it in the checkout.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
GRAMMAR = DATA / "grammar"
RULES = DATA / "rules"
TEMPLATES = DATA / "templates" / "es"

_DOCUMENTS = (b"PK\x03\x04", b"{\\rtf", b"\xd0\xcf\x11\xe0", b"%PDF")
# Valid TOML for a small number, and how Spanish writes thousands.
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
_LOOKALIKES = (
    (r"^\s*```", "a Markdown fence (```): delete it, and the one at the end"),
    ("[“”„‘’«»]", 'curly quotes: type straight ones (")'),
    ("[\u00a0\u2007\u202f\u200b\u2060\ufeff]", "a no-break or invisible space: type it again"),
    ("[−–—]\\d", "a dash for a minus sign: type a hyphen (-)"),
    (r"=\s*-?\d+([, ]\d+)+\s*$", "a comma or space in a number: write 1500 or 1.5"),
    (r"(?i)=\s*(true|false|yes|no|s[ií]|on|off)\s*$", "a yes or no that is not true or false"),
    (r"^[^=]*=\s*\d*[^\W\d][^\"']*$", 'text with no quotes: write key = "text"'),
)


class UserError(Exception):
    """A mistake in a file, setting or argument. Its message is one line for the operator."""


def read_text(path: Path) -> str:
    """The text of a file, whichever editor saved it."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
    if data.startswith(_DOCUMENTS):
        raise UserError(f"{path} is a word processor's document: save it as plain text")
    return decode_text(data)


def decode_text(data: bytes) -> str:
    """Decode UTF-8, UTF-16 or Windows-1252, with any BOM dropped and any line ending as LF."""
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        text = data.decode("utf-16", "replace")
    else:
        data = data.removeprefix(codecs.BOM_UTF8)
        try:
            text = data.decode("utf-8")
        except UnicodeDecodeError:
            text = data.decode("cp1252", "replace")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_toml(path: Path) -> dict[str, Any]:
    def unambiguous(number: str) -> float:
        if _THOUSANDS.fullmatch(number):
            raise UserError(f"{path}: {number} is ambiguous: write thousands with no dot")
        return float(number)

    text = read_text(path)
    try:
        return tomllib.loads(text, parse_float=unambiguous)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {_cause(text, str(error))}") from error


def suggest(typed: str, known: Collection[str]) -> str:
    """What to add to the complaint about an unknown key."""
    if close := difflib.get_close_matches(typed.lower(), known, 1):
        return f": did you mean {close[0]}?"
    return f": choose from {', '.join(known)}" if known else ""


def _cause(text: str, complaint: str) -> str:
    """Names what word processors slip in. The line is not quoted: it may hold a password."""
    place = re.search(r"at line (\d+)", complaint)
    lines = text.rstrip().split("\n")
    number = min(int(place[1]), len(lines)) if place else len(lines)
    if complaint.startswith(("Cannot overwrite", "Cannot declare")):
        return f"line {number} has a key or section that is already there: keep one"
    for pattern, cause in _LOOKALIKES:
        if re.search(pattern, lines[number - 1].partition("#")[0]):
            return f"line {number} has {cause}"
    return complaint
