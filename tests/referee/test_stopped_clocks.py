"""A Thule step that the master ends weeks after its date takes no time from the next one."""

from datetime import UTC, datetime, timedelta

import pytest

from tests.support.table import Club, only

pytestmark = pytest.mark.slow

PLAYERS = ("Enanos", "Caos")
STORY = "Historia\nLos exploradores volvieron al alba."


def run_until(club, step):
    while club.look(lambda match: (match.stage.turn, match.stage.step)) != (1, step):
        club.pass_deadline()


def pause_and_end(club, taken_back, commands):
    """Pause this step, or the next one if this is to be taken back, and end it in 40 days."""
    if taken_back:
        club.say("master", "Resuelve")
    club.say("master", "Pausa")
    club.tick(days=40)
    return [club.say("master", command) for command in commands][-1] + club.tick(seconds=1)


ENDINGS = pytest.mark.parametrize(
    ("taken_back", "commands"),
    [
        (False, ["Resuelve"]),
        (True, ["Deshaz turno", "Confirmo", "Publica"]),
        (True, ["Reanuda", "Deshaz turno", "Confirmo", "Publica"]),
    ],
)


def stories_told(folder):
    club = Club(folder, now=datetime(2026, 12, 1, 10, tzinfo=UTC))
    club.open("thule", PLAYERS)
    for text in ("Ejército: {}\n" + STORY, STORY):
        for seat in PLAYERS:
            club.say(seat, text.format(seat))
    run_until(club, "events")
    return club


def report_before_the_crowns(club):
    club.say("master", "Suma 50 Coronas a Caos")
    run_until(club, "crowns")
    club.say("Enanos", "Resultado: masacre a mi favor")


def reach_the_purchases(club):
    run_until(club, "purchases")


@ENDINGS
def test_a_rival_still_has_48_hours_to_answer_a_report(played, taken_back, commands):
    club = played(stories_told, report_before_the_crowns)
    mails = pause_and_end(club, taken_back, commands)
    assert club.status()["waiting_on"] == ["Caos"]
    # They end just after midnight, so the wait runs on to 10:00.
    assert abs(club.deadline - club.now - timedelta(hours=48 + 10)) < timedelta(minutes=2)
    assert "Confirma el resultado" in only(mails, "Caos").text


@ENDINGS
def test_players_still_have_time_for_the_next_turns_story(played, taken_back, commands):
    club = played(stories_told, reach_the_purchases)
    pause_and_end(club, taken_back, commands)
    club.tick(days=1)
    assert "cuenta para el turno 2" in club.write("Caos", STORY).text
    club.pass_deadline()
    assert (club.status()["turn"], club.status()["waiting_on"]) == (2, ["Caos"])
