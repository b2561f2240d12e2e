"""Cuts a signature that no program has marked: the sender's name over the ways to reach him."""

import re
from dataclasses import replace

from pbem.mail.reading.letter import Letter

# A link is left out, since a story may well end in one.
CONTACT = re.compile(r"\w@\w|(?<!/)www\.|(?:\d[ .-]?){9}")
RULE = re.compile(r"[-_—–=]{2,}")
_WORD = re.compile(r"\w+")
_MOST_LINES = 8
_LONGEST_LINE = 90


def without_contact_card(letter: Letter) -> Letter:
    """The letter, with such last lines in its `signature` and a picture under them in `logos`."""
    rows = [line.text.strip() for line in letter.lines]
    start = _start_of_card(rows, set(_WORD.findall(letter.sender_name.lower())))
    if start is None:
        return letter
    end = max(row for row in range(start) if rows[row]) + 1
    return replace(
        letter,
        lines=letter.lines[:end],
        signature=(*(row for row in rows[start:] if not RULE.fullmatch(row)), *letter.signature),
        attachments=tuple(each for each in letter.attachments if not each.may_be_logo),
        logos=(*letter.logos, *(each.filename for each in letter.attachments if each.may_be_logo)),
    )


def _start_of_card(rows: list[str], name: set[str]) -> int | None:
    for start in reversed(range(1, len(rows))[-_MOST_LINES:]):
        if len(rows[start]) > _LONGEST_LINE or not any(rows[:start]):
            return None
        words = set(_WORD.findall(rows[start].lower()))
        # Other rules part a story's scenes.
        opens = rows[start] == "--" or (len(words & name) > 1 and len(words - name) < 2)
        if opens and not CONTACT.search(rows[start]) and any(map(CONTACT.search, rows[start:])):
            return start - bool(RULE.fullmatch(rows[start - 1]) and any(rows[: start - 1]))
    return None
