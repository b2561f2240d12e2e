"""A mail or a match makes pbem itself raise."""

import logging

import pytest

from pbem.referee import failures, pipeline
from pbem.referee.clock import closing
from pbem.referee.identify import confirmation
from pbem.resources import UserError
from pbem.server import agenda, arrivals
from pbem.store.tables import Fate, InboxRow
from tests.faults.site import MONEY, OPERATOR, SOLAR, words
from tests.support.table import crusade, letter

PRIVATE = "the dice secret"


def fail(*_):
    raise ValueError(PRIVATE)


def test_a_mail_that_raises_is_undone_and_set_aside_until_it_is_retried(
    make_site, monkeypatch, caplog
):
    site, handle = make_site(), pipeline.handle_submission
    caplog.set_level(logging.INFO, "pbem")

    def handle_and_fail(match, mail):
        handle(match, mail)
        match.session.flush()
        if mail.seat == "Lobos":
            fail()

    bad, good = site.letter("Lobos", SOLAR), site.letter("Toros", SOLAR)
    for raw in (bad, good):
        arrivals.store_mail(site.home, raw, site.clock())
    with monkeypatch.context() as patch:
        patch.setattr(pipeline, "handle_submission", handle_and_fail)
        site.tick()
    assert (site.club.plan("Lobos"), site.club.plan("Toros")) == ([], [SOLAR])
    (apology,), (alert,) = site.answers(bad), site.mail_to(OPERATOR)
    assert "no he aplicado nada" in words(apology)
    aside = site.club.inbox()[-2]
    assert (aside.fate, aside.raw) == (Fate.ASIDE, bad)
    assert f"pbem retry {aside.id}" in words(alert)
    assert "ValueError" in caplog.text
    assert PRIVATE not in caplog.text + alert.text + aside.note
    with site.home.database.transaction() as session:
        failures.requeue(
            session, site.home.server_settings, session.get(InboxRow, aside.id), site.clock()
        )
    site.tick()
    assert site.club.plan("Lobos") == [SOLAR]


def test_forged_mail_that_raises_uses_none_of_the_seats_answers(astartes, monkeypatch):
    report = astartes.last("Lobos")
    monkeypatch.setattr(confirmation, "hold", fail)
    for _ in range(11):
        astartes.deliver(letter("lobos@example.org", SOLAR), may_fail=True)
    assert [mail.recipient for mail in astartes.mails].count(OPERATOR) == 1
    assert astartes.reply(report, "Estoy de vacaciones")


def test_a_match_that_raises_holds_up_no_other_and_is_retried_every_hour(astartes, monkeypatch):
    close = closing.close
    astartes.write("Lobos", MONEY)
    crusade(astartes, name="otra").write("Lobos", MONEY)
    with monkeypatch.context() as patch:
        patch.setattr(
            closing, "close", lambda m, **how: close(m, **how) if m.name == "otra" else fail()
        )
        mails = astartes.pass_deadline() + astartes.tick(hours=2)
    assert astartes.status()["turn"] == 2
    (alert,) = (mail for mail in mails if mail.recipient == OPERATOR)
    assert "cruzada could not move on" in alert.text
    astartes.match = "cruzada"
    assert astartes.status()["turn"] == 1
    astartes.tick(hours=1)
    assert astartes.status()["turn"] == 2


def test_tick_names_a_bug_without_quoting_it_and_still_sends(make_site, monkeypatch):
    site = make_site()
    site.club.write("Lobos", SOLAR)
    monkeypatch.setattr(agenda, "tidy", fail)
    with pytest.raises(UserError, match="refereeing failed: ValueError at") as failure:
        site.tick()
    assert PRIVATE not in str(failure.value)
    assert site.sink.mails
