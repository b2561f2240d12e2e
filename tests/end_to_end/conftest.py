import pytest

from tests.end_to_end.world import world_in


@pytest.fixture
def world(tmp_path, database_url):
    with world_in(tmp_path, database_url) as world, world.pbem.serving():
        yield world
