"""Queries on the mail that came in."""

from collections.abc import Collection, Sequence
from datetime import datetime

from sqlalchemy import bindparam, func, insert, update
from sqlmodel import Session, col, or_, select

from pbem.store.tables import Fate, InboxBytesRow, InboxRow

_ADD, _ADD_BYTES = insert(InboxRow), insert(InboxBytesRow)
_COPY = select(InboxRow.id).where(
    InboxRow.fingerprint == bindparam("fingerprint"), InboxRow.id != bindparam("id")
)


def add(
    session: Session,
    raw: bytes,
    arrived: datetime,
    *,
    oversize: bool,
    direct: bool = False,
    lane: str | None = None,
) -> None:
    values = {"arrived": arrived, "oversize": oversize, "direct": direct, "lane": lane}
    number = session.connection().execute(_ADD, values).inserted_primary_key
    assert number
    session.connection().execute(_ADD_BYTES, {"mail": number[0], "raw": raw})


def has_copy(session: Session, mail: InboxRow, fingerprint: str) -> bool:
    found = session.exec(_COPY, params={"fingerprint": fingerprint, "id": mail.id})
    return found.first() is not None


def senders(session: Session, fate: Fate, match: str, since: datetime) -> Sequence[str]:
    """Who wrote the mail that met a fate, for this match or for none in particular."""
    query = select(InboxRow.sender).where(
        InboxRow.fate == fate,
        InboxRow.arrived >= since,
        InboxRow.sender != "",
        or_(InboxRow.match == match, col(InboxRow.match).is_(None)),
    )
    return session.exec(query.distinct().order_by(InboxRow.sender)).all()


def queue_again(
    session: Session, fate: Fate, senders: Collection[str], since: datetime, lane: str
) -> None:
    """Put in a match's lane the mail from some addresses that met a fate."""
    found = update(InboxRow).where(
        col(InboxRow.fate) == fate,
        col(InboxRow.sender).in_(senders),
        col(InboxRow.arrived) >= since,
        or_(col(InboxRow.match) == lane, col(InboxRow.match).is_(None)),
    )
    session.connection().execute(found.values(fate=Fate.QUEUED, note="", lane=lane))


def listed(session: Session, fate: Fate) -> Sequence[InboxRow]:
    """The mails with this fate, oldest first."""
    query = select(InboxRow).where(InboxRow.fate == fate).order_by(col(InboxRow.id))
    return session.exec(query).all()


def last_number(session: Session) -> int:
    return session.exec(select(func.max(InboxRow.id))).one() or 0


def after(session: Session, number: int) -> Sequence[InboxRow]:
    query = select(InboxRow).where(col(InboxRow.id) > number).order_by(col(InboxRow.id))
    return session.exec(query).all()


def latest_relayed(session: Session, count: int) -> Sequence[bytes]:
    """The bytes of the last mails that came through a mail host, the newest first."""
    query = select(InboxBytesRow.raw).join(InboxRow).where(~col(InboxRow.direct))
    return session.exec(query.order_by(col(InboxRow.id).desc()).limit(count)).all()


def latest_of_seat(
    session: Session, match: str, seat: str, count: int, most_bytes: int
) -> Sequence[InboxRow]:
    """A seat's last handled mails of up to that size, the newest first."""
    query = (
        select(InboxRow)
        .join(InboxBytesRow)
        .where(
            InboxRow.match == match,
            InboxRow.seat == seat,
            InboxRow.fate == Fate.HANDLED,
            func.length(InboxBytesRow.raw) <= most_bytes,
        )
    )
    return session.exec(query.order_by(col(InboxRow.id).desc()).limit(count)).all()
