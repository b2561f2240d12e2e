"""Where the project's data files are, and how to read a file that a person typed."""

import codecs
import re
import tomllib
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent

# A wheel carries the data inside the package; an editable install finds it in the checkout.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
GRAMMAR = DATA / "grammar"
RULES = DATA / "rules"
TEMPLATES = DATA / "templates" / "es"

_LOOKALIKES = (
    ("[“”„‘’«»]", 'curly quotes: type straight ones (")'),
    ("[\u00a0\u2007\u202f\u200b\u2060\ufeff]", "a no-break or invisible space: type it again"),
    ("[−–—]\\d", "a dash for a minus sign: type a hyphen (-)"),
    (r"=\s*-?\d+,\d+\s*$", "a comma in a number: write 1500 or 1.5"),
)


class UserError(Exception):
    """A mistake in a file, setting or argument. Its message is one line for the operator."""


def read_text(path: Path) -> str:
    """The text of a file, whichever editor saved it."""
    try:
        data = path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error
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
    text = read_text(path)
    try:
        return tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path} is not valid TOML: {_cause(text, str(error))}") from error


def _cause(text: str, complaint: str) -> str:
    """Names what word processors slip in. The line is not quoted: it may hold a password."""
    place = re.search(r"at line (\d+)", complaint)
    lines = text.rstrip().split("\n")
    number = min(int(place[1]), len(lines)) if place else len(lines)
    for pattern, cause in _LOOKALIKES:
        if re.search(pattern, lines[number - 1].partition("#")[0]):
            return f"line {number} has {cause}"
    return complaint
