"""The commands that look after a home."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.options import Now, clock_of, home_of, send_queued
from pbem.resources import UserError


def doctor(
    context: typer.Context,
    wait: Annotated[
        int, typer.Option(min=0, max=3600, metavar="SECONDS", help="For the round trip.")
    ] = 60,
) -> None:
    """Check the settings, database, logins and a round trip by mail."""
    from pbem.server.doctor import examine

    failed = False
    for finding in examine(context.obj, wait):
        print(f"{finding.verdict:<7}{finding.subject:<13}{finding.detail}", flush=True)
        failed |= finding.verdict == "FAILED"
    raise typer.Exit(int(failed))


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

    home = home_of(context)
    target = Path(path) if path else home.path / BACKUPS
    if not path or path.endswith("/") or target.is_dir():
        target /= backups.name_at(real_clock())
    elif keep:
        raise UserError(f"--keep needs a folder: write {path}/ if that is one")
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
    now: Now = None,
) -> None:
    """Handle mail that was set aside once more. `pbem status` has its numbers."""
    from pbem.referee.door import trouble
    from pbem.server import agenda
    from pbem.store import inbox
    from pbem.store.tables import Fate, InboxRow

    home = home_of(context)
    moment = clock_of(home, now)()
    with home.database.transaction() as session:
        aside = {row.id: row for row in inbox.listed(session, Fate.ASIDE)}
        if unknown := [number for number in numbers or () if number not in aside]:
            raise UserError(f"mail {unknown[0]} is not set aside: `pbem status` lists what is")
        chosen = [number for number in aside if not numbers or number in numbers]
        for number in chosen:
            if drop:
                aside[number].fate, aside[number].note = Fate.IGNORED, "Dropped by the operator."
            else:
                trouble.requeue(session, home.house, aside[number], moment)
    agenda.do_all(home, moment)
    send_queued(home, moment)
    with home.database.reading() as session:
        rows = [session.get_one(InboxRow, number) for number in chosen]
    print("\n".join(f"mail {r.id} {r.fate}: {r.note}" for r in rows) or "No mail is set aside.")
    raise typer.Exit(int(any(row.fate == Fate.ASIDE for row in rows)))


COMMANDS = (doctor, backup, restore, retry)
