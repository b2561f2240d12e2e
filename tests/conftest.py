import pytest

from tests.support.postgresql import postgresql_server
from tests.support.stages import SETTINGS, Stages, astartes_begun
from tests.support.table import Club

pytest_plugins = ["tests.support.savings"]


@pytest.fixture
def club(tmp_path):
    club = Club(tmp_path / "home", **SETTINGS)
    yield club
    club.home.database.close()


@pytest.fixture(scope="session")
def stages(tmp_path_factory):
    return Stages(tmp_path_factory.mktemp)


@pytest.fixture
def played(stages, tmp_path):
    """`played(*steps)` gives the test a home of its own, as those steps of `Stages` leave it."""
    clubs = []

    def played(*steps):
        clubs.append(stages.original(*steps).copy(tmp_path / f"played-{len(clubs)}"))
        return clubs[-1]

    yield played
    for club in clubs:
        club.home.database.close()


@pytest.fixture(scope="session")
def first_turn(stages):
    """The match of `astartes`, not copied: for tests that change nothing."""
    return stages.original(astartes_begun)


@pytest.fixture
def astartes(played):
    """An Astartes match of three legions on turn 1."""
    return played(astartes_begun)


@pytest.fixture(scope="session")
def postgresql():
    with postgresql_server() as server:
        yield server


@pytest.fixture(params=["sqlite", pytest.param("postgresql", marks=pytest.mark.slow)])
def database_url(request):
    """The `database` setting for an empty database of each kind."""
    return "" if request.param == "sqlite" else request.getfixturevalue("postgresql").new_database()
