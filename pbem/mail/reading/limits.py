"""The limits past which a mail's body is not read.

`email` and selectolax are slow, or take much memory, on some input that no person sends. The
counts here refuse it before they parse it.
"""

from dataclasses import dataclass
from typing import Literal

# "format" stands for every limit that is not a setting, and for damage that would lose text.
# "sealed" is a mail that is encrypted, or wrapped in its own S/MIME signature.
Limit = Literal["parts", "depth", "text", "format", "sealed"]

# A mail may have this many lines, and one more for each `BYTES_PER_LINE` of its size.
MOST_LINES = 100_000
BYTES_PER_LINE = 50
LONGEST_LINE = 4_000_000
# Of the mail and all its parts together. An encoded word counts as one more header.
MOST_HEADERS = 3_000
MOST_HEADER_BYTES = 256_000
# Of one Content-Type or Content-Disposition.
LONGEST_CONTENT_HEADER = 16_000
MOST_PARAMETERS = 100

MOST_TAGS = 60_000
# The parser may go through all the open tags at every tag, so this limits their product.
MOST_TAGS_TIMES_OPEN = 50_000_000
MOST_ATTRIBUTES = 200


@dataclass(frozen=True, slots=True)
class ReadLimits:
    """The limits that the operator can set."""

    parts: int = 200
    depth: int = 20
    text_bytes: int = 1_000_000


class LimitExceeded(Exception):
    def __init__(self, limit: Limit) -> None:
        self.limit: Limit = limit


def check_lines(raw: bytes) -> None:
    """Refuse a raw mail with too many lines, or with one that is far too long."""
    lines = raw.count(b"\n") + raw.count(b"\r") - raw.count(b"\r\n")
    starts = range(0, len(raw) - LONGEST_LINE, LONGEST_LINE)
    unbroken = any(raw.find(b"\n", start, start + LONGEST_LINE + 1) < 0 for start in starts)
    if unbroken or lines > MOST_LINES + len(raw) // BYTES_PER_LINE:
        raise LimitExceeded("format")


def check_header(name: str, value: str) -> None:
    """Refuse a header whose parameters `email` would take quadratic time to split."""
    if name.lower() in ("content-type", "content-disposition") and (
        len(value) > LONGEST_CONTENT_HEADER or value.count(";") > MOST_PARAMETERS
    ):
        raise LimitExceeded("format")
