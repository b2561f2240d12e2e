"""Anybody's text as a header value: ASCII, folded, and read back as exactly that text."""

import binascii
import re
from collections.abc import Iterable
from urllib.parse import quote

from pbem.mail.addresses import valid_address

_FOLD = "\r\n "
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_IDENTIFIER = re.compile(r"<?([!-;=?-~]{1,980})>?")
# Up to 39 bytes that end on a whole UTF-8 character: a line with an encoded word has 76 columns.
_WORD = re.compile(rb".{1,39}(?![\x80-\xbf])", re.DOTALL)
_LONGEST_PLAIN = 400
_FILENAME_SECTION = 60


def one_line(value: str) -> str:
    return _BREAKS.sub(" ", value).strip()


def text(value: str) -> str:
    """An unstructured value, such as a subject."""
    line = one_line(value)
    return line if _is_plain(line) else _encoded_words(line)


def mailbox(name: str, address: str) -> str:
    if not valid_address(address):
        raise ValueError("the draft has an address that cannot be written in a header")
    line = one_line(name)
    if not line:
        return address
    if _is_plain(line):
        return f"{_quoted(line)} <{address}>"
    return f"{_encoded_words(line)}{_FOLD}<{address}>"


def identifier(value: str) -> str:
    """`<id>`, never encoded, since clients thread by its bytes. Empty if it cannot be written."""
    found = _IDENTIFIER.fullmatch(value.strip())
    return f"<{found[1]}>" if found and not re.search(r"=\?.*\?=", value) else ""


def identifiers(values: Iterable[str]) -> str:
    return _FOLD.join(filter(None, map(identifier, values)))


def filename(value: str) -> str:
    """The parameters of a Content-Disposition that name the file, with their semicolons."""
    # Clients decode encoded words in a file name however it is written, so "=?" cannot stay.
    name = re.sub(r"[/\\]|(?<==)\?", "_", one_line(value))
    if not name:
        return ""
    if _is_plain(name):
        return f";{_FOLD}filename={_quoted(name)}"
    if len(name) <= _FILENAME_SECTION:
        return f";{_FOLD}filename*=utf-8''{quote(name)}"
    starts = range(0, len(name), _FILENAME_SECTION)
    sections = [quote(name[start : start + _FILENAME_SECTION]) for start in starts]
    sections[0] = f"utf-8''{sections[0]}"
    return "".join(f";{_FOLD}filename*{n}*={section}" for n, section in enumerate(sections))


def _is_plain(line: str) -> bool:
    return line.isascii() and "=?" not in line and len(line) <= _LONGEST_PLAIN


def _quoted(line: str) -> str:
    return '"' + line.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _encoded_words(line: str) -> str:
    chunks = (binascii.b2a_base64(chunk, newline=False) for chunk in _WORD.findall(line.encode()))
    return _FOLD.join(f"=?utf-8?b?{chunk.decode()}?=" for chunk in chunks)
