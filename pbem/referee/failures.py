"""Tells people when the server failed: a mail that was set aside, or a fault."""

from datetime import datetime

from sqlmodel import Session

from pbem.games.contract import MASTER
from pbem.mail.reading import ReadLimits, read_letter
from pbem.mail.reading.mime import split_mail
from pbem.referee.commit.rendering import queue_mails
from pbem.referee.facts.mails import Alert, SetAside
from pbem.referee.identify import sender
from pbem.referee.match import Match
from pbem.referee.operator_mail import mail_operator
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.relays import without_keys
from pbem.referee.server_settings import ServerSettings
from pbem.store import matches
from pbem.store.tables import Fate, InboxRow


def apologise(session: Session, server: ServerSettings, row: InboxRow, now: datetime) -> None:
    """Tell a seat that his mail was set aside. It touches no rule, since one may be at fault."""
    headers = row.raw[: split_mail(row.raw)[1]]
    letter = read_letter(headers, ReadLimits(), "" if row.direct else server.trusted_host)
    letter = sender.with_known_sender(session, letter)
    claim = sender.claim_of(session, letter) if letter.kind == "letter" else None
    row.sender = letter.sender
    if claim:
        row.match, row.seat = claim.match, claim.seat
        match = Match.load(session, server, claim.match, now)
        if sender.may_refuse(match, claim.seat, sender.proof_of(match, claim, letter), row.arrived):
            parents = (letter.message_id,) if letter.message_id else ()
            match.send(
                OutgoingMail(claim.seat, SetAside(without_keys(letter.subject)), parents=parents)
            )
            queue_mails(match)
        match.store_referee_state()


def requeue(session: Session, server: ServerSettings, row: InboxRow, now: datetime) -> None:
    """Give a mail that failed another turn at once. It keeps its time of arrival."""
    # Only a mail that did not raise has a fingerprint: it was over its seat's mails for an hour.
    if row.fingerprint and row.match and row.seat:
        match = Match.load(session, server, row.match, now)
        match.seat(row.seat).renew("mail")
        match.store_referee_state()
    row.fate, row.note, row.tries, row.retry_at = Fate.QUEUED, "", 0, None


def alert(
    session: Session, server: ServerSettings, detail: str, now: datetime, match: str | None = None
) -> None:
    """Report a fault to the operator, or else to the master of `match` or of every running one."""
    if server.operator:
        mail_operator(session, server, detail, now)
        return
    told: set[str] = set()
    for name in [match] if match else matches.names(session, running=True):
        running = Match.load(session, server, name, now)
        if (address := running.seat(MASTER).addresses[0]) not in told:
            told.add(address)
            running.send(OutgoingMail(MASTER, Alert(detail), essential=True))
            queue_mails(running)
