"""What the commands share: the home, the clock and the way they print JSON."""

import json
import os
import re
import sys
import threading
from collections.abc import Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem import __version__
from pbem.resources import UserError

if TYPE_CHECKING:
    from pbem.server.home import Home

MatchName = Annotated[str, typer.Argument(metavar="MATCH")]
AsSeat = Annotated[str, typer.Option("--as", metavar="NAME", help="A player, or 'master'.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object a line.")]
Now = Annotated[
    str | None, typer.Option(metavar="ISO-TIME", help="The time to act at, in a rehearsal home.")
]

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_YEARS = range(1971, 3000)


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"pbem {__version__}")
        raise typer.Exit


def choose_home(
    context: typer.Context,
    home: Annotated[
        Path, typer.Option(envvar="PBEM_HOME", metavar="DIR", help="The folder with pbem.toml.")
    ] = Path(),
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    # A unit file or a crontab leaves the tilde as it is.
    context.obj = Path(os.path.expanduser(home))  # noqa: PTH111 (pathlib's raises on ~nobody)


def home_of(context: typer.Context) -> "Home":
    from pbem.server.home import prepare

    return prepare(loaded_home(context))


def loaded_home(context: typer.Context) -> "Home":
    """The chosen home, with its settings read and its database not yet opened."""
    from pbem.server.home import load_home

    home = load_home(context.obj)
    context.call_on_close(home.database.close)
    return home


def clock_of(home: "Home", now: str | None) -> Callable[[], datetime]:
    from pbem.server.home import real_clock

    if now is None:
        return real_clock
    if not home.config.rehearsal:
        raise UserError("--now works only in a home made with --rehearsal")
    try:
        moment = datetime.fromisoformat(now)
        fixed = (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).astimezone(UTC)
    except (ValueError, OverflowError) as error:
        raise UserError(f"--now: {now!r} is not a time such as 2027-01-10T21:00:00Z") from error
    if fixed.year not in _YEARS:
        raise UserError(f"--now: the year must be from {_YEARS[0]} to {_YEARS[-1]}")
    return lambda: fixed


def send_queued(home: "Home", now: datetime) -> None:
    """The command's own work is stored by now, so mail that cannot go is only a warning.

    It is sent by a thread that can be left behind, since no timeout stops a server that drips.
    """
    from pbem.mail.errors import Rejected
    from pbem.server import courier, refusals
    from pbem.server.errors import describe
    from pbem.server.watch import Watch

    enough = threading.Event()

    def send() -> None:
        try:
            with Watch(home, lambda: now).over("sending"):
                known = {mail.id for mail in refusals.given_up(home)}
                courier.send_all(home, now, courier.HURRIED_SECONDS, enough.is_set)
                for mail in refusals.given_up(home):
                    if mail.id not in known:
                        warn(f"not delivered: {mail.note}")
        except Rejected as error:
            warn(describe(error))
        except Exception as error:
            if not enough.is_set():
                warn(f"the mail stays queued: {describe(error)}")

    thread = threading.Thread(target=send, daemon=True)
    thread.start()
    thread.join(courier.HURRIED_SECONDS if home.config.smtp else None)
    if thread.is_alive():
        enough.set()
        warn("the SMTP server is slow: what it has not taken stays queued for `serve` or `tick`")
        thread.join(courier.HURRIED_SECONDS / 4)


def warn(line: str) -> None:
    print(f"pbem: {' '.join(line.split())}", file=sys.stderr)


def show(text: str) -> None:
    """Print text that came by mail, without the characters that could control the terminal."""
    print(_CONTROLS.sub(" ", text))


def print_json(document: object) -> None:
    print(json.dumps(document, ensure_ascii=False))
