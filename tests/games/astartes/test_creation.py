import pytest

from pbem.games.astartes import GAME
from pbem.games.astartes.orders import (
    ChooseSkills,
    NameLegion,
    Produce,
    SetAttributes,
    SetHomeworld,
)
from pbem.games.astartes.state import LegionAttributes
from tests.games.astartes.table import Table


def legion(name, home):
    return (
        NameLegion(name=name),
        SetAttributes(exploration=4, expansion=5, extermination=3),
        ChooseSkills(skills=("Tropas de Choque", "Expertos en Asedio")),
        SetHomeworld(name=home, terrain="Helado", segmentum="Obscurus", chapters=2, money=0),
    )


@pytest.fixture
def table():
    return Table.opened("Lobos", "Cuervos")


def test_the_map_opens_with_terra_marte_the_prize_and_one_world_in_each_segmentum(table):
    counts = {name: len(table.view(None).planets_in(name)) for name in table.rules.segmenta}
    assert counts == {"Solar": 3, "Obscurus": 1, "Pacificus": 1, "Tempestus": 1, "Ultima": 2}


def test_turn_one_opens_when_every_legion_is_complete(table):
    table.give("Lobos", *legion("Lobos de Ceniza", "Fenrak"))
    waiting = GAME.stage(table.state)
    assert (waiting.turn, waiting.awaited, waiting.deadline) == (0, ("Cuervos",), None)
    assert table.do(GAME.give, "Lobos", Produce()).kind == "NotStarted"

    table.give("Cuervos", *reversed(legion("Cuervos", "Aurora")))
    assert GAME.stage(table.state).place == (1, "orders", "")
    players = GAME.summary(table.view("Lobos"))["players"]
    assert players["Lobos"].items() >= {"planets": ["Fenrak"], "chapters": 5, "money": 5}.items()
    assert not players["Cuervos"].keys() & {"chapters", "money"}
    assert list(table.state.legions["Lobos"].explored) == ["Fenrak", "Discordia"]
    assert table.do(GAME.give, "Lobos", NameLegion(name="Otros")).kind == "AlreadyFounded"


def test_a_legion_can_be_created_a_field_at_a_time():
    table = Table.opened("Lobos")
    table.give(
        "Lobos",
        SetHomeworld(segmentum="Solar"),
        ChooseSkills(skills=("Apoyo Pesado",)),
        SetAttributes(exploration=2),
        SetHomeworld(name="Fenrak", money=2),
        SetAttributes(expansion=6),
        NameLegion(name="Lobos"),
    )
    receipt = table.text("Lobos", "plan")
    assert "me falta una palabra que lo describa" in receipt
    assert "con un 6+ fallarás" in receipt
    table.give(
        "Lobos",
        SetAttributes(extermination=4),
        ChooseSkills(skills=("Diplomáticos",)),
        SetHomeworld(terrain="Selvas"),
    )
    lobos, home = table.state.legions["Lobos"], table.state.planets["Fenrak"]
    assert lobos.attributes == LegionAttributes(exploration=2, expansion=6, extermination=4)
    assert lobos.skills == ("Apoyo Pesado", "Diplomáticos")
    assert (home.segmentum, home.chapters, home.money) == ("Solar", 0, 2)


def test_two_attributes_settle_the_third_and_one_changed_starts_afresh(table):
    table.give("Lobos", SetAttributes(exploration=3, expansion=3))
    assert table.state.drafts["Lobos"].attributes.extermination == 6
    table.give("Lobos", SetAttributes(expansion=5))
    assert table.state.drafts["Lobos"].attributes == SetAttributes(expansion=5)


@pytest.mark.parametrize(
    ("order", "refusal"),
    [
        (SetAttributes(exploration=3, expansion=4, extermination=4), "BadAttributes"),
        (SetAttributes(exploration=1, expansion=5, extermination=6), "BadAttributes"),
        (SetAttributes(exploration=2, expansion=2), "BadAttributes"),
        (ChooseSkills(skills=("Apoyo Pesado", "Apoyo Pesado")), "BadSkills"),
        (ChooseSkills(skills=("Apoyo Pesado", "Diplomáticos", "Inquebrantables")), "BadSkills"),
        (ChooseSkills(skills=("Volar",)), "UnknownName"),
        (SetHomeworld(chapters=2, money=1), "BadHomeworldBonus"),
        (SetHomeworld(chapters=3, money=-1), "BadHomeworldBonus"),
        (SetHomeworld(segmentum="Norte"), "UnknownName"),
        (SetHomeworld(name="TÉRRA"), "UnusableName"),
        (SetHomeworld(name="aurora"), "UnusableName"),
        (SetHomeworld(name="Oscurus"), "UnusableName"),
        (SetHomeworld(name="Nadie"), "UnusableName"),
        (SetHomeworld(name="Uno, dos"), "UnusableName"),
        (SetHomeworld(name="42"), "UnusableName"),
        (NameLegion(name="x" * 41), "UnusableName"),
        (NameLegion(name="cuervos"), "UnusableName"),
        (NameLegion(name="guardia nocturna"), "UnusableName"),
        (NameLegion(name="dos\nlíneas"), "UnusableName"),
    ],
)
def test_a_choice_against_the_rules_is_refused(table, order, refusal):
    table.give("Cuervos", *legion("Guardia Nocturna", "Aurora"))
    assert table.do(GAME.give, "Lobos", order).kind == refusal


def test_sending_the_same_legion_again_changes_nothing(table):
    table.give("Lobos", *legion("Lobos", "Fenrak"))
    before = table.state
    table.give("Lobos", *legion("Lobos", "Fenrak"))
    assert table.state == before


def test_a_forced_start_completes_what_is_missing_and_says_so(table):
    table.give("Lobos", ChooseSkills(skills=("Apoyo Pesado",)), SetHomeworld(name="Fenrak"))
    table.close()
    assert table.state.legions["Lobos"].skills == ("Apoyo Pesado", "Semilla Genética Estable")
    assert table.state.planets["Fenrak"].owner == "Lobos"
    assert GAME.scores(table.view(None)) == {"Cuervos": 1, "Lobos": 1}
    assert "Exploración 4+, Expansión 4+, Exterminación 4+" in table.told("Cuervos")
    assert "Apoyo Pesado" not in table.told("Cuervos")


def test_a_late_player_creates_his_legion_and_enters_the_open_turn():
    table = Table()
    assert table.do(GAME.join, "Lobos").kind == "AlreadyPlaying"
    table.do(GAME.join, "Osos")
    assert table.do(GAME.give, "Osos", Produce()).kind == "LegionUnfinished"
    table.close()
    stage = GAME.stage(table.state)
    assert "Osos" in stage.awaited and "Osos" not in stage.quorum
    table.give("Osos", *legion("Osos Pardos", "Cueva"), Produce())
    assert table.state.planets["Cueva"].defences == 1
    assert "Osos" in GAME.stage(table.state).quorum


def test_the_game_starts_when_the_only_unfinished_player_leaves(table):
    table.give("Lobos", *legion("Lobos", "Fenrak"))
    table.do(GAME.leave, "Cuervos")
    assert GAME.stage(table.state).quorum == ("Lobos",)
