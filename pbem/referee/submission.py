"""A mail that is known to be a seat's, made from a letter, a held mail or the console."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from pbem.games.contract import Seat
from pbem.mail.addresses import split_tag
from pbem.mail.reading import Attachment, Letter, Line, read_letter
from pbem.mail.reading.contact_card import without_contact_card
from pbem.referee import roster
from pbem.referee.keys import context_of
from pbem.referee.match import Match
from pbem.referee.sent_mail import against_sent_mail
from pbem.referee.stored.reply_context import KEY, DidYouWrite, ReplyContext
from pbem.store.tables import Fate, InboxRow, KeyRow

_MOST_REFERENCES = 10


@dataclass(frozen=True, kw_only=True)
class Submission:
    """What a seat sent, once it is known to be his."""

    seat: Seat
    lines: Sequence[Line]
    arrived: datetime
    reply_context: ReplyContext
    key: str | None = None
    # It proved who wrote with more than its sender's domain, as a master's command must.
    keyed: bool = True
    # It was held or set aside, and other mail may have overtaken it.
    delayed: bool = False
    # It was typed at the console.
    by_host: bool = False
    subject: str = ""
    attachments: Sequence[Attachment] = ()
    # The names of its files that are neither read nor passed on, such as attached mails.
    unopened: tuple[str, ...] = ()
    # The names of its documents that hold orders, whose text is now among its lines.
    read_as_text: tuple[str, ...] = ()
    sender: str = ""
    parents: tuple[str, ...] = ()
    # Who else got it.
    copied_to: Sequence[str] = ()
    # It is a reply to all, which has the table's address among its recipients.
    to_table: bool = False
    # It answers a private message, and its author gets none of it.
    kept_from_author: bool = False
    # The held texts that its writer no longer wants sent as they were.
    withdrawn_texts: tuple[int, ...] = ()
    # The mail itself, for what was cut from it.
    letter: Letter | None = None


def current_context(match: Match, seat: Seat) -> ReplyContext:
    """The context of a reply to a mail that was sent just now."""
    generation = match.seat(seat).generation
    return ReplyContext(generation=generation, turn=match.stage.turn, epoch=match.referee.epoch)


def from_letter(
    match: Match, seat: Seat, letter: Letter, arrived: datetime, context: ReplyContext
) -> Submission:
    letter = without_contact_card(against_sent_mail(match, seat, letter))
    own = match.server.address
    # None of our own subjects marks a story, so what is left of one can be read like any other.
    tag = rf"(?:^(?:\w{{1,4}} ?: *)+)?\[{re.escape(match.name)}\]"
    subject = re.sub(tag, "", letter.subject, flags=re.IGNORECASE)
    known = letter.sender in match.seat(seat).addresses
    return Submission(
        seat=seat,
        lines=letter.lines,
        arrived=arrived,
        reply_context=context,
        subject=KEY.sub("", subject).strip(),
        attachments=letter.attachments,
        unopened=letter.left_out,
        sender=letter.sender if known else "",
        parents=tuple(filter(None, (letter.message_id, *letter.parents[:_MOST_REFERENCES])))
        if known
        else (),
        copied_to=[to for to in letter.recipients if own not in (to, split_tag(to)[0])],
        to_table=match.server.table_address in letter.recipients,
        letter=letter,
    )


def from_console(match: Match, seat: Seat, letter: Letter) -> Submission:
    """Typed text, as a reply to the seat's last question if he has said nothing since."""
    key, context = match.seat(seat).asked, current_context(match, seat)
    if key and (row := match.session.get(KeyRow, key)):
        asked = context_of(row)
        context = context.model_copy(update={"question": asked.question})
    mail = from_letter(match, seat, letter, match.now, context)
    return replace(mail, key=key, copied_to=(), by_host=True)


def take_held(match: Match, seat: Seat, number: int, fate: Fate) -> tuple[InboxRow, Letter] | None:
    """Give a held mail its fate and return it, or None if it already had one."""
    row = match.session.get(InboxRow, number)
    if match.seat(seat).held == number:
        match.seat(seat).forget_held_mail()
    if row is None or row.fate != Fate.HELD:
        return None
    row.fate, row.match, row.seat = fate, match.name, seat
    return row, letter_of(match, row)


def letter_of(match: Match, held: InboxRow) -> Letter:
    """A held mail, with its sender spelt as he was recognised."""
    return replace(read_letter(held.raw, match.server.limits.reading), sender=held.sender)


def from_held(match: Match, seat: Seat, question: DidYouWrite) -> Submission | None:
    """Accept a held mail that its seat has confirmed, and with it the address that it came from."""
    held = take_held(match, seat, question.mail, Fate.HANDLED)
    if held is None:
        return None
    row, letter = held
    if question.new_address and not roster.check_own_address(match, seat, question.new_address):
        match.referee.add_address(seat, question.new_address, moving=False)
    context = question.ticket or context_on_arrival(match, seat, row.arrived)
    return replace(from_letter(match, seat, letter, row.arrived, context), delayed=True)


def context_on_arrival(match: Match, seat: Seat, arrived: datetime) -> ReplyContext:
    """The context of a mail with no key: the stage and turn that were open when it arrived."""
    context, referee = current_context(match, seat), match.referee
    # A mailbox's times are whole seconds.
    if arrived < referee.stage_since.replace(microsecond=0):
        context = context.model_copy(update={"epoch": context.epoch - 1})
    if arrived < referee.turn_since.replace(microsecond=0) and context.turn > 0:
        context = context.model_copy(update={"turn": context.turn - 1})
    return context


def peek_held(match: Match, seat: Seat) -> Submission | None:
    """A seat's last held mail, which stays held. None if newer orders overtook it."""
    seat_state = match.seat(seat)
    row = match.session.get(InboxRow, seat_state.held) if seat_state.held else None
    if row is None or (seat_state.ordered_at and seat_state.ordered_at > row.arrived):
        return None
    letter = letter_of(match, row)
    return from_letter(match, seat, letter, row.arrived, current_context(match, seat))
