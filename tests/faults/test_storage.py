"""The disk fills up, the database is locked, and old mail is pruned."""

import random
import resource
import smtplib
import sqlite3
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager

import pytest

from pbem.server import arrivals, layout
from pbem.store import database
from pbem.store.tables import Delivery, Fate
from tests.faults.site import MINUTE, MONEY, OPERATOR, SOLAR, words
from tests.support.process import wait_until
from tests.support.table import crusade, letter, reply_to

# A limit on the size of files, below that of one page, fails every write to the database.
NO_ROOM = 4096


@contextmanager
def locked(site):
    with closing(sqlite3.connect(site.path / layout.DATABASE, isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        yield


@contextmanager
def disk_full(process):
    before = resource.prlimit(process.pid, resource.RLIMIT_FSIZE)
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, (NO_ROOM, before[1]))
    yield
    resource.prlimit(process.pid, resource.RLIMIT_FSIZE, before)


def turned_away(site, raw):
    with pytest.raises(smtplib.SMTPDataError) as refusal:
        site.send(raw)
    return refusal.value.smtp_code == 451


@pytest.mark.slow
def test_on_a_full_disk_mail_waits_where_it_is_and_the_operator_is_told(make_site):
    site = make_site(imap=True, listen=True, alert_minutes=0)
    direct, polled = site.letter("Lobos", SOLAR), site.letter("Toros", SOLAR)
    with site.pbem.serving() as server:
        with disk_full(server.process):
            assert turned_away(site, direct)
            site.append(polled)
            wait_until(lambda: "polling" in site.failing() and site.mail_to(OPERATOR))
        site.answer(site.send(direct))
        site.answer(polled)
        wait_until(lambda: not site.failing())
    assert site.club.plan("Lobos") == site.club.plan("Toros") == [SOLAR]
    assert len(site.answers(direct) + site.answers(polled)) == 2
    assert "free" in words(site.mail_to(OPERATOR)[0])


@pytest.mark.slow
def test_a_mail_larger_than_the_room_left_is_put_off_and_can_be_dropped(make_site):
    site = make_site()
    film = [("a.mp4", "video/mp4", random.Random(0).randbytes(3_000_000))]
    story = reply_to(site.club.last("Lobos"), "Historia: No cabe.", files=film)
    crusade(site.club, name="otra")
    order = site.letter("Toros", SOLAR)
    for raw in (story, order):
        arrivals.store_mail(site.home, raw, site.clock())
    number = site.inbox()[0].id
    site.home.database.close()
    site.pbem.limits[resource.RLIMIT_FSIZE] = 2_500_000
    site.pbem.run("tick")
    assert site.answers(order) and not site.answers(story)
    site.pbem.run("retry", "--drop", str(number))
    assert not site.inbox()


@pytest.mark.slow
def test_on_a_full_disk_deliver_asks_for_a_retry_and_no_mail_goes_out_unrecorded(make_site):
    site = make_site()
    site.club.say("master", "Resuelve")
    order = site.letter("Lobos", SOLAR)
    site.pbem.limits[resource.RLIMIT_FSIZE] = NO_ROOM
    assert "not stored" in site.pbem.run("deliver", stdin=order, code=75).stderr
    assert "the database failed" in site.pbem.run("tick", code=1).stderr
    assert not site.sink.mails
    site.pbem.limits.clear()
    site.pbem.run("deliver", stdin=order)
    assert len(site.answers(order)) == 1


def test_a_locked_database_turns_mail_away_tells_the_operator_and_recovers(make_site, monkeypatch):
    monkeypatch.setattr(database, "BUSY_SECONDS", 0.2)
    site = make_site(listen=True)
    order = site.letter("Lobos", SOLAR)
    with site.serving():
        with locked(site):
            assert turned_away(site, order)
            wait_until(lambda: "refereeing" in site.failing())
            site.clock.move(minutes=16)
            (alert,) = wait_until(lambda: site.mail_to(OPERATOR))
        site.answer(site.send(order))
    assert "close the program that keeps it locked" in words(alert)
    assert site.club.plan("Lobos") == [SOLAR]


@pytest.mark.slow
def test_a_deadline_waits_for_the_retry_of_a_mail_that_was_turned_away(make_site, monkeypatch):
    site = make_site(listen=True)
    deadline, order = site.club.deadline, site.letter("Lobos", SOLAR)
    site.club.say("Toros", MONEY)
    site.clock.set(deadline - 2 * MINUTE)

    def no_room(*_, **__):
        raise OSError("No space left on device")

    with site.serving() as server:
        with monkeypatch.context() as patch:
            patch.setattr(arrivals, "store_mail", no_room)
            assert turned_away(site, order)
        site.clock.set(deadline + MINUTE)
        server.wake()
        wait_until(lambda: site.club.deadline != deadline)
        assert "Apuntado" in site.answer(site.send(order)).text
        site.clock.set(site.club.deadline - MINUTE / 2)
        site.settle(server)
        site.clock.move(minutes=1)
        site.wait_for_turn(2)
    assert site.orders_of("Lobos")[-1]["order"]["kind"] == "Explore"


@pytest.mark.slow
def test_a_deadline_waits_for_an_earlier_mail_that_is_still_being_stored(make_site, monkeypatch):
    site = make_site(listen=True)
    site.club.say("Toros", MONEY)
    site.clock.set(site.club.deadline - MINUTE)
    store, storing = arrivals.store_mail, threading.Event()

    def slowly(*arguments, **options):
        site.clock.move(minutes=2)
        storing.set()
        time.sleep(0.5)
        store(*arguments, **options)

    monkeypatch.setattr(arrivals, "store_mail", slowly)
    with site.serving() as server, ThreadPoolExecutor(1) as pool:
        site.settle(server)
        order = pool.submit(site.send, site.letter("Lobos", SOLAR))
        storing.wait(30)
        server.wake()
        site.tick()
        site.wait_for_turn(2)
    assert "Llega tarde" not in words(site.answer(order.result()))


def test_pruning_forgets_old_mail_and_still_knows_a_replay(make_site):
    site = make_site(keep_days=2)
    order = site.letter("Lobos", SOLAR)
    site.club.now = site.clock()
    site.club.deliver(order)
    site.club.deliver(letter("lobos@example.org", "Producción"))
    site.club.write("Lobos", MONEY)
    site.tick()
    site.clock.move(days=3)
    arrivals.store_mail(site.home, recent := site.letter("Toros", SOLAR), site.clock())
    site.tick()
    assert [row.raw for row in site.club.inbox() if row.raw] == [recent]
    assert Fate.HELD not in {row.fate for row in site.club.inbox()}
    assert len(site.outbox(Delivery.SENT)) == 1
    arrivals.store_mail(site.home, order, site.clock())
    site.tick()
    assert site.club.plan("Lobos") == [MONEY]
    assert len(site.answers(order)) == 1


def test_a_reply_to_a_pruned_mail_counts_and_unsent_mail_is_never_pruned(make_site):
    site = make_site(keep_days=1)
    site.sink.refuse["toros@example.org"] = "450 4.2.0 Later"
    site.club.now = site.clock()
    site.club.write("Toros", SOLAR)
    site.club.write("Lobos", SOLAR)
    site.tick()
    site.clock.move(days=2)
    site.tick()
    assert [row.seat for row in site.outbox() + site.outbox(Delivery.SENT)] == ["Toros"]
    arrivals.store_mail(site.home, order := site.letter("Lobos", MONEY), site.clock())
    site.tick()
    assert site.club.plan("Lobos") == [MONEY]
    assert site.answers(order)
