"""The commands that look after a home."""

from collections.abc import Sequence
from contextlib import nullcontext
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, TypeVar

import typer

from pbem.cli.options import Now, clock_of, home_of, send_queued, show
from pbem.resources import UserError

if TYPE_CHECKING:
    from pbem.server.home import Home
    from pbem.store.tables import InboxRow, OutboxRow

Row = TypeVar("Row", "InboxRow", "OutboxRow")

ROUND_TRIP_SECONDS = 60


def doctor(
    context: typer.Context,
    wait: Annotated[
        int, typer.Option(min=0, max=3600, metavar="SECONDS", help="For the round trip.")
    ] = ROUND_TRIP_SECONDS,
) -> None:
    """Check the settings, database, logins and a round trip by mail."""
    raise typer.Exit(int(not print_checks(context.obj, wait)))


def print_checks(home: Path, wait: float) -> bool:
    """Print each finding as it is made, and return whether none failed."""
    from pbem.server.doctor import examine

    failed = False
    for finding in examine(home, wait):
        print(f"{finding.verdict:<7}{finding.subject:<13}{finding.detail}", flush=True)
        failed |= finding.verdict == "FAILED"
    return not failed


def backup(
    context: typer.Context,
    path: Annotated[
        str | None,
        typer.Argument(
            metavar="[PATH]", help="A file or folder. backups/ in the home if left out."
        ),
    ] = None,
    keep: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Keep only the folder's last N.")
    ] = None,
) -> None:
    """Write the settings and the database to one file.

    It is safe while the server runs.
    """
    from pbem.server import backups
    from pbem.server.home import real_clock
    from pbem.server.layout import BACKUPS
    from pbem.server.watch import Watch

    home = home_of(context)
    target = Path(path) if path else home.path / BACKUPS
    if not path or path.endswith("/") or target.is_dir():
        target /= backups.name_at(real_clock())
    elif keep:
        raise UserError(f"--keep needs a folder: write {path}/ if that is one")
    # With --keep it is the nightly one, whose output nobody reads.
    with Watch(home, real_clock).over("backup") if keep else nullcontext():
        print(backups.write(home.path, home.database, target))
        if keep:
            backups.keep_last(target, keep)


def restore(
    context: typer.Context,
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    force: Annotated[bool, typer.Option("--force", help="Replace what the home holds.")] = False,
) -> None:
    """Put a backup in this home.

    The home keeps its own pbem.toml, if it has one.
    """
    from pbem.server import restoring
    from pbem.server.home import real_clock

    kept = restoring.restore(file, context.obj, real_clock(), force=force)
    print(f"Restored {file}." + (f" What was here before is in {kept}." if kept else ""))


def retry(
    context: typer.Context,
    numbers: Annotated[
        list[int] | None, typer.Argument(metavar="[NUMBER]...", help="All if left out.")
    ] = None,
    drop: Annotated[bool, typer.Option("--drop", help="Give up on them instead.")] = False,
    undelivered: Annotated[
        bool, typer.Option("--undelivered", help="Send the mail that was not delivered instead.")
    ] = False,
    now: Now = None,
) -> None:
    """Handle mail that was set aside, or is failing, once more. `pbem status` has its numbers."""
    if drop and undelivered:
        raise UserError("--drop is for mail that was set aside: undelivered mail is given up")
    home = home_of(context)
    moment = clock_of(home, now)()
    if undelivered:
        raise typer.Exit(int(not _send_again(home, numbers, moment)))
    raise typer.Exit(int(not _handle_again(home, numbers, moment, drop=drop)))


def _handle_again(home: "Home", numbers: list[int] | None, now: datetime, *, drop: bool) -> bool:
    from pbem.referee import failures
    from pbem.server import agenda, setbacks
    from pbem.store import inbox
    from pbem.store.tables import Fate, InboxRow

    with home.database.transaction() as session:
        failed = [*inbox.listed(session, Fate.ASIDE), *setbacks.failing_mail(session)]
        chosen = _choose(failed, numbers, "set aside")
        for row in chosen:
            if drop:
                setbacks.drop(session, home, row, now)
            else:
                failures.requeue(session, home.server_settings, row, now)
    agenda.do_all(home, now)
    send_queued(home, now)
    with home.database.reading() as session:
        rows = [session.get_one(InboxRow, row.id) for row in chosen]
    show("\n".join(f"mail {r.id} {r.fate}: {r.note}" for r in rows) or "No mail is set aside.")
    return all(
        row.fate != Fate.ASIDE and not (row.fate == Fate.QUEUED and row.note) for row in rows
    )


def _send_again(home: "Home", numbers: list[int] | None, now: datetime) -> bool:
    from pbem.server import pace, refusals
    from pbem.store import outbox
    from pbem.store.tables import Delivery, OutboxRow

    with home.database.transaction() as session:
        pace.forget_refused_login(session)
        chosen = _choose(outbox.listed(session, Delivery.FAILED), numbers, "undelivered")
        for row in chosen:
            refusals.requeue(session, row, now)
    send_queued(home, now)
    with home.database.reading() as session:
        rows = [session.get_one(OutboxRow, row.id) for row in chosen]
    lines = (f"outgoing mail {r.id} {r.delivery}: {r.note or r.recipient}" for r in rows)
    show("\n".join(lines) or "No mail is undelivered.")
    return all(row.delivery != Delivery.FAILED for row in rows)


def _choose(rows: Sequence[Row], numbers: list[int] | None, what: str) -> list[Row]:
    if unknown := set(numbers or ()) - {row.id for row in rows}:
        raise UserError(f"mail {min(unknown)} is not {what}: `pbem status` lists what is")
    return [row for row in rows if not numbers or row.id in numbers]


COMMANDS = (doctor, backup, restore, retry)
