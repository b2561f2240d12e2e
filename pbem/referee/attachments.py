"""Makes a text's files fit to pass on: pictures scaled, documents read, and all within one mail."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import accumulate, takewhile
from pathlib import PurePosixPath
from typing import Literal

from pbem.mail.reading import Attachment, Line, read_html
from pbem.media.converter import Converter
from pbem.media.formats import WEB_PICTURES, document_format, picture_format
from pbem.media.results import MOST_SECONDS
from pbem.referee.match import Match
from pbem.referee.stored.relayed_text import FileProblem
from pbem.store import marks

# The mark whose note is the largest mail that the SMTP server says it takes, or 0.
RELAY_BYTES = "relay bytes"
# Of all the documents of one text. More would not fit in a mail that Gmail shows whole.
MOST_DOCUMENT_CHARACTERS = 60_000

# Base64 writes 57 bytes as a line of 78.
_BASE64_SHARE = 57 / 78
# For a mail's text in both its forms, and a map.
_RESERVED_BYTES = 700_000
# Documents are opened first, and one that hangs must leave time for the pictures.
_MOST_DOCUMENT_SECONDS = 15


@dataclass(frozen=True, slots=True)
class OpenedDocument(Attachment):
    """A document with as much of its text as can be shown, and the time that it took to open."""

    text: tuple[Line, ...] = ()
    cut_short: bool = False
    seconds: float = 0


@dataclass(frozen=True)
class ReadyFile:
    # Its index among the mail's attachments.
    index: int
    filename: str
    content_type: str
    data: bytes
    small: bytes | None = None


@dataclass(frozen=True)
class ReadDocument:
    index: int
    lines: Sequence[Line]
    cut_short: bool


@dataclass(frozen=True)
class PreparedFiles:
    files: list[ReadyFile] = field(default_factory=list)
    # The text of a document is shown even if the file itself has no room.
    documents: list[ReadDocument] = field(default_factory=list)
    problems: list[FileProblem] = field(default_factory=list)


def room_for_files(match: Match) -> int:
    """How many bytes of files one mail can carry."""
    allowed = match.server.limits.relayed_attachment_bytes
    mark = marks.get(match.session, RELAY_BYTES)
    if mark and (relay := int(mark.note)):
        return max(min(allowed, int((relay - _RESERVED_BYTES) * _BASE64_SHARE)), 0)
    return allowed


def prepare(
    attachments: Sequence[Attachment], room: int, *, anonymous: bool = False
) -> PreparedFiles:
    """Convert a mail's files, and leave out the largest until the rest fit in `room` bytes."""
    attachments = list(with_documents_opened(attachments))
    spent = sum(each.seconds for each in attachments if isinstance(each, OpenedDocument))
    converter, prepared = Converter(MOST_SECONDS - spent), PreparedFiles()
    for index, each in enumerate(attachments):
        # Any other file may say who made it, and only pictures are cleaned of that.
        if anonymous and (each.may_be_logo or not picture_format(each.data)):
            why: Literal["logo", "author"] = "logo" if each.may_be_logo else "author"
            prepared.problems.append(FileProblem(name=each.filename, why=why))
            continue
        file = _ready(converter, index, each)
        if isinstance(file, FileProblem):
            prepared.problems.append(file)
        else:
            prepared.files.append(file)
    for file in sorted(prepared.files, key=_least_bytes, reverse=True):
        if sum(map(_least_bytes, prepared.files)) > room:
            prepared.files.remove(file)
            prepared.problems.append(FileProblem(name=attachments[file.index].filename, why="size"))
    for index, each in enumerate(() if anonymous else attachments):
        if isinstance(each, OpenedDocument) and each.text:
            prepared.documents.append(ReadDocument(index, each.text, each.cut_short))
        elif isinstance(each, OpenedDocument) and any(f.index == index for f in prepared.files):
            prepared.problems.append(FileProblem(name=each.filename, why="no_text"))
    return prepared


def _least_bytes(file: ReadyFile) -> int:
    return len(file.small or file.data)


def _ready(converter: Converter, index: int, attachment: Attachment) -> ReadyFile | FileProblem:
    file = ReadyFile(index, attachment.filename, attachment.content_type, attachment.data)
    if not picture_format(file.data):
        pretends = file.content_type in WEB_PICTURES.values()
        return replace(file, content_type="application/octet-stream") if pretends else file
    scaled = converter.picture(file.data)
    # It cannot go as it came, since it may say where it was taken.
    if isinstance(scaled, str):
        return FileProblem(name=file.filename, why=scaled)
    name = f"{PurePosixPath(file.filename).stem}.{scaled.suffix}"
    return ReadyFile(index, name, WEB_PICTURES[scaled.suffix], scaled.data, scaled.small)


def with_documents_opened(attachments: Sequence[Attachment]) -> Iterator[Attachment]:
    """A mail's files, with each document as an `OpenedDocument`."""
    converter, characters = Converter(_MOST_DOCUMENT_SECONDS), MOST_DOCUMENT_CHARACTERS
    for each in attachments:
        suffix = document_format(each.filename, each.content_type)
        if suffix is None or isinstance(each, OpenedDocument):
            yield each
            continue
        began, found = time.monotonic(), converter.document(suffix, each.data)
        lines = () if isinstance(found, str) else read_html(found.html)
        shown = _beginning(lines, characters)
        characters -= sum(len(line.text) for line in shown)
        yield OpenedDocument(
            each.filename,
            each.content_type,
            each.data,
            text=shown,
            cut_short=shown != lines or (not isinstance(found, str) and found.cut_short),
            seconds=time.monotonic() - began,
        )


def _beginning(lines: Sequence[Line], characters: int) -> tuple[Line, ...]:
    """The lines that hold so many characters, with the last one cut if it must be."""
    starts = accumulate((len(line.text) for line in lines), initial=0)
    within = zip(lines, takewhile(lambda start: start < characters, starts), strict=False)
    return tuple(line._replace(text=line.text[: characters - start]) for line, start in within)
