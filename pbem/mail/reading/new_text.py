"""Cut quotes and signatures from a body, and give the rest as lines."""

import re
from bisect import bisect_left
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, chain, compress, count, repeat
from operator import or_

from pbem.mail.reading.body_text import BOLD, ITALIC, UNDERLINE, BodyText
from pbem.mail.reading.cuts import MOST_CUT_CHARACTERS, bullets, is_whole_quote
from pbem.mail.reading.letter import Emphasis, Letter, Line, Style
from pbem.mail.reading.places import RowIndex
from pbem.mail.reading.quotes import Span, unmarked_quotes
from pbem.mail.reading.vocabulary import any_of
from pbem.mail.reading.wrapping import overflow_rows, wrapped_rows

_NO_HEADING = Letter()
# With more than a person would write, the text is kept and its emphasis is not.
_MOST_STYLED_ROWS = 20_000
_MOST_PLACED = 500
_SIGNATURE = re.compile(r"(-- $(?<![^\n]-- )(?>\n(?! *+>).*+)*+)", re.MULTILINE)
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
    signature: tuple[str, ...]
    bullets: tuple[str, ...]
    quote_is_whole: bool
    places: Mapping[str | int, int]
    """How many lines come before each image, by Content-ID, and each later part, from 1."""

    def put_in(self, letter: Letter) -> Letter:
        return replace(
            letter,
            lines=self.lines,
            quoted=self.quoted,
            signature=self.signature,
            bullets=self.bullets,
            quote_is_whole=self.quote_is_whole,
        )


def new_text(body: BodyText, heading: Letter = _NO_HEADING) -> NewText:
    spans = unmarked_quotes(body.text, heading.sender, body.marked_up)
    # Cuts are overwritten, never removed, so that offsets into the body's styles stay true.
    pieces = _SIGNATURE.split(_overwrite(body.text, spans))
    signature = _without_slogans("\n".join(pieces[1::2])[:MOST_CUT_CHARACTERS])
    pieces[1::2] = map(" ".__mul__, map(len, pieces[1::2]))
    text = _without_slogans("".join(pieces))
    untrimmed = text.split("\n")
    rows = list(map(str.strip, untrimmed))
    quoted = bool(_QUOTED_ROW.search("\n" + text))
    if quoted:
        for index in overflow_rows(rows) if body.may_be_wrapped else ():
            rows[index] = ""
        rows = [row if row and row[0] != ">" else "" for row in rows]
    lines, places = _lines(body, untrimmed, rows)
    return NewText(
        lines,
        quoted,
        _own_images(body, spans),
        signature=tuple(map(str.strip, signature.splitlines()[1:])),
        bullets=_perhaps_new(body.text, spans, bool(heading.parents)) if quoted else (),
        quote_is_whole=not quoted or is_whole_quote(text),
        places=places,
    )


def all_lines(body: BodyText) -> tuple[Line, ...]:
    """A body's lines with nothing cut, for a text that is no mail."""
    untrimmed = body.text.split("\n")
    return _lines(body, untrimmed, list(map(str.strip, untrimmed)))[0]


def _perhaps_new(text: str, spans: list[Span], is_reply: bool) -> tuple[str, ...]:
    rows = bullets(text, spans[0].start if spans else None, is_reply)
    if spans and spans[-1].unsure:
        under = text[spans[-1].start :].rpartition("\n>")[2][:MOST_CUT_CHARACTERS]
        rows += ["", *under.splitlines()[1:]]
    return tuple(map(str.strip, rows))


def _without_slogans(text: str) -> str:
    return _SLOGAN.sub(_blank, _PHONE_SIGNATURE.sub(_blank, text))


def _blank(found: re.Match[str]) -> str:
    return " " * len(found[0])


def _overwrite(text: str, spans: list[Span]) -> str:
    """Turn each span into one empty quoted line of the same length."""
    pieces: list[str] = []
    position = 0
    for start, end, _ in spans:
        pieces += [text[position:start], "\n>".ljust(end - start - 1) + "\n"]
        position = end
    return "".join(pieces) + text[position:]


def _own_images(body: BodyText, spans: list[Span]) -> frozenset[str]:
    if not body.images:
        return frozenset()
    # A span takes in the blank lines above its first word, and a photo there is the writer's.
    quotes = [
        (w.start(), end) for start, end, _ in spans if (w := _WORD.search(body.text, start, end))
    ]
    return frozenset(
        name
        for offset, name in body.images
        if not (above := bisect_left(quotes, (offset, 0))) or offset >= quotes[above - 1][1]
    )


def _lines(
    body: BodyText, untrimmed: list[str], rows: list[str]
) -> tuple[tuple[Line, ...], dict[str | int, int]]:
    """The lines that are kept, and the places among them of the images and later parts."""
    # Equal lines share one value: a megabyte of short lines is mostly repeats.
    distinct = dict.fromkeys(rows)
    values = map(Line._make, zip(distinct, repeat(()), repeat(False), repeat(())))
    lines = list(map(dict(zip(distinct, values, strict=True)).__getitem__, rows))
    if body.may_be_wrapped:
        for index in wrapped_rows(rows):
            lines[index] = Line(rows[index], wrapped=True)
    if body.styles and len(rows) <= _MOST_STYLED_ROWS:
        emphasis = cache(_emphasis)
        lengths = list(accumulate(map(len, untrimmed), initial=0))
        for index in compress(count(), rows):
            row = rows[index]
            start = lengths[index] + index + untrimmed[index].index(row[0])
            lines[index] = Line(row, emphasis(body.styles[start : start + len(row)]))
    # A blank line stays only under a written one.
    written = list(map(bool, rows))
    stays = list(map(or_, written, chain([False], written)))
    places: dict[str | int, int] = {}
    if body.links or body.images or body.later_parts:
        row_index, above = RowIndex(untrimmed, rows), list(accumulate(stays, initial=0))
        for index, links in row_index.links_by_row(body.text, body.links).items():
            lines[index] = lines[index]._replace(links=tuple(links))
        places |= {name: above[row_index.rows_above(at)] for at, name in body.images[:_MOST_PLACED]}
        places |= {n: above[row_index.rows_above(at)] for n, at in enumerate(body.later_parts, 1)}
    kept = list(compress(lines, stays))
    return tuple(kept[:-1] if kept and not kept[-1].text else kept), places


def _emphasis(styles: bytes) -> tuple[Emphasis, ...]:
    runs = [Emphasis(*run.span(), style) for bits, style in _RUNS for run in bits.finditer(styles)]
    return tuple(sorted(runs, key=lambda run: run.start))
