"""What `pbem init --provider` fills in. Nothing here connects to a provider."""

import pytest

from pbem.server.home import load_home
from tests.support.command import Command
from tests.support.table import SERVER


@pytest.mark.parametrize(
    ("name", "domain", "trusted"),
    [("Gmail", "gmail.com", "mx.google.com"), ("fastmail", "fastmail.com", "messagingengine.com")],
)
def test_a_provider_fills_in_hosts_quota_and_trusted_host(tmp_path, name, domain, trusted):
    printed = Command(tmp_path)("init", "--address", SERVER, "--provider", name).out
    assert "PBEM_IMAP_PASSWORD" in printed and "PBEM_SMTP_PASSWORD" in printed
    config = load_home(tmp_path).config
    ends = [account.endpoint for account in (config.imap, config.smtp)]
    assert [(end.host, end.port, end.user, end.implicit_tls) for end in ends] == [
        (f"imap.{domain}", 993, SERVER, True),
        (f"smtp.{domain}", 465, SERVER, True),
    ]
    assert config.trusted_host == trusted and config.smtp.daily_quota


def test_a_url_outranks_the_provider_and_keeps_its_quota(tmp_path):
    Command(tmp_path).init("--provider", "gmail", "--smtp", "smtp://127.0.0.1:2525")
    smtp = load_home(tmp_path).config.smtp
    assert smtp.endpoint.host == "127.0.0.1" and smtp.daily_quota < 500


def test_a_plus_address_logs_in_as_its_mailbox(tmp_path):
    Command(tmp_path)("init", "--address", "ana+juego@example.org", "--provider", "gmail")
    assert load_home(tmp_path).config.imap.endpoint.user == "ana@example.org"


def test_an_unknown_provider_is_told_the_known_ones(tmp_path):
    why = Command(tmp_path).refuses("init", "--address", SERVER, "--provider", "hotmail")
    assert "gmail, fastmail" in why
