"""What comes of converting a file, and the limits on the work."""

from typing import Literal, NamedTuple

# A phone's "64 megapixels" are a little more than that.
MOST_PIXELS = 70_000_000
MOST_PDF_PAGES = 50
MOST_SHEET_ROWS = MOST_SHEET_COLUMNS = 100
MOST_PACKED_FILES = 200
MOST_HTML_CHARACTERS = 400_000
MOST_MEMORY_BYTES = 1024**3
# For all the files of one mail. Others wait 30 seconds for the database's lock.
MOST_SECONDS = 25

ConversionFailure = Literal["pixels", "unreadable", "time"]


class ScaledPicture(NamedTuple):
    suffix: str
    data: bytes
    # A JPEG for where `data` has no room, unless that is itself as light.
    small: bytes | None


class PackedFile(NamedTuple):
    name: str
    data: bytes


class DocumentHtml(NamedTuple):
    """A document's text. The markup is the writer's own, and must never be shown as it is."""

    html: str
    cut_short: bool
