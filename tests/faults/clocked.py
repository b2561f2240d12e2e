"""The `pbem` command on a clock that a test can move: `python -m tests.faults.clocked ...`."""

import os
from datetime import UTC, datetime, timedelta
from pathlib import Path

from pbem import cli
from pbem.server import home

VARIABLE = "TEST_CLOCK"


class SharedClock:
    """Runs as the real one does, at an offset that every process reads from a file."""

    def __init__(self, file):
        self.file = Path(file)

    def __call__(self):
        return datetime.now(UTC) + timedelta(seconds=float(self.file.read_text()))

    def set(self, moment):
        draft = self.file.with_suffix(".new")
        draft.write_text(str((moment - datetime.now(UTC)).total_seconds()))
        draft.replace(self.file)

    def move(self, **by):
        self.set(self() + timedelta(**by))


def main():
    home.real_clock = SharedClock(os.environ[VARIABLE])
    cli.main()


if __name__ == "__main__":
    main()
