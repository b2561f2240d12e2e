"""The settings in `pbem.toml`."""

import os
import re
import subprocess
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal, Self
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from pydantic import (
    AfterValidator,
    Field,
    NonNegativeInt,
    PositiveInt,
    PrivateAttr,
    ValidationError,
    ValidationInfo,
    field_validator,
    model_validator,
)
from pydantic_core import ErrorDetails

from pbem.games.values import Value
from pbem.mail.addresses import valid_address
from pbem.mail.endpoints import Endpoint, Login
from pbem.mail.folders import check_destination
from pbem.referee.server_settings import DEFAULT_ZONE, Limits, ServerSettings
from pbem.resources import UserError, decode_text, suggest
from pbem.server import layout
from pbem.store.database import postgresql_url

if TYPE_CHECKING:
    from pbem.mail.microsoft import MicrosoftSignIn

Auth = Literal["password", "xoauth2", "microsoft"]

DEFAULT_LISTEN = "127.0.0.1:8025"
COMMAND_SECONDS = 60
# Microsoft takes 30.
_PER_MINUTE = 20
PERSONAL_ACCOUNTS = "https://login.microsoftonline.com/consumers"
_HOST = re.compile(r"(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?|[0-9a-f:.]+", re.ASCII)


def _address(text: str) -> str:
    if text and not valid_address(text):
        raise ValueError(f"{text!r} is not a mail address")
    return text.lower()


def is_host_name(text: str) -> bool:
    return _HOST.fullmatch(text) is not None


def check_client_id(text: str) -> str:
    if not re.fullmatch(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", text, re.IGNORECASE):
        raise UserError(
            "a client ID looks like 01234567-89ab-cdef-0123-456789abcdef: see docs/outlook.md"
        )
    return text


def _check_authority(url: str) -> None:
    if not re.fullmatch(r"https://[\w.:-]+/[\w.-]+/?", url, re.ASCII):
        raise UserError("it must look like https://HOST/TENANT")


def _host(text: str) -> str:
    if text and not is_host_name(text):
        raise ValueError(f"{text!r} is not a host's name, such as mx.example.org")
    return text


def _zone(text: str) -> str:
    try:
        return ZoneInfo(text).key
    except (ZoneInfoNotFoundError, ValueError, OSError):
        raise ValueError(f"{text!r} is not a zone such as {DEFAULT_ZONE}") from None


def _host_and_port(text: str) -> tuple[str, int]:
    host, _, port = text.rpartition(":")
    host = host.strip("[]")
    if not _HOST.fullmatch(host) or not re.fullmatch("[0-9]{1,5}", port) or int(port) >= 2**16:
        raise UserError(f"{text!r} is not HOST:PORT, such as {DEFAULT_LISTEN}")
    return host, int(port)


def _read_by(parse: Callable[[str], object]) -> AfterValidator:
    """A validator that checks a setting with `parse`, and keeps it as text."""

    def check(text: str) -> str:
        try:
            parse(text)
        except UserError as error:
            raise ValueError(str(error)) from None
        return text

    return AfterValidator(check)


Address = Annotated[str, AfterValidator(_address)]


class Account(Value):
    url: Annotated[str, _read_by(Endpoint.parse)]
    # A shell command that prints the password, or the XOAUTH2 token.
    password_command: str = ""
    auth: Auth = "password"
    # The host's own app at Microsoft, and where it signs in.
    client_id: Annotated[str, _read_by(lambda text: text and check_client_id(text))] = ""
    authority: Annotated[str, _read_by(_check_authority)] = PERSONAL_ACCOUNTS
    ca_file: Path | None = None
    _home: Path = PrivateAttr()

    def model_post_init(self, context: Path | None) -> None:
        self._home = context or Path()

    @model_validator(mode="after")
    def _check_app(self) -> Self:
        if self.auth == "microsoft" and not self.client_id:
            raise ValueError(
                "Microsoft's login needs a client_id (--client-id): see docs/outlook.md"
            )
        return self

    @field_validator("ca_file")
    @classmethod
    def _in_the_home(cls, file: Path | None, info: ValidationInfo) -> Path | None:
        return file and Path(info.context or ".", os.path.expanduser(file))  # noqa: PTH111

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint.parse(self.url, self.ca_file)

    @property
    def login(self) -> Login:
        if self.auth == "microsoft":
            renewal = "run `pbem login`, and sign in as this mailbox"
            return Login(self.microsoft.token, oauth=True, renewal=renewal)
        if self.keeps_password_in(self._home) and not os.environ.get(self.variable):
            renewal = "type it again with `pbem login`; many providers want an app password"
            return Login(self._secret, renewal=renewal)
        return Login(self._secret, oauth=self.auth == "xoauth2")

    @property
    def microsoft(self) -> "MicrosoftSignIn":
        # MSAL is slow to load, and few homes use it.
        from pbem.mail.microsoft import MicrosoftSignIn

        return MicrosoftSignIn(self.client_id, self.authority, self._home / layout.TOKENS)

    def keeps_password_in(self, home: Path) -> bool:
        return self.auth == "password" and self.password_command == layout.password_command(home)

    @property
    def variable(self) -> str:
        return f"PBEM_{self.endpoint.protocol.upper()}_PASSWORD"

    def _secret(self) -> str:
        # A token expires within the hour, so one from the command is the fresher.
        refreshed = self.auth == "xoauth2" and self.password_command
        if not refreshed and (secret := os.environ.get(self.variable)):
            return secret
        if not self.password_command:
            raise UserError(f"{self.variable} is not set")
        done = subprocess.run(
            self.password_command,
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=COMMAND_SECONDS,
        )
        if done.returncode:
            raise UserError(f"the password command exited with {done.returncode}; try it by hand")
        return decode_text(done.stdout).partition("\n")[0]


class Imap(Account):
    poll_seconds: Annotated[float, Field(gt=0, le=1800)] = 30
    move_to: Annotated[str, _read_by(check_destination)] = ""


class Smtp(Account):
    # The most mails in any minute, and in any hour.
    per_minute: PositiveInt | None = None
    hourly_quota: PositiveInt | None = None
    # The most mails in any 24 hours.
    daily_quota: PositiveInt | None = None
    # How many of them only essential mail may use. A quarter, if it is not given.
    reserve: NonNegativeInt | None = None

    @model_validator(mode="after")
    def _check(self) -> Self:
        if self.reserve and self.reserve >= (self.daily_quota or 0):
            raise ValueError("reserve is a part of daily_quota, which must be set and be larger")
        return self

    @property
    def pace(self) -> int | None:
        """The most mails in a minute. A mail server on this machine paces its own queue."""
        return self.per_minute or (None if self.endpoint.loopback else _PER_MINUTE)

    def allows(self, sent: int, *, essential: bool) -> bool:
        """Whether one more mail may go, when so many went in the last 24 hours."""
        if self.daily_quota is None:
            return True
        reserve = self.daily_quota // 4 if self.reserve is None else self.reserve
        return sent < self.daily_quota - (0 if essential else reserve)


class Listen(Value):
    address: Annotated[str, _read_by(_host_and_port)] = DEFAULT_LISTEN
    lmtp: bool = False

    @property
    def host_and_port(self) -> tuple[str, int]:
        return _host_and_port(self.address)


class Config(Value):
    address: Address
    operator: Address = ""
    masters: list[Address] = Field(default=[])
    timezone: Annotated[str, AfterValidator(_zone)] = DEFAULT_ZONE
    # A shell command that is given each lasting failure, for when mail cannot carry it.
    alert_command: str = ""
    alert_minutes: Annotated[float, Field(ge=0, le=10_000)] = 15
    rehearsal: bool = False
    plus_addressing: bool = True
    trusted_host: Annotated[str, AfterValidator(_host)] = ""
    database: Annotated[str, _read_by(lambda url: url and postgresql_url(url))] = ""
    # 0 keeps mail for ever.
    keep_days: Annotated[int, Field(ge=0, le=36_500, strict=True)] = 90
    imap: Imap | None = None
    smtp: Smtp | None = None
    listen: Listen | None = None
    limits: Limits = Limits()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.address:
            raise ValueError("address: the server needs one")
        for protocol, account in (("imap", self.imap), ("smtp", self.smtp)):
            if account and account.endpoint.protocol != protocol:
                raise ValueError(f"{protocol}.url must start with {protocol}:// or {protocol}s://")
        return self

    @property
    def accounts(self) -> list[Account]:
        return [account for account in (self.imap, self.smtp) if account]

    @property
    def logins(self) -> list[Account]:
        """The accounts that have a user to log in as."""
        return [account for account in self.accounts if account.endpoint.user]

    @property
    def receiver(self) -> Listen | None:
        """The built-in receiver's settings. Without IMAP it is on by default."""
        return self.listen or (None if self.imap else Listen())

    @property
    def server_settings(self) -> ServerSettings:
        return ServerSettings(
            address=self.address,
            plus_addressing=self.plus_addressing,
            trusted_host=self.trusted_host,
            operator=self.operator,
            masters=tuple(self.masters),
            timezone=self.timezone,
            limits=self.limits,
        )


TABLES: dict[str, type[Value]] = {
    "": Config,
    "imap": Imap,
    "smtp": Smtp,
    "listen": Listen,
    "limits": Limits,
}


def parse_config(document: dict[str, Any], file: Path | None = None) -> Config:
    try:
        return Config.model_validate(document, context=file and file.parent)
    except ValidationError as error:
        # A misspelt key is both unknown and missing, and the unknown one shows the mistake.
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        parts = (str(file or ""), ".".join(map(str, first["loc"])), _what_is_wrong(first))
        raise UserError(": ".join(filter(None, parts))) from None


def _what_is_wrong(error: ErrorDetails) -> str:
    match error["type"], error["loc"]:
        case "extra_forbidden", (*table, key):
            return f"unknown setting{_hint(''.join(map(str, table)), str(key))}"
        case "missing", _:
            return "this setting is needed"
        case "list_type", _:
            return 'it must be a list, such as ["ana@example.org"]'
        case "model_type", (*_, key):
            return f"it must be a table, that starts with the line [{key}]"
    return error["msg"].removeprefix("Value error, ")


def _hint(table: str, key: str) -> str:
    if key.lower() in ("password", "pass", "token"):
        return (
            ": secrets stay out of this file. Set PBEM_IMAP_PASSWORD and PBEM_SMTP_PASSWORD,"
            " or give a password_command that prints it"
        )
    if table in ("imap", "smtp") and key.lower() in ("host", "server", "port", "user", "username"):
        return f': it is a part of the URL, as in url = "{table}s://user@host:port"'
    if owners := [name for name, model in TABLES.items() if key in model.model_fields]:
        places = (f"under [{name}]" if name else "above the first [table]" for name in owners)
        return f" here: it goes {' or '.join(places)}"
    return suggest(key, TABLES[table].model_fields)
