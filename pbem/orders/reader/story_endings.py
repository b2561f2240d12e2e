"""Finds the words after a story that are no part of it: "esa es la historia", "un saludo"."""

from collections.abc import Callable

from pbem.orders.commands import Prose
from pbem.orders.reader.headings import LeadInWords

_LONGEST_NAME = 3


def without_farewell(prose: Prose, words_of: Callable[[str], LeadInWords]) -> Prose:
    """A text without a last "Un saludo," and the name beside or under it."""
    written = [place for place, line in enumerate(prose) if line.text.strip()]
    for place in written[1:][-2:]:
        farewell, _, name = prose[place].text.partition(",")
        signed = " ".join([name, *(line.text for line in prose[place + 1 :])]).split()
        is_a_name = len(signed) <= _LONGEST_NAME and all(map(str.istitle, signed))
        if is_a_name and words_of(farewell).closing("FAREWELL") == 0:
            return _trimmed(prose[:place])
    return prose


def without_closing(prose: Prose, words_of: Callable[[str], LeadInWords]) -> Prose:
    """A text without a last sentence that says that it was a story."""
    if not prose:
        return prose
    last = prose[-1]
    words = words_of(last.text)
    at = words.closing("CLOSING", "BESIDE_A_CLOSING")
    if at is None or not words_of(last.text[at:]).has("CLOSING"):
        return prose
    return _trimmed((*prose[:-1], last._replace(text=last.text[:at].rstrip())))


def _trimmed(prose: Prose) -> Prose:
    return prose[: max((n + 1 for n, line in enumerate(prose) if line.text.strip()), default=0)]
