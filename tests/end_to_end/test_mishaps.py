"""Players get over an absence, a postponement and a wrong report by themselves."""

import pytest

from tests.support.table import LEGIONS, legion, only

pytestmark = pytest.mark.slow

ARMIES = ("Enanos", "Caos")
STORY = "Historia\nLos exploradores volvieron al alba."


def test_the_autopilot_plays_for_a_legion_that_is_away(world):
    game = world.open("astartes", "cruzada", LEGIONS)
    for seat in LEGIONS:
        game.write(seat, legion(seat))
    assert "¿Quieres que juegue por ti" in game.write("Toros", "Ausente hasta el 1 de marzo").text
    assert "Piloto automático activado" in game.write("Toros", "vale").text

    game.write("Lobos", "Producción Dinero")
    reports = game.pass_deadline()
    assert "El piloto automático ordenó" in only(reports, "Toros").text
    assert "iloto" not in only(reports, "Lobos").text

    game.write("Toros", "He vuelto\nPiloto automático: no\nProducción Dinero")
    assert "El piloto automático ordenó" not in only(game.pass_deadline(), "Toros").text


def test_a_postponed_battle_is_reported_wrongly_and_then_rightly_a_month_later(world):
    game = world.open("thule", "isla", ARMIES)
    for seat in (*ARMIES, *ARMIES):
        game.write(seat, STORY)
    while game.place != (1, "battles"):
        game.pass_deadline()
    for seat in ARMIES:
        game.write(seat, STORY)
    asked = only(
        game.send("Caos", "Estoy con gripe. Aplaza batalla hasta el 13 de febrero"), "Enanos"
    )
    assert "se aplaza, de común acuerdo" in only(world.reply(asked, "vale"), "Enanos").text

    while game.place != (2, "events"):
        game.pass_deadline()
    game.write("Enanos", "Resultado del turno 1: derrota decisiva")
    game.write("Enanos", "Retira resultado")
    told = only(game.send("Enanos", "por fin jugamos la de enero, gané yo, decisiva"), "Caos")
    world.reply(told, "Confirmo")
    assert [game.player(seat)["empire_points"] for seat in ARMIES] == [8, 2]
