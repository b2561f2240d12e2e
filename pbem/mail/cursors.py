"""How far a folder has been read, kept so that a crash may repeat a mail but never skip one."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta

_OVERLAP = timedelta(hours=1)


@dataclass(frozen=True, slots=True)
class Cursor:
    """Every UID up to `last_uid` is dealt with. `since` is the place to go back to without UIDs.

    A `last_uid` of 0 promises nothing, and the folder is then read by date.
    """

    folder: str
    uidvalidity: int
    last_uid: int
    since: datetime


def resume(saved: Cursor | None, folder: str, uidvalidity: int, not_before: datetime) -> Cursor:
    """The cursor to read from, now that the folder has this UIDVALIDITY."""
    if saved and saved.uidvalidity == uidvalidity:
        return saved
    return Cursor(folder, uidvalidity, 0, saved.since if saved else not_before)


def earliest(cursor: Cursor, not_before: datetime) -> datetime:
    """The oldest arrival to take when reading by date. A mailbox's times are whole seconds."""
    return max(cursor.since - _OVERLAP, not_before).replace(microsecond=0)


class Backlog:
    """A folder's unstored UIDs, which are stored in order of arrival and not of UID."""

    def __init__(self, cursor: Cursor, wanted: Iterable[int], highest_uid: int) -> None:
        self.cursor = cursor
        self._waiting = set(wanted)
        self._highest_uid = highest_uid

    def advance(self, uid: int, arrived: datetime) -> Cursor:
        """The cursor to commit together with this mail."""
        self._waiting.remove(uid)
        before = self.cursor
        if not self._waiting:
            last_uid = self._highest_uid
        elif before.last_uid:
            last_uid = min(self._waiting) - 1
        else:
            # Mail skipped as too old may lie above any UID, so a reading by date stays one.
            last_uid = 0
        # Not the latest time ever seen: one mail dated in the future would then hide all others.
        self.cursor = Cursor(before.folder, before.uidvalidity, last_uid, arrived)
        return self.cursor
