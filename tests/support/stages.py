"""One Thule campaign, copied at several stages of its first turn."""

from datetime import UTC, datetime

from tests.support.table import Club

PLAYERS = ("Enanos", "Caos", "Silvanos", "Lagartos")
STORY = "Historia\nLos exploradores volvieron al alba."


def run_until(club, phase, turn=1):
    while (club.status()["turn"], club.status()["phase"]) != (turn, phase):
        club.pass_deadline()
    return club


def thule_stages(new_folder):
    club = Club(new_folder("thule"), now=datetime(2026, 12, 1, 10, tzinfo=UTC))
    club.open("thule", PLAYERS)
    for seat in PLAYERS:
        club.write(seat, f"Ejército: {seat}\n{STORY}")
    found = {"landed": club.copy(new_folder("landed") / "home")}
    for seat in PLAYERS:
        club.write(seat, STORY)
    for phase in ("events", "battles", "conquest"):
        found[phase] = run_until(club, phase).copy(new_folder(phase) / "home")
    return found
