import pytest

from pbem.games.astartes import GAME
from pbem.games.astartes.names import check_planet_name
from pbem.games.astartes.orders import Fortify
from pbem.games.astartes.spelling import fold
from pbem.orders.rulefiles import load_rules
from pbem.resources import RULES, UserError
from tests.games.astartes.table import Table, rules_with


def edited(tmp_path, text):
    (tmp_path / "house.toml").write_text(text, encoding="utf-8")
    return load_rules(GAME.rules, [RULES / "astartes", tmp_path / "house.toml"])


def test_an_edited_copy_changes_the_game(tmp_path):
    table = Table().at(rules=edited(tmp_path, "costs.defence = 4"))
    table.give("Lobos", Fortify(planet="Fenrak"))
    table.close()
    assert table.state.legions["Lobos"].money == 7


@pytest.mark.parametrize(
    "line",
    [
        "costs.defence = -1",
        "costs.defense = 1",
        "segmenta.Solar.money = [0, 0]",
        'segmenta.Solar.natives = ["", "", "", "", "", "Ogros"]',
        'segmenta.Solar.names = ["Uno, dos"]',
        'segmenta.Solar.names = ["Última"]',
        'segmenta.Solar.names = ["Nadie"]',
        'segmenta.Solar.names = ["42"]',
        'sacred_worlds.Terra.segmentum = "Norte"',
        'skills.diplomats.become = "Ogros"',
        'legion.default_skills = ["Volar", "Nadar"]',
        "settings.closing_hour = 24",
    ],
)
def test_a_bad_file_gets_an_error_that_names_the_key(tmp_path, line):
    with pytest.raises(UserError, match=line.partition(" = ")[0]):
        edited(tmp_path, line)


def test_every_generated_name_is_one_that_a_player_could_have_chosen():
    rules, taken = rules_with(), set()
    for name in (name for table in rules.segmenta.values() for name in table.names):
        assert check_planet_name(name, taken, rules) is None, name
        taken.add(fold(name))
