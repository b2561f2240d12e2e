"""Gives a player's attachment a name that is safe as a path, and that no browser runs."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace

from pbem.media.formats import WEB_PICTURES, picture_format
from pbem.orders.words import fold

_INERT = re.compile(
    r"pdf|txt|csv|rtf|docx?|xlsx?|pptx?|od[tsp]|epub|zip|hei[cf]|mp[34]|m4a|mov|ogg"
)
_LONGEST_STEM = 40


@dataclass(frozen=True)
class FileBytes:
    """A file's bytes, read only when they are needed: a match's files may not fit in memory."""

    size: int
    read: Callable[[], bytes]


@dataclass(frozen=True)
class SavedFile:
    # As its author named it.
    name: str
    path: str
    picture: bool
    data: FileBytes
    # A small JPEG copy of a picture.
    small: FileBytes | None

    def lightest(self) -> "SavedFile":
        if self.small is None:
            return self
        return replace(self, path=f"{self.path.partition('.')[0]}.jpg", data=self.small)


def safe_path(number: int, name: str, content_type: str, beginning: bytes) -> tuple[str, bool]:
    """Return a safe path for an attachment, and whether it is a picture.

    `number` keeps paths distinct, and clear of the names that Windows reserves.
    """
    stem, dot, suffix = fold(name).lower().rpartition(".")
    picture = found if (found := picture_format(beginning)) in WEB_PICTURES else None
    if not dot or not (picture or _INERT.fullmatch(suffix)):
        textual = content_type.startswith(("text/", "image/svg"))
        stem, suffix = f"{stem}-{suffix}", "txt" if textual else "bin"
    # With one dot only, since a web server may act on any of a file's extensions.
    words = re.findall("[a-z0-9]+", f"{number:03} {stem[:_LONGEST_STEM]}")
    return f"{'-'.join(words)}.{picture or suffix}", bool(picture)
