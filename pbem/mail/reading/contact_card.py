"""Cuts a signature that no program has marked: the sender's name over the ways to reach him."""

import re
import unicodedata
from dataclasses import replace

from pbem.mail.reading.letter import Letter

# An address, a web site or a telephone number. Neither 30.000.000.000 nor a date and time is one.
CONTACT = re.compile(
    r"\w@\w|\bwww\.|https?://|(?:\d[ ()-]{0,2}){8}\d(?![\d:])|(?i:\b(?:tel|tlf|tfno)\w*\W{1,4}\d)"
)
RULE = re.compile(r"[-_—–=]{2,}")
_NAME = re.compile(r"[a-z]{3,}")
# A full stop after a short word may end an abbreviation, as in "Ruiz S.L.".
_SENTENCE = re.compile(r"^[a-zñ¿¡—–]\w*+ \w|(?:[!?…:]|[a-zà-ÿ]{4}\.)[\"»”]?$")
_MOST_LINES = 10
_LONGEST_LABEL = 90


def names_in(text: str) -> list[str]:
    """The words that may be names, with no capitals or accents."""
    letters = unicodedata.normalize("NFKD", text.lower())
    return _NAME.findall("".join(each for each in letters if not unicodedata.combining(each)))


def is_label(row: str) -> bool:
    """Whether a line may be a signature's: it is short, and no sentence."""
    return len(row) <= _LONGEST_LABEL and not _SENTENCE.search(row)


def signs(row: str, name: set[str]) -> bool:
    """Whether a line opens with a person's name, after a title at most, and says nothing."""
    head = re.split(r"[|·,–—]| - ", row)[0]
    capitals = all(word[0].isupper() for word in re.findall(r"[^\W\d_]{4,}", head))
    return capitals and is_label(row) and not name.isdisjoint(names_in(head)[:2])


def without_contact_card(letter: Letter) -> Letter:
    """The letter, with such last lines in its `signature` and a picture under them in `logos`."""
    rows = [line.text.strip() for line in letter.lines]
    start = _start_of_card(rows, set(names_in(letter.sender_name)))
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
        row, above = rows[start], next(filter(None, reversed(rows[:start])), ":")
        # A colon is how a message starts, and under one he gives his number on purpose.
        if not is_label(row) or (":" in row and not CONTACT.search(row)) or above.endswith(":"):
            return None
        # Other rules part a story's scenes, and a name beside an address may be a player to invite.
        opens = row == "--" or (signs(row, name) and len(name.intersection(names_in(row))) > 1)
        if opens and not CONTACT.search(row) and any(map(CONTACT.search, rows[start:])):
            return start - bool(RULE.fullmatch(rows[start - 1]) and any(rows[: start - 1]))
    return None
