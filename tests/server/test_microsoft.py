"""`pbem login` and the refresh of its tokens, by MSAL against a mock on loopback."""

import zipfile

import pytest

from pbem.mail.errors import LoginFailed, Unreachable
from pbem.server.home import load_home
from tests.support.command import Command
from tests.support.microsoft import CLIENT_ID, USER_CODE, sign_in_service
from tests.support.ports import LOOPBACK, free_port
from tests.support.smtp_sink import USER
from tests.support.table import SERVER

pytestmark = pytest.mark.usefixtures("checking")


@pytest.fixture
def service(tmp_path, monkeypatch):
    with sign_in_service(tmp_path, monkeypatch, USER, "first") as service:
        yield service


@pytest.fixture
def pbem(tmp_path, service):
    url = f"smtp://{USER}@{LOOPBACK}:{free_port()}"
    return Command(tmp_path / "home").init("--smtp", url, "--auth", "microsoft", *service.flags)


def token(pbem):
    account = load_home(pbem.home).config.smtp
    return account.login.reveal(account.endpoint)


def test_a_sign_in_waits_for_the_code_and_is_refreshed_only_when_it_runs_out(pbem, service):
    service.errors, service.lifetime = [{"error": "authorization_pending"}] * 2, 60
    printed = pbem("login").out
    assert USER_CODE in printed and f"Signed in as {USER}" in printed
    assert "first" not in printed and service.refresh_token not in printed
    service.access_token = "second"
    assert token(pbem) == "second"
    service.access_token, service.lifetime = "third", 3600
    assert token(pbem) == token(pbem) == "third"
    assert service.grants == ["device_code", "refresh_token", "refresh_token"]
    assert (pbem.home / "pbem.tokens").stat().st_mode & 0o777 == 0o600


@pytest.mark.slow
def test_a_missing_damaged_or_revoked_sign_in_is_cured_by_another(pbem, service):
    with pytest.raises(LoginFailed, match=r"nobody has signed in.*pbem login"):
        token(pbem)
    for damage in ("{", "{}"):
        (pbem.home / "pbem.tokens").write_text(damage)
        with pytest.raises(LoginFailed, match=r"nobody has signed in.*pbem login"):
            token(pbem)
    service.lifetime = 60
    pbem("login")
    service.refresh_token = None
    with pytest.raises(LoginFailed, match=r"revoked.*pbem login"):
        token(pbem)
    pbem("login")
    assert token(pbem) == "first"


@pytest.mark.slow
def test_a_failed_sign_in_names_its_cure_and_keeps_the_last_one(pbem, service):
    pbem("login")
    for error, description, cure in [
        ("invalid_client", "AADSTS7000218: no secret", "Allow public client flows"),
        ("expired_token", "AADSTS70020: late", "not entered in time"),
        ("authorization_declined", "", "declined"),
    ]:
        service.errors = [{"error": error, "error_description": description}]
        assert cure in pbem.refuses("login")
    assert token(pbem) == "first"
    pbem.edit(CLIENT_ID, CLIENT_ID.replace("1", "9"))
    assert "check client_id" in pbem.refuses("login")


@pytest.mark.slow
def test_a_sign_in_service_that_is_down_is_not_taken_for_a_refusal(pbem, service):
    pbem("login")
    pbem.edit(service.authority, f"https://{LOOPBACK}:{free_port()}/consumers")
    with pytest.raises(Unreachable, match="the network"):
        token(pbem)


@pytest.mark.slow
def test_a_backup_holds_no_token(pbem):
    pbem("login")
    with zipfile.ZipFile(pbem("backup").out.strip()) as backup:
        assert not any(b"refresh-1" in backup.read(name) for name in backup.namelist())


@pytest.mark.parametrize(
    ("flags", "hint"),
    [
        ((), "needs a client_id"),
        (("--client-id", "pbem"), "a client ID looks like"),
        (("--client-id", CLIENT_ID, "--authority", "http://example.com/x"), "https://HOST/TENANT"),
    ],
)
def test_outlook_needs_the_hosts_own_app(tmp_path, flags, hint):
    init = ("init", "--address", SERVER, "--provider", "outlook")
    assert hint in Command(tmp_path).refuses(*init, *flags)
