"""The generated island, and the master's own."""

from collections import Counter

import pytest

from pbem.games import moves
from pbem.games.dice import CommittedDice
from pbem.games.thule.island_generator import island_for
from pbem.games.thule.terms import Terrain
from tests.games.thule.campaign import SEATS, Campaign, rules_with


def generated(players=6, secret="secret"):
    return island_for(players, rules_with(), CommittedDice(secret))


def test_six_players_get_61_hexes_with_corner_landings_and_central_ruins():
    island = generated()
    assert Counter(name[0] for name in island.tiles) == dict(
        zip("ABCDEFGHI", (5, 6, 7, 8, 9, 8, 7, 6, 5), strict=True)
    )
    assert island.landings == ("E1", "I1", "I5", "E9", "A5", "A1")
    assert island.ruins == "E5"
    assert sum(map(island.is_coast, island.tiles)) == 24


@pytest.mark.parametrize(
    ("name", "around"),
    [("E5", "D4 D5 E4 E6 F4 F5"), ("A1", "A2 B1 B2"), ("H3", "G3 G4 H2 H4 I2 I3")],
)
def test_neighbours_are_the_hexes_one_step_away(name, around):
    island = generated()
    assert sorted(island.neighbours(name)) == around.split()
    assert [other for other in island.tiles if island.distance(name, other) == 1] == around.split()


@pytest.mark.parametrize("players", [2, 6, 9, 12])
def test_every_landing_point_has_exactly_one_hill_beside_it(players):
    island = generated(players)
    assert len(island.landings) >= players
    for landing in island.landings:
        beside = Counter(island.tiles[name].terrain for name in island.neighbours(landing))
        assert (beside[Terrain.HILL], beside[Terrain.MOUNTAIN]) == (1, 0)


def test_the_island_follows_from_the_dice():
    assert generated() == generated()
    assert generated() != generated(secret="another")


def test_the_island_grows_as_players_sign_up_until_twelve():
    campaign = Campaign([])
    sizes = []
    for seat in SEATS:
        assert campaign.mail(moves.Join(seat=seat)) is None
        sizes.append(len(campaign.state.island.tiles))
    assert sizes == [37] * 3 + [61] * 3 + [91] * 3 + [127] * 3
    assert campaign.mail(moves.Join(seat="Otro")).kind == "NoLandingPoint"


def test_the_masters_island_takes_letters_words_and_sea(tmp_path):
    path = tmp_path / "isla.toml"
    path.write_text(
        '[island]\ncolumns = ["LCB", "llano, Montaña ~", "p p p"]\n'
        'landings = ["a1", "C3"]\nruins = "B2"\n',
        encoding="utf-8",
    )
    island = Campaign(SEATS[:2], rules=rules_with(path)).state.island
    assert [island.tiles[name].terrain for name in ("A2", "B2", "C1")] == [
        Terrain.HILL,
        Terrain.MOUNTAIN,
        Terrain.SWAMP,
    ]
    assert "B3" not in island.tiles
    # Columns of equal length still interlock.
    assert sorted(island.neighbours("B1")) == ["A1", "A2", "B2", "C1", "C2"]
    assert Campaign(SEATS[:3], rules=rules_with(path)).refusal.kind == "NoLandingPoint"
