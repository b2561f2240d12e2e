"""The settings in `pbem.toml`."""

import os
import subprocess
from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, PositiveFloat, ValidationError, model_validator

from pbem.games.values import Value
from pbem.mail.addresses import valid_address
from pbem.mail.endpoints import Endpoint, Login
from pbem.referee.house import House, Limits
from pbem.resources import UserError

DEFAULT_LISTEN = "127.0.0.1:8025"
_COMMAND_SECONDS = 60


def _address(text: str) -> str:
    if text and not valid_address(text):
        raise ValueError(f"{text!r} is not a mail address")
    return text.lower()


Address = Annotated[str, AfterValidator(_address)]


class Account(Value):
    url: str
    # A shell command that prints the password, or the XOAUTH2 token.
    password_command: str = ""
    auth: Literal["password", "xoauth2"] = "password"
    ca_file: Path | None = None

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint.parse(self.url, self.ca_file)

    @property
    def login(self) -> Login:
        return Login(self._secret, oauth=self.auth == "xoauth2")

    def _secret(self) -> str:
        variable = f"PBEM_{self.endpoint.protocol.upper()}_PASSWORD"
        if secret := os.environ.get(variable):
            return secret
        if not self.password_command:
            raise UserError(f"{variable} is not set")
        done = subprocess.run(
            self.password_command,
            shell=True,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            timeout=_COMMAND_SECONDS,
        )
        if done.returncode:
            raise UserError(f"the password command exited with {done.returncode}")
        return done.stdout.partition("\n")[0]


class Imap(Account):
    poll_seconds: PositiveFloat = 30
    move_to: str = ""


class Listen(Value):
    address: str = DEFAULT_LISTEN
    lmtp: bool = False

    @property
    def host_and_port(self) -> tuple[str, int]:
        host, _, port = self.address.rpartition(":")
        if not host or not port.isdecimal() or int(port) >= 2**16:
            raise UserError(f"listen.address: {self.address!r} is not HOST:PORT")
        return host.strip("[]"), int(port)


class Config(Value):
    address: Address
    operator: Address = ""
    rehearsal: bool = False
    plus_addressing: bool = True
    trusted_host: str = ""
    database: str = ""
    imap: Imap | None = None
    smtp: Account | None = None
    listen: Listen | None = None
    limits: Limits = Limits()

    @model_validator(mode="after")
    def _check(self) -> Self:
        if not self.address:
            raise ValueError("address: the server needs one")
        for protocol, account in (("imap", self.imap), ("smtp", self.smtp)):
            if account and account.endpoint.protocol != protocol:
                raise ValueError(f"{protocol}.url must start with {protocol}:// or {protocol}s://")
        if self.listen:
            _ = self.listen.host_and_port
        return self

    @property
    def receiver(self) -> Listen | None:
        """With no other way in, the built-in receiver is on."""
        return self.listen or (None if self.imap else Listen())

    @property
    def house(self) -> House:
        return House(
            address=self.address,
            plus_addressing=self.plus_addressing,
            trusted_host=self.trusted_host,
            operator=self.operator,
            limits=self.limits,
        )


def parse_config(document: dict[str, Any], origin: str = "") -> Config:
    try:
        return Config.model_validate(document)
    except ValidationError as error:
        first = min(error.errors(), key=lambda each: each["type"] != "extra_forbidden")
        key = ".".join(map(str, first["loc"]))
        why = "unknown setting" if first["type"] == "extra_forbidden" else first["msg"]
        parts = (origin, key, why.removeprefix("Value error, "))
        raise UserError(": ".join(filter(None, parts))) from error
