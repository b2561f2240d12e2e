"""Writes to the operator, who has no seat in any match."""

from datetime import datetime

from sqlmodel import Session

from pbem.mail.compose import Draft, compose
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.reply_context import new_key
from pbem.store.tables import OutboxRow


def mail_operator(session: Session, server: ServerSettings, detail: str, now: datetime) -> None:
    # This key opens no seat. It only ties a bounce to the mail.
    key = new_key()
    draft = Draft(
        sender_name="pbem",
        sender=server.address,
        to_name="",
        to=server.operator,
        subject=f"[pbem] {detail.partition(':')[0][:100]}",
        message_id=f"<{key}@{server.domain}>",
        date=now,
        text=f"{detail}\n\nRun `pbem status` and `pbem doctor` on the server for more.",
        auto="auto-generated",
    )
    row = OutboxRow(
        queued=now, due=now, essential=True, recipient=server.operator, key=key, raw=compose(draft)
    )
    session.add(row)
