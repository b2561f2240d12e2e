"""Words an error in one line that holds no key, password, order or secret."""

import traceback
from pathlib import Path

from sqlalchemy.exc import DBAPIError

from pbem.mail.errors import MailError
from pbem.referee.stored.reply_context import KEY
from pbem.resources import UserError
from pbem.store.database import OutboxBusy, database_failed

_ADVICE = {
    "SQLITE_CORRUPT": "it is damaged: `pbem restore` puts a backup in its place",
    "SQLITE_NOTADB": "it is damaged: `pbem restore` puts a backup in its place",
    "SQLITE_FULL": "free some space on the disk",
    "SQLITE_IOERR": "check the disk and its free space",
    "SQLITE_BUSY": "close the program that keeps it locked",
}


def foreseen(error: BaseException) -> str | None:
    """The one-line message of an expected error, or None if the error is a bug."""
    if isinstance(error, DBAPIError) and database_failed(error):
        code = "_".join(getattr(error.orig, "sqlite_errorname", "").split("_")[:2])
        otherwise = "check its permissions" if code else "check PostgreSQL and `database`"
        said = " ".join(str(error.orig).partition("\n")[0].split())
        return f"the database failed ({said}): {_ADVICE.get(code, otherwise)}"
    if isinstance(error, OSError) and error.filename:
        why = "a file is in the way" if isinstance(error, FileExistsError) else error.strerror
        return f"cannot use {error.filename}: {why}"
    if isinstance(error, MailError | UserError | OSError | OutboxBusy):
        # A mail server may quote the header that it objects to.
        return KEY.sub("[key]", " ".join(str(error).split()))
    return None


def describe(error: BaseException) -> str:
    """One line on any error. For a bug it gives only the place, as the text may hold secrets."""
    frames = traceback.extract_tb(error.__traceback__)[-4:]
    trail = " > ".join(f"{Path(frame.filename).name}:{frame.lineno}" for frame in frames)
    return foreseen(error) or f"{type(error).__name__} at {trail}"
