"""Marks: named times at which something last happened to the server, such as a good poll."""

from collections.abc import Sequence
from datetime import datetime, timedelta

from sqlmodel import Session, col, select

from pbem.store import locks
from pbem.store.tables import MarkRow


def get(session: Session, name: str) -> MarkRow | None:
    return session.get(MarkRow, name)


def put(session: Session, name: str, at: datetime, note: str = "") -> None:
    locks.take(session, name)
    session.merge(MarkRow(name=name, at=at, note=note))


def renew(session: Session, name: str, now: datetime, period: timedelta) -> bool:
    """Set a mark unless it is fresh, for what is done once a period. True if it was set."""
    locks.take(session, name)
    mark = get(session, name)
    if mark and abs(now - mark.at) < period:
        return False
    put(session, name, now)
    return True


def clear(session: Session, name: str) -> None:
    if mark := get(session, name):
        session.delete(mark)


def starting(session: Session, prefix: str) -> Sequence[MarkRow]:
    return session.exec(select(MarkRow).where(col(MarkRow.name).startswith(prefix))).all()
