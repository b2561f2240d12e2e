"""Logs every failure of the server's steps, and tells the operator once of one that lasts."""

import logging
import subprocess
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from datetime import timedelta
from functools import partial
from time import monotonic
from typing import Literal

from pbem.mail.errors import Blocked, MailError
from pbem.referee import failures
from pbem.resources import UserError
from pbem.server import courier
from pbem.server.config import COMMAND_SECONDS
from pbem.server.errors import describe
from pbem.server.faults import Fault, Faults
from pbem.server.home import Clock, Home
from pbem.store.database import OutboxBusy, database_failed
from pbem.store.tables import OutboxRow

log = logging.getLogger(__name__)

ServerStep = Literal["opening", "polling", "storing", "refereeing", "sending", "backup"]

_STORAGE = "storage"
_CLEAR_SECONDS = 1.0


class Watch:
    def __init__(self, home: Home, clock: Clock) -> None:
        self._home = home
        self._clock = clock
        self._faults = Faults(home.path)
        self._clear_until: dict[ServerStep, float] = {}

    @contextmanager
    def over(self, step: ServerStep) -> Iterator[None]:
        """Run a block as a step, and record whether it passed or failed. Its error is re-raised."""
        try:
            yield
        except (OutboxBusy, UserError):
            raise
        except Exception as error:
            self.failed(step, error)
            raise
        self.passed(step)

    def passed(self, step: ServerStep) -> None:
        # Only another process can have noted a fault since, and looking lists the whole home.
        if monotonic() < self._clear_until.get(step, 0):
            return
        self._clear_until[step] = monotonic() + _CLEAR_SECONDS
        if self._faults.clear(step):
            log.info("%s works again", step)

    def failed(self, step: ServerStep, error: Exception) -> None:
        """Log a step's failure, and tell the operator if it has lasted. This never raises."""
        self._clear_until.pop(step, None)
        detail, now = describe(error), self._clock()
        log.warning("%s failed: %s", step, detail)
        fault = self._faults.note(step, _cause_of(step, error), detail, now)
        lasting = now - fault.since >= timedelta(minutes=self._home.config.alert_minutes)
        # A block does not pass in minutes, and may need the host to lift it.
        lasting |= isinstance(error, Blocked)
        if lasting and self._faults.claim(fault.cause) and not self._tell(fault):
            self._faults.release(fault.cause)

    def _tell(self, fault: Fault) -> bool:
        text = f"{fault.step.capitalize()} is failing: {fault.detail}."
        text += f" It began on {fault.since:%Y-%m-%d at %H:%M} UTC."
        log.error("%s", text)
        command = self._home.config.alert_command
        by_command = bool(command) and _done(partial(run_alert_command, command), text)
        queued = fault.cause != _STORAGE and _done(self._queue, text)
        return queued or _done(self._send_unstored, text) or by_command

    def _queue(self, text: str) -> None:
        with self._home.database.transaction() as session:
            failures.alert(session, self._home.server_settings, text, self._clock())

    def _send_unstored(self, text: str) -> None:
        """Send an alert without queueing it, for when the database is what fails."""
        home = self._home
        with home.database.reading() as session, session.no_autoflush:
            failures.alert(session, home.server_settings, text, self._clock())
            mails = [row for row in session.new if isinstance(row, OutboxRow)]
        with closing(courier.sender_for(home, courier.HURRIED_SECONDS)) as sender:
            for mail in mails:
                sender.send(home.config.address, mail.recipient, mail.raw)


def run_alert_command(command: str, text: str) -> None:
    given = f"{text}\n".encode()
    try:
        done = subprocess.run(
            command, shell=True, input=given, capture_output=True, timeout=COMMAND_SECONDS
        )
    except subprocess.TimeoutExpired:
        raise UserError(f"alert_command did not end in {COMMAND_SECONDS} s") from None
    if done.returncode:
        raise UserError(f"alert_command exited with {done.returncode}: try it by hand")


def _cause_of(step: ServerStep, error: Exception) -> str:
    if step == "backup":
        # It lasts a day at the least, and must not stand in for a worse fault of the same disk.
        return step
    if isinstance(error, MailError):
        return "imap" if step == "polling" else "smtp"
    return _STORAGE if database_failed(error) or isinstance(error, OSError) else "pbem"


def _done(tell: Callable[[str], None], text: str) -> bool:
    try:
        tell(text)
    except Exception as error:
        log.error("could not report the failure: %s", describe(error))
        return False
    return True
