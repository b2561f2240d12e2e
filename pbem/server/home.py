"""A home: the folder with the settings and the database."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from pbem.referee.server_settings import ServerSettings
from pbem.resources import UserError, read_text, read_toml
from pbem.server import backups
from pbem.server.config import PERSONAL_ACCOUNTS, Config, parse_config
from pbem.server.layout import (
    DATABASE,
    IN_USE,
    SETTINGS,
    is_served,
    make_folder,
    mark_in_use,
    refuse_root,
    write_private,
)
from pbem.store import marks, matches, schema
from pbem.store.database import Database

# Mail that reached the mailbox before this mark is not ours to answer.
BEGAN = "began"

Clock = Callable[[], datetime]


def real_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Home:
    path: Path
    config: Config
    server_settings: ServerSettings
    database: Database


def open_home(path: Path) -> Home:
    return prepare(load_home(path))


def load_home(path: Path) -> Home:
    """Reads the settings, and does not touch the database."""
    if not (path / SETTINGS).exists():
        raise UserError(f"{path} has no {SETTINGS}: run `pbem init` there, or give --home")
    refuse_root(path)
    return home_with(path, parse_config(read_toml(path / SETTINGS), path / SETTINGS))


def home_with(path: Path, config: Config) -> Home:
    return Home(path, config, config.server_settings, Database(config.database or path / DATABASE))


def prepare(home: Home) -> Home:
    """Have the database ready, unless it was lost.

    With a new one all would look well, while orders were taken for strangers' mail and empty
    backups pushed out the good ones.
    """
    marker, file = home.path / IN_USE, home.database.file
    gone = file is not None and not file.exists()
    if marker.exists() and (gone or schema.revision_of(home.database) is None):
        raise UserError(
            f"this home had matches, and {file or 'its PostgreSQL database'} is missing or empty:"
            f" `pbem restore` a backup, or correct `database`. To start afresh, delete {marker}"
        )
    build_database(home)
    # A match that was opened by mail has not marked the home.
    if not marker.exists():
        with home.database.reading() as session:
            if matches.names(session, limit=1):
                mark_in_use(home.path)
    return home


def build_database(home: Home) -> Home:
    """Create the database, or bring it up to date."""
    database = home.database

    def before_migrating() -> None:
        if is_served(home.path) or database.is_served():
            raise UserError("the database needs an upgrade: first stop the older `pbem serve`")
        backups.keep_safe(home.path, database, "upgrade", real_clock())

    if database.file and not database.file.exists():
        database.file.touch(mode=0o600)
    schema.upgrade(database, before_migrating)
    with database.reading() as session:
        began = marks.get(session, BEGAN)
    if began is None:
        with database.transaction() as session:
            marks.put(session, BEGAN, real_clock())
    return home


def refuse_existing(path: Path) -> None:
    if (path / SETTINGS).exists():
        raise UserError(f"{path / SETTINGS} already exists: edit it, or choose another --home")


def create_home(path: Path, config: Config) -> Home:
    refuse_existing(path)
    home = home_with(path, config)
    make_folder(path)
    # The settings come last, so that `init` can be run again if the database fails.
    prepare(home)
    environment = Environment(undefined=StrictUndefined, trim_blocks=True)
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False, default=str)
    template = environment.from_string(read_text(Path(__file__).with_name("pbem.toml.j2")))
    text = template.render(config=config, personal_accounts=PERSONAL_ACCOUNTS)
    write_private(path / SETTINGS, text.encode())
    return home
