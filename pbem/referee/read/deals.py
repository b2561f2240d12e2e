"""Finds in a private message the orders that would make it true: "te paso las coordenadas"."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.contract import Order, Seat
from pbem.orders.commands import Message
from pbem.orders.problems import Conditional, OnlySaid
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, read_words
from pbem.referee.submission import Submission

_MOST_LINES = 20


def with_deals(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Add to a reading, as proposals, what its messages promise and its orders do not give."""
    if mail.seat not in match.referee.players or match.stage.over:
        return reading
    given = [item.command for item in reading.understood]
    given += [command for line in reading.unread for command in line.proposed]
    deals = []
    for item in reading.understood:
        seat = _addressee(mail, item)
        for line in _promised(match, mail, item, seat) if seat in match.referee.players else ():
            if line.proposed[0] not in given:
                given += line.proposed
                deals.append(line)
    return replace(reading, unread=(*reading.unread, *deals))


def _addressee(mail: Submission, item: Understood) -> Seat:
    """The one reader of a message, if he and its writer know who each other are."""
    thread = mail.reply_context.thread
    if not isinstance(item.command, Message) or item.command.anonymous:
        return ""
    if item.rows or thread is None:
        return item.command.to or ""
    return "" if thread.hidden or thread.masked or mail.to_table else thread.seat


def _promised(match: Match, mail: Submission, item: Understood, seat: Seat) -> Iterator[Unread]:
    # In "dile que le cambio…", the reader is spoken of.
    pronouns = ("TO_HIM",) if item.rows and ":" not in item.typed else ("TO_YOU",)
    for line in [each for each in item.prose if each.text and not each.suspect][:_MOST_LINES]:
        gist = gist_of(match, mail.seat, line.text)
        if not gist.has(*pronouns):
            continue
        found = read_words(match, mail.seat, [gist.addressed_to(seat, pronouns)])
        # What he promises on a condition is still being bargained over.
        likely = (each for each in found.unread if not isinstance(each.problem, Conditional))
        commands = [each.command for each in found.understood]
        for order in (*commands, *(command for each in likely for command in each.proposed)):
            if not isinstance(order, Order) or seat not in match.line(order):
                continue
            if not match.refusal_of(mail.seat, order):
                problem = OnlySaid(seat=seat)
                yield Unread(
                    rows=(line.row,), typed=line.text, problem=problem, proposed=(order,), adds=True
                )
