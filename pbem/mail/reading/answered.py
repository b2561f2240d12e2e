"""The server's own mail that a reply answers. What is in it is quote, and the rest is his."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property

from pbem.mail.reading.markers import CLOSING, OPENING, without_preview

# What clients add when they turn HTML into text: prefixes, emphasis, list markers and links.
_ORNAMENT = re.compile(r"^[ >*_#]*+(?:(?:\d{1,3}\\?[.)]|[-•·o]) )?", re.MULTILINE)
_LINK = re.compile(r"[<(\[](?:mailto|https?):[^\s<>]*+>?")
# Accents are left out, since a client may have mangled them.
_IGNORED = re.compile(r"[^a-z0-9\s]++")
MOST_ROWS = 3000


def without_links(text: str) -> str:
    return _LINK.sub("", text)


def bare(row: str) -> str:
    """A row without its quote prefix or list marker."""
    return _ORNAMENT.sub("", row, count=1).rstrip()


def words_in(text: str) -> list[str]:
    """The words by which texts are compared."""
    return _IGNORED.sub("", _ORNAMENT.sub("", without_links(text)).lower()).split()


def _between_markers(text: str) -> slice | None:
    opening = OPENING.search(text)
    closing = opening and CLOSING.search(text, opening.end())
    return slice(opening.start(), closing.end()) if opening and closing else None


@dataclass(frozen=True)
class AnsweredMail:
    sender: str
    sender_name: str
    subject: str
    # The file name of each of its pictures.
    pictures: tuple[str, ...]
    # Reads its text, and then its HTML.
    read_forms: Callable[[], Iterator[str]]

    @cached_property
    def _texts(self) -> list[str]:
        return [f"{self.subject}\n{form}" for form in self.read_forms()]

    @cached_property
    def forms(self) -> list[list[str]]:
        """The words of each of its forms, but for the preview, which only some clients quote."""
        return [words_in(OPENING.sub(without_preview, text)) for text in self._texts]

    @cached_property
    def said(self) -> str:
        """Each form with nothing between its words, since clients glue and break them."""
        return " ".join("".join(words_in(text)) for text in self._texts)

    @cached_property
    def previewed(self) -> str:
        """Its preview, likewise."""
        found = filter(None, map(OPENING.search, self._texts))
        return " ".join("".join(words_in(each[0])) for each in found)

    def has(self, *rows: str) -> bool:
        """Whether these rows have words, and the mail says them one after another."""
        words = words_in("\n".join(rows))
        return bool(words) and "".join(words) in self.said

    def without_preview(self, text: str) -> str:
        """A text without this mail's preview, unless something was typed into that."""
        return OPENING.sub(lambda f: without_preview(f) if self.has(f[0]) else f[0], text, 1)

    def untouched_in(self, text: str) -> slice | None:
        """Where a text quotes this mail word for word, from marker to marker."""
        if not (quote := _between_markers(text)):
            return None
        words = "".join(words_in(text[quote]))
        ours = (form[_between_markers(form) or slice(0)] for form in self.read_forms())
        return quote if any("".join(words_in(form)) == words for form in ours) else None
