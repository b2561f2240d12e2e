"""Writes to an address as nobody's seat. Its key opens no match, and it shows no secret."""

from dataclasses import dataclass
from datetime import datetime

from sqlmodel import Session

from pbem.mail.addresses import with_tag
from pbem.mail.compose import Draft, compose
from pbem.mail.reading.markers import MARKERS, before_opening
from pbem.referee.keys import key_reference
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.reply_context import new_key
from pbem.reports.html_part import to_plain_html
from pbem.reports.page import Mailto
from pbem.reports.plain_page import PlainPage, shared_wording
from pbem.reports.preview import Markers, preview_of
from pbem.reports.text_part import to_line, to_text
from pbem.store import outbox
from pbem.store.tables import OutboxRow


@dataclass(frozen=True)
class Addressee:
    address: str
    locale: str
    # The Message-ID of his mail, if this answers one.
    answers: str = ""


def send_seatless(
    session: Session,
    server: ServerSettings,
    to: Addressee,
    mail: object,
    now: datetime,
    *,
    essential: bool = False,
) -> str:
    """Queue a mail, worded by the macro of its class's name, and return its key."""
    key = new_key()
    page = PlainPage(shared_wording(to.locale), Mailto(server.address, key))
    body, subject = page.say(mail), to_line(page.subject(mail))
    markers = Markers(before_opening(preview_of(body)), *MARKERS[to.locale])
    draft = Draft(
        sender_name=to_line(page.wording.shared("plain_title")()),
        sender=server.address,
        to_name="",
        to=to.address,
        reply_to=with_tag(server.address, key) if server.plus_addressing else "",
        subject=subject,
        message_id=f"<{key}@{server.domain}>",
        date=now,
        in_reply_to=to.answers,
        references=tuple(filter(None, (to.answers, key_reference(key, server.domain)))),
        text=markers.around(to_text(body, page.wording.quotes)),
        html=to_plain_html(page.wording, subject, body, markers),
        auto="auto-replied" if to.answers else "auto-generated",
    )
    row = OutboxRow(
        queued=now, due=now, essential=essential, recipient=to.address, key=key, raw=compose(draft)
    )
    outbox.add(session, row)
    return key
