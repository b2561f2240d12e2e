"""The mailbox fails, or hides mail."""

import socket
from datetime import timedelta

import pytest

from pbem.mail.errors import Unavailable
from pbem.store.tables import Fate
from tests.faults.site import DAY, HOUR, MINUTE, MONEY, OPERATOR, SOLAR, words
from tests.support.dovecot import needs_dovecot
from tests.support.process import wait_until


@pytest.mark.slow
@needs_dovecot
def test_a_deadline_waits_while_imap_is_down_and_then_counts_what_came_in_time(make_site):
    site = make_site(imap=True)
    site.clock.set(site.club.deadline - MINUTE)
    order = site.append(site.letter("Lobos", SOLAR))
    site.imap.stop()
    site.clock.move(hours=5)
    with pytest.raises(Unavailable):
        site.tick()
    with site.serving() as server:
        site.settle(server)
        assert site.resolved() == []
        site.imap.start()
        site.wait_for_turn(2)
    assert "Apuntado" in site.answer(order).text
    assert [move["order"]["kind"] for move in site.orders_of("Lobos")][-1] == "Explore"
    assert site.resolved() == [1]


@pytest.mark.slow
def test_a_dropped_connection_is_made_again_and_loses_nothing(make_site, monkeypatch):
    site, sockets, connect = make_site(imap=True), [], socket.create_connection

    def remember(address, *options, **more):
        sockets.append(connect(address, *options, **more))
        return sockets[-1]

    with monkeypatch.context() as patch:
        patch.setattr(socket, "create_connection", remember)
        with site.serving():
            site.answer(site.append(site.letter("Lobos", SOLAR)))
            dropped = [each for each in sockets if each.fileno() >= 0]
            for each in dropped:
                each.shutdown(socket.SHUT_RDWR)
            site.answer(site.append(site.letter("Lobos", f"Añade {MONEY}")))
    assert len(dropped) == 2, "one to the mailbox and one to the SMTP server"
    assert site.club.plan("Lobos") == [SOLAR, MONEY]
    assert len(site.sink.mails) == 2


@pytest.mark.slow
@needs_dovecot
def test_a_new_uidvalidity_repeats_no_mail_and_skips_none(make_site):
    site = make_site(imap=True)
    first = site.append(site.letter("Lobos", f"Añade {MONEY}"))
    site.tick()
    second = site.append(site.letter("Lobos", f"Añade {SOLAR}"))
    site.imap.change_uidvalidity()
    site.tick()
    assert site.club.plan("Lobos") == [MONEY, SOLAR]
    assert [len(site.answers(raw)) for raw in (first, second)] == [1, 1]
    assert [row.fate for row in site.club.inbox()].count(Fate.IGNORED) == 1


def test_orders_in_spam_count_in_their_place_before_the_deadline(make_site):
    site = make_site(imap=True)
    deadline = site.club.deadline
    site.clock.set(deadline - HOUR)
    with site.serving() as server:
        site.answer(site.append(site.letter("Lobos", MONEY)))
        site.clock.set(deadline - MINUTE)
        spam = site.append(site.letter("Lobos", SOLAR), "Junk")
        site.clock.set(deadline + timedelta(seconds=1))
        server.wake()
        site.wait_for_turn(2)
    assert "Apuntado" in site.answer(spam).text
    assert site.orders_of("Lobos")[-1]["order"]["kind"] == "Explore"


@pytest.mark.slow
def test_after_a_weeks_outage_one_turn_resolves_with_the_mail_that_was_in_time(make_site):
    site = make_site(imap=True)
    deadline = site.club.deadline
    site.clock.set(deadline - MINUTE)
    in_time = site.append(site.letter("Lobos", SOLAR))
    site.clock.set(deadline + MINUTE)
    late = site.append(site.letter("Toros", SOLAR))
    site.clock.set(deadline + 8 * DAY)
    with site.serving():
        site.wait_for_turn(2)
        assert "Llega tarde" in words(site.answer(late))
    assert "Apuntado" in site.answer(in_time).text
    assert site.resolved() == [1]
    assert site.club.deadline - site.clock() > 6 * DAY
    assert not [mail for mail in site.sink.mails if "Recordatorio" in mail.message["Subject"]]


def test_stored_mail_is_moved_to_its_folder_and_not_read_again(make_site):
    site = make_site(imap=True, imap__move_to="hecho")
    site.append(site.letter("Lobos", SOLAR))
    site.append(site.letter("Toros", SOLAR), "Junk")
    site.tick()
    site.tick()
    with site.imap.client() as client:
        counts = [client.select_folder(name)[b"EXISTS"] for name in ("INBOX", "Junk", "hecho")]
    assert counts == [0, 0, 2]
    assert len(site.sink.mails) == 2


@pytest.mark.slow
@needs_dovecot
def test_a_lasting_failure_is_told_once_and_again_only_if_it_comes_back(make_site):
    site = make_site(imap=True)

    def fail_for(*minutes):
        site.imap.stop()
        told = []
        for each in minutes:
            site.clock.move(minutes=each)
            with pytest.raises(Unavailable):
                site.tick()
            told.append(len(site.mail_to(OPERATOR)))
        site.imap.start()
        site.tick()
        assert not site.failing()
        return told

    assert fail_for(0, 14, 2, 60) == [0, 0, 1, 1]
    assert fail_for(60, 16) == [1, 2]
    assert "no connection to the IMAP server" in words(site.mail_to(OPERATOR)[0])


def test_with_no_operator_the_master_is_told_of_a_refused_login(make_site, monkeypatch):
    site = make_site(imap=True, operator="", alert_minutes=0)
    monkeypatch.setenv("PBEM_IMAP_PASSWORD", "wr0ng-one")
    with site.serving():
        (alert,) = wait_until(lambda: site.sink.mails)
    assert alert.recipient == "master@example.org"
    assert "refused the login" in words(alert)
    assert b"wr0ng-one" not in alert.raw
