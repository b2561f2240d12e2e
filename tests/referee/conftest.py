import pytest

from tests.support.stages import NAMED_STAGES


@pytest.fixture
def at(played):
    return lambda stage: played(*NAMED_STAGES[stage])
