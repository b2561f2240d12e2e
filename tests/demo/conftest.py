import fcntl
import os
from dataclasses import dataclass
from pathlib import Path

import pytest

from tests.support.process import Pbem


@dataclass(frozen=True)
class Demo:
    folder: Path
    printed: str

    def pbem(self, game):
        return Pbem(self.folder / game / "home")


@pytest.fixture(scope="session")
def demo(tmp_path_factory):
    """What `make demo` leaves. Parallel workers share one run."""
    base = tmp_path_factory.getbasetemp()
    shared = base.parent if "PYTEST_XDIST_WORKER" in os.environ else base
    folder = shared / "demo de año"
    with (shared / "demo.log").open("a+", encoding="utf-8") as log:
        fcntl.flock(log, fcntl.LOCK_EX)
        if not log.seek(0, os.SEEK_END):
            languages = ("--language", "en", "--language", "es")
            run = Pbem(shared).run("demo", *languages, "--imap", "--out", folder, timeout=600)
            assert run.stderr == ""
            log.write(run.stdout)
        log.seek(0)
        return Demo(folder, log.read())
