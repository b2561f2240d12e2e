"""The settings of the mail providers that `pbem init` knows."""

from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from pbem.mail.addresses import split_tag
from pbem.resources import UserError


@dataclass(frozen=True)
class Provider:
    imap_host: str
    smtp_host: str
    trusted_host: str
    # Below the provider's own, since going over that locks the account for a day.
    daily_quota: int


PROVIDERS = {
    "gmail": Provider("imap.gmail.com", "smtp.gmail.com", "mx.google.com", 450),
    "fastmail": Provider("imap.fastmail.com", "smtp.fastmail.com", "messagingengine.com", 2000),
}


def preset(name: str, address: str) -> dict[str, Any]:
    """The part of `pbem.toml` that the provider decides."""
    provider = PROVIDERS.get(name.lower())
    if provider is None:
        raise UserError(f"--provider: {name!r} is not one of {', '.join(PROVIDERS)}")
    user = quote(split_tag(address)[0], safe="@")
    return {
        "trusted_host": provider.trusted_host,
        "imap": {"url": f"imaps://{user}@{provider.imap_host}"},
        "smtp": {
            "url": f"smtps://{user}@{provider.smtp_host}",
            "daily_quota": provider.daily_quota,
        },
    }
