"""What careless players and a silent master meet in their mailboxes."""

from datetime import timedelta

import pytest

from tests.games.thule.campaign import madrid
from tests.support.table import Club, only, to

pytestmark = pytest.mark.slow

STORY = "Historia\nLos exploradores volvieron al alba."
PLAYERS = ("Enanos", "Caos", "Silvanos")
HALF_AN_HOUR = timedelta(minutes=30)


def run_until(club, phase):
    while club.status()["phase"] != phase:
        club.pass_deadline()


def december(folder):
    """Silvanos owes the story of turn 1."""
    club = Club(folder, now=madrid("2026-12-01 10:00"))
    club.open("thule", PLAYERS)
    for seat in (*PLAYERS, "Enanos", "Caos"):
        club.write(seat, STORY)
    return club


def reach_the_events(club):
    run_until(club, "events")


def reach_the_battles(club):
    run_until(club, "battles")


def fight(club):
    club.write("Enanos", "Resultado: victoria por masacre")
    club.write("Caos", "Confirmo")
    club.tick(madrid("2027-01-04 12:00"))


@pytest.fixture
def buying(played):
    """Enanos has 10 points and Caos 2."""
    return played(december, reach_the_events, reach_the_battles, fight)


@pytest.mark.parametrize("finish", ["Listo", "Añade Incursión (9)"])
def test_purchases_wait_for_a_list_that_leaves_points_unspent(buying, finish):
    receipt = buying.write("Enanos", "Incursión")
    assert "9 Puntos de Imperio sin gastar" in receipt.text
    buying.write("Caos", "Incursión (2)")
    assert buying.deadline == madrid("2027-01-31 12:00")
    buying.write("Enanos", finish)
    assert buying.deadline == buying.now + HALF_AN_HOUR


@pytest.mark.parametrize("orders", ["Reclamar E5", "Construir", "Anula 7"])
def test_a_listo_beside_a_line_that_failed_closes_nothing(buying, orders):
    buying.write("Caos", "Incursión (2)")
    assert "Otra línea de tu correo ha fallado" in buying.write("Enanos", f"{orders}\nListo").text
    assert buying.deadline == madrid("2027-01-31 12:00")
    buying.write("Enanos", "Listo")
    assert buying.deadline == buying.now + HALF_AN_HOUR


@pytest.mark.parametrize(("word", "told"), [("", True), ("Listo", False)])
def test_whoever_has_not_said_listo_is_told_at_once_of_an_early_close(buying, word, told):
    buying.write("Caos", f"Incursión (2)\n{word}")
    mails = buying.reply(buying.last("Enanos"), "Incursión (10)")
    assert any("Adelanto el cierre" in mail.subject for mail in to(mails, "Caos")) == told


def test_purchases_that_are_reopened_stay_open_until_somebody_says_listo(buying):
    buying.write("Enanos", "Incursión (10)")
    buying.write("Caos", "Incursión (2)")
    buying.pass_deadline()
    buying.write("master", "Reabre turno")
    buying.write("master", "Confirmo")
    assert buying.deadline == madrid("2027-01-31 12:00")
    buying.write("Caos", "Listo")
    assert buying.deadline == buying.now + HALF_AN_HOUR


def test_points_that_come_after_the_last_list_keep_purchases_open(buying):
    buying.write("Enanos", "Incursión (10)")
    buying.write("Caos", "Incursión (2)")
    buying.write("master", "Resultado Enanos contra Caos: victoria marginal de Caos")
    assert buying.deadline == madrid("2027-01-31 12:00")


def test_a_player_who_has_no_turn_sees_it_in_the_subject(played):
    club = played(december, reach_the_events)
    assert "El turno 1 empieza sin tu historia" in club.last("Silvanos").subject
    club.write("Silvanos", STORY)
    run_until(club, "battles")
    assert "Te quedas sin el turno 1" in club.last("Silvanos").subject
    assert "Tu batalla" in club.last("Caos").subject


def test_the_status_lists_the_legal_choices_but_not_in_the_masters_copy(buying):
    assert "Conquistar" in buying.write("Enanos", "Estado").text
    assert "Conquistar" not in buying.write("master", "Estado").text


def test_the_master_is_reminded_weekly_of_an_adjourned_battle_until_he_rules(played):
    def reminders(*days):
        mails = [mail for day in days for mail in club.tick(madrid(f"2027-02-{day} 09:00"))]
        return [mail for mail in to(mails, "master") if "espera tu decisión" in mail.subject]

    club = played(december, reach_the_events, reach_the_battles)
    for seat in ("Enanos", "Caos"):
        club.write(seat, "Resultado: victoria marginal")
        club.write(seat, STORY)
    run_until(club, "events")
    _, last = reminders("04", "06", "08", "09", "15")
    # The same two have been paired again.
    ruling = "Resultado del turno 1 Enanos contra Caos: victoria marginal de Caos"
    assert ruling in last.text
    assert "Caos, 6" in only(club.reply(last, ruling), "Caos").text
    assert reminders("22") == []


def test_a_player_is_asked_for_his_army_and_told_how_to_get_back_in(tmp_path):
    club = Club(tmp_path, now=madrid("2026-12-01 10:00"))
    club.open("thule", ("Ana", "Caos", "Javi"))
    assert "con qué ejército juegas" in club.write("Ana", STORY).text
    assert "con qué ejército juegas" not in club.write("Caos", STORY).text
    for _ in range(3):
        club.pass_deadline()
    assert "La campaña empieza sin ti" in club.last("Javi").subject
    assert "El máster decidirá si puedes entrar" in club.write("Javi", STORY).text


def test_prosperidad_with_no_site_is_completed_by_the_answer(played):
    club = played(december, reach_the_events)
    (seat,) = club.status()["waiting_on"]
    capital = club.status()["players"][seat]["capital"]
    assert "Prosperidad constructiva, … en …" in club.write(seat, "prosperidad").text
    club.write(seat, f"castillo en {capital}")
    assert club.status()["map"][capital]["building"] == "castle"
