"""Handles stored mail and due alarms, in the order in which they happened."""

import logging
import traceback
from collections.abc import Callable
from datetime import datetime, timedelta
from functools import partial
from pathlib import Path

from sqlalchemy.exc import InterfaceError, OperationalError
from sqlmodel import Session

from pbem.referee import intake, trouble
from pbem.referee.alarms import next_alarm
from pbem.referee.conclusion import conclude
from pbem.referee.match import Match
from pbem.server.home import Home
from pbem.store import inbox, matches
from pbem.store.tables import Fate, InboxRow, MatchRow

log = logging.getLogger(__name__)

# The database or the disk is at fault, not the work: it is tried again as it is.
PASSING_FAULTS = (OperationalError, InterfaceError, OSError)
_RETRY_ALARM = timedelta(hours=1)


def do_next(home: Home, now: datetime, read_until: datetime | None) -> bool:
    """Do one piece of work, in one transaction. False if there was none.

    An alarm rings only once all mail up to its time is stored, which is what `read_until` says.
    """
    recover: Callable[[Exception], None] | None = None
    try:
        with home.database.transaction() as session:
            mail = inbox.next_queued(session)
            name, due = (read_until and matches.next_to_wake(session)) or ("", None)
            if due and read_until and due <= read_until and (not mail or due < mail.arrived):
                recover = partial(_postpone, home, name, now)
                _ring(Match.load(session, home.house, name, now), due)
            elif mail:
                recover = partial(_set_aside, home, mail.id, now)
                intake.handle(session, home.house, mail, now)
                log.info("mail %s %s: %s", mail.id, mail.fate, mail.note)
            else:
                return False
    except PASSING_FAULTS:
        raise
    except Exception as error:
        if recover is None:
            raise
        recover(error)
    return True


def do_all(home: Home, now: datetime, read_until: datetime | None = None) -> None:
    while do_next(home, now, read_until):
        pass


def _ring(match: Match, due: datetime) -> None:
    alarm = next_alarm(match)
    if alarm and alarm[0] <= due:
        alarm[1]()
    conclude(match)
    log.info("%s: turn %s, %s", match.name, match.stage.turn, match.phase)


def _describe(error: Exception) -> str:
    """Where it was raised, but not its message, which may quote orders, a key or the secret."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    trail = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return f"{type(error).__name__} at {trail}"


def _set_aside(home: Home, number: int | None, now: datetime, error: Exception) -> None:
    note = _describe(error)
    log.error("mail %s set aside: %s", number, note)
    with home.database.transaction() as session:
        row = session.get_one(InboxRow, number)
        row.fate, row.note = Fate.ASIDE, note
        _attempt(session, lambda: trouble.apologise(session, home.house, row, now))
        detail = f"Mail {number} was set aside: {note}. `pbem retry {number}` queues it again."
        _attempt(session, lambda: trouble.alert(session, home.house, detail, now, row.match))


def _postpone(home: Home, name: str, now: datetime, error: Exception) -> None:
    """One broken match must not hold up the others."""
    detail = f"The match {name} could not move on: {_describe(error)}. It is retried every hour."
    log.error("%s", detail)
    with home.database.transaction() as session:
        session.get_one(MatchRow, name).wake_at = now + _RETRY_ALARM
        _attempt(session, lambda: trouble.alert(session, home.house, detail, now, name))


def _attempt(session: Session, tell: Callable[[], None]) -> None:
    """Telling people may run into the very fault that it reports."""
    try:
        with session.begin_nested():
            tell()
    except PASSING_FAULTS:
        raise
    except Exception as error:
        log.error("could not report the fault: %s", _describe(error))
