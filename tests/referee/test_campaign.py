"""The referee with a game of public picks, owed stories and several deadlines a turn."""

import random
import re
from datetime import UTC, datetime, timedelta
from urllib.parse import unquote

import pytest
from selectolax.lexbor import LexborHTMLParser

from tests.games.thule.campaign import MADRID, SEATS
from tests.support.stages import PLAYERS, STORY, run_until, thule_landed
from tests.support.table import Club, letter, only, to

# 24:00 on New Year's Eve, in Madrid.
CHIMES = datetime(2026, 12, 31, 23, tzinfo=UTC)


def confirmed(club, text):
    return club.reply(club.write("master", text), "Confirmo")


def offered(mail):
    """The lines that a mail's links would send, bar the starts of messages and the whole turn."""
    links = (link.attrs["href"] for link in LexborHTMLParser(mail.html).css("a.tap"))
    lines = (unquote(link.partition("&body=")[2]).strip() for link in links)
    return [line for line in lines if not line.endswith(":")]


def player(club, seat):
    return club.status()["players"][seat]


def test_a_story_counts_to_the_second_and_a_late_one_is_the_masters_call(at):
    club = at("landed")
    club.write("Silvanos", STORY)
    club.tick(CHIMES - timedelta(days=3))
    club.tick(CHIMES - timedelta(days=1))
    club.now = CHIMES - timedelta(seconds=2)
    assert "cuenta para el turno 1" in club.write("Enanos", STORY).text
    club.tick(CHIMES)
    mails = club.reply(club.last("Caos"), STORY)
    assert "al alba" in only(mails, "Enanos").text
    assert "Admite historia de Caos" in to(mails, "master")[-1].text
    assert "Atención" not in club.write("master", "Admite historia de Caos").subject


def miss_the_stories(club):
    """Only Silvanos writes in time."""
    club.write("Silvanos", STORY)
    run_until(club, "events")


def miss_the_month(club):
    run_until(club, "conquest")


def late_story(club, *seats):
    """The master's question about the last of these seats."""
    return [to(club.reply(club.last(seat), STORY), "master")[-1] for seat in seats][-1]


def has_turn(club, seat):
    return club.look(lambda match: match.view(None).players[seat].has_turn)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "plays"), [("Sí", True), ("Sí\nAdmite historia de Caos", True), ("No", False)]
)
def test_a_yes_or_a_no_decides_the_late_story_that_it_replies_to(played, text, plays):
    club = played(thule_landed, miss_the_stories)
    question = late_story(club, "Enanos", "Caos")
    assert "solo «sí», entiendo «Admite historia de Caos»" in question.text
    assert "Atención" not in only(club.reply(question, text), "master").subject
    assert (has_turn(club, "Caos"), has_turn(club, "Enanos")) == (plays, False)
    assert not club.look(lambda match: match.view(None).players["Caos"].late)


@pytest.mark.slow
def test_a_yes_to_a_mail_with_two_late_stories_admits_neither(at):
    club = at("landed")
    while club.deadline < CHIMES:
        club.pass_deadline()
    club.now = CHIMES + timedelta(minutes=1)
    for seat in ("Enanos", "Caos"):
        club.say(seat, STORY)
    digest = only(club.tick(seconds=1), "master")
    assert "manda la que quieras" in only(club.reply(digest, "Sí"), "master").text
    assert not has_turn(club, "Enanos")
    assert not has_turn(club, "Caos")


@pytest.mark.slow
def test_a_repeated_admission_does_not_give_away_the_next_turn(played):
    club = played(thule_landed, miss_the_stories)
    question = late_story(club, "Caos")
    for _ in range(2):
        club.reply(question, "Admite historia de Caos")
    assert not club.look(lambda match: match.view(None).players["Caos"].told_next)


@pytest.mark.slow
def test_a_yes_ends_a_pause_of_which_the_master_is_reminded(at):
    club = at("battles")
    club.write("master", "Pausa")
    club.reply(only(club.tick(days=8), "master"), "Sí")
    assert club.deadline


@pytest.mark.slow
def test_a_yes_publishes_a_preview_with_the_corrections_under_it(at):
    club = at("conquest")
    club.say("master", "Resuelve")
    preview = to(confirmed(club, "Deshaz turno"), "master")[-1]
    club.reply(preview, "Sí\nSuma 2 Puntos a Caos")
    assert club.look(lambda match: match.stage.step) == "month"
    assert player(club, "Caos")["empire_points"] == 0


@pytest.mark.slow
@pytest.mark.parametrize("days", [0, 12])
def test_the_master_can_save_a_month_for_which_nobody_wrote(played, days):
    club = played(thule_landed, miss_the_month)
    digest = club.last("master")
    assert "Nadie ha mandado a tiempo su historia para el turno 1" in digest.text
    club.tick(days=days, hours=9)
    club.write("Caos", STORY)
    mails = club.reply(only(club.reply(digest, "Sí"), "master"), "Confirmo")
    assert "Tu historia cuenta para el turno 1" in only(mails, "Caos").text
    club.write("master", "Admite historia de Enanos")
    run_until(club, "events")
    assert [seat for seat in PLAYERS if has_turn(club, seat)] == ["Enanos", "Caos"]


@pytest.mark.slow
def test_a_story_sent_during_a_pause_is_not_called_late(at):
    club = at("battles")
    club.write("master", "Pausa")
    club.tick(days=40)
    assert "Tu historia cuenta para el turno 2" in club.write("Caos", STORY).text
    club.write("master", "Reanuda")
    assert has_turn(run_until(club, "events", turn=2), "Caos")


@pytest.mark.slow
def test_a_pick_gets_one_mail_and_a_digest_tells_a_result_once(at):
    club = at("events")
    (first,) = club.status()["waiting_on"]
    receipt = only(club.reply(club.last(first), "Evento: Exploradores"), first)
    assert "Eliges Exploradores" in receipt.text
    (winner, loser), other = run_until(club, "battles").status()["battles"]
    club.say(winner, "Resultado: masacre a mi favor")
    club.say(loser, "Confirmo")
    club.say("master", f"Incomparecencia de {other[0]}")
    assert club.last("master").text.count(f"{winner} contra {loser}:") == 1


@pytest.mark.parametrize(
    ("line", "why"),
    [
        ("Regla día de eventos: 6", "posterior al de la fase anterior"),
        ("Regla día de disputas: 30", "El máximo es 27."),
        ("Regla hora de compras: 0", "El mínimo es 1."),
        ("Regla guardar puntos: 3", "Solo admite «sí» o «no»."),
    ],
)
def test_a_refused_setting_says_what_would_do(at, line, why):
    assert why in at("events").write("master", line).text


@pytest.mark.slow
def test_only_those_who_owe_a_story_are_reminded_a_week_and_a_day_before(at):
    club = at("landed")
    for seat in PLAYERS[1:]:
        club.write(seat, STORY)
    for before in (timedelta(days=7), timedelta(days=1)):
        club.tick(CHIMES - before - timedelta(days=1))
        club.tick(CHIMES - before - timedelta(seconds=1))
        reminders = [mail for mail in club.tick(seconds=1) if "historia" in mail.subject]
        assert [mail.seat for mail in reminders] == ["Enanos"]


def test_unmarked_prose_counts_from_its_arrival(at):
    club = at("landed")
    club.now = CHIMES - timedelta(minutes=1)
    question = club.write("Caos", "La horda desembarcó entre la bruma, y nadie la vio llegar. " * 9)
    club.now = CHIMES + timedelta(hours=1)
    assert "cuenta para el turno 1" in only(club.reply(question, "sí"), "Caos").text


def test_a_battle_report_is_relayed_and_confirming_it_settles_the_result(at):
    club = at("landed")
    winner, loser = club.status()["battles"][0]
    text = "Vale como historia\nResultado: victoria decisiva\nCayó su estandarte."
    mails = club.reply(club.last(winner), text)
    assert "cuenta para el turno 1" in only(mails, winner).text
    relay = to(mails, loser)[0]
    assert "Cayó su estandarte." in relay.text
    assert f"victoria decisiva de {winner}" in only(club.reply(relay, "Confirmo"), loser).text


def test_a_yes_confirms_a_result_only_in_reply_to_the_question(at):
    club = at("landed")
    winner, loser = club.status()["battles"][0]
    sheet = club.last(loser)
    question = only(club.reply(club.last(winner), "Resultado: empate"), loser)
    assert "Todavía no lo he hecho: 1. «Resultado" in only(club.reply(sheet, "sí"), loser).text
    assert loser in club.status()["waiting_on"]
    assert "Apuntado: - Resultado: empate" in only(club.reply(question, "sí"), loser).text


def test_a_pick_reaches_the_others_in_their_next_mail_and_the_master_hears_of_it_in_his_digest(at):
    club = at("events")
    (first,) = club.status()["waiting_on"]
    mails = club.reply(club.last(first), "Evento: Exploradores")
    (second,) = club.status()["waiting_on"]
    assert {mail.seat for mail in mails if "Exploradores" in mail.text} == {first, second}
    for seat in set(PLAYERS) - {first, second}:
        assert f"{first} elige Exploradores" in club.next_mail(seat).text
    assert not to(mails, "master")
    assert "Exploradores" in to(club.say("master", "Resuelve"), "master")[-1].text


def test_a_repeated_resolve_does_not_run_the_next_phase(at):
    club = at("events")
    digest = club.last("master")
    club.reply(digest, "Resuelve")
    club.reply(digest, "Resuelve")
    assert club.status()["phase"] == "challenges"


def test_reopening_a_phase_of_picks_lets_players_pick_again(at):
    club = at("events")
    (first,) = club.status()["waiting_on"]
    club.write(first, "Evento: Exploradores")
    club.say("master", "Resuelve")
    assert "CORRECCIÓN" in only(confirmed(club, "Reabre turno"), first).subject
    assert (club.status()["phase"], club.status()["waiting_on"]) == ("events", [first])


@pytest.mark.slow
def test_a_phase_taken_back_gives_the_same_dice_and_keeps_later_stories(at):
    club = at("conquest")
    club.write("Caos", "Incursión (2)")
    club.say("master", "Resuelve")
    crowns = player(club, "Caos")["crowns"]
    assert crowns >= 40
    club.write("Caos", STORY)
    confirmed(club, "Deshaz turno")
    assert (club.status()["phase"], player(club, "Caos")["crowns"]) == ("conquest", 0)
    club.write("master", "Publica")
    assert player(club, "Caos")["crowns"] == crowns
    assert run_until(club, "events", turn=2).status()["waiting_on"] == ["Caos"]


@pytest.mark.slow
def test_purchases_close_half_an_hour_after_the_last_list(at):
    club = at("conquest")
    # By day, since no wait ends at night.
    club.tick(hours=12)
    for seat in PLAYERS:
        club.write(seat, "Incursión (2)")
    assert club.deadline == club.now + timedelta(minutes=30)


@pytest.mark.slow
@pytest.mark.parametrize("line", ["Suma 50 Coronas a Caos", "D5 es de Caos", "D5 es pantano"])
def test_the_games_own_overrides_can_be_undone(at, line):
    club = at("battles")
    before = club.status()
    club.write("master", line)
    assert club.status() != before
    club.write("master", "Deshaz")
    assert club.status() == before


@pytest.mark.slow
@pytest.mark.parametrize("line", ["Salta a {}", "Por {}: Evento: Exploradores", "Expulsa a {}"])
def test_an_override_that_passed_the_pick_on_can_be_undone(at, line):
    club = at("events")
    before = club.status()
    club.write("master", line.format(*before["waiting_on"]))
    assert club.status()["waiting_on"] != before["waiting_on"]
    club.write("master", "Deshaz")
    assert club.status() == before


def test_a_mail_that_fails_does_not_show_a_deputy_the_crowns_that_it_unsealed(at):
    club = at("events")
    club.say(
        "master", "Suplente Enanos\nSuma 50 Coronas a Caos\nSuma 50 Coronas a Enanos\nResuelve"
    )
    club.say("master", "Empareja Caos con Enanos")
    answers = set()
    for crowns in (0, 50):
        club.say("Caos", f"Coronas {crowns}")
        probe = "Incomparecencia de Caos\nResta 30 Coronas a Caos\nReanuda"
        answers.add(only(club.say("Enanos", probe), "Enanos").text)
    assert len(answers) == 1


@pytest.mark.slow
def test_everybody_hears_that_a_correction_is_over_though_it_brings_him_no_news(at):
    club = at("events")
    club.say("master", "Suma 50 Coronas a Caos\nResuelve")
    for text in ("Resuelve", "Resuelve", "Deshaz turno", "Confirmo"):
        club.say("master", text)
    mails = club.say("master", "Publica")
    assert all("ya está publicada" in only(mails, seat).text for seat in PLAYERS)


def test_the_game_has_no_review(at):
    assert "no tiene revisión" in at("events").write("master", "Revisión: sí").text


def test_after_a_long_outage_one_wait_ends_and_the_next_has_time(at):
    club = at("events")
    club.tick(days=45)
    assert club.status()["turn"] == 1
    assert club.deadline > club.now + timedelta(hours=6)


@pytest.mark.slow
def test_a_pause_moves_the_wait(at):
    club = at("battles")
    before = club.deadline
    club.write("master", "Pausa")
    club.tick(days=9, hours=23)
    club.write("master", "Reanuda")
    assert club.deadline == before + timedelta(days=10)


@pytest.mark.slow
def test_a_pause_gives_every_battle_its_days_back_while_one_report_awaits_its_rival(at):
    club = at("battles")
    before = club.deadline
    (first, _), (other, _) = club.status()["battles"]
    club.write(first, "Resultado: empate")
    club.write("master", "Pausa")
    club.tick(days=9, hours=23)
    club.write("master", "Reanuda")
    club.pass_deadline()
    assert other in club.status()["waiting_on"]
    assert club.deadline == before + timedelta(days=10)


@pytest.mark.slow
def test_a_timely_story_that_is_confirmed_after_the_events_is_not_passed_over_in_silence(at):
    club = at("landed")
    for seat in PLAYERS[1:]:
        club.write(seat, STORY)
    (question,) = club.deliver(letter("enanos@example.org", STORY))
    run_until(club, "challenges")
    mails = club.reply(question, "Sí")
    assert "ese turno sigue sin ti" in only(mails, "Enanos").text
    assert "Reabre turno" in offered(club.last("master"))
    confirmed(club, "Reabre turno")
    assert has_turn(club, "Enanos")
    assert "Enanos" in club.look(lambda match: match.view(None).queue)


def left_out(folder):
    club = Club(folder, now=datetime(2026, 12, 1, 10, tzinfo=UTC))
    club.open("thule", PLAYERS)
    for seat in PLAYERS[:3]:
        club.write(seat, STORY)
    while not club.status()["battles"]:
        club.pass_deadline()
    assert "Lagartos" not in club.status()["players"]
    return club


@pytest.mark.slow
def test_the_master_is_asked_about_the_story_of_a_player_whom_the_draw_left_out(played):
    club = played(left_out)
    mails = club.reply(club.last("Lagartos"), STORY)
    assert "decidirá si puedes entrar" in only(mails, "Lagartos").text
    assert "Admite historia de Lagartos" in to(mails, "master")[-1].text


@pytest.mark.slow
def test_a_player_whom_the_draw_left_out_plays_once_his_story_is_admitted(played):
    club = played(left_out)
    club.write("master", "Admite historia de Lagartos")
    assert "1500 puntos" in club.last("Lagartos").text
    assert "cuenta para el turno 1" in club.write("Lagartos", STORY).text
    assert run_until(club, "events").status()["waiting_on"] == ["Lagartos"]
    assert len(player(club, "Lagartos")["hexes"]) == 4


@pytest.mark.slow
def test_reopening_a_phase_keeps_the_masters_other_changes(at):
    club = at("events")
    club.write("master", "Suma 50 Coronas a Caos\nD5 es de Caos")
    club.say("master", "Resuelve")
    confirmed(club, "Reabre turno")
    assert (club.status()["phase"], player(club, "Caos")["crowns"]) == ("events", 50)
    assert "D5" in player(club, "Caos")["hexes"]


@pytest.mark.slow
def test_purchases_sent_while_others_fight_are_in_the_report_and_are_made(at):
    club = at("battles")
    winner, loser = club.status()["battles"][0]
    club.write(winner, "Resultado: victoria marginal")
    club.write(loser, "Confirmo")
    claim = next(line for line in offered(club.write(winner, "Estado")) if "Reclamar" in line)
    assert "Atención" not in club.write(winner, claim).subject
    mails = to(run_until(club, "conquest").mails, winner)
    report = next(mail for mail in mails if "Informe del turno 1" in mail.subject)
    assert claim.removeprefix("Añade ") in report.text
    club.pass_deadline()
    assert claim.split()[-1] in player(club, winner)["hexes"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "ending", "told"),
    [(6, 0, "gana la batalla final"), (5, 1, "nadie lo encuentra"), (3, 2, "encuentra el tesoro")],
)
def test_a_campaign_played_by_tapping_and_ticked_daily_keeps_its_calendar(
    tmp_path, players, ending, told
):
    seats, rng = SEATS[:players], random.Random(players)
    club = Club(tmp_path, now=datetime(2026, 12, 1, 21, 1, tzinfo=UTC))
    club.open("thule", seats)
    for seat in seats:
        club.write(seat, STORY)
    while club.status()["phase"] != "finale":
        today = club.now.astimezone(MADRID)
        if today.day == 1 and today.year == 2027:
            assert (club.status()["turn"], club.status()["phase"]) == (today.month, "events")
        for seat in seats if today.day == 20 else ():
            club.write(seat, STORY)
        for seat in club.status()["waiting_on"]:
            lines = offered(club.last(seat))
            if lines and rng.random() < 0.5:
                line = rng.choice(lines)
                receipt = club.write(seat, line)
                # A button is refused only if somebody has picked since it was sent.
                overtaken = re.search("Desde mi último correo.*(elige|desafía)", receipt.text)
                assert "Atención" not in receipt.subject or overtaken, line
        club.tick(club.now.replace(minute=1, second=0) + timedelta(days=1))
    assert club.now < datetime(2027, 7, 2, tzinfo=UTC)
    endings = [line for line in offered(club.last("master")) if line.startswith("Batalla final")]
    mails = club.reply(club.last("master"), endings[ending])
    assert club.status()["phase"] == "over"
    assert any(told in mail.text for mail in mails)


@pytest.mark.slow
def test_a_repeated_skip_does_not_reach_into_the_next_phase(at):
    club = at("events")
    while club.status()["phase"] == "events":
        asked, (picker,) = club.last("master"), club.status()["waiting_on"]
        club.reply(asked, f"Salta a {picker}")
    before = club.status()
    assert "la partida ha avanzado" in only(club.reply(asked, f"Salta a {picker}"), "master").text
    assert club.status() == before
