"""Stories and messages."""

import re
from datetime import timedelta

import pytest

from tests.support.files import drawing
from tests.support.table import Club, crusade, only, to

STORY = "La nieve cubría Fenrak.\n\n-Nunca -dijo el capitán.\nY cerró la compuerta."
PHOTO = drawing()
SAGA = "Los lobos avanzaban por la nieve, sin prisa, hacia las luces de la ciudad dormida. " * 4


def send(club, seat, text, **options):
    return club.reply(club.last(seat), text, **options)


def test_a_story_reaches_everybody_else_whole_and_without_its_authors_secrets(astartes):
    key = astartes.last("Lobos").message["Message-ID"][1:27]
    document = ("saga.pdf", "application/pdf", b"%PDF-1.4")
    text = f"Historia: Invierno\n{STORY}\nPD: Explorar Solar"
    mails = send(astartes, "Lobos", text, files=[PHOTO, document])
    assert astartes.plan("Lobos") == ["Explorar Solar"]
    for seat in ("Cuervos", "Toros", "master"):
        relay = only(mails, seat)
        assert STORY in relay.body
        assert relay.message["From"].addresses[0].display_name == "Lobos (vía cruzada)"
        assert relay.files["foto.png"].get_content() == PHOTO[2]
        assert relay.files["saga.pdf"].get_content() == document[2]
        for secret in (key, "lobos@example.org", "Explorar Solar", "escribió"):
            assert secret not in relay.text + relay.html + str(relay.message.items())


def test_emphasis_survives_and_markup_stays_text(astartes):
    html = "<p>Historia</p><p>Era <b>muy</b> tarde &lt;img src=x&gt;<script>x()</script></p>"
    text = "Historia\n\nEra *muy* tarde <img src=x>"
    relay = only(send(astartes, "Lobos", text, html=html), "Toros")
    assert re.search(r"Era <b[^>]*>muy</b> tarde &lt;img src=x&gt;", relay.html)
    assert "<script" not in relay.html


@pytest.mark.parametrize(
    "subject",
    ["Historia: La saga", "Historia: La saga [cruzada]", "RE: [cruzada] Historia: La saga"],
)
def test_a_subject_marks_a_story_and_an_attachment_can_be_all_of_it(astartes, subject):
    mails = send(astartes, "Lobos", "", subject=subject, files=[PHOTO])
    assert "La saga" in only(mails, "Toros").subject


def test_an_empty_story_is_refused(astartes):
    assert [mail.seat for mail in send(astartes, "Lobos", "Historia")] == ["Lobos"]


def test_a_pasted_key_is_not_passed_on(astartes):
    address = astartes.last("Lobos").message["Reply-To"].addresses[0].addr_spec
    relay = only(send(astartes, "Lobos", f"Mensaje a Toros: escribid a {address}"), "Toros")
    assert address not in relay.text


@pytest.mark.slow
def test_attachments_that_are_too_large_stay_behind(tmp_path):
    club = crusade(Club(tmp_path, limits={"relayed_attachment_bytes": 10}))
    mails = send(club, "Lobos", f"Historia\n{STORY}", files=[PHOTO])
    assert not only(mails, "Toros").files
    assert "foto.png pesa demasiado" in only(mails, "Lobos").text


@pytest.fixture
def question(astartes):
    (receipt,) = send(astartes, "Lobos", f"Historia\n{STORY}\nExplorar Solar\nAmaneció.")
    assert astartes.plan("Lobos") == []
    return receipt


def test_a_line_that_was_an_order_is_obeyed_and_left_out(astartes, question):
    relay = only(astartes.reply(question, "sí"), "Toros")
    assert "Explorar" not in relay.text
    assert "Amaneció." in relay.text
    assert astartes.plan("Lobos") == ["Explorar Solar"]


def test_a_line_that_was_prose_goes_out_with_its_story(astartes, question):
    assert "Explorar Solar" in only(astartes.reply(question, "no"), "Toros").text
    assert astartes.plan("Lobos") == []


def test_after_a_day_of_silence_the_story_goes_without_the_line(astartes, question):
    assert astartes.tick(hours=23) == []
    assert "Explorar" not in only(astartes.tick(hours=2), "Toros").text
    assert not to(astartes.reply(question, "sí"), "Toros")
    assert astartes.plan("Lobos") == []


def test_long_unmarked_prose_gets_a_question_and_no_line_inside_it_is_obeyed(astartes):
    (receipt,) = send(astartes, "Lobos", f"{SAGA}\nExplorar Solar\n{SAGA}\nProducción Dinero")
    assert astartes.plan("Lobos") == ["Producción Dinero"]
    assert "Enviar tu historia a todos" in receipt.text
    relay = only(astartes.reply(receipt, "sí"), "Toros")
    assert astartes.plan("Lobos") == ["Explorar Solar", "Producción Dinero"]
    assert "ciudad dormida" in relay.text
    assert "Producción" not in relay.text
    assert "Explorar" not in relay.text


@pytest.mark.parametrize(
    ("target", "readers"),
    [("Toros", {"Toros"}), ("máster", {"master"}), ("todos", {"Cuervos", "Toros", "master"})],
)
def test_a_message_reaches_only_those_it_names(astartes, target, readers):
    mails = send(astartes, "Lobos", f"Mensaje a {target}: ¿tregua?")
    assert {mail.seat for mail in mails} == {"Lobos", *readers}


def test_a_plain_reply_to_a_message_reaches_its_sender(astartes):
    relay = only(send(astartes, "Lobos", "Mensaje a Toros: ¿tregua?"), "Toros")
    assert "Sí, dos turnos" in only(astartes.reply(relay, "Sí, dos turnos"), "Lobos").text


def test_an_order_said_to_a_player_is_never_obeyed_or_passed_on_by_surprise(astartes):
    relay = only(send(astartes, "Lobos", "Mensaje a Toros: ¿qué harás?"), "Toros")
    (question,) = astartes.reply(relay, "Para tu información, exploro Solar")
    assert astartes.plan("Toros") == []
    assert not to(astartes.reply(question, "sí"), "Lobos")
    assert astartes.plan("Toros") == ["Explorar Solar"]


def test_a_query_counts_whichever_mail_it_answers(astartes):
    relay = only(send(astartes, "Lobos", "Mensaje a Toros: hola"), "Toros")
    assert [mail.seat for mail in astartes.reply(relay, "Mapa")] == ["Toros"]


def test_an_anonymous_writer_stays_anonymous_through_a_whole_exchange(astartes):
    signed = ("de-lobos.png", *PHOTO[1:])
    first = only(send(astartes, "Lobos", "Mensaje anónimo a Toros: ojo", files=[signed]), "Toros")
    mails = astartes.reply(first, "¿quién eres?")
    second = only(astartes.reply(only(mails, "Lobos"), "un amigo"), "Toros")
    assert "un amigo" in second.text
    for mail in (first, only(mails, "Toros"), second):
        assert "lobos" not in (mail.text + mail.html + str(mail.message.items())).lower()
        assert not any("lobos" in name for name in mail.files)


@pytest.mark.slow
def test_a_seat_relays_twenty_messages_a_day(astartes):
    sent = [send(astartes, "Lobos", "Mensaje a Toros: hola") for _ in range(21)]
    assert [bool(to(mails, "Toros")) for mails in sent] == [True] * 20 + [False]
    astartes.now += timedelta(days=1)
    assert to(send(astartes, "Lobos", "Mensaje a Toros: hola"), "Toros")


def test_withdrawing_needs_confirming(astartes):
    question = astartes.write("Toros", "Me retiro")
    assert "Toros" in astartes.status()["waiting_on"]
    mails = astartes.reply(question, "Confirmo")
    assert "Toros se ha retirado" in only(mails, "Lobos").text
    assert "Toros" not in astartes.status()["waiting_on"]
    assert astartes.reply(question, "Estado") == []


@pytest.mark.parametrize("spent", [False, True])
def test_a_reply_that_is_refused_does_not_name_an_anonymous_writer(tmp_path, spent):
    club = crusade(Club(tmp_path, limits={"relays_per_day": 1}))
    hint = only(send(club, "Lobos", "Mensaje anónimo a Cuervos: cuidado"), "Cuervos")
    if spent:
        club.reply(hint, "¿Quién eres?")
    (answer,) = club.reply(hint, "Dímelo" if spent else "")
    assert "No he reenviado" in answer.text
    assert "Lobos" not in answer.text + answer.html


def test_a_bare_confirmation_of_a_message_is_for_its_author(astartes):
    message = only(send(astartes, "Lobos", "Mensaje a Cuervos: ¿vienes el sábado?"), "Cuervos")
    assert "Confirmo" in only(astartes.reply(message, "Confirmo"), "Lobos").text


def test_a_reply_that_speaks_of_a_third_player_is_not_sent_to_him(astartes):
    message = only(send(astartes, "Lobos", "Mensaje a Cuervos: ¿qué hago?"), "Cuervos")
    assert not to(astartes.reply(message, "Vale\nDile a Toros que vamos en son de paz"), "Toros")


@pytest.mark.parametrize("text", ["Mensaje a Cuervos: hola", f"Historia\n{STORY}"])
def test_a_file_of_orders_is_not_passed_on_with_a_tale(astartes, text):
    orders = ("ordenes.txt", "text/plain", b"Explorar Solar\n")
    mails = send(astartes, "Lobos", text, files=[orders])
    assert "Explorar Solar" in only(mails, "Lobos").text
    relay = only(mails + astartes.tick(days=1), "Cuervos")
    assert not relay.files
    assert "Explorar Solar" not in relay.text


@pytest.mark.slow
@pytest.mark.parametrize(("paragraphs", "cut_short"), [(5, False), (1500, True)])
def test_a_story_too_long_for_the_html_part_is_also_attached_whole(astartes, paragraphs, cut_short):
    paragraph = "La flota cruzó el vacío en silencio, y nadie a bordo quiso mirar atrás.\n\n"
    mails = send(astartes, "Lobos", f"Historia: El viaje\n{paragraph * paragraphs}Así acabó.")
    relay = only(mails, "Toros")
    assert ("Así acabó." in relay.html) != cut_short
    assert ("completo.txt" in relay.files) == cut_short
    if cut_short:
        assert "Así acabó." in relay.files["completo.txt"].get_content()
