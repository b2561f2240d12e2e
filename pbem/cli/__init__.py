"""The command line. Each command imports what it needs when it runs, so that help is instant."""

import gc
import io
import logging
import os
import re
import sys

import typer

from pbem.cli import chronicle, demo, matches, operating, records, running, setting_up, status
from pbem.cli.options import choose_home, warn
from pbem.resources import UserError, decode_text

_OBJECTS_BETWEEN_COLLECTIONS = 50_000
# Their garbage may hold large mails, and must not pile up.
_MAY_RUN_LONG = ("serve", "tick", "demo")

app = typer.Typer(
    help="A server that referees games by email.",
    callback=choose_home,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
for module in (setting_up, running, matches, status, operating, records, chronicle, demo):
    for command in module.COMMANDS:
        app.command()(command)


def main() -> None:
    # The home holds every secret of every match.
    os.umask(0o077)
    # Only `serve` keeps a log. The others say what went wrong once, themselves.
    logging.getLogger("pbem").addHandler(logging.NullHandler())
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    arguments = [_as_text(argument) for argument in sys.argv[1:]]
    if _command_in(arguments) not in _MAY_RUN_LONG:
        # Starting makes a million objects that stay, and the default searches them over and over.
        gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    code = run(arguments)
    # A last collection on the way out would be of no use.
    gc.freeze()
    sys.exit(code)


def run(arguments: list[str]) -> int:
    """Run a command and return its exit code. A foreseeable failure is one line on stderr."""
    if _command_in(arguments) == "say":
        # Orders written as a list begin with a dash, and no flag has a space in its name.
        arguments = [f" {each}" if re.match(r"-[^=]*\s", each) else each for each in arguments]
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
        warn(line)
        # On any other code a mail server would bounce the order, over a slip in its own settings.
        if _command_in(arguments) == "deliver":
            return running.TEMPORARY_FAILURE
        return int(getattr(error, "exit_code", 1))


def _as_text(argument: str) -> str:
    """Decode an argument typed in a terminal that is not set to UTF-8. Paths stay as they are."""
    if argument.isprintable() or os.path.lexists(argument):
        return argument
    return decode_text(os.fsencode(argument))


def _command_in(arguments: list[str]) -> str | None:
    names = {each.callback.__name__ for each in app.registered_commands if each.callback}
    return next((argument for argument in arguments if argument in names), None)


def _explain(error: Exception) -> str | None:
    if getattr(error, "option_name", None) == "--home" and hasattr(error, "possibilities"):
        return "--home goes before the command: pbem --home DIR COMMAND"
    if hasattr(error, "format_message"):
        return str(error.format_message())
    if isinstance(error, UserError):
        return str(error)
    from pbem.server.errors import foreseen

    return foreseen(error)
