"""No seat, master or match makes the server send more than its share of mail."""

from dataclasses import replace

import pytest

from pbem.referee.server_settings import Limits
from pbem.store.tables import Fate
from tests.support.table import Club, crusade, only, reply_to, to

SOLAR = "Explorar Solar"
TIGHT = {
    "notices_per_day": 2,
    "rulings_per_day": 3,
    "match_notices_per_day": 5,
    "invitations_per_day": 3,
}


@pytest.fixture
def tight(astartes):
    """With low limits, on a day in which nobody has written yet."""
    server = replace(astartes.home.server_settings, limits=Limits(**TIGHT))
    astartes.home = replace(astartes.home, server_settings=server)
    astartes.tick(days=1, minutes=1)
    return astartes


def send(club, seat, *texts):
    return [mail for text in texts for mail in club.reply(club.last(seat), text)]


def outsiders(mails):
    return {mail.recipient for mail in mails if mail.recipient.endswith("@example.com")}


@pytest.mark.slow
def test_one_mail_cannot_have_the_server_write_to_hundreds_of_addresses(astartes):
    flood = "\n".join(f"Nueva dirección n{number}@example.com" for number in range(400))
    mails = send(astartes, "Lobos", flood)
    assert len(outsiders(mails)) == 5
    assert "todas las direcciones que admito" in only(mails, "Lobos", answers=True).text
    assert not outsiders(send(astartes, "Lobos", "Nueva dirección otra@example.com"))
    astartes.tick(days=1)
    assert "otra@example.com" in outsiders(
        send(astartes, "Lobos", "Nueva dirección otra@example.com")
    )


@pytest.mark.slow
def test_alternating_ready_and_wait_stops_writing_to_the_others(tight):
    for seat in ("Cuervos", "Toros"):
        tight.say(seat, "Correo: todo\nListo")
    mails = send(tight, "Lobos", *["Listo", "Espera"] * 8, f"{SOLAR}\nListo")
    assert len(to(mails, "Cuervos")) == 2
    assert len(to(mails, "Lobos")) == 17
    assert sum("muchos avisos" in mail.text for mail in to(mails, "Lobos")) == 1
    assert tight.plan("Lobos") == [SOLAR]
    # The early close is put off with its notice, and never comes unannounced.
    assert not tight.tick(hours=2)
    assert to(tight.tick(hours=1), "Cuervos")
    assert tight.status()["turn"] == 1
    tight.tick(minutes=31)
    assert tight.status()["turn"] == 2


@pytest.mark.slow
def test_news_that_was_put_off_goes_in_one_mail_and_another_seats_goes_at_once(tight):
    offers = [f"Ofrezco a Cuervos {amount}$" for amount in (1, 2, 1, 2, 3)]
    assert len(to(send(tight, "Lobos", *offers), "Cuervos")) == 2
    assert to(send(tight, "Toros", "Ofrezco a Lobos 1$"), "Lobos")
    assert "3$" in only(tight.tick(hours=3), "Cuervos").text


@pytest.mark.slow
def test_a_master_cannot_write_to_the_table_without_end(tight):
    mails = send(tight, "master", *["Pausa", "Reanuda"] * 3)
    assert len(to(mails, "Lobos")) == 3
    assert "todos los cambios" in mails[-1].text
    assert to(tight.say("master", "Reanuda"), "Lobos"), "the host is not bound"


@pytest.mark.slow
def test_a_new_turn_renews_a_masters_allowance_but_not_the_matchs(tight):
    mails = send(tight, "master", *["Resuelve"] * 7)
    assert tight.status()["turn"] == 6
    assert "todos los cambios" in mails[-1].text


@pytest.mark.parametrize(
    "line", ["Invita a Oso{0} n{0}@example.com", "Sustituye a Toros por n{0}@example.com"]
)
def test_a_mail_with_too_many_invitations_sends_none(tight, line):
    (receipt,) = send(tight, "master", "\n".join(line.format(letter) for letter in "abcd"))
    assert "todas las invitaciones" in receipt.text


@pytest.mark.slow
def test_a_masters_invitations_are_counted_over_all_his_matches(tight):
    send(tight, "master", "Invita a Osos osos@example.com\nInvita a Gatos gatos@example.com")
    tight.open("astartes", ["Ana"], name="otra")
    mails = send(tight, "master", "Invita a Uno uno@example.com", "Invita a Dos dos@example.com")
    assert outsiders(mails) == {"uno@example.com"}


@pytest.mark.slow
def test_each_answer_to_a_mail_counts_against_the_hours_mail(tmp_path):
    club = crusade(Club(tmp_path, limits={"mails_per_hour": 4}))
    for _ in range(3):
        club.say("master", "Resuelve")
    assert len(send(club, "Lobos", "Informe 1\nInforme 2\nInforme 3")) == 3
    (told,) = club.deliver(reply_to(club.last("Lobos"), "Informe 1"), may_fail=True)
    assert "correos en una hora" in told.text
    assert club.inbox()[-1].fate == Fate.ASIDE
