"""Opens the database, gives transactions, and keeps its processes out of each other's way."""

import fcntl
import sqlite3
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext, suppress
from functools import partial
from pathlib import Path
from typing import IO, Any

from sqlalchemy import URL, Connection, Engine, NullPool, create_engine, event, make_url, text
from sqlalchemy.exc import ArgumentError, DatabaseError, InterfaceError, OperationalError
from sqlmodel import Session

from pbem.resources import UserError
from pbem.store import locks

BUSY_SECONDS = 30
_WRITER_LOCK = text("SELECT pg_advisory_xact_lock(7062101)")
_SHARED_WRITER_LOCK = text("SELECT pg_advisory_xact_lock_shared(7062101)")
_SENDER_LOCK = text("SELECT pg_try_advisory_xact_lock(7062102)")
_ARRIVAL_LOCK = text("SELECT pg_advisory_xact_lock_shared(7062103)")
_NO_ARRIVAL_LOCK = text("SELECT pg_advisory_xact_lock(7062103)")
_SERVER_LOCK = "SELECT pg_advisory_lock_shared(7062104)"
_NO_SERVER_LOCK = text("SELECT pg_try_advisory_xact_lock(7062104)")
_ANY_SERVER = text(
    "SELECT count(*) > 0 FROM pg_locks JOIN pg_database ON database = pg_database.oid"
    " WHERE datname = current_database() AND locktype = 'advisory'"
    " AND classid = 0 AND objid = 7062104 AND mode = 'ShareLock'"
)
# Without these, a machine that lost its power would keep its locks for over two hours.
_KEEPALIVES = (
    "SET tcp_keepalives_idle = 30; SET tcp_keepalives_interval = 10; SET tcp_keepalives_count = 3"
)
_CONNECT_SECONDS = 10
# PostgreSQL's codes for missing rights, a read-only server, and a transaction that idled too long.
_REFUSALS = ("42501", "25006", "25P03")
# Compacting rewrites the whole file, so it waits until this much of it is free.
_WORTH_COMPACTING = 0.2
_PAGES = text("SELECT * FROM pragma_freelist_count, pragma_page_count")
_EMPTY_LOG = text("PRAGMA wal_checkpoint(TRUNCATE)")
_SENDER_TRIES, _SENDER_PAUSE = 500, 0.01


class OutboxBusy(Exception):
    """Another process is sending, and will send what this one would have."""


def database_failed(error: BaseException) -> bool:
    """Whether the database is full, locked, gone or damaged, and the work is not to blame."""
    if isinstance(error, DatabaseError) and getattr(error.orig, "sqlstate", "") in _REFUSALS:
        return True
    return isinstance(error, OperationalError | InterfaceError) or type(error) is DatabaseError


def postgresql_url(place: str) -> URL:
    """Parse a PostgreSQL URL. No error repeats it, since it may hold a password."""
    try:
        url = make_url(place)
    except (ArgumentError, ValueError):
        url = None
    if url is None or url.get_backend_name() not in ("postgresql", "postgres"):
        raise UserError("it must look like postgresql://user@host/name; leave it out for SQLite")
    return url.set(drivername="postgresql+psycopg")


def _prepare_sqlite(connection: sqlite3.Connection, _record: object) -> None:
    # The driver would begin late and without a lock; `_begin_sqlite` does it instead.
    connection.isolation_level = None
    for pragma in ("journal_mode=WAL", "synchronous=FULL", "foreign_keys=ON"):
        connection.execute(f"PRAGMA {pragma}")


def _begin_sqlite(connection: Connection) -> None:
    options = connection.get_execution_options()
    # VACUUM and a checkpoint cannot run in a transaction.
    if not options.get("upkeep"):
        connection.exec_driver_sql("BEGIN" if options.get("reading") else "BEGIN IMMEDIATE")


def _prepare_postgresql(connection: Any, _record: object) -> None:
    encoding = connection.info.parameter_status("server_encoding")
    if encoding != "UTF8":
        connection.close()
        raise UserError(f"the database's encoding is {encoding}: create it with ENCODING UTF8")
    connection.execute(_KEEPALIVES)
    connection.commit()


def _show_server(connection: Any, _record: object) -> None:
    connection.execute(_SERVER_LOCK)
    connection.commit()


def _begin_postgresql(connection: Connection) -> None:
    options = connection.get_execution_options()
    if options.get("reading"):
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL REPEATABLE READ")
    else:
        # A stricter level would fix what it sees before a lock's last holder had committed.
        connection.exec_driver_sql("SET TRANSACTION ISOLATION LEVEL READ COMMITTED")
        connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{BUSY_SECONDS}s'")
        connection.execute(_SHARED_WRITER_LOCK if options.get("shared") else _WRITER_LOCK)


def _without_nul(value: Any) -> Any:
    """Drop NUL from text, which PostgreSQL refuses. Only labels can hold one."""
    match value:
        case str() if "\0" in value:
            return value.replace("\0", "\ufffd")
        case dict():
            return {name: _without_nul(each) for name, each in value.items()}
        case list():
            return [_without_nul(each) for each in value]
    return value


def _clean_parameters(statement: str, parameters: Any, **_: object) -> tuple[str, Any]:
    return statement, _without_nul(parameters)


# Parameters hold mail, keys and the dice secret, and errors end up in logs.
_create_engine = partial(create_engine, hide_parameters=True)


def _sqlite(file: Path) -> Engine:
    url = URL.create("sqlite", database=str(file))
    # A cached statement keeps a copy of its last values, which may be a mail of 25 MB.
    options = {"timeout": BUSY_SECONDS, "cached_statements": 0}
    # The connection that wrote last is the one whose page cache still holds.
    engine = _create_engine(url, pool_use_lifo=True, connect_args=options)
    event.listen(engine, "connect", _prepare_sqlite)
    event.listen(engine, "begin", _begin_sqlite)
    return engine


def _postgresql(place: str) -> Engine:
    options = {"connect_timeout": _CONNECT_SECONDS, "client_encoding": "utf8"}
    try:
        engine = _create_engine(postgresql_url(place), pool_pre_ping=True, connect_args=options)
    except ImportError as error:
        raise UserError("PostgreSQL needs psycopg: install pbem as 'pbem[postgresql]'") from error
    event.listen(engine, "connect", _prepare_postgresql)
    event.listen(engine, "begin", _begin_postgresql)
    event.listen(engine, "before_cursor_execute", _clean_parameters, retval=True, named=True)
    return engine


class Database:
    def __init__(self, place: str | Path) -> None:
        """`place` is a SQLite file, or a PostgreSQL URL. Nothing is opened yet."""
        self.file = place if isinstance(place, Path) else None
        self.engine = _sqlite(self.file) if self.file else _postgresql(str(place))
        # SQLite waits for its lock by sleeping, which is slow between threads of one process.
        self._writing = threading.Lock() if self.file else nullcontext()
        self._reader = self.engine.execution_options(reading=True)
        self._sharer = self.engine.execution_options(shared=True)
        self._upkeep = self.engine.execution_options(upkeep=True)

    @contextmanager
    def transaction(self, *, shared: bool = False) -> Iterator[Session]:
        """A transaction that no other overlaps.

        On PostgreSQL the shared ones do run at once, and each locks what it changes: see `locks`.
        """
        with (
            self._writing,
            Session(self._sharer if shared else self.engine, expire_on_commit=False) as session,
            session.begin(),
        ):
            if shared and self.file is None:
                locks.require(session)
            yield session

    @contextmanager
    def rehearsal(self) -> Iterator[Session]:
        """A transaction that is always rolled back."""
        with Session(self.engine) as session:
            yield session

    @contextmanager
    def reading(self) -> Iterator[Session]:
        """Sees the database as it was at its first query, and keeps no writer waiting."""
        with Session(self._reader) as session:
            yield session

    def peeking(self) -> Connection:
        """A connection that changes no byte of a file that may not be ours."""
        file = self.file
        if file is None:
            return self._reader.connect()
        # A writer folds an old log into the file as it closes, and a reader leaves a new one.
        mode = "ro" if file.with_name(f"{file.name}-wal").exists() else "rw"
        uri = f"{file.absolute().as_uri()}?mode={mode}"
        connect = partial(sqlite3.connect, uri, uri=True, timeout=BUSY_SECONDS)
        return create_engine("sqlite://", creator=connect, poolclass=NullPool).connect()

    @contextmanager
    def sending(self) -> Iterator[None]:
        """Claims the outbox. The claim dies with its process, so a crash delays no mail."""
        if self.file is None:
            with self._holder() as connection:
                _claim(lambda: bool(connection.scalar(_SENDER_LOCK)))
                yield
        else:
            with self.file.with_suffix(".sending").open("a") as lock:
                _claim(partial(try_lock, lock))
                yield

    @contextmanager
    def arriving(self) -> Iterator[None]:
        """Shows the servers of other homes that a mail is being stored."""
        if self.file:
            yield
            return
        with self._holder() as connection:
            connection.execute(_ARRIVAL_LOCK)
            yield

    def await_arrivals(self) -> None:
        """Wait until the mail that other homes had begun to store is stored."""
        if self.file is None:
            with self._reader.connect() as connection:
                connection.exec_driver_sql(f"SET LOCAL lock_timeout = '{BUSY_SECONDS}s'")
                connection.execute(_NO_ARRIVAL_LOCK)

    @contextmanager
    def serving(self) -> Iterator[None]:
        """Shows other homes that a server runs. Every connection does, to outlast an outage."""
        if self.file:
            yield
            return
        self.engine.dispose()
        event.listen(self.engine, "connect", _show_server)
        try:
            self.engine.connect().close()
            yield
        finally:
            event.remove(self.engine, "connect", _show_server)
            self.engine.dispose()

    def is_served(self) -> bool:
        """Whether a server of any home runs on this PostgreSQL. A SQLite file has one home."""
        if self.file:
            return False
        with self._reader.connect() as connection:
            return bool(connection.scalar(_ANY_SERVER))

    @contextmanager
    def without_servers(self) -> Iterator[None]:
        """Raises if a server runs on this PostgreSQL, and makes one that starts meanwhile wait."""
        if self.file:
            yield
            return
        with self._holder() as connection:
            if not connection.scalar(_NO_SERVER_LOCK):
                raise UserError("`pbem serve` is running on this database: stop every one first")
            yield

    @contextmanager
    def _holder(self) -> Iterator[Connection]:
        """A transaction on PostgreSQL that only holds a lock, and may idle as long as it likes."""
        with self._reader.connect() as connection:
            connection.exec_driver_sql("SET LOCAL idle_in_transaction_session_timeout = 0")
            yield connection

    def compact(self) -> None:
        """Give a SQLite file's free space back to the disk. PostgreSQL reuses its own."""
        if self.file is None:
            return
        with self._writing, self._upkeep.connect() as connection:
            free, pages = connection.execute(_PAGES).one()
            if free > pages * _WORTH_COMPACTING:
                connection.exec_driver_sql("VACUUM")
                connection.execute(_EMPTY_LOG).close()

    def empty_log(self) -> None:
        """Give back the room that SQLite's log took, which it keeps even after a rollback."""
        if self.file is None:
            return
        # Emptying it takes room too, and the next write will say if there is none.
        with self._writing, suppress(OperationalError), self._upkeep.connect() as connection:
            connection.execute(_EMPTY_LOG).close()

    def close(self) -> None:
        self.engine.dispose()


def try_lock(file: IO[str]) -> bool:
    try:
        fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except BlockingIOError:
        return False
    return True


def _claim(attempt: Callable[[], bool]) -> None:
    for _ in range(_SENDER_TRIES):
        if attempt():
            return
        time.sleep(_SENDER_PAUSE)
    raise OutboxBusy("another pbem is sending the outbox")
