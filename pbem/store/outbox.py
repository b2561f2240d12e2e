"""Queries on the mail that goes out."""

from collections.abc import Iterator, Sequence, Set
from contextlib import closing, contextmanager
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, exists, func, insert, update
from sqlalchemy.orm import aliased, defer
from sqlmodel import Session, col, or_, select

from pbem.store.tables import Delivery, EnclosureRow, OutboxRow

LONGEST_WAIT = timedelta(hours=1)
_DAY = timedelta(days=1)

_LARGE_BYTES = 1_000_000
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
    # The least tried goes first, so that no mail can hold up the others.
    .order_by(col(OutboxRow.attempts), col(OutboxRow.id))
    .limit(1)
)
_NEXT_ESSENTIAL = _NEXT.where(col(OutboxRow.essential))
_SENT = aliased(OutboxRow)
_GIVEN_UP = (
    select(OutboxRow.recipient, OutboxRow.note)
    .where(
        OutboxRow.delivery == Delivery.FAILED,
        ~exists().where(col(_SENT.delivery) == Delivery.SENT, col(_SENT.due) >= OutboxRow.due),
    )
    .order_by(col(OutboxRow.due), col(OutboxRow.id))
)
_UPDATE = update(OutboxRow).where(col(OutboxRow.id) == bindparam("number"))


def next_due(session: Session, now: datetime, *, essential: bool = False) -> OutboxRow | None:
    query = _NEXT_ESSENTIAL if essential else _NEXT
    return session.exec(query, params={"now": now, "horizon": now + LONGEST_WAIT}).first()


def add(session: Session, mail: OutboxRow, enclosures: Set[str] = frozenset()) -> None:
    """Queue a mail, with the digests of the stored files that it carries.

    A large one is written at once, so that its readers' copies do not pile up.
    """
    session.add(mail)
    if enclosures or len(mail.raw) > _LARGE_BYTES:
        session.flush()
        session.expunge(mail)
    for digest in enclosures:
        session.connection().execute(insert(EnclosureRow), {"mail": mail.id, "digest": digest})


def forget_enclosures(session: Session, number: int) -> None:
    session.connection().execute(delete(EnclosureRow).where(col(EnclosureRow.mail) == number))


def note_attempt(session: Session, mail: OutboxRow) -> None:
    changes = {"delivery": mail.delivery, "note": mail.note, "attempts": mail.attempts}
    session.connection().execute(_UPDATE, {"number": mail.id, "due": mail.due, **changes})


def overtaken(session: Session, mail: OutboxRow) -> bool:
    """Whether a mail that was queued after this one has gone."""
    later = select(OutboxRow.id).where(
        col(OutboxRow.id) > mail.id, OutboxRow.delivery == Delivery.SENT
    )
    return session.exec(later.limit(1)).first() is not None


@contextmanager
def latest_to(session: Session, match: str, seat: str, most: int) -> Iterator[Iterator[bytes]]:
    """A seat's mails, newest first and one at a time, since any may be large."""
    query = select(OutboxRow.raw).where(OutboxRow.match == match, OutboxRow.seat == seat)
    latest = query.order_by(col(OutboxRow.id).desc()).limit(most)
    with closing(session.exec(latest.execution_options(yield_per=1))) as rows:
        yield iter(rows)


def sent_today(session: Session, now: datetime) -> int:
    """How many mails went in the last 24 hours, or in the next 24 if the clock went back."""
    recent = col(OutboxRow.due).between(now - _DAY, now + _DAY)
    query = select(func.count()).where(OutboxRow.delivery == Delivery.SENT, recent)
    return session.exec(query).one()


def listed(session: Session, delivery: Delivery) -> Sequence[OutboxRow]:
    """The mails in this state of delivery, oldest first and without their bytes."""
    query = select(OutboxRow).where(OutboxRow.delivery == delivery).order_by(col(OutboxRow.id))
    return session.exec(query.options(defer(OutboxRow.raw))).all()  # type: ignore[arg-type]


def given_up_since_last_sent(session: Session) -> Sequence[tuple[str, str]]:
    """The recipient and the reason of each mail given up since one last went, oldest first."""
    return session.exec(_GIVEN_UP).all()
