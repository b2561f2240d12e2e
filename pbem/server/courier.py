"""Sends the outbox. A mail is marked only after it went, so a crash resends it and loses none."""

import logging
from contextlib import closing
from datetime import datetime, timedelta

from pbem.mail.errors import Deferred, Rejected
from pbem.mail.sending import MaildirSender, Sender, SmtpSender
from pbem.referee import trouble
from pbem.referee.match import Match
from pbem.server.home import Home
from pbem.store import outbox
from pbem.store.tables import Delivery, OutboxRow

log = logging.getLogger(__name__)

MAILDIR = "outbox"
_FIRST_WAIT = timedelta(seconds=5)
_GIVE_UP = timedelta(days=5)


def sender_for(home: Home) -> Sender:
    smtp = home.config.smtp
    if smtp is None:
        return MaildirSender(home.path / MAILDIR)
    login = smtp.login if smtp.endpoint.user else None
    return SmtpSender(smtp.endpoint, login, local_hostname=home.house.domain)


def send_next(home: Home, sender: Sender, now: datetime) -> bool:
    """False if nothing is due. Raises `Unavailable` when nothing can be sent just now."""
    with home.database.sending():
        with home.database.reading() as session:
            mail = outbox.next_due(session, now)
        if mail is None:
            return False
        mail.attempts += 1
        try:
            sender.send(home.config.address, mail.recipient, mail.raw)
        except (Rejected, Deferred) as error:
            _note_failure(mail, error, now)
        else:
            mail.delivery, mail.due, mail.note = Delivery.SENT, now, ""
        with home.database.transaction() as session:
            session.add(mail)
            if mail.delivery == Delivery.FAILED and mail.match and mail.seat:
                trouble.note_bounce(Match.load(session, home.house, mail.match, now), mail.seat)
    return True


def send_all(home: Home, now: datetime) -> None:
    with closing(sender_for(home)) as sender:
        while send_next(home, sender, now):
            pass


def _note_failure(mail: OutboxRow, error: Exception, now: datetime) -> None:
    mail.note = str(error)
    if isinstance(error, Rejected) or now - mail.queued > _GIVE_UP:
        mail.delivery, mail.due = Delivery.FAILED, now
    else:
        mail.due = now + min(_FIRST_WAIT * 2 ** min(mail.attempts - 1, 12), outbox.LONGEST_WAIT)
    log.warning("outgoing mail %s %s: %s", mail.id, mail.delivery, error)
