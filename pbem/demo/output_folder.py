"""The demo's output folder. Only what an earlier demo wrote there is ever removed."""

import fcntl
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from pbem.demo.progress import INDEX
from pbem.resources import UserError

# Lists what the last demo wrote, a name a line.
_MARK = ".pbem-demo"


@contextmanager
def claimed(folder: Path, games: Sequence[str]) -> Iterator[None]:
    """Lock the output folder against other demos, and clear what the last one wrote there."""
    mark, wanted = folder / _MARK, [*games, INDEX]
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is not a folder: choose another --out")
    folder.mkdir(parents=True, exist_ok=True)
    if not mark.is_file() and any(folder.iterdir()):
        raise UserError(f"{folder} holds files that are not a demo's: choose another --out")
    with mark.open("a+", encoding="utf-8", errors="replace") as record:
        try:
            fcntl.flock(record, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"another demo is running in {folder}: choose another --out") from None
        record.seek(0)
        _clear(folder, record.read().splitlines(), wanted)
        record.truncate(0)
        print(*wanted, sep="\n", file=record, flush=True)
        yield


def _clear(folder: Path, own: Sequence[str], wanted: Sequence[str]) -> None:
    entries = list(folder.iterdir())
    for entry in entries:
        if entry.name in wanted and entry.name not in own:
            raise UserError(f"{entry} is not a demo's: move it, or choose another --out")
    for entry in (each for each in entries if each.name in own):
        if entry.is_dir() and not entry.is_symlink():
            shutil.rmtree(entry)
        else:
            entry.unlink()
