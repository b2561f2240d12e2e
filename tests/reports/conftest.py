import pytest

from tests.reports.gallery import GALLERIES


@pytest.fixture(scope="session", params=GALLERIES)
def gallery(request, tmp_path_factory):
    """A finished match, and one of its mails of each kind."""
    return GALLERIES[request.param](tmp_path_factory.mktemp(request.param))
