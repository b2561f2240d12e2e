"""Turns what the host chose for a new home into its settings."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from pbem.mail.addresses import valid_address
from pbem.resources import UserError
from pbem.server.config import Config, parse_config
from pbem.server.providers import preset, provider_named


@dataclass(frozen=True, kw_only=True)
class Choices:
    """The flags of `pbem init`, or the answers to its questions. Each outranks the provider."""

    address: str
    provider: str | None
    imap: str | None
    smtp: str | None
    listen: str | None
    lmtp: bool
    ca_file: Path | None
    auth: str | None
    client_id: str | None
    authority: str | None
    password_command: str | None
    database: str
    operator: str
    rehearsal: bool


def config_from(choices: Choices) -> Config:
    if not valid_address(choices.address):
        raise UserError(f"address: {choices.address!r} is not a mail address")
    settings: dict[str, Any] = {}
    if choices.provider is not None:
        settings = preset(provider_named(choices.provider), choices.address)
    settings |= {
        "address": choices.address,
        "operator": choices.operator,
        "rehearsal": choices.rehearsal,
        "database": choices.database,
    }
    for table, key, value in (
        ("imap", "url", choices.imap),
        ("smtp", "url", choices.smtp),
        ("listen", "address", choices.listen),
        ("listen", "lmtp", choices.lmtp or None),
    ):
        if value is not None:
            settings.setdefault(table, {})[key] = value
    login = {
        "auth": choices.auth,
        "client_id": choices.client_id,
        "authority": choices.authority,
        "password_command": choices.password_command,
        "ca_file": choices.ca_file and choices.ca_file.expanduser().absolute(),
    }
    for table in settings.keys() & {"imap", "smtp"}:
        settings[table] |= {key: value for key, value in login.items() if value is not None}
    config = parse_config(settings)
    if choices.ca_file:
        for account in config.accounts:
            # A file with no certificates is refused now, while the flag can still be corrected.
            account.endpoint.tls_context()
    return config
