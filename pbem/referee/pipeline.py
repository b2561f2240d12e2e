"""The way of a mail, from top to bottom: identify, read, decide, apply, answer."""

from dataclasses import replace
from datetime import datetime

from sqlmodel import Session

from pbem.games.contract import Query
from pbem.mail.reading import read_letter
from pbem.orders.club import ClubCommand
from pbem.orders.reading import Reading
from pbem.referee.answer.left_out import left_out
from pbem.referee.answer.receipt import receipt_mails
from pbem.referee.apply.answers import answer_questions
from pbem.referee.apply.asking_again import left_unanswered
from pbem.referee.apply.follow_up import follow_up
from pbem.referee.apply.orders import apply_turn_commands
from pbem.referee.apply.proposal import offers_in, propose, with_dependents_proposed
from pbem.referee.apply.prose import carrier_of_files, relay_prose, reports_without_result
from pbem.referee.apply.queries import answer_queries
from pbem.referee.apply.replies import settle_question, use_up_question
from pbem.referee.apply.seats import apply_seat_commands, revoke_leaked_key
from pbem.referee.club.from_a_seat import apply_club_commands
from pbem.referee.command_kinds import SeatCommand, TurnCommand, is_master_command
from pbem.referee.commit.rendering import QueuedMail
from pbem.referee.commit.transaction import commit
from pbem.referee.decide import Decision, decide
from pbem.referee.facts.receipt import Result
from pbem.referee.identify.checks import Accepted, IncomingMail, identify
from pbem.referee.identify.sender import with_known_sender
from pbem.referee.master.asides import with_asides_apart
from pbem.referee.master.batch import run_master_commands
from pbem.referee.match import Match
from pbem.referee.read.add_or_replace import with_list_kept
from pbem.referee.read.addressee import read_for_its_addressee
from pbem.referee.read.amendments import with_deadline_corrected, with_orders_amended
from pbem.referee.read.appeals import with_appeal
from pbem.referee.read.asides import without_manners
from pbem.referee.read.deals import with_deals
from pbem.referee.read.missing_parts import only_settles
from pbem.referee.read.nudges import with_nudges
from pbem.referee.read.once_more import with_orders_retried
from pbem.referee.read.open_questions import open_questions, with_its_question
from pbem.referee.read.other_text import with_other_text
from pbem.referee.read.owed_story import with_owed_story
from pbem.referee.read.own_seat import in_the_seat_meant, with_rulings_proven
from pbem.referee.read.plain_rulings import with_orders_for_players, with_plain_rulings
from pbem.referee.read.question_lookup import AskedQuestion
from pbem.referee.read.questions import set_questions_apart
from pbem.referee.read.said_twice import with_doubts_lifted
from pbem.referee.read.second_thoughts import (
    with_afterwords,
    with_cancels_found,
    with_change_undone,
    with_order_removed,
    with_room_made,
)
from pbem.referee.read.short_replies import in_conversation
from pbem.referee.read.spreadsheets import with_spreadsheets_read
from pbem.referee.read.suggested_orders import with_suggested_orders
from pbem.referee.read.suggestions import renumber_cancels
from pbem.referee.read.swaps import with_swap
from pbem.referee.read.winmail import with_files_unpacked
from pbem.referee.read.wrong_guesses import without_wrong_guesses
from pbem.referee.server_settings import ServerSettings
from pbem.referee.submission import Submission
from pbem.store.tables import Fate, InboxRow

# Each takes a mail's reading, and gives it back with what the conversation adds to it.
_CHANGES = (
    with_change_undone,
    with_order_removed,
    with_orders_amended,
    with_deadline_corrected,
    without_wrong_guesses,
    with_cancels_found,
    with_suggested_orders,
)
_CLOSER_READINGS = (
    with_room_made,
    with_list_kept,
    with_afterwords,
    with_plain_rulings,
    with_orders_for_players,
    with_asides_apart,
    with_rulings_proven,
    with_nudges,
    with_deals,
    with_appeal,
    with_owed_story,
    without_manners,
)


def handle_mail(session: Session, server: ServerSettings, row: InboxRow, now: datetime) -> None:
    """Process one stored mail, and record its fate."""
    letter = read_letter(row.raw, server.limits.reading, "" if row.direct else server.trusted_host)
    letter = with_known_sender(session, letter)
    incoming = IncomingMail(session, server, row, letter, now, retried=row.seat is not None)
    verdict, reason = identify(incoming)  # 1. Identify
    if isinstance(verdict, Accepted):
        handle_submission(verdict.match, verdict.mail)
        verdict = Fate.HANDLED
    row.fate, row.sender, row.note = verdict, letter.sender, reason


def handle_submission(match: Match, mail: Submission) -> list[QueuedMail]:
    """Act on a seat's mail, answer it, and tell the others what follows from it."""
    results = act_on(match, mail)  # 2 to 4
    replies = [each for pair in results for each in receipt_mails(match, *pair)]  # 5. Answer
    return commit(match, replies, None if mail.by_host else mail.seat)


def act_on(match: Match, mail: Submission) -> list[tuple[Submission, Result]]:
    """Obey a mail and return its result, after that of any held mail which it confirms."""
    match.seat(mail.seat).note_mail(mail.sender, mail.reply_context.epoch if mail.keyed else None)
    mail, reading, questions = _read(match, mail)  # 2. Read
    decision = decide(match, mail, reading)  # 3. Decide
    use_up_question(match, mail, decision.reply, decision.taken, decision.commands)  # 4. Apply
    settled, held_mail = settle_question(match, mail, decision.reply, alone=decision.is_alone)
    earlier = act_on(match, held_mail) if held_mail else []
    result = decision.not_obeyed + settled
    if not match.seat(mail.seat).gone:
        waiting = open_questions(match, mail.seat)
        result = _apply(match, decision, result)
        result += answer_questions(match, mail, questions, result)
        result += follow_up(match, mail, result)
        result += left_unanswered(match, mail, waiting, result)
    return [
        *earlier,
        (mail, result + left_out(mail, result) + revoke_leaked_key(match, mail, result)),
    ]


def _read(match: Match, mail: Submission) -> tuple[Submission, Reading, list[AskedQuestion]]:
    """What a mail says, by itself and as a turn in a conversation."""
    mail = with_spreadsheets_read(match, with_files_unpacked(mail))
    mail = in_the_seat_meant(match, with_its_question(match, mail))
    mail, reading = with_other_text(match, *read_for_its_addressee(match, mail))
    by_itself, swapped = reading, with_swap(match, mail, reading)
    reading = with_orders_retried(match, mail, reading) if swapped is reading else swapped
    mail, reading = in_conversation(match, mail, reading)
    for step in _CHANGES:
        reading = step(match, mail, reading)
    reading = with_doubts_lifted(match, mail, reading, by_itself)
    questions: list[AskedQuestion] = []
    if not only_settles(mail, reading):
        reading, questions = set_questions_apart(match, mail, reading)
    for step in _CLOSER_READINGS:
        reading = step(match, mail, reading)
    return mail, reading, questions


def _apply(match: Match, decision: Decision, result: Result) -> Result:
    """Carry out a mail's commands kind by kind, and add what came of them to `result`."""
    mail, items = decision.mail, decision.commands
    before = [match.line(order) for order in match.plan(mail.seat)] if result.unread else []
    of_the_turn = [item for item in items if isinstance(item.command, TurnCommand)]
    result += apply_turn_commands(match, mail, of_the_turn, result.unread)
    renumbered = (renumber_cancels(match, mail, line, before) for line in result.unread)
    unread = tuple(filter(None, renumbered))
    result = with_dependents_proposed(match, mail, replace(result, unread=unread))
    if any(map(is_master_command, items)):
        ruled, items = run_master_commands(match, mail, items, result, decision.confirmed)
        result += ruled
    result += apply_seat_commands(
        match, mail, [item for item in items if isinstance(item.command, SeatCommand)]
    )
    result += apply_club_commands(
        match, mail, [item for item in items if isinstance(item.command, ClubCommand)]
    )
    items = [item for item in items if not isinstance(item.command, ClubCommand)]
    texts, offers = [*items, *reports_without_result(unread)], offers_in(mail, result)
    with_files = carrier_of_files(mail, texts, offers)
    result += relay_prose(match, mail, texts, with_files)
    # Which offers would work depends on what the rest of the mail has left him.
    result += propose(match, mail, result, offers, with_files)
    return result + answer_queries(
        match, mail, [item for item in items if isinstance(item.command, Query)]
    )
