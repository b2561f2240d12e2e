"""Character sets, MIME structure, attachments, limits and files."""

import base64
import tracemalloc

import pytest

from pbem.mail.reading import Attachment, Line, ReadLimits, read_file, read_letter
from pbem.mail.reading.html_tree import parse_html
from pbem.resources import UserError
from tests.mail.reading.mails import HEADER_BLOCK, SENDER, multipart, part, read, text_of
from tests.support.clients import server_mail

ORDER = "Invasión “Aurora”"


def attached(data, content_type, name):
    disposition = f"Content-Disposition: attachment; {name}\nContent-Transfer-Encoding: base64\n"
    return part(base64.encodebytes(data), content_type, disposition)


def image(cid):
    return part(cid, "image/png", f"Content-ID: <{cid}>\n")


@pytest.mark.parametrize("codec", ["utf-8", "utf-8-sig", "cp1252", "utf-16"])
@pytest.mark.parametrize(
    "label", ["", "uft-8", "unknown-8bit", "utf-8", "iso-8859-1", "us-ascii", "utf-16", "hex", "\0"]
)
def test_text_is_intact_whatever_its_label(codec, label):
    assert text_of(ORDER.encode(codec), f"text/plain; charset={label}") == ORDER


@pytest.mark.parametrize("codec", ["iso-8859-15", "macintosh", "utf-16-le", "utf-7"])
def test_a_true_label_is_obeyed(codec):
    assert text_of("Invasión 3€".encode(codec), f"text/plain; charset={codec}") == "Invasión 3€"


@pytest.mark.parametrize("byte", [b"\x81", b"\xc3"])
def test_a_byte_that_fits_no_charset_loses_no_text(byte):
    assert text_of("Invasión ".encode("cp1252") + byte + b" Aurora").split()[-1] == "Aurora"
    assert text_of("Invasión ".encode("cp1252") + byte).startswith("Invasión")


def test_invisible_characters_go_but_emoji_stay_joined():
    assert text_of("In\u200dva\xadsio\u0301n\u202f\u202e4 👨‍🚀 🏳️‍🌈") == "Invasión 4 👨‍🚀 🏳️‍🌈"


def test_base64_without_its_padding_is_read():
    assert read(part("TGlzdG8", headers="Content-Transfer-Encoding: BASE64\n")).text == "Listo"


def test_text_on_both_sides_of_an_image_is_read():
    letter = read(multipart(part("Uno"), image("foto"), part("\ufeffDos")))
    assert letter.text == "Uno\nDos"
    assert letter.attachments == (Attachment("image.png", "image/png", b"foto", lines_above=1),)


def test_a_quote_goes_on_after_an_image():
    assert read(multipart(part(f"Uno\n{HEADER_BLOCK}\nNo"), image("a"), part("No"))).text == "Uno"


@pytest.mark.parametrize(
    ("plain", "page", "expected"),
    [
        (" \n", "Listo", "Listo"),
        ("Listo", "<div><br></div>", "Listo"),
        ("Listo <https://example.org>", "Listo", "Listo"),
        ("Me retiro", "<blockquote>Me retiro</blockquote>", ""),
        ("Listo", "Mapa", "Listo\n\nMapa"),
    ],
)
def test_nothing_is_lost_or_doubled_between_alternatives(plain, page, expected):
    both = multipart(part(plain), part(page, "text/html"), subtype="alternative")
    assert read(both).text == expected


@pytest.mark.parametrize("content_type", ["text/plain", "application/octet-stream"])
def test_an_attached_text_file_is_read(content_type):
    data = "Invasión\r\n> Me retiro".encode("utf-16")
    letter = read(multipart(part("Hola"), attached(data, content_type, "filename=turno.TXT")))
    assert letter.text == "Hola"
    lines, cut = (Line("Invasión"),), ("Me retiro",)
    assert letter.attachments == (Attachment("turno.TXT", content_type, data, lines, bullets=cut),)


@pytest.mark.parametrize(
    ("encoding", "body"),
    [
        ("\n Base64 (texto) ", "SG9sYQpMaXN0bw==\n"),
        ("base64", "SG9sYQpMaXN0bw==\n\nLista de correo del club\n"),
        ("quoted-printable", "Hola\nLis= \t\r\nto"),
    ],
)
def test_padding_inside_an_encoded_body_loses_no_text(encoding, body):
    assert (
        read(part(body, headers=f"Content-Transfer-Encoding: {encoding}\n")).text == "Hola\nListo"
    )


@pytest.mark.parametrize(
    "other",
    [
        part(SENDER + "\nMe retiro", "message/rfc822"),
        multipart(f"\n{SENDER}\nMe retiro".encode(), subtype="digest"),
        attached(b"Me retiro", "application/octet-stream", "filename=viejo.eml"),
        attached(b"x", "application/pkcs7-signature", "filename=smime.p7s"),
        part("x", "application/pgp-signature"),
        part("BEGIN:VCALENDAR\nPRODID:-//pbem//ES\n", "text/calendar"),
        image("mapa@pbem"),
    ],
)
def test_mails_signatures_and_our_own_files_are_not_attachments(other):
    letter = read(multipart(part("Listo"), other))
    assert (letter.text, letter.attachments) == ("Listo", ())


@pytest.mark.parametrize(
    "quote",
    [
        '<blockquote><img src="cid:mapa"></blockquote>',
        server_mail("IMAGEN")[1].replace("IMAGEN", '<img src="cid:mapa">'),
        HEADER_BLOCK.replace("\n", "<br>") + '<br>Hola<img src="cid:mapa">',
    ],
)
def test_only_images_outside_the_quote_are_attachments(quote):
    page = part(f'Mira<br><img src="cid:foto%401">{quote}', "text/html")
    letter = read(multipart(page, image("foto@1"), image("mapa"), subtype="related"))
    assert [file.data for file in letter.attachments] == [b"foto@1"]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ('filename="../../.perfil"', "perfil"),
        ('filename="C:\\fotos\\a;b.png"', "a;b.png"),
        ("filename*0*=utf-8''bata%C3; filename*1*=%B1a%0A%E2%80%AE.png", "bataña .png"),
        ('filename="=?utf-8?q?a=C3=B1o.png?="', "año.png"),
        (f"filename={'a' * 300}.png", "a" * 96 + ".png"),
    ],
)
def test_file_names_and_types_are_safe(name, expected):
    [file] = read(attached(b"x", "image/<png>", name)).attachments
    assert (file.filename, file.content_type) == (expected, "application/octet-stream")


@pytest.mark.parametrize(
    "entity",
    [
        part("--b\n\nListo", "multipart/mixed; boundary=b"),
        part("Listo", "multipart/mixed; boundary=b"),
        part("Listo", "multipart/mixed"),
        multipart(multipart(part("Listo"), boundary="bb"), boundary="b").replace(b"\n", b"\r\n"),
        part("--b\n\nListo", "multipart/mixed; boundary*=idna''b"),
        part("Listo", f"multipart/mixed; boundary*{'9' * 5000}=b"),
        part("Listo", "multipart/mixed; boundary*=a; boundary*0=b"),
        b"Listo",
    ],
)
def test_broken_structure_loses_no_text(entity):
    assert read(entity).text == "Listo"


def test_a_badly_folded_header_loses_no_text():
    assert read(b"Subject: mal\nplegado\nTo: arbitro@example.org\n\nListo").text.endswith("\nListo")


@pytest.mark.parametrize("body", ["SG9sYQo=\nTGk=\nc3Rv\n", "SG9sYQpMa\n"])
def test_base64_text_that_cannot_be_decoded_whole_is_refused_and_not_cut_short(body):
    letter = read(part(body, headers="Content-Transfer-Encoding: base64\n"))
    assert (letter.exceeded, letter.lines) == ("format", ())


def html(source):
    return part(source, "text/html")


def attributes(count):
    return " ".join(f"a{number}" for number in range(count))


def nested(levels):
    entity = part("Listo")
    for level in range(levels):
        entity = multipart(entity, boundary=f"n{level}n")
    return entity


@pytest.mark.parametrize(
    ("build", "most", "limit"),
    [
        (lambda count: multipart(*[part("a")] * count), 200, "parts"),
        (nested, 20, "depth"),
        (lambda size: part("a" * size), 1_000_000, "text"),
        (lambda thousands: part("\n" * 1000 * thousands), 102, "format"),
        (lambda thousands: part("\r" * 1000 * thousands), 102, "format"),
        (lambda size: part(bytes(size * 4_000_000), "image/png"), 1, "format"),
        (lambda kb: multipart(part("a", headers=f"X: {'a' * 1000 * kb}\n")), 255, "format"),
        (lambda count: part("a", "text/plain" + "; a=b" * count), 100, "format"),
        (lambda size: multipart(part("a", "text/plain; a=".ljust(size, "b"))), 16_000, "format"),
        (lambda count: multipart(html("<br>" * 30_000), html("<br>" * count)), 30_000, "format"),
        (lambda count: html("</div>" * count + "<div>" * count), 5000, "format"),
        (lambda count: part("a", headers="A: b\n" * (count - 2)), 3000, "format"),
        (lambda count: part("a", headers=f"A: {'=?a?q?b?= ' * (count - 3)}\n"), 3000, "format"),
        (lambda count: html(f'<p title="a > b" {attributes(count - 1)}>'), 200, "format"),
    ],
)
def test_a_mail_over_a_limit_keeps_only_its_headers(build, most, limit):
    assert read(build(most)).exceeded is None
    letter = read(build(most + 1))
    assert (letter.exceeded, letter.sender, letter.lines) == (limit, "lobos@example.com", ())


def test_the_parts_of_an_attached_mail_are_not_counted():
    letter = read(multipart(part("Listo"), part(nested(30), "message/rfc822")))
    assert (letter.exceeded, letter.text) == (None, "Listo")


def test_formatting_that_is_left_open_is_not_copied_into_every_paragraph():
    opened = "".join(f"<b id={number}><s id={number}>" for number in range(100))
    elements = parse_html(f"<p>{opened}" + "<p>a" * 100).css("*")
    assert len(elements) < 1000


def test_an_html_file_over_a_limit_is_not_read(tmp_path):
    (tmp_path / "a.html").write_text("<div>" * 8000 + "Listo")
    assert read_file(tmp_path / "a.html").exceeded == "format"


def test_photos_do_not_count_as_text_but_text_files_do():
    limits = ReadLimits(text_bytes=10)
    assert read(attached(b"a" * 11, "image/png", "filename=a.png"), limits=limits).exceeded is None
    assert (
        read(attached(b"a" * 11, "text/plain", "filename=a.txt"), limits=limits).exceeded == "text"
    )


@pytest.mark.parametrize(
    ("heading", "unit"),
    [
        (b"\n", b"a\n"),
        (b"Content-Type: multipart/mixed; boundary=b\n\n", b"--b\n\n"),
        (b"Subject: ", b"a"),
    ],
)
def test_refusing_a_huge_mail_takes_little_memory(heading, unit):
    raw = SENDER.encode() + heading + unit * (25_000_000 // len(unit))
    tracemalloc.start()
    try:
        letter = read_letter(raw)
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert letter.exceeded
    assert peak < 8_000_000


@pytest.mark.parametrize("codec", ["utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize(
    ("name", "content", "expected"),
    [
        ("a.txt", "Legión: Lobos\r\n\r\nListo", "Legión: Lobos\n\nListo"),
        ("ordenes", "Historia: Año uno", "Historia: Año uno"),
        ("a.HTML", "<p>Invasión</p>", "Invasión"),
        ("a.eml", "From: a@example.org\r\n\r\nInvasión", "Invasión"),
    ],
)
def test_files_are_read_whichever_editor_saved_them(tmp_path, codec, name, content, expected):
    (tmp_path / name).write_bytes(content.encode(codec))
    assert read_file(tmp_path / name).text == expected


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(UserError, match=r"falta\.eml"):
        read_file(tmp_path / "falta.eml")
