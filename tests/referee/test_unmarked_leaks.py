"""Signatures that no program marks, and what a document holds, reach no other player unasked."""

import re

import pytest

from pbem.mail.reading import read_letter
from pbem.mail.reading.contact_card import without_contact_card
from tests.referee.test_client_habits import ANONYMOUS, ORDERS, STORY, in_roundcube
from tests.support.clients import as_html
from tests.support.files import DOCX, docx, pdf, run
from tests.support.table import letter, only, to

ANA = "Ana Ruiz <lobos@example.org>"
GERMAN = (
    "Die Firma Ruiz behandelt diese Nachricht vertraulich. Wer sie versehentlich bekommt, "
    "möge sie bitte sofort löschen."
)


def send(club, text, **options):
    return club.reply(club.last("Lobos"), text, sender=ANA, **options)


def document(*paragraphs):
    return "turno.docx", DOCX, docx("</w:p><w:p>".join(map(run, paragraphs)))


@pytest.mark.parametrize(
    "card",
    [
        "Ana Ruiz\nGestoría Ruiz\nTel. 600 000 000",
        "--\nAna\nwww.example.com",
        "______\nDra. Ana Ruiz\nana@example.com",
        "Libre de virus.www.example.com",
        "Ana María Ruiz Gómez\nAbogada\n+34 600 00 00 00",
        "ANA RUÍZ\nC/ Mayor 3, 28001 Madrid\n(91) 555 12 34",
        "Ana Ruiz\nhttps://example.com/ana",
    ],
)
def test_a_card_under_a_story_is_a_signature(card):
    assert without_contact_card(read_letter(letter(ANA, f"{STORY}\n\n{card}"))).text == STORY


@pytest.mark.parametrize(
    "text",
    [
        f"{STORY}\n\n---\nY amaneció.\nFotos: https://www.example.com/1",
        "Mensaje a Cuervos: quedamos el sábado.\nMi móvil es el 600 000 000\nAna Ruiz",
        "Ana Ruiz\n600 000 000",
        "Nueva partida de Thule\nAna Ruiz <ana@example.org>\nJavi <javi@example.org>",
        f"{STORY}\n--\nCayeron 30.000.000.000\nDiario, 2027-01-03 10:00",
        "Mensaje a Cuervos: quedamos el sábado\nAna Ruiz\nllámame al 600 000 000",
        "Mensaje a Cuervos: apunta mis señas:\nAna Ruiz\n600 000 000",
        "Explorar Solar\nAna Ruiz\n600 000 000\nMensaje a Cuervos: hola",
    ],
)
def test_a_link_or_a_number_that_he_gives_is_no_card(text):
    assert without_contact_card(read_letter(letter(ANA, text))).text == text


@pytest.mark.slow
def test_a_card_is_named_to_its_writer_and_an_order_under_it_is_proposed(astartes):
    card = ("ana.vcf", "text/vcard", b"BEGIN:VCARD\r\nFN:Ana Ruiz\r\nEND:VCARD")
    mails = send(astartes, f"{STORY}\n\nAna Ruiz\n600 000 000\n{ORDERS[0]}", files=[card])
    relayed, receipt = only(mails, "Cuervos"), only(mails, "Lobos")
    assert not (re.search("Ruiz|600 000|Explorar", relayed.text) or relayed.files)
    assert "«Ana Ruiz»" in receipt.text and "ana.vcf" in receipt.text
    astartes.reply(receipt, "sí")
    assert astartes.plan("Lobos") == ORDERS[:1]


@pytest.mark.parametrize(
    "ending", ["\n\nUn saludo,\nPepe", "\nDra. Soler\nHospital del Norte", " Un abrazo, Ana"]
)
@pytest.mark.slow
def test_an_anonymous_message_waits_if_it_ends_like_a_signature(astartes, ending):
    (receipt,) = send(astartes, ANONYMOUS + ending)
    assert receipt.seat == "Lobos"
    relayed = only(astartes.reply(receipt, "sí"), "Cuervos")
    assert "os van a traicionar. Si respondes" in relayed.text


@pytest.mark.parametrize("text", [STORY, ANONYMOUS])
@pytest.mark.parametrize(
    "ending",
    [
        "Ana Ruiz\nAbogada",
        "--\nAna Ruiz\nAbogada",
        "Ana\nTel. 600.000.000",
        "Ana Ruiz | Abogada | 600 000 000",
        "Gestoría Ruiz S.L.\nC/ Mayor 3, Madrid\nTel. 600 000 000",
        "Ana Ruiz\n600 000 000\n\nSus datos figuran en un fichero de nuestra oficina.",
        GERMAN,
        "Ce message et ses pièces jointes sont confidentiels. Reçu par erreur, il est à détruire.",
    ],
)
@pytest.mark.slow
def test_a_doubtful_signature_or_footer_is_shown_first_and_left_out(astartes, text, ending):
    (receipt,) = send(astartes, f"{text}\n\n{ending}")
    relayed = only(astartes.tick(hours=25), "Cuervos")
    for line in filter(None, ending.splitlines()):
        assert line in receipt.text and line not in relayed.body.splitlines()
    assert ending[-12:] not in relayed.text and text[-12:] in relayed.text


@pytest.mark.parametrize(
    "ending",
    [
        "Fotos de la batalla\nhttps://example.com/album",
        "Mi móvil es el 600 000 000",
        "Bajas\n3 lanceros\n1 dragón",
        "--\nAna miró al cielo.\nFin",
    ],
)
@pytest.mark.slow
def test_a_story_that_ends_in_his_own_words_goes_at_once(astartes, ending):
    relayed = only(send(astartes, f"{STORY}\n\n{ending}"), "Cuervos")
    assert ending.splitlines()[-1] in relayed.text


@pytest.mark.slow
def test_an_anonymous_message_of_several_sentences_goes_at_once(astartes):
    mails = send(astartes, f"{ANONYMOUS}\n\nSerá este mismo turno.\nyo que tú me defendía")
    assert "me defendía" in only(mails, "Cuervos").text


@pytest.mark.parametrize("text", [STORY, ANONYMOUS])
@pytest.mark.slow
def test_a_footer_in_any_language_is_known_from_his_earlier_mail(astartes, text):
    send(astartes, f"{ORDERS[0]}\n\n{GERMAN}")
    (receipt,) = send(astartes, f"{text}\n\n{GERMAN}")
    assert "Ruiz" not in only(astartes.reply(receipt, "sí"), "Cuervos").text


@pytest.mark.slow
def test_a_story_that_is_sent_again_with_another_start_is_no_footer(astartes):
    ending = "Nadie durmió aquella noche en las murallas de la ciudad. " * 3
    send(astartes, f"{STORY}\n\n{ending}")
    assert "Nadie durmió" in only(send(astartes, f"Historia\nLlovía.\n\n{ending}"), "Toros").text


@pytest.mark.slow
def test_an_anonymous_message_carries_no_file_that_may_name_its_author(astartes):
    files = [document("Ana Ruiz"), ("a.mp4", "video/mp4", b"x"), ("b.txt", "text/plain", b"Ruiz")]
    mails = send(astartes, ANONYMOUS, files=files)
    relayed, receipt = only(mails, "Cuervos"), only(mails, "Lobos")
    assert "Ruiz" not in relayed.text and not relayed.files
    for name, *_ in files:
        assert f"{name} puede llevar tu nombre" in receipt.text


@pytest.mark.slow
def test_the_notes_in_a_sheet_of_orders_do_not_join_the_story_that_he_typed(astartes):
    (receipt,) = send(astartes, STORY, files=[document("Luego traiciono a Cuervos.", *ORDERS)])
    relayed = only(astartes.reply(receipt, "sí"), "Cuervos")
    assert "al alba" in relayed.text and "traiciono" not in relayed.text
    assert astartes.plan("Lobos") == ORDERS


@pytest.mark.parametrize("text", ["", "Ahí van mis órdenes"])
@pytest.mark.parametrize("kind", ["docx", "pdf"])
@pytest.mark.slow
def test_orders_in_a_document_are_proposed_as_orders(astartes, text, kind):
    file = document(*ORDERS) if kind == "docx" else ("turno.pdf", "application/pdf", pdf(ORDERS))
    (receipt,) = send(astartes, text, files=[file])
    assert astartes.plan("Lobos") == []
    assert [mail.seat for mail in astartes.reply(receipt, "sí")] == ["Lobos"]
    assert astartes.plan("Lobos") == ORDERS


@pytest.mark.parametrize("answer", ["sí", None])
@pytest.mark.slow
def test_a_story_in_a_document_goes_without_its_orders_or_its_file(astartes, answer):
    file = document("Nevaba sobre las torres.", ORDERS[0], "Y amaneció al fin.")
    (receipt,) = send(astartes, "Historia", files=[file])
    assert "Veo órdenes en turno.docx" in receipt.text
    mails = astartes.reply(receipt, answer) if answer else astartes.tick(hours=25)
    relayed = only(mails, "Cuervos")
    assert "Nevaba" in relayed.text and "amaneció" in relayed.text
    assert "Explorar" not in relayed.text and not relayed.files
    assert astartes.plan("Lobos") == (ORDERS[:1] if answer else [])


@pytest.mark.slow
def test_a_message_typed_in_the_quote_under_a_greeting_is_proposed(astartes):
    typed = as_html("Mensaje a Cuervos: os propongo un pacto")
    raw = in_roundcube(
        astartes.last("Lobos"),
        "Hola, te contesto abajo",
        lambda html: html.replace("</h3>", f"</h3>{typed}", 1),
    )
    (receipt,) = astartes.deliver(raw)
    assert "un pacto" in to(astartes.reply(receipt, "sí"), "Cuervos")[0].text
