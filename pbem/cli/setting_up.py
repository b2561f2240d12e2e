"""The commands that make a home and open a match."""

from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.options import MatchName, Now, clock_of, home_of, send_queued, warn
from pbem.resources import UserError


def init(
    context: typer.Context,
    address: Annotated[str, typer.Option(help="The address that players write to.")],
    imap: Annotated[str | None, typer.Option(metavar="URL", help="imaps://user@host")] = None,
    smtp: Annotated[str | None, typer.Option(metavar="URL", help="smtps://user@host")] = None,
    listen: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Run the built-in receiver.")
    ] = None,
    provider: Annotated[
        str | None, typer.Option(metavar="NAME", help="gmail or fastmail: fills in the rest.")
    ] = None,
    password_command: Annotated[
        str, typer.Option(metavar="COMMAND", help="A shell command that prints the password.")
    ] = "",
    database: Annotated[
        str, typer.Option(metavar="URL", help="postgresql://user@host/name, in place of SQLite.")
    ] = "",
    operator: Annotated[str, typer.Option(metavar="ADDR", help="Who gets alerts.")] = "",
    rehearsal: Annotated[bool, typer.Option("--rehearsal", help="Allow --now.")] = False,
) -> None:
    """Write a commented pbem.toml and the database."""
    from pbem.server.config import parse_config
    from pbem.server.home import create_home
    from pbem.server.layout import SETTINGS
    from pbem.server.providers import preset

    settings = {} if provider is None else preset(provider, address)
    settings.update(address=address, operator=operator, rehearsal=rehearsal, database=database)
    for table, key, value in (
        ("imap", "url", imap),
        ("smtp", "url", smtp),
        ("listen", "address", listen),
    ):
        if value is not None:
            settings.setdefault(table, {})[key] = value
    for table in settings.keys() & {"imap", "smtp"}:
        settings[table]["password_command"] = password_command
    home = create_home(context.obj, parse_config(settings))
    home.database.close()
    print(f"Wrote {home.path / SETTINGS}.")
    if home.path.stat().st_mode & 0o077:
        print("The folder is open to others and stays so. Only you can read pbem's files in it.")
    for account in (home.config.imap, home.config.smtp):
        if account and account.endpoint.user and not password_command:
            print(f"Put the password in {account.variable}, or name a password_command.")
    print("Next: `pbem doctor` checks it, `pbem new` opens a match, and `pbem serve` runs it.")


def new(
    context: typer.Context,
    game: Annotated[str, typer.Argument(metavar="GAME")],
    name: MatchName,
    master: Annotated[str, typer.Option(metavar="ADDR", help="The master's address.")],
    player: Annotated[
        list[str] | None, typer.Option(metavar='"NAME <ADDR>"', help="Once for each player.")
    ] = None,
    settings: Annotated[
        list[str] | None, typer.Option("--set", metavar="KEY=VALUE", help="A match setting.")
    ] = None,
    rules: Annotated[
        list[Path] | None,
        typer.Option(metavar="PATH", help="An edited rule file, or a folder of them."),
    ] = None,
    seed: Annotated[
        str | None, typer.Option(metavar="TEXT", help="Fix the dice secret, for rehearsals.")
    ] = None,
    now: Now = None,
) -> None:
    """Open a match and send the invitations."""
    from pbem.mail.addresses import parse_mailbox
    from pbem.referee.opening import NewMatch, open_match
    from pbem.server.home import BEGAN
    from pbem.server.layout import MAILDIR, mark_in_use
    from pbem.store import marks

    home = home_of(context)
    moment = clock_of(home, now)()
    mailboxes = [parse_mailbox(each) for each in player or ()]
    wanted = NewMatch(
        game=game.lower(),
        name=name,
        master=parse_mailbox(master)[1],
        players=[(who or address.partition("@")[0], address) for who, address in mailboxes],
        settings=dict(map(_setting, settings or ())),
        rules=rules or (),
        seed=seed,
    )
    with home.database.transaction() as session:
        open_match(session, home.server_settings, wanted, moment)
        # A rehearsal may be set in the past, and its mail dated accordingly.
        if (began := marks.get(session, BEGAN)) and moment < began.at:
            began.at = moment
        mark_in_use(home.path)
    send_queued(home, moment)
    print(f"Opened {name}, and invited {', '.join(who for who, _ in wanted.players) or 'nobody'}.")
    if not home.config.smtp:
        print(f"No SMTP server is set, so the mail is in {home.path / MAILDIR}.")
    if seed and not home.config.rehearsal:
        warn("whoever guesses the --seed can foresee every roll: leave it out of a real campaign")


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UserError(f"--set: {text!r} is not KEY=VALUE")
    return key.strip(), value.strip()


COMMANDS = (init, new)
