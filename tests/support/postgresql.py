"""A real PostgreSQL server of our own, on loopback and in a temporary folder."""

import itertools
import os
import pwd
import shutil
import signal
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path

import pytest

from tests.support.ports import LOOPBACK, free_port
from tests.support.process import wait_until

PASSWORD = "pg-s3cret"

_SETTINGS = {
    "listen_addresses": LOOPBACK,
    "unix_socket_directories": "",
    "fsync": "off",
    "shared_buffers": "16MB",
    "dynamic_shared_memory_type": "mmap",
    # Far from UTC, so that a time which depends on it shows.
    "timezone": "Pacific/Auckland",
}


def _find_programs():
    """Debian keeps them off the path, in a folder for each version."""
    debian = Path("/usr/lib/postgresql").glob("*/bin/initdb")
    newest = max(debian, key=lambda path: float(path.parts[-3]), default=shutil.which("initdb"))
    return newest and Path(newest).parent


class Postgresql:
    def __init__(self, programs, folder, settings):
        self.port, self._settings = free_port(), _SETTINGS | settings
        self._programs, self._folder, self._process = programs, folder, None
        self._numbers = itertools.count(1)
        self._options = {"cwd": folder, "env": {"LC_ALL": "C"}}
        (folder / "password").write_text(PASSWORD, encoding="utf-8")
        if os.geteuid() == 0:  # PostgreSQL refuses to run as root.
            owner = pwd.getpwnam("nobody")
            self._options |= {"user": owner.pw_uid, "group": owner.pw_gid, "extra_groups": []}
            for path in (folder, folder / "password"):
                os.chown(path, owner.pw_uid, owner.pw_gid)
        command = [programs / "initdb", "--pgdata=data", "--username=admin", "--pwfile=password"]
        command += ["--auth=password", "--encoding=UTF8", "--no-sync"]
        done = subprocess.run(command, capture_output=True, text=True, **self._options)
        assert done.returncode == 0, done.stderr

    def start(self):
        """Start, or start again on the same port with the same data."""
        command = [self._programs / "postgres", "-D", "data", "-p", str(self.port)]
        command += [f"--{name}={value}" for name, value in self._settings.items()]
        log = self._folder / "log"
        with log.open("wb") as output:
            self._process = subprocess.Popen(command, stdout=output, stderr=output, **self._options)
        ready = "ready to accept connections"
        wait_until(lambda: ready in log.read_text() or self._process.poll() is not None, 60, ready)
        assert self._process.poll() is None, log.read_text()

    def stop(self):
        """As in a crash: every connection drops at once."""
        process, self._process = self._process, None
        if process:
            process.send_signal(signal.SIGQUIT)
            process.wait(30)

    def url(self, name, user="pbem"):
        return f"postgresql://{user}:{PASSWORD}@{LOOPBACK}:{self.port}/{name}"

    def administer(self, statement, name="postgres"):
        import psycopg

        with psycopg.connect(self.url(name, "admin"), autocommit=True) as connection:
            connection.execute(statement)

    def new_database(self, options="OWNER pbem", **settings):
        """The URL of an empty database, for a user with no special rights."""
        name = f"club{next(self._numbers)}"
        self.administer(f"CREATE DATABASE {name} {options}")
        for setting, value in settings.items():
            self.administer(f"ALTER DATABASE {name} SET {setting} = '{value}'")
        return self.url(name)


@contextmanager
def postgresql_server(**settings):
    """Skips the test where PostgreSQL or its driver is absent."""
    pytest.importorskip("psycopg")
    programs = _find_programs() or pytest.skip("needs PostgreSQL")
    # Not pytest's tmp_path, which is closed to the user that the server runs as.
    with tempfile.TemporaryDirectory(prefix="postgresql") as folder:
        server = Postgresql(programs, Path(folder), settings)
        try:
            server.start()
            server.administer(f"CREATE USER pbem PASSWORD '{PASSWORD}'")
            yield server
        finally:
            server.stop()
