"""Queries on matches and what belongs to them."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from sqlalchemy import bindparam, delete
from sqlmodel import Session, col, select

from pbem.store.tables import (
    AddressRow,
    EnclosureRow,
    FileRow,
    JournalRow,
    KeyRow,
    MatchRow,
    RelayedTextRow,
    SnapshotRow,
)

_NEXT_TO_WAKE = (
    select(MatchRow.name, MatchRow.wake_at)
    .where(col(MatchRow.wake_at).is_not(None))
    .order_by(col(MatchRow.wake_at))
    .limit(1)
)
_KEYS = select(KeyRow).where(col(KeyRow.key).in_(bindparam("keys", expanding=True)))
_SEATS = select(AddressRow).where(AddressRow.address == bindparam("address"))


def next_to_wake(session: Session) -> tuple[str, datetime] | None:
    name, wake_at = session.exec(_NEXT_TO_WAKE).first() or ("", None)
    return None if wake_at is None else (name, wake_at)


def names(session: Session, *, running: bool = False, limit: int | None = None) -> Sequence[str]:
    query = select(MatchRow.name).order_by(MatchRow.name).limit(limit)
    return session.exec(query.where(~col(MatchRow.over)) if running else query).all()


def seats_of(session: Session, address: str) -> Sequence[AddressRow]:
    return session.exec(_SEATS, params={"address": address}).all()


def keys_among(session: Session, keys: Sequence[str]) -> Sequence[KeyRow]:
    return session.exec(_KEYS, params={"keys": keys}).all()


def seats_at(session: Session, domain: str) -> Sequence[AddressRow]:
    query = select(AddressRow).where(col(AddressRow.address).endswith(f"@{domain}"))
    return session.exec(query.order_by(AddressRow.address)).all()


def set_addresses(session: Session, match: str, seats: Iterable[tuple[str, str]]) -> None:
    session.exec(delete(AddressRow).where(col(AddressRow.match) == match))
    session.add_all(AddressRow(address=address, match=match, seat=seat) for address, seat in seats)


def journal(session: Session, match: str, after: int = 0) -> Sequence[JournalRow]:
    query = select(JournalRow).where(JournalRow.match == match, JournalRow.number > after)
    return session.exec(query.order_by(col(JournalRow.number))).all()


def snapshots(
    session: Session, match: str, *, undone_too: bool = False, last: int | None = None
) -> list[SnapshotRow]:
    """A match's snapshots, oldest first."""
    query = select(SnapshotRow).where(SnapshotRow.match == match)
    if not undone_too:
        query = query.where(~col(SnapshotRow.undone))
    return list(session.exec(query.order_by(col(SnapshotRow.number).desc()).limit(last)))[::-1]


def last_snapshot_number(session: Session, match: str) -> int:
    query = select(SnapshotRow.number).where(SnapshotRow.match == match)
    return session.exec(query.order_by(col(SnapshotRow.number).desc()).limit(1)).first() or 0


def reported_turns(session: Session, match: str) -> dict[int, int]:
    """The snapshot that holds each turn's report."""
    query = select(SnapshotRow.report, SnapshotRow.number).where(
        SnapshotRow.match == match, ~col(SnapshotRow.undone)
    )
    rows = session.exec(query.order_by(col(SnapshotRow.number)))
    return {turn: number for turn, number in rows if turn is not None}


def relayed_texts(session: Session, match: str) -> Sequence[RelayedTextRow]:
    query = select(RelayedTextRow).where(RelayedTextRow.match == match, col(RelayedTextRow.relayed))
    return session.exec(query.order_by(col(RelayedTextRow.id))).all()


def files_of(session: Session, text: RelayedTextRow) -> Sequence[FileRow]:
    query = select(FileRow).where(FileRow.tale == text.id)
    return session.exec(query.order_by(col(FileRow.id))).all()


def tales_enclosed_in(session: Session, match: str, mail: int) -> Sequence[RelayedTextRow]:
    """The relayed texts that have one of the files which an outgoing mail carries."""
    enclosed = select(EnclosureRow.digest).where(EnclosureRow.mail == mail)
    sharing = select(FileRow.tale).where(
        col(FileRow.digest).in_(enclosed) | col(FileRow.small).in_(enclosed)
    )
    query = select(RelayedTextRow).where(RelayedTextRow.match == match, col(RelayedTextRow.relayed))
    return session.exec(
        query.where(col(RelayedTextRow.id).in_(sharing)).order_by(col(RelayedTextRow.id))
    ).all()


def due(session: Session, now: datetime) -> Sequence[str]:
    return session.exec(select(MatchRow.name).where(col(MatchRow.wake_at) <= now)).all()
