"""The command that has bots play whole games."""

from collections.abc import Mapping
from itertools import cycle
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from pbem.resources import DEFAULT_LOCALE, UserError, locales_of

if TYPE_CHECKING:
    from rich.console import Console

    from pbem.demo.progress import GameResult


def demo(
    game: Annotated[
        str | None, typer.Argument(metavar="[GAME]", help="Every game, if none is named.")
    ] = None,
    imap: Annotated[
        bool, typer.Option("--imap", help="Read orders from an IMAP server, not by SMTP.")
    ] = False,
    language: Annotated[
        list[str] | None,
        typer.Option(metavar="CODE", help="es or en. Repeat it to give each game its own."),
    ] = None,
    out: Annotated[
        Path, typer.Option(metavar="DIR", help="A new folder, or that of an earlier demo.")
    ] = Path("demo-out"),
) -> None:
    """Have bots play whole games through real mail servers on this machine."""
    from rich.console import Console

    from pbem.demo.front_page import write_front_page
    from pbem.demo.output_folder import claimed
    from pbem.demo.progress import INBOXES
    from pbem.demo.scripts import scripted_games

    games = scripted_games()
    if game is not None:
        if game.lower() not in games:
            raise UserError(f"there is no demo of {game!r}: choose {' or '.join(games)}")
        games = [game.lower()]
    locales = dict(zip(games, cycle(map(str.lower, language or [DEFAULT_LOCALE]))))
    for name, locale in locales.items():
        if locale not in (known := locales_of(name)):
            raise UserError(f"there is no language {locale!r}: choose {' or '.join(known)}")
    console = Console(markup=False, emoji=False, highlight=False)
    with claimed(out, games):
        way_in = "IMAP" if imap else "SMTP"
        console.print(f"Bots are playing by mail on loopback: in by {way_in}, out by SMTP.")
        outcomes = _play(locales, out, imap, console)
        page = write_front_page(out, outcomes, locales[games[0]], imap=imap)
    for outcome in outcomes:
        _show_standings(outcome, console)
    print(
        "\nEach person's inbox is a Maildir in",
        *(out / each / INBOXES for each in games),
        sep="\n  ",
    )
    print(f"To read them all, and the chronicles, open\n  {page.resolve().as_uri()}")


def _play(
    games: Mapping[str, str], out: Path, imap: bool, console: "Console"
) -> list["GameResult"]:
    from rich import progress

    from pbem.demo.progress import Progress
    from pbem.demo.workers import play_all

    columns = ("{task.description}", progress.BarColumn(24), progress.TimeElapsedColumn())
    with progress.Progress(
        *columns, "{task.fields[news]}", console=console, refresh_per_second=4
    ) as bars:
        tasks = {game: bars.add_task(game, total=None, news="starting") for game in games}

        def show(now: Progress) -> None:
            news = f"turn {now.turn} of {now.turns}, {now.mails} mails"
            # Set-up, which is turn 0, counts as one.
            done = now.turn + now.over
            bars.update(tasks[now.game], total=now.turns + 1, completed=done, news=news)

        return play_all(games, out, show, imap=imap)


def _show_standings(outcome: "GameResult", console: "Console") -> None:
    from rich.table import Column, Table

    table = Table("Player", Column(outcome.score_name, justify="right"), "", box=None)
    for each in outcome.standings:
        remark, style = ("wins", "bold green") if each.won else ("", "")
        table.add_row(each.seat, str(each.score), remark, style=style)
    console.print(f"\n{outcome.title}", style="bold")
    console.print(table)


COMMANDS = (demo,)
