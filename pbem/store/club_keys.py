"""Queries on the keys of the mails that belong to no match."""

from collections.abc import Sequence
from datetime import datetime

from sqlalchemy import delete, func, update
from sqlmodel import Session, col, select

from pbem.store.tables import ClubKeyRow


def paid_by(session: Session, payer: str, since: datetime) -> int:
    query = select(func.count()).where(ClubKeyRow.payer == payer, ClubKeyRow.sent > since)
    return session.exec(query).one()


def is_asked(session: Session, question: str, since: datetime) -> bool:
    query = select(ClubKeyRow.key).where(ClubKeyRow.question == question, ClubKeyRow.sent > since)
    return session.exec(query.limit(1)).first() is not None


def with_questions(session: Session, since: datetime) -> Sequence[ClubKeyRow]:
    query = select(ClubKeyRow).where(ClubKeyRow.question != "", ClubKeyRow.sent >= since)
    return session.exec(query.order_by(col(ClubKeyRow.sent))).all()


def close(session: Session, question: str) -> None:
    """Take a question from every key that asks it."""
    session.exec(update(ClubKeyRow).where(col(ClubKeyRow.question) == question).values(question=""))


def forget(session: Session, before: datetime) -> None:
    session.exec(delete(ClubKeyRow).where(col(ClubKeyRow.sent) < before))
