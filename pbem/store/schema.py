"""Brings a database's schema up to date, through Alembic."""

from collections.abc import Callable
from pathlib import Path

from sqlalchemy import inspect, text

from pbem.resources import UserError
from pbem.store.database import Database

MIGRATIONS = Path(__file__).parent / "migrations"


def revisions() -> list[str]:
    """Oldest first. Each file is named after its revision, so Alembic need not be loaded."""
    return sorted(path.name.partition("_")[0] for path in MIGRATIONS.glob("versions/[0-9]*.py"))


def revision_of(database: Database) -> str | None:
    with database.reading() as session:
        connection = session.connection()
        if not inspect(connection).has_table("alembic_version"):
            return None
        return connection.execute(text("SELECT version_num FROM alembic_version")).scalar()


def upgrade(database: Database, back_up: Callable[[], object] = lambda: None) -> None:
    """Create or migrate the schema. `back_up` runs before an existing one is changed."""
    current, known = revision_of(database), revisions()
    if current == known[-1]:
        return
    if current is not None and current not in known:
        raise UserError(f"the database (schema {current}) is from a newer pbem: upgrade pbem")
    if current is not None:
        back_up()
    _migrate(database)


def _migrate(database: Database) -> None:
    from alembic import command  # Slow to import, and needed once a release at most.
    from alembic.config import Config

    config = Config()
    config.set_main_option("script_location", str(MIGRATIONS).replace("%", "%%"))
    with database.engine.connect() as connection:
        if connection.dialect.name == "sqlite":
            # A batch migration rebuilds a table, which would take its children with it.
            connection.connection.cursor().execute("PRAGMA foreign_keys=OFF")
        with connection.begin():
            config.attributes["connection"] = connection
            command.upgrade(config, "head")
    database.engine.dispose()
