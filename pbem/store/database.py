"""Opens the database, and gives transactions that never overlap."""

import fcntl
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from sqlalchemy import URL, Connection, Engine, create_engine, event, make_url, text
from sqlmodel import Session

_WRITER_LOCK = text("SELECT pg_advisory_xact_lock(7062101)")
_SENDER_LOCK = text("SELECT pg_advisory_xact_lock(7062102)")
_BUSY_SECONDS = 30


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver would begin late and without a lock; `_begin_sqlite` does it instead.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    reading = connection.get_execution_options().get("reading")
    connection.exec_driver_sql("BEGIN" if reading else "BEGIN IMMEDIATE")


def _begin_postgresql(connection: Connection) -> None:
    if not connection.get_execution_options().get("reading"):
        connection.execute(_WRITER_LOCK)


def _engine(parsed: URL) -> Engine:
    # Parameters hold mail, keys and the dice secret, and errors end up in logs.
    if parsed.get_backend_name() == "sqlite":
        engine = create_engine(
            parsed, hide_parameters=True, connect_args={"timeout": _BUSY_SECONDS}
        )
        event.listen(engine, "connect", _prepare_sqlite)
        event.listen(engine, "begin", _begin_sqlite)
    else:
        driven = parsed.set(drivername="postgresql+psycopg")
        engine = create_engine(driven, hide_parameters=True, pool_pre_ping=True)
        event.listen(engine, "begin", _begin_postgresql)
    return engine


class Database:
    def __init__(self, place: str | Path) -> None:
        """`place` is a SQLite file, or a PostgreSQL URL."""
        self.file = place if isinstance(place, Path) else None
        url = URL.create("sqlite", database=str(place)) if self.file else make_url(str(place))
        self.engine = _engine(url)
        # SQLite waits for its lock by sleeping, which is slow between threads of one process.
        self._writing = threading.Lock()
        self._reader = self.engine.execution_options(reading=True)

    @contextmanager
    def transaction(self) -> Iterator[Session]:
        """Holds the database's one writer lock, which is what claims a mail or a deadline."""
        with (
            self._writing,
            Session(self.engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            yield session

    @contextmanager
    def rehearsal(self) -> Iterator[Session]:
        """A transaction that is always rolled back."""
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def reading(self) -> Iterator[Session]:
        with Session(self._reader) as session:
            yield session

    @contextmanager
    def sending(self) -> Iterator[None]:
        """Claims the outbox. The claim dies with its process, so a crash delays no mail."""
        if self.file is None:
            with self._reader.connect() as connection:
                connection.execute(_SENDER_LOCK)
                yield
        else:
            with self.file.with_suffix(".sending").open("a") as lock:
                fcntl.flock(lock, fcntl.LOCK_EX)
                yield

    def close(self) -> None:
        self.engine.dispose()
