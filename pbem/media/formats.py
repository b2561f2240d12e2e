"""Tells pictures and documents from other files, without loading a library."""

import re
from pathlib import PurePosixPath

# A file is a picture by its first bytes, whatever it claims to be.
_PICTURES = {
    "png": re.compile(rb"\x89PNG\r\n"),
    "jpg": re.compile(rb"\xff\xd8\xff"),
    "gif": re.compile(rb"GIF8[79]a"),
    "webp": re.compile(rb"RIFF....WEBP", re.DOTALL),
    "heic": re.compile(rb"....ftyp(?:hei[cxms]|hev[cx]|mif1|msf1)", re.DOTALL),
    "avif": re.compile(rb"....ftypavi[fs]", re.DOTALL),
    "tiff": re.compile(rb"II\*\0|MM\0\*"),
    "bmp": re.compile(rb"BM....\0\0\0\0", re.DOTALL),
}
# What every mail program and browser shows in place, and none runs scripts from.
WEB_PICTURES = {"png": "image/png", "jpg": "image/jpeg", "gif": "image/gif", "webp": "image/webp"}
_DOCUMENTS = {
    "docx": "application/vnd.openxmlformats-officedocument.wordprocessingml.document",
    "odt": "application/vnd.oasis.opendocument.text",
    "pdf": "application/pdf",
}


def picture_format(beginning: bytes) -> str | None:
    """The usual suffix of a picture that begins with these bytes."""
    return next((suffix for suffix, start in _PICTURES.items() if start.match(beginning)), None)


def document_format(filename: str, content_type: str) -> str | None:
    """The usual suffix of a document whose text can be shown."""
    named = PurePosixPath(filename).suffix.lower().removeprefix(".")
    claimed = (suffix for suffix, its_type in _DOCUMENTS.items() if its_type == content_type)
    return named if named in _DOCUMENTS else next(claimed, None)


def is_spreadsheet(filename: str) -> bool:
    return PurePosixPath(filename).suffix.lower() in (".xlsx", ".xls", ".ods")


def is_winmail(beginning: bytes) -> bool:
    """Whether a file is TNEF, which Outlook sends as `winmail.dat`."""
    return beginning.startswith(b"\x78\x9f\x3e\x22")
