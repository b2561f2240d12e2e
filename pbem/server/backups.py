"""Writes a backup: a zip file with the settings and a SQLite copy of the database."""

import re
import tempfile
import zipfile
from datetime import datetime
from pathlib import Path

from pbem.mail.sending import sync_to_disk
from pbem.resources import UserError
from pbem.server.layout import BACKUPS, DATABASE, SETTINGS
from pbem.store import copying
from pbem.store.database import Database

_ROUTINE = re.compile(r"pbem-\d{8}-\d{6}-\d{6}\.zip")


def name_at(now: datetime, prefix: str = "pbem") -> str:
    return f"{prefix}-{now:%Y%m%d-%H%M%S-%f}.zip"


def write(home: Path, database: Database, target: Path) -> Path:
    """Write a backup. The file appears whole or not at all."""
    if target.exists() and not _is_backup(target):
        raise UserError(f"{target} exists and is not a backup: choose another name")
    target.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".pbem-", dir=target.parent) as scratch:
        copy, draft = Path(scratch, DATABASE), Path(scratch, "draft")
        for file in (copy, draft):
            file.touch(mode=0o600)
        copying.snapshot(database, copy)
        with zipfile.ZipFile(draft, "w", zipfile.ZIP_DEFLATED, strict_timestamps=False) as archive:
            archive.write(copy, DATABASE)
            if (home / SETTINGS).exists():
                archive.write(home / SETTINGS, SETTINGS)
        sync_to_disk(draft)
        draft.replace(target)
    sync_to_disk(target.parent)
    return target


def _is_backup(file: Path) -> bool:
    try:
        with zipfile.ZipFile(file) as archive:
            return DATABASE in archive.namelist()
    except zipfile.BadZipFile:
        return False


def keep_safe(home: Path, database: Database, before: str, now: datetime) -> Path:
    """Write a backup before a risky change. Routine backups never push it out."""
    return write(home, database, home / BACKUPS / name_at(now, f"before-{before}"))


def keep_last(newest: Path, count: int) -> None:
    """Delete the older routine backups beside this one."""
    others = (file for file in newest.parent.iterdir() if file != newest)
    routine = sorted((file for file in others if _ROUTINE.fullmatch(file.name)), reverse=True)
    for file in routine[count - 1 :]:
        file.unlink()
