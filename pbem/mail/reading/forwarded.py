"""Finds the text of a mail of his own that the writer forwards."""

import re
from collections.abc import Container

from pbem.mail.reading.body_text import from_plain
from pbem.mail.reading.introductions import Landmarks, author
from pbem.mail.reading.letter import Letter, Line
from pbem.mail.reading.new_text import new_text
from pbem.mail.reading.vocabulary import any_of

_FORWARD = re.compile(rf"{any_of('forward_prefixes')} ?:", re.IGNORECASE)
_PREFIX = re.compile(r"^> ?", re.MULTILINE)


def forwarded_lines(letter: Letter, addresses: Container[str]) -> tuple[Line, ...]:
    """The new text of the mail that a letter forwards, if that came from one of these addresses."""
    if not _FORWARD.match(letter.subject):
        return ()
    whole = "\n" + next(letter.uncut(), "")
    # Apple Mail quotes what it forwards, header block and all.
    for text in (whole, _PREFIX.sub("", whole)):
        marks = Landmarks(text)
        mark = marks.after(0)
        if mark and mark.kind == "banner":
            mark = marks.after(mark.end)
        if mark and author(text, mark) in addresses:
            return new_text(from_plain(text[mark.end :])).lines
    return ()
