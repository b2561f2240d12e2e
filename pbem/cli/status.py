"""The command that shows the matches, and how the server is doing."""

from collections.abc import Iterator, Sequence
from datetime import datetime
from typing import TYPE_CHECKING, Annotated, Any

import typer

from pbem.cli.options import AsJson, Now, clock_of, home_of, print_json, show
from pbem.resources import UserError

if TYPE_CHECKING:
    from pbem.server.health import Health, ListedMail, ListedRequest
    from pbem.server.home import Home

_NEEDS_THE_OPERATOR = 3
_MAILS_SHOWN = 10
_IN_THE_HEADING = {"match", "game", "turn", "phase", "deadline", "paused", "players"}


def status(
    context: typer.Context,
    name: Annotated[str | None, typer.Argument(metavar="[MATCH]")] = None,
    seat: Annotated[
        str | None, typer.Option("--as", metavar="NAME", help="A player, or 'master'.")
    ] = None,
    as_json: AsJson = False,
    now: Now = None,
) -> None:
    """Show a match, or all of them and the server. Exits 3 if the server needs you."""
    from pbem.referee import console
    from pbem.referee.match import Match

    if seat is not None and name is None:
        raise UserError("--as needs a MATCH")
    home = home_of(context)
    moment = clock_of(home, now)()
    if name is None:
        raise typer.Exit(_show_everything(home, moment, as_json))
    with home.database.reading() as session:
        match = Match.load(session, home.server_settings, name, moment)
        state = console.status(match, None if seat is None else console.seat_named(match, seat))
    if as_json:
        print_json(state)
    else:
        _print(_match_lines(state))


def _show_everything(home: "Home", now: datetime, as_json: bool) -> int:
    from pbem.games.values import replace
    from pbem.referee import console
    from pbem.referee.match import Match
    from pbem.server.errors import describe
    from pbem.server.health import health_of
    from pbem.store import matches

    states, unreadable = [], []
    with home.database.reading() as session:
        health = health_of(session, home, now)
        for name in matches.names(session):
            try:
                states.append(console.status(Match.load(session, home.server_settings, name, now)))
            except Exception as error:
                unreadable.append(f"the match {name} cannot be read: {describe(error)}")
    health = replace(health, problems=(*health.problems, *unreadable))
    if as_json:
        for state in states or [{}]:
            print_json({**state, "server": health.model_dump(mode="json")})
    else:
        for state in states:
            _print(_match_lines(state))
            print()
        _print(_server_lines(health, polls=home.config.imap is not None))
    return _NEEDS_THE_OPERATOR if health.problems else 0


def _print(lines: Iterator[str]) -> None:
    show("\n".join(line.replace("\n", " ").rstrip() for line in lines))


def _match_lines(state: Any) -> Iterator[str]:
    deadline = state["deadline"] and _time(datetime.fromisoformat(state["deadline"]))
    due = "paused" if state["paused"] else f"until {deadline}" if deadline else "no deadline"
    yield f"{state['match']} ({state['game']}): turn {state['turn']}, {state['phase']}, {due}"
    for key, value in state.items():
        if key not in _IN_THE_HEADING and _said(value):
            yield f"  {_fact(key, value)}"
    width = max(map(len, state["players"]), default=0)
    for player, facts in state["players"].items():
        yield f"  {player:<{width}}  {_plain(facts, '; ')}"


def _said(value: object) -> bool:
    return value is not None and value is not False and value not in ([], {}, "")


def _fact(key: str, value: object) -> str:
    label = key.replace("_", " ")
    return label if value is True else f"{label}: {_plain(value)}"


def _plain(value: object, between: str = ", ") -> str:
    match value:
        case dict() if any(isinstance(each, dict) for each in value.values()) and between == ", ":
            return f"{len(value)} entries, which --json shows"
        case dict():
            return between.join(_fact(key, each) for key, each in value.items() if _said(each))
        case list():
            parts = (f"({_plain(v)})" if isinstance(v, list | dict) else str(v) for v in value)
            return between.join(parts)
    return str(value)


def _server_lines(health: "Health", *, polls: bool) -> Iterator[str]:
    yield f"server: {'needs you' if health.problems else 'ok'}"
    yield f"  serving         {'yes' if health.serving else 'no'}"
    if polls:
        yield f"  last good poll  {_time(health.last_poll) if health.last_poll else 'never'}"
    yield f"  queued          {health.inbox} in, {health.outbox} out"
    quota = f" of {health.daily_quota}" if health.daily_quota else ""
    yield f"  sent in 24 h    {health.sent_today}{quota}"
    yield from _mail_lines("held", health.held)
    yield from _mail_lines("set aside", health.aside)
    if health.failing:
        yield from _mail_lines("failing", health.failing)
    yield from _mail_lines("not delivered", health.failed)
    if health.requests:
        yield from _request_lines(health.requests)
    yield from (f"warning: {line}" for line in health.warnings)
    yield from (f"problem: {line}" for line in health.problems)


def _mail_lines(title: str, mails: Sequence["ListedMail"]) -> Iterator[str]:
    yield _count_line(title, len(mails))
    for mail in mails[-_MAILS_SHOWN:]:
        facts = (str(mail.number), _time(mail.at), mail.match, mail.address, mail.why)
        yield f"    {'  '.join(filter(None, facts))}"


def _request_lines(requests: Sequence["ListedRequest"]) -> Iterator[str]:
    yield _count_line("match requests", len(requests))
    for each in requests[-_MAILS_SHOWN:]:
        awaited = f"awaits the {each.awaits}'s reply"
        facts = (_time(each.at), each.game, each.match, each.address, awaited)
        yield f"    {'  '.join(filter(None, facts))}"


def _count_line(title: str, count: int) -> str:
    more = f", of which the last {_MAILS_SHOWN}:" if count > _MAILS_SHOWN else ""
    return f"  {title:<16}{count}{more}"


def _time(moment: datetime) -> str:
    return f"{moment:%a %Y-%m-%d %H:%M} UTC"


COMMANDS = (status,)
