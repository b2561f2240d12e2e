"""Choose the parts that make up a mail's body, and read them as one."""

from dataclasses import dataclass

from pbem.mail.reading.attachments import attachments_of
from pbem.mail.reading.letter import Attachment, Line
from pbem.mail.reading.markup import content_ids, html_page
from pbem.mail.reading.mime import Part
from pbem.mail.reading.new_text import NewText, new_text
from pbem.mail.reading.page import Page, flowed_page, join_pages, plain_page


@dataclass(frozen=True, slots=True)
class Body:
    lines: tuple[Line, ...] = ()
    attachments: tuple[Attachment, ...] = ()
    quoted: bool = False


def read_parts(root: Part) -> Body:
    """HTML is preferred: it has the emphasis, no wrapping, and quotes marked as such."""
    rich = _shown(root, "text/html")
    new = _read(rich)
    shown = {name for p in rich if p.content_type == "text/html" for name in content_ids(p.text())}
    attachments = attachments_of(root.leaves(), shown - new.images)
    # HTML that holds only a quote is believed: its text twin may not mark that quote.
    if not new.lines and not new.quoted and (plain := _shown(root, "text/plain")) != rich:
        new = _read(plain)
    return Body(new.lines, attachments, new.quoted)


def _shown(part: Part, preferred: str) -> list[Part]:
    """The text parts that a client which prefers one type would show, in order."""
    if not part.children:
        return [part] if part.is_body else []
    choices = [shown for child in part.children if (shown := _shown(child, preferred))]
    if part.content_type != "multipart/alternative":
        return [leaf for choice in choices for leaf in choice]
    liked = [c for c in choices if any(leaf.content_type == preferred for leaf in c)]
    return (liked or choices or [[]])[-1]


def _read(parts: list[Part]) -> NewText:
    return new_text(join_pages([_page(part) for part in parts]))


def _page(part: Part) -> Page:
    if part.content_type == "text/html":
        return html_page(part.text())
    if part.headers.parameter("content-type", "format").lower() == "flowed":
        delete_space = part.headers.parameter("content-type", "delsp").lower() == "yes"
        return flowed_page(part.text(), delete_space)
    return plain_page(part.text())
