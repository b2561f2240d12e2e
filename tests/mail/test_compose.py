import email
import email.policy
from dataclasses import replace
from datetime import UTC, datetime
from email.header import decode_header, make_header

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from pbem.mail.compose import Draft, Part, compose

DRAFT = Draft(
    sender_name="Lobos (vía cruzada)",
    sender="pbem@example.org",
    to_name='Ana "la Roja", hija',
    to="ana@example.com",
    reply_to="pbem+k3y@example.org",
    subject="[cruzada] Órdenes recibidas",
    message_id="<k3y@example.org>",
    date=datetime(2027, 1, 10, 21, tzinfo=UTC),
    text="Invasión (4) Planeta X\n",
    auto="auto-replied",
)
MAP = Part("mapa.png", "image/png", bytes(range(256)) * 9, cid="mapa")
AWKWARD = ["\r\n", "\n", "Bcc: x@example.com", "=?utf-8?q?a?=", '"', "\\", "ñ", "😀", " ", "\0"]
awkward = st.lists(st.sampled_from([*AWKWARD, "<", ",", ";", "\u2028", "x" * 300])).map("".join)
seeded = settings(derandomize=True, deadline=None, database=None, max_examples=40)


def read(**changes):
    raw = compose(replace(DRAFT, **changes))
    assert raw.isascii()
    for line in raw.split(b"\r\n"):
        assert len(line) <= 998 and b"\n" not in line and b"\r" not in line
    mail = email.message_from_bytes(raw, policy=email.policy.default)
    assert not any(part.defects for part in mail.walk())
    return mail


def test_headers_read_back_as_drafted():
    mail = read()
    assert mail["From"].addresses[0].display_name == "Lobos (vía cruzada)"
    assert mail["To"].addresses[0].display_name == 'Ana "la Roja", hija'
    assert mail["Reply-To"].addresses[0].addr_spec == "pbem+k3y@example.org"
    assert mail["Subject"] == "[cruzada] Órdenes recibidas"
    assert mail["Date"].datetime == DRAFT.date
    assert mail["Message-ID"] == "<k3y@example.org>"
    assert mail["Auto-Submitted"] == "auto-replied"
    assert "OOF" in mail["X-Auto-Response-Suppress"]
    assert "In-Reply-To" not in mail


def test_pictures_are_related_to_the_html_and_files_are_attached():
    calendar = Part("plazo.ics", "text/calendar; method=REQUEST; charset=utf-8", b"BEGIN")
    parts = list(read(html="<p>Sí</p>", parts=(calendar, MAP)).walk())
    assert [part.get_content_type() for part in parts] == [
        "multipart/mixed",
        "multipart/alternative",
        "text/plain",
        "multipart/related",
        "text/html",
        "image/png",
        "text/calendar",
    ]
    assert (parts[5]["Content-ID"], parts[5].get_content()) == ("<mapa>", MAP.data)
    assert parts[6].get_param("method") == "REQUEST"


def test_a_picture_with_no_html_to_show_it_is_attached():
    assert [part.get_filename() for part in read(parts=(MAP,)).iter_attachments()] == ["mapa.png"]


@pytest.mark.parametrize("kind", ["message/rfc822", "Multipart/mixed", "", "a/b\r\nBcc: x", "ñ/ñ"])
def test_containers_and_broken_types_go_as_plain_bytes(kind):
    (part,) = read(parts=(Part("a", kind, b"From: x\n\n\xff"),)).iter_attachments()
    assert part.get_content_type() == "application/octet-stream"
    assert part.get_content() == b"From: x\n\n\xff"


def test_a_long_identifier_is_written_as_it_is():
    long = f"<{'a' * 200}@example.com>"
    raw = compose(replace(DRAFT, in_reply_to=long, references=(long,) * 9))
    assert f"In-Reply-To: {long}\r\n".encode() in raw
    assert read(references=(long,) * 9)["References"].split() == [long] * 9


@pytest.mark.parametrize("bad", ["<a@b>\r\nBcc: x@example.com", "<ñ@b>", f"<{'a' * 999}>"])
def test_an_identifier_that_cannot_be_written_is_left_out(bad):
    assert read(in_reply_to=bad).keys() == read().keys()


@pytest.mark.parametrize("field", ["sender", "to", "reply_to", "message_id"])
def test_an_address_cannot_add_a_header(field):
    with pytest.raises(ValueError):
        compose(replace(DRAFT, **{field: "a@example.org\r\nBcc: x@example.com"}))


@seeded
@given(awkward)
def test_typed_text_stays_text_in_every_header(typed):
    typed = f"a{typed}z"
    flat = " ".join(typed.replace("\0", " ").split())
    mail = read(subject=typed, to_name=typed, parts=(Part(typed, "image/png", b"x"),))
    assert mail.keys() == read(parts=(MAP,)).keys()
    assert mail["Subject"] == flat
    (to,) = mail["To"].addresses
    assert to.addr_spec == "ana@example.com"
    (part,) = mail.iter_attachments()
    name = flat.replace("\\", "_").replace("=?", "=_")
    assert part.get_filename() == name.encode()[-300:].decode(errors="ignore").strip()


def test_an_encoded_word_typed_as_a_name_is_not_decoded():
    raw = compose(replace(DRAFT, to_name="=?utf-8?q?Master?="))
    to = email.message_from_bytes(raw)["To"]
    assert str(make_header(decode_header(to))) == "=?utf-8?q?Master?= <ana@example.com>"


@seeded
@given(st.lists(st.sampled_from(["ñ", " ", "\n", ".", "=", "--=_pbem_alternative", "x" * 75])))
def test_any_body_reads_back_whole(pieces):
    text = "".join(pieces) + "\n"
    bodies = read(text=text, html=text).iter_parts()
    assert [body.get_content().replace("\r\n", "\n") for body in bodies] == [text, text]
