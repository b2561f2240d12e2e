"""An older mail never undoes a newer one, by whatever way it comes late."""

from datetime import timedelta
from email.utils import format_datetime

import pytest

from pbem.server import agenda, arrivals
from tests.support.table import only, reply_to

SOLAR, MONEY = "Explorar Solar", "Producción Dinero"
HOUR = timedelta(hours=1)


def dated(club, seat, text, when):
    return reply_to(club.last(seat), text, headers={"Date": format_datetime(when)})


def moved_in(club, seat, older, newer):
    """The older keeps the time at which the mailbox first got it."""
    first, arrived = reply_to(club.last(seat), older), club.now + HOUR
    club.tick(hours=2)
    club.write(seat, newer)
    arrivals.store_mail(club.home, first, arrived)
    agenda.do_all(club.home, club.now)
    return club.collect()


def held_up(club, seat, older, newer):
    """Only its date shows that it is the older."""
    first = dated(club, seat, older, club.now + HOUR)
    club.tick(hours=2)
    club.deliver(dated(club, seat, newer, club.now))
    return club.deliver(first)


def after_the_console(club, seat, older, newer):
    first = dated(club, seat, older, club.now + HOUR)
    club.tick(hours=2)
    club.say(seat, newer)
    return club.deliver(first)


WAYS = pytest.mark.parametrize("way", [moved_in, held_up, after_the_console])


@WAYS
def test_newer_orders_stand_and_the_older_wait_for_a_yes(astartes, way):
    question = only(way(astartes, "Lobos", SOLAR, MONEY), "Lobos")
    assert astartes.plan("Lobos") == [MONEY]
    assert "valen las más recientes" in question.text
    astartes.reply(question, "sí")
    assert astartes.plan("Lobos") == [MONEY, SOLAR]


def test_an_older_cancellation_cancels_nothing(astartes):
    moved_in(astartes, "Lobos", "Anula todo", MONEY)
    assert astartes.plan("Lobos") == [MONEY]


@pytest.mark.parametrize(
    ("older", "newer"),
    [(SOLAR, "Anula todo"), (SOLAR, "Anula 1"), (f"Cada turno: {MONEY}", "Cada turno: nada")],
)
def test_a_cancellation_stops_the_older_mail_that_it_came_before(astartes, older, newer):
    question = only(moved_in(astartes, "Lobos", older, newer), "Lobos")
    assert astartes.plan("Lobos") == []
    assert "valen las más recientes" in question.text


def test_an_older_ready_does_not_undo_a_wait_but_its_orders_count(astartes):
    moved_in(astartes, "Lobos", f"{SOLAR}\nListo", "Espera")
    assert astartes.plan("Lobos") == [SOLAR]
    assert astartes.look(lambda match: match.seat("Lobos").ready) is False


def test_an_older_absence_does_not_undo_a_return(astartes):
    held_up(astartes, "Lobos", "Ausente hasta el 20 de marzo", "He vuelto")
    assert not astartes.look(lambda match: match.is_absent("Lobos"))


@WAYS
def test_a_masters_older_command_does_not_undo_his_newer(astartes, way):
    (answer,) = way(astartes, "master", "Regla last_turn: 20", "Regla last_turn: 15")
    assert astartes.look(lambda match: match.rules.settings.last_turn) == 15
    assert "más reciente" in answer.text


def test_the_master_is_not_offered_late_orders_that_newer_ones_had_replaced(astartes):
    first = dated(astartes, "Lobos", SOLAR, astartes.now + HOUR)
    astartes.tick(hours=2)
    astartes.deliver(dated(astartes, "Lobos", MONEY, astartes.now))
    astartes.pass_deadline()
    astartes.deliver(first)
    assert not astartes.look(lambda match: match.is_late("Lobos"))


@pytest.mark.parametrize("date", ["Thu, 1 Jan 1970 00:00:00 +0000", "ayer", "1 Jan 0001 0:0 +2359"])
def test_an_answer_to_the_receipt_is_the_newer_whatever_its_date_says(astartes, date):
    astartes.deliver(dated(astartes, "Lobos", MONEY, astartes.now))
    raw = f"Date: {date}\r\n".encode() + reply_to(astartes.last("Lobos"), SOLAR)
    astartes.deliver(raw)
    assert astartes.plan("Lobos") == [SOLAR]
