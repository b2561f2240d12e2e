"""How fast the real `pbem serve` answers, beside the floor, and how much memory it takes."""

import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import median
from typing import Any

from benchmarks import rig, worlds
from pbem.demo.servers import LOOPBACK, free_port, pymap_server
from pbem.server.home import Home

Row = tuple[str, str]

_WARM_UP = 30
_SAMPLES = 200
_BURST = 200
_BURSTS = 3
_LARGE_MAILS = 5
_LARGE_QUOTE = (b">" * 78 + b"\r\n") * 250_000
# Long enough for the server to finish its bookkeeping, as between any two real mails.
_BREATH_SECONDS = 0.01


@dataclass(frozen=True)
class Target:
    port: int
    pid: int
    mails: Iterator[bytes]
    answers: rig.Answers

    def answer_time(self) -> float:
        time.sleep(_BREATH_SECONDS)
        mail, start = next(self.mails), time.perf_counter()
        rig.send(self.port, mail)
        return self.answers.next() - start

    def burst_rate(self, count: int = _BURST) -> float:
        mails, start = list(islice(self.mails, count)), time.perf_counter()
        for mail in mails:
            rig.send(self.port, mail)
        return count / (max(self.answers.next() for _ in mails) - start)


@contextmanager
def pbem(
    folder: Path, prepare: Callable[[Home], None] = lambda home: None, **settings: Any
) -> Iterator[Target]:
    port = free_port()
    with rig.collecting() as answers:
        listen = {"address": f"{LOOPBACK}:{port}"}
        home = worlds.new_home(folder, smtp={"url": answers.url}, listen=listen, **settings)
        prepare(home)
        mails = rig.order_mails(worlds.last_mails(home))
        home.database.close()
        command = ("pbem", "--home", folder, "serve")
        with rig.running(command, port, folder / "log", PBEM_IMAP_PASSWORD="demopass") as pid:
            yield Target(port, pid, mails, answers)


@contextmanager
def floor(folder: Path, mails: Iterator[bytes]) -> Iterator[Target]:
    port = free_port()
    with rig.collecting() as answers:
        command = ("benchmarks.floor", folder / "floor.db", port, answers.url.rpartition(":")[2])
        with rig.running(command, port, folder / "floor.log") as pid:
            yield Target(port, pid, mails, answers)


def _median_times(*targets: Target) -> list[float]:
    """In turns, so that whatever disturbs the machine disturbs each alike."""
    rounds = [[each.answer_time() for each in targets] for _ in range(_WARM_UP + _SAMPLES)]
    return [1000 * median(times) for times in zip(*rounds[_WARM_UP:], strict=True)]


def floor_time(folder: Path) -> float:
    """The floor's time for a receipt, in milliseconds."""
    mails = rig.order_mails(worlds.last_mails(worlds.new_home(folder)))
    with floor(folder, mails) as bare:
        return _median_times(bare)[0]


def against_the_floor(folder: Path) -> Iterator[Row]:
    with pbem(folder / "fresh") as ours, floor(folder, ours.mails) as bare:
        time_taken, least = _median_times(ours, bare)
        figure = f"{time_taken:.1f} ms, {time_taken / least:.1f} times the floor's {least:.1f}"
        yield "order mail to its receipt, median", figure
        rates = [(ours.burst_rate(), bare.burst_rate()) for _ in range(_BURSTS)]
        rate, most = map(median, zip(*rates, strict=True))
        yield f"a burst of {_BURST}", f"{rate:.0f}/s, {rate / most:.2f} of the floor's {most:.0f}"


def over_imap(folder: Path) -> Iterator[Row]:
    with pymap_server() as account, pbem(folder / "imap", imap={"url": account.url}) as ours:
        times = []
        for mail in islice(ours.mails, 21):
            time.sleep(0.3)
            start = time.perf_counter()
            account.append(mail)
            times.append(1000 * (ours.answers.next() - start))
    figure = f"median {median(times[1:]):.0f} ms, slowest {max(times[1:]):.0f} ms"
    yield "mail appended over IMAP to its receipt", figure


def at_scale(folder: Path) -> Iterator[Row]:
    homes: dict[str, Callable[[Home], None]] = {
        "a fresh match": lambda home: None,
        "1,000 matches and 100,000 mails": lambda home: worlds.crowd(home, 1000, 100_000),
        "turn 100": lambda home: worlds.age(home, 99),
    }
    with ExitStack() as servers:
        targets = [
            servers.enter_context(pbem(folder / f"scale{index}", prepare))
            for index, prepare in enumerate(homes.values())
        ]
        fresh, *others = _median_times(*targets)
    for name, taken in zip(list(homes)[1:], others, strict=True):
        yield f"a receipt with {name}", f"{taken:.1f} ms, {taken / fresh:.2f} times a fresh match's"


def memory(folder: Path) -> Iterator[Row]:
    with pbem(folder / "memory") as ours:
        time.sleep(2)
        yield "idle memory, just started", f"{rig.resident_mib(ours.pid):.0f} MiB"
        ours.burst_rate()
        warm = rig.resident_mib(ours.pid)
        yield f"idle memory, after {_BURST} mails", f"{warm:.0f} MiB"
        for _ in range(10_000 // _BURST):
            ours.burst_rate()
        yield "growth over 10,000 more", f"{rig.resident_mib(ours.pid) / warm - 1:.1%}"
        for _ in range(_LARGE_MAILS):
            rig.send(ours.port, next(ours.mails) + _LARGE_QUOTE)
            ours.answers.next()
        time.sleep(2)
        yield f"idle memory, after {_LARGE_MAILS} of 20 MB", f"{rig.resident_mib(ours.pid):.0f} MiB"
