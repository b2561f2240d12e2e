"""Handles stored mail and due alarms, in the order in which they happened."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import Session

from pbem.referee import failures, pipeline
from pbem.referee.clock import pausing
from pbem.referee.clock.alarms import next_alarm
from pbem.referee.commit.transaction import commit
from pbem.referee.match import Match
from pbem.server.errors import describe
from pbem.server.home import Home
from pbem.store import inbox, marks, matches, pruning
from pbem.store.database import database_failed
from pbem.store.tables import Fate, InboxRow, MatchRow

log = logging.getLogger(__name__)

# Begins the name of the mark of a match whose alarm raises.
STUCK = "stuck "
_RETRY_ALARM = timedelta(hours=1)
_DAY = timedelta(days=1)


def do_next(home: Home, now: datetime, read_until: datetime | None) -> bool:
    """Do one piece of work, in one transaction. False if there was none.

    An alarm rings only once all mail up to its time is stored, which is what `read_until` says.
    If the database fails, the error is raised and the work stays as it was.
    """
    recover: Callable[[str], None] | None = None
    try:
        with home.database.transaction() as session:
            mail = inbox.next_queued(session)
            name, due = (read_until and matches.next_to_wake(session)) or ("", None)
            if due and read_until and due <= read_until and (not mail or due < mail.arrived):
                recover = partial(_postpone, home, name, now)
                done = _ring(Match.load(session, home.server_settings, name, now), due)
            elif mail:
                recover = partial(_set_aside, home, mail.id, now)
                pipeline.handle_mail(session, home.server_settings, mail, now)
                done = f"mail {mail.id} {mail.fate}: {mail.note}"
            else:
                return False
    except Exception as error:
        if recover is None or database_failed(error):
            raise
        recover(describe(error))
    else:
        log.info("%s", done)
    return True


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
            _attempt(session, partial(put_off, name))


def tidy(home: Home, now: datetime) -> None:
    """Forget old mail and give its space back, once a day."""
    if not (days := home.config.keep_days):
        return
    with home.database.transaction() as session:
        if not marks.renew(session, "pruned", now, _DAY):
            return
        pruning.prune(session, now - days * _DAY)
    home.database.compact()


def _ring(match: Match, due: datetime) -> str:
    alarm = next_alarm(match)
    if alarm and alarm[0] <= due:
        alarm[1]()
    commit(match)
    marks.clear(match.session, STUCK + match.name)
    return f"{match.name}: turn {match.stage.turn}, {match.phase}"


def _set_aside(home: Home, number: int | None, now: datetime, why: str) -> None:
    with home.database.transaction() as session:
        row = session.get_one(InboxRow, number)
        if row.fate != Fate.QUEUED:  # Another process got to it in between.
            return
        log.error("mail %s set aside: %s", number, why)
        row.fate, row.note = Fate.ASIDE, why
        _attempt(session, lambda: failures.apologise(session, home.server_settings, row, now))
        # Anybody may send such mails, and alerts draw on the part of the quota kept for reports.
        if marks.renew(session, f"aside {why}"[:200], now, _DAY):
            detail = f"Mail {number} was set aside: {why}. `pbem retry {number}` queues it again."
            _attempt(
                session,
                lambda: failures.alert(session, home.server_settings, detail, now, row.match),
            )


def _postpone(home: Home, name: str, now: datetime, why: str) -> None:
    """Put off a match whose alarm raised, so that it does not hold up the others."""
    detail = f"The match {name} could not move on: {why}. It is retried every hour."
    log.error("%s", detail)
    with home.database.transaction() as session:
        session.get_one(MatchRow, name).wake_at = now + _RETRY_ALARM
        if marks.get(session, STUCK + name) is None:
            marks.put(session, STUCK + name, now, detail)
            _attempt(
                session, lambda: failures.alert(session, home.server_settings, detail, now, name)
            )


def _attempt(session: Session, work: Callable[[], None]) -> None:
    """Do optional work, and only log its failure, since it may run into a broken match."""
    try:
        with session.begin_nested():
            work()
    except Exception as error:
        if database_failed(error):
            raise
        log.error("could not tell the match: %s", describe(error))
