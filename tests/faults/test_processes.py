"""Several processes on one home, stopping, and what they leave on the disk and in logs."""

import os
import signal
import smtplib
import stat
import subprocess
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from pbem.referee.stored.reply_context import KEY
from pbem.store.tables import Fate
from tests.faults.site import MINUTE, MONEY, SOLAR, id_of
from tests.support.ports import LOOPBACK, free_port, silent_port
from tests.support.process import Pbem, wait_until
from tests.support.table import LEGIONS, SERVER, letter

pytestmark = pytest.mark.slow


def test_serve_tick_and_deliver_at_once_do_everything_once(make_site):
    site = make_site(imap=True)
    site.club.say("Toros", MONEY)
    deadline = site.club.deadline
    site.clock.set(deadline - 10 * MINUTE)
    mails = [site.letter("Lobos", f"Mensaje a Toros: señal {number}") for number in range(12)]
    with site.pbem.serving(), ThreadPoolExecutor(4) as pool:
        runs = [pool.submit(site.pbem.run, "deliver", stdin=raw) for raw in mails[:2]]
        runs += [pool.submit(site.pbem.run, "tick") for _ in range(2)]
        # Until they have all ended, this process ticks too, and the mailbox gets the same mail.
        pending = mails[:]
        while pending or not all(run.done() for run in runs):
            if pending:
                site.append(pending.pop())
            if any(run.done() for run in runs):
                site.clock.set(max(site.clock(), deadline + MINUTE))
            site.tick()
        site.clock.set(max(site.clock(), deadline + MINUTE))
        assert [run.result().stderr for run in runs] == [""] * 4
        site.wait_for_turn(2)
    assert site.resolved() == [1]
    assert [len(site.answers(raw)) for raw in mails] == [1] * 12
    assert sum("(vía " in mail.message["From"] for mail in site.sink.mails) == 12
    assert set(Counter(id_of(mail.raw) for mail in site.sink.mails).values()) == {1}


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_in_a_burst_stops_cleanly_and_nothing_is_lost_or_resent(make_site, how):
    site = make_site(imap=True, listen=True)
    mails = [site.letter("Lobos", text) for text in [SOLAR, MONEY] * 15]
    with site.pbem.serving() as server:
        for raw in mails:
            site.send(raw)
        wait_until(lambda: site.sink.mails)
        assert server.stop(how) == 0
    assert server.log.endswith("stopped\n")
    site.tick()
    assert [len(site.answers(raw)) for raw in mails] == [1] * 30


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_while_the_server_starts_stops_it_cleanly(make_site, how):
    site = make_site(imap=True, listen=True)
    settings = site.path / "pbem.toml"
    text = settings.read_bytes()
    settings.unlink()
    # With a pipe for its settings, the server stays in mid-start until the signal is sent.
    os.mkfifo(settings, 0o600)
    with site.pbem.start("serve", stderr=subprocess.PIPE, text=True) as server:
        try:
            with settings.open("wb") as pipe:
                server.send_signal(how)
                pipe.write(text)
            log = server.communicate(timeout=60)[1]
        finally:
            server.kill()
    assert server.returncode == 0, log
    assert log.endswith("stopped\n")


def test_sigterm_does_not_wait_for_servers_that_never_answer(make_site):
    with silent_port() as port:
        site = make_site(
            listen=True,
            smtp__url=f"smtp://{LOOPBACK}:{port}",
            imap__url=f"imap://user@{LOOPBACK}:{port}",
            imap__password_command="echo password",
        )
        with site.pbem.serving() as server:
            site.send(site.letter("Lobos", SOLAR))
            wait_until(site.outbox)
            assert server.stop() == 0
    assert len(site.outbox()) == 1


def test_no_key_password_order_or_dice_secret_reaches_the_log(make_site):
    site = make_site(imap=True, listen=True, smtp_password="smtp-s3cret", alert_minutes=0)
    key = KEY.search(site.club.last("Lobos").message["Message-ID"])[0]
    site.sink.refuse_data["toros@example.org"] = f"550 5.7.1 Bad header <{key}@example.org>"
    with site.pbem.serving() as server:
        site.answer(site.append(site.letter("Lobos", SOLAR)))
        site.answer(site.send(site.letter("Cuervos", SOLAR), to=f"juego+{key}@example.org"))
        with pytest.raises(smtplib.SMTPRecipientsRefused):
            site.send(letter("lobos@example.org", SOLAR), to=f"{key}@example.com")
        site.send(letter("nadie@example.com", SOLAR, subject=key))
        site.send(site.letter("master", "Resuelve"))
        site.wait_for_turn(2)
        site.sink.password = "another"
        site.sink.stop()
        site.sink.start()
        site.send(site.letter("Lobos", "Estado"))
        server.wait_for("Sending is failing")
        told = server.log + site.pbem.run("status", code=None).stdout
        told += "".join(file.read_text() for file in site.path.glob("pbem.fault.*"))
    assert "Bad header <[key]@example.org>" in told
    assert not KEY.search(told)
    secret = site.club.look(lambda match: match.row.secret)
    for private in (secret, site.imap.password, "smtp-s3cret", "Solar"):
        assert private not in told


def test_the_receiver_relays_nothing(make_site):
    site = make_site(listen=True)
    raw = letter("nadie@example.com", "Oferta", headers={"Cc": "victima@example.com"})
    with site.serving():
        for address in ("victima@example.com", "lobos@example.org", f"a%example.com+{SERVER}"):
            with pytest.raises(smtplib.SMTPRecipientsRefused, match="550"):
                site.send(raw, to=address)
        site.send(raw)
        site.answer(site.send(site.letter("Lobos", SOLAR)))
    assert site.club.inbox()[-2].fate == Fate.STRANGER
    assert [mail.recipient for mail in site.sink.mails] == ["lobos@example.org"]


def test_all_that_is_in_a_home_is_private_to_its_owner(tmp_path):
    pbem, players = Pbem(tmp_path / "home"), [f"--player={s} <{s}@example.org>" for s in LEGIONS]
    pbem.command = ("sh", "-c", 'umask 0; exec "$@"', "sh", *pbem.command)
    pbem.run("init", "--address", SERVER, "--listen", f"{LOOPBACK}:{free_port()}")
    pbem.run("new", "astartes", "cruzada", "--master", "master@example.org", *players)
    with pbem.serving():
        files = [pbem.home, *pbem.home.rglob("*")]
        assert {"pbem.toml", "pbem.db-wal", "new"} <= {file.name for file in files}
        assert [file for file in files if stat.S_IMODE(file.stat().st_mode) & 0o077] == []
