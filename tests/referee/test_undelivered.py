"""Who is told of a mail that bounced, and of a turn that was missed for it."""

import pytest

from tests.support.submission_servers import report
from tests.support.table import only

CLOSED = "Lobos no ha jugado, y no pude entregarle el correo"


def bounce(club, mail):
    return club.deliver(report(mail.raw, mail.recipient, "550 5.1.1 User unknown"))


def plain(mail):
    return mail.text.replace("*", "")


def lose_report(club):
    return bounce(club, only(club.say("master", "Resuelve"), "Lobos"))


def test_the_master_hears_once_of_an_invitation_that_bounced(astartes):
    invitation = only(astartes.say("master", "Sustituye a Lobos por otro@example.org"), "Lobos")
    (warning,) = bounce(astartes, invitation)
    assert warning.seat == "master"
    assert "Lobos no tiene su invitación" in warning.subject
    assert "otro@example.org" in warning.text
    assert bounce(astartes, invitation) == []


def test_a_bounced_receipt_is_not_taken_for_the_report_that_it_follows(astartes):
    astartes.say("master", "Resuelve")
    assert bounce(astartes, astartes.write("Lobos", "Órdenes")) == []


def test_a_turn_missed_for_want_of_its_report_is_told_and_can_be_reopened(astartes):
    lose_report(astartes)
    assert not any(CLOSED in plain(mail) for mail in astartes.pass_deadline()), "only put off"
    turn, mails = astartes.status()["turn"], astartes.pass_deadline()
    assert [mail.seat for mail in mails if CLOSED in plain(mail)] == ["master"]
    astartes.reply(only(mails, "master"), "Reabre turno")
    astartes.say("master", "Sí")
    assert astartes.status()["turn"] == turn


@pytest.mark.slow
@pytest.mark.parametrize("review", [False, True])
def test_the_master_is_told_too_when_he_closes_the_turn_himself(astartes, review):
    lose_report(astartes)
    if review:
        astartes.say("master", "Revisión sí")
    mails = astartes.reply(astartes.last("master"), "Resuelve")
    assert astartes.look(lambda match: match.referee.review is not None) == review
    assert [mail.seat for mail in mails if CLOSED in plain(mail)] == ["master"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("seat", "text"),
    [("Lobos", "Explorar Solar"), ("master", "Sustituye a Lobos por otro@example.org")],
)
def test_nothing_is_said_at_the_close_of_one_who_played_or_was_reached_since(astartes, seat, text):
    lose_report(astartes)
    astartes.say(seat, text)
    assert not any("no pude entregar" in mail.text for mail in astartes.say("master", "Resuelve"))
