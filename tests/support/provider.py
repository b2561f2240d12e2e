"""A mock mail provider on loopback: a mailbox, an SMTP server and some reported habits."""

import re
import secrets
from contextlib import contextmanager
from dataclasses import dataclass

from tests.support.dovecot import imap_server
from tests.support.smtp_sink import smtp_sink
from tests.support.table import SERVER, Mail

_TAG = r"\+[^@]*"
_HOP = "Received: from out.example.com (out.example.com [192.0.2.1]) by {} with ESMTPS\r\n"
_RESULTS = "Authentication-Results: {}; dmarc=pass header.from=example.org\r\n"


def results_above(receiver, author):
    return _RESULTS.format(author) + _HOP.format(receiver)


def results_below(host):
    return _HOP.format(host) + "Received-SPF: pass\r\n" + _RESULTS.format(host)


@dataclass(frozen=True)
class Habits:
    # What becomes of mail to a plus address: "inbox", "folder" or "bounce".
    plus: str = "inbox"
    rewrites_id: bool = False
    drops: tuple[str, ...] = ()
    # The headers that it puts on mail from outside, and on none of its own.
    stamp: str = ""


class MockProvider(list):
    """Takes the place of a sink's list of mails, and keeps those that leave the provider."""

    def __init__(self, mailbox, sink, habits):
        self.mailbox, self.sink, self.habits = mailbox, sink, habits
        self.password, sink.mails = mailbox.password, self

    @property
    def flags(self):
        return "--imap", self.mailbox.url, "--smtp", self.sink.url

    def __iadd__(self, mails):
        for mail in mails:
            raw = self._as_sent(mail.raw)
            if re.sub(_TAG, "", mail.recipient) == SERVER:
                self._file(mail.recipient, raw)
            else:
                self.append(Mail(len(self), mail.recipient, None, raw))
        return self

    def last_to(self, address):
        return [mail for mail in self if mail.recipient == address][-1]

    def receive(self, raw):
        recipient = re.search(rb"^To:\s+(\S+)", raw, re.MULTILINE)[1].decode()
        self._file(recipient, self.habits.stamp.encode() + raw)

    def _as_sent(self, raw):
        for name in self.habits.drops:
            raw = re.sub(rf"(?m)^{name}:.*\n([ \t].*\n)*".encode(), b"", raw, count=1)
        if self.habits.rewrites_id:
            own = f"Message-ID: <{secrets.token_hex(8)}@example.com>".encode()
            raw = re.sub(rb"(?m)^Message-ID:\s+<.*>", own, raw, count=1)
        return raw

    def _file(self, recipient, raw):
        tag, folder = "".join(re.findall(_TAG, recipient))[1:], "INBOX"
        if tag and self.habits.plus == "bounce":
            raw = b"From: mailer-daemon@example.org\r\nSubject: Failure\r\n\r\n550 5.1.1\r\n" + raw
        if tag and self.habits.plus == "folder":
            folder = f"INBOX.{tag}"
            with self.mailbox.client() as client:
                if not client.folder_exists(folder):
                    client.create_folder(folder)
        self.mailbox.append(raw, folder)


@contextmanager
def mock_provider(habits=None):
    with imap_server() as mailbox, smtp_sink(password=mailbox.password) as sink:
        yield MockProvider(mailbox, sink, habits or Habits())
