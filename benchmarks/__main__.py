"""Runs the measures named as arguments, or all of them."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path
from statistics import median

from benchmarks import parsing, photos, reading, serving, turns


def start_up(_folder: Path) -> Iterator[serving.Row]:
    times = []
    for _ in range(11):
        start = time.perf_counter()
        subprocess.run([sys.executable, "-m", "pbem", "--help"], check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    yield "pbem --help", f"{1000 * median(times):.0f} ms"


def large_bodies(_folder: Path) -> Iterator[serving.Row]:
    for stage, measure in (("reading", reading.measure), ("parsing", parsing.measure)):
        shape, milliseconds = max(measure(), key=lambda row: row[1])
        yield f"slowest body in {stage}", f"{milliseconds:.0f} ms ({shape})"


MEASURES: dict[str, Callable[[Path], Iterator[serving.Row]]] = {
    "receipts": serving.against_the_floor,
    "imap": serving.over_imap,
    "turns": turns.measure,
    "scale": serving.at_scale,
    "memory": serving.memory,
    "photos": photos.measure,
    "help": start_up,
    "bodies": large_bodies,
}

if unknown := set(sys.argv[1:]) - MEASURES.keys():
    sys.exit(f"no measure named {', '.join(sorted(unknown))}: choose from {', '.join(MEASURES)}")
# As `pbem serve` does, for the measures that run its code in this process.
for name in sys.argv[1:] or MEASURES:
    with tempfile.TemporaryDirectory(prefix="pbem-bench-") as folder:
        for what, figure in MEASURES[name](Path(folder)):
            print(f"{what:<56} {figure}", flush=True)
