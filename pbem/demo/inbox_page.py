"""Lays out one person's mail for a page: each mail, with what he wrote to get it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from markupsafe import Markup
from selectolax.lexbor import LexborHTMLParser

from pbem.demo.mailbox import AttachedFile, BotMailbox, Exchange, TypedReply
from pbem.reports.page import MAP_ID
from pbem.reports.saved_files import safe_path


class AttachmentFolder:
    """Writes each file once, however many people got it."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder = folder
        self._paths: dict[AttachedFile, str] = {}

    def path_of(self, file: AttachedFile) -> str:
        """Write a file if it is new, and return its path relative to the parent folder."""
        if file not in self._paths:
            number = len(self._paths) + 1
            name, _ = safe_path(number, file.name, file.content_type, file.data)
            (self._folder / name).write_bytes(file.data)
            self._paths[file] = f"{self._folder.name}/{name}"
        return self._paths[file]


@dataclass(frozen=True)
class InboxEntry:
    number: int
    exchange: Exchange
    html: Markup
    attached: Sequence[AttachedFile]
    relayed: bool
    # Only a report has one.
    map: str
    # What a receipt answers, or the orders that led to a report.
    notes: Sequence[TypedReply]


@dataclass(frozen=True)
class Inbox:
    seat: str
    address: str
    page: str
    letters: Sequence[InboxEntry]


def inbox_of(mailbox: BotMailbox, attachments: AttachmentFolder) -> Inbox:
    letters, orders = [], list[TypedReply]()
    for number, exchange in enumerate(mailbox.exchanges, 1):
        mail, note = exchange.mail, exchange.note
        files = list(mail.files())
        inline = {file.content_id: attachments.path_of(file) for file in files if file.content_id}
        relayed = mail.author != mailbox.referee
        drawn = inline.get(MAP_ID, "")
        notes = [note] if note else []
        if note and note.gives_orders:
            orders.append(note)
        if drawn:
            notes, orders = orders or notes, []
        html = _content(mail.body("html"), inline)
        attached = [file for file in files if not file.content_id]
        letters.append(InboxEntry(number, exchange, html, attached, relayed, drawn, notes))
    page = f"{mailbox.address.partition('@')[0]}.html"
    return Inbox(mailbox.seat, mailbox.address, page, letters)


def _content(html: str, pictures: dict[str, str]) -> Markup:
    """Return the body of a referee's mail for a page. What players typed is already escaped."""
    document = LexborHTMLParser(html)
    for image in document.css("img"):
        image.attrs["src"] = pictures[(image.attrs["src"] or "").removeprefix("cid:")]
        image.attrs["loading"] = "lazy"
    assert document.body
    return Markup(document.body.inner_html)
