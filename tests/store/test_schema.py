"""Migrations, and databases that this release must not touch."""

import shutil
import sqlite3
import zipfile
from contextlib import closing

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlmodel import SQLModel

from pbem.server import layout
from pbem.store import schema
from tests.support.command import Command

NEXT = """
import sqlalchemy as sa
from alembic import op

revision, down_revision = "9000", "{last}"

def upgrade():
    with op.batch_alter_table("matches", recreate="always") as batch:
        batch.add_column(sa.Column("motto", sa.String))
    {then}
"""


def sql(file, statement):
    with closing(sqlite3.connect(file)) as connection, connection:
        return connection.execute(statement).fetchall()


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.fixture
def pbem(astartes):
    astartes.home.database.close()
    return Command(astartes.home.path)


@pytest.fixture
def release(tmp_path, monkeypatch):
    """Installs a release that has one more migration."""

    def release(then="pass"):
        folder = shutil.copytree(schema.MIGRATIONS, tmp_path / "migrations")
        script = NEXT.format(last=schema.revisions()[-1], then=then)
        (folder / "versions" / "9000_next.py").write_text(script)
        monkeypatch.setattr(schema, "MIGRATIONS", folder)

    return release


def test_the_migrations_make_the_tables_that_the_code_declares(club):
    with club.home.database.reading() as session:
        context = MigrationContext.configure(session.connection(), opts={"compare_type": True})
        assert compare_metadata(context, SQLModel.metadata) == []


def test_the_files_names_are_alembics_revisions_in_order():
    chain = ScriptDirectory(str(schema.MIGRATIONS)).walk_revisions()
    assert schema.revisions() == [script.revision for script in chain][::-1]


def test_a_migration_is_preceded_by_one_backup_and_keeps_every_row(pbem, release, tmp_path):
    file, old = pbem.home / "pbem.db", schema.revisions()[-1]
    journal, before = sql(file, "SELECT * FROM journal"), pbem("status", "cruzada").out
    release()
    assert pbem("status", "cruzada").out == pbem("status", "cruzada").out == before
    assert sql(file, "SELECT motto FROM matches") == [(None,)]
    (backup,) = pbem.home.glob("backups/before-upgrade-*.zip")
    with zipfile.ZipFile(backup) as archive:
        copy = archive.extract("pbem.db", tmp_path)
    assert sql(copy, "SELECT * FROM alembic_version") == [(old,)]
    assert sql(copy, "SELECT * FROM journal") == sql(file, "SELECT * FROM journal") == journal


def test_nothing_is_migrated_if_the_backup_fails(pbem, release):
    (pbem.home / "backups").touch()
    before = contents(pbem.home)
    release()
    assert "backups" in pbem.refuses("status")
    assert contents(pbem.home) == before


def test_nothing_is_migrated_under_a_running_server(pbem, release):
    release()
    with layout.serving(pbem.home):
        assert "stop the older `pbem serve`" in pbem.refuses("status")
    assert sql(pbem.home / "pbem.db", "SELECT * FROM alembic_version") != [("9000",)]


def test_a_migration_that_fails_changes_nothing(pbem, release):
    tables = sql(pbem.home / "pbem.db", "SELECT * FROM sqlite_master")
    release(then="op.drop_table('missing')")
    pbem.refuses("status")
    assert sql(pbem.home / "pbem.db", "SELECT * FROM sqlite_master") == tables


@pytest.mark.slow
def test_a_backup_of_an_older_release_is_migrated_as_it_is_restored(pbem, release, tmp_path):
    backup = pbem("backup").out.strip()
    release()
    other = Command(tmp_path / "other")
    other("restore", backup)
    assert sql(other.home / "pbem.db", "SELECT name, motto FROM matches") == [("cruzada", None)]


@pytest.mark.slow
def test_an_upgrade_is_taken_back_with_its_backup(pbem, release, monkeypatch):
    before = pbem("status", "cruzada").out
    release()
    pbem("status", "cruzada")
    monkeypatch.undo()
    (backup,) = pbem.home.glob("backups/*.zip")
    newer = (pbem.home / "pbem.db").read_bytes()
    assert "--force" in pbem.refuses("restore", backup)
    pbem("restore", backup, "--force")
    assert pbem("status", "cruzada").out == before
    assert [file.read_bytes() for file in pbem.home.glob("pbem.newer-*.db")] == [newer]


@pytest.mark.parametrize(
    ("statement", "hint"),
    [
        ("UPDATE alembic_version SET version_num = '9999'", "from a newer pbem"),
        ("DROP TABLE alembic_version", "another program's tables"),
    ],
)
def test_a_database_that_is_not_this_releases_is_refused_untouched(pbem, statement, hint):
    sql(pbem.home / "pbem.db", statement)
    before = contents(pbem.home)
    for command in ("status", "tick", "backup", "retry"):
        assert hint in pbem.refuses(command)
    assert hint in pbem.refuses("deliver", code=75)
    assert hint in pbem("doctor", code=1).out
    assert contents(pbem.home) == before
