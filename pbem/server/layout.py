"""The files of a home, and who may read them."""

import fcntl
import os
import pwd
import shlex
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from pbem.resources import UserError
from pbem.store.database import try_lock

SETTINGS = "pbem.toml"
DATABASE = "pbem.db"
MAILDIR = "outbox"
BACKUPS = "backups"
IN_USE = "pbem.in-use"
PASSWORD = "pbem.password"
TOKENS = "pbem.tokens"
_SERVING = "pbem.serving"


def make_folder(path: Path) -> None:
    """Create the home's folder, private. One that holds other things keeps its mode."""
    path.mkdir(mode=0o700, parents=True, exist_ok=True)
    facts = path.stat()
    shared = facts.st_uid != os.geteuid() or facts.st_mode & stat.S_ISVTX
    if not shared and not any(path.iterdir()):
        path.chmod(0o700)


def refuse_root(path: Path) -> None:
    """Refuse to run as root in another user's home, whose server could not open root's files."""
    file = next((path / name for name in (DATABASE, SETTINGS) if (path / name).exists()), None)
    if file and os.geteuid() == 0 and (number := file.stat().st_uid):
        owner = str(number)
        with suppress(KeyError):
            owner = pwd.getpwuid(number).pw_name
        raise UserError(f"{path} belongs to the user {owner}: run pbem as that user, not as root")


def write_private(file: Path, data: bytes) -> None:
    file.touch(mode=0o600, exist_ok=False)
    file.write_bytes(data)


def keep_password(path: Path, password: str) -> None:
    (path / PASSWORD).unlink(missing_ok=True)
    write_private(path / PASSWORD, os.fsencode(f"{password}\n"))


def password_command(path: Path) -> str:
    """The command that prints the password which is kept in a home."""
    return shlex.join(["cat", str(path.resolve() / PASSWORD)])


def mark_in_use(path: Path) -> None:
    """Record that the home has had a match, so that an empty database is known to be a loss."""
    (path / IN_USE).touch(mode=0o600)


def own_files(path: Path) -> list[Path]:
    """All that pbem has put in a home."""
    found = (*path.glob("pbem.*"), path / MAILDIR, path / BACKUPS)
    return sorted(file for file in found if file.exists())


@contextmanager
def serving(path: Path) -> Iterator[None]:
    """Hold the shared lock which shows that a server is running in this home."""
    (path / _SERVING).touch(0o600)
    with (path / _SERVING).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_SH)
        yield


def is_served(path: Path) -> bool:
    try:
        with (path / _SERVING).open() as lock:
            return not try_lock(lock)
    except FileNotFoundError:
        return False
