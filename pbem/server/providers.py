"""The settings of the mail providers that `pbem init` knows."""

import re
from dataclasses import dataclass
from typing import Any
from urllib.parse import quote

from pbem.mail.addresses import split_tag
from pbem.resources import UserError
from pbem.server.config import Auth

_COUNTRY = re.compile(r"com|(com?\.)?[a-z]{2}")


@dataclass(frozen=True, kw_only=True)
class Provider:
    # The domains of its addresses. A * stands for com, or a country's ending.
    domains: tuple[str, ...] = ()
    # URLs, in which {address} is the mailbox, and {local} and {domain} are its halves.
    imap: str
    smtp: str
    # Below the provider's own, since going over that locks the account for a day.
    daily_quota: int
    hourly_quota: int | None = None
    # What the host must do at the provider before pbem can log in.
    preparation: str
    trusted_host: str = ""
    plus_addressing: bool = True
    auth: Auth = "password"


def _gmx(ending: str, *domains: str) -> Provider:
    return Provider(
        domains=domains,
        imap=f"imaps://{{address}}@imap.gmx.{ending}",
        smtp=f"smtps://{{address}}@mail.gmx.{ending}",
        daily_quota=100,
        preparation="Turn on POP3 and IMAP in GMX's mail settings.",
        plus_addressing=False,
    )


def _zoho(ending: str) -> Provider:
    return Provider(
        domains=(f"zoho.{ending}", f"zohomail.{ending}"),
        imap=f"imaps://{{address}}@imap.zoho.{ending}",
        smtp=f"smtps://{{address}}@smtp.zoho.{ending}",
        daily_quota=100,
        hourly_quota=25,
        preparation="Turn on IMAP in Zoho's mail settings. New free accounts do not have it.",
    )


PROVIDERS = {
    "gmail": Provider(
        domains=("gmail.com", "googlemail.com"),
        imap="imaps://{address}@imap.gmail.com",
        smtp="smtps://{address}@smtp.gmail.com",
        daily_quota=450,
        preparation="Gmail wants an app password, which it offers once 2-step verification is on.",
        trusted_host="mx.google.com",
    ),
    "outlook": Provider(
        domains=("outlook.*", "hotmail.*", "live.*", "msn.com"),
        imap="imaps://{address}@outlook.office365.com",
        smtp="smtp://{address}@smtp-mail.outlook.com",
        daily_quota=250,
        preparation="Turn on IMAP in Outlook's settings. It takes no password, so register an app"
        " of your own, as docs/outlook.md explains.",
        trusted_host="outlook.com",
        auth="microsoft",
    ),
    "yahoo": Provider(
        domains=("yahoo.*", "ymail.com", "rocketmail.com"),
        imap="imaps://{address}@imap.mail.yahoo.com",
        smtp="smtps://{address}@smtp.mail.yahoo.com",
        daily_quota=200,
        preparation="Yahoo wants an app password, from the account's security page.",
        plus_addressing=False,
    ),
    "icloud": Provider(
        domains=("icloud.com", "me.com", "mac.com"),
        imap="imaps://{local}@imap.mail.me.com",
        smtp="smtp://{address}@smtp.mail.me.com",
        daily_quota=200,
        preparation="iCloud wants an app-specific password, from the Apple account's page.",
    ),
    "gmx": _gmx("com", "gmx.com", "gmx.es", "gmx.fr", "gmx.us", "gmx.co.uk"),
    "gmx.net": _gmx("net", "gmx.net", "gmx.de", "gmx.at", "gmx.ch", "gmx.eu"),
    "zoho": _zoho("com"),
    "zoho.eu": _zoho("eu"),
    "fastmail": Provider(
        domains=("fastmail.*",),
        imap="imaps://{address}@imap.fastmail.com",
        smtp="smtps://{address}@smtp.fastmail.com",
        daily_quota=110,
        preparation="Fastmail wants an app password with IMAP and SMTP, which its Basic plan lacks."
        " daily_quota is set for a trial: raise it to 2000 once you pay.",
        trusted_host="messagingengine.com",
    ),
    "cpanel": Provider(
        imap="imaps://{address}@mail.{domain}",
        smtp="smtps://{address}@mail.{domain}",
        daily_quota=200,
        hourly_quota=90,
        preparation="Use the mailbox's own password, not cPanel's.",
    ),
}


def provider_named(name: str) -> Provider:
    provider = PROVIDERS.get(name.lower())
    if provider is None:
        raise UserError(f"the provider {name!r} is not one of {', '.join(PROVIDERS)}")
    return provider


def recognise(domain: str) -> str | None:
    """The name of the provider whose addresses have this domain."""
    # A name such as live.example.org is not the provider's.
    label, _, ending = domain.lower().partition(".")
    spellings = {domain.lower(), f"{label}.*" if _COUNTRY.fullmatch(ending) else ""}
    return next((name for name, each in PROVIDERS.items() if spellings & {*each.domains}), None)


def preset(provider: Provider, address: str) -> dict[str, Any]:
    """The part of `pbem.toml` that the provider decides."""
    mailbox = quote(split_tag(address)[0], safe="@")
    local, _, domain = mailbox.rpartition("@")
    imap, smtp = (
        url.format(address=mailbox, local=local, domain=domain)
        for url in (provider.imap, provider.smtp)
    )
    return {
        "trusted_host": provider.trusted_host,
        "plus_addressing": provider.plus_addressing,
        "imap": {"url": imap, "auth": provider.auth},
        "smtp": {
            "url": smtp,
            "auth": provider.auth,
            "daily_quota": provider.daily_quota,
            "hourly_quota": provider.hourly_quota,
        },
    }
