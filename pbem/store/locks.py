"""What a shared transaction locks on PostgreSQL, where several run at once.

Any other transaction is alone in the database, and these functions then lock nothing.
"""

from zlib import crc32

from sqlalchemy import text
from sqlmodel import Session

from pbem.store.tables import MatchRow

_HELD = "locked matches"
_BY_NAME = text("SELECT pg_advisory_xact_lock(7062100, :number)")


def require(session: Session) -> None:
    """Note that other transactions run beside this one, which must lock what it changes."""
    session.info[_HELD] = set()


def take(session: Session, name: str) -> None:
    """Until the transaction ends, keep out the others that take this name."""
    if _HELD in session.info:
        session.connection().execute(_BY_NAME, {"number": crc32(name.encode()) >> 1})


def match_row(session: Session, name: str) -> MatchRow | None:
    """A match's row as its last writer left it, locked until the transaction ends."""
    held = session.info.get(_HELD)
    if held is None or name in held:
        return session.get(MatchRow, name)
    held.add(name)
    return session.get(MatchRow, name, with_for_update={"key_share": True}, populate_existing=True)
