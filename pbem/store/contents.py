"""The bytes of files, each stored once under its digest however many texts and mails carry it."""

from hashlib import sha256

from sqlalchemy import LargeBinary, func, insert
from sqlmodel import Session, select

from pbem.store.tables import ContentRow

_BEGINNING_BYTES = 32


def put(session: Session, data: bytes) -> str:
    """Store bytes unless they already are, and return their digest."""
    digest = sha256(data).hexdigest()
    if not session.exec(select(ContentRow.digest).where(ContentRow.digest == digest)).first():
        session.connection().execute(insert(ContentRow), {"digest": digest, "data": data})
    return digest


def read(session: Session, digest: str) -> bytes:
    return session.exec(select(ContentRow.data).where(ContentRow.digest == digest)).one()


def size(session: Session, digest: str) -> int:
    length = func.length(ContentRow.data)
    return int(session.exec(select(length).where(ContentRow.digest == digest)).one())


def beginning(session: Session, digest: str) -> bytes:
    """Enough of a file's first bytes to tell its format."""
    start = func.substr(ContentRow.data, 1, _BEGINNING_BYTES, type_=LargeBinary)
    return bytes(session.exec(select(start).where(ContentRow.digest == digest)).one() or b"")
