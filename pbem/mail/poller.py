"""Keeps reading a mailbox, whatever fails, and says how far in time it has read."""

import threading
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass, field, replace
from datetime import datetime

from pbem.mail.cursors import Cursor
from pbem.mail.errors import LoginRefused
from pbem.mail.imap import Arrival, ImapMailbox, StoreArrival


@dataclass(frozen=True, kw_only=True)
class Poller:
    """Polls one mailbox and hands on its mail. The callbacks run in the thread that polls.

    `store` commits a mail with its cursor, and may be handed the same mail again. `synced` gets
    the time at which a whole pass began: all that had arrived by then is stored. `failed` gets
    every error of `run`, the other callbacks' included, and must not raise.
    """

    mailbox: ImapMailbox
    cursors: Callable[[], Iterable[Cursor]]
    store: StoreArrival
    synced: Callable[[datetime], object]
    failed: Callable[[Exception], object]
    clock: Callable[[], datetime]
    interval: float = 30
    first_retry: float = 0.25
    longest_retry: float = 120
    # Small hosts ban a machine after 10 to 20 refused logins.
    first_login_retry: float = 300
    longest_login_retry: float = 1800
    _nudged: threading.Event = field(default_factory=threading.Event, init=False)

    def run(self, stop: threading.Event) -> None:
        """Poll until `stop` is set: on news in the inbox, on a nudge, and every `interval`."""
        pause, login_pause = self.first_retry, self.first_login_retry
        with closing(self.mailbox):
            while not stop.is_set():
                try:
                    self._read(stop)
                    self.mailbox.wait(self.interval, stop, self._nudged)
                    pause, login_pause = self.first_retry, self.first_login_retry
                except LoginRefused as error:
                    self.failed(error)
                    stop.wait(login_pause)
                    login_pause = min(login_pause * 2, self.longest_login_retry)
                except Exception as error:
                    self.mailbox.close()
                    self.failed(error)
                    stop.wait(pause)
                    pause = min(pause * 2, self.longest_retry)

    def nudge(self) -> None:
        """Ask, from any thread, for a pass that begins after now. It cuts no back-off short."""
        self._nudged.set()

    def poll_once(self) -> None:
        """One pass on a connection of its own. Errors are raised, and `failed` is not called."""
        with closing(self.mailbox):
            self._read(threading.Event())

    def _read(self, stop: threading.Event) -> None:
        self.mailbox.connect()
        self._nudged.clear()
        started_at = self.clock()

        def store(arrival: Arrival, cursor: Cursor) -> None:
            # A mail dated in the future must not put `since` beyond mail that is yet to come.
            self.store(arrival, replace(cursor, since=min(cursor.since, started_at)))

        self.mailbox.fetch(self.cursors(), store, stop)
        if not stop.is_set():
            self.synced(started_at)
