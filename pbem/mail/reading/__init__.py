"""Reads a raw mail into a `Letter`: who wrote it, what it answers, and the text that is new."""

from pbem.mail.reading.insertions import insertions
from pbem.mail.reading.letter import Attachment, Emphasis, Letter, Line
from pbem.mail.reading.limits import ReadLimits
from pbem.mail.reading.reader import read_file, read_html, read_letter, read_typed

__all__ = [
    "Attachment",
    "Emphasis",
    "Letter",
    "Line",
    "ReadLimits",
    "insertions",
    "read_file",
    "read_html",
    "read_letter",
    "read_typed",
]
