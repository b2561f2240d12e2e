"""The last mail of a match, which reveals the dice secret and hands over the record."""

from pbem.games.contract import MASTER
from pbem.games.dice import commitment
from pbem.mail.compose import Part
from pbem.referee.mails import Farewell
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.referee.records.record import record_of


def bid_farewell(match: Match) -> None:
    record = record_of(match).model_dump_json().encode()
    parts = (Part(f"{match.name}.json", "application/json", record),)
    secret = match.row.secret
    farewell = Farewell(secret, commitment(secret), [part.filename for part in parts])
    for seat in (*match.table.players, *([] if match.table.master_plays else [MASTER])):
        match.send(Outgoing(seat, farewell, parts=parts, essential=True))
