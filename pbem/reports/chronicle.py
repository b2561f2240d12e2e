"""Makes a campaign's chronicle into a static site, and that into a zip."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from markupsafe import Markup

from pbem.games.contract import Seat
from pbem.reports.chart import ScoreChart
from pbem.reports.emblems import Emblem
from pbem.reports.html_part import style_sheets_of
from pbem.reports.page import Page
from pbem.reports.saved_files import SavedFile

INDEX = "index.html"

_GENERATOR = b'<meta name="generator" content="pbem">'
# What a file adds to a zip besides its data: two headers, and its place in the index.
_OVERHEAD = 500


@dataclass(frozen=True)
class ChronicleStory:
    battle: bool
    # None if he hid his name.
    author: Seat | None
    title: str
    at: datetime
    body: Markup
    files: Sequence[SavedFile]


@dataclass
class Chapter:
    turn: int
    stories: list[ChronicleStory] = field(default_factory=list)
    gazettes: list[Markup] = field(default_factory=list)
    # As SVG, when the turn ended.
    map: str = ""

    @property
    def map_path(self) -> str:
        return f"map-{self.turn}.svg"


@dataclass(frozen=True)
class Chronicle:
    # The public page of the match as it stands.
    page: Page
    at: datetime
    emblems: Mapping[Seat, Emblem]
    chapters: Sequence[Chapter]
    chart: ScoreChart | None
    # Empty until the match is over.
    secret: str

    @property
    def files(self) -> list[SavedFile]:
        return [file for each in self.chapters for story in each.stories for file in story.files]


def is_chronicle(index: bytes) -> bool:
    return _GENERATOR in index


def site_of(chronicle: Chronicle, left_out: Collection[str] = ()) -> Iterator[tuple[str, bytes]]:
    """Yield each file of the site with its name, one at a time. They all go in one folder."""
    wording = chronicle.page.edition.wording
    index = wording.render(
        "chronicle/index.html.j2",
        chronicle=chronicle,
        p=chronicle.page,
        styles=style_sheets_of(wording.folder),
        left_out=left_out,
    )
    yield INDEX, index.encode("utf-8", "replace")
    yield from ((each.map_path, each.map.encode()) for each in chronicle.chapters if each.map)
    yield from (
        (file.path, file.data.read()) for file in chronicle.files if file.path not in left_out
    )


def zip_of(chronicle: Chronicle, most_bytes: int) -> bytes | None:
    """Zip the site, leaving out its biggest attachments to fit. None if it still does not fit."""
    left_out = {file.path for file in chronicle.files}
    room = most_bytes - len(_zipped(chronicle, left_out))
    if room < 0:
        return None
    for file in sorted(chronicle.files, key=lambda file: file.data.size):
        # Deflating what is already compressed adds a little.
        room -= file.data.size * 1001 // 1000 + _OVERHEAD
        if room >= 0:
            left_out.remove(file.path)
    return _zipped(chronicle, left_out)


def _zipped(chronicle: Chronicle, left_out: Collection[str]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in site_of(chronicle, left_out):
            entry = ZipInfo(name, chronicle.at.timetuple()[:6])
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return buffer.getvalue()
