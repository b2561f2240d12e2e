"""Keeps a stage open for the mail that a restore left unproven, until its writers confirm it.

A reply to a mail that was sent after the backup carries a key that the restored home never issued.
"""

from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.games.contract import EVERYONE, Seat
from pbem.referee.facts.notices import ProofAwaited
from pbem.referee.facts.refusals import ProofStillAwaited
from pbem.referee.match import Match
from pbem.referee.stored.mail_marks import UnprovenMail
from pbem.store import inbox, marks
from pbem.store.tables import Fate, InboxRow

# The mark of the last restore.
RESTORED = "restored"
# Anybody can make up a key, so later than this an unknown one holds up nothing.
_TRUSTED_FOR = timedelta(days=14)
_WEEK = timedelta(days=7)


def restore_behind(session: Session, arrived: datetime) -> datetime | None:
    """When the home was restored, if that can explain an unknown key in a mail."""
    mark = marks.get(session, RESTORED)
    return mark.at if mark and arrived < mark.at + _TRUSTED_FOR else None


def await_proof(match: Match, seat: Seat, row: InboxRow, restored_at: datetime) -> None:
    assert row.id is not None
    # A mail is read again at the time of the restore or later, unless a rehearsal says otherwise.
    since = max(min(restored_at, match.now), row.arrived)
    mail = UnprovenMail(number=row.id, seat=seat, arrived=row.arrived, since=since)
    match.referee.set_unproven([*match.referee.unproven, mail])


def read_newcomers_again(match: Match) -> None:
    """Queue what an address wrote as a stranger, while the mail that seats it was unproven."""
    since = min((each.arrived for each in match.referee.unproven), default=None)
    if since and (added := match.referee.addresses() - match.stored_addresses):
        senders = {address for address, _ in added}
        inbox.queue_again(match.session, Fate.STRANGER, senders, since, match.name)


def forget_settled(match: Match) -> None:
    """Stop waiting for mail that was confirmed, disowned, admitted or replaced by new orders."""

    def is_open(mail: UnprovenMail) -> bool:
        seat_state = match.seat(mail.seat)
        replaced = seat_state.ordered_at and seat_state.ordered_at > mail.since
        held = match.session.get_one(InboxRow, mail.number).fate in (Fate.HELD, Fate.QUEUED)
        return held and not (replaced or seat_state.gone)

    match.referee.set_unproven(list(filter(is_open, match.referee.unproven)))


def awaited(match: Match) -> list[UnprovenMail]:
    """The unproven mail that came in time for the open stage, which therefore cannot close."""
    deadline = match.deadline
    return [each for each in match.referee.unproven if not deadline or each.arrived <= deadline]


def next_reminder(match: Match) -> datetime | None:
    """When to tell the table who is awaited: at once, and then weekly."""
    since = max((each.since for each in awaited(match)), default=None)
    if since is None:
        return None
    since, told_at = max(since, match.referee.stage_since), match.referee.unproven_told_at
    return told_at + _WEEK if told_at and told_at >= since else since


def remind(match: Match) -> None:
    match.tell(ProofAwaited(to=EVERYONE, seats=_seats(match)))
    match.referee.note_unproven_told(match.now)


def overrule(match: Match, arrived: datetime) -> ProofStillAwaited | None:
    """Let the master close the stage without that mail, unless he wrote before he was told."""
    mails, told_at = awaited(match), match.referee.unproven_told_at
    if mails and not (told_at and told_at.replace(microsecond=0) <= arrived):
        return ProofStillAwaited(seats=_seats(match))
    match.referee.set_unproven([each for each in match.referee.unproven if each not in mails])
    return None


def _seats(match: Match) -> tuple[Seat, ...]:
    return tuple(dict.fromkeys(each.seat for each in awaited(match)))
