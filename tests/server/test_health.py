"""`pbem status` as a monitor sees it, and `pbem retry`."""

from datetime import timedelta
from unittest import mock

import pytest

from pbem.referee import pipeline
from pbem.server import arrivals, layout, polling
from pbem.server.home import BEGAN
from pbem.store import marks
from tests.support.command import Command
from tests.support.ports import LOOPBACK, free_port
from tests.support.smtp_sink import smtp_sink
from tests.support.stages import astartes_begun
from tests.support.table import Mail, letter, reply_to

NEEDS_THE_OPERATOR = 3


def send_everything(club):
    with club.home.database.transaction() as session:
        marks.put(session, BEGAN, club.now)
    with mock.patch("pbem.server.home.real_clock", lambda: club.now):
        Command(club.home.path)("tick")


@pytest.fixture
def astartes(played):
    return played(astartes_begun, send_everything)


@pytest.fixture
def pbem(astartes, monkeypatch):
    """On the club's clock, with all its mail sent."""
    monkeypatch.setattr("pbem.server.home.real_clock", lambda: astartes.now)
    return Command(astartes.home.path)


def server(pbem, code=0):
    return pbem("status", "--json", code=code).json[0]["server"]


def problem(pbem):
    (line,) = server(pbem, NEEDS_THE_OPERATOR)["problems"]
    assert f"problem: {line}" in pbem("status", code=NEEDS_THE_OPERATOR).out
    return line


def set_aside(astartes, monkeypatch, text):
    with monkeypatch.context() as broken:
        broken.setattr(pipeline, "handle_submission", lambda *_: 1 / 0)
        astartes.deliver(reply_to(astartes.last("Lobos"), text), may_fail=True)
    return astartes.inbox()[-1].id


def test_status_complains_as_soon_as_any_mail_waits_for_the_quota(pbem, astartes):
    sent = server(pbem)["sent_today"]
    url = f"smtp://{LOOPBACK}:{free_port()}"
    smtp = f'\n[smtp]\nurl = "{url}"\ndaily_quota = {sent + 1}\nreserve = 1\n'
    pbem.settings.write_text(pbem.settings.read_text("utf-8") + smtp, "utf-8")
    assert not server(pbem)["problems"]
    astartes.write("Lobos", "Estado")
    assert f"daily quota of {sent + 1}, and cruzada has had {sent}" in problem(pbem)


def test_status_lists_a_request_for_a_match_until_it_is_settled(pbem, astartes):
    (asked,) = astartes.deliver(letter("pepe@example.org", "Nueva partida: thule primos"))
    assert "thule  primos  pepe@example.org  awaits the operator's reply" in pbem("status").out
    to_confirm, _ = astartes.reply(asked, "sí")
    assert [each["awaits"] for each in server(pbem)["requests"]] == ["master"]
    astartes.reply(to_confirm, "sí")
    assert "match requests" not in pbem("status").out


def test_a_quiet_server_is_ok_and_says_whether_it_is_served(pbem, astartes):
    assert "server: ok" in pbem("status").out
    quiet = server(pbem)
    assert (quiet["inbox"], quiet["outbox"], quiet["serving"]) == (0, 0, False)
    assert quiet["sent_today"] == len(astartes.mails)
    with layout.serving(pbem.home):
        assert server(pbem)["serving"]


def test_held_mail_is_listed_and_needs_no_operator(pbem, astartes):
    astartes.deliver(letter("lobos@example.org", "Explorar Solar"))
    (held,) = server(pbem)["held"]
    assert (held["address"], held["match"]) == ("lobos@example.org", "cruzada")
    assert "Explorar" not in pbem("status").out


def test_mail_that_was_set_aside_is_a_problem_until_it_is_retried(pbem, astartes, monkeypatch):
    number = set_aside(astartes, monkeypatch, "Explorar Solar")
    assert "pbem retry" in problem(pbem)
    assert [mail["number"] for mail in server(pbem, NEEDS_THE_OPERATOR)["aside"]] == [number]
    with monkeypatch.context() as broken:
        broken.setattr(pipeline, "handle_submission", lambda *_: 1 / 0)
        assert "ZeroDivisionError" in pbem("retry", code=1).out
    assert f"mail {number} handled" in pbem("retry", number).out
    assert len(astartes.plan("Lobos")) == 1 and not server(pbem)["aside"]
    assert pbem("retry").out == "No mail is set aside.\n"


def test_a_retried_mail_never_replaces_the_orders_sent_after_it(pbem, astartes, monkeypatch):
    report = astartes.last("Lobos")
    set_aside(astartes, monkeypatch, "Explorar Solar")
    astartes.reply(report, "Producción Dinero")
    pbem("retry")
    assert astartes.plan("Lobos") == ["Producción Dinero"]


def test_dropping_one_mail_leaves_the_others_and_obeys_neither(pbem, astartes, monkeypatch):
    first, second = (set_aside(astartes, monkeypatch, "Explorar Solar") for _ in range(2))
    pbem("retry", first, "--drop")
    assert [mail["number"] for mail in server(pbem, NEEDS_THE_OPERATOR)["aside"]] == [second]
    assert not astartes.plan("Lobos")


def test_a_deadline_that_nothing_resolves_is_a_problem(pbem, astartes):
    astartes.now = astartes.deadline + timedelta(hours=2)
    assert "cruzada should have moved on" in problem(pbem)
    pbem("status", "cruzada")
    pbem("tick")
    assert not server(pbem)["problems"]


def test_a_queue_is_a_problem_only_after_an_hour(pbem, astartes):
    arrivals.store_mail(astartes.home, reply_to(astartes.last("Lobos"), "Estado"), astartes.now)
    assert server(pbem)["inbox"] == 1
    astartes.now += timedelta(minutes=61)
    assert "to be handled" in problem(pbem)
    astartes.tick()
    assert server(pbem)["outbox"] == 1
    astartes.now += timedelta(minutes=61)
    assert "to be sent" in problem(pbem)


def test_a_mailbox_that_nothing_reads_is_a_problem(pbem, astartes):
    pbem.edit("# [imap]\n# url", "[imap]\nurl")
    assert "last good poll  never" in pbem("status").out
    astartes.now += timedelta(minutes=61)
    assert "has not been read" in problem(pbem)
    with astartes.home.database.transaction() as session:
        marks.put(session, polling.POLLED, astartes.now)
    assert f"last good poll  {astartes.now:%a %Y-%m-%d %H:%M} UTC" in pbem("status").out


def test_a_receiver_that_is_not_running_is_a_problem(pbem, astartes):
    pbem.edit("# [listen]", "[listen]")
    astartes.now += timedelta(minutes=61)
    assert "nothing takes mail" in problem(pbem) and "tick" not in problem(pbem)
    with layout.serving(pbem.home):
        assert not server(pbem)["problems"]


def test_a_failure_is_a_warning_at_first_and_a_problem_once_it_lasts(pbem, astartes):
    pbem.edit("# [smtp]", f'[smtp]\nurl = "smtp://{LOOPBACK}:{free_port()}"')
    assert "stays queued" in pbem("say", "cruzada", "--as", "Lobos", "Estado").err
    assert len(server(pbem)["warnings"]) == 1
    astartes.now += timedelta(minutes=16)
    assert problem(pbem).startswith("sending has failed")


def test_mail_that_was_refused_is_listed_with_the_reason(pbem):
    with smtp_sink() as sink:
        sink.refuse["lobos@example.org"] = "550 5.1.1 No such user"
        pbem.edit("# [smtp]", f'[smtp]\nurl = "{sink.url}"')
        pbem("say", "cruzada", "--as", "Lobos", "Estado")
    (failed,) = server(pbem)["failed"]
    assert failed["address"] == "lobos@example.org" and "No such user" in failed["why"]


def test_a_nightly_backup_that_fails_is_a_problem_and_is_told_the_second_night(pbem, astartes):
    (pbem.home / "backups").touch()
    pbem.refuses("backup")
    assert not server(pbem)["warnings"]
    for alerts in (0, 1, 0):
        assert "a file is in the way" in pbem.refuses("backup", "--keep", "14")
        assert len(astartes.collect()) == alerts
        astartes.now += timedelta(days=1)
        assert problem(pbem).startswith("backup has failed")
    (pbem.home / "backups").unlink()
    pbem("backup", "--keep", "14")
    pbem("tick")
    assert not server(pbem)["problems"]


def test_a_mistyped_address_is_warned_of_and_its_mail_never_resent_once_corrected(pbem):
    with smtp_sink() as sink:
        sink.refuse["anna@example.org"] = "550 5.1.1 No such user"
        pbem.edit("# [smtp]", f'[smtp]\nurl = "{sink.url}"')
        seats = ("--master", "master@example.org", "--player", "Ana <anna@example.org>")
        assert "anna@example.org (550" in pbem("new", "astartes", "otra", *seats).err
        assert "No such user" in pbem("retry", "--undelivered", code=1).out
        assert "not undelivered" in pbem.refuses("retry", "--undelivered", "1")
        sink.refuse.clear()
        assert not pbem("say", "otra", "--as", "master", "Sustituye a Ana por ana@example.org").err
        assert "no longer" in pbem("retry", "--undelivered", code=1).out
    (note,) = (mail for mail in sink.mails if mail.recipient == "anna@example.org")
    assert "ha pasado a otra dirección" in Mail(0, note.recipient, None, note.raw).subject
