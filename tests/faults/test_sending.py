"""The SMTP server refuses, fails, or has a quota."""

from contextlib import suppress

import pytest

from pbem.mail.errors import Rejected, Unavailable
from pbem.server import arrivals
from pbem.store.tables import Delivery
from tests.faults.site import DAY, MINUTE, OPERATOR, SOLAR, id_of, words
from tests.support.command import Command
from tests.support.process import wait_until

LOBOS, TOROS, CUERVOS = (f"{name}@example.org" for name in ("lobos", "toros", "cuervos"))
MASTER = "master@example.org"


def write(site, seat, text=SOLAR):
    arrivals.store_mail(site.home, raw := site.letter(seat, text), site.clock())
    return raw


def resolve(site):
    write(site, "master", "Resuelve")


def reported(site):
    return [m.recipient for m in site.sink.mails if "Informe del turno" in m.message["Subject"]]


@pytest.mark.parametrize("stage", ["refuse", "refuse_data"])
def test_a_4xx_delays_one_recipient_only_and_his_mail_keeps_its_message_id(make_site, stage):
    site = make_site()
    getattr(site.sink, stage)[LOBOS] = "450 4.2.0 Greylisted"
    resolve(site)
    site.tick()
    assert reported(site) == [CUERVOS, TOROS]
    getattr(site.sink, stage).clear()
    site.clock.move(minutes=1)
    site.tick()
    site.club.collect()
    assert [id_of(mail.raw) for mail in site.mail_to(LOBOS)] == [id_of(site.club.last("Lobos").raw)]


@pytest.mark.slow
def test_a_4xx_is_given_up_only_after_five_days(make_site):
    site = make_site()
    site.sink.refuse[LOBOS] = "452 4.2.2 Mailbox full"
    write(site, "Lobos")
    start = site.clock()
    while not site.outbox(Delivery.FAILED) and site.clock() < start + 6 * DAY:
        site.clock.move(hours=3)
        site.tick()
    assert 5 * DAY < site.clock() - start < 6 * DAY


def test_a_5xx_fails_one_recipient_only_and_the_master_hears_of_the_second(make_site):
    site = make_site()
    site.sink.refuse[LOBOS] = "550 5.1.1 No such user"
    resolve(site)
    site.tick()
    assert reported(site) == [CUERVOS, TOROS]
    (failed,) = site.outbox(Delivery.FAILED)
    assert (failed.recipient, failed.attempts) == (LOBOS, 1)
    assert "550 5.1.1 No such user" in failed.note
    write(site, "Lobos")
    site.tick()
    assert LOBOS in words(site.mail_to(MASTER)[-1])
    assert not site.outbox()


@pytest.mark.slow
@pytest.mark.parametrize("reply", ["554 5.7.1 Relay access denied", "421 4.7.0 Go away"])
def test_a_refusal_that_sounds_like_the_accounts_does_not_hold_up_the_others(make_site, reply):
    site = make_site()
    site.sink.refuse.update({LOBOS: reply, CUERVOS: reply})
    resolve(site)
    for _ in range(3):
        with suppress(Unavailable):
            site.tick()
    assert reported(site) == [TOROS]
    assert not site.failing()
    site.sink.refuse.clear()
    site.clock.move(minutes=1)
    site.tick()
    assert reported(site) == [TOROS, LOBOS, CUERVOS]


@pytest.mark.slow
def test_while_the_provider_refuses_every_mail_none_is_given_up(make_site):
    site = make_site()
    everybody = (LOBOS, TOROS, CUERVOS, MASTER, OPERATOR)
    site.sink.refuse_data.update(dict.fromkeys(everybody, "550 5.4.5 Daily sending quota exceeded"))
    resolve(site)
    for _ in range(12):
        site.clock.move(hours=2)
        with pytest.raises(Unavailable):
            site.tick()
    site.sink.refuse_data.clear()
    site.tick()
    assert sorted(reported(site)) == [CUERVOS, LOBOS, TOROS]


@pytest.mark.slow
def test_a_5xx_for_everybody_reaches_the_operator_who_can_send_it_all_again(
    make_site, tmp_path, monkeypatch
):
    told = tmp_path / "told"
    site = make_site(listen=True, alert_command=f"cat >> '{told}'")
    everybody = (LOBOS, TOROS, CUERVOS, MASTER, OPERATOR)
    site.sink.refuse_data.update(dict.fromkeys(everybody, "550 5.7.1 This looks like spam"))
    resolve(site)
    with pytest.raises(Rejected, match="looks like spam"):
        site.tick()
    site.clock.move(minutes=16)
    with site.serving():
        wait_until(lambda: OPERATOR in {row.recipient for row in site.outbox(Delivery.FAILED)})
    assert told.read_text().count("pbem retry --undelivered") == 1
    monkeypatch.setattr("pbem.server.home.real_clock", site.clock)
    pbem = Command(site.path)
    assert "sending has failed" in pbem("status", code=3).out
    site.sink.refuse_data.clear()
    pbem("retry", "--undelivered")
    assert reported(site) == [LOBOS, CUERVOS, TOROS]
    assert not site.failing()


def test_while_smtp_is_down_the_command_tells_the_operator_and_mail_keeps(make_site, tmp_path):
    told = tmp_path / "told"
    site = make_site(alert_command=f"cat >> '{told}'")
    site.sink.stop()
    resolve(site)
    for _ in range(3):
        with pytest.raises(Unavailable):
            site.tick()
        site.clock.move(days=2)
    assert told.read_text().count("Sending is failing: no connection to the SMTP server") == 1
    site.sink.start()
    site.tick()
    assert reported(site) == [LOBOS, CUERVOS, TOROS]
    assert len(site.mail_to(OPERATOR)) == 1


@pytest.mark.slow
def test_chatter_leaves_the_reserve_to_reports_and_the_quota_is_never_passed(make_site):
    site = make_site(smtp__daily_quota=7, smtp__reserve=4)
    queries = [write(site, "Lobos", "Estado") for _ in range(5)]
    site.tick()
    assert [len(site.answers(raw)) for raw in queries] == [1, 1, 1, 0, 0]
    resolve(site)
    site.tick()
    assert reported(site) == [LOBOS, CUERVOS, TOROS]
    resolve(site)
    site.clock.move(hours=23)
    with pytest.raises(Unavailable, match="daily quota of 7"):
        site.tick()
    assert len(site.sink.mails) == 7
    site.clock.set(site.clock() + 61 * MINUTE)
    site.tick()
    assert len(reported(site)) == 6
    assert len(site.sink.mails) <= 14
    assert all(site.answers(raw) for raw in queries)
