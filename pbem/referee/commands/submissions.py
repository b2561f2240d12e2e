"""Makes a seat's submission out of a mail, a held mail or a line typed at the console."""

import re
from dataclasses import replace
from datetime import datetime

from pbem.games.contract import Seat
from pbem.mail.addresses import split_tag
from pbem.mail.reading import Letter, read_letter
from pbem.referee.commands.answer import Submission
from pbem.referee.documents.tickets import KEY, DidYouWrite, Ticket
from pbem.referee.match import Match
from pbem.store.tables import Fate, InboxRow, KeyRow

_MOST_REFERENCES = 10


def present(match: Match, seat: Seat) -> Ticket:
    """What a mail with no key answers."""
    generation = match.chair(seat).generation
    return Ticket(generation=generation, turn=match.stage.turn, epoch=match.table.epoch)


def from_letter(
    match: Match, seat: Seat, letter: Letter, arrived: datetime, ticket: Ticket
) -> Submission:
    own = match.house.address
    # None of our own subjects marks a story, so what is left of one can be read like any other.
    tag = rf"(?:^(?:\w{{1,4}} ?: *)+)?\[{re.escape(match.name)}\]"
    subject = re.sub(tag, "", letter.subject, flags=re.IGNORECASE)
    known = letter.sender in match.chair(seat).addresses
    return Submission(
        seat=seat,
        lines=letter.lines,
        arrived=arrived,
        ticket=ticket,
        subject=KEY.sub("", subject).strip(),
        attachments=letter.attachments,
        sender=letter.sender if known else "",
        parents=tuple(filter(None, (letter.message_id, *letter.parents[:_MOST_REFERENCES])))
        if known
        else (),
        copied_to=[to for to in letter.recipients if own not in (to, split_tag(to)[0])],
        letter=letter,
    )


def from_console(match: Match, seat: Seat, letter: Letter) -> Submission:
    """It replies to the last question that the seat was asked, if he has said nothing since."""
    key, ticket = match.chair(seat).asked, present(match, seat)
    if key and (row := match.session.get(KeyRow, key)):
        asked = Ticket.model_validate_json(row.ticket)
        ticket = ticket.model_copy(update={"question": asked.question})
    return replace(from_letter(match, seat, letter, match.now, ticket), key=key, copied_to=())


def take_held(match: Match, seat: Seat, number: int, fate: Fate) -> tuple[InboxRow, Letter] | None:
    """A held mail, unless it was settled before."""
    row = match.session.get(InboxRow, number)
    if match.chair(seat).held == number:
        match.chair(seat).held = None
    if row is None or row.fate != Fate.HELD:
        return None
    row.fate, row.match, row.seat = fate, match.name, seat
    return row, read_letter(row.raw, match.house.limits.reading)


def from_held(match: Match, seat: Seat, question: DidYouWrite) -> Submission | None:
    held = take_held(match, seat, question.mail, Fate.HANDLED)
    if held is None:
        return None
    row, letter = held
    ticket = question.ticket or unkeyed(match, seat, row.arrived)
    return replace(from_letter(match, seat, letter, row.arrived, ticket), confirmed=True)


def unkeyed(match: Match, seat: Seat, arrived: datetime) -> Ticket:
    """A mail with no key answers whatever was open when it arrived."""
    ticket, table = present(match, seat), match.table
    # A mailbox's times are whole seconds.
    if arrived < table.stage_since.replace(microsecond=0):
        ticket = ticket.model_copy(update={"epoch": ticket.epoch - 1})
    if arrived < table.turn_since.replace(microsecond=0) and ticket.turn > 0:
        ticket = ticket.model_copy(update={"turn": ticket.turn - 1})
    return ticket


def peek_held(match: Match, seat: Seat) -> Submission | None:
    """His last held mail, unless newer orders overtook it."""
    chair = match.chair(seat)
    row = match.session.get(InboxRow, chair.held) if chair.held else None
    if row is None or (chair.ordered_at and chair.ordered_at > row.arrived):
        return None
    letter = read_letter(row.raw, match.house.limits.reading)
    return from_letter(match, seat, letter, row.arrived, present(match, seat))
