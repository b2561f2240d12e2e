"""The commands that make a home and open a match."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from pbem.cli.operating import ROUND_TRIP_SECONDS, print_checks
from pbem.cli.options import MatchName, Now, clock_of, home_of, loaded_home, send_queued, warn
from pbem.resources import UserError


def init(
    context: typer.Context,
    address: Annotated[
        str | None, typer.Option(metavar="ADDR", help="The address that players write to.")
    ] = None,
    imap: Annotated[str | None, typer.Option(metavar="URL", help="imaps://user@host")] = None,
    smtp: Annotated[str | None, typer.Option(metavar="URL", help="smtps://user@host")] = None,
    listen: Annotated[
        str | None, typer.Option(metavar="HOST:PORT", help="Run the built-in receiver.")
    ] = None,
    lmtp: Annotated[bool, typer.Option("--lmtp", help="Have the receiver speak LMTP.")] = False,
    provider: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Such as gmail or outlook: fills in the rest."),
    ] = None,
    ca_file: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The certificates to trust, in PEM.")
    ] = None,
    auth: Annotated[
        str | None, typer.Option(metavar="KIND", help="The login: password, xoauth2 or microsoft.")
    ] = None,
    client_id: Annotated[
        str | None, typer.Option(metavar="ID", help="Your own app at Microsoft.")
    ] = None,
    authority: Annotated[
        str | None, typer.Option(metavar="URL", help="Where a work account signs in to Microsoft.")
    ] = None,
    password_command: Annotated[
        str | None,
        typer.Option(metavar="COMMAND", help="A shell command that prints the password."),
    ] = None,
    database: Annotated[
        str, typer.Option(metavar="URL", help="postgresql://user@host/name, in place of SQLite.")
    ] = "",
    operator: Annotated[str, typer.Option(metavar="ADDR", help="Who gets alerts.")] = "",
    rehearsal: Annotated[bool, typer.Option("--rehearsal", help="Allow --now.")] = False,
) -> None:
    """Write a commented pbem.toml and the database.

    With no --address it asks for what it needs, logs in and runs the checks.
    """
    from pbem.cli import interview
    from pbem.server.choices import Choices, config_from
    from pbem.server.home import create_home, refuse_existing
    from pbem.server.layout import SETTINGS
    from pbem.server.providers import provider_named

    if address is None and not sys.stdin.isatty():
        raise typer.BadParameter(
            "give it, or run `pbem init` on a terminal", param_hint="--address"
        )
    refuse_existing(context.obj)
    choices = Choices(
        address=address or "",
        provider=provider,
        imap=imap,
        smtp=smtp,
        listen=listen,
        lmtp=lmtp,
        ca_file=ca_file,
        auth=auth,
        client_id=client_id,
        authority=authority,
        password_command=password_command,
        database=database,
        operator=operator,
        rehearsal=rehearsal,
    )
    if address is None:
        choices = interview.complete(choices, context.obj)
    home = create_home(context.obj, config_from(choices))
    home.database.close()
    print(f"Wrote {home.path / SETTINGS}.")
    if home.path.stat().st_mode & 0o077:
        print("The folder is open to others and stays so. Only you can read pbem's files in it.")
    if address is None:
        _log_in_and_check(context)
        return
    if provider:
        print(provider_named(provider).preparation)
    if any(account.auth == "microsoft" for account in home.config.logins):
        print("Sign in to Microsoft with `pbem login`.")
    elif not password_command:
        for account in home.config.logins:
            print(f"Put the password in {account.variable}, or name a password_command.")
    print("Next: `pbem doctor` checks it, `pbem new` opens a match, and `pbem serve` runs it.")


def _log_in_and_check(context: typer.Context) -> None:
    from pbem.cli import interview

    interview.renew_login(loaded_home(context).config, context.obj)
    if not print_checks(context.obj, ROUND_TRIP_SECONDS):
        print("The settings are kept. Fix each line that FAILED, then run `pbem doctor`.")
        raise typer.Exit(1)
    print("Next: `pbem new` opens a match, and `pbem serve` runs it.")


def login(context: typer.Context) -> None:
    """Sign in to Microsoft, or type the password anew."""
    from pbem.cli import interview
    from pbem.server.layout import password_command

    home = loaded_home(context)
    if not interview.renew_login(home.config, home.path):
        raise UserError(
            'this home keeps no login of its own: in pbem.toml, set auth = "microsoft",'
            f' or password_command = "{password_command(home.path)}"'
        )
    print("Next: `pbem doctor` checks it.")


def new(
    context: typer.Context,
    game: Annotated[str, typer.Argument(metavar="GAME")],
    name: MatchName,
    master: Annotated[str, typer.Option(metavar="ADDR", help="The master's address.")],
    player: Annotated[
        list[str] | None, typer.Option(metavar='"NAME <ADDR>"', help="Once for each player.")
    ] = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="Once for each seat that the server plays."),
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
        bots=[name.strip() for name in bot or ()],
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
    if wanted.bots:
        print(f"The server plays {', '.join(wanted.bots)}.")
    if not home.config.smtp:
        print(f"No SMTP server is set, so the mail is in {home.path / MAILDIR}.")
    if seed and not home.config.rehearsal:
        warn("whoever guesses the --seed can foresee every roll: leave it out of a real campaign")


def _setting(text: str) -> tuple[str, str]:
    key, equals, value = text.partition("=")
    if not equals:
        raise UserError(f"--set: {text!r} is not KEY=VALUE")
    return key.strip(), value.strip()


COMMANDS = (init, login, new)
