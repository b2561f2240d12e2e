"""`pbem serve` is killed at random moments while mail arrives both ways and deadlines fall.

On PostgreSQL there are two servers, each in a home of its own, and either may be the one killed.
`PBEM_KILLS=2000` makes it the long run, and `PBEM_KILL_SEED` gives it other moments.
"""

import itertools
import multiprocessing
import os
import random
import re
import threading
import time
from collections import Counter, defaultdict
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from datetime import timedelta

import pytest

from pbem.server import layout
from pbem.store.tables import Fate
from tests.faults.site import MONEY, SOLAR, id_of, words
from tests.support.process import wait_until
from tests.support.table import LEGIONS, address_of

KILLS = int(os.environ.get("PBEM_KILLS", 36))
SEED = int(os.environ.get("PBEM_KILL_SEED", 1))
LONGEST_LIFE = 0.9
MOST_UNANSWERED = 6


@dataclass(frozen=True)
class Written:
    raw: bytes
    seat: str
    reader: str
    signal: int
    # It was acknowledged before the deadline of the turn that it answers.
    in_time: bool


def _serve(environment, log):
    """In a process forked from one that has loaded pbem, or most kills would find it importing."""
    from tests.faults import warm

    warm.serve(environment, log)


def play(sites, chance, written, enough):
    """Each mail has an order, and a numbered message by which its effect can be counted."""
    site = sites[0]
    for signal in itertools.count(1):
        while sum(not site.answers(each.raw) for each in written[-20:]) >= MOST_UNANSWERED:
            if enough.wait(0.1):
                return
        if enough.wait(chance.uniform(0, 0.3)):
            return
        seat, reader = chance.sample(sorted(LEGIONS), 2)
        deadline = site.club.deadline
        text = f"{chance.choice([SOLAR, MONEY])}\nMensaje a {reader}: señal {signal}"
        raw = site.letter(seat, text)
        if (way := chance.choice(["INBOX", "Junk", "receiver", "receiver"])) != "receiver":
            site.append(raw, way)
        else:
            wait_until(lambda raw=raw: acknowledged(chance.choice(sites), raw), 120, "the receiver")
        written.append(Written(raw, seat, reader, signal, site.clock() < deadline))


def acknowledged(site, raw):
    try:
        return site.send(raw)
    except OSError:
        return False


def open_turn(site):
    return site.club.look(lambda match: match.stage.turn)


def resolves(site, turn):
    """The clock stops short of the deadline, since a jump past it is taken for an outage."""
    deadline = site.club.deadline
    if open_turn(site) > turn:
        return True
    site.clock.set(max(site.clock(), deadline - timedelta(seconds=1)))
    return False


@pytest.mark.slow
def test_no_kill_loses_or_repeats_a_mail_a_turn_or_a_report(make_site, tmp_path, database_url):
    roomy = {"mails_per_hour": 10**6, "relays_per_day": 10**6}
    site = make_site(
        imap=True,
        listen=True,
        limits=roomy,
        keep_days=0,
        imap__poll_seconds=1,
        database=database_url,
    )
    sites = [site, site.twin()] if database_url else [site]
    chance, written, enough = random.Random(SEED), [], threading.Event()
    forks, log = multiprocessing.get_context("forkserver"), tmp_path / "log"
    forks.set_forkserver_preload(["tests.faults.warm"])
    servers = {}

    def wait_for(each):
        wait_until(lambda: layout.is_served(each.path), 120, "a server")

    def start_the_dead():
        for each in sites:
            if each not in servers:
                servers[each] = forks.Process(target=_serve, args=(each.pbem.environment, log))
                servers[each].start()

    with ThreadPoolExecutor(1) as pool:
        players = pool.submit(play, sites, random.Random(-SEED), written, enough)
        try:
            for number in range(KILLS):
                life, kind = chance.uniform(0, LONGEST_LIFE), chance.random()
                near = timedelta(seconds=chance.uniform(0, life))
                victim = chance.choice(sites)
                start_the_dead()
                if number % 8 == 7:
                    # It dies with a turn just resolved, as the reports go out.
                    turn = open_turn(site)
                    wait_until(lambda turn=turn: resolves(site, turn), 120, "a turn")
                    life /= 10
                elif kind < 0.1:
                    # It dies as it starts.
                    life /= 10
                else:
                    wait_for(victim)
                    if kind > 0.67:
                        # It dies around a deadline.
                        time.sleep(0.1)
                        site.clock.set(max(site.clock(), site.club.deadline - near))
                time.sleep(life)
                servers[victim].kill()
                servers[victim].join()
                assert servers.pop(victim).exitcode == -9, log.read_text()
            start_the_dead()
            # Nothing may be left for them to do, and they must be running before they are stopped.
            for each in sites:
                wait_for(each)
            enough.set()
            players.result()
            wait_until(lambda: all(site.answers(each.raw) for each in written), 120, "receipts")
            wait_until(lambda: not site.inbox() and not site.outbox(), 120, "empty queues")
            for server in servers.values():
                server.terminate()
                server.join(30)
                assert server.exitcode == 0, log.read_text()
        finally:
            enough.set()
            for server in servers.values():
                server.kill()

    copies = defaultdict(list)
    for mail in site.sink.mails:
        copies[mail.message["Message-ID"]].append(mail)
    assert all(len({mail.raw for mail in same}) == 1 for same in copies.values())
    sent = [same[0] for same in copies.values()]
    queued = [mail for mail in site.club.mails + site.club.collect() if mail.number > site.set_up]
    assert {mail.message["Message-ID"] for mail in queued} == copies.keys()

    inbox = [row for row in site.club.inbox() if row.arrived > site.began]
    assert {row.fate for row in inbox} <= {Fate.HANDLED, Fate.IGNORED}
    handled = Counter(id_of(row.raw) for row in inbox if row.fate == Fate.HANDLED)
    assert handled == Counter(id_of(each.raw) for each in written)
    relayed = Counter(
        (int(re.search(r"señal (\d+)", words(mail))[1]), mail.recipient)
        for mail in sent
        if "(vía " in mail.message["From"]
    )
    assert relayed == Counter((each.signal, address_of(each.reader)) for each in written)
    for each in written:
        (receipt,) = {mail.raw: mail for mail in site.answers(each.raw)}.values()
        assert not each.in_time or "Llega tarde" not in words(receipt)

    turns = list(range(1, site.club.status()["turn"]))
    assert site.resolved() == turns != []
    reports = Counter(
        (int(found[1]), mail.recipient)
        for mail in sent
        if (found := re.search(r"Informe del turno (\d+)", mail.message["Subject"]))
    )
    assert reports == Counter(itertools.product(turns, map(address_of, LEGIONS)))
    assert "Traceback" not in log.read_text()
    assert " ERROR " not in log.read_text()
    print(
        f"\n{KILLS} kills: {len(written)} mails, {sum(each.in_time for each in written)} in time,"
        f" {len(inbox) - len(written)} stored twice; {len(turns)} turns, {len(reports)} reports;"
        f" {len(sent)} mails sent, {len(site.sink.mails) - len(sent)} resent"
    )
