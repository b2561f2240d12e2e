import os
import signal
import subprocess
from contextlib import suppress
from pathlib import Path

import pytest

from pbem.cli import run
from tests.support.process import Pbem, wait_until


def test_an_unknown_game_is_refused_before_anything_is_written(tmp_path, capsys):
    assert run(["demo", "../chess", "--out", str(tmp_path / "out")]) == 1
    assert "choose astartes or thule" in capsys.readouterr().err
    assert list(tmp_path.iterdir()) == []


@pytest.mark.slow
@pytest.mark.parametrize("how", [signal.SIGINT, signal.SIGKILL], ids=["Ctrl-C", "killed"])
def test_a_demo_that_is_stopped_leaves_nothing_running(tmp_path, how):
    # A shell's background job ignores Ctrl-C, and the demo would inherit that.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    out = tmp_path / "out"
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    arguments = ("demo", "astartes", "--imap", "--out", out)
    with Pbem(tmp_path).start(*arguments, start_new_session=True, **streams) as process:
        try:
            wait_until(lambda: any(out.glob("*/inboxes/*/new/*")), 120, "the invitations")
            # A terminal interrupts the whole group.
            (os.killpg if how == signal.SIGINT else os.kill)(process.pid, how)
            assert process.communicate(timeout=60)[1] == b""
            wait_until(lambda: not running_in(process.pid), what="the servers to end")
        finally:
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGKILL)
    assert process.returncode == (130 if how == signal.SIGINT else -how)
    assert not (out / "index.html").exists()


def running_in(group):
    """Orphans that have ended stay listed where nothing reaps them."""
    states = []
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            state, _, its_group, *_ = stat.read_bytes().rpartition(b")")[2].split()
            states += [state] if int(its_group) == group else []
    return set(states) - {b"Z"}
