"""Cut quotes and signatures from a page, and give the rest as lines."""

import re
from bisect import bisect_left
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, chain, compress, count
from operator import or_

from pbem.mail.reading.letter import Emphasis, Line, Style
from pbem.mail.reading.page import BOLD, ITALIC, UNDERLINE, Page
from pbem.mail.reading.quotes import Span, unmarked_quotes
from pbem.mail.reading.vocabulary import any_of
from pbem.mail.reading.wrapping import overflow_rows, wrapped_rows

_SIGNATURE = re.compile(r"-- $(?<![^\n]-- )(?>\n(?! *+>).*+)*+", re.MULTILINE)
_WORD = re.compile(r"[^\W_]")
_QUOTED_ROW = re.compile(r"\n *+>")
_DEVICE = (
    rf" (?:{any_of('fillers')} ){{0,3}}(?i:{any_of('devices')})\b"
    rf"(?> (?i:{any_of('devices', 'fillers', 'models')})\b){{0,6}}+\.?(?: ?<[^<>\s]{{1,200}}+>)?"
)
# Some phones glue it to the writer's last word.
_PHONE_SIGNATURE = re.compile(rf"{any_of('sent_from')}{_DEVICE} *+$", re.MULTILINE)
_SLOGAN = re.compile(rf"{any_of('slogans')} *+$", re.MULTILINE)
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
    text = _SLOGAN.sub(_blank, _PHONE_SIGNATURE.sub(_blank, text))
    untrimmed = text.split("\n")
    rows = list(map(str.strip, untrimmed))
    quoted = bool(_QUOTED_ROW.search("\n" + text))
    if quoted:
        for index in overflow_rows(rows) if page.may_be_wrapped else ():
            rows[index] = ""
        rows = [row if row and row[0] != ">" else "" for row in rows]
    lines = _lines(page, untrimmed, rows)
    return NewText(lines, quoted, _own_images(page, spans))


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


def _own_images(page: Page, spans: list[Span]) -> frozenset[str]:
    if not page.images:
        return frozenset()
    # A span takes in the blank lines above its first word, and a photo there is the writer's.
    quotes = [
        (w.start(), end) for start, end in spans if (w := _WORD.search(page.text, start, end))
    ]
    return frozenset(
        name
        for offset, name in page.images
        if not (above := bisect_left(quotes, (offset, 0))) or offset >= quotes[above - 1][1]
    )


def _lines(page: Page, untrimmed: list[str], rows: list[str]) -> tuple[Line, ...]:
    # Equal lines share one value: a megabyte of short lines is mostly repeats.
    line, emphasis = cache(Line), cache(_emphasis)
    styled = cache(lambda text, styles: Line(text, emphasis(styles)))
    lines = list(map(line, rows))
    if page.may_be_wrapped:
        for index in wrapped_rows(rows):
            lines[index] = Line(rows[index], wrapped=True)
    if page.styles:
        lengths = list(accumulate(map(len, untrimmed), initial=0))
        for index in compress(count(), rows):
            row = rows[index]
            start = lengths[index] + index + untrimmed[index].index(row[0])
            lines[index] = styled(row, page.styles[start : start + len(row)])
    # A blank line stays only under a written one.
    written = list(map(bool, rows))
    kept = list(compress(lines, map(or_, written, chain([False], written))))
    return tuple(kept[:-1] if kept and not kept[-1].text else kept)


def _emphasis(styles: bytes) -> tuple[Emphasis, ...]:
    runs = [Emphasis(*run.span(), style) for bits, style in _RUNS for run in bits.finditer(styles)]
    return tuple(sorted(runs, key=lambda run: run.start))
