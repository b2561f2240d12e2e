"""Rescues the text of a mail that the SMTP server refused as too large, and tells its author."""

from pbem.games.values import replace
from pbem.mail.compose import text_only
from pbem.referee.commit.transaction import commit
from pbem.referee.facts.mails import FilesRefused
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.stored.relayed_text import RelayedText
from pbem.reports.text_part import to_text
from pbem.store import matches, outbox
from pbem.store.tables import OutboxRow


def drop_files(match: Match, number: int) -> bool:
    """Reduce a queued mail to its text. False if it has no file, so that this cannot help."""
    mail = match.session.get_one(OutboxRow, number)
    note = to_text(match.edition_for(mail.seat).wording.shared("files_dropped")())
    lighter = text_only(mail.raw, note)
    if lighter is None:
        return False
    mail.raw = lighter
    for row in matches.tales_enclosed_in(match.session, match.name, number):
        text = RelayedText.model_validate_json(row.tale)
        # Another text, which this reader was never sent, may have the very same file.
        carried = text.to in (None, mail.seat) and text.author != mail.seat
        if carried and not text.files_refused and not match.seat(text.author).gone:
            row.tale = replace(text, files_refused=True).model_dump_json()
            names = [file.filename for file in matches.files_of(match.session, row)]
            match.send(OutgoingMail(text.author, FilesRefused(names)))
    outbox.forget_enclosures(match.session, number)
    commit(match)
    return True
