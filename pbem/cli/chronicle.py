"""The command that writes a match's chronicle."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.options import MatchName, clock_of, home_of
from pbem.resources import UserError


def chronicle(
    context: typer.Context,
    name: MatchName,
    out: Annotated[Path, typer.Option(metavar="DIR", help="The folder to write it in.")],
) -> None:
    """Write a match's stories, maps and standings as a static site."""
    from pbem.referee.commit.chronicle import chronicle_of
    from pbem.referee.match import Match
    from pbem.reports.chronicle import INDEX, is_chronicle, site_of

    index = out / INDEX
    if index.exists() and not is_chronicle(index.read_bytes()):
        raise UserError(f"{index} is not a chronicle, and would be overwritten: choose another DIR")
    home = home_of(context)
    with home.database.reading() as session:
        whole = chronicle_of(
            Match.load(session, home.server_settings, name, clock_of(home, None)())
        )
        # Unlike all else that pbem writes it is public, and a web server must be able to read it.
        if not out.is_dir():
            out.mkdir(parents=True)
            out.chmod(0o755)
        for file, data in site_of(whole):
            (out / file).write_bytes(data)
            (out / file).chmod(0o644)
    print(index)


COMMANDS = (chronicle,)
