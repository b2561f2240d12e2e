"""Stories and messages go out in whatever words introduce them, and orders stay behind."""

import pytest

from tests.referee.test_relays import send
from tests.support.table import only, to

pytestmark = pytest.mark.slow

TALE = "Los eslizones excavaron la montaña hasta dar con una cámara sellada. Nadie durmió."


def others(mails, writer="Lobos"):
    return [mail for mail in mails if mail.seat != writer]


@pytest.mark.parametrize(
    ("lead_in", "title"),
    [
        ("Para la crónica de mi legión:\n", ""),
        ("Escuchad la crónica de febrero:\n", ""),
        ("La historia de este mes: ", ""),
        ("Pues mi historia es que ", ""),
        ("Hola:\nTe mando la historia de marzo.\n", ""),
        ("historia de febrero: ", ""),
        ("te dejo la historia de abril antes de irme: ", ""),
        ("Mi historia para abril se llama «La espera».\n", "La espera"),
        ("Os envío mi historia, que se titula «La placa rota».\n\n", "La placa rota"),
    ],
)
def test_a_story_goes_out_without_its_lead_in(astartes, lead_in, title):
    story = only(send(astartes, "Lobos", lead_in + TALE), "Toros")
    assert story.preview.startswith("Los eslizones")
    assert title in story.subject
    assert not any(word in story.subject + story.text for word in ("febrero", "marzo", "abril"))


@pytest.mark.parametrize(
    "typed",
    [
        "Luego te mando la historia. Ayer estuve fuera y no pude ni sentarme a escribir.",
        "Una duda sobre la historia: no sé si tiene que ser muy larga o vale con unas pocas líneas",
        "Para la crónica: invado Discordia con 3 y luego me quedo tranquilo en casa todo el turno",
        "La historia es que ayer me quedé sin batería y no pude mandar nada de nada al final",
        "Los Toros me han mandado este mensaje: «no te acerques a mi planeta o verás»",
        "No le digas a los Toros que voy a por ellos",
        "A los Toros: les invado Planeta X con 4",
    ],
)
def test_talk_of_a_story_or_a_message_sends_none(astartes, typed):
    assert not others(send(astartes, "Lobos", typed))


@pytest.mark.parametrize(
    ("typed", "readers", "words"),
    [
        ("pa cuervos: oye me prestas 2$? voy a x el toro", {"Cuervos"}, "oye me prestas 2$?"),
        ("Lleva en secreto estas palabras al señor de los Toros: «Hay paz».", {"Toros"}, "Hay paz"),
        (
            "Diles a los otros dos que no se metan en Pacificus y yo no me meto con ellos.",
            {"Cuervos", "Toros", "master"},
            "Lobos me pide que os diga que… no se metan en Pacificus y yo no",
        ),
        (
            "A todas las legiones, por canal abierto: nadie toca mi casa.",
            {"Cuervos", "Toros", "master"},
            "nadie toca mi casa.",
        ),
        ("dile a toros que es un traidor", {"Toros"}, "te diga que… es un traidor"),
        ("pregúntale a toros si le va bien el sábado", {"Toros"}, "pregunte, en privado: si le va"),
        ("dile a toros sin que sepa que soy yo que huele mal", {"Toros"}, "su nombre me pide"),
        ("Deséale buen viaje a Toros de mi parte.", {"Toros"}, "para ti: Deséale buen viaje a"),
        ("para el master: creo q me has contao mal el dinero", {"master"}, "creo q me has"),
        (
            "Máster, ¿de verdad pierdo 14 capítulos por un dado? Es una barbaridad.",
            {"master"},
            "14",
        ),
    ],
)
def test_a_message_reaches_its_readers_at_once(astartes, typed, readers, words):
    mails = others(send(astartes, "Lobos", typed))
    assert {mail.seat for mail in mails} == readers
    assert all(words in mail.text for mail in mails)


@pytest.mark.parametrize(
    "typed",
    [
        "mira a los toros diles que no a su oferta y les hago yo otra un capítulo por cuatro de "
        "dinero y de acciones explorar solar y eh defensa en fenrac",
        "dile a los toros que feliz año y a mí me pones explorando solar",
        "Diles a todos que feliz año. Que mis naves busquen mundos nuevos en Solar.",
        f"Para la crónica:\n{TALE}\n\nY en cuanto a órdenes: que mis naves exploren Solar.",
        f"Para la crónica:\n{TALE}\n\nQue los navegantes busquen nuevos mundos en Solar.",
    ],
)
def test_no_text_takes_an_order_along(astartes, typed):
    mails = send(astartes, "Lobos", typed)
    assert "Explorar Solar" in only(mails, "Lobos").text
    mails += astartes.tick(days=1, seconds=1)
    assert not any(
        "solar" in mail.text.lower() for mail in others(mails) if "vía" in mail.message["From"]
    )


def test_the_master_tells_everybody_in_reply_to_a_story(astartes):
    story = only(send(astartes, "Lobos", f"Historia\n{TALE}"), "master")
    mails = astartes.reply(story, "Buenas. Diles a todos que jugaremos los sábados.")
    assert "diga que… jugaremos los sábados." in only(mails, "Toros").text


def test_the_master_reminds_those_who_are_awaited(astartes):
    astartes.write("Cuervos", "Listo")
    typed = "Mándales un recordatorio a los que todavía no han dicho listo."
    mails = others(send(astartes, "master", typed), "master")
    assert {mail.seat for mail in mails if "esperando" in mail.text} == {"Lobos", "Toros"}


def test_a_player_who_tries_other_words_is_still_answered(astartes):
    for _ in range(astartes.home.server_settings.limits.empty_answers_per_day + 1):
        astartes.reply(astartes.last("Lobos"), "bla")
    assert to(astartes.reply(astartes.last("Lobos"), "es mucho y va que chuta"), "Lobos")


def test_a_tale_that_is_handed_over_is_offered_without_the_excuse(at):
    club = at("events")
    typed = f"Ostras, se me pasó. Ahí va: {TALE} El rey reúne a los forestales y sale de caza."
    (asked,) = send(club, "Enanos", typed)
    story = only(club.reply(asked, "sí"), "Caos")
    assert story.preview.startswith("Los eslizones")
