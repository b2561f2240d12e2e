"""The server itself: mail in, deadlines and mail out, once or until it is stopped."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing
from datetime import datetime
from functools import partial

from pbem.mail.errors import Unavailable
from pbem.mail.poller import Poller
from pbem.referee import pausing
from pbem.referee.conclusion import conclude
from pbem.referee.match import Match
from pbem.server import agenda, courier
from pbem.server.arrivals import Account, Clock, receiver_for
from pbem.server.home import Home
from pbem.store import matches

log = logging.getLogger(__name__)

# How often to look for work that another process stored, or that the clock made due.
_GLANCE_SECONDS = 0.5
_LONGEST_PAUSE = 60.0


def tick(home: Home, clock: Clock) -> None:
    """One pass. If the mailbox cannot be read, deadlines wait, and its error is raised last."""
    read_until: list[datetime] = []
    try:
        if home.config.imap:
            Account(home, home.config.imap, clock).poller(read_until.append, log.error).poll_once()
        else:
            read_until.append(clock())
    finally:
        agenda.do_all(home, clock(), max(read_until, default=None))
        courier.send_all(home, clock())


class Service:
    """The receiver and the poller store mail, one thread referees, and another sends."""

    def __init__(self, home: Home, clock: Clock) -> None:
        self.home = home
        self.clock = clock
        self._stop = threading.Event()
        self._work = threading.Event()
        self._mail_out = threading.Event()
        self._poller: Poller | None = None
        self._synced_at: datetime | None = None

    def stop(self) -> None:
        for event in (self._stop, self._work, self._mail_out):
            event.set()

    def run(self) -> None:
        config = self.home.config
        with ExitStack() as running:
            sender = running.enter_context(closing(courier.sender_for(self.home)))
            if config.receiver:
                receiver = receiver_for(self.home, config.receiver, self.clock, self._work.set)
                receiver.start()
                running.callback(receiver.stop)
                log.info("listening on %s:%s", config.receiver.host_and_port[0], receiver.port)
                self._allow_for_retries()
            if config.imap:
                account = Account(self.home, config.imap, self.clock)
                poller = self._poller = account.poller(self._synced, self._poll_failed)
                self._spawn(running, lambda: poller.run(self._stop))
            send = partial(courier.send_next, self.home, sender)
            self._spawn(running, lambda: self._repeat(lambda: send(self.clock()), self._mail_out))
            log.info("serving %s", config.address)
            self._repeat(self._referee, self._work)
        log.info("stopped")

    def _spawn(self, running: ExitStack, task: Callable[[], None]) -> None:
        thread = threading.Thread(target=task, daemon=True)
        thread.start()
        running.callback(thread.join, 10)
        running.callback(self.stop)

    def _repeat(self, step: Callable[[], bool], wanted: threading.Event) -> None:
        """Run a step for as long as it finds work, and outlive whatever it raises."""
        pause = _GLANCE_SECONDS
        while not self._stop.is_set():
            wanted.clear()
            try:
                if not step():
                    wanted.wait(_GLANCE_SECONDS)
                pause = _GLANCE_SECONDS
            except (Unavailable, *agenda.PASSING_FAULTS) as error:
                log.warning("%s", getattr(error, "orig", error))
                self._stop.wait(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)

    def _referee(self) -> bool:
        now = self.clock()
        read_until = self._synced_at if self._poller else now
        if agenda.do_next(self.home, now, read_until and min(read_until, now)):
            self._mail_out.set()
            return True
        if self._poller:
            with self.home.database.reading() as session:
                waking = matches.next_to_wake(session)
            if waking and waking[1] <= now:
                self._poller.nudge()
        return False

    def _synced(self, started_at: datetime) -> None:
        self._synced_at = started_at
        self._work.set()

    def _poll_failed(self, error: Exception) -> None:
        log.warning("%s", getattr(error, "orig", error))

    def _allow_for_retries(self) -> None:
        now = self.clock()
        with self.home.database.transaction() as session:
            for name in matches.due(session, now):
                match = Match.load(session, self.home.house, name, now)
                pausing.allow_for_retries(match)
                conclude(match)
