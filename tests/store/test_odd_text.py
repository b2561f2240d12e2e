"""Whatever a mail holds can be stored, on either database."""

import random

import pytest

from pbem.store.tables import Fate
from tests.support.table import SERVER, crusade, only, reply_to

LONG = random.Random(1).randbytes(6000).hex().encode()
NOT_UTF8 = b"\xff\xfe\xed\xa0\x80"
ODD = (
    b"a\0b",
    b"=?utf-8?q?a=00b?=",
    b"=?utf-7?q?+2AA-?=",  # Half a surrogate pair.
    NOT_UTF8,
    "😀'%s%(x)s:y$1\\u0000".encode(),
    # More than an index of PostgreSQL takes, even compressed.
    LONG,
)
PHOTO = ("NAME.png", "image/KIND", b"\x89PNG\r\n\0\0")


@pytest.mark.slow
def test_odd_bytes_in_any_part_of_a_mail_neither_stop_it_nor_lose_its_order(club):
    crusade(club)
    for odd in ODD:
        text = "Producción Dinero\nHistoria: TITLE\nÉrase PROSE una vez."
        raw = reply_to(club.last("Lobos"), text, files=[PHOTO], subject="Re: SUBJECT")
        # The next test puts bytes that are not UTF-8 in the body.
        in_body = () if odd == NOT_UTF8 else (b"TITLE", b"PROSE")
        for place in (*in_body, b"NAME", b"KIND", b"SUBJECT"):
            raw = raw.replace(place, odd)
        mails = club.deliver(raw.replace(b"Message-ID: <", b"Message-ID: <" + odd))
        assert "Producción Dinero" in only(mails, "Lobos", answers=True).text, odd
        assert "una vez" in only(mails, "Cuervos").text, odd


def test_a_body_in_two_charsets_is_answered_and_names_the_order_that_it_garbles(club):
    crusade(club)
    text = "Producción Dinero\nExplorar Solar\nHistoria: ODD\nÉrase ODD una vez."
    mails = club.deliver(reply_to(club.last("Lobos"), text).replace(b"ODD", NOT_UTF8))
    assert "«ProducciÃ³n Dinero»" in only(mails, "Lobos", answers=True).text
    assert club.plan("Lobos") == ["Explorar Solar"]
    assert "una vez" in only(mails, "Cuervos").text


@pytest.mark.slow
def test_odd_bytes_from_a_stranger_stop_nothing(club):
    crusade(club)
    for odd in ODD:
        mail = b"From: X <X@example.com>\nTo: %b\nSubject: [X]\n\nMe apunto: X\n" % SERVER.encode()
        for raw in (mail, mail.replace(b"[X]", b"[cruzada]"), b"X"):
            club.deliver(raw.replace(b"X", odd))
    assert {row.fate for row in club.inbox()[3:]} <= {Fate.STRANGER, Fate.IGNORED}
    assert "Producción Dinero" in club.write("Lobos", "Producción Dinero").text


def test_odd_names_and_huge_numbers_in_commands_are_answered(club):
    crusade(club)
    text = f"Informe {2**70}\nNueva dirección {LONG.decode()}@example.org"
    assert "Atención" in club.write("Lobos", text).subject
    mails = club.reply(club.last("master"), "Invita a O'Hara\0 🐺 ohara@example.org")
    invitation = next(mail for mail in mails if mail.recipient == "ohara@example.org")
    assert invitation.seat.startswith("O'Hara")
    assert "Legión: Zorros" in club.write(invitation.seat, "Legión: Zorros").text
