"""The pictures, documents and links of a story."""

import re
from email.message import EmailMessage
from io import BytesIO
from zipfile import ZipFile

import pytest
from selectolax.lexbor import LexborHTMLParser

from pbem.referee.commit.chronicle import chronicle_of
from pbem.reports.chronicle import INDEX, site_of
from tests.support.files import DOCX, docx, drawing, grainy, opened, pdf, run
from tests.support.table import SERVER, Club, crusade, only

ALBUM = "https://example.org/album?a=1&b=2"


def send(club, text, **options):
    return club.reply(club.last("Lobos"), text, **options)


def index_of(club):
    return club.look(lambda match: dict(site_of(chronicle_of(match))))[INDEX].decode()


def story_in(html):
    """A story's paragraphs and pictures, in order."""
    nodes = LexborHTMLParser(html).css(".story p, .story img")
    return [node.attributes.get("alt") or node.text() for node in nodes]


def test_pictures_keep_their_place_and_one_that_is_broken_is_only_reported(astartes):
    mail = EmailMessage()
    mail["From"], mail["To"] = "lobos@example.org", SERVER
    mail["In-Reply-To"] = astartes.last("Lobos").message["Message-ID"]
    html = '<p>Historia</p><p>Uno.</p><img src="cid:x"><p>Dos.</p><img src="cid:a"><p>Tres.</p>'
    mail.set_content(html, "html")
    files = {"x": b"\xff\xd8\xff roto", "b": drawing(colour="blue")[2], "a": drawing()[2]}
    for name, data in files.items():
        mail.add_related(data, "image", "png", cid=f"<{name}>", filename=f"{name}.png")
    mails = astartes.deliver(mail.as_bytes())
    relay = only(mails, "Toros")
    order = ["Uno.", "Dos.", "Imagen 1", "Tres.", "Imagen 2"]
    assert story_in(relay.html) == story_in(index_of(astartes)) == order
    assert "Dos. [Imagen 1] Tres. [Imagen 2]" in relay.text
    first = re.search(r'src="cid:(.*?)"', relay.html)[1]
    assert relay.files["a.png"]["Content-ID"] == f"<{first}>"
    assert "un adjunto que no he podido reenviar" in relay.text
    assert "x.png" not in relay.text + str(relay.files)
    assert "No he podido abrir x.png" in only(mails, "Lobos").text


@pytest.mark.slow
def test_photos_shrink_before_any_is_left_out_and_a_documents_text_outlives_it(tmp_path):
    club = crusade(Club(tmp_path, limits={"relayed_attachment_bytes": 400_000}))
    heavy = ("saga.pdf", "application/pdf", b"%" + bytes(400_000) + b"\n" + pdf(["Nevaba."]))
    mails = send(club, "Historia\nHacía frío.", files=[grainy("a.jpg"), heavy, grainy("b.jpg")])
    relay = only(mails, "Toros")
    sizes = {name: opened(file.get_content()).size for name, file in relay.files.items()}
    assert sizes == {"a.jpg": (640, 480), "b.jpg": (640, 480)}
    assert "Nevaba." in relay.text
    assert "saga.pdf pesa demasiado" in only(mails, "Lobos").text


def test_a_document_is_also_shown_as_text_with_no_key_and_no_markup(astartes):
    key = astartes.last("Lobos").message["Message-ID"][1:27]
    document = docx(run(f"Nevaba &lt;script&gt; {key}"))
    relay = only(send(astartes, "Historia", files=[("saga.docx", DOCX, document)]), "Toros")
    assert relay.files["saga.docx"].get_content() == document
    shown = [f"Nevaba <script> {'·' * len(key)}"]
    assert story_in(relay.html) == story_in(index_of(astartes)) == shown


@pytest.mark.slow
def test_a_long_document_is_shown_in_part_and_a_broken_one_only_attached(astartes):
    long = ("larga.docx", DOCX, docx(run("nieve " * 10_000 + "final")))
    mails = send(astartes, "Historia", files=[("rota.odt", "application/zip", b"PK"), long])
    relay = only(mails, "Toros")
    assert (relay.text.count("nieve"), "final" in relay.text) == (10_000, False)
    assert "sigue en larga.docx" in relay.text
    assert {"rota.odt", "larga.docx"} <= relay.files.keys()
    assert "No he podido sacar el texto de rota.odt" in only(mails, "Lobos").text


@pytest.mark.slow
def test_an_anonymous_message_names_none_of_its_files(astartes):
    files = [
        ("lobos.docx", DOCX, docx(run("Temblad."))),
        ("lobos.jpg", "image/jpeg", b"\xff\xd8\xff"),
        drawing("lobos.png"),
    ]
    relay = only(send(astartes, "Mensaje anónimo a Toros: hola", files=files), "Toros")
    assert "hola" in relay.text and len(relay.files) == 1
    assert "lobos" not in (relay.text + relay.html + str(list(relay.files))).lower()


def test_links_keep_their_addresses_unless_they_hold_a_key(astartes):
    key = astartes.last("Lobos").message["Message-ID"][1:27]
    html = (
        f'<p>Historia</p><p>Ved <a href="{ALBUM}">el <b>álbum</b></a>, '
        f'<a href="https://example.org/?to=juego%2B{key}">esto</a> y https://example.com/a.</p>'
    )
    relay = only(send(astartes, "Historia\n\nVed el álbum", html=html), "Toros")
    for page in (relay.html, index_of(astartes)):
        links = {a.text(): a.attributes["href"] for a in LexborHTMLParser(page).css(".story a")}
        assert links == {"el álbum": ALBUM, "https://example.com/a": "https://example.com/a"}
    assert f"el *álbum* <{ALBUM}>, esto y https://example.com/a." in relay.text


def test_the_dice_secret_and_the_record_travel_apart_from_the_chronicle(astartes):
    *_, chronicle, secret = (m for m in astartes.say("master", "Termina") if m.seat == "Lobos")
    assert (list(secret.files), list(chronicle.files)) == (["cruzada.json"], ["cronica.zip"])
    assert f"este secreto: {astartes.look(lambda match: match.row.secret)} " in secret.text


def test_the_author_of_a_held_story_is_told_at_once_what_will_not_go(astartes):
    broken = ("rota.jpg", "image/jpeg", b"\xff\xd8\xff")
    (receipt,) = send(astartes, "Historia\nNevaba.\nExplorar Solar\nAmaneció.", files=[broken])
    assert "No he podido abrir rota.jpg" in receipt.text


def test_cronica_sends_the_chronicle_so_far_but_only_three_times_a_day(astartes):
    send(astartes, "Historia\nNevaba en Fenrak.")
    for words in ("Crónica", "mándame la crónica", "cronica"):
        (answer,) = astartes.reply(astartes.last("Toros"), words)
        index = ZipFile(BytesIO(answer.files["cronica.zip"].get_content())).read(INDEX).decode()
        assert "Nevaba en Fenrak." in index
        assert "este secreto" not in index
    assert "3 veces al día" in astartes.write("Toros", "Crónica").text


def test_photos_with_no_report_to_join_go_to_nobody(astartes):
    (receipt,) = send(astartes, "Fotos del informe", files=[drawing()])
    assert "ningún informe de batalla" in receipt.text
