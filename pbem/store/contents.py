"""The bytes of files, each stored once under its digest however many texts and mails carry it."""

from hashlib import sha256

from sqlalchemy import LargeBinary, bindparam, func, text
from sqlmodel import Session, select

from pbem.store.tables import ContentRow

_BEGINNING_BYTES = 32
# Another match may be storing the same file at this very moment.
_ADD = text("INSERT INTO contents (digest, data) VALUES (:digest, :data) ON CONFLICT DO NOTHING")
_FIND = select(ContentRow.digest).where(ContentRow.digest == bindparam("digest"))


def put(session: Session, data: bytes) -> str:
    """Store bytes unless they already are, and return their digest."""
    digest = sha256(data).hexdigest()
    if not session.exec(_FIND, params={"digest": digest}).first():
        session.connection().execute(_ADD, {"digest": digest, "data": data})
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
