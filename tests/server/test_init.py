"""`pbem init` on a terminal, against a mock provider on loopback."""

import os
import pty
import select
from dataclasses import replace

import pytest

from pbem.mail.errors import LoginFailed
from pbem.server import providers
from pbem.server.home import load_home
from tests.support.certificates import make_certificate
from tests.support.command import Command
from tests.support.dovecot import needs_dovecot
from tests.support.microsoft import CLIENT_ID, USER_CODE, sign_in_service
from tests.support.ports import LOOPBACK, free_port
from tests.support.process import Pbem
from tests.support.provider import mock_provider
from tests.support.table import SERVER

pytestmark = pytest.mark.usefixtures("checking")


@pytest.fixture
def provider():
    with mock_provider() as provider:
        yield provider


@pytest.fixture
def pbem(tmp_path):
    return Command(tmp_path / "Ana's home")


def pose_as(name, provider, monkeypatch):
    """Leave one preset, with the mock's servers and the domain example.org."""
    urls = {"imap": provider.mailbox.url, "smtp": provider.sink.url}
    preset = replace(providers.PROVIDERS[name], domains=("example.org",), **urls)
    monkeypatch.setattr(providers, "PROVIDERS", {name: preset})


def test_an_address_and_a_password_make_a_home_that_passes_its_checks(pbem, provider, monkeypatch):
    pose_as("gmail", provider, monkeypatch)
    printed = pbem.on_terminal("init", answers=["juego", SERVER, provider.password])
    assert "'juego' is not a mail address" in printed.err
    assert "at gmail" in printed.out and "app password" in printed.out
    assert "ok     round trip" in printed.out
    assert provider.password not in printed.out + pbem.settings.read_text()
    assert (pbem.home / "pbem.password").stat().st_mode & 0o777 == 0o600
    assert load_home(pbem.home).config.trusted_host == "mx.google.com"


@pytest.mark.slow
def test_a_mistyped_password_is_typed_again_and_the_settings_are_kept(pbem, provider):
    answers = [SERVER, "mine", "other", provider.sink.url, provider.mailbox.url, provider.sink.url]
    printed = pbem.on_terminal("init", answers=[*answers, "hunter2"], code=1)
    assert "not one of gmail" in printed.err and "must start with imap" in printed.err
    assert printed.out.count("type it again with `pbem login`") == 2
    pbem.on_terminal("login", answers=[provider.password])
    assert "ok     round trip" in pbem("doctor").out


@pytest.mark.slow
@needs_dovecot
def test_outlook_asks_for_a_client_id_and_no_password(pbem, provider, monkeypatch, tmp_path):
    pose_as("outlook", provider, monkeypatch)
    with sign_in_service(tmp_path, monkeypatch, SERVER, provider.password) as service:
        init = ("init", "--authority", service.authority)
        printed = pbem.on_terminal(*init, answers=[SERVER, "pbem", CLIENT_ID]).out
    assert USER_CODE in printed and "ok     round trip" in printed
    assert set(provider.sink.logins) == {"XOAUTH2"}
    assert not (pbem.home / "pbem.password").exists()


@pytest.mark.slow
def test_a_real_terminal_does_not_show_the_password(tmp_path, provider):
    ours, its = pty.openpty()
    terminal = dict.fromkeys(("stdin", "stdout", "stderr"), its)
    shown = bytearray()

    def read_until(words):
        while words not in shown:
            assert select.select([ours], [], [], 30)[0], shown
            shown.extend(os.read(ours, 4096))

    init = Pbem(tmp_path).start("init", *provider.flags, start_new_session=True, **terminal)
    try:
        # A prompt's last space is written only once the terminal is ready for its answer.
        for prompt, answer in [(b"write to: ", SERVER), (b"not shown): ", provider.password)]:
            read_until(prompt)
            os.write(ours, f"{answer}\n".encode())
        read_until(b"Next:")
        assert init.wait(30) == 0 and b"ok     round trip" in shown
    finally:
        init.kill()
        init.wait()
        os.close(its)
        os.close(ours)
    assert SERVER.encode() in shown and provider.password.encode() not in shown


def test_a_bare_host_gets_the_mailboxs_user_and_the_tls_of_its_port(pbem):
    answers = [SERVER, "other", "mail.example.org", "mail.example.org:587"]
    # The answers run out at the password, before anything is contacted.
    pbem.on_terminal("init", answers=answers, code=130)
    assert [account.url for account in load_home(pbem.home).config.accounts] == [
        f"imaps://{SERVER}@mail.example.org",
        f"smtp://{SERVER}@mail.example.org:587",
    ]


def test_a_home_left_at_the_password_says_how_to_give_it(pbem):
    url = f"smtp://{SERVER}@{LOOPBACK}:{free_port()}"
    pbem.on_terminal("init", "--smtp", url, answers=[SERVER], code=130)
    account = load_home(pbem.home).config.smtp
    with pytest.raises(LoginFailed, match="`pbem login`"):
        account.login.reveal(account.endpoint)


def test_with_no_terminal_it_asks_nothing(pbem):
    assert "--address" in pbem.refuses("init", code=2)
    assert not pbem.home.exists()


def test_login_says_so_if_the_home_keeps_none(pbem):
    assert "keeps no login" in pbem.init().refuses("login")


def test_lmtp_the_ca_file_and_the_login_are_written(pbem, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    flags = ("--lmtp", "--smtp", "smtps://ana@example.org", "--auth", "xoauth2", "--ca-file")
    assert "CA file" in pbem.refuses("init", "--address", SERVER, *flags, "none.pem")
    certificate = make_certificate(tmp_path)
    config = load_home(pbem.init(*flags, certificate.path.name).home).config
    assert (config.listen.lmtp, config.smtp.auth) == (True, "xoauth2")
    assert config.smtp.ca_file == certificate.path
