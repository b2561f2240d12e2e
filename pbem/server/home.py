"""A home: the folder with the settings and the database."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from jinja2 import Environment, StrictUndefined

from pbem.referee.house import House
from pbem.resources import UserError, read_toml
from pbem.server.config import Config, parse_config
from pbem.store import marks, schema
from pbem.store.database import Database

SETTINGS = "pbem.toml"
DATABASE = "pbem.db"
# Mail that reached the mailbox before this mark is not ours to answer.
BEGAN = "began"


def real_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Home:
    path: Path
    config: Config
    house: House
    database: Database


def open_home(path: Path) -> Home:
    if not (path / SETTINGS).exists():
        raise UserError(f"{path} has no {SETTINGS}: run `pbem init` there, or give --home")
    config = parse_config(read_toml(path / SETTINGS), str(path / SETTINGS))
    if not config.database:
        (path / DATABASE).touch(mode=0o600)
    database = Database(config.database or path / DATABASE)
    schema.upgrade(database)
    home = Home(path, config, config.house, database)
    with database.reading() as session:
        began = marks.get(session, BEGAN)
    if began is None:
        with database.transaction() as session:
            marks.put(session, BEGAN, real_clock())
    return home


def create_home(path: Path, config: Config) -> Home:
    if (path / SETTINGS).exists():
        raise UserError(f"{path / SETTINGS} already exists: edit it, or choose another --home")
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    path.chmod(0o700)
    environment = Environment(undefined=StrictUndefined, trim_blocks=True)
    environment.filters["toml"] = lambda value: json.dumps(value, ensure_ascii=False)
    template = environment.from_string(Path(__file__).with_name("pbem.toml.j2").read_text("utf-8"))
    (path / SETTINGS).touch(mode=0o600)
    (path / SETTINGS).write_text(template.render(config=config), encoding="utf-8")
    return open_home(path)
