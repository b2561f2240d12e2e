"""Reads a raw mail into a `Letter`: who wrote it, what it answers, and the text that is new."""

from pbem.mail.reading.attachments import attached_file
from pbem.mail.reading.forwarded import forwarded_lines
from pbem.mail.reading.letter import Attachment, Emphasis, Letter, Line
from pbem.mail.reading.limits import ReadLimits
from pbem.mail.reading.reader import (
    read_against,
    read_file,
    read_headers,
    read_html,
    read_letter,
    read_typed,
)

__all__ = [
    "Attachment",
    "Emphasis",
    "Letter",
    "Line",
    "ReadLimits",
    "attached_file",
    "forwarded_lines",
    "read_against",
    "read_file",
    "read_headers",
    "read_html",
    "read_letter",
    "read_typed",
]
