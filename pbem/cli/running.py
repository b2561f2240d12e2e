"""The commands that move mail and time."""

import logging
import signal
import sys
import threading
from typing import TYPE_CHECKING

import typer

from pbem.cli.options import Now, clock_of, loaded_home, send_queued, warn

if TYPE_CHECKING:
    from pbem.server.home import Clock, Home

# Tells a mail server to keep the mail and try again.
TEMPORARY_FAILURE = 75
# A thread reserves 8 MiB by default, which counts against a limit on memory even if unused.
_STACK_BYTES = 2 * 2**20
_STOPS = (signal.SIGTERM, signal.SIGINT)


def serve(context: typer.Context) -> None:
    """Run until stopped: mail in, deadlines, mail out."""
    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("pbem").setLevel(logging.INFO)
    threading.stack_size(_STACK_BYTES)
    # A signal waits until there is a server to stop, and so lets a migration finish.
    signal.pthread_sigmask(signal.SIG_BLOCK, _STOPS)
    try:
        from pbem.server.service import Service

        service = Service(*_unattended(context, None))
        for stop in _STOPS:
            # The handler may interrupt the holder of a lock that `stop` needs.
            signal.signal(stop, lambda *_: threading.Thread(target=service.stop).start())
    finally:
        signal.pthread_sigmask(signal.SIG_UNBLOCK, _STOPS)
    service.run()


def tick(context: typer.Context, now: Now = None) -> None:
    """Make one pass of what `serve` does, for cron."""
    from pbem.server import service

    service.tick(*_unattended(context, now))


def deliver(context: typer.Context, now: Now = None) -> None:
    """Take one raw mail on standard input. Exits 0 once it is stored, else 75."""
    from pbem.server import agenda, arrivals
    from pbem.server.errors import describe
    from pbem.server.watch import Watch

    try:
        home, clock = _unattended(context, now)
        raw = sys.stdin.buffer.read(home.config.limits.mail_bytes + 1)
        while sys.stdin.buffer.read(2**20):
            pass
        with Watch(home, clock).over("storing"), arrivals.arriving(home, clock) as arrived:
            arrivals.store_mail(home, raw, arrived)
    except Exception as error:
        warn(f"the mail was not stored: {describe(error)}")
        raise typer.Exit(TEMPORARY_FAILURE) from error
    del raw
    try:
        agenda.do_all(home, clock())
    except Exception as error:
        warn(f"the mail is stored, and waits to be handled: {describe(error)}")
    send_queued(home, clock())


def _unattended(context: typer.Context, now: str | None) -> tuple["Home", "Clock"]:
    """Open the home for a command whose output nobody reads: a failure alerts the operator."""
    from pbem.server.home import prepare
    from pbem.server.watch import Watch

    home = loaded_home(context)
    clock = clock_of(home, now)
    with Watch(home, clock).over("opening"):
        return prepare(home), clock


COMMANDS = (serve, tick, deliver)
