"""What `pbem init --provider` fills in. Nothing here connects to a provider."""

import pytest

from pbem.mail.endpoints import Endpoint
from pbem.server.home import load_home
from pbem.server.providers import PROVIDERS, preset, recognise
from tests.support.command import Command
from tests.support.table import SERVER

pytestmark = pytest.mark.usefixtures("loopback_only")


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
    assert "gmail, outlook" in why and "fastmail" in why


@pytest.mark.parametrize(
    ("name", "imap", "smtp", "port", "plus"),
    [
        ("outlook", "outlook.office365.com", "smtp-mail.outlook.com", 587, True),
        ("yahoo", "imap.mail.yahoo.com", "smtp.mail.yahoo.com", 465, False),
        ("icloud", "imap.mail.me.com", "smtp.mail.me.com", 587, True),
        ("gmx", "imap.gmx.com", "mail.gmx.com", 465, False),
        ("gmx.net", "imap.gmx.net", "mail.gmx.net", 465, False),
        ("zoho", "imap.zoho.com", "smtp.zoho.com", 465, True),
        ("zoho.eu", "imap.zoho.eu", "smtp.zoho.eu", 465, True),
        ("cpanel", "mail.example.org", "mail.example.org", 465, True),
    ],
)
def test_a_preset_has_its_providers_reported_servers(name, imap, smtp, port, plus):
    settings = preset(PROVIDERS[name], SERVER)
    way_in, way_out = (Endpoint.parse(settings[table]["url"]) for table in ("imap", "smtp"))
    assert (way_in.host, way_in.port, way_out.host, way_out.port) == (imap, 993, smtp, port)
    assert (way_out.starttls, settings["plus_addressing"]) == (port == 587, plus)


@pytest.mark.parametrize(
    ("domain", "name"),
    [
        ("GoogleMail.com", "gmail"),
        ("hotmail.es", "outlook"),
        ("live.com.mx", "outlook"),
        ("yahoo.co.uk", "yahoo"),
        ("me.com", "icloud"),
        ("gmx.es", "gmx"),
        ("gmx.de", "gmx.net"),
        ("zohomail.eu", "zoho.eu"),
        ("fastmail.fm", "fastmail"),
        ("example.org", None),
        ("live.example.com", None),
        ("gmail.com.example.org", None),
    ],
)
def test_a_provider_is_recognised_by_its_domain(domain, name):
    assert recognise(domain) == name


def test_zoho_is_sent_fewer_mails_an_hour_than_have_blocked_an_account(tmp_path):
    Command(tmp_path).init("--provider", "zoho")
    assert load_home(tmp_path).config.smtp.hourly_quota < 30
