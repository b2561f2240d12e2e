"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import os
import sys

import typer

from pbem.cli import chronicle, matches, records, running, setting_up
from pbem.cli.options import choose_home
from pbem.resources import UserError

app = typer.Typer(
    help="A server that referees games by email.",
    callback=choose_home,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (setting_up, running, matches, records, chronicle):
    for command in module.COMMANDS:
        app.command()(command)


def main() -> None:
    # The home holds every secret of every match.
    os.umask(0o077)
    sys.exit(run(sys.argv[1:]))


def run(arguments: list[str]) -> int:
    """Every foreseeable failure is one line on standard error."""
    try:
        return int(app(arguments or ["--help"], prog_name="pbem", standalone_mode=False) or 0)
    except typer.Abort:
        return 130
    except BrokenPipeError:
        return 1
    except Exception as error:
        line = _explain(error)
        if line is None:
            raise
        print(f"pbem: {' '.join(line.split())}", file=sys.stderr)
        return int(getattr(error, "exit_code", 1))


def _explain(error: Exception) -> str | None:
    if hasattr(error, "format_message"):
        return str(error.format_message())
    if isinstance(error, UserError | OSError):
        return str(error)
    from sqlalchemy.exc import DBAPIError

    from pbem.mail.errors import MailError

    if isinstance(error, DBAPIError):
        return f"the database failed: {error.orig}"
    return str(error) if isinstance(error, MailError) else None
