from contextlib import ExitStack

import pytest

from tests.faults.site import Site, first_turn
from tests.support.dovecot import imap_server
from tests.support.smtp_sink import Sink


@pytest.fixture(scope="session")
def past_match(tmp_path_factory):
    return first_turn(tmp_path_factory.mktemp("past-match"))


@pytest.fixture
def make_site(past_match, tmp_path, monkeypatch):
    with ExitStack() as servers:

        def make(imap=False, smtp_password=None, sink=None, **options):
            sink = sink or Sink(password=smtp_password)
            sink.start()
            servers.callback(sink.stop)
            account = servers.enter_context(imap_server()) if imap else None
            site = Site(past_match, tmp_path / "home", sink, account, **options)
            servers.callback(lambda: site.home.database.close())
            for name, value in site.environment.items():
                monkeypatch.setenv(name, value)
            return site

        yield make
