"""A match of Astartes that the release stored keeps its rules, and its record still verifies."""

import json
from pathlib import Path

import pytest

from pbem import __version__
from pbem.games.astartes import GAME
from pbem.games.astartes.orders import Abandon, StartHeresy
from pbem.referee.records.export import Export
from pbem.referee.records.verifying import Findings, Replay, verify
from tests.games.astartes.table import Table

EXPORT = Path(__file__).parent / "1" / "cruzada.json"


@pytest.fixture
def export():
    return Export.model_validate_json(EXPORT.read_text(encoding="utf-8"))


def test_its_record_verifies(export):
    assert verify(export, GAME).rolls


def test_todays_code_gives_every_move_the_outcome_that_it_had(export):
    replay, findings = Replay(export, GAME), Findings()
    for entry in export.journal:
        # Only the stored states differ, by the orders that `Repite` now remembers.
        replay.follow(entry.model_copy(update={"version": __version__, "state": None}), findings)
    assert findings.replayed == sum(bool(entry.move) for entry in export.journal)


def test_it_gains_no_prize_no_refuge_and_no_route_to_terra(export):
    rules = GAME.rules.model_validate(export.rules)
    table = Table(GAME.state.model_validate(export.state)).at(rules=rules)
    assert table.do(GAME.override, StartHeresy()) is None
    table.give("Lobos", Abandon(planet="Fenrak"))
    table.close()
    assert table.view("Lobos").planets_of("Lobos") == []
    assert not any(planet.charted for planet in table.state.planets.values())
    assert "Colonos Leales" not in json.dumps(table.state.model_dump(mode="json"))
    assert "Terra" not in table.state.legions["Lobos"].explored
