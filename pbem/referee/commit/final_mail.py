"""The last mail of a match: the dice secret, the record and the chronicle."""

import logging

from pbem.games.contract import MASTER
from pbem.games.dice import commitment
from pbem.mail.compose import Part
from pbem.referee.commit.chronicle import chronicle_of
from pbem.referee.commit.record import record_of
from pbem.referee.facts.mails import FinalMail
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.reports.chronicle import zip_of

_log = logging.getLogger(__name__)


def send_final_mail(match: Match) -> None:
    record = record_of(match).model_dump_json().encode()
    room = match.server.limits.relayed_attachment_bytes - len(record)
    parts = (Part(f"{match.name}.json", "application/json", record), *_chronicle(match, room))
    secret = match.row.secret
    farewell = FinalMail(secret, commitment(secret), [part.filename for part in parts])
    for seat in (*match.referee.players, *([] if match.referee.master_plays else [MASTER])):
        match.send(OutgoingMail(seat, farewell, parts=parts, essential=True))


def _chronicle(match: Match, room: int) -> list[Part]:
    try:
        chronicle = chronicle_of(match)
        archive = zip_of(chronicle, room)
    except Exception:
        # It words every past turn again, and a fault there must not keep the match from ending.
        _log.exception("the chronicle of %s could not be written, and is not sent", match.name)
        return []
    name = chronicle.page.file_name("chronicle")
    return [Part(name, "application/zip", archive)] if archive else []
