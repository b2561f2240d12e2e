"""Stores mail from the SMTP receiver, IMAP or a pipe, before anything else is done with it."""

import fcntl
import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import datetime, timedelta
from functools import partial

from sqlalchemy.exc import DBAPIError
from sqlmodel import Session, select

from pbem.mail.addresses import split_tag
from pbem.mail.cursors import Cursor
from pbem.mail.errors import LoginRefused
from pbem.mail.imap import Arrival, ImapMailbox
from pbem.mail.poller import Poller
from pbem.mail.reading.mime import split_mail
from pbem.mail.receiver import Receiver
from pbem.referee.identify.lanes import lane_of
from pbem.referee.stored.reply_context import KEY
from pbem.server.config import Imap, Listen
from pbem.server.home import BEGAN, Clock, Home
from pbem.server.watch import Watch
from pbem.store import inbox, locks, marks
from pbem.store.tables import CursorRow

# The mark of the last whole pass over the mailbox.
POLLED = "polled"
_MARK_EVERY = timedelta(minutes=1)
_REFUSED = "mailbox refused"
_PAUSE_AFTER_REFUSAL = timedelta(minutes=15)


def store_mail(home: Home, raw: bytes, now: datetime, *, direct: bool = False) -> None:
    """Commit a mail to the inbox. Of an oversize one only the headers are kept, to refuse it."""
    oversize = len(raw) > home.config.limits.mail_bytes
    if oversize:
        raw = raw[: split_mail(raw)[1]]
    with home.database.transaction(shared=True) as session:
        inbox.add(session, raw, now, oversize=oversize, direct=direct, lane=_lane(session, raw))


def _lane(session: Session, raw: bytes) -> str | None:
    """A mail's lane. A bug in finding it must not keep the mail from being stored."""
    try:
        return lane_of(session, raw)
    except Exception as error:
        if isinstance(error, DBAPIError):
            raise
        return None


@contextmanager
def arriving(
    home: Home, clock: Clock, turned_away: Callable[[datetime], None] = lambda at: None
) -> Iterator[datetime]:
    """Gives a mail its time of arrival. No later deadline is resolved until the block ends."""
    with _locked(home, fcntl.LOCK_SH):
        try:
            with home.database.arriving():
                yield clock()
        except Exception:
            turned_away(clock())
            raise


def stored_until(home: Home, clock: Clock) -> datetime:
    """Wait for the mail that is being stored, and return a time up to which none is pending."""
    with _locked(home, fcntl.LOCK_EX):
        now = clock()
    home.database.await_arrivals()
    return now


@contextmanager
def _locked(home: Home, kind: int) -> Iterator[None]:
    # The folder itself is the lock, since a full disk may have no room for a file.
    folder = os.open(home.path, os.O_RDONLY)
    try:
        fcntl.flock(folder, kind)
        yield
    finally:
        os.close(folder)


def receiver_for(
    home: Home,
    listen: Listen,
    clock: Clock,
    stored: Callable[[], None],
    turned_away: Callable[[datetime], None] = lambda at: None,
) -> Receiver:
    watch = Watch(home, clock)

    def store(raw: bytes, _sender: str, _recipients: tuple[str, ...]) -> None:
        with watch.over("storing"), arriving(home, clock, turned_away) as now:
            # Only under LMTP is there a mail server in front, to have checked the sender.
            store_mail(home, raw, now, direct=not listen.lmtp)
        stored()

    host, port = listen.host_and_port
    limit = home.config.limits.mail_bytes
    return Receiver(
        home.config.address, store, host=host, port=port, max_bytes=limit, lmtp=listen.lmtp
    )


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
            lane = _lane(session, arrival.raw)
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
