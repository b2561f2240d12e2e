"""Wishes and replies are no questions, and a question that is put again needs no mark."""

import pytest

from tests.questions.scoring import reply_in, topics_in

pytestmark = pytest.mark.slow


@pytest.mark.parametrize(
    ("setting", "text"),
    [
        ("astartes", "No, que pongas tú la guarnición cada turno"),
        ("astartes", "Pues a Cuervos, a quién va a ser"),
        ("astartes", "A Cuervos, ¿a quién va a ser?"),
        ("astartes", "Trazad la ruta hasta Aurora, pues quiero conocer la guarida del Lobo."),
        ("astartes", "digo que ataco Aurora con 3"),
        ("thule-setup", "quiero todos los bosques que tenga al lado de mi capital"),
        ("thule-setup", "pues pregúntaselo tú al máster, que cómo va lo del despliegue oculto"),
        ("thule", "Ya está, esa es la historia"),
        ("en:astartes", "no, you set the garrison every turn"),
        ("en:astartes", "To Ravens, who else"),
        ("en:thule", "I want all the forests next to my capital"),
    ],
)
def test_a_wish_or_a_reply_gets_no_answer(stages, setting, text):
    assert topics_in(stages, setting, text) == set()


@pytest.mark.parametrize(
    ("setting", "text", "wanted"),
    [
        ("thule", "no. digo que en qué orden se hacen las compras", "el imperio más pequeño"),
        ("thule", "y por qué compra él antes que yo si puse el castillo?", "imperio más pequeño"),
        ("en:thule", "no, I meant in what order purchases are made", "smallest empire first"),
        ("astartes", "no. q cuando me llega el dinero q me regala toros", "al turno siguiente"),
        ("astartes", "toros me acaba de dar 3!! xq no los puedo gastar", "al turno siguiente"),
        ("astartes", "no, lo que pregunto es si las defensas se acumulan", "Se acumulan"),
        ("astartes", "¿Para qué sirve el cáliz? ¿Lo sigo teniendo?", "No tienes artefactos"),
        ("astartes", "puedo cambiarme los atributos?", "son para siempre"),
        ("astartes", "¿cuánto cuesta espiar?", "nada con Expertos en Infiltración"),
        ("astartes", "¿qué son las ruinas?", "Los artefactos se encuentran en ruinas"),
    ],
)
def test_a_question_that_was_missed_is_answered(stages, setting, text, wanted):
    assert wanted in reply_in(stages, setting, text)


def test_an_echo_beside_a_question_gets_no_answer_of_its_own(stages):
    text = "¿Dos monedas? ¿Acaso no espían gratis mis Expertos en Infiltración?"
    assert topics_in(stages, "astartes", text) == {"rules.skills"}


def test_a_passage_is_quoted_once(stages):
    text = "¿Cómo se conquistan casillas? ¿Qué recargo tiene una montaña? ¿Qué es una incursión?"
    assert reply_in(stages, "thule", text).count("Reclamar una casilla independiente") == 1


def test_a_defence_is_listed_as_protecting_only_from_the_next_turn(stages):
    assert "no protege hasta el turno siguiente" in reply_in(stages, "astartes", "Defensa Fenrak")
