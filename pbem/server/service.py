"""The server itself: mail in, deadlines and mail out, once or until it is stopped."""

import logging
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from datetime import datetime, timedelta

from pbem.mail.poller import Poller
from pbem.referee.clock.pausing import GRACE
from pbem.resources import UserError
from pbem.server import agenda, courier, layout
from pbem.server.arrivals import stored_until
from pbem.server.errors import describe, foreseen
from pbem.server.home import Clock, Home
from pbem.server.pace import QuotaSpent
from pbem.server.polling import PolledAccount
from pbem.server.receiving import receiver_for
from pbem.server.watch import ServerStep, Watch
from pbem.store import matches
from pbem.store.database import OutboxBusy

log = logging.getLogger(__name__)

# How often to look for work that another process stored, or that the clock made due.
_GLANCE_SECONDS = 0.5
_LONGEST_PAUSE = 60.0
_STOP_SECONDS = 5.0
_LONGEST_GAP = timedelta(minutes=10)
_TIDY_EVERY = timedelta(hours=1)


def tick(home: Home, clock: Clock) -> None:
    """One pass. A step that fails does not stop the next, and the first error is raised last."""
    watch, read_until = Watch(home, clock), list[datetime]()

    def poll() -> None:
        if home.config.imap:
            PolledAccount(home, home.config.imap, clock).poll_unless_refused(read_until.append)
        else:
            read_until.append(clock())

    def referee() -> None:
        now = stored_until(home, clock)
        agenda.do_all(home, now, min(now, *read_until) if read_until else None)
        agenda.tidy(home, now)

    steps: dict[ServerStep, Callable[[], None]] = {
        "polling": poll,
        "refereeing": referee,
        "sending": lambda: courier.send_all(home, clock()),
    }
    errors = []
    for step, work in steps.items():
        try:
            with suppress(OutboxBusy), watch.over(step):
                work()
        except Exception as error:
            # A bug's own message may quote a key or the dice secret, and cron mails it.
            bug = UserError(f"{step} failed: {describe(error)}")
            errors.append(error if foreseen(error) else bug)
    if errors:
        raise errors[0]


class Service:
    """The receiver and the poller store mail, one thread referees, and another sends.

    A gap of over `longest_gap` between two glances at the clock is taken for an outage: the
    machine slept, or its clock jumped.
    """

    def __init__(self, home: Home, clock: Clock, longest_gap: timedelta = _LONGEST_GAP) -> None:
        self.home = home
        self.clock = clock
        self._longest_gap = longest_gap
        self._stop = threading.Event()
        self._work = threading.Event()
        self._mail_out = threading.Event()
        self._poller: Poller | None = None
        self._synced_at: datetime | None = None
        self._glanced_at: datetime | None = None
        self._turned_away_at: datetime | None = None
        self._tidied_at: datetime | None = None
        self._death = ""

    def wake(self) -> None:
        """Make the server look at the clock and the database now. Safe from any thread.

        If a deadline is then due, the mailbox is read past it at once.
        """
        self._work.set()
        self._mail_out.set()

    def stop(self) -> None:
        """Ask the server to stop. It takes locks, so a signal handler must not call it."""
        self._stop.set()
        self.wake()

    def run(self) -> None:
        home, config = self.home, self.home.config
        with ExitStack() as running:
            running.enter_context(layout.serving(home.path))
            running.enter_context(home.database.serving())
            if config.receiver:
                receiver = receiver_for(
                    home, config.receiver, self.clock, self._work.set, self._turned_away
                )
                receiver.start()
                running.callback(receiver.stop)
                log.info("listening on %s:%s", config.receiver.host_and_port[0], receiver.port)
            if config.imap:
                poller = self._poller = PolledAccount(home, config.imap, self.clock).poller(
                    self._synced
                )
                self._spawn(running, "polling", lambda: poller.run(self._stop))
            self._spawn(running, "sending", self._send)
            log.info("serving %s", config.address)
            self._repeat("refereeing", self._referee, self._work)
        if self._death:
            raise UserError(self._death)
        log.info("stopped")

    def _spawn(self, running: ExitStack, step: ServerStep, task: Callable[[], None]) -> None:
        """Run a step in a thread. If it dies the server stops, for its supervisor to restart it."""

        def guarded() -> None:
            try:
                task()
            except BaseException as error:
                self._death = f"stopped, because {step} died: {describe(error)}"
                self.stop()

        thread = threading.Thread(target=guarded, name=step, daemon=True)
        thread.start()
        running.callback(thread.join, _STOP_SECONDS)
        running.callback(self.stop)

    def _repeat(self, step: ServerStep, work: Callable[[], bool], wanted: threading.Event) -> None:
        """Run a step for as long as it finds work, and outlive whatever it raises."""
        watch, pause = Watch(self.home, self.clock), _GLANCE_SECONDS
        while not self._stop.is_set():
            wanted.clear()
            try:
                found = work()
            except OutboxBusy:
                continue
            except Exception as error:
                watch.failed(step, error)
                # Another match's mail may still be within the quota, and must not sit out a pause.
                (wanted if isinstance(error, QuotaSpent) else self._stop).wait(pause)
                pause = min(pause * 2, _LONGEST_PAUSE)
            else:
                watch.passed(step)
                pause = _GLANCE_SECONDS
                if not found:
                    wanted.wait(_GLANCE_SECONDS)

    def _send(self) -> None:
        def send_due() -> bool:
            sender.send_due(self.clock, self._stop.is_set)
            return False

        with closing(courier.Courier(self.home)) as sender:
            self._repeat("sending", send_due, self._mail_out)

    def _referee(self) -> bool:
        # It stays unset if this glance fails, as the receiver was then turning mail away too.
        glanced_at, self._glanced_at = self._glanced_at, None
        synced_at, now = self._synced_at, stored_until(self.home, self.clock)
        if self.home.config.receiver and self._retries_expected(glanced_at, now):
            agenda.allow_for_retries(self.home, now)
        if synced_at and synced_at > now:
            # The clock went back, so that pass vouches for nothing.
            synced_at = self._synced_at = None
        found = agenda.do_next(self.home, now, synced_at if self._poller else now)
        if found:
            self._mail_out.set()
        else:
            self._rest(now)
        self._glanced_at = now
        return found

    def _retries_expected(self, glanced_at: datetime | None, now: datetime) -> bool:
        """Whether senders may be holding mail that the receiver could not take."""
        if glanced_at is None or now - glanced_at > self._longest_gap:
            return True
        return self._turned_away_at is not None and abs(now - self._turned_away_at) < GRACE

    def _rest(self, now: datetime) -> None:
        if self._poller:
            with self.home.database.reading() as session:
                waking = matches.next_to_wake(session)
            if waking and waking[1] <= now:
                self._poller.nudge()
        if self._tidied_at is None or abs(now - self._tidied_at) > _TIDY_EVERY:
            self._tidied_at = now
            agenda.tidy(self.home, now)

    def _turned_away(self, at: datetime) -> None:
        self._turned_away_at = at

    def _synced(self, started_at: datetime) -> None:
        self._synced_at = started_at
        self._work.set()
