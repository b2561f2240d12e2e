"""Handles each match's stored mail and due alarms, in the order in which they happened.

An alarm rings only once all mail up to its time is stored, which is what `read_until` says.
"""

import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import Session

from pbem.referee import pipeline
from pbem.referee.clock import pausing
from pbem.referee.clock.alarms import next_alarm
from pbem.referee.commit.transaction import commit
from pbem.referee.match import Match
from pbem.server import setbacks
from pbem.server.home import Home
from pbem.store import locks, marks, matches, pruning, queue
from pbem.store.tables import Fate, InboxRow

log = logging.getLogger(__name__)

_DAY = timedelta(days=1)


@dataclass
class _Work:
    """One transaction on a mail or an alarm."""

    session: Session
    # What to do if it fails, once there is a mail or a match to blame.
    recover: Callable[[Exception], None] | None = None
    done: str = ""


def do_next(home: Home, now: datetime, read_until: datetime | None) -> bool:
    """Take one mail and one alarm, so that neither kind holds up the other. False if none waits.

    If the database takes no write at all, the error is raised and the work stays as it was.
    """
    took_mail = _take_mail(home, now, read_until)
    return (read_until is not None and _take_alarm(home, now, read_until)) or took_mail


def do_all(home: Home, now: datetime, read_until: datetime | None = None) -> None:
    while do_next(home, now, read_until):
        pass


def allow_for_retries(home: Home, now: datetime) -> None:
    """After the receiver could take no mail, put off the deadlines that fell meanwhile."""

    def put_off(name: str) -> None:
        match = Match.load(session, home.server_settings, name, now)
        pausing.allow_for_retries(match)
        commit(match)

    with home.database.transaction() as session:
        for name in matches.due(session, now):
            setbacks.attempt(session, partial(put_off, name))


def tidy(home: Home, now: datetime) -> None:
    """Forget old mail and give its space back, once a day."""
    if not (days := home.config.keep_days):
        return
    with home.database.transaction() as session:
        if not marks.renew(session, "pruned", now, _DAY):
            return
        pruning.prune(session, now - days * _DAY)
    home.database.compact()


def _take_mail(home: Home, now: datetime, read_until: datetime | None) -> bool:
    counted = None
    with _working(home, shared=True) as work:
        if mail := queue.claim_mail(work.session, now):
            counted = _begin(home, work, mail, now, read_until)
        elif not queue.waits_without_lane(work.session, now):
            return False
    if mail is None:
        with _working(home, shared=False) as work:
            if mail := queue.next_mail(work.session, now):
                counted = _begin(home, work, mail, now, read_until)
    if counted:
        _resume(home, counted, now)
    return True


def _begin(
    home: Home, work: _Work, mail: InboxRow, now: datetime, read_until: datetime | None
) -> InboxRow | None:
    """Handle a mail, or the alarm that comes before it, or return it with its try counted."""
    row = locks.match_row(work.session, mail.lane) if mail.lane else None
    due = row and row.wake_at
    if row and due and read_until and due <= read_until and due < mail.arrived:
        _ring(home, work, row.name, due, now)
    elif setbacks.may_have_failed(mail, now):
        setbacks.count_try(work.session, home, mail, now)
        return mail
    else:
        _handle(home, work, mail, now)
    return None


def _resume(home: Home, counted: InboxRow, now: datetime) -> None:
    """Handle a mail whose try is on record, unless another process has done so since."""
    if counted.note:
        # If it fills the disk again, what the log holds by then could not be moved out of it.
        home.database.empty_log()
    with _working(home, shared=counted.lane is not None) as work:
        if counted.lane:
            locks.match_row(work.session, counted.lane)
        mail = work.session.get_one(InboxRow, counted.id)
        if mail.fate == Fate.QUEUED:
            _handle(home, work, mail, now)


def _take_alarm(home: Home, now: datetime, read_until: datetime) -> bool:
    with _working(home, shared=True) as work:
        if alarm := queue.claim_alarm(work.session, now, read_until):
            _ring(home, work, *alarm, now)
    return alarm is not None


def _handle(home: Home, work: _Work, mail: InboxRow, now: datetime) -> None:
    work.recover = partial(setbacks.mail_failed, home, mail.id, now)
    pipeline.handle_mail(work.session, home.server_settings, mail, now)
    work.done = f"mail {mail.id} {mail.fate}: {mail.note}"


def _ring(home: Home, work: _Work, name: str, due: datetime, now: datetime) -> None:
    work.recover = partial(setbacks.alarm_failed, home, name, due, now)
    match = Match.load(work.session, home.server_settings, name, now)
    alarm = next_alarm(match)
    if alarm and alarm[0] <= due:
        alarm[1]()
    commit(match)
    setbacks.forget_alarm(work.session, name)
    work.done = f"{name}: turn {match.stage.turn}, {match.phase}"


@contextmanager
def _working(home: Home, *, shared: bool) -> Iterator[_Work]:
    """A transaction whose failure is laid on the mail or the match that it had begun on."""
    work = None
    try:
        with home.database.transaction(shared=shared) as session:
            work = _Work(session)
            yield work
    except Exception as error:
        if work is None or work.recover is None:
            raise
        home.database.empty_log()
        work.recover(error)
    else:
        if work.done:
            log.info("%s", work.done)
