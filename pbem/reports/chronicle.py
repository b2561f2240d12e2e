"""Makes a campaign's chronicle into a static site, and that into a zip."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from io import BytesIO
from itertools import accumulate
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from markupsafe import Markup

from pbem.games.contract import Seat
from pbem.reports.chart import ScoreChart
from pbem.reports.emblems import Emblem
from pbem.reports.html_part import style_sheets_of
from pbem.reports.page import Page
from pbem.reports.prose import StoryBody
from pbem.reports.saved_files import SavedFile

INDEX = "index.html"

_GENERATOR = b'<meta name="generator" content="pbem">'
# What a file adds to a zip besides its data: two headers, and its place in the index.
_OVERHEAD = 500


@dataclass(frozen=True)
class StoryPiece:
    """What one mail brought to a story."""

    # Gives its text, from the path of each picture by its index among `files`.
    body: Callable[[Mapping[int, str]], StoryBody]
    files: Sequence[SavedFile]

    def in_copy(self, included: Mapping[str, SavedFile]) -> "StoryCopy":
        files = {i: included[f.path] for i, f in enumerate(self.files) if f.path in included}
        return StoryCopy(
            self.body({index: file.path for index, file in files.items() if file.picture}),
            downloads=[file for file in files.values() if not file.picture],
            missing=[file.name for file in self.files if file.path not in included],
        )


@dataclass(frozen=True)
class StoryCopy:
    """A piece of a story in one copy of the chronicle, which may have no room for all its files."""

    body: StoryBody
    downloads: Sequence[SavedFile]
    missing: Sequence[str]


@dataclass(frozen=True)
class ChronicleStory:
    battle: bool
    # None if he hid his name.
    author: Seat | None
    title: str
    at: datetime
    pieces: list[StoryPiece]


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
        stories = (story for each in self.chapters for story in each.stories)
        return [file for story in stories for piece in story.pieces for file in piece.files]


def is_chronicle(index: bytes) -> bool:
    return _GENERATOR in index


def site_of(
    chronicle: Chronicle, included: Mapping[str, SavedFile] | None = None
) -> Iterator[tuple[str, bytes]]:
    """Yield each file of the site with its name, one at a time. They all go in one folder.

    `included` gives, by an attachment's path, what stands for it in an abridged copy.
    """
    if included is None:
        included = {file.path: file for file in chronicle.files}
    wording = chronicle.page.edition.wording
    index = wording.render(
        "chronicle/index.html.j2",
        chronicle=chronicle,
        p=chronicle.page,
        styles=style_sheets_of(wording.folder),
        included=included,
    )
    yield INDEX, index.encode("utf-8", "replace")
    yield from ((each.map_path, each.map.encode()) for each in chronicle.chapters if each.map)
    yield from ((file.path, file.data.read()) for file in included.values())


@dataclass(frozen=True)
class ZippedChronicle:
    data: bytes
    abridged: bool


def zip_of(chronicle: Chronicle, most_bytes: int) -> ZippedChronicle | None:
    """Zip the site, or return None if not even its text and maps fit.

    To fit, it takes the small copies of its pictures, and then leaves out its biggest files.
    """
    room = most_bytes - len(_zipped(chronicle, {}))
    if room < 0:
        return None
    files = sorted(chronicle.files, key=lambda file: file.lightest().data.size)
    totals = accumulate(_zipped_size(file.lightest()) for file in files)
    kept = [file for file, total in zip(files, totals, strict=True) if total <= room]
    tight = sum(map(_zipped_size, kept)) > room
    included = {file.path: file.lightest() if tight else file for file in kept}
    return ZippedChronicle(_zipped(chronicle, included), abridged=tight or len(kept) < len(files))


def _zipped_size(file: SavedFile) -> int:
    # Deflating what is already compressed adds a little.
    return file.data.size * 1001 // 1000 + _OVERHEAD


def _zipped(chronicle: Chronicle, included: Mapping[str, SavedFile]) -> bytes:
    buffer = BytesIO()
    with ZipFile(buffer, "w") as archive:
        for name, data in site_of(chronicle, included):
            # With no time of day, those who ask on one day get the same bytes, stored once.
            entry = ZipInfo(name, (*chronicle.at.timetuple()[:3], 0, 0, 0))
            entry.external_attr = 0o644 << 16
            archive.writestr(entry, data, ZIP_DEFLATED)
    return buffer.getvalue()
