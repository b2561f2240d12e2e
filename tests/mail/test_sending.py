import mailbox
import stat
from contextlib import closing, contextmanager

import pytest

from pbem.demo.servers import post_office
from pbem.mail.endpoints import Endpoint, Login
from pbem.mail.errors import (
    Blocked,
    Deferred,
    Insecure,
    LoginFailed,
    Rejected,
    Unavailable,
    Unconfirmed,
    Unreachable,
)
from pbem.mail.sending import MaildirSender, SmtpSender
from tests.support.certificates import make_certificate
from tests.support.ports import silent_port
from tests.support.smtp_sink import smtp_sink
from tests.support.submission_servers import BLOCKS

US, ANA, BEA = "pbem@example.org", "ana@example.com", "bea@example.com"
MAIL = b"Message-ID: <1@example.org>\r\nSubject: a\r\n\r\n.\r\nhola\r\n"


def sender_to(url, login=None, ca_file=None, **options):
    endpoint = Endpoint.parse(url, ca_file)
    return closing(SmtpSender(endpoint, login, local_hostname="example.org", **options))


@contextmanager
def connected(login=None, ca_file=None, **sink_options):
    with smtp_sink(**sink_options) as sink, sender_to(sink.url, login, ca_file) as sender:
        yield sink, sender


@pytest.fixture(scope="module")
def certificate(tmp_path_factory):
    return make_certificate(tmp_path_factory.mktemp("tls"))


def test_one_connection_carries_many_mails():
    with connected() as (sink, sender):
        sender.send(US, ANA, MAIL)
        sender.send(US, BEA, MAIL)
        assert sink.wait_for(lambda mail: mail.recipient == BEA).raw == MAIL
        assert (len(sink.mails), sink.connections) == (2, 1)


def test_a_connection_dropped_while_idle_is_made_again():
    with connected() as (sink, sender):
        sender.send(US, ANA, MAIL)
        sink.stop()
        sink.start()
        sender.send(US, BEA, MAIL)
        assert [mail.recipient for mail in sink.mails] == [ANA, BEA]
        sink.stop()
        with pytest.raises(Unreachable, match="no connection"):
            sender.send(US, ANA, MAIL)


@pytest.mark.parametrize("stage", ["refuse", "refuse_data"])
@pytest.mark.parametrize(
    ("reply", "error"),
    [
        ("550 5.1.1 No such user", Rejected),
        ("552 5.2.2 Mailbox over quota", Rejected),
        ("450 4.2.0 Greylisted", Deferred),
        ("421 4.3.2 Shutting down", Unavailable),
        ("550 5.4.5 Daily user sending limit exceeded", Blocked),
        ("554 5.7.1 Relay access denied", Unavailable),
        ("553 5.7.1 Sender address rejected: not owned by user", Unavailable),
    ],
)
def test_a_refusal_says_whose_fault_it_is_and_the_next_mail_goes(stage, reply, error):
    with connected() as (sink, sender):
        getattr(sink, stage)[ANA] = reply
        with pytest.raises(error, match=reply):
            sender.send(US, ANA, MAIL)
        sender.send(US, BEA, MAIL)
        assert [mail.recipient for mail in sink.mails] == [BEA]
        assert sink.connections == (2 if issubclass(error, Unavailable) else 1)


def test_each_providers_block_is_about_the_account():
    with connected() as (sink, sender):
        for block in BLOCKS.values():
            sink.refuse_data[ANA] = (
                block.words if block.words[0].isdigit() else f"550 {block.words}"
            )
            with pytest.raises(Blocked):
                sender.send(US, ANA, MAIL)


def test_a_silence_before_the_mail_is_told_from_one_after_it():
    with smtp_sink() as sink, sender_to(sink.url) as sender:
        sink.drop.add(ANA)
        with pytest.raises(Unconfirmed, match="may have arrived"):
            sender.send(US, ANA, MAIL)
        sink.hang.add(BEA)
        sender.connect().sock.settimeout(0.3)
        with pytest.raises(Deferred, match="timed out"):
            sender.send(US, BEA, MAIL)
        assert [mail.recipient for mail in sink.mails] == [ANA]


def test_a_refused_sender_is_no_fault_of_the_mail():
    with connected() as (sink, sender), pytest.raises(Unavailable, match="550 No"):
        sink.refuse[US] = "550 No"
        sender.send(US, ANA, MAIL)


def test_a_mail_too_large_for_the_server_is_rejected():
    with connected(data_size_limit=100) as (_, sender), pytest.raises(Rejected, match="bytes"):
        sender.send(US, ANA, MAIL * 9)


def test_a_recipient_cannot_add_a_command():
    with connected() as (sink, sender), pytest.raises(Rejected):
        sender.send(US, f"{ANA}>\r\nRCPT TO:<{BEA}", MAIL)
    assert sink.connections == 0


@pytest.mark.parametrize("implicit_tls", [False, True])
@pytest.mark.parametrize(
    ("mechanism", "excluded"), [("PLAIN", []), ("LOGIN", ["PLAIN"]), ("XOAUTH2", [])]
)
def test_each_connection_logs_in_afresh_over_tls(certificate, implicit_tls, mechanism, excluded):
    login = Login(iter(["caducada", "contraseña"]).__next__, oauth=mechanism == "XOAUTH2")
    with connected(
        login,
        certificate.path,
        certificate=certificate,
        implicit_tls=implicit_tls,
        password="contraseña",
        auth_exclude_mechanism=excluded,
    ) as (sink, sender):
        with pytest.raises(LoginFailed, match="refused the login") as caught:
            sender.send(US, ANA, MAIL)
        assert "caducada" not in str(caught.value)
        sender.send(US, ANA, MAIL)
        assert (sink.logins, len(sink.mails)) == ([mechanism] * 2, 1)


@pytest.mark.parametrize("implicit_tls", [False, True])
@pytest.mark.parametrize("fault", ["unknown issuer", "another name"])
def test_an_untrusted_server_is_told_nothing(fault, implicit_tls, tmp_path, monkeypatch):
    monkeypatch.setattr(Endpoint, "loopback", False)
    misnamed = fault == "another name"
    made = make_certificate(tmp_path, "DNS:example.org" if misnamed else "IP:127.0.0.1")
    options = {"certificate": made, "implicit_tls": implicit_tls, "password": "x"}
    with connected(Login(lambda: "x"), made.path if misnamed else None, **options) as (
        sink,
        sender,
    ):
        with pytest.raises(Insecure, match="not trusted"):
            sender.send(US, ANA, MAIL)
        assert sink.logins == sink.mails == []


def test_off_loopback_a_server_without_starttls_is_told_nothing(monkeypatch):
    monkeypatch.setattr(Endpoint, "loopback", False)
    with connected(Login(lambda: "x"), password="x") as (sink, sender):
        with pytest.raises(Insecure, match="no STARTTLS"):
            sender.send(US, ANA, MAIL)
        assert sink.logins == sink.mails == []


def test_the_wrong_scheme_for_a_port_is_explained():
    with (
        smtp_sink() as sink,
        sender_to(sink.url.replace("smtp", "smtps")) as sender,
        pytest.raises(Insecure, match="smtps:// or smtp://"),
    ):
        sender.send(US, ANA, MAIL)


def test_a_server_that_never_speaks_times_out():
    with (
        silent_port() as port,
        sender_to(f"smtp://127.0.0.1:{port}", timeout=0.1) as sender,
        pytest.raises(Unreachable, match="timed out"),
    ):
        sender.send(US, ANA, MAIL)


def test_the_demo_post_office_delivers_to_anyone():
    delivered = {}
    with post_office(delivered.__setitem__) as url, sender_to(url) as sender:
        sender.send(US, ANA, MAIL)
    assert delivered == {ANA: MAIL}


def test_a_maildir_is_private_and_readable_as_one(tmp_path):
    home = tmp_path / "outbox"
    MaildirSender(home).send(US, ANA, MAIL)
    assert [mail.get_payload() for mail in mailbox.Maildir(home)] == [".\nhola\n"]
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in [home, *home.rglob("*")])


def test_a_resend_makes_no_second_file_even_once_the_first_was_read(tmp_path):
    sender = MaildirSender(tmp_path)
    sender.send(US, ANA, MAIL)
    sender.send(US, ANA, MAIL)
    (file,) = (tmp_path / "new").iterdir()
    file.rename(tmp_path / "cur" / f"{file.name}:2,S")
    sender.send(US, ANA, MAIL)
    sender.send(US, ANA, MAIL.replace(b"<1@", b"<../2@"))
    assert len(mailbox.Maildir(tmp_path)) == 2


def test_a_full_disk_leaves_no_half_mail(tmp_path, monkeypatch):
    def full(descriptor):
        raise OSError(28, "No space left on device")

    sender = MaildirSender(tmp_path)
    sender.send(US, ANA, MAIL)
    monkeypatch.setattr("os.fsync", full)
    with pytest.raises(Unavailable, match="No space left"):
        sender.send(US, ANA, MAIL.replace(b"<1@", b"<2@"))
    assert len(list(tmp_path.glob("*/*"))) == 1
