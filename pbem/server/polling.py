"""Stores the mail that comes by IMAP, and remembers how far each folder was read."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlmodel import select

from pbem.mail.addresses import split_tag
from pbem.mail.cursors import Cursor
from pbem.mail.errors import LoginRefused
from pbem.mail.imap import Arrival, ImapMailbox
from pbem.mail.poller import Poller
from pbem.referee.stored.reply_context import KEY
from pbem.server.arrivals import find_lane
from pbem.server.config import Imap
from pbem.server.home import BEGAN, Clock, Home
from pbem.server.watch import Watch
from pbem.store import inbox, locks, marks
from pbem.store.tables import CursorRow

# The mark of the last whole pass over the mailbox.
POLLED = "polled"
_MARK_EVERY = timedelta(minutes=1)
_REFUSED = "mailbox refused"
_PAUSE_AFTER_REFUSAL = timedelta(minutes=15)


def _plus_tags(address: str) -> re.Pattern[str]:
    """The tags that mail for the server may have: a key, and any that its own address has."""
    if own := re.escape(split_tag(address)[1]):
        return re.compile(rf"{own}(\+{KEY.pattern})?", re.IGNORECASE)
    return KEY


@dataclass(frozen=True)
class PolledAccount:
    """The IMAP account that the server polls, with its cursors in the database."""

    home: Home
    imap: Imap
    clock: Clock

    @property
    def name(self) -> str:
        return f"{self.imap.endpoint.user} at {self.imap.endpoint.host}"

    def poller(self, synced: Callable[[datetime], object]) -> Poller:
        watch = Watch(self.home, self.clock)

        def note(started_at: datetime) -> None:
            synced(started_at)
            with self.home.database.transaction(shared=True) as session:
                marks.renew(session, POLLED, started_at, _MARK_EVERY)
            watch.passed("polling")

        with self.home.database.reading() as session:
            began = marks.get(session, BEGAN)
        assert began
        mailbox = ImapMailbox(
            self.imap.endpoint,
            self.imap.login,
            not_before=began.at,
            max_bytes=self.home.config.limits.mail_bytes,
            move_to=self.imap.move_to,
            plus_tags=_plus_tags(self.home.config.address),
        )
        return Poller(
            mailbox=mailbox,
            cursors=self.cursors,
            store=self._store,
            synced=note,
            failed=partial(watch.failed, "polling"),
            clock=self.clock,
            interval=self.imap.poll_seconds,
        )

    def poll_unless_refused(self, synced: Callable[[datetime], object]) -> None:
        """One pass. A recent refusal is raised again untried, or cron would earn a ban."""
        with self.home.database.reading() as session:
            refused = marks.get(session, _REFUSED)
        if refused and abs(self.clock() - refused.at) < _PAUSE_AFTER_REFUSAL:
            raise LoginRefused(f"{refused.note} (`pbem doctor` tries again at once)")
        try:
            self.poller(synced).poll_once()
        except LoginRefused as error:
            with self.home.database.transaction() as session:
                marks.put(session, _REFUSED, self.clock(), str(error))
            raise

    def forget_refusal(self) -> None:
        with self.home.database.transaction() as session:
            marks.clear(session, _REFUSED)

    def cursors(self) -> list[Cursor]:
        with self.home.database.reading() as session:
            rows = session.exec(select(CursorRow).where(CursorRow.account == self.name))
            return [Cursor(row.folder, row.uidvalidity, row.last_uid, row.since) for row in rows]

    def _store(self, arrival: Arrival, cursor: Cursor) -> None:
        # A mailbox whose clock runs ahead of ours must not make an order late.
        arrived = min(arrival.arrived, self.clock())
        with self.home.database.transaction(shared=True) as session:
            # Another server may be reading the same mailbox.
            locks.take(session, self.name)
            lane = find_lane(session, arrival.raw)
            inbox.add(session, arrival.raw, arrived, oversize=arrival.oversize, lane=lane)
            session.merge(
                CursorRow(
                    account=self.name,
                    folder=cursor.folder,
                    uidvalidity=cursor.uidvalidity,
                    last_uid=cursor.last_uid,
                    since=cursor.since,
                )
            )
