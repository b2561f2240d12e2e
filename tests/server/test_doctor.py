"""`pbem doctor`, against a real mailbox and a real SMTP server."""

import os
import re
from contextlib import closing

import pytest

from pbem.server import layout, round_trip
from pbem.server.home import open_home, real_clock
from pbem.server.receiving import receiver_for
from pbem.store import inbox
from pbem.store.tables import Fate
from tests.support.certificates import make_certificate
from tests.support.command import Command
from tests.support.dovecot import imap_server, needs_dovecot
from tests.support.ports import LOOPBACK, free_port, silent_port
from tests.support.smtp_sink import smtp_sink
from tests.support.table import SERVER, letter

pytestmark = pytest.mark.usefixtures("checking")

PLUS = "juego+"


@pytest.fixture(scope="module")
def mailbox():
    with imap_server() as server:
        yield server


class Provider(list):
    """Takes the place of a sink's list of mails, and passes each on to the mailbox."""

    def __init__(self, mailbox):
        self.mailbox = mailbox
        self.route = lambda mail: mail.raw

    def __iadd__(self, mails):
        for raw in filter(None, map(self.route, mails)):
            self.mailbox.append(raw)
        return self


@pytest.fixture
def sink(mailbox):
    with smtp_sink(password=mailbox.password) as sink:
        sink.mails = Provider(mailbox)
        yield sink


@pytest.fixture
def private_files():
    """The umask of the real command, for files that `tick` makes before `doctor` looks."""
    before = os.umask(0o077)
    yield
    os.umask(before)


@pytest.fixture
def pbem(tmp_path, mailbox, sink):
    (tmp_path / "secret").write_text(f"{mailbox.password}\n")
    ways = ("--imap", mailbox.url, "--smtp", sink.url)
    return Command(tmp_path / "home").init(*ways, "--password-command", f"cat {tmp_path}/secret")


def findings(pbem, verdict, code=0, wait=20):
    printed = pbem("doctor", "--wait", wait, code=code).out
    return dict(re.findall(rf"^{verdict} +(round trip|\w+) +(.*)", printed, re.MULTILINE))


def failures(pbem, wait=0):
    return findings(pbem, "FAILED", code=1, wait=wait)


def test_a_sound_home_passes_and_its_own_mails_get_no_answer(pbem):
    passed = findings(pbem, "ok")
    assert {"settings", "permissions", "database", "imap", "smtp"} <= passed.keys()
    assert "Junk" in passed["imap"] and "plus address too" in passed["round trip"]
    pbem("tick")
    server = pbem("status", "--json").json[0]["server"]
    assert (server["inbox"], server["outbox"], server["sent_today"]) == (0, 0, 0)


def test_a_players_mail_that_it_comes_across_is_kept(pbem, mailbox):
    mailbox.append(letter("ana@example.org", "Explorar Solar"))
    findings(pbem, "ok")
    with closing(open_home(pbem.home).database) as database, database.reading() as session:
        queued = [row.raw for row in inbox.after(session, 0) if row.fate == Fate.QUEUED]
    assert sum(b"ana@example.org" in raw for raw in queued) == 1


def test_a_wrong_password_is_told_without_being_shown(pbem, monkeypatch):
    monkeypatch.setenv("PBEM_IMAP_PASSWORD", "hunter2")
    monkeypatch.setenv("PBEM_SMTP_PASSWORD", "hunter2")
    failed = failures(pbem)
    assert failed.keys() == {"imap", "smtp"}
    assert all("app password" in why and "hunter2" not in why for why in failed.values())


def test_a_provider_that_takes_no_passwords_is_not_answered_with_an_app_password(pbem, sink):
    sink.password, sink.bad_login = "a token", "535 5.7.139 Basic authentication is disabled."
    assert 'set auth = "microsoft"' in failures(pbem)["smtp"]


@pytest.mark.slow
@needs_dovecot
@pytest.mark.usefixtures("private_files")
def test_after_a_refused_login_tick_leaves_the_mailbox_alone_until_doctor_passes(pbem, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PBEM_IMAP_PASSWORD", "hunter2")
        assert "refused the login" in pbem.refuses("tick")
    assert "`pbem doctor` tries again" in pbem.refuses("tick")
    findings(pbem, "ok")
    pbem("tick")


@pytest.mark.slow
@pytest.mark.usefixtures("private_files")
def test_mail_that_waited_after_a_refused_login_goes_once_doctor_passes(pbem, sink, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("PBEM_SMTP_PASSWORD", "hunter2")
        opened = pbem("new", "astartes", "cruzada", "--master", "master@example.org")
    assert "refused the login" in opened.err
    sink.mails.route = lambda mail: mail.recipient.startswith("juego") and mail.raw
    findings(pbem, "ok")
    pbem("tick")
    assert pbem("status", "--json").json[0]["server"]["outbox"] == 0


def test_a_missing_password_says_where_it_goes(pbem, tmp_path):
    (tmp_path / "secret").unlink()
    assert "the password command exited with 1" in failures(pbem)["imap"]
    pbem.edit("\npassword_command", "\n# password_command")
    assert "PBEM_SMTP_PASSWORD is not set" in failures(pbem)["smtp"]


@needs_dovecot
def test_xoauth2_asks_its_command_for_a_token_at_each_login(pbem, sink, tmp_path):
    pbem.edit('# auth = "xoauth2"', 'auth = "xoauth2"')
    assert "round trip" in findings(pbem, "ok")
    assert set(sink.logins) == {"XOAUTH2"}
    home = open_home(pbem.home)
    home.database.close()
    (tmp_path / "secret").write_text("expired\n")
    assert home.config.smtp.login.secret() == "expired"
    assert ["token is current" in why for why in failures(pbem).values()] == [True, True]


def test_mail_that_does_not_come_back_fails(pbem, sink):
    sink.mails.route = lambda mail: None
    assert f"{SERVER} did not come back" in failures(pbem)["round trip"]


@pytest.mark.slow
def test_without_plus_addresses_the_advice_makes_it_pass(pbem, sink):
    sink.mails.route = lambda mail: PLUS not in mail.recipient and mail.raw
    assert "plus_addressing = false" in failures(pbem)["round trip"]
    pbem.edit("plus_addressing = true", "plus_addressing = false")
    assert "with its Message-ID" in findings(pbem, "ok")["round trip"]


@pytest.mark.slow
def test_rewritten_message_ids_fail_only_without_plus_addresses(pbem, sink):
    sink.mails.route = lambda mail: re.sub(rb"((Message-ID|References): <)\S{12}", rb"\1", mail.raw)
    assert "rewrites Message-IDs" in findings(pbem, "ok")["round trip"]
    pbem.edit("plus_addressing = true", "plus_addressing = false")
    assert "plus_addressing = true" in failures(pbem)["round trip"]


def test_an_untrusted_certificate_fails_until_its_ca_is_named(tmp_path, mailbox):
    certificate = make_certificate(tmp_path)
    with smtp_sink(certificate=certificate, implicit_tls=True) as sink:
        sink.mails = Provider(mailbox)
        ways = ("--imap", mailbox.url, "--smtp", sink.url)
        pbem = Command(tmp_path / "home").init(
            *ways, "--password-command", f"echo {mailbox.password}"
        )
        assert "not trusted" in failures(pbem)["smtp"]
        pbem.edit("[smtp]", f'[smtp]\nca_file = "{certificate.path}"')
        assert "round trip" in findings(pbem, "ok")


def test_the_round_trip_goes_through_the_receiver_whether_or_not_it_is_served(tmp_path):
    place = f"{LOOPBACK}:{free_port()}"
    pbem = Command(tmp_path).init("--listen", place, "--smtp", f"smtp://{place}")
    home = open_home(tmp_path)
    receiver = receiver_for(home, home.config.listen, real_clock, lambda: None)
    assert round_trip.make(home, 20).plus_failure == ""
    receiver.start()
    try:
        with layout.serving(tmp_path):
            assert {"receiver", "round trip"} <= findings(pbem, "ok").keys()
    finally:
        receiver.stop()
        home.database.close()


def test_a_port_that_another_program_has_fails(tmp_path):
    with silent_port() as port:
        pbem = Command(tmp_path).init("--listen", f"{LOOPBACK}:{port}")
        assert "the port is in use" in failures(pbem)["receiver"]


def test_readable_secrets_fail_with_the_command_that_hides_them(tmp_path):
    pbem = Command(tmp_path).init("--listen", f"{LOOPBACK}:0")
    assert {"operator", "smtp"} == findings(pbem, "note").keys()
    pbem.settings.chmod(0o644)
    assert failures(pbem)["permissions"].endswith(f"chmod go= {pbem.settings}")


def test_what_needs_the_settings_or_the_database_is_not_tried_without_them(pbem):
    (pbem.home / "pbem.db").write_bytes(b"x" * 5000)
    ((subject, why),) = failures(pbem).items()
    assert subject == "database" and "pbem restore" in why
    pbem.edit("rehearsal", "rehersal")
    assert "did you mean rehearsal?" in failures(pbem)["settings"]


@pytest.mark.slow
def test_the_alert_command_is_tried(tmp_path):
    pbem = Command(tmp_path / "home").init("--listen", f"{LOOPBACK}:0")
    pbem.edit('# alert_command = "logger -p user.crit -t pbem"', 'alert_command = "exit 9"')
    assert "exited with 9" in failures(pbem)["alerts"]
    pbem.edit("exit 9", f"cat > {tmp_path}/told")
    assert "alerts" in findings(pbem, "ok")
    assert "Nothing failed" in (tmp_path / "told").read_text()


@pytest.mark.slow
def test_settings_that_work_and_are_seldom_meant_get_a_note(tmp_path):
    pbem = Command(tmp_path).init("--listen", f"{LOOPBACK}:0", "--operator", SERVER)
    pbem.edit("# mail_bytes = 25000000", "mail_bytes = 25")
    assert {"operator", "mail_bytes"} <= findings(pbem, "note").keys()
