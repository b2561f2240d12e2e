"""The two ways out for a composed mail: an SMTP server, or a Maildir."""

import base64
import errno
import hashlib
import os
import re
import smtplib
import socket
import tempfile
from contextlib import suppress
from pathlib import Path
from typing import Protocol

from pbem.mail.addresses import valid_address
from pbem.mail.causes import cause_of
from pbem.mail.endpoints import Endpoint, Login
from pbem.mail.errors import (
    Blocked,
    Deferred,
    LoginFailed,
    MailError,
    Rejected,
    TooLarge,
    Unavailable,
    Unconfirmed,
)
from pbem.mail.headers import one_line
from pbem.mail.reading.mime import split_mail
from pbem.resources import decode_text

_CLOSING = 421
_TOO_LARGE = 552
_GO_AHEAD = 354
# Microsoft's reply when it has no room for the sent copy. In a bounce it is about the recipient.
_OWN_MAILBOX_FULL = "554 5.2.2 "
_LOGIN_CODES = (530, 534, 535, 538)
# Servers often object to the account only at RCPT or DATA, where it looks like the mail's fault.
_WRONG_SETTINGS = re.compile(
    r"\b4\.4\.5\b|relay(ing)? (access )?(denied|disallowed|not (permitted|allowed))"
    r"|sender (address )?(rejected|refused|denied)|client host rejected|SendAsDenied"
    r"|authentication (is )?required",
    re.IGNORECASE,
)
_LEADING_DOT = re.compile(rb"^\.", re.MULTILINE)


class Sender(Protocol):
    # The largest mail that it says it takes: 0 for no limit, or None until it has said.
    most_bytes: int | None
    # It is waiting for the server's word on one recipient, or on a mail that it has sent whole.
    awaiting_answer: bool

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        """Hand over one mail, or raise `Rejected`, `Deferred`, `Unconfirmed` or `Unavailable`."""

    def close(self) -> None:
        """Let go of any connection. Sending again opens another."""


class SmtpSender:
    """Keeps its connection between mails. For one thread at a time."""

    def __init__(
        self, endpoint: Endpoint, login: Login | None, *, local_hostname: str, timeout: float = 60
    ) -> None:
        self._endpoint = endpoint
        self._login = login
        self._local_hostname = local_hostname
        self._timeout = timeout
        self._smtp: smtplib.SMTP | None = None
        self.most_bytes: int | None = None
        self.awaiting_answer = False

    def connect(self) -> smtplib.SMTP:
        """Connect and log in afresh. `send` does so when it must; alone, it checks the settings."""
        self._drop()
        try:
            self._smtp = smtp = self._dial()
            self._greet(smtp)
        except OSError as error:
            self._drop()
            raise self._endpoint.broken(error) from error
        except Unavailable:
            self._drop()
            raise
        size = smtp.esmtp_features.get("size", "")
        self.most_bytes = int(size) if size.isdecimal() else 0
        return smtp

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        if not valid_address(recipient):
            raise Rejected(f"{recipient!r} is not a mail address: correct it")
        try:
            smtp = self._begin(sender, len(raw))
        except OSError as error:
            self._drop()
            raise self._endpoint.broken(error) from error
        except MailError:
            self._drop()
            raise
        try:
            self._finish(smtp, recipient, raw)
        except Unavailable as error:
            self._drop()
            error.midway = True
            raise
        except MailError:
            self._reset()
            raise

    def close(self) -> None:
        if self._smtp:
            # The answer is not awaited: on a dead connection that would take the whole timeout.
            with suppress(OSError):
                self._smtp.putcmd("QUIT")
        self._drop()

    def _finish(self, smtp: smtplib.SMTP, recipient: str, raw: bytes) -> None:
        """Not by `smtp.data`, which does not say whether it broke off before or after the mail."""
        try:
            smtp.putcmd("RCPT", f"TO:<{recipient}>")
            self._check(*self._answer(smtp), recipient)
            smtp.putcmd("DATA")
            code, words = self._answer(smtp)
            if code != _GO_AHEAD:
                raise self._refusal(code, words, recipient)
            # The end goes apart, since joining it would copy a mail of many megabytes.
            smtp.send(_LEADING_DOT.sub(b"..", raw))
            smtp.send(b".\r\n" if raw.endswith(b"\r\n") else b"\r\n.\r\n")
        except OSError as error:
            self._drop()
            # It took the login and the sender a moment ago, so other mail can go on.
            raise Deferred(
                f"{self._endpoint} broke off the mail to {recipient} ({one_line(str(error))})"
            ) from error
        try:
            self._check(*self._answer(smtp), recipient)
        except OSError as error:
            self._drop()
            raise Unconfirmed(
                f"{self._endpoint} took the whole mail to {recipient} and did not confirm it"
                f" ({one_line(str(error))}): it may have arrived"
            ) from error

    def _answer(self, smtp: smtplib.SMTP) -> tuple[int, bytes]:
        self.awaiting_answer = True
        try:
            return smtp.getreply()
        finally:
            self.awaiting_answer = False

    def _begin(self, sender: str, size: int) -> smtplib.SMTP:
        """A connection with a mail begun. Only here is a retry certain to send no second copy."""
        if smtp := self._smtp:
            with suppress(OSError):
                if _mail_from(smtp, sender, size)[0] == 250:
                    return smtp
        smtp = self.connect()
        code, words = _mail_from(smtp, sender, size)
        if code == 250:
            return smtp
        said = _said(code, words)
        if cause_of(said) == "account" or said.startswith(_OWN_MAILBOX_FULL):
            raise Blocked(f"{self._endpoint} refused the sender ({said})")
        if code == _TOO_LARGE and not _WRONG_SETTINGS.search(said):
            raise TooLarge(f"{self._endpoint} takes no mail of {size} bytes ({said})")
        raise self._stopped(said)

    def _check(self, code: int, words: bytes, recipient: str) -> None:
        if code // 100 != 2:
            raise self._refusal(code, words, recipient)

    def _refusal(self, code: int, words: bytes | str, recipient: str) -> MailError:
        said = _said(code, words)
        cause = cause_of(said)
        if cause == "account" or said.startswith(_OWN_MAILBOX_FULL):
            return Blocked(f"{self._endpoint} refused the mail to {recipient} ({said})")
        if code < 400 or code in (_CLOSING, *_LOGIN_CODES) or _WRONG_SETTINGS.search(said):
            return self._stopped(said)
        if code < 500:
            return Deferred(f"{self._endpoint} put off the mail to {recipient} ({said})")
        refusal = TooLarge if cause == "size" else Rejected
        return refusal(f"{self._endpoint} refused the mail to {recipient} ({said})")

    def _stopped(self, said: str) -> Unavailable:
        return Unavailable(
            f"{self._endpoint} takes no mail from this account now ({said}):"
            " check the login, the sender's address and the provider's quota"
        )

    def _dial(self) -> smtplib.SMTP:
        to, name = self._endpoint, self._local_hostname
        if to.implicit_tls:
            return smtplib.SMTP_SSL(
                to.host, to.port, name, timeout=self._timeout, context=to.tls_context()
            )
        return smtplib.SMTP(to.host, to.port, name, timeout=self._timeout)

    def _greet(self, smtp: smtplib.SMTP) -> None:
        if smtp.sock:
            smtp.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        smtp.ehlo_or_helo_if_needed()
        if self._endpoint.starttls:
            if not smtp.has_extn("starttls"):
                raise self._endpoint.lacks_starttls()
            smtp.starttls(context=self._endpoint.tls_context())
            smtp.ehlo_or_helo_if_needed()
        if self._login:
            self._log_in(smtp, self._login)

    def _log_in(self, smtp: smtplib.SMTP, login: Login) -> None:
        """By hand, because smtplib has no XOAUTH2 and fails on a password that is not ASCII."""
        user, secret = self._endpoint.user, login.reveal(self._endpoint)
        offered = smtp.esmtp_features.get("auth", "").upper().split()
        if login.oauth:
            # A refused token is explained in a challenge, which wants an empty line back.
            mechanism, answers = "XOAUTH2", [f"user={user}\1auth=Bearer {secret}\1\1", ""]
        elif "LOGIN" in offered and "PLAIN" not in offered:
            mechanism, answers = "LOGIN", [user, secret]
        else:
            mechanism, answers = "PLAIN", [f"\0{user}\0{secret}"]
        if mechanism not in offered:
            raise LoginFailed(
                f"{self._endpoint} offers no {mechanism} login: check the URL's scheme and port,"
                " or take the user out of it if the server needs none"
            )
        code, words = smtp.docmd("AUTH", mechanism)
        for answer in answers:
            if code == 334:
                code, words = smtp.docmd(base64.b64encode(answer.encode()).decode())
        if code // 100 == 4:
            raise self._stopped(f"{code} at login")
        if code != 235:
            raise login.refused(self._endpoint, decode_text(words))

    def _reset(self) -> None:
        if self._smtp:
            try:
                self._smtp.rset()
            except OSError:
                self._drop()

    def _drop(self) -> None:
        smtp, self._smtp = self._smtp, None
        if smtp:
            smtp.close()


def _mail_from(smtp: smtplib.SMTP, sender: str, size: int) -> tuple[int, bytes]:
    return smtp.docmd("MAIL", f"FROM:<{sender}>" + (f" SIZE={size}" * smtp.has_extn("size")))


def _said(code: int, words: bytes | str) -> str:
    text = decode_text(words) if isinstance(words, bytes) else words
    return one_line(f"{code} {text}")[:300]


class MaildirSender:
    """Writes each mail durably, for its owner's eyes only, in a file named after its Message-ID."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self.most_bytes: int | None = 0
        self.awaiting_answer = False

    def send(self, sender: str, recipient: str, raw: bytes) -> None:
        content = raw.replace(b"\r\n", b"\n")
        message_id = split_mail(raw)[0].first("message-id")
        name = hashlib.sha256(message_id.encode() or content).hexdigest()[:32] + ".pbem"
        try:
            self._create()
            # A mail reader moves what it has shown to cur/, and adds flags to the name.
            if not any((self._path / "cur").glob(f"{name}*")):
                self._write(name, content)
        except OSError as error:
            failure = Unavailable(
                f"cannot write to the Maildir {self._path} ({error.strerror}):"
                " check its permissions and the free space"
            )
            # A smaller mail may still fit.
            failure.midway = error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
            raise failure from error

    def close(self) -> None:
        """There is nothing to let go of."""

    def _create(self) -> None:
        for folder in (self._path, self._path / "tmp", self._path / "cur", self._path / "new"):
            if not folder.is_dir():
                folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                sync_to_disk(folder.parent)

    def _write(self, name: str, content: bytes) -> None:
        descriptor, draft = tempfile.mkstemp(dir=self._path / "tmp")
        try:
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
                file.flush()
                os.fsync(descriptor)
            Path(draft).replace(self._path / "new" / name)
        except OSError:
            Path(draft).unlink(missing_ok=True)
            raise
        sync_to_disk(self._path / "new")


def sync_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
