"""Finds the data folders, turns bytes into text, and reads the files that people type."""

import difflib
import logging
import re
import tomllib
from collections.abc import Collection
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parent

# A wheel carries the data inside the package; an editable install finds it in the checkout.
DATA = _PACKAGE / "data" if (_PACKAGE / "data").is_dir() else _PACKAGE.parent
RULES = DATA / "rules"
LAYOUTS = DATA / "templates" / "layouts"
# A match's language unless it is given another, and that of all that is stored.
DEFAULT_LOCALE = "es"
GRAMMAR = DATA / "grammar" / DEFAULT_LOCALE
TEMPLATES = DATA / "templates" / DEFAULT_LOCALE

# Valid TOML for a small number, and how Spanish writes thousands.
_THOUSANDS = re.compile(r"[-+]?[1-9]\d{0,2}\.\d{3}")
# Text in these charsets is valid UTF-8 too, so only its label can tell.
_SEVEN_BIT = {"utf-7", "iso-2022-jp"}
# Mail programs put these labels on Windows-1252 text. Real UTF-16 has a byte order mark.
_MISLEADING = ("iso-8859-1", "iso8859-1", "iso_8859-1", "latin1", "latin-1", "utf-16")

# It warns of lost characters whenever a text is empty.
logging.getLogger("bs4.dammit").setLevel(logging.ERROR)


class UserError(Exception):
    """A mistake in a file, setting or argument. Its message is one line for the operator."""


def templates_in(locale: str) -> Path:
    """The folder of a language's message catalogue, and of the templates written in it."""
    return DATA / "templates" / locale


def grammar_in(locale: str) -> Path:
    return DATA / "grammar" / locale


def locales_of(game: str) -> list[str]:
    """The languages in which a game is both read and written."""
    return sorted(
        path.parent.name
        for path in GRAMMAR.parent.glob(f"*/{game}.toml")
        if (templates_in(path.parent.name) / game).is_dir()
    )


def cache_folder() -> Path | None:
    """This user's own temporary folder for compiled templates and grammars, if he can have one."""
    from jinja2 import FileSystemBytecodeCache  # It makes the folder, and checks who may write it.

    try:
        return Path(FileSystemBytecodeCache().directory)
    except (OSError, RuntimeError):
        return None  # Commands then just start more slowly.


def decode_text(data: bytes, charset: str = "") -> str:
    """Turn outside bytes into text with LF line ends. `charset` is their label, true or not."""
    from bs4.dammit import UnicodeDammit  # Slow to import, and `pbem --help` does not need it.

    text = UnicodeDammit(
        data,
        known_definite_encodings=list(_SEVEN_BIT & {charset.lower()}),
        # The last one takes any bytes, so the library never guesses by statistics.
        user_encodings=["utf-8", charset, "windows-1252", "l1"],
        exclude_encodings=_MISLEADING,
    ).unicode_markup
    assert text is not None
    return text.replace("\r\n", "\n").replace("\r", "\n")


def read_bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"cannot read {path}: {error.strerror}") from error


def read_text(path: Path) -> str:
    """The text of a file, whichever editor saved it."""
    return decode_text(read_bytes(path))


def read_toml(path: Path) -> dict[str, Any]:
    def unambiguous(number: str) -> float:
        if _THOUSANDS.fullmatch(number):
            raise UserError(f"{path}: {number} is ambiguous: write thousands with no dot")
        return float(number)

    # An unfinished last line gets its number in an error only if it has a line end.
    text = read_text(path).removesuffix("\n") + "\n"
    try:
        return tomllib.loads(text, parse_float=unambiguous)
    except (ValueError, RecursionError) as error:
        # The message gives the line's number. The line is not quoted: it may hold a password.
        raise UserError(f"{path} is not valid TOML: {error}") from error


def suggest(typed: str, known: Collection[str]) -> str:
    """What to add to the complaint about an unknown key."""
    if close := difflib.get_close_matches(typed.lower(), known, 1):
        return f": did you mean {close[0]}?"
    return f": choose from {', '.join(known)}" if known else ""
