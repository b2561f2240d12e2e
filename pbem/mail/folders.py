"""The names of the folders that are watched."""

from pbem.resources import UserError

INBOX = "INBOX"
_JUNK_NAMES = {"junk", "spam", "junk e-mail", "junk email", "junk mail", "bulk", "bulk mail"}


def named_like_junk(name: str, delimiter: str) -> bool:
    parent, _, leaf = name.lower().rpartition(delimiter)
    return leaf in _JUNK_NAMES and parent in ("", "inbox", "[gmail]")


def check_destination(name: str) -> None:
    """Refuse to move stored mail to a watched folder, where it would be read again."""
    if name.upper() == INBOX or named_like_junk(name, "/"):
        raise UserError(f"handled mail cannot be moved to {name}: name a folder of its own")
