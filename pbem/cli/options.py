"""What the commands share: the home, the clock and the way they print JSON."""

import json
import sys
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
    context.obj = home


def home_of(context: typer.Context) -> "Home":
    from pbem.server.home import open_home

    home = open_home(context.obj)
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
    return lambda: fixed


def send_queued(home: "Home", now: datetime) -> None:
    """The command's own work is stored by now, so mail that cannot go is only a warning."""
    from pbem.mail.errors import Unavailable
    from pbem.server.courier import send_all

    try:
        send_all(home, now)
    except Unavailable as error:
        print(f"pbem: the mail stays queued: {error}", file=sys.stderr)


def print_json(document: object) -> None:
    print(json.dumps(document, ensure_ascii=False))
