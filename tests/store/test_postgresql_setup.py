"""A PostgreSQL that pbem cannot use is refused in one line, with no password in it."""

import pytest

from pbem.cli import run
from tests.support.postgresql import PASSWORD

pytestmark = pytest.mark.slow


def init(home, url):
    return run(["--home", str(home), "init", "--address", "a@example.org", "--database", url])


@pytest.mark.parametrize(
    ("url", "hint"),
    [
        (lambda server: server.url("missing"), "does not exist"),
        (lambda server: server.url("postgres", user="nadie"), "authentication failed"),
        (
            lambda server: server.new_database("ENCODING LATIN1 TEMPLATE template0 OWNER pbem"),
            "UTF8",
        ),
        (lambda server: server.new_database("OWNER admin"), "permission denied"),
        (lambda server: server.new_database(default_transaction_read_only="on"), "read-only"),
    ],
    ids=["no database", "no user", "no emoji", "no rights", "read only"],
)
def test_init_says_what_is_wrong_and_can_be_run_again(postgresql, tmp_path, capsys, url, hint):
    assert init(tmp_path, url(postgresql)) == 1
    (line,) = capsys.readouterr().err.splitlines()
    assert hint in line
    assert PASSWORD not in line
    assert init(tmp_path, postgresql.new_database()) == 0
