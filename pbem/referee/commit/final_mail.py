"""The last mails of a match: the chronicle, and then the dice secret with the record."""

import logging

from pbem.games.dice import commitment
from pbem.mail.compose import Part
from pbem.referee.commit.chronicle import chronicle_mails
from pbem.referee.commit.record import record_of
from pbem.referee.facts.mails import FinalMail
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail

_log = logging.getLogger(__name__)


def send_final_mail(match: Match) -> None:
    readers = match.referee.readers
    try:
        for outgoing in chronicle_mails(match, readers):
            match.send(outgoing)
    except Exception:
        # It words every past turn again, and a fault there must not keep the match from ending.
        _log.exception("the chronicle of %s could not be written, and is not sent", match.name)
    secret, data = match.row.secret, record_of(match).model_dump_json().encode()
    record = Part(f"{match.name}.json", "application/json", data)
    farewell = FinalMail(secret, commitment(secret), record.filename)
    for seat in readers:
        match.send(OutgoingMail(seat, farewell, parts=(record,), essential=True))
