"""The machine's clock jumps, or the receiver is down as a deadline falls."""

import pytest

from pbem.server import arrivals
from tests.faults.site import DAY, HOUR, MINUTE, MONEY, SOLAR, words
from tests.support.process import wait_until


@pytest.mark.slow
def test_a_jump_forward_resolves_one_turn_however_far_it_goes(make_site):
    site = make_site(imap=True)
    with site.serving() as server:
        site.answer(site.append(site.letter("Lobos", SOLAR)))
        site.clock.move(days=200)
        site.wait_for_turn(2)
        site.settle(server)
    assert site.resolved() == [1]
    assert site.club.deadline - site.clock() > 6 * DAY


@pytest.mark.slow
def test_after_a_jump_back_no_turn_repeats_and_the_last_order_still_wins(make_site):
    site = make_site(imap=True)
    site.club.say("Toros", MONEY)
    deadline = site.club.deadline
    site.clock.set(deadline + HOUR)
    with site.serving() as server:
        site.wait_for_turn(2)
        site.answer(site.append(site.letter("Lobos", MONEY)))
        site.clock.set(deadline - 2 * DAY)
        site.answer(site.append(site.letter("Lobos", SOLAR)))
        site.clock.set(deadline + HOUR)
        site.settle(server)
    assert site.club.plan("Lobos") == [SOLAR]
    assert site.resolved() == [1]


@pytest.mark.slow
def test_mail_dated_before_the_last_one_read_still_counts_at_the_deadline(make_site):
    site = make_site(imap=True)
    site.club.say("Toros", MONEY)
    deadline = site.club.deadline
    site.clock.set(deadline - MINUTE)
    with site.serving() as server:
        site.answer(site.append(site.letter("Toros", SOLAR)))
        site.clock.move(days=-3)
        site.settle(server)
        order = site.append(site.letter("Lobos", SOLAR), "Junk")
        site.clock.set(deadline + MINUTE)
        site.wait_for_turn(2)
    assert "Llega tarde" not in words(site.answer(order))


def test_a_jump_back_does_not_strand_a_mail_that_awaits_a_retry(make_site):
    site = make_site()
    site.sink.refuse["lobos@example.org"] = "450 4.2.0 Later"
    arrivals.store_mail(site.home, order := site.letter("Lobos", SOLAR), site.clock())
    site.tick()
    site.sink.refuse.clear()
    site.clock.move(days=-30)
    site.tick()
    assert site.answers(order)


@pytest.mark.slow
def test_a_deadline_that_fell_while_the_receiver_was_down_waits_two_hours(make_site):
    site = make_site(listen=True)
    deadline, retried = site.club.deadline, site.letter("Lobos", SOLAR)
    site.clock.set(deadline + 7 * DAY)
    with site.serving() as server:
        wait_until(lambda: site.club.deadline != deadline)
        assert HOUR < site.club.deadline - site.clock() <= 2 * HOUR
        assert "Apuntado" in site.answer(site.send(retried)).text
        site.clock.set(site.club.deadline - MINUTE)
        site.settle(server)
        site.clock.move(minutes=2)
        site.wait_for_turn(2)
    assert site.resolved() == [1]
    assert "avería" in site.mail_to("toros@example.org")[0].message["Subject"]
