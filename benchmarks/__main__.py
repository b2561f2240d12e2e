"""Runs the measures named as arguments, or else those of speed."""

import sys
import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from benchmarks import club, commands, parsing, photos, reading, serving, turns

Measure = Callable[[Path], Iterator[serving.Row]]


def large_bodies(_folder: Path) -> Iterator[serving.Row]:
    for stage, measure in (("reading", reading.measure), ("parsing", parsing.measure)):
        shape, milliseconds = max(measure(), key=lambda row: row[1])
        yield f"slowest body in {stage}", f"{milliseconds:.0f} ms ({shape})"


SPEED: dict[str, Measure] = {
    "receipts": serving.against_the_floor,
    "imap": serving.over_imap,
    "scale": serving.at_scale,
    "rush": club.rush,
    "outbox": club.picking,
    "turns": turns.against_the_floor,
    "players": turns.with_more_players,
    "commands": commands.measure,
    "servers": club.two_servers,
}
MEASURES = SPEED | {"memory": serving.memory, "photos": photos.measure, "bodies": large_bodies}

if unknown := set(sys.argv[1:]) - MEASURES.keys():
    sys.exit(f"no measure named {', '.join(sorted(unknown))}: choose from {', '.join(MEASURES)}")
for name in sys.argv[1:] or SPEED:
    with tempfile.TemporaryDirectory(prefix="pbem-bench-") as folder:
        for what, figure in MEASURES[name](Path(folder)):
            print(f"{what:<56} {figure}", flush=True)
