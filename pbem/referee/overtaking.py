"""Keeps an older mail from undoing what a newer one said, by whatever way it came late."""

from pbem.games.contract import Seat
from pbem.referee.match import Match
from pbem.referee.stored.mail_marks import MailTimes
from pbem.referee.submission import Submission

# What a mail can have the last word on. A seat's own commands go by their tags.
ORDERS, LATE_ORDERS, READINESS, RULINGS = "orders", "late orders", "readiness", "rulings"


def is_overtaken(match: Match, mail: Submission, subject: str) -> bool:
    """Whether a newer mail of the same person has been obeyed on a subject."""
    last = match.seat(_person(match, mail)).last_words.get(subject)
    # A time in the future shows that our own clock has gone back.
    if last is None or last.handled > match.now:
        return False
    # An answer to a mail that we sent since is the newer, whatever the clocks say.
    if (sent := mail.reply_context.sent) and sent >= last.handled:
        return False
    # A mailbox's times and a mail's date are whole seconds.
    arrived, written = last.arrived.replace(microsecond=0), mail.letter and mail.letter.date
    if mail.arrived < arrived:
        return True
    if not written:
        return False
    if last.written:
        return written < last.written
    # Against our own clock, a date from before the turn shows only that his is wrong.
    return match.referee.turn_since <= written < arrived


def note_obeyed(match: Match, mail: Submission, subject: str) -> None:
    written = mail.letter.date if mail.letter else None
    times = MailTimes(written=written, arrived=mail.arrived, handled=match.now)
    match.seat(_person(match, mail)).note_last_word(subject, times)


def _person(match: Match, mail: Submission) -> Seat:
    return match.referee.ruler_of(mail.seat)
