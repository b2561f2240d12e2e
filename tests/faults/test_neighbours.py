"""Trouble in one match, or a rush in many, leaves the other matches alone."""

import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
from sqlalchemy.exc import OperationalError

from pbem.mail.errors import Unavailable
from pbem.referee import pipeline
from pbem.referee.clock import closing
from pbem.server import agenda, arrivals, courier
from pbem.store import contents, outbox
from pbem.store.tables import Delivery, Fate, OutboxRow
from tests.faults.site import DAY, HOUR, MINUTE, MONEY, OPERATOR, SOLAR, words
from tests.support.command import Command
from tests.support.process import wait_until
from tests.support.table import crusade, letter, reply_to

STORY = "Historia: Una historia que no cabe."
FULL = OperationalError("INSERT", None, sqlite3.OperationalError("database or disk is full"))


class Killed(BaseException):
    """Stands for the end of the process: nothing catches it, and its transaction is lost."""


@pytest.fixture(scope="session")
def past_match(past_match, tmp_path_factory):
    """A second match, with an order in each so that both turns can close."""
    club = past_match.copy(tmp_path_factory.mktemp("two-matches") / "home")
    club.write("Toros", MONEY)
    club.first = {"Lobos": club.last("Lobos"), "Toros": club.last("Toros")}
    crusade(club, name="otra").write("Toros", MONEY)
    return club


@pytest.fixture
def site(make_site, monkeypatch):
    site = make_site()
    monkeypatch.setattr("pbem.server.home.real_clock", site.clock)
    return site


def store(site, raw):
    arrivals.store_mail(site.home, raw, site.clock())
    return raw


def in_first(site, seat, text):
    return store(site, reply_to(site.club.first[seat], text))


def turns(site):
    found = []
    for site.club.match in ("cruzada", "otra"):
        found.append(site.club.status()["turn"])
    return found


def fail_stories(patch, error):
    handle = pipeline.handle_submission

    def handle_and_fail(match, mail):
        queued = handle(match, mail)
        if any("no cabe" in each.text for each in queued):
            raise error
        return queued

    patch.setattr(pipeline, "handle_submission", handle_and_fail)


def tick(site, times=1, **later):
    for _ in range(times):
        site.clock.move(**later)
        with suppress(Killed):
            site.tick()


@pytest.mark.slow
@pytest.mark.parametrize("error", [FULL, Killed()], ids=["no room", "it kills the server"])
def test_a_mail_that_keeps_failing_holds_up_its_own_match_until_it_is_dropped(
    site, monkeypatch, error
):
    fail_stories(monkeypatch, error)
    site.clock.set(site.club.deadline - 2 * HOUR)
    story, behind = in_first(site, "Lobos", STORY), in_first(site, "Toros", SOLAR)
    elsewhere = store(site, site.letter("Lobos", SOLAR))
    tick(site, 22, minutes=6)
    assert site.answers(elsewhere)
    assert not site.answers(story) + site.answers(behind)
    assert turns(site) == [1, 2]
    number, pbem = site.inbox()[0].id, Command(site.path)
    (alert,) = site.mail_to(OPERATOR)
    assert f"pbem retry --drop {number}" in words(alert)
    assert "the match cruzada waits for it" in pbem("status", code=3).out
    pbem("retry", "--drop", str(number))
    site.tick()
    assert "no he aplicado nada" in words(site.answer(story))
    assert "Llega tarde" not in words(site.answer(behind))
    assert turns(site) == [2, 2]
    pbem("status")


def test_a_mail_that_found_no_room_counts_once_there_is_some(site, monkeypatch):
    story = in_first(site, "Lobos", f"{SOLAR}\n{STORY}")
    with monkeypatch.context() as patch:
        fail_stories(patch, FULL)
        site.tick()
    assert "failing         1" in Command(site.path)("status").out
    tick(site, seconds=1)
    assert "Apuntado" in site.answer(story).text
    assert not site.mail_to(OPERATOR)


def test_a_mail_that_found_no_room_gives_back_what_it_took(site, monkeypatch):
    def fill_and_fail(match, mail):
        contents.put(match.session, bytes(10_000_000))
        raise FULL

    monkeypatch.setattr(pipeline, "handle_submission", fill_and_fail)
    in_first(site, "Lobos", STORY)
    tick(site, 2, seconds=1)
    assert sum(file.stat().st_size for file in site.path.glob("pbem.db*")) < 3_000_000


@pytest.mark.slow
def test_a_mail_that_fails_for_a_day_is_set_aside_and_its_match_goes_on(site, monkeypatch):
    fail_stories(monkeypatch, FULL)
    story, behind = in_first(site, "Lobos", STORY), in_first(site, "Toros", SOLAR)
    tick(site, 23, minutes=61)
    assert not site.answers(behind)
    tick(site, 2, minutes=61)
    assert site.answers(behind)
    assert "no he aplicado nada" in words(site.answer(story))
    assert [row.raw for row in site.club.inbox() if row.fate == Fate.ASIDE] == [story]


@pytest.mark.slow
def test_a_turn_that_finds_no_room_holds_up_no_other_and_is_soon_tried_again(site, monkeypatch):
    close = closing.close

    def close_or_fail(match, **how):
        if match.name == "cruzada":
            raise FULL
        close(match, **how)

    site.clock.set(site.club.deadline)
    with monkeypatch.context() as patch:
        patch.setattr(closing, "close", close_or_fail)
        tick(site, minutes=1)
    assert turns(site) == [1, 2]
    tick(site, seconds=1)
    assert turns(site) == [2, 2]
    assert not site.mail_to(OPERATOR)


@pytest.mark.slow
def test_a_receipt_waits_for_no_other_matchs_deadline_or_reports(site):
    crusade(site.club, name="tercera").write("Toros", MONEY)
    site.club.say("master", "Prórroga 3 días")
    order = site.letter("Lobos", SOLAR)
    site.clock.set(site.club.deadline - 3 * DAY - HOUR)
    site.tick()
    site.sink.mails.clear()
    site.clock.set(site.club.deadline - 2 * DAY)
    store(site, order)
    agenda.do_next(site.home, site.clock(), site.clock())
    assert not site.inbox()
    assert turns(site) == [2, 1]
    site.tick()
    assert site.sink.mails[0] == site.answer(order)
    assert turns(site) == [2, 2]


@pytest.mark.slow
def test_a_mail_waits_for_its_own_matchs_deadline(site):
    site.clock.set(site.club.deadline - MINUTE)
    site.tick()
    site.clock.move(minutes=2)
    order = store(site, site.letter("Lobos", SOLAR))
    agenda.do_next(site.home, site.clock(), site.clock())
    assert (turns(site), len(site.inbox())) == ([2, 2], 1)
    site.tick()
    assert "Llega tarde" in words(site.answer(order))


def test_an_outgoing_mail_that_hits_a_bug_holds_up_no_other(site, monkeypatch):
    whole = courier.with_stored_files

    def whole_or_fail(raw, read):
        return whole(raw, read) if b"lobos@" not in raw.partition(b"\r\n\r\n")[0] else {}[0]

    monkeypatch.setattr(courier, "with_stored_files", whole_or_fail)
    bad, good = in_first(site, "Lobos", SOLAR), store(site, site.letter("Toros", SOLAR))
    site.tick()
    assert (len(site.answers(bad)), len(site.answers(good))) == (0, 1)
    assert ["KeyError" in row.note for row in site.outbox()] == [True]


def flood(site, count, **columns):
    now, raw = site.clock(), b"Subject: otra vez\r\n\r\nListo"
    with site.home.database.transaction() as session:
        for _ in range(count):
            row = OutboxRow(queued=now, due=now, recipient="a@example.com", raw=raw, **columns)
            outbox.add(session, row)


@pytest.mark.slow
def test_no_match_takes_more_than_its_share_of_the_quota(site):
    site.configure(smtp__daily_quota=36, listen__address=f"127.0.0.1:{site.port}")
    flood(site, 40, match="cruzada", essential=True)
    with pytest.raises(Unavailable, match="share of cruzada in the daily quota of 36"):
        site.tick()
    assert len(site.sink.mails) == 24
    with site.serving():
        site.answer(site.send(site.letter("Lobos", SOLAR)))
        site.send(site.letter("master", "Resuelve"))
        wait_until(lambda: len(site.sink.mails) == 24 + 1 + 4)
    assert {row.match for row in site.outbox()} == {"cruzada"}


@pytest.mark.slow
def test_a_finished_match_leaves_room_for_the_only_one_that_runs(site):
    order, site.club.match = site.letter("Lobos", SOLAR), "cruzada"
    site.club.say("master", "Termina")
    site.tick()
    site.clock.move(hours=25)
    site.sink.mails.clear()
    site.configure(smtp__daily_quota=36)
    flood(site, 40, match="cruzada")
    site.tick()
    assert len(site.sink.mails) == 18
    store(site, order)
    site.tick()
    assert site.answers(order)


@pytest.mark.slow
def test_a_matchs_chatter_leaves_room_for_its_reports_and_for_the_others_receipts(site):
    site.configure(smtp__daily_quota=36)
    flood(site, 40, match="cruzada")
    site.tick()
    assert len(site.sink.mails) == 18
    flood(site, 4, match="cruzada", essential=True)
    order = store(site, site.letter("Lobos", SOLAR))
    site.tick()
    assert site.answers(order)
    assert not [row for row in site.outbox(Delivery.PENDING) if row.essential]


@pytest.mark.slow
def test_workers_on_one_postgresql_take_each_mail_and_deadline_once_and_in_order(
    make_site, postgresql
):
    site = make_site(database=postgresql.new_database())
    deadline, orders = site.club.deadline, []
    site.clock.set(deadline - MINUTE / 2)
    for text in (SOLAR, MONEY) * 4:
        orders += [in_first(site, "Lobos", text), store(site, site.letter("Lobos", text))]
    # A stranger's mail has no lane, and is handled alone.
    store(site, letter("nadie@example.com", "Hola"))
    late = deadline + MINUTE
    with ThreadPoolExecutor(3) as pool:
        list(pool.map(lambda _: agenda.do_all(site.home, late, late), range(3)))
    assert turns(site) == [2, 2]
    site.clock.set(late)
    site.tick()
    for site.club.match in ("cruzada", "otra"):
        kinds = [move["order"]["kind"] for move in site.orders_of("Lobos")][-8:]
        assert (kinds, site.resolved()) == (["Explore", "Produce"] * 4, [1])
    assert [len(site.answers(raw)) for raw in orders] == [1] * len(orders)
