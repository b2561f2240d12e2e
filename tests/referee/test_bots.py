"""Seats that the server plays, and the autopilot, as their mails go back and forth."""

import pytest

from pbem.resources import UserError
from tests.referee.promises import Watch
from tests.support.table import Club, address_of, crusade, legion, only, to

pytestmark = pytest.mark.slow

BOTS = ["Toros", "Halcones"]


@pytest.fixture
def duel(club):
    """Turn 1 of a person against two bots."""
    club.open("astartes", ["Lobos"], bots=BOTS)
    club.write("Lobos", legion("Lobos"))
    return club


def bots_of(club):
    return club.look(lambda match: (match.referee.bots, sorted(match.state.bots)))


def test_one_newcomer_gets_a_galaxy_and_never_waits_for_its_bots(duel):
    assert "A Toros y Halcones los llevan bots" in to(duel.mails, "Lobos")[0].text
    assert (duel.status()["turn"], duel.status()["waiting_on"]) == (1, ["Lobos"])
    duel.write("Lobos", "Producción\nListo")
    digest = only(duel.tick(minutes=31), "master")
    assert duel.status()["turn"] == 2
    assert "tuve noticias de Lobos." in digest.text
    assert "Toros (bot)" in duel.write("Lobos", "Estado").text.replace(": Toros", "")
    assert "Toros" in duel.write("master", "Estado").text
    duel.say("master", "Termina")
    assert {mail.seat for mail in duel.mails} == {"Lobos", "master"}


def test_bots_alone_do_not_start_the_match(club):
    club.open("astartes", [], bots=BOTS)
    assert club.status()["phase"] == "setup"


def test_the_bots_orders_do_not_stand_for_the_word_of_a_silent_table(duel):
    duel.pass_deadline()
    assert duel.status()["turn"] == 1


def test_the_master_adds_a_bot_to_a_running_match_and_can_undo_it(club):
    crusade(club)
    before = club.look(lambda match: match.state)
    assert "Halcones, un bot" in club.write("master", "añade un bot que se llame Halcones").text
    assert len(club.status()["players"]["Halcones"]["planets"]) == 1
    club.write("master", "Deshaz")
    assert (club.look(lambda match: match.state), bots_of(club)) == (before, ([], []))
    assert not to(club.mails, "Halcones")


def test_a_person_takes_a_bots_seat_even_if_the_turn_is_then_reopened(duel):
    duel.write("master", "Resuelve")
    duel.write("master", f"Sustituye a Toros por {address_of('Toros')}\nAñade bot Cuervos")
    assert to(duel.mails, "Toros")
    duel.say("master", "Reabre turno")
    duel.say("master", "Confirmo")
    assert bots_of(duel) == (["Halcones", "Cuervos"], ["Cuervos", "Halcones"])
    assert (duel.status()["turn"], duel.status()["waiting_on"]) == (1, ["Lobos", "Toros"])
    assert duel.plan("Halcones") == []


def test_a_bot_takes_over_from_a_player_who_drops_out_until_that_is_undone(club):
    crusade(club)
    club.write("Toros", "Producción\nCada turno: Defensa Planeta X")
    mails = club.reply(club.last("master"), "Sustituye a Toros por un bot")
    (note,) = (mail for mail in mails if mail.recipient == address_of("Toros"))
    assert "ha dado el puesto de Toros a un bot" in note.text
    assert club.plan("Toros") == ["Producción"]
    assert (bots_of(club), club.status()["waiting_on"]) == (
        (["Toros"], ["Toros"]),
        ["Cuervos", "Lobos"],
    )
    club.write("master", "Deshaz")
    assert bots_of(club) == ([], [])
    assert club.plan("Toros") == ["Producción", "Cada turno: Defensa Planeta X"]
    assert to(club.say("master", "Resuelve"), "Toros")


@pytest.mark.parametrize("taken_back", ["Reabre turno", "Deshaz turno"])
def test_a_bot_keeps_a_persons_seat_when_the_turn_before_is_taken_back(club, taken_back):
    crusade(club)
    for text in "Resuelve", "Sustituye a Toros por un bot", taken_back, "Confirmo":
        club.write("master", text)
    assert (club.status()["turn"], bots_of(club)) == (1, (["Toros"], ["Toros"]))


def test_a_bot_completes_the_legion_of_a_player_who_never_wrote(club):
    club.open("astartes", ["Lobos", "Toros"])
    club.write("Lobos", legion("Lobos"))
    club.write("master", "Sustituye a Toros por un bot")
    assert (club.status()["turn"], len(club.status()["players"]["Toros"]["planets"])) == (1, 1)


def test_the_autopilot_silences_the_warning_about_a_garrison_that_it_will_raise(club):
    crusade(club)
    assert "rendirá" not in club.write("Lobos", "Piloto automático: sí").text
    assert "Fenrak no rendirá" in club.write("Lobos", "Guarnición (1) Fenrak").text


@pytest.mark.parametrize(
    ("seat", "text"),
    [
        ("Lobos", "Mensaje a Toros: ¿pactamos?"),
        ("master", "Suplente Toros"),
        ("master", "Invita a Toros"),
    ],
)
def test_whoever_takes_a_bot_for_a_person_is_told(duel, seat, text):
    assert "A Toros lo lleva un bot" in duel.write(seat, text).text


@pytest.mark.parametrize(
    ("seat", "question", "answer"),
    [
        ("Lobos", "¿toros es un bot?", "A Toros y Halcones los llevan bots"),
        ("Lobos", "¿qué hace el piloto automático?", "Nunca ataco"),
        ("master", "¿cómo añado un bot?", "Añade bot Osos"),
    ],
)
def test_a_question_about_them_is_answered(duel, seat, question, answer):
    assert answer in duel.write(seat, question).text


def test_a_bot_answers_an_offer_at_once(duel):
    duel.write("Lobos", "Ofrezco a Toros 1$ por 3 Capítulos\nOfrezco a Halcones 3$ por 1 Capítulo")
    deals = duel.look(lambda match: match.state.all_deals())
    assert {each.receiver: each.status for each in deals} == {
        "Toros": "rejected",
        "Halcones": "agreed",
    }


def test_a_game_without_bots_says_so(club):
    with pytest.raises(UserError, match="thule has no bots"):
        club.open("thule", ["Enanos", "Caos"], bots=["Orcos"])
    club.open("thule", ["Enanos", "Caos"])
    assert "no tiene bots" in club.write("master", "Añade bot Orcos").text


def test_a_missed_turn_brings_the_offer_and_any_old_mail_takes_its_answer(club):
    crusade(club)
    old = club.last("Toros")
    club.write("Lobos", "Producción")
    reports = club.pass_deadline()
    assert "Piloto automático: sí" in only(reports, "Toros").text
    assert "Piloto automático" not in only(reports, "Lobos").text
    mails = club.reply(old, "Piloto automático: sí")
    assert "Piloto automático activado" in only(mails, "Toros").text
    assert {mail.seat for mail in mails} == {"Toros"}


def test_a_campaign_survives_an_absence_with_no_help_from_the_host(club, tmp_path):
    crusade(club, bots=["Halcones"], last_turn=6)
    watch = Watch(club, Club(tmp_path / "spare"))
    assert "¿Quieres que juegue por ti" in club.write("Toros", "Ausente hasta el 1 de marzo").text
    assert "Piloto automático activado" in club.write("Toros", "vale").text
    for turn in range(1, 5):
        for seat in "Lobos", "Cuervos":
            club.write(seat, "Producción\nListo")
        mails = club.tick(minutes=31)
        watch.after(None, "", mails)
        assert club.status()["turn"] == turn + 1
        assert "El piloto automático ordenó" in only(mails, "Toros").text
        assert not any("iloto" in mail.text for mail in to(mails, "Lobos"))
    assert club.look(lambda match: match.seat("Toros").missed) == 0
    assert len(club.status()["players"]["Toros"]["planets"]) > 1

    assert "Piloto automático: no" in club.write("Toros", "He vuelto").text
    club.write("Toros", "quita el piloto automático")
    assert "Toros" in club.status()["waiting_on"]
    club.write("Toros", "Producción Capítulos")
    assert "piloto" not in only(club.pass_deadline(), "Toros").text
    watch.check_export()
    club.say("master", "Resuelve")
    assert club.status()["phase"] == "over"
    watch.check_record()
    assert not to(club.mails, "Halcones")
