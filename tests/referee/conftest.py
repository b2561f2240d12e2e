import pytest

from tests.support.stages import thule_stages


@pytest.fixture(scope="session")
def stages(tmp_path_factory, first_turn):
    return thule_stages(tmp_path_factory.mktemp) | {"crusade": first_turn}


@pytest.fixture
def at(stages, tmp_path):
    return lambda stage: stages[stage].copy(tmp_path / stage)
