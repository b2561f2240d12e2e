"""Reads what a mail says elsewhere than in its own text, and proposes it.

Orders may be in a document. If his text asks for nothing, what he means may have been typed inside
the quote, be in a mail of his own that he forwards, or be the subject. None of those is certain.
"""

import re
from dataclasses import replace

from pbem.games.contract import Query
from pbem.mail.reading import Letter, Line, forwarded_lines
from pbem.orders.commands import YesOrNo
from pbem.orders.reading import Reading, Unread
from pbem.referee.match import Match
from pbem.referee.read.cut_text import CutPlace, InCutText
from pbem.referee.read.documents import with_orders_in_documents
from pbem.referee.read.mail_text import read_mail
from pbem.referee.submission import Submission

# A subject of ours comes back with a prefix such as `Re:` before its tag.
_RETURNED_SUBJECT = re.compile(r"\S{1,5} ?:.*\[")


def with_other_text(match: Match, mail: Submission, reading: Reading) -> tuple[Submission, Reading]:
    """The mail and its reading, with that other text as its lines if it has any that matters."""
    if (letter := mail.letter) is None:
        return mail, reading
    typed, mail = len(mail.lines), with_orders_in_documents(match, mail, reading)
    if mail.read_as_text:
        mail, reading = read_mail(match, mail)
        return mail, _as_proposed(reading, "document", typed)
    # Its quote is read here as a whole, and must not be searched for orders again.
    searched = replace(mail, letter=replace(letter, inserted=()), subject="")
    has_its_own = reading.understood or reading.unread or mail.reply_context.thread
    if letter.inserted and not (mail.lines and has_its_own):
        other, found = read_mail(match, replace(searched, lines=_inserted_lines(letter)))
        if any(item.prose for item in found.understood) or any(u.prose for u in found.unread):
            return other, _as_proposed(found, "quote")
    if has_its_own:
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


def _as_proposed(reading: Reading, place: CutPlace, first_row: int = 0) -> Reading:
    """Propose what is said from `first_row` on.

    Queries change nothing, so they are answered. A yes out of its place answers nothing.
    """
    kept = tuple(
        item
        for item in reading.understood
        if isinstance(item.command, Query) or min(item.rows, default=0) < first_row
    )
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
        if item not in kept and not isinstance(item.command, YesOrNo)
    )
    return replace(reading, understood=kept, unread=(*proposed, *reading.unread))
