"""When things last happened to the server itself."""

from datetime import datetime

from sqlmodel import Session

from pbem.store.tables import MarkRow


def get(session: Session, name: str) -> MarkRow | None:
    return session.get(MarkRow, name)


def put(session: Session, name: str, at: datetime, note: str = "") -> None:
    session.merge(MarkRow(name=name, at=at, note=note))
