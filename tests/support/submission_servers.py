"""Loopback SMTP servers that send and bounce as each provider is reported to. None was tried live.

The codes and stock phrases are those of the providers' help pages and of public bug reports.
"""

import itertools
import re
from collections.abc import Callable
from dataclasses import dataclass
from email.parser import BytesHeaderParser

from tests.support.smtp_sink import Sink

_numbers = itertools.count(1)


def _notice(sender, body, *headers):
    own = [f"From: {sender}", "Subject: Undelivered", f"Message-ID: <{next(_numbers)}@example.com>"]
    return "\r\n".join(["Return-Path: <>", *own, *headers, "", ""]).encode() + body


def report(raw, recipient, reply):
    """An RFC 3464 report that encloses the whole mail."""
    status = re.search(r"\b5\.\d+\.\d+\b", reply)
    body = (
        f"--r\r\nContent-Type: text/plain\r\n\r\nNot delivered to {recipient}.\r\n"
        "--r\r\nContent-Type: message/delivery-status\r\n\r\n"
        f"Reporting-MTA: dns; mx.example.com\r\n\r\nFinal-Recipient: rfc822; {recipient}\r\n"
        f"Action: failed\r\nStatus: {status[0] if status else '5.0.0'}\r\n"
        f"Diagnostic-Code: smtp; {reply}\r\n--r\r\nContent-Type: message/rfc822\r\n\r\n"
    )
    kind = "Content-Type: multipart/report; report-type=delivery-status; boundary=r"
    return _notice("postmaster@example.com", body.encode() + raw + b"\r\n--r--\r\n", kind)


def headers_report(raw, recipient, reply):
    """An RFC 3464 report that encloses only the mail's headers."""
    head = raw.partition(b"\r\n\r\n")[0]
    return report(head, recipient, reply).replace(b"message/rfc822", b"text/rfc822-headers")


def prose(raw, recipient, reply):
    """Plain text, with the mail's headers pasted below."""
    body = f"This could not be delivered.\r\n\r\n<{recipient}>:\r\n{reply}\r\n\r\n------\r\n\r\n"
    return _notice("MAILER-DAEMON@example.com", body.encode() + raw.partition(b"\r\n\r\n")[0])


def answer(raw, recipient, reply):
    """A bare reply to the mail, which names no recipient."""
    parent = BytesHeaderParser().parsebytes(raw)["Message-ID"]
    return _notice("mailer-daemon@example.com", reply.encode(), f"In-Reply-To: {parent}")


@dataclass(frozen=True)
class Habits:
    # How it reports a mail that it took and could not deliver.
    bounce: Callable = report
    rewrites_message_id: bool = False


@dataclass(frozen=True)
class Block:
    provider: str
    words: str
    # How it reports that, if not in its reply to the mail.
    bounce: Callable | None = None


PROVIDERS = {
    "gmail": Habits(),
    "outlook": Habits(rewrites_message_id=True),
    "yahoo": Habits(prose),
    "icloud": Habits(headers_report),
    "gmx": Habits(prose),
    "zoho": Habits(prose),
    "fastmail": Habits(headers_report),
    "cpanel": Habits(),
}
BLOCKS = {
    "gmail-limit-bounce": Block(
        "gmail", "You have reached a limit for sending mail. Your message was not sent.", answer
    ),
    "outlook-mailbox-full": Block(
        "outlook", "554 5.2.2 mailbox full; STOREDRV.Submission.Exception:QuotaExceededException"
    ),
    "gmail-limit": Block("gmail", "550 5.4.5 Daily user sending limit exceeded."),
    "gmail-message-blocked": Block(
        "gmail", "Message rejected. See https://support.google.com/mail/answer/69585", report
    ),
    "outlook-throttled": Block("outlook", "550 5.2.251 Sender throttled"),
    "outlook-spam": Block("outlook", "550 5.1.8 Access denied, bad outbound sender", report),
    "gmx": Block("gmx", "550 Mailbox unavailable. Failure sending mail. Try again later"),
    "gmx-limit": Block("gmx", "450 Mail send limit exceeded."),
    "zoho": Block("zoho", "550 5.4.6 Unusual sending activity detected."),
    "cpanel": Block(
        "cpanel",
        "Domain example.org has exceeded the max emails per hour (100/100 (100%)) allowed."
        " Message discarded.",
        report,
    ),
}


class SubmissionServer(Sink):
    """`mails` has what reached its recipient, and `bounces` what came back to the mailbox.

    `undeliverable[address]` is the reply of that recipient's server. A mail over `most_bytes`
    bounces too, and all mail meets the `block` while there is one. `offers` counts every mail.
    """

    def __init__(self, habits):
        super().__init__()
        self.habits, self.block, self.undeliverable, self.most_bytes = habits, None, {}, None
        self.bounces, self.offers = [], 0

    async def handle_DATA(self, server, session, envelope):
        self.offers += 1
        if self.habits.rewrites_message_id:
            own = f"\r\nMessage-ID: <AM{next(_numbers)}@example.com>".encode()
            envelope.content = re.sub(rb"\r\nMessage-ID: <.*>", own, envelope.content, count=1)
        raw, (recipient,) = envelope.content, envelope.rcpt_tos
        if self.block and not self.block.bounce:
            return self.block.words
        if self.block:
            self.bounces.append(self.block.bounce(raw, recipient, self.block.words))
        elif reply := self.undeliverable.get(recipient):
            self.bounces.append(self.habits.bounce(raw, recipient, reply))
        elif self.most_bytes and len(raw) > self.most_bytes:
            self.bounces.append(self.habits.bounce(raw, recipient, "552 5.3.4 Message too big"))
        else:
            return await super().handle_DATA(server, session, envelope)
        return "250 OK"
