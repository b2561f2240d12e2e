"""Reads the master's wish to hurry those who are awaited, as a message to each of them."""

from dataclasses import replace

from pbem.orders.commands import Message, ProseLine
from pbem.orders.reading import Reading, Understood
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of
from pbem.referee.submission import Submission

_MOST_LINES = 20


def with_nudges(match: Match, mail: Submission, reading: Reading) -> Reading:
    if not match.referee.has_master_powers(mail.seat) or mail.reply_context.thread:
        return reading
    used = {
        row for item in reading.understood for row in (*item.rows, *(n.row for n in item.prose))
    }
    awaited = [seat for seat in match.silent if seat not in (mail.seat, *match.referee.bots)]
    for row, line in enumerate(mail.lines[:_MOST_LINES]):
        gist = gist_of(match, mail.seat, line.text)
        # After a colon come words of his own, which a reminder would leave out.
        if row in used or not awaited or not gist.has("THE_AWAITED") or gist.has("COLON", "LATER"):
            continue
        if gist.opens_with("NUDGE"):
            return replace(
                reading,
                understood=(*reading.understood, *(_nudge(match, mail, row, s) for s in awaited)),
                unread=tuple(
                    each for each in reading.unread if each.rows != (row,) or each.proposed
                ),
                chat=tuple(
                    each
                    for each in reading.chat
                    if not gist_of(match, mail.seat, each).has("NUDGE")
                ),
            )
    return reading


def _nudge(match: Match, mail: Submission, row: int, seat: str) -> Understood:
    text = match.edition_for(seat).language.sentence("nudge")
    message, typed = Message(to=seat, text=text), mail.lines[row].text
    return Understood(command=message, rows=(row,), typed=typed, prose=(ProseLine(row, text),))
