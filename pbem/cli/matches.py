"""The commands that speak to a match, or look at it."""

import os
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
    from pbem.mail.reading import Letter, read_body
    from pbem.referee import console
    from pbem.referee.match import Match

    home = home_of(context)
    moment = clock_of(home, now)()
    typed = sys.stdin.buffer.read() if text is None else os.fsencode(text)
    letter = Letter(lines=read_body(decode_text(typed)))
    with home.database.transaction() as session:
        match = Match.load(session, home.house, name, moment)
        answer = console.say(match, console.seat_named(match, seat), letter)
    send_queued(home, moment)
    print(answer)


def check(
    context: typer.Context,
    name: MatchName,
    seat: AsSeat,
    files: Files,
    as_json: AsJson = False,
    now: Now = None,
) -> None:
    """Show how each text or .eml file would be understood. Changes nothing."""
    from pbem.mail.reading import read_file
    from pbem.referee import console
    from pbem.referee.match import Match

    home = home_of(context)
    moment = clock_of(home, now)()
    for file in files:
        letter = read_file(file)
        if letter.exceeded:
            raise UserError(f"{file} is over the limit on {letter.exceeded}, and would be refused")
        with home.database.rehearsal() as session:
            match = Match.load(session, home.house, name, moment)
            verdict = {"file": str(file)} | console.check(
                match, console.seat_named(match, seat), letter
            )
        (print_json if as_json else _print_verdict)(verdict)


def _print_verdict(verdict: Any) -> None:
    print(f"{verdict['file']}:")
    for order in verdict["orders"]:
        print(f"  {'refused' if order['refused'] else 'order  '}  {order['text']}")
        if order["refused"]:
            print(f"           {order['refused']}")
    for query in verdict["queries"]:
        print(f"  query    {query}")
    for line in verdict["unread"]:
        print(f"  unread   {line['line']}\n           {line['why']}")
    for line in verdict["chat"]:
        print(f"  chat     {line}")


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
            print(f"== {file} ({letter.kind})\n{letter.text}" if heading else letter.text)


def status(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[MATCH]")] = None,
    seat: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="A player, or 'master'.")
    ] = None,
    as_json: AsJson = False,
    now: Now = None,
) -> None:
    """Show the public state of each match, or a seat's view of one."""
    from pbem.referee import console
    from pbem.referee.match import Match
    from pbem.store import matches

    if seat and not name:
        raise UserError("--as needs a MATCH")
    home = home_of(context)
    moment = clock_of(home, now)()
    with home.database.reading() as session:
        for each in [name] if name else matches.names(session):
            match = Match.load(session, home.house, each, moment)
            state = console.status(match, console.seat_named(match, seat) if seat else None)
            (print_json if as_json else _print_state)(state)


def _print_state(state: Any) -> None:
    deadline = "paused" if state["paused"] else f"deadline {state['deadline'] or 'none'}"
    print(f"{state['match']} ({state['game']}): turn {state['turn']}, {state['phase']}, {deadline}")
    if state["waiting_on"]:
        print(f"  waiting on {', '.join(state['waiting_on'])}")
    for player, facts in state["players"].items():
        print(f"  {player}: " + "; ".join(f"{k} {_plain(v)}" for k, v in facts.items() if v != []))


def _plain(value: object) -> str:
    if isinstance(value, dict):
        return ", ".join(f"{key} {each}" for key, each in value.items())
    return ", ".join(map(str, value)) if isinstance(value, list) else str(value)


COMMANDS = (say, check, read, status)
