"""Cut quotes and signatures from a body, and give the rest as lines."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from itertools import accumulate, chain, compress, count, repeat
from operator import or_

from pbem.mail.reading.answered import AnsweredMail
from pbem.mail.reading.attribution import attribution_of
from pbem.mail.reading.body_text import BOLD, ITALIC, UNDERLINE, BodyText
from pbem.mail.reading.cuts import MOST_CUT_CHARACTERS, bullets
from pbem.mail.reading.letter import Emphasis, Letter, Line, Style
from pbem.mail.reading.markers import CLOSING, OPENING
from pbem.mail.reading.places import RowIndex
from pbem.mail.reading.quotes import Span, unmarked_quotes, with_our_quote, with_own_words_hidden
from pbem.mail.reading.signatures import added_text, without_slogans
from pbem.mail.reading.wrapping import overflow_rows, wrapped_rows

_NO_HEADING = Letter()
# With more than a person would write, the text is kept and its emphasis is not.
_MOST_STYLED_ROWS = 20_000
_MOST_PLACED = 500
_WORD = re.compile(r"[^\W_]")
_QUOTED_ROW = re.compile(r"\n *+>")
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
    signature_images: frozenset[str]
    """Those of the images in a signature, or apart from the writer's text."""
    signature: tuple[str, ...]
    bullets: tuple[str, ...]
    places: Mapping[str | int, int]
    """How many lines come before each image, by Content-ID, and each later part, from 1."""

    def put_in(self, letter: Letter) -> Letter:
        return replace(
            letter,
            lines=self.lines,
            quoted=self.quoted,
            signature=self.signature,
            bullets=self.bullets,
        )


def new_text(
    body: BodyText, heading: Letter = _NO_HEADING, answered: AnsweredMail | None = None
) -> NewText:
    # Cuts are overwritten, never removed, so that offsets into the body's styles stay true.
    spans, doubtful = _quotes(body, heading.sender, answered)
    unquoted = _overwrite(body.text, spans)
    added = added_text(unquoted)
    signature = "\n".join(unquoted[start:end] for start, end in added)[:MOST_CUT_CHARACTERS]
    text = without_slogans(_blanked(unquoted, added))
    untrimmed = text.split("\n")
    rows = list(map(str.strip, untrimmed))
    quoted, apart = bool(_QUOTED_ROW.search("\n" + text)), len(rows)
    if quoted:
        for index in overflow_rows(rows, answered) if body.may_be_wrapped else ():
            rows[index] = ""
        apart = _first_row_apart(body.text, text, rows)
        rows = [row if row and row[0] != ">" else "" for row in rows]
    lines, places = _lines(body, untrimmed, rows, apart)
    # A picture under the quote is a footer's if words come with it.
    foot = sum(map(len, untrimmed[:apart])) + apart
    if any(rows[apart:]) or any(start >= foot for start, _ in added):
        added.append((foot, len(text)))
    return NewText(
        lines,
        quoted,
        _own_images(body, spans),
        signature_images=frozenset(
            name
            for at, name in body.images[:_MOST_PLACED]
            if any(s < at <= e + 1 for s, e in added)
        ),
        signature=tuple(
            row for row in map(str.strip, without_slogans(signature).splitlines()) if row != "--"
        ),
        bullets=(*_perhaps_new(body.text, spans, bool(heading.parents)), *doubtful)
        if quoted
        else (),
        places=places,
    )


def _quotes(
    body: BodyText, writer: str, answered: AnsweredMail | None
) -> tuple[list[Span], list[str]]:
    """The quotes that have no `>`, and any words among them that may be the writer's."""
    ours = attribution_of(body.text, answered)
    if ours is None:
        return unmarked_quotes(body.text, writer, body.marked_up), []
    # The patterns expect an attribution to start its line.
    edge = max(ours.start - 1, 0)
    text = with_own_words_hidden(body.text, ours, writer, answered)
    unglued = text[:edge] + "\n"[: ours.start] + text[ours.start :]
    spans = unmarked_quotes(unglued, writer, body.marked_up)
    if any(span.start <= ours.start < span.end for span in spans):
        return [s._replace(start=ours.start) if s.start == edge else s for s in spans], []
    spans = unmarked_quotes(_blanked(text, [ours[:2]]), writer, body.marked_up)
    return with_our_quote(body.text, spans, ours, answered), [*filter(None, [ours.unknown_opener])]


def _first_row_apart(whole: str, text: str, rows: list[str]) -> int:
    """The first row that is no longer the writer's one stretch of text around our quoted mail.

    Gateways put their banners over our mail, and their footers under it. A reply that is typed
    between the lines of the quote has several stretches, and none of them is apart.
    """
    opening = OPENING.search(whole)
    closing = opening and CLOSING.search(whole, opening.end())
    if not opening or not closing:
        return len(rows)
    top, bottom = (text.count("\n", 0, at) for at in (opening.start(), closing.end()))
    written = [index for index, row in enumerate(rows) if row and row[0] != ">"]
    if not written or any(top < index < bottom for index in written):
        return len(rows)
    return next((i for i in range(written[0], len(rows)) if rows[i][:1] == ">"), len(rows))


def all_lines(body: BodyText) -> tuple[Line, ...]:
    """A body's lines with nothing cut, for a text that is no mail."""
    untrimmed = body.text.split("\n")
    return _lines(body, untrimmed, list(map(str.strip, untrimmed)), len(untrimmed))[0]


def _perhaps_new(text: str, spans: list[Span], is_reply: bool) -> tuple[str, ...]:
    rows = bullets(text, spans[0].start if spans else None, is_reply)
    if spans and spans[-1].unsure:
        under = text[spans[-1].start :].rpartition("\n>")[2][:MOST_CUT_CHARACTERS]
        rows += ["", *under.splitlines()[1:]]
    return tuple(map(str.strip, rows))


def _blanked(text: str, stretches: Sequence[tuple[int, int]]) -> str:
    pieces, position = [], 0
    for start, end in stretches:
        pieces += [text[position:start], " " * (end - start)]
        position = end
    return "".join(pieces) + text[position:]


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
    body: BodyText, untrimmed: list[str], rows: list[str], apart: int
) -> tuple[tuple[Line, ...], dict[str | int, int]]:
    """The lines that are kept, and the places among them of the images and later parts."""
    # Equal lines share one value: a megabyte of short lines is mostly repeats.
    distinct = dict.fromkeys(rows)
    values = map(Line._make, zip(distinct, repeat(()), repeat(False), repeat(()), repeat(False)))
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
    for index in compress(count(apart), rows[apart:]):
        lines[index] = lines[index]._replace(apart=True)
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
