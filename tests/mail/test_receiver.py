import logging
import smtplib
import tracemalloc
from contextlib import contextmanager

import pytest

from pbem.mail import listener
from pbem.mail.receiver import Receiver
from pbem.resources import UserError
from tests.support.ports import LOOPBACK, silent_port

ADDRESS, KEYED, ANA = "pbem@example.org", "PBEM+K3y@Example.org", "ana@example.com"
MAIL = "Subject: a\r\n\r\nInvasión secreta\r\n".encode()
LIMIT = 200_000


@contextmanager
def receiving(store=None, lmtp=False):
    stored = []
    store = store or (lambda *mail: stored.append(mail))
    receiver = Receiver(ADDRESS, store, host=LOOPBACK, port=0, max_bytes=LIMIT, lmtp=lmtp)
    receiver.start()
    try:
        protocol = smtplib.LMTP if lmtp else smtplib.SMTP
        with protocol(LOOPBACK, receiver.port, "localhost", timeout=20) as client:
            client.ehlo()
            yield client, stored
    finally:
        receiver.stop()


def send(client, raw, *recipients):
    """Announces no size, and gives the code of the first reply to the mail."""
    client.mail(ANA)
    for recipient in recipients:
        client.rcpt(recipient)
    return client.data(raw)[0]


def full_disk(raw, sender, recipients):
    raise OSError(f"no room for {raw} to {recipients}")


def test_a_mail_is_stored_with_its_envelope_before_it_is_acknowledged():
    with receiving() as (client, stored):
        assert send(client, MAIL, KEYED) == 250
        envelope = f"Return-Path: <{ANA}>\r\nDelivered-To: {KEYED}\r\n".encode()
        assert stored == [(envelope + MAIL, ANA, (KEYED,))]


def test_a_bounce_keeps_its_empty_sender():
    with receiving() as (client, stored):
        client.sendmail("", ADDRESS, MAIL)
        ((raw, sender, _),) = stored
        assert raw.startswith(b"Return-Path: <>\r\n") and sender == ""


@pytest.mark.parametrize(
    "recipient", [ANA, "pbem@example.com", "pbem2@example.org", "ana+pbem@example.org", "pbem"]
)
def test_nothing_is_relayed(recipient):
    with receiving() as (client, _):
        client.mail(ANA)
        assert client.rcpt(recipient)[0] == 550
        assert client.docmd("DATA")[0] == 503


@pytest.mark.parametrize(
    "content",
    [b"x" * 150_000 + b".\r\n", b".\r\n..\r\nFin.\r\n.a\r\n", b"a\nb\r\n", b"\r\n"],
    ids=["long line", "dots", "bare line feeds", "blank"],
)
def test_content_arrives_unchanged(content):
    with receiving() as (client, stored):
        assert send(client, content, ADDRESS) == 250
        assert stored[0][0].split(b"\r\n", 2)[2] == content


def test_a_dot_between_bare_line_feeds_does_not_end_the_mail():
    with receiving() as (client, stored):
        client.mail(ANA)
        client.rcpt(ADDRESS)
        client.docmd("DATA")
        client.send(b"a\n.\r\nb\r\n.\r\n")
        assert client.getreply()[0] == 250
        assert stored[0][0].endswith(b"a\n.\r\nb\r\n")


def test_the_size_limit_is_announced_and_kept_to_the_byte():
    with receiving() as (client, stored):
        assert client.esmtp_features["size"] == str(LIMIT)
        assert client.mail(ANA, [f"SIZE={LIMIT + 1}"])[0] == 552
        assert send(client, b"x" * (LIMIT - 1) + b"\r\n", ADDRESS) == 552
        assert send(client, b"x" * (LIMIT - 2) + b"\r\n", ADDRESS) == 250
        assert len(stored) == 1


def test_a_flood_is_read_without_being_kept():
    with receiving() as (client, _):
        client.mail(ANA)
        client.rcpt(ADDRESS)
        client.docmd("DATA")
        tracemalloc.start()
        for _ in range(200):
            client.send(b"x" * 100_000)
        client.send(b"\r\n.\r\n")
        code, _ = client.getreply()
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert code == 552
    assert peak < 5_000_000


def test_a_failure_to_store_asks_the_sender_to_retry_and_logs_no_secret(caplog):
    caplog.set_level(logging.DEBUG)
    with receiving(full_disk) as (client, _):
        client.docmd(KEYED)
        assert send(client, MAIL, KEYED) == 451
    assert "not stored" in caplog.text
    assert "k3y" not in caplog.text.lower() and "secreta" not in caplog.text


@pytest.mark.parametrize(
    ("store", "raw", "code"),
    [(None, MAIL, 250), (full_disk, MAIL, 451), (None, MAIL * 9000, 552)],
    ids=["stored", "failed", "too large"],
)
def test_lmtp_gets_one_reply_per_recipient(store, raw, code):
    with receiving(store, lmtp=True) as (client, stored):
        assert [send(client, raw, ADDRESS, ANA, KEYED), client.getreply()[0]] == [code, code]
        assert client.docmd("DATA")[0] == 503
        assert len(stored) == (code == 250)


def test_a_mail_cut_short_is_not_stored_and_stopping_frees_the_port():
    stored = []
    receiver = Receiver(ADDRESS, lambda *m: stored.append(m), host=LOOPBACK, port=0, max_bytes=99)
    for _ in range(2):
        receiver.start()
        client = smtplib.SMTP(LOOPBACK, receiver.port, "localhost", timeout=20)
        client.ehlo()
        client.mail(ANA)
        client.rcpt(ADDRESS)
        assert client.docmd("DATA")[0] == 354
        client.send(MAIL)
        receiver.stop()
        with pytest.raises(smtplib.SMTPServerDisconnected):
            client.getreply()
    assert stored == []


def test_a_busy_port_is_explained():
    with silent_port() as port, pytest.raises(UserError, match=f"{port}: the port is in use"):
        Receiver(ADDRESS, print, host=LOOPBACK, port=port, max_bytes=LIMIT).start()


def test_connections_past_the_cap_are_asked_to_come_back_and_closed_ones_free_theirs(monkeypatch):
    monkeypatch.setattr(listener, "MOST_CONNECTIONS", 2)
    with receiving() as (client, _):
        place = client.sock.getpeername()
        with smtplib.SMTP(*place, "localhost"), pytest.raises(smtplib.SMTPConnectError) as busy:
            smtplib.SMTP(*place, "localhost")
        assert busy.value.smtp_code == 421
        assert send(client, MAIL, ADDRESS) == 250
        with smtplib.SMTP(*place, "localhost") as another:
            assert another.noop()[0] == 250
