"""The last mail of a match: the dice secret, the record and the chronicle."""

import logging

from pbem.games.contract import MASTER
from pbem.games.dice import commitment
from pbem.mail.compose import Part
from pbem.referee.dispatch.chronicle import chronicle_of
from pbem.referee.dispatch.record import record_of
from pbem.referee.facts.mails import Farewell
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.reports.chronicle import zip_of

_log = logging.getLogger(__name__)


def bid_farewell(match: Match) -> None:
    record = record_of(match).model_dump_json().encode()
    room = match.house.limits.relayed_attachment_bytes - len(record)
    parts = (Part(f"{match.name}.json", "application/json", record), *_chronicle(match, room))
    secret = match.row.secret
    farewell = Farewell(secret, commitment(secret), [part.filename for part in parts])
    for seat in (*match.table.players, *([] if match.table.master_plays else [MASTER])):
        match.send(Outgoing(seat, farewell, parts=parts, essential=True))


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
