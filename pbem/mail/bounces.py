"""Reads what a bounce says: why a mail came back, and whatever it shows of that mail."""

import re
from dataclasses import dataclass

from pbem.mail.causes import Cause, cause_of
from pbem.mail.headers import one_line
from pbem.mail.reading import ReadLimits
from pbem.mail.reading.limits import LimitExceeded
from pbem.mail.reading.mime import parse_parts, split_mail
from pbem.resources import decode_text

# Of each part, and of the parts themselves: the facts come first.
_PART_BYTES, _MOST_PARTS = 40_000, 10
_LONGEST_REASON = 300
_FLAGS = re.IGNORECASE | re.MULTILINE
_DIAGNOSIS = re.compile(r"^(?:Status|Diagnostic-Code):(.*(?:\n[ \t].*)*)", _FLAGS)
_RETURNED_HEADER = re.compile(
    r"^[> ]{0,8}(?:Received|Return-Path|DKIM-Signature|Message-ID|MIME-Version|Subject):",
    _FLAGS,
)


@dataclass(frozen=True, slots=True)
class Bounce:
    cause: Cause
    # The server's own words, on one line.
    reason: str
    # Its headers and its parts, among which are the headers of the mail that it returns.
    text: str


def read_bounce(raw: bytes, limits: ReadLimits) -> Bounce:
    """Read a mail that is known to be a bounce. No bytes make it raise."""
    start = split_mail(raw)[1]
    try:
        parts = [leaf.data for leaf in parse_parts(raw, limits).leaves()]
    except LimitExceeded:
        parts = [raw[start:]]
    texts = [decode_text(part[:_PART_BYTES]) for part in parts[:_MOST_PARTS]]
    # The returned mail is no evidence: a story or an alert may well speak of a sending limit.
    notices = [_RETURNED_HEADER.split(text, maxsplit=1)[0] for text in texts]
    diagnosis = one_line(" ".join(_DIAGNOSIS.findall("\n".join(notices))))
    prose = one_line(" ".join(notices[:1]))
    # A bare status says little, and Microsoft's prose lists every cause that there could be.
    reason = diagnosis if " " in diagnosis else f"{diagnosis} {prose}".strip()
    whole = "\n".join([decode_text(raw[:start]), *texts])
    return Bounce(cause_of(reason), reason[:_LONGEST_REASON], whole)
