"""A question about what happened gets that part of its writer's news, and the rule behind it."""

import pytest

from pbem.games.thule.terms import Building
from pbem.games.values import replace
from tests.questions.scoring import reply_of
from tests.questions.settings import SETTINGS, change_state
from tests.support.stages import astartes_begun, run_until

pytestmark = pytest.mark.slow


def _fenrak_falls(club):
    def armed(state):
        legion = state.legions["Cuervos"]
        explored = legion.explored | {"Fenrak": 0}
        legion = replace(legion, chapters=20, money=20, explored=explored)
        return replace(state, legions=state.legions | {"Cuervos": legion})

    change_state(club, armed)
    club.say("Cuervos", "Invasión (12) Fenrak\nExplorar Ultima")
    club.say("Lobos", "Defensa Fenrak\nExplorar Solar")
    club.pass_deadline()


def _mines_pay(club):
    """With so many, one throws a double."""

    def mined(state):
        mine = {"owner": "Enanos", "building": Building.MINE}
        hills = {n: t for n, t in state.island.tiles.items() if t.terrain == "hill"}
        tiles = state.island.tiles | {
            n: replace(t, **mine) for n, t in hills.items() if not t.owner
        }
        return replace(state, island=replace(state.island, tiles=tiles))

    change_state(club, mined)
    run_until(club, "battles")


FALLEN = (*SETTINGS["astartes"][1], _fenrak_falls)


@pytest.mark.parametrize(
    ("question", "wanted", "unwanted"),
    [
        ("¿Cómo que se cancela mi muralla?", ["Batalla por Fenrak", "se resuelven antes"], "Solar"),
        ("xq ya no es mio fenrak??", ["Batalla por Fenrak"], "Explorar"),
        ("digo q porque perdi el planeta si tenia guarnicion", ["Batalla por Fenrak"], "secreto"),
        ("¿qué tal salió mi exploración?", ["Explorar Solar"], "Batalla"),
        ("¿por qué no cobré nada el turno pasado?", ["guarnición mínima"], "Batalla"),
        ("¿por qué falló mi sabotaje?", ["no encuentro nada de eso"], "Batalla"),
    ],
)
def test_the_last_turn_is_explained(stages, question, wanted, unwanted):
    reply = reply_of(stages.original(*FALLEN), "Lobos", question)
    assert [each for each in wanted if each not in reply] == []
    assert unwanted not in reply


@pytest.mark.parametrize("question", ["¿qué ha pasado en Fenrak?", "¿por qué ha pasado eso?"])
def test_a_bystander_is_told_only_what_is_public(stages, question):
    reply = reply_of(stages.original(*FALLEN), "Toros", question)
    assert [each for each in ("12", "Defensa Fenrak", "Explorar") if each in reply] == []


def test_an_exhausted_mine_is_explained(stages):
    club = stages.original(*SETTINGS["thule-events"][1], _mines_pay)
    reply = reply_of(club, "Enanos", "¿por qué se ha agotado mi mina?")
    assert "se agota" in reply and "todos iguales" in reply


def test_a_pairing_is_explained(stages):
    reply = reply_of(stages.original(*SETTINGS["thule"][1]), "Enanos", "¿y mi desafío, qué pasó?")
    assert "Lagartos" in reply and "más pequeño" in reply


def test_a_turn_that_was_undone_is_not_retold(played):
    club, question = played(astartes_begun), "¿qué pasó con mi exploración?"
    club.write("Lobos", "Explorar Ultima")
    club.pass_deadline()
    assert "contra 4+" in reply_of(club, "Lobos", question)
    club.write("master", "Deshaz turno")
    club.write("master", "Confirmo")
    assert "no encuentro nada de eso" in reply_of(club, "Lobos", question)
