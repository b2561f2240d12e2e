"""Runs `pbem` commands, and `pbem serve`, as processes."""

import json
import os
import resource
import signal
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

PBEM = (sys.executable, "-m", "pbem")


def wait_until(condition, timeout=90, what="the condition"):
    """The first true value of `condition()`."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        assert time.monotonic() < deadline, f"timed out waiting for {what}"
        time.sleep(0.02)
    return value


class Pbem:
    """The command line on one home. Keywords are environment variables.

    `limits` maps a `resource.RLIMIT_*` to its soft value in the processes started from then on.
    """

    def __init__(self, home, **environment):
        self.home = Path(home)
        inherited = {name: value for name, value in os.environ.items() if name[:5] != "PBEM_"}
        self.environment = inherited | {"PBEM_HOME": str(home)} | environment
        self.limits = {}
        self.command = PBEM

    def start(self, *arguments, **options):
        command = [*self.command, *map(str, arguments)]
        process = subprocess.Popen(command, env=self.environment, **options)
        for limit, value in self.limits.items():
            resource.prlimit(process.pid, limit, (value, resource.getrlimit(limit)[1]))
        return process

    def run(self, *arguments, stdin=b"", code=0, timeout=60):
        """Returns `.stdout` and `.stderr` as text. `code=None` accepts any exit code."""
        pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        with self.start(*arguments, **pipes) as process:
            try:
                given = stdin.encode() if isinstance(stdin, str) else stdin
                out, err = (each.decode() for each in process.communicate(given, timeout))
            finally:
                process.kill()
        assert "Traceback" not in err, err
        assert code in (None, process.returncode), f"exit {process.returncode}: {err}{out}"
        return subprocess.CompletedProcess(arguments, process.returncode, out, err)

    def status(self, match, *arguments):
        return json.loads(self.run("status", match, "--json", *arguments).stdout)

    @contextmanager
    def serving(self, *arguments):
        """`pbem serve`, ready on entry. If it still runs at the end, it must stop cleanly."""
        server = Server(self, arguments)
        try:
            server.start()
            yield server
            if server.running:
                assert server.stop() == 0, server.log
            assert "Traceback" not in server.log, server.log
        finally:
            server.kill()


class Server:
    """It can be killed and started again. `log` is all that it has printed."""

    def __init__(self, pbem, arguments=()):
        self._pbem, self._arguments = pbem, arguments
        self._log = pbem.home.with_name(f"{pbem.home.name}-serve-{id(self)}.log")
        self._log.touch()
        self.process = None

    @property
    def log(self):
        return self._log.read_text("utf-8")

    @property
    def running(self):
        return self.process is not None and self.process.poll() is None

    def start(self, wait=True):
        seen = len(self.log)
        with self._log.open("ab") as output:
            streams = {"stdin": subprocess.DEVNULL, "stdout": output, "stderr": output}
            self.process = self._pbem.start("serve", *self._arguments, **streams)
        if wait:
            self.wait_for(" serving ", after=seen)

    def wait_for(self, text, after=0, timeout=90):
        """Until the log has this text."""
        wait_until(lambda: text in self.log[after:] or not self.running, timeout, repr(text))
        assert text in self.log[after:], self.log

    def stop(self, how=signal.SIGTERM):
        """Its exit code."""
        self.process.send_signal(how)
        return self.process.wait(30)

    def kill(self):
        if self.running:
            self.stop(signal.SIGKILL)
