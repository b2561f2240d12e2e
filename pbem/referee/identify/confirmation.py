"""Holds a mail that does not prove its seat, and asks that seat whether he wrote it."""

from datetime import datetime

from pbem.games.contract import MASTER, Seat
from pbem.mail.reading import Letter
from pbem.referee import allowances, restored, roster
from pbem.referee.command_kinds import is_master_command
from pbem.referee.facts.mails import ConfirmationRequest
from pbem.referee.identify.sender import SeatClaim, answers_a_lost_mail
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.read.mail_text import read
from pbem.referee.relays import without_keys
from pbem.referee.stored.reply_context import DidYouWrite
from pbem.store.tables import InboxRow

_SHOWN_LINES = 60
_SHOWN_CHARACTERS = 500


def seat_meant(match: Match, claim: SeatClaim, letter: Letter) -> Seat:
    """The claimed seat, or the master's if he sends a master's command with no key."""
    if claim.key or letter.sender not in match.seat(MASTER).addresses:
        return claim.seat
    reading = read(match, MASTER, letter.lines)
    return MASTER if any(map(is_master_command, reading.understood)) else claim.seat


def hold(match: Match, claim: SeatClaim, row: InboxRow, letter: Letter) -> None:
    assert row.id is not None
    seat_state = match.seat(claim.seat)
    seat_state.hold_mail(row.id, match.stage.turn)
    restored_at = _restore_to_blame(match, claim, row, letter)
    # All that is read again after a restore is asked about, since there is only so much of it.
    read_again = restored_at is not None and row.arrived <= restored_at
    left = 1 if read_again else allowances.spend(match, claim.seat, "confirmation")
    if left < 0:
        return
    if restored_at:
        restored.await_proof(match, claim.seat, row, restored_at)
    attached = (line for each in letter.attachments for line in each.lines)
    lines = [line.text for line in (*letter.lines, *attached) if line.text]
    known = letter.sender in seat_state.addresses
    # A sender that failed DMARC is not shown to be the address that it gives.
    adds_sender = not (
        known
        or letter.verdict == "fail"
        or roster.check_own_address(match, claim.seat, letter.sender)
    )
    request = ConfirmationRequest(
        sender=letter.sender,
        subject=without_keys(letter.subject)[:_SHOWN_CHARACTERS],
        arrived=row.arrived,
        lines=[without_keys(line)[:_SHOWN_CHARACTERS] for line in lines[:_SHOWN_LINES]],
        files=[each.filename for each in letter.attachments],
        cut_short=len(lines) > _SHOWN_LINES or any(len(s) > _SHOWN_CHARACTERS for s in lines),
        commands=_commands(match, claim.seat, letter) if not claim.choices else (),
        matches=claim.choices,
        last=left == 0,
        adds_sender=adds_sender,
    )
    question = DidYouWrite(
        mail=row.id,
        ticket=claim.reply_context,
        matches=claim.choices,
        new_address=letter.sender if adds_sender else "",
    )
    match.send(
        OutgoingMail(
            claim.seat,
            request,
            address=letter.sender if known else "",
            parents=(letter.message_id,) if known and letter.message_id else None,
            question=question,
        )
    )


def _restore_to_blame(
    match: Match, claim: SeatClaim, row: InboxRow, letter: Letter
) -> datetime | None:
    """The time of the restore that lost this mail's key, if that is all that is wrong with it."""
    own = letter.sender in match.seat(claim.seat).addresses and letter.verdict != "fail"
    if own and answers_a_lost_mail(match.session, claim, letter):
        return restored.restore_behind(match.session, row.arrived)
    return None


def _commands(match: Match, seat: Seat, letter: Letter) -> list[str]:
    """Every command that a yes would obey, so that none can hide below the lines shown."""
    attached = (line for each in letter.attachments for line in each.lines)
    reading = read(match, seat, (*letter.lines, *attached))
    return [match.line(item.command)[:_SHOWN_CHARACTERS] for item in reading.understood]
