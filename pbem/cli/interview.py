"""The questions that `pbem init` and `pbem login` ask on a terminal."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

import typer

from pbem.cli.options import show, warn
from pbem.mail.addresses import parse_mailbox, split_tag
from pbem.mail.endpoints import Endpoint
from pbem.resources import UserError
from pbem.server import layout
from pbem.server.choices import Choices, config_from
from pbem.server.config import Config, check_client_id
from pbem.server.providers import PROVIDERS, provider_named, recognise

_OTHER = "other"


def complete(choices: Choices, home: Path) -> Choices:
    """Ask for the address, and for whatever else the flags left open."""
    address = _ask("The address that players will write to", lambda text: parse_mailbox(text)[1])
    choices = replace(choices, address=address)
    if not (choices.provider or choices.imap or choices.smtp or choices.listen or choices.lmtp):
        choices = _with_servers(choices)
    auth = choices.auth
    if choices.provider:
        provider = provider_named(choices.provider)
        print(provider.preparation)
        auth = auth or provider.auth
    if auth == "microsoft" and not choices.client_id:
        return replace(choices, client_id=_ask("The app's client ID", check_client_id))
    if auth in (None, "password") and not choices.password_command and config_from(choices).logins:
        return replace(choices, password_command=layout.password_command(home))
    return choices


def renew_login(config: Config, home: Path) -> bool:
    """Sign in to Microsoft, or ask for the password. False if the home keeps neither."""
    if app := next((each.microsoft for each in config.logins if each.auth == "microsoft"), None):
        name = app.sign_in(partial(print, flush=True))
        show(f"Signed in as {name}. The tokens are in {app.token_file}.")
    if kept := any(each.keeps_password_in(home) for each in config.logins):
        password = typer.prompt("The mailbox's password (it is not shown)", hide_input=True)
        layout.keep_password(home, password)
        print(f"It is kept in {home / layout.PASSWORD}, which only you can read.")
    return kept or app is not None


def _with_servers(choices: Choices) -> Choices:
    if name := recognise(choices.address.rpartition("@")[2]):
        print(f"That address is at {name}.")
    else:
        name = _ask(f"Who hosts it? One of {', '.join(PROVIDERS)} or {_OTHER}", _provider_name)
    if name != _OTHER:
        return replace(choices, provider=name)
    user = split_tag(choices.address)[0]
    return replace(choices, imap=_ask_url("imap", user), smtp=_ask_url("smtp", user))


def _provider_name(text: str) -> str:
    if text.lower() != _OTHER:
        provider_named(text)
    return text.lower()


def _ask_url(protocol: str, user: str) -> str:
    def as_url(text: str) -> str:
        # These two ports begin in the clear, and turn to TLS with STARTTLS.
        scheme = protocol if text.endswith((":143", ":587")) else f"{protocol}s"
        url = text if "://" in text else f"{scheme}://{user}@{text}"
        if Endpoint.parse(url).protocol != protocol:
            raise UserError(f"the URL must start with {protocol}:// or {protocol}s://")
        return url

    return _ask(f"Its {protocol.upper()} server, as HOST, HOST:PORT or a URL", as_url)


def _ask(question: str, read: Callable[[str], str]) -> str:
    """Ask until `read` takes the answer."""
    while True:
        try:
            return read(typer.prompt(question).strip())
        except UserError as error:
            warn(str(error))
