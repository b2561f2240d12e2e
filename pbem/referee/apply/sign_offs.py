"""Finds the lines of a text that may be a signature or a footer, which its writer sees first."""

import re

from pbem.orders.reading import Understood
from pbem.orders.words import fold
from pbem.referee.submission import Submission

# A rule, an address, a web site or a telephone number.
_CONTACT = re.compile(r"^[-_—–=]{2,}$|\w@\w|www\.|https?://|(?:\d[ .-]?){9}")
_NAME = re.compile(r"[^\W\d_]{3,}")


def doubtful_lines(mail: Submission, item: Understood, *, anonymous: bool) -> set[int]:
    """The indexes of those lines in the item's prose."""
    rows = [line.row for line in item.prose]
    # A text that he began under the quote is all his.
    began_apart = any(mail.lines[row].apart for row in (*item.rows, *rows)[:1])
    doubtful = {i for i, row in enumerate(rows) if mail.lines[row].apart and not began_apart}
    if anonymous:
        written = [i for i, line in enumerate(item.prose) if line.text.strip()]
        signing = (i for i in written[1:] if _gives_him_away(mail, item.prose[i].text))
        doubtful.update(range(next(signing, len(rows)), len(rows)))
    return doubtful


def _gives_him_away(mail: Submission, line: str) -> bool:
    """His seat's name does only on a line of its own, since a message may well speak of it."""
    words, seat = (set(_NAME.findall(fold(each))) for each in (line, mail.seat))
    person = (
        f"{mail.letter.sender_name} {mail.letter.sender.partition('@')[0]}" if mail.letter else ""
    )
    names = set(_NAME.findall(fold(person))) - seat
    return bool(_CONTACT.search(line) or words & names or (words and words <= seat))
