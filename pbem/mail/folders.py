"""The names of the folders that are watched."""

import re

from pbem.resources import UserError

INBOX = "INBOX"
_JUNK_NAMES = {"junk", "spam", "junk e-mail", "junk email", "junk mail", "bulk", "bulk mail"}


def named_like_junk(name: str, delimiter: str) -> bool:
    parent, _, leaf = name.lower().rpartition(delimiter)
    return leaf in _JUNK_NAMES and parent in ("", "inbox", "[gmail]")


def named_after_tag(name: str, delimiter: str, tags: re.Pattern[str]) -> bool:
    """Whether this is where a host such as cPanel files the mail for one of these plus tags."""
    parent, _, rest = name.partition(delimiter)
    return tags.fullmatch(rest if parent.upper() == INBOX else name) is not None


def check_destination(name: str) -> None:
    """Refuse to move stored mail to a watched folder, where it would be read again."""
    if name.upper() == INBOX or named_like_junk(name, "/"):
        raise UserError(f"handled mail cannot be moved to {name}: name a folder of its own")
