"""What answers say, and what becomes of the orders beside a question."""

import re

import pytest

from tests.questions.scoring import reply_in, topics_in
from tests.questions.settings import SETTINGS

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("setting", "question", "wanted"),
    [
        ("astartes", "cuanta pasta me queda", ["5 Capítulos y 5$"]),
        ("astartes", "¿por qué no cobro por Fenrak?", ["guarnición es de 1 y la mínima, de 2"]),
        (
            "astartes",
            "¿cuánto cuesta invadir Aurora con 3?",
            ["3 Capítulos y 2$", "no has explorado"],
        ),
        ("astartes", "¿de quién es Cadia 4?", ["Cadia 4 es de Víboras"]),
        ("astartes", "¿qué hace Apoyo Pesado?", ["«Habilidades»: Apoyo Pesado: 1 baja menos"]),
        ("astartes", "¿cuánto dinero y cuántas acciones tengo?", ["5$", "2 acciones"]),
        ("astartes", "no sé si te llegaron mis órdenes", ["no me ha llegado ninguna orden"]),
        ("astartes-master", "¿cómo alargo el plazo?", ["Prórroga 3 días"]),
        ("thule", "contra quien me toca", ["Tu rival es Lagartos", "2000 puntos"]),
        ("thule", "si pongo todo el oro en tropas a cuánto llego", ["2120 puntos"]),
        ("thule", "¿cuántos meses dura la campaña?", ["6 turnos"]),
        ("thule-conquest", "H2 está libre? cuánto sale", ["no es de nadie", "2 Puntos de Imperio"]),
        ("en:astartes", "what does Heavy Support do?", ["“Skills”: Heavy Support: 1 loss fewer"]),
        ("en:astartes", "how much cash have Ravens got", ["That is secret"]),
        ("astartes", "me echan?", ["No se echa a nadie por no escribir"]),
        ("thule", "si no escribo en dos meses me expulsan?", ["No se echa a nadie"]),
        ("en:astartes", "will I get kicked out?", ["Nobody is thrown out for not writing"]),
        ("astartes", "¿qué probabilidad tengo de pasar la tirada de expansión?", ["50 %"]),
        ("en:astartes", "what are the odds of a 5+ with a +1?", ["50% of the time", "75%"]),
        ("en:astartes", "what are the odds of a 2+ with a +3?", ["83% of the time"]),
        ("thule-master", "¿está activado lo de eventos únicos?", ["eventos únicos: no"]),
        ("en:astartes", "is the standing garrisons option on?", ["standing garrisons: yes"]),
        ("astartes", "hasta cuándo hay para mandar el turno?", ["10 de enero"]),
        ("en:thule-conquest", "who's got H5", ["belongs to Lizards"]),
        (
            "astartes",
            "hola una pregunta si mando cinco capítulos a invadir cuánto dinero tengo que pagar"
            " signo de interrogación",
            ["5 Capítulos cuesta 3$"],
        ),
        ("astartes", "con 4+ y pagando el doble, ¿qué probabilidad tengo de colonizar?", ["67 %"]),
        ("en:astartes", "what are my odds of a 4+ if I pay double?", ["67% of the time"]),
        ("en:astartes", "what are the odds of a 5+ with plus two", ["67% of the time"]),
        ("astartes", "¿Te ha llegado mi contraoferta a Halcones?", ["ninguna oferta tuya"]),
        ("astartes", "cuando acaba la partida y como se gana", ["turno 12", "conserva el Trono"]),
        ("astartes", "¿nos podemos aliar?", ["Pacto con Cuervos"]),
        ("en:astartes", "can we ally?", ["Pact with Ravens"]),
        ("thule", "¿podemos aliarnos Caos y yo?", ["no hay comercio ni alianzas"]),
        ("thule", "¿Qué es eso del despliegue oculto?", ["no lo define"]),
        ("astartes", "Vi nombrado el Cáliz de Sangre. ¿Qué efecto tiene?", ["+1 Capítulo por"]),
    ],
)
def test_an_answer_says_what_was_asked(stages, setting, question, wanted):
    reply = reply_in(stages, setting, question)
    assert [each for each in wanted if each not in reply] == []
    assert "No estoy seguro" not in reply and "not sure" not in reply


@pytest.mark.parametrize(
    "question", ["¿Quién ganó el mundial de Sudáfrica?", "¿Alguien trae cervezas el jueves?"]
)
def test_what_no_topic_is_like_is_offered_to_the_master(stages, question):
    reply = reply_in(stages, "thule", question)
    assert "No estoy seguro" in reply
    assert "¿Se lo paso" in reply


@pytest.mark.parametrize(
    ("setting", "question", "walls", "armies"),
    [
        ("en:astartes", "what are my odds with 4 against 2 behind one defence?", 1, "4 against 2"),
        ("en:astartes", "my chances with 5 on Aurora if it has 2 defences?", 2, "5 against 1"),
        (
            "en:astartes",
            "my odds with 3 against one defender, fortified?",
            1,
            "3 against 1",
        ),
        ("astartes", "¿qué opciones tengo con 4 contra 2 tras una defensa?", 1, "4 contra 2"),
        (
            "astartes",
            "¿qué opciones tengo con 5 en Aurora si tiene 2 defensas?",
            2,
            "5 contra 1",
        ),
        ("astartes", "¿aguanta Fenrak un ataque de 4 si pongo otra defensa?", 1, "4 contra 1"),
        ("astartes", "¿qué probabilidad tengo con 3 contra uno sin defensas?", 0, "3 contra 1"),
    ],
)
def test_the_odds_count_the_defences_that_a_question_supposes(
    stages, setting, question, walls, armies
):
    reply = reply_in(stages, setting, question)
    assert re.search(rf"4\+ (y|and) {walls} Defen.*{armies} \d+ ?%", reply)


@pytest.mark.parametrize(
    ("setting", "question", "topic", "way_on"),
    [
        ("astartes", "el dinero que no gasto se guarda", "sobre lo que no se gasta", "al máster"),
        ("astartes", "¿cuánto dinero tiene Cuervos?", "es sobre el dinero", "Mensaje al máster"),
        ("en:thule", "unspent gold carries over", "about whether Crowns carry", "Message to GM"),
        ("astartes-master", "los tratos son vinculantes", "sobre si los tratos", "«Ayuda»"),
    ],
)
def test_a_guess_or_a_refusal_names_its_topic_and_a_way_on(
    stages, setting, question, topic, way_on
):
    assert re.search(f"{topic}.*{way_on}", reply_in(stages, setting, question))


def test_a_greeting_does_not_take_the_answer_to_the_question_after_it(stages):
    text = "Dear Sir or Madam,\n\nI should be grateful to learn the cost of invading."
    assert reply_in(stages, "en:astartes", text).startswith("“I should be grateful")


def test_a_certain_answer_names_no_topic(stages):
    assert "es sobre" not in reply_in(stages, "astartes", "¿cuánto dinero tengo?")


@pytest.mark.parametrize(
    ("setting", "question"),
    [
        ("thule", "¿Puedo llevar a Orion?"),
        ("astartes", "¿Y no puedo colonizarla ya este mismo turno?"),
        ("astartes", "Corren rumores de una Herejía. ¿Qué es y cuándo caerá sobre nosotros?"),
        ("thule-conquest", "¿Qué puedo comprar con mis puntos y cuánto cuesta cada cosa?"),
    ],
)
def test_a_likely_answer_comes_alone(stages, setting, question):
    reply = reply_in(stages, setting, question)
    assert reply.startswith(f"«{question[question.index('¿') :]}»")
    assert [each for each in ("O si es", "otra cosa", "No estoy seguro") if each in reply] == []


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("astartes", "explora solar q lo remato"),
        ("astartes", "defensa en fenrak q me atacan"),
        ("astartes", "q juegue el piloto"),
        ("astartes", "me voy hasta el 20 q juegue el piloto"),
        ("thule-events", "no quiero ningún evento y me da igual contra quién jugar"),
        ("thule-challenges", "me da igual contra quién jugar"),
        ("thule-challenges", "no me importa quien me toque"),
        ("en:thule-challenges", "I don't mind who I play"),
        ("en:astartes", "let the autopilot play"),
    ],
)
def test_a_remark_gets_no_answer(stages, setting, text):
    assert topics_in(stages, setting, text) == set()


def test_what_a_question_supposes_is_not_offered_if_it_is_illegal(stages):
    text = "Con Expansión a 4+ y pagando el doble, ¿qué probabilidad tengo de que salga la colonia?"
    assert "Atributos" not in reply_in(stages, "astartes", text)


def test_an_offer_that_was_made_is_said_to_wait(played):
    club = played(*SETTINGS["astartes"][1])
    club.write("Lobos", "Ofrezco a Cuervos 2$ por 1 Capítulo")
    assert "falta que Cuervos acepte" in club.write("Lobos", "¿llegó mi oferta?").text


def test_a_list_is_quoted_under_one_heading(stages):
    reply = reply_in(stages, "thule-events", "¿qué eventos hay y qué hace cada uno?")
    assert "Desastre." in reply and "Ejército de Elite." in reply
    assert reply.count("La letra pequeña") <= 1


@pytest.mark.parametrize(
    ("setting", "text", "order"),
    [
        ("thule-conquest", "Quiero quitarle I4 al lagarto, cuánto me costaría?", "Conquistar I4"),
        ("astartes", "Dejando 3 en Fenrak, ¿aguanto si vienen con 4?", "Guarnición (3) Fenrak"),
        ("astartes", "Con una Defensa en Fenrak, ¿qué opciones tengo contra 4?", "Defensa Fenrak"),
    ],
)
def test_an_order_that_is_only_weighed_waits_for_a_yes(played, setting, text, order):
    seat, steps = SETTINGS[setting]
    club = played(*steps)
    club.write(seat, text)
    assert club.plan(seat) == []
    club.write(seat, "sí")
    assert club.plan(seat) == [order]


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("thule-master", "Caos no se ha presentado a su partida, qué hago"),
        ("en:thule-master", "Chaos didn't turn up for his game. How do I record that?"),
        ("en:astartes", "I can't work out the difference between a garrison and a Defence."),
        ("en:astartes", "ok so can I hit New Bristol this turn or nah"),
        ("thule-master", "como cierro la fase sin esperar a los que faltan"),
        ("thule-challenges", "Quiero desafiar a los lagartos, ¿cómo se pone en el correo?"),
        ("thule-conquest", "que escribo para conquistar I4"),
        ("en:thule-events", "Can you list all eight events for me?"),
        ("en:thule-conquest", "is conquering I4 legal"),
        ("en:thule-events", "elite army, whats that one do"),
        ("astartes-setup", "me explicas porfa la de inquebrantables"),
    ],
)
def test_nothing_is_done_for_a_question(stages, setting, text):
    reply = reply_in(stages, setting, text)
    assert [word for word in ("Apuntado:", "Hecho:", "Noted:", "Done:") if word in reply] == []
    assert text[-12:] in reply


@pytest.mark.parametrize(
    "text",
    [
        "Defensa Fenrak\n¿cuánto dinero me queda?",
        "Pongo una defensa en Fenrak, ¿cuánto dinero me queda?",
        "¿Cuánto dinero me queda? Defensa Fenrak",
    ],
)
def test_an_order_beside_a_question_is_obeyed_and_counted_in_the_answer(played, text):
    club = played(*SETTINGS["astartes"][1])
    receipt = club.write("Lobos", text)
    assert club.plan("Lobos") == ["Defensa Fenrak"]
    assert "puedes gastar todavía 4 Capítulos y 4$" in receipt.text


def test_a_mail_gets_at_most_eight_answers(stages):
    hexes = [f"E{row}" for row in range(1, 10)] + ["A1"]
    reply = reply_in(stages, "thule", "\n".join(f"¿De quién es {each}?" for each in hexes))
    assert reply.count(", y toca ") == 8


def test_silence_before_the_first_turn_is_no_missed_turn(club):
    club.open("astartes", ["Lobos", "Cuervos"])
    club.write("master", "Empieza")
    assert "sin noticias tuyas" not in club.write("Lobos", "¿qué me he perdido?").text
