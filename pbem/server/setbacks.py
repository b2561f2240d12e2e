"""What becomes of a mail or an alarm that fails, so that it holds up its own match at most."""

import logging
from collections.abc import Callable, Iterator, Sequence
from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.referee import failures
from pbem.server.errors import describe
from pbem.server.home import Home
from pbem.store import inbox, marks
from pbem.store.database import database_failed
from pbem.store.queue import LONGEST_WAIT
from pbem.store.tables import Fate, InboxRow, MatchRow

log = logging.getLogger(__name__)

# Begins the name of the mark of a match whose alarm fails. It has a note once that was told.
STUCK = "stuck "
_FIRST_WAIT = timedelta(seconds=0.1)
_FRESH = timedelta(minutes=1)
_DAY = timedelta(days=1)
_WORRYING_TRIES = 3
# A mail is given up after a day, but not before these, or an outage would use up its time.
_FEWEST_TRIES = 24
_CUT_SHORT = "The server died while it handled this mail"


def may_have_failed(mail: InboxRow, now: datetime) -> bool:
    """Whether a mail has failed, or has waited so long that it may be killing the process."""
    return mail.tries > 0 or now - mail.arrived > _FRESH


def count_try(session: Session, home: Home, mail: InboxRow, now: datetime) -> None:
    """Put a mail off before it is tried, which then holds even if the process dies of it."""
    if mail.tries:
        mail.note = mail.note or _CUT_SHORT
    if mail.tries >= _FEWEST_TRIES and now - mail.arrived > _DAY:
        _set_aside(session, home, mail, now, mail.note)
        return
    if _needs_operator(home, mail, now) and marks.renew(session, f"failing {mail.id}", now, _DAY):
        _alert(session, home, _holding_up(mail), now, mail.lane)
    _put_off(mail, now)


def mail_failed(home: Home, number: int | None, now: datetime, error: Exception) -> None:
    """Set aside a mail that hit a bug. One that the database could not take is tried again."""
    why = describe(error)
    with home.database.transaction() as session:
        mail = session.get_one(InboxRow, number)
        if mail.fate != Fate.QUEUED:  # Another process got to it in between.
            return
        if not database_failed(error):
            _set_aside(session, home, mail, now, why)
            return
        log.warning("mail %s put off: %s", number, why)
        mail.note = why
        if not mail.tries:
            _put_off(mail, now)


def alarm_failed(home: Home, name: str, due: datetime, now: datetime, error: Exception) -> None:
    """Put off a match whose alarm failed: briefly at first, if the database was the cause."""
    detail = f"The match {name} could not move on: {describe(error)}. It is retried every hour."
    with home.database.transaction() as session:
        row, mark = session.get_one(MatchRow, name), marks.get(session, STUCK + name)
        if row.wake_at != due:  # Another process got to it in between.
            return
        since, told = (mark.at, mark.note) if mark else (now, "")
        passing = database_failed(error) and not _has_lasted(home, since, now)
        log.log(logging.WARNING if passing else logging.ERROR, "%s", detail)
        row.wake_at = now + (max(now - since, _FIRST_WAIT) if passing else LONGEST_WAIT)
        marks.put(session, STUCK + name, since, told if passing else detail)
        if not (passing or told):
            _alert(session, home, detail, now, name)


def forget_alarm(session: Session, name: str) -> None:
    """Note that a match has moved on."""
    marks.clear(session, STUCK + name)


def failing_mail(session: Session) -> Sequence[InboxRow]:
    """The mails that have failed and will be tried again."""
    return [mail for mail in inbox.listed(session, Fate.QUEUED) if mail.note]


def drop(session: Session, home: Home, mail: InboxRow, now: datetime) -> None:
    """Give up on a mail. The writer of one that was set aside has been told already."""
    if mail.fate == Fate.QUEUED:
        attempt(session, lambda: failures.apologise(session, home.server_settings, mail, now))
    mail.fate, mail.note = Fate.IGNORED, "Dropped by the operator."


def problems(session: Session, home: Home, now: datetime) -> Iterator[str]:
    """The matches and the mails that have failed for long enough to need the operator."""
    yield from (mark.note for mark in marks.starting(session, STUCK) if mark.note)
    for mail in failing_mail(session):
        if _needs_operator(home, mail, now):
            yield _holding_up(mail)


def attempt(session: Session, work: Callable[[], None]) -> None:
    """Do optional work, and only log its failure, since it may run into a broken match."""
    try:
        with session.begin_nested():
            work()
    except Exception as error:
        if database_failed(error):
            raise
        log.error("could not tell the match: %s", describe(error))


def _put_off(mail: InboxRow, now: datetime) -> None:
    mail.tries += 1
    mail.retry_at = now + min(_FIRST_WAIT * (1 << min(mail.tries, _FEWEST_TRIES)), LONGEST_WAIT)


def _has_lasted(home: Home, since: datetime, now: datetime) -> bool:
    return now - since >= timedelta(minutes=home.config.alert_minutes)


def _needs_operator(home: Home, mail: InboxRow, now: datetime) -> bool:
    return mail.tries >= _WORRYING_TRIES and _has_lasted(home, mail.arrived, now)


def _holding_up(mail: InboxRow) -> str:
    waiting = f", and the match {mail.lane} waits for it" if mail.lane else ""
    return (
        f"Mail {mail.id} keeps failing{waiting}: {mail.note}."
        f" `pbem retry --drop {mail.id}` gives up on it."
    )


def _set_aside(session: Session, home: Home, mail: InboxRow, now: datetime, why: str) -> None:
    log.error("mail %s set aside: %s", mail.id, why)
    mail.fate, mail.note = Fate.ASIDE, why
    attempt(session, lambda: failures.apologise(session, home.server_settings, mail, now))
    # Anybody may send such mails, and alerts draw on the part of the quota kept for reports.
    if marks.renew(session, f"aside {why}"[:200], now, _DAY):
        detail = f"Mail {mail.id} was set aside: {why}. `pbem retry {mail.id}` queues it again."
        _alert(session, home, detail, now, mail.match)


def _alert(session: Session, home: Home, detail: str, now: datetime, match: str | None) -> None:
    attempt(session, lambda: failures.alert(session, home.server_settings, detail, now, match))
