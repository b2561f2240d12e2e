"""The demo's front page."""

from collections.abc import Sequence
from pathlib import Path

from pbem.demo.progress import INDEX, GameResult
from pbem.reports.plain_page import shared_wording


def write_front_page(
    folder: Path, outcomes: Sequence[GameResult], locale: str, *, imap: bool
) -> Path:
    html = shared_wording(locale).render("demo/front.html.j2", outcomes=outcomes, imap=imap)
    page = folder / INDEX
    page.write_text(html, "utf-8")
    return page
