import pytest

from tests.support.postgresql import postgresql_server
from tests.support.table import Club, crusade

SETTINGS = {"operator": "operator@example.org", "trusted_host": "mx.example.org"}


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path / "home", **SETTINGS)
    yield club
    club.home.database.close()


@pytest.fixture(scope="session")
def first_turn(tmp_path_factory):
    return crusade(Club(tmp_path_factory.mktemp("first-turn"), **SETTINGS))


@pytest.fixture
def astartes(first_turn, tmp_path):
    """An Astartes match of three legions on turn 1, in a home of its own."""
    club = first_turn.copy(tmp_path / "astartes")
    yield club
    club.home.database.close()


@pytest.fixture(scope="session")
def postgresql():
    with postgresql_server() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database_url(request):
    """The `database` setting for an empty database of each kind."""
    return "" if request.param == "sqlite" else request.getfixturevalue("postgresql").new_database()
