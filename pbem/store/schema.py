"""Brings a database's schema up to date, through Alembic."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import inspect, text

from pbem.resources import UserError
from pbem.store.database import Database

MIGRATIONS = Path(__file__).parent / "migrations"
VERSION_TABLE = "alembic_version"


class Newer(UserError):
    """The database was written by a later release."""


def revisions() -> list[str]:
    """The revisions, oldest first. They are read from file names, to avoid loading Alembic."""
    return sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def revision_of(database: Database) -> str | None:
    """The database's revision, or None if it is empty. Raises if this pbem cannot use it."""
    with database.peeking() as connection:
        tables = inspect(connection).get_table_names()
        if not tables:
            return None
        query = text(f"SELECT version_num FROM {VERSION_TABLE}")
        found = connection.scalar(query) if VERSION_TABLE in tables else None
    if found is None:
        raise UserError("the database holds another program's tables: give pbem an empty one")
    if found not in revisions():
        raise Newer(f"the database (schema {found}) is from a newer pbem: upgrade pbem")
    return str(found)


def upgrade(database: Database, back_up: Callable[[], object] = lambda: None) -> None:
    """Create or migrate the schema. `back_up` runs before an existing one is changed."""
    current, latest = revision_of(database), revisions()[-1]
    if current == latest:
        return
    if current is not None:
        back_up()
    migrate(database, latest)


def migrate(database: Database, revision: str) -> None:
    """Run the migrations in one transaction, so that one that fails changes nothing."""
    from alembic import command  # Slow to import, and needed once a release at most.
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    try:
        with database.engine.connect() as connection:
            if connection.dialect.name == "sqlite":
                # A batch migration rebuilds a table, which would take its children with it.
                connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
            with connection.begin():
                config.attributes["connection"] = connection
                command.upgrade(config, revision)
    finally:
        database.close()
