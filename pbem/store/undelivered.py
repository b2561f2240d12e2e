"""Queries on the outgoing mail that was given up."""

from collections.abc import Sequence

from sqlalchemy import func
from sqlmodel import Session, col, select

from pbem.store.tables import Delivery, OutboxRow


def since_last_sent(session: Session) -> Sequence[tuple[str, str]]:
    """The recipient and the reason of each mail given up since one last went, oldest first."""
    sent = select(func.max(OutboxRow.due)).where(OutboxRow.delivery == Delivery.SENT)
    query = select(OutboxRow.recipient, OutboxRow.note).where(OutboxRow.delivery == Delivery.FAILED)
    if last := session.exec(sent).one():
        query = query.where(col(OutboxRow.due) > last)
    return session.exec(query.order_by(col(OutboxRow.due), col(OutboxRow.id))).all()
