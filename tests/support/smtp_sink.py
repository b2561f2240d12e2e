"""A real SMTP server on loopback that keeps what it is sent, or refuses it when told to."""

import asyncio
import email
import email.policy
import threading
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property

from aiosmtpd.smtp import MISSING, SMTP, AuthResult

from pbem.mail.listener import Listener
from tests.support.ports import LOOPBACK

USER = "pbem@example.org"


@dataclass(frozen=True)
class Sent:
    sender: str
    recipient: str
    raw: bytes

    @cached_property
    def message(self):
        return email.message_from_bytes(self.raw, policy=email.policy.default)

    @property
    def text(self):
        return self.message.get_body(("plain",)).get_content().replace("\r\n", "\n")


class Sink:
    """Put a reply such as "550 5.1.1 Unknown" in `refuse[address]` to give it at MAIL or RCPT,
    or in `refuse_data[recipient]` to give it after the mail. A recipient in `hang` gets no answer
    while he is there, and for one in `drop` the mail is kept and the connection cut with none.

    A `certificate` makes it require STARTTLS, or speak smtps with `implicit_tls`. A `password`
    makes it require a login as `user`, and serves as the XOAUTH2 token too.
    """

    def __init__(self, certificate=None, implicit_tls=False, password=None, **session_options):
        self.mails, self.refuse, self.refuse_data = [], {}, {}
        self.hang, self.drop = set(), set()
        self.user, self.password = USER, password
        self.bad_login = "535 5.7.8 Authentication credentials invalid"
        self.port, self.connections, self.logins = 0, 0, []
        self._tls = certificate and certificate.server_context()
        self._implicit_tls = implicit_tls
        self._session_options = session_options
        self._changed = threading.Condition()

    @property
    def url(self):
        user = f"{self.user}@" if self.password else ""
        return f"{'smtps' if self._implicit_tls else 'smtp'}://{user}{LOOPBACK}:{self.port}"

    def start(self):
        """Start, or start again on the same port."""
        tls = self._tls if self._implicit_tls else None
        self._listener = Listener(self._session, LOOPBACK, self.port, tls)
        self.port = self._listener.port

    def stop(self):
        self._listener.stop()

    def wait_for(self, predicate, timeout=90):
        """The first mail, old or new, for which `predicate(mail)` holds."""
        with self._changed:
            found = self._changed.wait_for(
                lambda: next(filter(predicate, self.mails), None), timeout
            )
            assert found, (
                f"no such mail: {[(m.recipient, m.message['Subject']) for m in self.mails]}"
            )
            return found

    def _session(self, loop):
        self.connections += 1
        return SMTP(
            self,
            hostname="localhost",
            tls_context=None if self._implicit_tls else self._tls,
            require_starttls=True,
            auth_require_tls=False,
            authenticator=self._authenticate,
            loop=loop,
            **self._session_options,
        )

    def _authenticate(self, server, session, envelope, mechanism, given):
        self.logins.append(mechanism)
        right = (given.login.decode(), given.password.decode()) == (self.user, self.password)
        return AuthResult(success=right, handled=False, message=None if right else self.bad_login)

    async def auth_XOAUTH2(self, server, args):
        self.logins.append("XOAUTH2")
        given = await server.challenge_auth("")
        right = given == f"user={self.user}\1auth=Bearer {self.password}\1\1".encode()
        if not right:
            await server.challenge_auth('{"status":"401"}')
        return AuthResult(success=right, handled=False)

    async def handle_MAIL(self, server, session, envelope, address, options):
        if self.password and not session.authenticated:
            return "530 5.7.0 Authentication required"
        return self.refuse.get(address, MISSING)

    async def handle_RCPT(self, server, session, envelope, address, options):
        while address in self.hang:
            await asyncio.sleep(0.01)
        return self.refuse.get(address, MISSING)

    async def handle_DATA(self, server, session, envelope):
        if refusal := self.refuse_data.get(envelope.rcpt_tos[0]):
            return refusal
        with self._changed:
            self.mails += [
                Sent(envelope.mail_from, to, envelope.content) for to in envelope.rcpt_tos
            ]
            self._changed.notify_all()
        if envelope.rcpt_tos[0] in self.drop:
            server.transport.abort()
        return "250 OK"


@contextmanager
def smtp_sink(**options):
    sink = Sink(**options)
    sink.start()
    try:
        yield sink
    finally:
        sink.stop()
