"""Finds and claims the next piece of work: a stored mail, or a match whose alarm is due.

Each match has a lane, in which its mail and its alarms keep the order in which they happened.
Claiming either locks the match, and passes over those that another process has locked. A mail
with no lane may be for any match, so nothing later overtakes it unless it has been put off.
"""

from datetime import datetime, timedelta

from sqlalchemy import ColumnElement, bindparam, exists
from sqlalchemy.orm import aliased
from sqlmodel import Session, and_, col, or_, select

from pbem.store.tables import Fate, InboxRow, MatchRow

LONGEST_WAIT = timedelta(hours=1)

_OTHER = aliased(InboxRow)


def _is_ready(mail: type[InboxRow]) -> ColumnElement[bool]:
    retry_at = col(mail.retry_at)
    # Only a clock that jumped back can leave a retry beyond the horizon.
    return or_(retry_at.is_(None), retry_at <= bindparam("now"), retry_at > bindparam("horizon"))


_OTHER_QUEUED = col(_OTHER.fate) == Fate.QUEUED
_OTHER_FOR_ANY_MATCH = and_(col(_OTHER.lane).is_(None), _is_ready(_OTHER))
_OTHER_CAME_FIRST = and_(
    col(_OTHER.arrived) <= InboxRow.arrived,
    or_(col(_OTHER.arrived) < InboxRow.arrived, col(_OTHER.id) < InboxRow.id),
)
_MAY_GO = and_(
    col(InboxRow.fate) == Fate.QUEUED,
    _is_ready(InboxRow),
    ~exists().where(
        _OTHER_QUEUED,
        _OTHER_CAME_FIRST,
        or_(col(_OTHER.lane) == InboxRow.lane, _OTHER_FOR_ANY_MATCH),
    ),
)
_BY_ARRIVAL = (col(InboxRow.arrived), col(InboxRow.id))

_NEXT_MAIL = select(InboxRow).where(_MAY_GO).order_by(*_BY_ARRIVAL).limit(1)
_NEXT_IN_LANE = _NEXT_MAIL.where(InboxRow.lane == bindparam("lane"))
_ANY_WITHOUT_LANE = select(InboxRow.id).where(_MAY_GO, col(InboxRow.lane).is_(None)).limit(1)
_CLAIM_FOR_MAIL = (
    select(MatchRow.name)
    .join(InboxRow, col(InboxRow.lane) == MatchRow.name)
    .where(_MAY_GO)
    .order_by(*_BY_ARRIVAL)
    .limit(1)
    .with_for_update(of=MatchRow, key_share=True, skip_locked=True)
)
_CLAIM_FOR_ALARM = (
    select(MatchRow.name, MatchRow.wake_at)
    .where(
        col(MatchRow.wake_at) <= bindparam("read_until"),
        ~exists().where(
            _OTHER_QUEUED,
            col(_OTHER.arrived) <= MatchRow.wake_at,
            or_(col(_OTHER.lane) == MatchRow.name, _OTHER_FOR_ANY_MATCH),
        ),
    )
    .order_by(col(MatchRow.wake_at))
    .limit(1)
    .with_for_update(of=MatchRow, key_share=True, skip_locked=True)
)


def claim_mail(session: Session, now: datetime) -> InboxRow | None:
    """The oldest mail that heads the lane of a match which nobody else has locked."""
    times = _times(now)
    lane = session.exec(_CLAIM_FOR_MAIL, params=times).first()
    # It is looked for again, since the last holder of the lock may just have handled it.
    return session.exec(_NEXT_IN_LANE, params=times | {"lane": lane}).first() if lane else None


def waits_without_lane(session: Session, now: datetime) -> bool:
    """Whether it is the turn of a mail that has no lane."""
    return session.exec(_ANY_WITHOUT_LANE, params=_times(now)).first() is not None


def next_mail(session: Session, now: datetime) -> InboxRow | None:
    """The oldest mail whose turn it is, for a transaction that is alone in the database."""
    return session.exec(_NEXT_MAIL, params=_times(now)).first()


def claim_alarm(
    session: Session, now: datetime, read_until: datetime
) -> tuple[str, datetime] | None:
    """The match that is longest due, and since when, of those with no earlier mail to handle."""
    params = _times(now) | {"read_until": read_until}
    name, wake_at = session.exec(_CLAIM_FOR_ALARM, params=params).first() or ("", None)
    return None if wake_at is None else (name, wake_at)


def _times(now: datetime) -> dict[str, object]:
    return {"now": now, "horizon": now + LONGEST_WAIT}
