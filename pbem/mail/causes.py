"""Tells from a mail server's words why it refused a mail, at once or in a bounce."""

import re
from typing import Literal

# "recipient" stands for whatever is neither the mail's size nor the sending account.
Cause = Literal["recipient", "size", "account"]

_ABOUT_THE_ACCOUNT = re.compile(
    "|".join(
        (
            # Any provider.
            r"(send|sending|outgoing|submission|daily|hourly|relay) ?(quota|limit|rate)",
            r"too many (messages|e?mails)(?! (to|for)\b)",
            r"\d (messages|e?mails|rcpts) per (hour|day|24 hours)",
            # Gmail: the daily limit, and the help page that its "Message blocked" links to.
            r"\b5\.4\.5\b|limit for sending mail|mail/answer/69585\b",
            # Microsoft.
            r"\b5\.2\.25[1-5]\b|OutboundSpam|bad outbound sender|RefuseQuota",
            # Zoho. Its code, 5.4.6, is a routing loop anywhere else.
            r"unusual sending activity",
            # GMX, under a first line that blames the recipient's mailbox.
            r"failure sending mail\. try again later",
            # cPanel.
            r"exceeded the max (emails|defers and failures) per hour",
        )
    ),
    re.IGNORECASE,
)
_ABOUT_SIZE = re.compile(
    r"\b5\.(3\.4|2\.3)\b|too (big|large|much mail)|message size", re.IGNORECASE
)


def cause_of(words: str) -> Cause:
    if _ABOUT_THE_ACCOUNT.search(words):
        return "account"
    return "size" if _ABOUT_SIZE.search(words) else "recipient"
