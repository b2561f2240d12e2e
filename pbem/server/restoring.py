"""Puts a backup's data in a home, whose database may be of either kind."""

import tempfile
import zipfile
import zlib
from contextlib import closing
from datetime import datetime
from pathlib import Path

from sqlalchemy.exc import DatabaseError, OperationalError

from pbem.resources import UserError
from pbem.server import backups, layout
from pbem.server.home import Home, home_with, load_home, prepare
from pbem.server.layout import DATABASE, SETTINGS
from pbem.store import copying, matches, schema
from pbem.store.database import Database


def restore(file: Path, path: Path, now: datetime, *, force: bool) -> Path | None:
    """A home keeps its own settings, if it has any. Returns where its old data was put."""
    if not file.is_file():
        raise UserError(f"{file} is not a file: name a backup")
    if layout.is_served(path):
        raise UserError("`pbem serve` is running in this home: stop it first")
    layout.make_folder(path)
    with tempfile.TemporaryDirectory(prefix=".pbem-", dir=path) as scratch:
        unpacked = Path(scratch)
        _unpack(file, unpacked)
        has_settings = (path / SETTINGS).exists()
        home = home_with(path, load_home(path if has_settings else unpacked).config)
        with closing(Database(unpacked / DATABASE)) as source, closing(home.database):
            if _is_damaged(source) or schema.revision_of(source) is None:
                raise UserError(f"the database in {file} is damaged: try an older backup")
            schema.upgrade(source)
            kept = _clear_the_way(home, now, force)
            with home.database.sending():
                copying.replace_rows(source, home.database)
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
    database, kept = home.database, None
    if database.file and database.file.exists() and _is_damaged(database):
        kept = database.file.with_name(f"pbem.damaged-{now:%Y%m%d-%H%M%S}.db")
        for suffix in ("-shm", "-wal", ""):
            if (part := Path(f"{database.file}{suffix}")).exists():
                part.rename(f"{kept}{suffix}")
    prepare(home)
    with database.reading() as session:
        names = matches.names(session, limit=5)
    if not names:
        return kept
    if not force:
        raise UserError(
            f"the database already has matches ({', '.join(names)}):"
            " --force replaces them, after a backup"
        )
    return backups.keep_safe(home.path, database, "restore", now)
