"""Words reach the one for whom they were meant, whichever mail they answer."""

import pytest

from tests.referee.test_relays import send
from tests.support.stages import PLAYERS
from tests.support.table import LEGIONS, Club, only, to

pytestmark = pytest.mark.slow

TALE = (
    "Vorgath regresó al campamento arrastrando el hacha. Tres de sus campeones sonrieron, y al "
    "alba sus yelmos adornaban la empalizada. El hechicero señaló al norte."
)


def readers(words, mails, writer):
    return {mail.seat for mail in mails if words in mail.text} - {writer}


def relayed(club, author, text, reader):
    return only(club.say(author, text), reader)


@pytest.mark.parametrize(
    ("author", "text"),
    [
        ("Lobos", "Historia\nLa nieve cubría los muros."),
        ("Lobos", "Mensaje a Toros: hola"),
        ("Lobos", "Mensaje anónimo a Toros: hola"),
        ("master", "Anuncia: bienvenidos"),
    ],
)
def test_orders_in_reply_to_anybodys_text_are_obeyed_and_reach_nobody(astartes, author, text):
    mails = astartes.reply(
        relayed(astartes, author, text, "Toros"), "Hola\nExplorar Solar\nGracias"
    )
    assert astartes.plan("Toros") == ["Explorar Solar"]
    assert {mail.seat for mail in mails + astartes.tick(hours=25)} == {"Toros"}
    assert ("no le ha llegado nada" in mails[0].text) == text.startswith("Mensaje")


def test_a_legion_in_reply_to_the_masters_welcome_sends_him_no_leftovers(tmp_path):
    club = Club(tmp_path)
    club.open("astartes", LEGIONS)
    welcome = relayed(club, "master", "Diles a todos que bienvenidos", "Toros")
    assert welcome.text.count("El máster") == 1
    text = "Buenas, yo quiero ser los Toros Bravos. Lo demás ponlo tú como veas."
    (receipt,) = club.reply(welcome, text)
    assert "Legión: Toros Bravos" in receipt.text
    assert not readers("como veas", club.tick(hours=25), "Toros")


def test_ready_in_reply_to_the_masters_reminder_counts(astartes):
    reminder = relayed(astartes, "master", "Dile a Lobos que diga listo", "Lobos")
    assert not readers("ok listo", astartes.reply(reminder, "ok listo"), "Lobos")
    assert "Lobos" not in astartes.status()["waiting_on"]


@pytest.mark.parametrize(
    "text", ["Anuncia: ¿quién viene el sábado?", "Mensaje a Toros: ¿vienes a cenar?"]
)
def test_small_talk_beside_orders_reaches_its_reader_without_them(astartes, text):
    asked = relayed(astartes, "master", text, "Toros")
    mails = astartes.reply(asked, "El sábado voy, llevo yo la tortilla. Exploro Solar.")
    assert astartes.plan("Toros") == ["Explorar Solar"]
    assert readers("tortilla", mails, "Toros") == {"master"}
    assert not readers("Solar", mails, "Toros")


def test_other_words_beside_orders_reach_a_rival_only_after_a_yes(astartes):
    message = relayed(astartes, "Lobos", "Mensaje a Toros: hola", "Toros")
    (receipt,) = astartes.reply(message, "Explorar Solar\nQué semana más larga llevamos en casa.")
    assert astartes.tick(hours=25) == []
    assert readers("semana", astartes.reply(receipt, "sí"), "Toros") == {"Lobos"}


def test_the_masters_command_in_reply_to_a_players_text_is_no_message(astartes):
    text = relayed(astartes, "Lobos", "Mensaje a todos: Aurora es mía", "master")
    assert not to(astartes.reply(text, "¿Me enseñas lo que ha ordenado cada uno?"), "Lobos")
    before = astartes.deadline
    astartes.reply(text, "Prórroga 1 día")
    assert (astartes.deadline - before).days == 1


def test_the_master_orders_in_a_players_name_in_reply_to_him(astartes):
    astartes.write("Cuervos", "Ofrezco a Lobos 2$ por 1 Capítulo")
    message = relayed(astartes, "Lobos", "Mensaje al máster: no me entiende", "master")
    text = "Lo que quiere es rechazar la oferta de Cuervos. Recházala en su nombre."
    mails = astartes.reply(message, text)
    assert not readers("Lo que quiere", mails, "master")
    assert "Rechazo" in only(mails, "master").text


@pytest.fixture
def held(astartes):
    """The question about a text for Lobos that waits, since a line of it may be an order."""
    return astartes.write("Toros", f"Mensaje a Lobos:\n{TALE}\nExplorar Solar\nAmaneció.")


@pytest.mark.parametrize(
    "answer", ["No, no lo mandes", "eso no era para él", "No es una carta para Lobos: es cosa mía"]
)
def test_a_held_text_that_its_writer_disowns_never_goes_out(astartes, held, answer):
    mails = astartes.reply(held, answer)
    assert "ya no saldrá" in only(mails, "Toros").text
    assert not to(mails + astartes.tick(hours=25), "Lobos")


@pytest.mark.parametrize(
    "answer",
    [
        "es mi historia",
        "Sí, pero eso no es una carta para Lobos, necio: es la historia de mi hueste.",
    ],
)
def test_a_held_message_can_become_his_story(astartes, held, answer):
    mails = astartes.reply(held, answer) + astartes.tick(hours=25)
    assert "cuenta una historia" in only(mails, "Lobos").subject
    assert readers("Vorgath", mails, "Toros") == {"Lobos", "Cuervos", "master"}
    assert not readers("Solar", mails, "Toros")


def test_an_army_and_its_story_in_reply_to_a_rivals_story_are_not_for_him(tmp_path):
    club = Club(tmp_path)
    club.open("thule", PLAYERS)
    story = relayed(club, "Enanos", "Historia\nDesembarcaron al alba.", "Caos")
    text = f"Soy Vorgath el Desollador, y conmigo navegan los Guerreros del Caos.\n\n{TALE}"
    mails = club.reply(story, text)
    if not to(mails, "Silvanos"):
        mails = club.reply(only(mails, "Caos"), "sí")
    assert "cuenta una historia" in only(mails + club.tick(hours=25), "Enanos").subject


@pytest.mark.parametrize(
    "wish",
    [
        "\n\nQuiero atacar otra vez a los enanos y de evento el que hace las casillas más baratas.",
        "\nQuiero atacar otra vez a los enanos.",
        " Este mes voy a por los enanos.",
    ],
)
def test_a_wish_at_the_end_of_a_story_is_not_published(at, wish):
    club = at("landed")
    mails = send(club, "Caos", f"Mi historia de marzo: {TALE}{wish}") + club.tick(hours=25)
    assert readers("empalizada", mails, "Caos") >= {"Enanos"}
    assert not readers("los enanos", mails, "Caos")


@pytest.mark.parametrize(
    "text",
    [
        f"{TALE} Ya está, esa es la historia",
        f"Hola:\n\n{TALE}\n\nQue lo lean todos.\n\nUn saludo,\nMarta",
        f"Historia\n{TALE}\n\nUn saludo, Marta",
        f"istoria de abril: {TALE}",
        f"la historia de este mes es que {TALE}",
        f"Anota esto en tu crónica, escriba.\n\n{TALE}",
    ],
)
def test_a_tale_that_he_owes_goes_out_with_nothing_else(at, text):
    story = only(send(at("landed"), "Caos", text), "Enanos")
    assert story.preview.startswith("Vorgath regresó")
    assert not [each for each in ("Marta", "lean", "Ya está") if each in story.text]


def test_news_of_himself_is_not_published_as_the_story_that_he_owes(at):
    text = "Ayer estuve en el médico y salí muy tarde. Luego se rompió el coche y llegué a las mil."
    assert not to(send(at("landed"), "Caos", text), "Enanos")


def test_a_tale_with_no_label_waits_for_a_yes(at):
    club = at("landed")
    (asked,) = send(club, "Caos", TALE)
    assert readers("empalizada", club.reply(asked, "sí"), "Caos") >= {"Enanos"}


def test_it_is_my_story_finds_a_tale_that_was_taken_for_a_result(at):
    club = at("landed")
    asked = club.write("Caos", f"El precio de la derrota\n\n{TALE}")
    mails = club.reply(asked, "No, gusano. No es ningún resultado: es mi historia para el turno 1.")
    assert readers("empalizada", mails, "Caos") >= {"Enanos"}
    assert "derrota" not in only(mails, "Caos").text


def test_it_is_my_story_finds_a_tale_behind_other_mail(astartes):
    astartes.write("Lobos", TALE)
    astartes.write("Lobos", "Estado")
    asked = astartes.write("Lobos", "es mi historia")
    assert readers("empalizada", astartes.reply(asked, "sí"), "Lobos") >= {"Toros"}


def test_a_text_that_he_writes_again_is_published_once(at):
    club = at("battles")
    asked = club.write("Caos", "Qué tarde más larga. Los dioses sonríen a quien sabe esperar.")
    mails = club.reply(asked, f"Resultado: victoria por masacre\n{TALE}\nVale como historia")
    assert readers("empalizada", mails, "Caos")
    assert not readers("tarde más larga", mails, "Caos")


@pytest.mark.parametrize(
    ("text", "reader", "words"),
    [
        ("Avisa al toro de que voy yo a por Aurora con 4, que no se meta.", "Toros", "no se meta"),
        ("Avisa a Toros de que voy yo a por Aurora con 4", "Toros", "Aurora"),
        ("Advierte a los Toros de que invado Aurora con 4", "Toros", "Aurora"),
        ("Hazle llegar esto a Toros, sin que lo sepan los demás:\n\nHay paz.", "Toros", "Hay paz"),
        ("Máster, estoy de viaje, ¿lo puedes parar unos días?", "master", "parar"),
        ("Pues eso, pídele al máster una pausa de mi parte", "master", "una pausa"),
        ("pues pregúntaselo tú al máster, que cómo hacemos el despliegue", "master", "despliegue"),
    ],
)
def test_an_errand_reaches_its_reader_and_gives_no_order(astartes, text, reader, words):
    assert readers(words, send(astartes, "Lobos", text), "Lobos") == {reader}
    assert astartes.plan("Lobos") == []


def test_an_errand_for_somebody_who_is_not_named_gives_no_order(astartes):
    (asked,) = send(astartes, "Lobos", "Avisa a mi vecino de que invado Aurora con 4")
    assert astartes.plan("Lobos") == []
    assert readers("Aurora", astartes.reply(asked, "a Toros"), "Lobos") <= {"Toros"}
