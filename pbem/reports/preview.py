"""The words that an inbox shows beside a mail's subject: the start of what the mail says."""

from dataclasses import dataclass
from textwrap import shorten, wrap

from selectolax.lexbor import LexborHTMLParser

from pbem.reports.text_part import WIDTH

LONGEST = 140

_ENOUGH_HTML = 8000
# Headings repeat the subject, and the rest makes no sense out of its place.
_LEFT_OUT = (
    "h2, h3, table, small, .ask, .fine, .kicker, .byline, .taps, .menu, .ornament, .unabridged"
)


@dataclass(frozen=True)
class Markers:
    """The lines at which a reply is cut, and the preview that stands before the first."""

    preview: str
    opening: str
    closing: str

    def around(self, text: str) -> str:
        """Make the text part. The preview ends on the opening line, so nobody types between."""
        *above, last = wrap(self.preview, WIDTH, break_on_hyphens=False) or [""]
        if len(last) + len(self.opening) >= WIDTH:
            start, _, last = last.rpartition(" ")
            above += [start] if start else []
        return "\n".join([*above, f"{last} {self.opening}".lstrip(), "", text, "", self.closing])


def preview_of(body: str) -> str:
    page = LexborHTMLParser(str(body)[:_ENOUGH_HTML].replace("<br>", " "))
    for node in reversed(page.css(_LEFT_OUT)):
        node.decompose()
    for node in page.css("p, li, div"):
        node.insert_after(" · " if node.tag == "li" else " ")
    return shorten(page.text(), LONGEST, placeholder="…")
