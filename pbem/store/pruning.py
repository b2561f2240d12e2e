"""Forgets old mail. Whatever may still be handled or sent is kept."""

from datetime import datetime

from sqlalchemy import delete, exists, func, update
from sqlmodel import Session, col, select

from pbem.store.tables import (
    ContentRow,
    Delivery,
    EnclosureRow,
    Fate,
    FileRow,
    InboxBytesRow,
    InboxRow,
    KeyRow,
    MatchRow,
    OutboxRow,
)

_SETTLED = (Fate.HANDLED, Fate.STRANGER, Fate.IGNORED)


def prune(session: Session, before: datetime) -> None:
    unconfirmed = update(InboxRow).where(
        col(InboxRow.fate) == Fate.HELD, col(InboxRow.arrived) < before
    )
    expired = unconfirmed.values(fate=Fate.IGNORED, note="Held, and never confirmed.")
    # The row stays for its fingerprint, by which a replay is recognised.
    settled = select(InboxRow.id).where(
        col(InboxRow.fate).in_(_SETTLED), col(InboxRow.arrived) < before
    )
    old = update(InboxBytesRow).where(
        col(InboxBytesRow.mail).in_(settled), func.length(InboxBytesRow.raw) > 0
    )
    done = delete(OutboxRow).where(
        col(OutboxRow.delivery) != Delivery.PENDING, col(OutboxRow.due) < before
    )
    # While a match runs, even an expired key says which turn a reply was meant for.
    forgotten = select(MatchRow.name).where(
        col(MatchRow.over), ~exists().where(col(OutboxRow.match) == MatchRow.name)
    )
    dead = delete(KeyRow).where(col(KeyRow.match).in_(forgotten))
    unused = delete(ContentRow).where(
        ~exists().where(col(EnclosureRow.digest) == ContentRow.digest),
        col(ContentRow.digest).not_in(select(FileRow.digest)),
        col(ContentRow.digest).not_in(select(FileRow.small).where(col(FileRow.small).is_not(None))),
    )
    for statement in (expired, old.values(raw=b""), done, dead, unused):
        session.connection().execute(statement)
