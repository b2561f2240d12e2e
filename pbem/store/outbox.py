"""Queries on the mail that goes out."""

from datetime import datetime, timedelta

from sqlalchemy import bindparam
from sqlmodel import Session, col, or_, select

from pbem.store.tables import Delivery, OutboxRow

LONGEST_WAIT = timedelta(hours=1)

_NEXT = (
    select(OutboxRow)
    .where(
        OutboxRow.delivery == Delivery.PENDING,
        or_(
            OutboxRow.attempts == 0,
            col(OutboxRow.due) <= bindparam("now"),
            # Only a clock that jumped back can leave a retry so far away.
            col(OutboxRow.due) > bindparam("horizon"),
        ),
    )
    .order_by(col(OutboxRow.id))
    .limit(1)
)


def next_due(session: Session, now: datetime) -> OutboxRow | None:
    return session.exec(_NEXT, params={"now": now, "horizon": now + LONGEST_WAIT}).first()
