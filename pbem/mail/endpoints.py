"""Where a mail server is, how the connection is secured, and what logs in to it."""

import ipaddress
import re
import ssl
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Self
from urllib.parse import unquote

from pbem.mail.errors import Insecure, LoginFailed, LoginRefused, Unavailable, Unreachable
from pbem.mail.headers import one_line
from pbem.mail.login_causes import cure_for
from pbem.resources import UserError

_PORTS = {"imap": 143, "imaps": 993, "smtp": 587, "smtps": 465}
_URL = re.compile(
    r"(?P<scheme>imaps?|smtps?)://(?:(?P<user>\S*)@)?"
    r"(?:\[(?P<ipv6>[0-9a-f:.]+)\]|(?P<host>(?:[\w-]{1,63}\.)*[\w-]{1,63}\.?))"
    r"(?::(?P<port>\d{1,5}))?/?",
    re.IGNORECASE | re.ASCII,
)


@dataclass(frozen=True, slots=True)
class Endpoint:
    protocol: Literal["imap", "smtp"]
    implicit_tls: bool
    host: str
    port: int
    user: str = ""
    ca_file: Path | None = None

    @classmethod
    def parse(cls, url: str, ca_file: Path | None = None) -> Self:
        """Read `imaps://user@host:port` and its kin. No error repeats the URL: it may be secret."""
        found = _URL.fullmatch(url.strip())
        if not found:
            raise UserError(
                "a mail server's URL must look like imaps://user@host or smtps://user@host:465"
                " (imap:// or smtp:// for STARTTLS), with no password in it"
            )
        scheme, user = found["scheme"].lower(), found["user"] or ""
        protocol: Literal["imap", "smtp"] = "imap" if scheme.startswith("imap") else "smtp"
        if ":" in user:
            raise UserError(f"take the password out of the URL: it goes in {_home_of(protocol)}")
        user = unquote(user)
        if not user.isprintable() or (protocol == "imap" and not user):
            raise UserError(f"the URL needs the mailbox's user name, as in {scheme}://user@host")
        port = int(found["port"] or _PORTS[scheme])
        if not 0 < port < 2**16:
            raise UserError(f"the port of the {protocol.upper()} URL must be from 1 to 65535")
        host = (found["ipv6"] or found["host"]).lower()
        return cls(protocol, scheme != protocol, host, port, user, ca_file)

    def __str__(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"the {self.protocol.upper()} server {host}:{self.port}"

    @property
    def loopback(self) -> bool:
        try:
            return ipaddress.ip_address(self.host).is_loopback
        except ValueError:
            return self.host == "localhost"

    @property
    def starttls(self) -> bool:
        """Whether STARTTLS is required. On loopback it is only if a CA file was named for it."""
        return not self.implicit_tls and (not self.loopback or self.ca_file is not None)

    def tls_context(self) -> ssl.SSLContext:
        try:
            return ssl.create_default_context(cafile=self.ca_file)
        except OSError as error:
            raise Insecure(
                f"cannot use the CA file {self.ca_file}: name a readable file of PEM certificates"
            ) from error

    def lacks_starttls(self) -> Insecure:
        return Insecure(
            f"{self} offers no STARTTLS, so nothing was sent to it:"
            f" use {self.protocol}s:// or another port"
        )

    def broken(self, error: Exception) -> Unavailable:
        """What a socket's or TLS's error means to the operator."""
        if isinstance(error, ssl.SSLCertVerificationError):
            return Insecure(
                f"the certificate of {self} is not trusted ({error.verify_message}):"
                " check the host name, or name its CA file in the settings"
            )
        if isinstance(error, ssl.SSLError) and not isinstance(error, ssl.SSLEOFError):
            return Insecure(
                f"TLS with {self} failed ({error.reason}):"
                f" check whether that port wants {self.protocol}s:// or {self.protocol}://"
            )
        reason = one_line(getattr(error, "strerror", None) or str(error))[:120]
        return Unreachable(f"no connection to {self} ({reason}): check the URL and the network")


@dataclass(frozen=True, slots=True)
class Login:
    """A password, or with `oauth` an XOAUTH2 token. It is asked for anew at each connection."""

    secret: Callable[[], str] = field(repr=False)
    oauth: bool = False
    # How to replace the secret, if not by its variable or command.
    renewal: str = ""

    def reveal(self, endpoint: Endpoint) -> str:
        try:
            secret = self.secret().strip("\r\n")
        except Unavailable:
            raise
        except Exception as error:
            # Only our own errors are known to hold no secret.
            reason = str(error) if isinstance(error, UserError) else type(error).__name__
            raise self._missing(endpoint, reason) from None
        if not secret or re.search(r"[\x00-\x1f\ud800-\udfff]", secret):
            raise self._missing(endpoint, "it is not one line of text")
        return secret

    def refused(self, endpoint: Endpoint, reply: str) -> LoginRefused:
        """The error for a refused login. It omits the server's reply, which may echo the secret."""
        usual = (
            "check that the token is current and allows mail access"
            if self.oauth
            else f"check {_home_of(endpoint.protocol)}; many providers want an app password"
        )
        advice = cure_for(reply) or self.renewal or usual
        return LoginRefused(f"{endpoint} refused the login of {endpoint.user}: {advice}")

    def _missing(self, endpoint: Endpoint, reason: str) -> LoginFailed:
        return LoginFailed(
            f"no {'token' if self.oauth else 'password'} for {endpoint} ({one_line(reason)}):"
            f" {self.renewal or f'check {_home_of(endpoint.protocol)}'}"
        )


def _home_of(protocol: str) -> str:
    return f"PBEM_{protocol.upper()}_PASSWORD or the password command in pbem.toml"
