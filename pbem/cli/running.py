"""The commands that move mail and time."""

import logging
import signal
import sys

import typer

from pbem.cli.options import Now, clock_of, home_of, send_queued

# Tells a mail server to keep the mail and try again.
_TEMPORARY_FAILURE = 75


def serve(context: typer.Context) -> None:
    """Run until stopped: mail in, deadlines, mail out."""
    from pbem.server.home import real_clock
    from pbem.server.service import Service

    logging.basicConfig(format="%(asctime)s %(levelname)s %(message)s")
    logging.getLogger("pbem").setLevel(logging.INFO)
    service = Service(home_of(context), real_clock)
    for stop in (signal.SIGTERM, signal.SIGINT):
        signal.signal(stop, lambda *_: service.stop())
    service.run()


def tick(context: typer.Context, now: Now = None) -> None:
    """Make one pass of what `serve` does, for cron."""
    from pbem.server import service

    home = home_of(context)
    service.tick(home, clock_of(home, now))


def deliver(context: typer.Context, now: Now = None) -> None:
    """Take one raw mail on standard input. Exits 0 once it is stored, else 75."""
    try:
        from pbem.server import agenda, arrivals

        home = home_of(context)
        clock = clock_of(home, now)
        raw = sys.stdin.buffer.read(home.config.limits.mail_bytes + 1)
        while sys.stdin.buffer.read(2**20):
            pass
        arrivals.store_mail(home, raw, clock())
    except Exception as error:
        print(f"pbem: the mail was not stored: {getattr(error, 'orig', error)}", file=sys.stderr)
        raise typer.Exit(_TEMPORARY_FAILURE) from error
    try:
        agenda.do_all(home, clock())
        send_queued(home, clock())
    except agenda.PASSING_FAULTS as error:
        print(f"pbem: the mail stays queued: {getattr(error, 'orig', error)}", file=sys.stderr)


COMMANDS = (serve, tick, deliver)
