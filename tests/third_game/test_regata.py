"""A third game is laid over a copy of the project, changes none of its files, and is played."""

import io
import re
import shutil
import zipfile
from pathlib import Path

import pytest

from pbem.games.dice import Label, derive
from tests.end_to_end.world import PROJECT, world_in
from tests.support.table import only, to

pytestmark = pytest.mark.slow

REGATA = Path(__file__).with_name("regata")
SEED = "s"


@pytest.fixture
def world(tmp_path):
    project = tmp_path / "project"
    for folder in (path.name for path in REGATA.iterdir()):
        shutil.copytree(PROJECT / folder, project / folder)
    shutil.copytree(REGATA, project, dirs_exist_ok=True, copy_function=add_file)
    with world_in(tmp_path, project=project) as world, world.pbem.serving():
        yield world


def add_file(source, target):
    assert not Path(target).exists(), target
    shutil.copy(source, target)


def miles(game):
    players = game.world.pbem.status(game.name)["players"]
    return {seat: player["miles"] for seat, player in players.items()}


def sailed(seat, turn, asked):
    """As the rulebook has it."""
    return asked if derive(SEED, 0, Label(turn, seat, "wind"), 6) >= asked else 0


def test_a_third_game_is_played_from_its_invitation_to_a_record_that_verifies(world, tmp_path):
    game = world.open("regata", "bahia", ["Lobos", "Toros"], SEED)
    invitation = only(game.invitations, "Lobos")
    assert "Avanzo 3" in invitation.text

    assert "Avanzo 1" in game.write("Lobos", "Avanzo 9").text
    assert "Avanzo 2" in game.write("Lobos", "Buenas, navegamos dos millas").text
    game.write("Toros", "avanzo 6")
    reports = world.wait(days=3, minutes=1)
    assert "Avanzo 2" in only(reports, "Lobos").text
    assert "Avanzo 2" not in only(reports, "Toros").text

    # Being ready closes a turn early, as in any game.
    game.write("Lobos", "Avanzo 4\nListo")
    game.write("Toros", "Avanzo 1\nListo")
    assert "turno 2" in only(world.wait(minutes=31), "Lobos").subject

    game.write("Lobos", "Avanzo 3")
    *_, keepsake, last = to(world.wait(days=3, minutes=1), "Toros")
    assert miles(game) == {
        "Lobos": sailed("Lobos", 1, 2) + sailed("Lobos", 2, 4) + sailed("Lobos", 3, 3),
        "Toros": sailed("Toros", 1, 6) + 1,
    }
    chronicle = zipfile.ZipFile(io.BytesIO(keepsake.files["cronica.zip"].get_content()))
    assert any(name.endswith("index.html") for name in chronicle.namelist())
    record = tmp_path / "bahia.json"
    record.write_bytes(last.files["bahia.json"].get_content())
    promised = re.search("[0-9a-f]{64}", invitation.html)[0]
    assert "Rolls checked: 5." in world.pbem.run("verify", record, "--hash", promised).stdout


def test_a_third_game_has_the_commands_of_every_game(world):
    game = world.open("regata", "bahia", ["Lobos", "Toros"], SEED)

    def obeyed(seat, text):
        mails = game.send(seat, text)
        assert not [mail.body for mail in mails if "Atención" in mail.subject]
        return mails

    assert "6 caras" in game.write("Lobos", "Ayuda\nReglas viento\nMapa\nEstado\nÓrdenes").text
    obeyed("master", "Ayuda\nEstado")
    obeyed("master", "Invita a Cuervos cuervos@example.org\nPrórroga 1 día\nRegla último turno: 5")
    for seat in ("Lobos", "Toros", "Cuervos"):
        obeyed(seat, "Avanzo 1")
    obeyed("Toros", "Anula 1")
    assert to(world.wait(days=3, minutes=1), "Lobos") == []
    world.wait(days=1)
    assert miles(game) == {"Lobos": 1, "Toros": 0, "Cuervos": 1}
    assert "Avanzo 1" in game.write("Lobos", "Informe 1").text

    world.reply(game.write("master", "Deshaz turno"), "Confirmo")
    obeyed("master", "Por Toros: Avanzo 1\nAnula orden 1 de Lobos")
    obeyed("master", "Publica")
    assert miles(game) == {"Lobos": 0, "Toros": 1, "Cuervos": 1}

    world.reply(game.write("master", "Reabre turno"), "Confirmo")
    obeyed("master", "Expulsa a Cuervos")
    obeyed("master", "Resuelve")
    assert "bahia.json" in to(obeyed("master", "Termina"), "Lobos")[-1].files
    assert miles(game) == {"Lobos": 0, "Toros": 1}
