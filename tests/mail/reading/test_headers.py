"""Who wrote, to whom, in answer to what, and whether a machine did."""

import pytest

from pbem.mail.reading import read_letter
from tests.mail.reading.mails import SENDER, multipart, part, with_headers


@pytest.mark.parametrize(
    ("value", "name", "address"),
    [
        ("José <Jose@Example.COM>", "José", "jose@example.com"),
        ("=?iso-8859-1?q?P=E9rez=2C_Ana?= <ana@example.com>", "Pérez, Ana", "ana@example.com"),
        ('"bea@example.com" <ana@example.com>', "bea@example.com", "ana@example.com"),
        ("=?utf-8?q?=3Cbea=40example.com=3E?=", "", ""),
        ("a@", "", ""),
        ("ana@example.com, bea@example.com", "", ""),
        ("ana@example.com\nFrom: bea@example.com", "", ""),
        ("(" * 5000, "", ""),
    ],
    ids=lambda value: value[:30],
)
def test_the_sender_is_the_one_address_of_from(value, name, address):
    letter = with_headers(f"From: {value}")
    assert (letter.sender_name, letter.sender) == (name, address)


def test_headers_alone_are_read():
    letter = read_letter(
        b"To: A+Clave@example.org, Todos: b@example.com;\r\nCc: c@example.com\r\n"
        b"Delivered-To: d@example.org\r\nX-Original-To: e@example.org\r\n"
        b"Subject: =?utf-8?q?Invasi=C3?=\r\n =?UTF-8?B?s24=?= de =?uft-8?q?hoy=0D=0Ay?= m\xe1s\r\n"
        b"In-Reply-To: <3@example.org> (de ayer)\r\n"
        b"References: <1@example.org>\r\n <2@example.org> <3@example.org>"
    )
    assert letter.recipients == ("a+clave@example.org", "b@example.com", "c@example.com")
    assert letter.delivered_to == ("d@example.org", "e@example.org")
    assert letter.subject == "Invasión de hoy y más"
    assert letter.parents == ("<3@example.org>", "<2@example.org>", "<1@example.org>")


@pytest.mark.parametrize(
    ("subject", "expected"),
    [
        ("3 € y =?iso-8859-1?q?m=E1s?= en C:\\users", "3 € y más en C:\\users"),
        ("=?utf-8?q?Invasi=F3n?=", "Invasión"),
        ("=?iso-8859-1?q?Invasi=C3=B3n?=", "Invasión"),
        ("=?utf-8?b?a?= hoy", "=?utf-8?b?a?= hoy"),
    ],
)
def test_a_subject_is_read_however_it_was_encoded(subject, expected):
    assert with_headers(f"Subject: {subject}").subject == expected


@pytest.mark.parametrize(
    ("value", "expected"),
    [
        ("<[a@b]>", "<[a@b]>"),
        ("a@example.org", "<a@example.org>"),
        ("=?utf-8?q?=3Ca=40example.org=3E?=", "<a@example.org>"),
        ("<a@\n example.org>", "<a@example.org>"),
        ("<ñ@example.org>", ""),
        ("", ""),
    ],
)
def test_a_message_id_is_safe_to_answer(value, expected):
    assert with_headers(f"Message-ID: {value}").message_id == expected


MAIL = f"{SENDER}Date: Mon, 4 Jan 2027 09:00:00 +0100\nMessage-ID: <1@example.com>\n\nSí\n".encode()


@pytest.mark.parametrize("raw", [MAIL, MAIL.replace(b"Message-ID", b"X-Other")])
def test_a_second_copy_has_the_same_fingerprint(raw):
    recoded = raw.replace("Sí".encode(), b"S=C3=AD").replace(b"\n", b"\r\n")
    copy = b"Received: by example.org\r\nContent-Transfer-Encoding: quoted-printable\r\n" + recoded
    assert read_letter(copy).fingerprint == read_letter(raw).fingerprint


@pytest.mark.parametrize(
    ("old", "new"), [("lobos@", "toros@"), ("Sí", "No"), ("<1@", "<2@"), ("09:00", "09:01")]
)
def test_another_mail_has_another_fingerprint(old, new):
    other = MAIL.replace(old.encode(), new.encode())
    assert read_letter(other).fingerprint != read_letter(MAIL).fingerprint


@pytest.mark.parametrize(
    ("header", "kind"),
    [
        ("Auto-Submitted: auto-replied", "autoreply"),
        ("Auto-Submitted: No (a person)", "letter"),
        ("X-Autoreply: yes", "autoreply"),
        ("Precedence: Bulk", "autoreply"),
        ("X-Apple-Action: VACATION", "autoreply"),
        ("Subject: Respuesta automática: Turno 3", "autoreply"),
        ("Subject: Re: Respuesta automática: Turno 3", "letter"),
        ("Return-Path: <>", "autoreply"),
        ("Return-Path: <>\nSubject: Undeliverable", "bounce"),
        ("Content-Type: multipart/report; report-type=disposition-notification", "autoreply"),
        ("Content-Type: multipart/report; report-type=delivery-status", "bounce"),
        ("X-Auto-Response-Suppress: All", "letter"),
    ],
)
def test_automatic_mail_is_told_by_its_headers(header, kind):
    assert with_headers(SENDER + header).kind == kind


def test_a_person_named_like_a_daemon_is_a_person():
    assert with_headers("From: El Postmaster (Luis) <luis@example.com>").kind == "letter"


@pytest.mark.parametrize(("action", "permanent"), [("failed", True), ("delayed", False)])
def test_a_bounce_names_the_returned_mail(action, permanent):
    report = multipart(
        part("Sorry"),
        part(
            f"Final-Recipient: rfc822; a@example.com\nAction: {action}", "message/delivery-status"
        ),
        part("Message-ID:\n <clave@example.org>\n\nHola", "message/rfc822"),
        subtype="report",
    )
    letter = read_letter(report)
    assert (letter.kind, letter.permanent) == ("bounce", permanent)
    assert letter.parents == ("<clave@example.org>",)


@pytest.mark.parametrize(
    ("notice", "permanent"), [("No such user.", True), ("Delayed: we will retry.", False)]
)
def test_a_bounce_in_prose_may_be_only_a_warning(notice, permanent):
    letter = read_letter(f"From: MAILER-DAEMON@example.org\n\n{notice}".encode())
    assert (letter.kind, letter.permanent) == ("bounce", permanent)
