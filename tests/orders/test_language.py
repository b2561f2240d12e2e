"""A new game needs only its own rules, builders and lines."""

from dataclasses import replace

import pytest

from pbem.games.contract import Order
from pbem.orders.language import Language
from tests.orders.tables import Line, situation_in


class Push(Order):
    steps: int
    rival: str


@pytest.fixture(scope="module")
def language(tmp_path_factory):
    folder = tmp_path_factory.mktemp("game")
    (folder / "game.toml").write_text(
        '[orders.push]\nverbs = "empujar*"\nneeds = ["rival", "steps"]\n'
        'slots.rival = "TO PLAYER"\nslots.steps = "NUMBER"\n'
    )
    (folder / "lines.j2").write_text(
        "{% macro Push(c) %}Empujo a {{ c.rival }} {{ c.steps }}{% endmacro %}"
    )

    def push(frame):
        return Push(steps=frame.get("steps"), rival=frame.get("rival"))

    return Language(folder / "game.toml", {"push": push}, folder / "lines.j2")


@pytest.mark.parametrize(
    ("typed", "lines"),
    [
        ("hola, empujamos a los toros tres", ["Empujo a Toros 3"]),
        ("ayer empujé a Toros 3", []),
        ("listo", ["Listo"]),
        ("empujo a toros 3. no, espera, 4", ["Empujo a Toros 4"]),
        ("por cuervos: empujo a lobos 2", ["Por Cuervos: Empujo a Lobos 2"]),
    ],
)
def test_a_new_game_gets_loose_reading_and_the_shared_commands(language, typed, lines):
    situation = replace(situation_in("astartes"), view=None, rules=None)
    reading = language.read([Line(typed)], situation)
    assert [language.line(each.command) for each in reading.understood] == lines
