"""Matches that are played once up to some stage, and copied for each test that begins there."""

from datetime import UTC, datetime

from tests.support.table import Club, crusade

SETTINGS = {"operator": "operator@example.org", "trusted_host": "mx.example.org"}
PLAYERS = ("Enanos", "Caos", "Silvanos", "Lagartos")
STORY = "Historia\nLos exploradores volvieron al alba."


class Stages:
    """Keeps the club that each chain of steps leads to.

    The first step takes a folder and returns a club. Each later one plays on a copy of it. Steps
    are told apart by identity, so they are functions of a module.
    """

    def __init__(self, new_folder):
        self._new_folder, self._clubs = new_folder, {}

    def original(self, *steps):
        """The club after these steps. It is shared, so it is only to be copied."""
        if steps not in self._clubs:
            *earlier, last = steps
            folder = self._new_folder(last.__name__) / "home"
            if earlier:
                club = self.original(*earlier).copy(folder)
                last(club)
            else:
                club = last(folder)
            self._clubs[steps] = club
        return self._clubs[steps]


def astartes_begun(folder):
    return crusade(Club(folder, **SETTINGS))


def astartes_begun_with_a_master_who_plays(folder):
    """He is Toros."""
    return crusade(Club(folder, **SETTINGS), master="toros@example.org")


def run_until(club, phase, turn=1):
    while ((status := club.status())["turn"], status["phase"]) != (turn, phase):
        club.pass_deadline()
    return club


def thule_landed(folder):
    club = Club(folder, now=datetime(2026, 12, 1, 10, tzinfo=UTC))
    club.open("thule", PLAYERS)
    for seat in PLAYERS:
        club.write(seat, f"Ejército: {seat}\n{STORY}")
    return club


def _events(club):
    for seat in PLAYERS:
        club.write(seat, STORY)
    run_until(club, "events")


def _battles(club):
    run_until(club, "battles")


def _conquest(club):
    run_until(club, "conquest")


NAMED_STAGES = {
    "crusade": (astartes_begun,),
    "landed": (thule_landed,),
    "events": (thule_landed, _events),
    "battles": (thule_landed, _events, _battles),
    "conquest": (thule_landed, _events, _battles, _conquest),
}
