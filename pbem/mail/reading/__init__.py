"""Raw mail in, what its writer newly wrote out."""

from pbem.mail.reading.insertions import insertions
from pbem.mail.reading.letter import Attachment, Emphasis, Letter, Line, ReadLimits
from pbem.mail.reading.reader import read_file, read_letter, read_typed

__all__ = [
    "Attachment",
    "Emphasis",
    "Letter",
    "Line",
    "ReadLimits",
    "insertions",
    "read_file",
    "read_letter",
    "read_typed",
]
