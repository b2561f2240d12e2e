"""Queries on the mail that goes out."""

from collections.abc import Collection, Sequence, Set
from datetime import datetime, timedelta

from sqlalchemy import bindparam, delete, exists, func, insert, update
from sqlalchemy.orm import aliased, defer
from sqlmodel import Session, col, or_, select

from pbem.store.tables import Delivery, EnclosureRow, OutboxRow

LONGEST_WAIT = timedelta(hours=1)
_DAY = timedelta(days=1)

_LARGE_BYTES = 1_000_000
_LAST_PLACES = "last places"
_MATCH = func.coalesce(OutboxRow.match, "")
_NEXT = (
    select(OutboxRow)
    .where(
        OutboxRow.delivery == Delivery.PENDING,
        col(OutboxRow.recipient).not_in(bindparam("but_to", expanding=True)),
        _MATCH.not_in(bindparam("but_of", expanding=True)),
        col(OutboxRow.essential) | _MATCH.not_in(bindparam("only_essential_of", expanding=True)),
        or_(
            OutboxRow.attempts == 0,
            col(OutboxRow.due) <= bindparam("now"),
            # Only a clock that jumped back can leave a retry so far away.
            col(OutboxRow.due) > bindparam("horizon"),
        ),
    )
    # The least tried goes first, so that no mail can hold up the others.
    .order_by(col(OutboxRow.attempts), col(OutboxRow.place), col(OutboxRow.id))
    .limit(1)
)
_NEXT_ESSENTIAL = _NEXT.where(col(OutboxRow.essential))
_PLACES = (
    select(OutboxRow.answer, func.max(OutboxRow.place))
    .where(OutboxRow.delivery == Delivery.PENDING, OutboxRow.match == bindparam("match"))
    .group_by(col(OutboxRow.answer))
)
_WITH_KEY = select(OutboxRow.raw).where(
    OutboxRow.key == bindparam("key"),
    OutboxRow.match == bindparam("match"),
    OutboxRow.seat == bindparam("seat"),
)
_SENT = aliased(OutboxRow)
_GIVEN_UP = (
    select(OutboxRow.recipient, OutboxRow.note)
    .where(
        OutboxRow.delivery == Delivery.FAILED,
        ~exists().where(col(_SENT.delivery) == Delivery.SENT, col(_SENT.due) >= OutboxRow.due),
    )
    .order_by(col(OutboxRow.due), col(OutboxRow.id))
)
_PUT_OFF = (
    select(OutboxRow.recipient, OutboxRow.note)
    .where(
        OutboxRow.delivery == Delivery.PENDING,
        col(OutboxRow.attempts) >= bindparam("attempts"),
        ~exists().where(col(_SENT.delivery) == Delivery.SENT, col(_SENT.due) >= OutboxRow.queued),
    )
    .order_by(col(OutboxRow.id))
)
_UPDATE = update(OutboxRow).where(
    col(OutboxRow.id) == bindparam("number"), col(OutboxRow.attempts) == bindparam("before")
)


def next_due(
    session: Session,
    now: datetime,
    *,
    essential: bool = False,
    but_to: Collection[str] = (),
    but_of: Collection[str] = (),
    only_essential_of: Collection[str] = (),
) -> OutboxRow | None:
    """The next mail to send, but for those to some addresses and those of some matches."""
    params = {
        "now": now,
        "horizon": now + LONGEST_WAIT,
        "but_to": list(but_to),
        "but_of": list(but_of),
        "only_essential_of": list(only_essential_of),
    }
    return session.exec(_NEXT_ESSENTIAL if essential else _NEXT, params=params).first()


def add(session: Session, mail: OutboxRow, enclosures: Set[str] = frozenset()) -> None:
    """Queue a mail, with the digests of the stored files that it carries.

    A large one is written at once, so that its readers' copies do not pile up.
    """
    mail.place = _next_place(session, mail)
    session.add(mail)
    if enclosures or len(mail.raw) > _LARGE_BYTES:
        session.flush()
        session.expunge(mail)
    for digest in enclosures:
        session.connection().execute(insert(EnclosureRow), {"mail": mail.id, "digest": digest})


def _next_place(session: Session, mail: OutboxRow) -> int:
    """The end of its match's queue. An answer waits only for that match's earlier answers."""
    known = session.info.setdefault(_LAST_PLACES, {})
    if mail.match not in known:
        found = session.connection().execute(_PLACES, {"match": mail.match})
        known[mail.match] = {True: -1, False: 0} | dict(found.all())
    last: dict[bool, int] = known[mail.match]
    last[mail.answer] = (last[True] if mail.answer else max(last.values())) + 1
    return last[mail.answer]


def forget_enclosures(session: Session, number: int) -> None:
    session.connection().execute(delete(EnclosureRow).where(col(EnclosureRow.mail) == number))


def note_attempt(session: Session, mail: OutboxRow, *, tried: bool) -> bool:
    """Store what became of a mail. False, with no change, if a bounce has settled it meanwhile."""
    found = {"number": mail.id, "before": mail.attempts}
    mail.attempts += tried
    names = ("delivery", "due", "note", "attempts", "blocks", "unconfirmed")
    changes = {name: getattr(mail, name) for name in names}
    return session.connection().execute(_UPDATE, found | changes).rowcount > 0


def note_stoppage(session: Session, reason: str) -> None:
    """Give the invitations and reports that have had no try the reason why no mail goes."""
    untried = update(OutboxRow).where(
        col(OutboxRow.delivery) == Delivery.PENDING,
        col(OutboxRow.carries).is_not(None),
        col(OutboxRow.note) == "",
    )
    session.connection().execute(untried.values(note=reason))


def is_unreached(session: Session, match: str, seat: str) -> bool:
    """Whether a seat's latest invitation or report was given up, or is being held up."""
    query = select(OutboxRow.note).where(
        OutboxRow.match == match, OutboxRow.seat == seat, col(OutboxRow.carries).is_not(None)
    )
    # Only a mail that met trouble, and has not gone since, has a note.
    return bool(session.exec(query.order_by(col(OutboxRow.id).desc()).limit(1)).first())


def last_queued(session: Session) -> datetime | None:
    query = select(OutboxRow.queued).order_by(col(OutboxRow.id).desc())
    return session.exec(query.limit(1)).first()


def latest_with_key(session: Session, keys: Collection[str]) -> OutboxRow | None:
    query = select(OutboxRow).where(col(OutboxRow.key).in_(keys)).with_for_update()
    return session.exec(query.order_by(col(OutboxRow.id).desc()).limit(1)).first()


def blocks_by_recipient(session: Session) -> dict[str, int]:
    """For each recipient with blocked mail that waits, the most times that one was blocked."""
    query = select(OutboxRow.recipient, func.max(OutboxRow.blocks)).where(
        OutboxRow.delivery == Delivery.PENDING, OutboxRow.blocks > 0
    )
    return dict(session.exec(query.group_by(OutboxRow.recipient)).all())


def overtaken(session: Session, mail: OutboxRow) -> bool:
    """Whether a mail that was queued after this one has gone."""
    later = select(OutboxRow.id).where(
        col(OutboxRow.id) > mail.id, OutboxRow.delivery == Delivery.SENT
    )
    return session.exec(later.limit(1)).first() is not None


def sent_with_key(session: Session, match: str, seat: str, key: str) -> bytes | None:
    """The bytes of the mail to a seat that has this key in its Message-ID."""
    return session.exec(_WITH_KEY, params={"match": match, "seat": seat, "key": key}).first()


def sent_today(session: Session, now: datetime) -> int:
    return sent_within(session, now, _DAY)


def sent_today_by_match(session: Session, now: datetime) -> dict[str | None, int]:
    query = select(OutboxRow.match, func.count()).where(
        OutboxRow.delivery == Delivery.SENT, OutboxRow.due > now - _DAY, OutboxRow.due <= now + _DAY
    )
    return dict(session.exec(query.group_by(OutboxRow.match)).all())


def sent_within(session: Session, now: datetime, period: timedelta) -> int:
    """How many mails went in the last period, or in the next if the clock went back."""
    return sent_between(session, now - period, now + period)


def sent_between(session: Session, after: datetime, until: datetime) -> int:
    query = select(func.count()).where(
        OutboxRow.delivery == Delivery.SENT, OutboxRow.due > after, OutboxRow.due <= until
    )
    return session.exec(query).one()


def listed(session: Session, delivery: Delivery) -> Sequence[OutboxRow]:
    """The mails in this state of delivery, oldest first and without their bytes."""
    query = select(OutboxRow).where(OutboxRow.delivery == delivery).order_by(col(OutboxRow.id))
    return session.exec(query.options(defer(OutboxRow.raw))).all()  # type: ignore[arg-type]


def given_up_since_last_sent(session: Session) -> Sequence[tuple[str, str]]:
    """The recipient and the reason of each mail given up since one last went, oldest first."""
    return session.exec(_GIVEN_UP).all()


def put_off_since_last_sent(session: Session, attempts: int) -> Sequence[tuple[str, str]]:
    """The recipient and the reason of each mail queued since one last went, and tried so often."""
    return session.exec(_PUT_OFF, params={"attempts": attempts}).all()
