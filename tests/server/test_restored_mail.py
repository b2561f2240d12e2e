"""No turn closes over mail whose key a restore has lost."""

from datetime import timedelta

import pytest

from pbem.referee.stored.reply_context import new_key
from pbem.server import arrivals, backups, restoring
from pbem.server.home import open_home
from tests.support.table import letter, only, to

SOLAR, MONEY = "Explorar Solar", "Producción Dinero"

pytestmark = pytest.mark.slow


@pytest.fixture
def restore(astartes, tmp_path):
    """Backs up now. Calling it restores that backup, and reads again the mail that came since."""
    file = backups.write(astartes.home.path, astartes.home.database, tmp_path / "backup.zip")
    read, sent = len(astartes.inbox()), len(astartes.mails)

    def restore():
        since = astartes.inbox()[read:]
        astartes.home.database.close()
        astartes.now += timedelta(minutes=5)
        restoring.restore(file, astartes.home.path, astartes.now, force=True)
        astartes.home, astartes.mails = open_home(astartes.home.path), astartes.mails[:sent]
        for row in since:
            arrivals.store_mail(astartes.home, row.raw, row.arrived)
        return astartes.tick(seconds=1)

    return restore


def correct(club):
    club.write("Lobos", SOLAR)
    club.write("Lobos", MONEY)


def questions(mails):
    return [mail for mail in mails if "confirma que este correo es tuyo" in mail.subject]


def journal_of(club):
    return club.write("Lobos", "Informe 1").text


def test_the_turn_waits_for_a_correction_and_is_resolved_with_it(astartes, restore):
    correct(astartes)
    astartes.pass_deadline()
    report = journal_of(astartes)
    mails = restore()
    assert astartes.status()["turn"] == 1
    assert "falta que Lobos confirme" in only(mails, "Cuervos").text
    astartes.reply(questions(mails)[0], "Confirmo")
    assert astartes.plan("Lobos") == [MONEY]
    astartes.tick(seconds=1)
    assert astartes.status()["turn"] == 2
    assert journal_of(astartes).split("Huella")[1] == report.split("Huella")[1]


def test_a_resolve_that_is_read_again_does_not_close_over_it_but_a_new_one_does(astartes, restore):
    correct(astartes)
    astartes.write("master", "Resuelve")
    mails = restore()
    assert astartes.status()["turn"] == 1
    assert any("repítelo" in mail.text for mail in to(mails, "master"))
    astartes.tick(days=1)
    astartes.write("master", "Resuelve")
    assert astartes.status()["turn"] == 2
    astartes.write("Toros", SOLAR)
    astartes.pass_deadline()
    assert astartes.status()["turn"] == 3


def test_the_wait_is_told_weekly_and_ends_when_the_master_admits_the_orders(astartes, restore):
    correct(astartes)
    astartes.pass_deadline()
    restore()
    assert not astartes.tick(days=6)
    assert "falta que Lobos confirme" in only(astartes.tick(days=1), "master").text
    astartes.write("master", "Admite órdenes de Lobos")
    assert astartes.plan("Lobos") == [MONEY]
    astartes.tick(seconds=1)
    assert astartes.status()["turn"] == 2


def test_every_such_mail_is_asked_about_and_a_no_ends_the_wait(astartes, restore):
    for _ in range(4):
        correct(astartes)
    astartes.pass_deadline()
    asked = questions(restore())
    assert len(asked) == 7
    for question in asked:
        astartes.tick(seconds=1)
        assert astartes.status()["turn"] == 1
        astartes.reply(question, "no")
    astartes.tick(seconds=1)
    assert astartes.status()["turn"] == 2


def test_a_substitutes_orders_are_waited_for_once_the_mail_that_seated_him_is_confirmed(
    astartes, restore
):
    astartes.write("master", "Estado")
    astartes.write("master", "Sustituye a Lobos por nuevo@example.com")
    astartes.write("Lobos", MONEY)
    astartes.write("Toros", SOLAR)
    astartes.pass_deadline()
    (to_master,) = questions(restore())
    (to_substitute,) = questions(astartes.reply(to_master, "Confirmo") + astartes.tick(seconds=1))
    assert (to_substitute.recipient, astartes.status()["turn"]) == ("nuevo@example.com", 1)
    astartes.reply(to_substitute, "Confirmo")
    assert astartes.plan("Lobos") == [MONEY]
    astartes.tick(seconds=1)
    assert astartes.status()["turn"] == 2


def test_a_later_reply_to_a_lost_mail_is_waited_for_too(astartes, restore):
    lost = astartes.write("Lobos", SOLAR)
    restore()
    astartes.tick(days=1)
    astartes.reply(lost, MONEY)
    astartes.pass_deadline()
    assert astartes.status()["turn"] == 1


def test_a_number_in_a_reply_to_a_lost_receipt_is_not_read_against_an_older_one(astartes):
    older = astartes.write("Lobos", f"{SOLAR}\n{MONEY}").message["Message-ID"]
    astartes.write("Lobos", f"{MONEY}\n{SOLAR}")
    lost = f"<{new_key()}@example.org>"
    headers = {"In-Reply-To": lost, "References": f"{older} {lost}"}
    astartes.deliver(letter("lobos@example.org", "Anula 1", headers=headers))
    assert astartes.plan("Lobos") == [SOLAR]


@pytest.mark.parametrize("restored", [False, True])
def test_a_made_up_key_holds_up_nothing_unless_a_restore_is_recent(astartes, restore, restored):
    if restored:
        restore()
        astartes.say("master", "Prórroga 20 días")
        astartes.tick(days=15)
    astartes.say("Toros", SOLAR)
    astartes.deliver(letter("lobos@example.org", SOLAR, subject=new_key()))
    astartes.pass_deadline()
    assert astartes.status()["turn"] == 2
