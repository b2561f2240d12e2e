"""Cut quotes and signatures from a page, and give the rest as lines."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import accumulate

from pbem.mail.reading.letter import Emphasis, Line, Style
from pbem.mail.reading.page import BOLD, ITALIC, UNDERLINE, Page
from pbem.mail.reading.quotes import Span, unmarked_quotes
from pbem.mail.reading.vocabulary import any_of
from pbem.mail.reading.wrapping import overflow_rows, wrapped_rows

_SIGNATURE = re.compile(r"^-- $(?:\n(?! *+>).*+)*+", re.MULTILINE)
_DEVICE = (
    rf"{any_of('sent_from')} (?:{any_of('fillers')} ){{0,3}}(?i:{any_of('devices')})\b"
    rf"(?: (?i:{any_of('devices', 'fillers', 'models')})\b){{0,6}}+\.?(?: ?<[^<>\s]{{1,200}}+>)?"
)
# Some phones glue it to the writer's last word.
_PHONE_SIGNATURE = re.compile(rf"(?:{_DEVICE}|{any_of('slogans')}) *+$", re.MULTILINE)
_STYLES: tuple[tuple[int, Style], ...] = (
    (BOLD, "bold"),
    (ITALIC, "italic"),
    (UNDERLINE, "underline"),
)
_RUNS = [
    (re.compile(b"[%s]+" % bytes(bits for bits in range(8) if bits & bit)), style)
    for bit, style in _STYLES
]


@dataclass(frozen=True, slots=True)
class NewText:
    lines: tuple[Line, ...]
    quoted: bool
    images: frozenset[str]
    """The Content-IDs of the images that stand outside quotes."""


def new_text(page: Page) -> NewText:
    spans = unmarked_quotes(page.text)
    # Cuts are overwritten, never removed, so that offsets into the page's styles stay true.
    text = _SIGNATURE.sub(_blank, _overwrite(page.text, spans))
    untrimmed = _PHONE_SIGNATURE.sub(_blank, text).split("\n")
    rows = [row.strip() for row in untrimmed]
    if page.may_be_wrapped:
        for index in overflow_rows(rows):
            rows[index] = ">"
    quoted = bool(spans) or any(row[0] == ">" for row in rows if row)
    rows = ["" if row[:1] == ">" else row for row in rows]
    lines = _lines(page, untrimmed, rows)
    images = frozenset(name for offset, name in page.images if not _inside(spans, offset))
    return NewText(lines, quoted, images)


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _overwrite(text: str, spans: list[Span]) -> str:
    """Turn each span into one empty quoted line of the same length."""
    pieces: list[str] = []
    position = 0
    for start, end in spans:
        pieces += [text[position:start], "\n>".ljust(end - start - 1) + "\n"]
        position = end
    return "".join(pieces) + text[position:]


def _inside(spans: list[Span], offset: int) -> bool:
    index = bisect_left(spans, (offset, 0))
    return index > 0 and offset < spans[index - 1][1]


def _lines(page: Page, untrimmed: list[str], rows: list[str]) -> tuple[Line, ...]:
    # Equal lines share one value: a megabyte of short lines is mostly repeats.
    line, runs = cache(Line), cache(_emphasis)
    lines = list(map(line, rows))
    if page.may_be_wrapped:
        for index in wrapped_rows(rows):
            lines[index] = Line(rows[index], wrapped=True)
    if page.styles:
        offsets = accumulate((len(row) + 1 for row in untrimmed), initial=0)
        for index, (row, offset) in enumerate(zip(rows, offsets, strict=False)):
            if row:
                start = offset + untrimmed[index].index(row[0])
                if emphasis := runs(page.styles[start : start + len(row)]):
                    lines[index] = Line(row, emphasis)
    kept = [new for new, above in zip(lines, ["", *rows], strict=False) if above or new.text]
    return tuple(kept[:-1] if kept and not kept[-1].text else kept)


def _emphasis(styles: bytes) -> tuple[Emphasis, ...]:
    runs = [Emphasis(*run.span(), style) for bits, style in _RUNS for run in bits.finditer(styles)]
    return tuple(sorted(runs, key=lambda run: run.start))
