"""Copies a whole database. The copy is a SQLite file, whichever kind the original is."""

from contextlib import closing
from pathlib import Path

from sqlalchemy import Connection, MetaData, Table, func, select

from pbem.store import schema
from pbem.store.database import Database

# A row may hold a mail of many megabytes.
_ROWS_AT_ONCE = 8


def snapshot(database: Database, file: Path) -> None:
    """Copy the database as it is at one instant, while others go on writing."""
    revision = schema.revision_of(database)
    assert revision
    with closing(Database(file)) as copy:
        schema.migrate(copy, revision)
        replace_rows(database, copy)


def replace_rows(source: Database, target: Database) -> None:
    """Replace all rows with those of a database of the same schema, in one transaction."""
    with source.reading() as reading, target.transaction() as writing:
        old, new = reading.connection(), writing.connection()
        originals, tables = _tables(old), _tables(new)
        for table in reversed(tables.values()):
            new.execute(table.delete())
        for name, table in tables.items():
            rows = old.execute(select(originals[name]).execution_options(yield_per=_ROWS_AT_ONCE))
            for batch in rows.mappings().partitions():
                new.execute(table.insert(), [dict(row) for row in batch])
            if target.file is None and "id" in table.c:
                counter = func.pg_get_serial_sequence(name, "id")
                new.execute(select(func.setval(counter, func.max(table.c.id))))


def damage_in(database: Database) -> str | None:
    """What SQLite's own check finds. PostgreSQL checks as it reads."""
    if database.file is None:
        return None
    with database.peeking() as connection:
        verdict = connection.exec_driver_sql("PRAGMA quick_check(1)").scalar()
    return None if verdict == "ok" else " ".join(str(verdict).split())


def _tables(connection: Connection) -> dict[str, Table]:
    """The tables that this database has, parents first. It may be older than the code."""
    found = MetaData()
    found.reflect(connection, only=lambda name, _: name != schema.VERSION_TABLE)
    return {table.name: table for table in found.sorted_tables}
