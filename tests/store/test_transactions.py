"""One writer at a time, one sender at a time, and readers that hold nobody up."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress

import pytest
from sqlalchemy import delete, event
from sqlalchemy.exc import IntegrityError, OperationalError

from pbem.store import contents, marks, schema
from pbem.store import database as module
from pbem.store.database import Database, OutboxBusy, database_failed
from pbem.store.tables import ContentRow, KeyRow
from tests.support.table import START


def note(database):
    with database.reading() as session:
        mark = marks.get(session, "count")
    return mark and mark.note


def write(database, text):
    with database.transaction() as session:
        marks.put(session, "count", START, text)


def count_together(place, writers=4, times=15):
    """Each has its own connections, as another process would."""

    def count(_):
        with closing(Database(place)) as database:
            for _ in range(times):
                with database.transaction() as session:
                    mark = marks.get(session, "count")
                    mark.note = str(int(mark.note) + 1)

    with closing(Database(place)) as database, ThreadPoolExecutor(writers) as pool:
        schema.upgrade(database)
        write(database, "0")
        list(pool.map(count, range(writers)))
        assert note(database) == str(writers * times)


def test_writers_never_overlap(place):
    count_together(place)


@pytest.mark.slow
@pytest.mark.parametrize("level", ["repeatable read", "serializable"])
def test_writers_see_each_others_work_whatever_isolation_postgresql_defaults_to(postgresql, level):
    count_together(postgresql.new_database(default_transaction_isolation=level))


def test_a_transaction_that_raises_leaves_nothing(database):
    with suppress(KeyError), database.transaction() as session:
        marks.put(session, "count", START, "1")
        session.flush()
        raise KeyError
    assert note(database) is None


def test_a_rehearsal_leaves_nothing(database):
    with database.rehearsal() as session:
        marks.put(session, "count", START, "1")
        assert marks.get(session, "count").note == "1"
    assert note(database) is None


def test_a_failed_part_of_a_transaction_can_be_done_without(database):
    with database.transaction() as session:
        with pytest.raises(IntegrityError) as caught, session.begin_nested():
            session.add(KeyRow(key="k", match="none", seat="Lobos", ticket="{}"))
        marks.put(session, "count", START, "1")
    assert not database_failed(caught.value)
    assert note(database) == "1"


def test_a_reader_keeps_its_first_sight_and_holds_no_writer_up(database):
    write(database, "before")
    with database.reading() as session:
        assert marks.get(session, "other") is None
        write(database, "after")
        assert marks.get(session, "count").note == "before"
    assert note(database) == "after"


def test_a_writer_gives_up_on_a_lock_that_is_never_freed(database, place, monkeypatch):
    monkeypatch.setattr(module, "BUSY_SECONDS", 0.05)
    with closing(Database(place)) as other:
        with database.transaction() as session:
            marks.get(session, "count")
            with pytest.raises(OperationalError) as caught:
                write(other, "blocked")
        assert database_failed(caught.value)
        write(other, "free")
    assert note(database) == "free"


def test_a_connection_can_commit_the_moment_that_compacting_gives_it_back(tmp_path):
    with closing(Database(tmp_path / "pbem.db")) as database:
        schema.migrate(database, schema.revisions()[-1])
        with database.transaction() as session:
            contents.put(session, bytes(10**6))
            session.exec(delete(ContentRow))
        committed = []

        @event.listens_for(database.engine, "checkin")
        def write_as_another_thread_would(connection, _record):
            for statement in ("BEGIN IMMEDIATE", "DELETE FROM marks", "COMMIT"):
                connection.execute(statement)
            committed.append(True)

        database.compact()
        assert committed
    assert database.file.stat().st_size < 10**6


def test_one_sender_holds_the_outbox_and_writers_go_on(database, place, monkeypatch):
    monkeypatch.setattr(module, "_SENDER_TRIES", 2)
    with closing(Database(place)) as other:
        with database.sending():
            write(other, "written")
            with pytest.raises(OutboxBusy), other.sending():
                pass
        with other.sending():
            assert note(database) == "written"


@pytest.mark.slow
def test_a_slow_send_keeps_the_outbox_where_postgresql_ends_idle_transactions(
    postgresql, monkeypatch
):
    monkeypatch.setattr(module, "_SENDER_TRIES", 100)
    place = postgresql.new_database(idle_in_transaction_session_timeout="300ms")
    with (
        closing(Database(place)) as database,
        closing(Database(place)) as other,
        database.sending(),
        pytest.raises(OutboxBusy),
        other.sending(),
    ):
        pass


def test_a_lock_that_stops_compacting_is_the_databases_failure(tmp_path, monkeypatch):
    monkeypatch.setattr("pbem.store.database.BUSY_SECONDS", 0.01)
    with closing(Database(tmp_path / "pbem.db")) as database:
        schema.migrate(database, schema.revisions()[-1])
        with database.transaction() as session:
            contents.put(session, bytes(10**6))
            session.exec(delete(ContentRow))
        with closing(sqlite3.connect(database.file)) as other:
            other.execute("BEGIN IMMEDIATE")
            with pytest.raises(Exception, match="locked") as raised:
                database.compact()
    assert database_failed(raised.value)
