"""The SMTP server refuses, fails, or has a quota."""

from contextlib import suppress

import pytest

from pbem.mail.errors import Blocked, LoginFailed, Rejected, Unavailable
from pbem.server import arrivals, courier
from pbem.server.config import Smtp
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


def test_a_5xx_fails_one_recipient_only_and_the_master_hears_at_once(make_site):
    site = make_site()
    site.sink.refuse[LOBOS] = "550 5.1.1 No such user"
    resolve(site)
    site.tick()
    assert reported(site) == [CUERVOS, TOROS]
    (failed,) = site.outbox(Delivery.FAILED)
    assert (failed.recipient, failed.attempts) == (LOBOS, 1)
    assert "550 5.1.1 No such user" in failed.note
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
    site.clock.move(hours=1)
    with pytest.raises(Blocked):
        site.tick()
    assert len(site.sink.mails) == 1
    site.clock.move(minutes=11)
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


@pytest.mark.slow
@pytest.mark.parametrize(("setting", "minutes"), [("per_minute", 1), ("hourly_quota", 60)])
def test_sending_keeps_to_its_pace(make_site, setting, minutes):
    site = make_site(**{f"smtp__{setting}": 3})
    resolve(site)
    for wait, sent in ((0, 3), (minutes / 2, 3), (minutes / 2, 4)):
        site.clock.move(minutes=wait)
        site.tick()
        assert len(site.sink.mails) == sent


def test_only_a_server_on_another_machine_is_paced_by_default():
    assert [Smtp(url=f"smtp://{host}").pace for host in ("example.org", "localhost")] == [20, None]


@pytest.mark.slow
def test_recipients_that_hang_delay_nobody_else(make_site, monkeypatch):
    monkeypatch.setattr("pbem.mail.handover.PATIENCE_SECONDS", 0.05)
    site = make_site(listen=True)
    site.sink.hang.update({MASTER, LOBOS, CUERVOS})
    resolve(site)
    with site.serving():
        wait_until(lambda: reported(site))
        site.answer(site.send(site.letter("Toros", SOLAR)))
        assert {mail.recipient for mail in site.sink.mails} == {TOROS}
        site.sink.hang.clear()
        wait_until(lambda: not site.outbox())
    assert sorted(reported(site)) == [CUERVOS, LOBOS, TOROS]
    assert {row.attempts for row in site.outbox(Delivery.SENT) if row.id > site.set_up} == {1}


@pytest.mark.slow
def test_a_connection_dropped_after_the_data_makes_two_copies_at_most(make_site):
    site = make_site()
    site.sink.drop.update({LOBOS, TOROS})
    resolve(site)
    for _ in range(8):
        site.tick()
        site.clock.move(minutes=6)
    assert sorted(reported(site)) == [CUERVOS, LOBOS, LOBOS, TOROS, TOROS]
    assert all("may have arrived" in row.note for row in site.outbox(Delivery.FAILED))
    assert sum("su informe. Avísale" in words(mail) for mail in site.mail_to(MASTER)) == 2


@pytest.mark.slow
def test_a_refused_login_waits_ten_minutes_unless_the_operator_retries(make_site, monkeypatch):
    site = make_site(smtp_password="right")
    monkeypatch.setenv("PBEM_SMTP_PASSWORD", "wrong")
    resolve(site)
    for logins in (1, 1, 1, 1, 2):
        with pytest.raises(LoginFailed, match="refused the login"):
            site.tick()
        assert len(site.sink.logins) == logins
        site.clock.move(minutes=3)
    monkeypatch.setenv("PBEM_SMTP_PASSWORD", "right")
    monkeypatch.setattr("pbem.server.home.real_clock", site.clock)
    Command(site.path)("retry", "--undelivered")
    assert reported(site) == [LOBOS, CUERVOS, TOROS]


@pytest.mark.slow
def test_the_master_hears_once_of_a_report_that_is_put_off_for_long(make_site):
    site = make_site()
    site.sink.refuse[LOBOS] = "452 4.2.2 Mailbox full"
    resolve(site)
    for _ in range(12):
        site.tick()
        site.clock.move(hours=1)
    assert sum("Sigo intentándolo" in words(mail) for mail in site.mail_to(MASTER)) == 1


@pytest.mark.slow
def test_a_server_that_puts_every_mail_off_is_a_failure_of_sending(make_site):
    site = make_site()
    site.sink.refuse.update(dict.fromkeys((LOBOS, TOROS, CUERVOS, MASTER), "451 4.3.0 Not now"))
    resolve(site)
    for _ in range(3):
        site.tick()
        site.clock.move(minutes=1)
    with pytest.raises(Unavailable, match=r"every mail is being put off.*Not now"):
        site.tick()


@pytest.mark.slow
def test_a_turn_missed_while_no_mail_could_go_is_told_to_the_master(make_site):
    site = make_site()
    site.sink.stop()
    resolve(site)
    for _ in range(3):
        with pytest.raises(Unavailable):
            site.tick()
        site.clock.set(site.club.deadline + MINUTE)
    site.sink.start()
    courier.send_all(site.home, site.clock())
    assert "Cuervos, Lobos y Toros no han jugado" in words(site.mail_to(MASTER)[-1])
