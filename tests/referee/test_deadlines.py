"""Deadlines, reminders and closing early."""

from datetime import UTC, datetime, timedelta

from tests.support.table import LEGIONS, legion, only, to

SUNDAY = datetime(2027, 1, 10, 21, tzinfo=UTC)


def all_ready(club):
    return [club.reply(club.last(seat), "Listo") for seat in LEGIONS][-1]


def test_turn_one_opens_when_every_legion_is_complete_and_the_master_is_told(astartes):
    assert (astartes.status()["turn"], astartes.status()["phase"]) == (1, "orders")
    assert astartes.status()["deadline"] == "2027-01-10T21:00:00Z"
    assert "Turno 1" in astartes.last("master").subject


def test_set_up_waits_for_the_master_with_weekly_reminders(club):
    club.open("astartes", LEGIONS)
    club.write("Lobos", legion("Lobos"))
    assert club.tick(days=6) == []
    assert {mail.seat for mail in club.tick(days=2)} == {"master", "Cuervos", "Toros"}
    assert club.tick(days=1) == []
    assert club.status()["phase"] == "setup"


def test_the_deadline_resolves_the_turn_and_everybody_gets_one_mail(astartes):
    astartes.write("Lobos", "Producción Dinero")
    astartes.tick(SUNDAY - timedelta(seconds=1))
    assert astartes.status()["turn"] == 1
    mails = astartes.tick(SUNDAY)
    assert sorted(mail.seat for mail in mails) == ["Cuervos", "Lobos", "Toros", "master"]
    assert astartes.status()["deadline"] == "2027-01-17T21:00:00Z"
    digest = only(mails, "master").text
    assert "noticias de Lobos" in digest
    assert "Cuervos y Toros" in digest


def test_only_those_who_sent_nothing_are_reminded_and_only_once(astartes):
    astartes.write("Lobos", "Producción Dinero")
    astartes.write("Toros", "Listo")
    assert astartes.tick(SUNDAY - timedelta(hours=25)) == []
    assert [mail.seat for mail in astartes.tick(SUNDAY - timedelta(hours=23))] == ["Cuervos"]
    assert astartes.tick(hours=1) == []


def test_when_all_are_ready_the_turn_closes_after_half_an_hour(astartes):
    (receipt,) = all_ready(astartes)
    assert "adelanto el cierre" in receipt.text
    astartes.tick(minutes=29)
    assert astartes.status()["turn"] == 1
    astartes.tick(minutes=1)
    assert astartes.status()["turn"] == 2
    assert astartes.status()["waiting_on"] == sorted(LEGIONS)


def test_one_player_can_stop_the_early_close(astartes):
    all_ready(astartes)
    astartes.write("Cuervos", "Espera")
    assert astartes.deadline == SUNDAY


def test_an_absent_player_is_neither_awaited_nor_reminded_and_the_master_is_asked(astartes):
    mails = astartes.reply(astartes.last("Toros"), "Ausente hasta el 20 de enero")
    assert "Pausa hasta el 20 de enero de 2027" in only(mails, "master").text
    assert not to(astartes.tick(SUNDAY - timedelta(hours=2)), "Toros")
    astartes.write("Lobos", "Listo")
    astartes.write("Cuervos", "Listo")
    assert astartes.deadline < SUNDAY


def test_a_turn_in_which_nobody_wrote_waits_48_hours_once(astartes):
    assert to(astartes.tick(SUNDAY), "master")
    assert (astartes.status()["turn"], astartes.deadline) == (1, SUNDAY + timedelta(hours=48))
    astartes.pass_deadline()
    assert astartes.status()["turn"] == 2


def test_after_an_outage_one_turn_resolves_and_the_next_gets_its_full_time(astartes):
    astartes.write("Lobos", "Producción Dinero")
    mails = astartes.tick(days=40)
    assert astartes.status()["turn"] == 2
    assert astartes.deadline >= astartes.now + timedelta(days=7)
    assert len(to(mails, "Cuervos")) == 1


def test_the_digest_names_who_has_missed_two_turns(astartes):
    digests = []
    for _ in range(2):
        astartes.write("Lobos", "Producción Dinero")
        astartes.write("Cuervos", "Listo")
        digests.append(only(astartes.pass_deadline(), "master").text)
    assert "sin jugar" not in digests[0]
    assert "Toros lleva 2 turnos sin jugar" in digests[1]
    assert "Cuervos lleva" not in digests[1]
