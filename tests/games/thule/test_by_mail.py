"""What careless players and a silent master meet in their mailboxes."""

from datetime import timedelta

import pytest

from tests.games.thule.campaign import madrid
from tests.support.table import Club

STORY = "Historia\nLos exploradores volvieron al alba."
PLAYERS = ("Enanos", "Caos", "Silvanos")
HALF_AN_HOUR = timedelta(minutes=30)


def run_until(club, phase):
    while club.status()["phase"] != phase:
        club.pass_deadline()


@pytest.fixture(scope="module")
def december(tmp_path_factory):
    club = Club(tmp_path_factory.mktemp("thule"), now=madrid("2026-12-01 10:00"))
    club.open("thule", PLAYERS)
    for seat in (*PLAYERS, "Enanos", "Caos"):
        club.write(seat, STORY)
    return club


@pytest.fixture
def club(december, tmp_path):
    """Silvanos owes the story of turn 1."""
    return december.copy(tmp_path / "home")


@pytest.fixture
def buying(club):
    """Enanos has 10 points and Caos 2."""
    run_until(club, "battles")
    club.write("Enanos", "Resultado: victoria por masacre")
    club.write("Caos", "Confirmo")
    return club


@pytest.mark.parametrize("finish", ["Listo", "Añade Incursión (9)"])
def test_purchases_wait_for_a_list_that_leaves_points_unspent(buying, finish):
    receipt = buying.write("Enanos", "Incursión")
    assert "9 Puntos de Imperio sin gastar" in receipt.text
    buying.write("Caos", "Incursión (2)")
    assert buying.deadline == madrid("2027-01-31 12:00")
    buying.write("Enanos", finish)
    assert buying.deadline == buying.now + HALF_AN_HOUR


def test_points_that_come_after_the_last_list_keep_purchases_open(buying):
    buying.write("Enanos", "Incursión (10)")
    buying.write("Caos", "Incursión (2)")
    buying.write("master", "Resultado Enanos contra Caos: victoria marginal de Caos")
    assert buying.deadline == madrid("2027-01-31 12:00")
