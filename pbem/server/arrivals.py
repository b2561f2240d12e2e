"""Stores mail that has come in, before anything else is done with it."""

import fcntl
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime

from sqlalchemy.exc import DBAPIError
from sqlmodel import Session

from pbem.mail.reading.mime import split_mail
from pbem.referee.identify.lanes import lane_of
from pbem.server.home import Clock, Home
from pbem.store import inbox


def store_mail(home: Home, raw: bytes, now: datetime, *, direct: bool = False) -> None:
    """Commit a mail to the inbox. Of an oversize one only the headers are kept, to refuse it."""
    oversize = len(raw) > home.config.limits.mail_bytes
    if oversize:
        raw = raw[: split_mail(raw)[1]]
    with home.database.transaction(shared=True) as session:
        inbox.add(session, raw, now, oversize=oversize, direct=direct, lane=find_lane(session, raw))


def find_lane(session: Session, raw: bytes) -> str | None:
    """A mail's lane. A bug in finding it must not keep the mail from being stored."""
    try:
        return lane_of(session, raw)
    except Exception as error:
        if isinstance(error, DBAPIError):
            raise
        return None


@contextmanager
def arriving(
    home: Home, clock: Clock, turned_away: Callable[[datetime], None] = lambda at: None
) -> Iterator[datetime]:
    """Gives a mail its time of arrival. No later deadline is resolved until the block ends."""
    with _locked(home, fcntl.LOCK_SH):
        try:
            with home.database.arriving():
                yield clock()
        except Exception:
            turned_away(clock())
            raise


def stored_until(home: Home, clock: Clock) -> datetime:
    """Wait for the mail that is being stored, and return a time up to which none is pending."""
    with _locked(home, fcntl.LOCK_EX):
        now = clock()
    home.database.await_arrivals()
    return now


@contextmanager
def _locked(home: Home, kind: int) -> Iterator[None]:
    # The folder itself is the lock, since a full disk may have no room for a file.
    folder = os.open(home.path, os.O_RDONLY)
    try:
        fcntl.flock(folder, kind)
        yield
    finally:
        os.close(folder)
