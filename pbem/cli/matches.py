"""The commands that speak to a match, or try a text out."""

import sys
from pathlib import Path
from typing import Annotated, Any

import typer

from pbem.cli.options import (
    AsJson,
    AsSeat,
    MatchName,
    Now,
    clock_of,
    home_of,
    print_json,
    send_queued,
    show,
)
from pbem.resources import UserError, decode_text

Files = Annotated[list[Path], typer.Argument(metavar="FILE...")]


def say(
    context: typer.Context,
    name: MatchName,
    seat: AsSeat,
    text: Annotated[str | None, typer.Argument(help="Standard input if left out.")] = None,
    now: Now = None,
) -> None:
    """Act as a seat, and print the answer."""
    from pbem.mail.reading import read_typed
    from pbem.referee import console
    from pbem.referee.match import Match

    home = home_of(context)
    moment = clock_of(home, now)()
    typed = sys.stdin.buffer.read() if text is None else text.encode()
    letter = read_typed(decode_text(typed))
    with home.database.transaction() as session:
        match = Match.load(session, home.server_settings, name, moment)
        answer = console.say(match, console.seat_named(match, seat), letter)
    send_queued(home, moment)
    show(answer)


def check(
    context: typer.Context,
    name: MatchName,
    seat: AsSeat,
    files: Files,
    as_json: AsJson = False,
    now: Now = None,
) -> None:
    """Show how each text or .eml file would be understood. Changes nothing."""
    from pbem.mail.reading import Letter, read_file
    from pbem.referee import console
    from pbem.referee.match import Match

    home = home_of(context)
    moment = clock_of(home, now)()
    for file in files:
        letter = read_file(file)
        if letter.exceeded:
            raise UserError(f"{file} is over the limit on {letter.exceeded}, and would be refused")
        with home.database.rehearsal() as session:
            match = Match.load(session, home.server_settings, name, moment)
            heard = letter if letter.kind == "letter" else Letter()
            writer = console.seat_named(match, seat)
            verdict = console.check(match, writer, heard, translated=not as_json)
        report = print_json if as_json else _print_verdict
        report({"file": str(file), "kind": letter.kind, **verdict})


def _print_verdict(verdict: Any) -> None:
    show(f"{verdict['file']}:")
    if verdict["kind"] != "letter":
        show(f"  ignored  automatic mail ({verdict['kind']}) is never obeyed")
    for order in verdict["orders"]:
        show(f"  {'refused' if order['refused'] else 'order  '}  {order['text']}")
        if order["refused"]:
            show(f"           {order['refused']}")
    for query in verdict["queries"]:
        show(f"  query    {query}")
    for line in verdict["unread"]:
        show(f"  unread   {line['line']}\n           {line['why']}")
    for line in verdict["proposed"]:
        show(f"  proposed {line}")
    for line in verdict["chat"]:
        show(f"  chat     {line}")


def read(files: Files, as_json: AsJson = False) -> None:
    """Show the new text of each .eml, .txt or .html file. Needs no home."""
    from pbem.mail.reading import read_file

    for file in files:
        letter = read_file(file)
        if as_json:
            found = {"kind": letter.kind, "text": letter.text, "exceeded": letter.exceeded}
            print_json({"file": str(file), **found})
        else:
            heading = len(files) > 1 or letter.kind != "letter"
            show(f"== {file} ({letter.kind})\n{letter.text}" if heading else letter.text)


COMMANDS = (say, check, read)
