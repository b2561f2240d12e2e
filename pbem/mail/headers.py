"""Anybody's text as a header's value: ASCII, folded, and read back as exactly that text."""

import re
from collections.abc import Iterable
from email.header import Header
from email.utils import formataddr

from pbem.mail.addresses import valid_address

_FOLD = "\n "
_BREAKS = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ud800-\udfff]+")
_IDENTIFIER = re.compile(r"<?([!-;=?-~]{1,980})>?")
# These keep a header that is not folded under SMTP's 998 columns, even when all is escaped.
_LONGEST_PLAIN = 400
_MOST_FILENAME_BYTES = 300


def one_line(value: str) -> str:
    return _BREAKS.sub(" ", value).strip()


def subject(value: str) -> str:
    line = one_line(value)
    return line if _is_plain(line) else _encoded(line)


def mailbox(name: str, address: str) -> str:
    if not valid_address(address):
        raise ValueError("the draft has an address that cannot be written in a header")
    line = one_line(name)
    return formataddr((line, address)) if _is_plain(line) else f"{_encoded(line)}{_FOLD}<{address}>"


def identifier(value: str) -> str:
    """`<id>`, never encoded, since clients thread by its bytes. Empty if it cannot be written."""
    found = _IDENTIFIER.fullmatch(value.strip())
    return f"<{found[1]}>" if found and not re.search(r"=\?.*\?=", value) else ""


def identifiers(values: Iterable[str]) -> str:
    return _FOLD.join(filter(None, map(identifier, values)))


def filename(value: str) -> str:
    """A file's name with no path in it. A long one keeps its end, for the extension."""
    # Clients decode encoded words in a file name however it is written, so "=?" cannot stay.
    name = re.sub(r"[/\\]|(?<==)\?", "_", one_line(value))[-_MOST_FILENAME_BYTES:]
    while len(name.encode()) > _MOST_FILENAME_BYTES:
        name = name[1:]
    return name.strip()


def _is_plain(line: str) -> bool:
    """Whether text can go as it is. An encoded word that somebody typed must not be decoded."""
    return line.isascii() and "=?" not in line and len(line) <= _LONGEST_PLAIN


def _encoded(line: str) -> str:
    # The first line leaves room for the longest name of a header that is encoded.
    return Header(line, "utf-8", maxlinelen=76, header_name="Reply-To").encode()
