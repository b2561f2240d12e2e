"""How long a command takes from its start to its exit."""

import subprocess
import sys
import time
from collections.abc import Iterator
from pathlib import Path
from statistics import median

from benchmarks import rig, worlds
from benchmarks.serving import Row

_RUNS = 5


def measure(folder: Path) -> Iterator[Row]:
    home = worlds.new_home(folder)
    mails = rig.order_mails(worlds.last_mails(home))
    home.database.close()

    def run(*arguments: str, given: bytes = b"") -> float:
        command = [sys.executable, "-m", "pbem", "--home", str(folder), *arguments]
        start = time.perf_counter()
        subprocess.run(command, input=given, check=True, capture_output=True)
        return 1000 * (time.perf_counter() - start)

    say = ("say", worlds.MATCH, "--as", "L0", "Explorar Solar")
    rounds = [(run("--help"), run("deliver", given=next(mails)), run(*say)) for _ in range(_RUNS)]
    least, *others = map(median, zip(*rounds, strict=True))
    yield "pbem --help", f"{least:.0f} ms"
    for name, taken in zip(("deliver", "say"), others, strict=True):
        yield f"pbem {name}", f"{taken:.0f} ms, {taken / least:.1f} times --help"
