"""Makes a mail's HTML part: the game's look, inlined, since mail programs drop style sheets."""

import re
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from css_inline import CSSInliner
from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from pbem.reports.page import Page
from pbem.reports.preview import Markers
from pbem.reports.wording import Wording
from pbem.resources import LAYOUTS, read_text

# Gmail clips a mail at 102 kB, as sent.
CLIPPING_BYTES = 98_000

_COMMENTS = re.compile(r"/\*.*?\*/", re.DOTALL)
_SLACK = re.compile(r"\s*([{};,])\s*|(:)\s+")
_BOXES = "div.todo, div.warn, div.bad, div.good, div.card, div.example, div.button"
_BOX = Markup(
    '<table class="box" role="presentation" width="100%" cellspacing="0">'
    '<tr><td class="cell {}">{}</td></tr></table>'
)
_UNESCAPED = bytes(range(32, 127)).replace(b"=", b"")


@dataclass(frozen=True)
class StyleSheets:
    """The shared style sheet and then a game's theme, each split at its first `@media`."""

    inlinable: Markup
    conditional: Markup


@cache
def style_sheets_of(game_layouts: Path) -> StyleSheets:
    paths = (LAYOUTS / "mail.css", game_layouts / "theme.css")
    sheets = (_COMMENTS.sub("", read_text(each)) for each in paths if each.exists())
    parts = [_SLACK.sub(r"\1\2", sheet.strip()).partition("@media") for sheet in sheets]
    return StyleSheets(
        inlinable=Markup("".join(plain for plain, _, _ in parts)),
        conditional=Markup("".join(media + rest for _, media, rest in parts)),
    )


@cache
def _inliner(game_layouts: Path) -> CSSInliner:
    return CSSInliner(
        extra_css=str(style_sheets_of(game_layouts).inlinable),
        inline_style_tags=False,
        keep_style_tags=True,
        load_remote_stylesheets=False,
    )


def to_html(page: Page, subject: str, body: Markup, markers: Markers) -> tuple[str, bool]:
    """Return a mail's HTML part, and whether it had to be cut short to fit."""
    wording = page.edition.wording
    styles, body = style_sheets_of(wording.folder), _for_mail_programs(body)

    def framed(content: Markup, sheet: Markup, cut: bool = False) -> str:
        return str(wording.shared("frame")(subject, content, markers, sheet, cut, page))

    if len(body) < CLIPPING_BYTES:
        inlined = _inliner(wording.folder).inline(framed(body, styles.conditional))
        if _fits(inlined):
            return inlined, False
    # One sheet is far smaller than a style on every cell, and most programs do honour it.
    sheet = styles.inlinable + styles.conditional
    html, length = framed(body, sheet), min(len(body), CLIPPING_BYTES)
    cut = not _fits(html)
    while not _fits(html) and length:
        length = length * 9 // 10
        html = framed(_beginning(body, length), sheet, cut=True)
    return html, cut


def to_plain_html(wording: Wording, subject: str, body: Markup, markers: Markers) -> str:
    """Return the HTML part of a short mail that belongs to no match."""
    sheet = style_sheets_of(wording.folder).conditional
    framed = wording.shared("plain_frame")(subject, _for_mail_programs(body), markers, sheet)
    return _inliner(wording.folder).inline(str(framed))


def _for_mail_programs(body: Markup) -> Markup:
    """Drop what only the text part holds, and make each box a cell, which Outlook can pad."""
    page = LexborHTMLParser(f"<body>{body}")
    for node in reversed(page.css(".unabridged")):
        node.decompose()
    for node in reversed(page.css(_BOXES)):
        box = _BOX.format(node.attributes["class"], Markup(node.inner_html))
        table = LexborHTMLParser(str(box)).css_first("table")
        assert table
        node.replace_with(table)
    return Markup(page.body.inner_html if page.body else "")


def _fits(html: str) -> bool:
    """Tell whether HTML is under Gmail's limit, by an upper bound on its quoted-printable size."""
    data = html.encode("utf-8", "replace")
    # Two more for each escape. A line's end may take one too, for a space before it.
    size = len(data) + 2 * len(data.translate(None, _UNESCAPED)) + data.count(b"\n")
    # A soft break takes three, after 73 at the least.
    return size + 3 * size // 73 <= CLIPPING_BYTES


def _beginning(body: Markup, length: int) -> Markup:
    """Cut HTML at a space before `length`. The parser closes open elements and drops half a tag."""
    text = str(body)[:length]
    parsed = LexborHTMLParser(text.rpartition(" ")[0] or text).body
    return Markup(parsed.inner_html if parsed else "")
