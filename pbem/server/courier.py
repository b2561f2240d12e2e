"""Sends the outbox. A mail is marked only after it went, so a crash resends it and loses none."""

import logging
from collections.abc import Callable
from contextlib import closing
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import Session

from pbem.mail.compose import with_stored_files
from pbem.mail.errors import Deferred, Rejected, TooLarge, Unavailable
from pbem.mail.sending import MaildirSender, Sender, SmtpSender
from pbem.referee.attachments import RELAY_BYTES
from pbem.referee.bounces import note_bounce
from pbem.referee.match import Match
from pbem.referee.oversize import drop_files
from pbem.server import refusals
from pbem.server.errors import describe
from pbem.server.home import Home
from pbem.server.layout import MAILDIR
from pbem.store import contents, marks, outbox
from pbem.store.tables import Delivery, OutboxRow

log = logging.getLogger(__name__)

# How long a silent SMTP server is waited for: as a rule, and when a person or an MTA waits too.
PATIENT_SECONDS, HURRIED_SECONDS = 60.0, 10.0

_FIRST_WAIT = timedelta(seconds=5)
# Both must pass, or an outage would use up a mail's time before its first try.
_GIVE_UP, _FEWEST_ATTEMPTS = timedelta(days=5), 24


def sender_for(home: Home, timeout: float = PATIENT_SECONDS) -> Sender:
    smtp = home.config.smtp
    if smtp is None:
        return MaildirSender(home.path / MAILDIR)
    login = smtp.login if smtp.endpoint.user else None
    return SmtpSender(
        smtp.endpoint, login, local_hostname=home.server_settings.domain, timeout=timeout
    )


class Courier:
    def __init__(self, home: Home, timeout: float = PATIENT_SECONDS) -> None:
        self._home, self._sender = home, sender_for(home, timeout)
        self._last_write_worked = False
        self._noted_size: int | None = None

    def close(self) -> None:
        self._sender.close()

    def send_next(self, now: datetime) -> bool:
        """Send one mail. False if none is due. Raises `Unavailable` if none can go just now."""
        home = self._home
        with home.database.sending():
            with home.database.reading() as session:
                mail = next_allowed(session, home, now)
            if mail is None:
                return False
            mail.due = now
            # A database that takes no writes must stop the mail here, or it would go out for ever.
            if not self._last_write_worked:
                self._save(mail)
            self._attempt(mail, now)
            self._save(mail)
        level = logging.WARNING if mail.note else logging.INFO
        outcome = mail.note or mail.recipient
        log.log(level, "outgoing mail %s %s: %s", mail.id, mail.delivery, outcome)
        if mail.delivery == Delivery.FAILED:
            _note_bounce(home, mail, now)
        return True

    def _attempt(self, mail: OutboxRow, now: datetime) -> None:
        with self._home.database.reading() as session:
            raw = with_stored_files(mail.raw, partial(contents.read, session))
        try:
            self._sender.send(self._home.config.address, mail.recipient, raw)
        except TooLarge as error:
            if _dropped_files(self._home, mail, now):
                mail.note = f"{describe(error)}; it will go without its files"
            else:
                _note_failure(mail, error, now)
        except (Rejected, Deferred) as error:
            _note_failure(mail, error, now)
        except Unavailable as error:
            if not error.midway or not self._is_to_blame(mail):
                raise
            _note_failure(mail, error, now)
        else:
            mail.delivery, mail.note = Delivery.SENT, ""
        mail.attempts += 1

    def _is_to_blame(self, mail: OutboxRow) -> bool:
        """Whether the server broke off because of this mail: it has taken later ones since."""
        with self._home.database.reading() as session:
            if mail.attempts and outbox.overtaken(session, mail):
                return True
        mail.attempts += 1
        self._save(mail)
        return False

    def _save(self, mail: OutboxRow) -> None:
        self._last_write_worked, size = False, self._sender.most_bytes
        with self._home.database.transaction() as session:
            outbox.note_attempt(session, mail)
            # The referee fits later mails to it.
            if size not in (None, self._noted_size):
                marks.put(session, RELAY_BYTES, mail.due, str(size))
        self._last_write_worked, self._noted_size = True, size


def send_all(
    home: Home,
    now: datetime,
    timeout: float = PATIENT_SECONDS,
    stopped: Callable[[], bool] = lambda: False,
) -> None:
    with closing(Courier(home, timeout)) as courier:
        while not stopped() and courier.send_next(now):
            pass
    refusals.check(home)


def next_allowed(session: Session, home: Home, now: datetime) -> OutboxRow | None:
    """The next mail that is due, and that the daily quota lets go."""
    smtp, mail = home.config.smtp, outbox.next_due(session, now)
    if mail is None or smtp is None or smtp.daily_quota is None:
        return mail
    sent = outbox.sent_today(session, now)
    if smtp.allows(sent, essential=False):
        return mail
    mail = outbox.next_due(session, now, essential=True)
    if mail and not smtp.allows(sent, essential=True):
        raise Unavailable(
            f"the daily quota of {smtp.daily_quota} mails is spent, and reports are waiting:"
            " they go as it frees up, or raise smtp.daily_quota"
        )
    return mail


def _note_failure(mail: OutboxRow, error: Exception, now: datetime) -> None:
    mail.note = describe(error)
    hopeless = now - mail.queued > _GIVE_UP and mail.attempts >= _FEWEST_ATTEMPTS
    if isinstance(error, Rejected) or hopeless:
        mail.delivery = Delivery.FAILED
    else:
        mail.due = now + min(_FIRST_WAIT * 2 ** min(mail.attempts, 12), outbox.LONGEST_WAIT)


def _dropped_files(home: Home, mail: OutboxRow, now: datetime) -> bool:
    """Try to reduce a mail to its text. A broken match is only logged, so that sending goes on."""
    if not (mail.match and mail.id):
        return False
    try:
        with home.database.transaction() as session:
            return drop_files(Match.load(session, home.server_settings, mail.match, now), mail.id)
    except Exception as error:
        log.error("could not lighten a mail of %s: %s", mail.match, describe(error))
        return False


def _note_bounce(home: Home, mail: OutboxRow, now: datetime) -> None:
    """Tell a match of a refused mail. A broken match is only logged, so that sending goes on."""
    if not (mail.match and mail.seat):
        return
    try:
        with home.database.transaction() as session:
            note_bounce(Match.load(session, home.server_settings, mail.match, now), mail.seat)
    except Exception as error:
        log.error("could not tell %s of a bounce: %s", mail.match, describe(error))
