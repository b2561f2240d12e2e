from contextlib import closing

import pytest

from pbem.store import schema
from pbem.store.database import Database
from tests.support.table import Club


@pytest.fixture
def place(tmp_path, database_url):
    (tmp_path / "pbem.db").touch()
    return database_url or tmp_path / "pbem.db"


@pytest.fixture
def database(place):
    with closing(Database(place)) as database:
        schema.upgrade(database)
        yield database


@pytest.fixture
def club(tmp_path, database_url):
    club = Club(tmp_path / "home", database=database_url)
    with closing(club.home.database):
        yield club
