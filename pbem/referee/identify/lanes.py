"""Tells from a mail's headers which match it is for, so that it waits in that match's lane."""

from sqlmodel import Session

from pbem.mail.reading import read_headers
from pbem.referee.identify import sender
from pbem.referee.stored.reply_context import DidYouWrite


def lane_of(session: Session, raw: bytes) -> str | None:
    """The match that a mail claims, or None if there is none or its text may choose another."""
    letter = sender.with_known_sender(session, read_headers(raw))
    claim = sender.claim_of(session, letter)
    if claim is None or claim.choices:
        return None
    question = (context := claim.reply_context) and context.question
    return None if isinstance(question, DidYouWrite) and question.matches else claim.match
