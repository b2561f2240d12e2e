"""Remembers what is failing, since when, and whether it was told.

It is kept in the names and times of files, because those can be written when the database
cannot, even on a full disk, and outlive a `tick`. Where not even they can, memory serves.
"""

import os
from contextlib import suppress
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from pbem.resources import decode_text

_FAULT = "pbem.fault."
_TOLD = "pbem.told."


@dataclass(frozen=True)
class Fault:
    # What the server was doing.
    step: str
    # What let it down. One cause is told once, however many steps it stops.
    cause: str
    since: datetime
    detail: str


class Faults:
    def __init__(self, home: Path) -> None:
        self._home = home
        self._since: dict[tuple[str, str], datetime] = {}
        self._told: set[str] = set()

    def current(self) -> list[Fault]:
        found = []
        for file in self._files():
            step, _, cause = file.name.removeprefix(_FAULT).partition(".")
            with suppress(OSError):
                since = datetime.fromtimestamp(file.stat().st_mtime, UTC)
                detail = decode_text(file.read_bytes()) or f"{cause} failed"
                found.append(Fault(step, cause, since, detail))
        return found

    def note(self, step: str, cause: str, detail: str, now: datetime) -> Fault:
        stored = [each.since for each in self.current() if (each.step, each.cause) == (step, cause)]
        since = min(now, self._since.get((step, cause), now), *stored)
        file = self._home / f"{_FAULT}{step}.{cause}"
        with suppress(OSError):
            file.touch(mode=0o600)
            file.write_text(detail, "utf-8", "replace")
        try:
            os.utime(file, (since.timestamp(),) * 2)
        except OSError:
            self._since[step, cause] = since
        return Fault(step, cause, since, detail)

    def clear(self, step: str) -> bool:
        """Forget a step's faults, and return whether it had any."""
        files = self._files(f"{step}.")
        causes = {file.suffix[1:] for file in files}
        causes |= {cause for each, cause in self._since if each == step}
        for file in files:
            with suppress(OSError):
                file.unlink()
        for cause in causes:
            self._since.pop((step, cause), None)
            if not any(each.cause == cause for each in self.current()):
                self.release(cause)
        return bool(causes)

    def claim(self, cause: str) -> bool:
        """Claim the job of reporting a cause. Only one caller, in any process, gets True."""
        try:
            (self._home / f"{_TOLD}{cause}").touch(mode=0o600, exist_ok=False)
        except FileExistsError:
            return False
        except OSError:
            if cause in self._told:
                return False
            self._told.add(cause)
        return True

    def release(self, cause: str) -> None:
        self._told.discard(cause)
        with suppress(OSError):
            (self._home / f"{_TOLD}{cause}").unlink()

    def _files(self, prefix: str = "") -> list[Path]:
        try:
            return sorted(f for f in self._home.iterdir() if f.name.startswith(_FAULT + prefix))
        except OSError:
            return []
