"""Puts a backup's data in a home, whose database may be of either kind."""

import tempfile
import zipfile
import zlib
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlalchemy.exc import DatabaseError, OperationalError

from pbem.referee.restored import RESTORED
from pbem.resources import UserError
from pbem.server import backups, layout
from pbem.server.home import Home, build_database, home_with, load_home
from pbem.server.layout import DATABASE, SETTINGS
from pbem.store import copying, inbox, marks, matches, outbox, schema
from pbem.store.database import Database


def restore(file: Path, path: Path, now: datetime, *, force: bool) -> Path | None:
    """Restore a backup, keeping the home's own settings. Returns where the old data was put."""
    if not file.is_file():
        raise UserError(f"{file} is not a file: name a backup")
    if layout.is_served(path):
        raise UserError("`pbem serve` is running in this home: stop it first")
    layout.refuse_root(path)
    layout.make_folder(path)
    with tempfile.TemporaryDirectory(prefix=".pbem-", dir=path) as scratch:
        unpacked = Path(scratch)
        _unpack(file, unpacked)
        has_settings = (path / SETTINGS).exists()
        if not (has_settings or (unpacked / SETTINGS).exists()):
            raise UserError(f"{file} holds no settings: run `pbem init` in this home first")
        home = home_with(path, load_home(path if has_settings else unpacked).config)
        with (
            closing(Database(unpacked / DATABASE)) as source,
            closing(home.database),
            home.database.without_servers(),
        ):
            if _is_damaged(source) or schema.revision_of(source) is None:
                raise UserError(f"the database in {file} is damaged: try an older backup")
            schema.upgrade(source)
            with source.transaction() as session:
                # A rehearsal may be ahead of the clock.
                marks.put(session, RESTORED, max(now, outbox.last_queued(session) or now))
            kept = _clear_the_way(home, now, force)
            with home.database.sending():
                copying.replace_rows(source, home.database)
        layout.mark_in_use(path)
        if not has_settings:
            layout.write_private(path / SETTINGS, (unpacked / SETTINGS).read_bytes())
    return kept


def _unpack(file: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(file) as archive:
            for name in {DATABASE} | ({SETTINGS} & set(archive.namelist())):
                archive.extract(name, folder)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, RuntimeError) as error:
        raise UserError(f"{file} is damaged, or is not a backup made by `pbem backup`") from error


def _is_damaged(database: Database) -> bool:
    try:
        return copying.damage_in(database) is not None
    except OperationalError:
        raise
    except DatabaseError:
        return True


def _clear_the_way(home: Home, now: datetime, force: bool) -> Path | None:
    database, file, kept = home.database, home.database.file, None
    if file and file.exists() and (why := _why_unusable(database, force)):
        kept = file.with_name(f"pbem.{why}-{now:%Y%m%d-%H%M%S}.db")
        for suffix in ("-shm", "-wal", ""):
            if (part := Path(f"{file}{suffix}")).exists():
                part.rename(f"{kept}{suffix}")
    build_database(home)
    with database.reading() as session:
        names, has_mail = matches.names(session, limit=5), inbox.last_number(session)
    if names and not force:
        raise UserError(
            f"{file or 'the PostgreSQL database'} already has matches ({', '.join(names)}):"
            " --force replaces them, after a backup"
        )
    return backups.keep_safe(home.path, database, "restore", now) if names or has_mail else kept


def _why_unusable(database: Database, force: bool) -> str | None:
    """Why the home's database cannot be backed up, and must be moved aside, or None."""
    if _is_damaged(database):
        return "damaged"
    try:
        schema.revision_of(database)
    except schema.Newer as error:
        if not force:
            raise UserError(f"{error}, or go back to the backup with --force") from error
        return "newer"
    return None
