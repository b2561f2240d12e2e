"""A club's worth of matches: a receipt during their deadline, a long outbox, and two servers."""

import time
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path
from statistics import median

import pytest

from benchmarks import rig, serving, worlds
from benchmarks.serving import Row
from pbem.demo.servers import LOOPBACK, free_port
from pbem.server import pace
from pbem.server.config import Smtp, parse_config
from pbem.server.home import create_home, open_home, real_clock
from pbem.store import matches
from pbem.store.database import Database
from tests.support.postgresql import postgresql_server

_RUSH, _RECEIPTS = 100, 5
_SHARED_RUSH = 200
_WARM_UP = 6
_GLANCE_SECONDS = 0.1
# Six reports and the master's digest.
_MAILS_EACH = 7
_OUTBOXES, _PICKS = (1000, 10_000), 300


def rush(folder: Path) -> Iterator[Row]:
    model, mails = worlds.overdue_match(folder / "model"), _RUSH * _MAILS_EACH
    with serving.pbem(folder / "home") as ours, closing(open_home(folder / "home").database) as db:
        ours.answer_time()
        worlds.copy_match(db, model, "warm", _WARM_UP)
        ours.answers.await_others(_WARM_UP * _MAILS_EACH)
        start, waits = time.perf_counter(), []
        worlds.copy_match(db, model, "due", _RUSH)
        # The receipts are spread over the time in which matches are still closing.
        for _ in range(_RECEIPTS):
            ours.answers.await_others(mails // 50)
            waits.append(ours.answer_time())
        ours.answers.await_others(mails - _RECEIPTS * (mails // 50))
        whole = time.perf_counter() - start
    figure = f"{1000 * max(waits):.0f} ms, 1/{whole / max(waits):.0f} of their {whole:.1f} s"
    yield f"a receipt while {_RUSH} matches close, slowest of {_RECEIPTS}", figure


def picking(folder: Path) -> Iterator[Row]:
    smtp = Smtp(url="smtp://example.org", daily_quota=500)
    config = parse_config({"address": worlds.SERVER})
    homes = [create_home(folder / str(count), config) for count in _OUTBOXES]
    for home, count in zip(homes, _OUTBOXES, strict=True):
        worlds.fill_outbox(home, count)

    def pick(index: int) -> float:
        start = time.perf_counter()
        with homes[index].database.reading() as session:
            assert pace.next_allowed(session, smtp, real_clock())
        return 1000 * (time.perf_counter() - start)

    few, many = map(median, zip(*((pick(0), pick(1)) for _ in range(_PICKS)), strict=True))
    figure = f"{many:.2f} ms, {many / few:.2f} times that of {_OUTBOXES[0]:,}"
    yield f"picking the next of {_OUTBOXES[1]:,} mails to send", figure


def two_servers(folder: Path) -> Iterator[Row]:
    what = f"{_SHARED_RUSH} matches closing, two servers on one PostgreSQL"
    model = worlds.overdue_match(folder / "model")
    try:
        with postgresql_server(fsync="on") as postgresql:
            one, two = (
                _closing_times(folder / str(count), postgresql.new_database(), count, model)
                for count in (1, 2)
            )
    except pytest.skip.Exception as missing:
        yield what, f"not measured: {missing}"
    else:
        for name, alone, both in zip((what, "and sending their mail"), one, two, strict=True):
            yield name, f"{both:.1f} s, {alone / both:.2f} times as fast as one's {alone:.1f}"


def _closing_times(folder: Path, url: str, servers: int, model: worlds.Columns) -> list[float]:
    """From when the matches are due until the last has closed, and until its mail has arrived."""
    with rig.collecting() as answers, ExitStack() as running:
        for number in range(servers):
            port, path = free_port(), folder / str(number)
            settings = {"smtp": {"url": answers.url}, "listen": {"address": f"{LOOPBACK}:{port}"}}
            config = parse_config({"address": worlds.SERVER, "database": url, **settings})
            database = running.enter_context(closing(create_home(path, config).database))
            command = ("pbem", "--home", path, "serve")
            running.enter_context(rig.running(command, port, path / "log"))
        # A server that found them due as it started would put them off, for mail on its way.
        time.sleep(1)
        worlds.copy_match(database, model, "warm", _WARM_UP)
        answers.await_others(_WARM_UP * _MAILS_EACH)
        start = time.perf_counter()
        worlds.copy_match(database, model, "due", _SHARED_RUSH)
        while _any_due(database):
            time.sleep(_GLANCE_SECONDS)
        closed = time.perf_counter()
        answers.await_others(_SHARED_RUSH * _MAILS_EACH)
        return [closed - start, time.perf_counter() - start]


def _any_due(database: Database) -> bool:
    with database.reading() as session:
        return bool(matches.due(session, real_clock()))
