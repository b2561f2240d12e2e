"""Reads what a mail says elsewhere than in its own text, when that text asks for nothing.

It may have been typed inside the quote, be in a mail of his own that he forwards, or be the
subject. None of those is certain, so it is proposed and not obeyed.
"""

import re
from dataclasses import replace

from pbem.games.contract import Query
from pbem.mail.reading import Letter, Line, forwarded_lines
from pbem.orders.commands import YesOrNo
from pbem.orders.reading import Reading, Unread
from pbem.referee.match import Match
from pbem.referee.read.cut_text import CutPlace, InCutText
from pbem.referee.read.mail_text import read_mail
from pbem.referee.submission import Submission

# A subject of ours comes back with a prefix such as `Re:` before its tag.
_RETURNED_SUBJECT = re.compile(r"\S{1,5} ?:.*\[")


def with_other_text(match: Match, mail: Submission, reading: Reading) -> tuple[Submission, Reading]:
    """The mail and its reading, with that other text as its lines if it has any that matters."""
    if (letter := mail.letter) is None:
        return mail, reading
    # Its quote is read here as a whole, and must not be searched for orders again.
    searched = replace(mail, letter=replace(letter, inserted=()), subject="")
    if letter.inserted and not mail.lines:
        other, found = read_mail(match, replace(searched, lines=_inserted_lines(letter)))
        if any(item.prose for item in found.understood) or any(u.prose for u in found.unread):
            return other, _as_proposed(found, "quote")
    if reading.understood or reading.unread or mail.reply_context.thread:
        return mail, reading
    if lines := forwarded_lines(letter, {letter.sender, *match.seat(mail.seat).addresses}):
        other, found = read_mail(match, replace(searched, lines=lines))
        return other, _as_proposed(found, "forward")
    if mail.subject and not _RETURNED_SUBJECT.match(letter.subject):
        other, found = read_mail(match, replace(mail, lines=[Line(mail.subject)], subject=""))
        if found.understood:
            return other, replace(_as_proposed(found, "subject"), chat=reading.chat)
    return mail, reading


def _inserted_lines(letter: Letter) -> list[Line]:
    return [Line(row) for row in "\n".join(letter.inserted).strip().split("\n")]


def _as_proposed(reading: Reading, place: CutPlace) -> Reading:
    """Queries change nothing, so they are answered. A yes out of its place answers nothing."""
    queries = tuple(item for item in reading.understood if isinstance(item.command, Query))
    proposed = (
        Unread(
            rows=item.rows,
            typed=item.typed or next((line.text for line in item.prose), ""),
            problem=InCutText(place=place),
            proposed=(item.command,),
            adds=item.adds,
            reason=item.reason,
            prose=item.prose,
        )
        for item in reading.understood
        if not isinstance(item.command, Query | YesOrNo)
    )
    return replace(reading, understood=queries, unread=(*proposed, *reading.unread))
