"""The rule files hold the rulebook's lists, and a mistake in one is named."""

import pytest

from pbem.resources import UserError
from tests.games.thule.campaign import rules_with


def test_six_armies_have_eighteen_different_sobrenombres():
    armies = rules_with().armies.values()
    epithets = {epithet.name: epithet for army in armies for epithet in army.epithets}
    assert (len(armies), len(epithets)) == (6, 18)
    assert [name for name, each in epithets.items() if each.needs_loss] == ["el Matador"]
    assert [name for name, each in epithets.items() if each.needs_place] == ["el Saqueador"]


def test_the_master_has_a_name_for_every_setting():
    rules = rules_with()
    assert rules.setting_names.keys() == type(rules.settings).model_fields.keys()


def test_rules_survive_being_stored():
    rules = rules_with()
    assert type(rules).model_validate_json(rules.model_dump_json()) == rules


def island(columns='["LL", "LLL"]', landings='["A1", "B3"]', ruins="B2"):
    return f'[island]\ncolumns = {columns}\nlandings = {landings}\nruins = "{ruins}"'


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (island(columns='["LL", "LXL"]'), "island: columns: 'lxl' is no terrain"),
        (island(landings='["A1", "F7"]'), "island: landings: F7 is not on the island"),
        (island(landings='["A1"]'), "island.landings"),
        (island(ruins="A1"), "island: landings: each must be a different hex"),
        (island(ruins="C1"), "island: ruins: C1 is not on the island"),
        ("scenarios = []", "scenarios"),
        ("[prices]\nclaim = 0", "prices.claim"),
        ("[prices]\nclaims = 2", "prices.claims: unknown key"),
        ('[settings]\nfirst_month = "enero"', "settings.first_month"),
        ("[settings]\nevents_day = 6", "challenges_day must come after events_day"),
        ('[buildings.mine]\nterrains = ["forest"]', "mine_dice lacks forest"),
        ('[terrains.swamp]\nletter = "L"', "two terrains share a letter"),
        ('[armies.orcs]\nname = "Orcos"\nepithets = []', "orcs needs 3 different epithets"),
        ('[armies.dwarfs]\naliases = ["caos"]', "shares a name with another army"),
    ],
)
def test_a_mistake_in_a_rules_file_names_its_key(tmp_path, text, complaint):
    path = tmp_path / "mine.toml"
    path.write_text(text, encoding="utf-8")
    with pytest.raises(UserError, match=complaint):
        rules_with(path)
