"""Finds the words with which a client introduces the server's mail, in any language.

They are known by what they say of that mail: its sender's name or address, a date, its subject.
So they are found even where an editor has glued them to the writer's last line.
"""

import re
from itertools import islice
from typing import NamedTuple

from pbem.mail.reading.answered import AnsweredMail
from pbem.mail.reading.introductions import DATE, OPENER_AND_DATE
from pbem.mail.reading.markers import OPENING
from pbem.mail.reading.vocabulary import any_of

_MOST_MENTIONS = 20
_LONGEST_LINE_END = 120
_MOST_LEADING_WORDS = 3
_MOST_HEADER_ROWS = 8
_DATE = re.compile(rf"(?<!\d){DATE}")
_TIMESTAMP = re.compile(rf"{DATE}|\d\d?:\d\d")
_VERB = rf"{any_of('wrote')} ?:"
# To a colon that ends its line. Only a long line goes on in the next.
_TO_COLON = re.compile(r"(?:.{30,200}+\n(?!\s*+$| *+> )){0,2}?.{0,200}[:：] *+$", re.MULTILINE)
_GLUED_WORD = re.compile(r"(?<=[^\sA-Z])[A-Z][^\W\dA-Z]{0,8} $")
_LABEL = re.compile(r"[ *]*+[^\s:>][^:\n]{0,24}+[:：]\*? ")
# Fewer could be orders that he copied from our examples.
_NEXT_ROWS = re.compile(r"\s*+((?:.*+\n\s*+){0,5}+.*+)")


class Attribution(NamedTuple):
    start: int
    end: int
    # The words that it starts with, if no vocabulary says that they are the client's.
    unknown_opener: str = ""


def attribution_of(text: str, answered: AnsweredMail | None) -> Attribution | None:
    """The first introduction of the answered mail that stands outside `>` lines."""
    signs = [_VERB]
    if answered:
        name = r"\s{1,4}".join(map(re.escape, answered.sender_name.split()))
        signs += filter(None, (name, re.escape(answered.sender)))
    for mention in islice(re.finditer("|".join(signs), text), _MOST_MENTIONS):
        line = text.rfind("\n", 0, mention.start()) + 1
        if text[line : mention.start()].lstrip().startswith(">"):
            continue
        if re.fullmatch(_VERB, mention[0]):
            found = _sentence(text, line, mention, None)
        else:
            found = _header_block(text, line, mention, answered) or _sentence(
                text, line, mention, answered
            )
        if found:
            return found
    return None


def _sentence(
    text: str, line: int, mention: re.Match[str], answered: AnsweredMail | None
) -> Attribution | None:
    """An attribution that has a date, ends in a colon and stands right over the quote."""
    near = max(line, mention.start() - _LONGEST_LINE_END)
    whole = _TO_COLON.match(text, near)
    if not whole or whole.end() < mention.end() or not _quote_at(text, whole.end(), answered):
        return None
    if not _TIMESTAMP.search(whole[0]):
        return None
    if answered and text.count(mention[0], mention.start(), whole.end()) > 1:
        # The writer has named the sender himself, just above.
        return None
    if known := list(OPENER_AND_DATE.finditer(text, near, mention.start())):
        return Attribution(known[-1].start(), whole.end())
    if not answered or OPENER_AND_DATE.search(text, mention.end(), whole.end()):
        return None
    date = _DATE.search(text, near, mention.start())
    start = date.start() if date else mention.start()
    if glued := _GLUED_WORD.search(text, near, start):
        return Attribution(glued.start(), whole.end())
    before = text[line:start]
    if before.endswith(" ") and len(before.split()) <= _MOST_LEADING_WORDS:
        return Attribution(line, whole.end(), before.strip())
    return Attribution(start, whole.end())


def _header_block(
    text: str, line: int, mention: re.Match[str], answered: AnsweredMail | None
) -> Attribution | None:
    """Labelled lines, from one that gives the mail's sender to one that gives its subject."""
    label = _LABEL.match(text, line)
    if not answered or not label or text[label.end() : mention.start()].strip(' "'):
        return None
    end, subject = line, answered.subject
    for row in text[line : line + 2000].split("\n")[:_MOST_HEADER_ROWS]:
        if not (label := _LABEL.match(row)):
            return None
        end += len(row) + 1
        if subject and subject in row[label.end() :]:
            return Attribution(line, end - 1)
    return None


def _quote_at(text: str, position: int, answered: AnsweredMail | None) -> bool:
    row = _NEXT_ROWS.match(text, position)
    assert row
    marked = row[1].startswith(">") or OPENING.match(text, row.start(1))
    return bool(marked or (answered and answered.has(row[1])))
