"""Makes a mail's HTML part: the game's look, inlined, since mail programs drop style sheets."""

from functools import cache
from pathlib import Path

from css_inline import CSSInliner
from markupsafe import Markup

from pbem.reports.page import Page
from pbem.resources import TEMPLATES

# Gmail clips a mail at 102 kB.
CLIPPING_BYTES = 98_000


@cache
def style_sheet(game_templates: Path) -> str:
    sheets = (TEMPLATES / "mail.css", game_templates / "theme.css")
    return "".join(sheet.read_text(encoding="utf-8") for sheet in sheets if sheet.exists())


@cache
def _inliner(game_templates: Path) -> CSSInliner:
    return CSSInliner(
        extra_css=style_sheet(game_templates),
        inline_style_tags=False,
        keep_style_tags=True,
        load_remote_stylesheets=False,
    )


def to_html(page: Page, subject: str, body: Markup, markers: tuple[str, str]) -> str:
    wording = page.edition.wording

    def framed(sheet: str) -> str:
        return str(wording.shared("frame")(subject, body, markers, Markup(sheet), page))

    inlined = _inliner(wording.folder).inline(framed(""))
    if len(inlined.encode()) <= CLIPPING_BYTES:
        return inlined
    # One sheet is far smaller than a style on every cell, and most programs do honour it.
    return framed(style_sheet(wording.folder))
