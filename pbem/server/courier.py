"""Sends the outbox. A mail is marked only after it went, so a crash resends it and loses none."""

import logging
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from datetime import datetime, timedelta
from functools import partial

from pbem.mail.compose import with_stored_files
from pbem.mail.errors import (
    Blocked,
    Deferred,
    LoginRefused,
    Rejected,
    TooLarge,
    Unavailable,
    Unconfirmed,
)
from pbem.mail.handover import Handover
from pbem.mail.sending import MaildirSender, Sender, SmtpSender
from pbem.referee.attachments import RELAY_BYTES
from pbem.referee.blocks import keep_blocked
from pbem.referee.bounces import note_delayed, note_undelivered
from pbem.referee.match import Match
from pbem.referee.oversize import drop_files
from pbem.server import pace, refusals
from pbem.server.errors import describe
from pbem.server.home import Clock, Home
from pbem.server.layout import MAILDIR
from pbem.store import contents, marks, outbox
from pbem.store.tables import Delivery, OutboxRow

log = logging.getLogger(__name__)

# How long a silent SMTP server is waited for: as a rule, and when a person or an MTA waits too.
PATIENT_SECONDS, HURRIED_SECONDS = 60.0, 10.0

_MOST_CONNECTIONS = 6
_GLANCE_SECONDS = 0.1
_FIRST_WAIT = timedelta(seconds=5)
# A mail that was put off so many times has waited for over 40 minutes.
_WORRYING_ATTEMPTS = 10
# Both must pass, or an outage would use up a mail's time before its first try.
_GIVE_UP, _FEWEST_ATTEMPTS = timedelta(days=5), 24
# A mail that the server took without a word has most likely gone, so it gets one more copy.
_MOST_UNCONFIRMED, _UNCONFIRMED_WAIT = 2, timedelta(minutes=10)


def sender_for(home: Home, timeout: float = PATIENT_SECONDS) -> Sender:
    smtp = home.config.smtp
    if smtp is None:
        return MaildirSender(home.path / MAILDIR)
    login = smtp.login if smtp.endpoint.user else None
    return SmtpSender(
        smtp.endpoint, login, local_hostname=home.server_settings.domain, timeout=timeout
    )


class Courier:
    """Sends one mail at a time. One that hangs keeps its connection, and the rest get another."""

    def __init__(self, home: Home, timeout: float = PATIENT_SECONDS) -> None:
        self._home, self._timeout = home, timeout
        self._spare: Sender | None = None
        self._under_way: dict[Handover, OutboxRow] = {}
        self._claim = ExitStack()
        self._last_write_worked = False
        self._most_bytes: int | None = None
        self._noted_size: int | None = None

    def close(self) -> None:
        """Wait for the mails under way and record them, or they would be sent again."""
        with self._claim:
            for handover, mail in list(self._under_way.items()):
                with suppress(Unavailable):
                    self._record(handover, mail.due)
        self._set_spare(None)

    def send_due(self, clock: Clock, stopped: Callable[[], bool]) -> None:
        """Send all that may go now. Raises `Unavailable` or `Rejected` if sending is failing."""
        try:
            while not stopped() and self._send_next(clock()):
                pass
            refusals.check(self._home, clock())
        except Unavailable as error:
            with self._home.database.transaction() as session:
                outbox.note_stoppage(session, describe(error))
            raise

    def _send_next(self, now: datetime) -> bool:
        """Start one mail, and record those that have ended. False if there is nothing to do."""
        if not self._under_way:
            self._claim.enter_context(self._home.database.sending())
        try:
            if mail := self._next_mail(now):
                self._start(mail, now)
            elif self._under_way:
                time.sleep(_GLANCE_SECONDS)
            else:
                return False
            for handover in [each for each in self._under_way if each.done]:
                self._record(handover, now)
            return True
        finally:
            # Another process would send again a mail that is under way, so the claim outlasts it.
            if not self._under_way:
                self._claim.close()

    def _next_mail(self, now: datetime) -> OutboxRow | None:
        recipients = [mail.recipient for mail in self._under_way.values()]
        if len(recipients) >= _MOST_CONNECTIONS:
            return None
        with self._home.database.reading() as session:
            return pace.next_allowed(session, self._home.config.smtp, now, recipients)

    def _start(self, mail: OutboxRow, now: datetime) -> None:
        home, mail.due = self._home, now
        # A database that takes no writes must stop the mail here, or it would go out for ever.
        if not self._last_write_worked:
            self._save(mail, tried=False)
        try:
            with home.database.reading() as session:
                raw = with_stored_files(mail.raw, partial(contents.read, session))
        except Exception as error:
            # Its files may be missing, or too large for the memory that is left.
            _note_failure(mail, error, now)
            self._settle(mail, now)
            return
        sender, self._spare = self._spare or sender_for(home, self._timeout), None
        handover = Handover(sender, home.config.address, mail.recipient, raw)
        self._under_way[handover] = mail
        handover.wait_unless_it_hangs()

    def _record(self, handover: Handover, now: datetime) -> None:
        mail = self._under_way.pop(handover)
        self._note_outcome(handover, mail, now)
        self._settle(mail, now)

    def _settle(self, mail: OutboxRow, now: datetime) -> None:
        """Store the outcome of a try, and tell the mail's match if it matters there."""
        if not self._save(mail):
            return
        level = logging.WARNING if mail.note else logging.INFO
        outcome = mail.note or mail.recipient
        log.log(level, "outgoing mail %s %s: %s", mail.id, mail.delivery, outcome)
        if mail.delivery == Delivery.FAILED:
            _in_its_match(self._home, mail, now, partial(note_undelivered, mail=mail))
        elif mail.delivery == Delivery.PENDING and mail.attempts == _WORRYING_ATTEMPTS:
            _in_its_match(self._home, mail, now, partial(note_delayed, mail=mail))

    def _note_outcome(self, handover: Handover, mail: OutboxRow, now: datetime) -> None:
        """Set in a mail what became of it. Raises `Unavailable` if it is not to blame."""
        home = self._home
        try:
            handover.finish()
        except TooLarge as error:
            if _in_its_match(home, mail, now, partial(drop_files, number=mail.id or 0)):
                mail.note = f"{describe(error)}; it will go without its files"
            else:
                _note_failure(mail, error, now)
        except (Rejected, Deferred) as error:
            _note_failure(mail, error, now)
        except Unconfirmed as error:
            _note_unconfirmed(mail, error, now)
        except Blocked as error:
            with home.database.transaction() as session:
                keep_blocked(session, mail, describe(error), now)
        except LoginRefused as error:
            with home.database.transaction() as session:
                marks.put(session, pace.LOGIN_REFUSED, now, describe(error))
            raise
        except Unavailable as error:
            if not error.midway or not self._is_to_blame(mail):
                raise
            _note_failure(mail, error, now)
        except Exception as error:
            # A bug that this mail alone runs into must not keep it first in the queue.
            _note_failure(mail, error, now)
        else:
            mail.delivery, mail.note = Delivery.SENT, ""
        finally:
            self._most_bytes = handover.sender.most_bytes
            self._set_spare(handover.sender)

    def _set_spare(self, sender: Sender | None) -> None:
        if self._spare:
            self._spare.close()
        self._spare = sender

    def _is_to_blame(self, mail: OutboxRow) -> bool:
        """Whether the server broke off because of this mail: it has taken later ones since."""
        with self._home.database.reading() as session:
            if mail.attempts and outbox.overtaken(session, mail):
                return True
        self._save(mail)
        return False

    def _save(self, mail: OutboxRow, *, tried: bool = True) -> bool:
        """Store what became of a mail. False if its bounce was quicker, and has settled that."""
        self._last_write_worked, size = False, self._most_bytes
        with self._home.database.transaction(shared=True) as session:
            saved = outbox.note_attempt(session, mail, tried=tried)
            # The referee fits later mails to it.
            if size not in (None, self._noted_size):
                marks.put(session, RELAY_BYTES, mail.due, str(size))
        self._last_write_worked, self._noted_size = True, size
        return saved


def send_all(
    home: Home,
    now: datetime,
    timeout: float = PATIENT_SECONDS,
    stopped: Callable[[], bool] = lambda: False,
) -> None:
    with closing(Courier(home, timeout)) as courier:
        courier.send_due(lambda: now, stopped)


def _note_failure(mail: OutboxRow, error: Exception, now: datetime) -> None:
    mail.note = describe(error)
    hopeless = now - mail.queued > _GIVE_UP and mail.attempts >= _FEWEST_ATTEMPTS
    if isinstance(error, Rejected) or hopeless:
        mail.delivery = Delivery.FAILED
    else:
        mail.due = now + min(_FIRST_WAIT * 2 ** min(mail.attempts, 12), outbox.LONGEST_WAIT)


def _note_unconfirmed(mail: OutboxRow, error: Unconfirmed, now: datetime) -> None:
    mail.unconfirmed, mail.note = mail.unconfirmed + 1, describe(error)
    if mail.unconfirmed >= _MOST_UNCONFIRMED:
        mail.delivery = Delivery.FAILED
    else:
        mail.due = now + _UNCONFIRMED_WAIT


def _in_its_match(
    home: Home, mail: OutboxRow, now: datetime, act: Callable[[Match], bool | None]
) -> bool | None:
    """Act on a mail's match, if it has one. A broken one is only logged, so sending goes on."""
    if not mail.match:
        return None
    try:
        with home.database.transaction() as session:
            return act(Match.load(session, home.server_settings, mail.match, now))
    except Exception as error:
        log.error("could not tell %s of mail %s: %s", mail.match, mail.id, describe(error))
        return None
