"""Finds what a seat wrote to the referee lately."""

from collections.abc import Iterator

from pbem.games.contract import Seat
from pbem.mail.reading import Letter, read_letter
from pbem.referee.match import Match
from pbem.referee.stored.relayed_text import RelayedText
from pbem.store import inbox, matches

_MOST_MAILS = 4
_LARGEST_MAIL = 500_000


def unrelayed_letters(match: Match, seat: Seat) -> Iterator[Letter]:
    """His last mails, the newest first, but for those that were passed on."""
    rows = inbox.latest_of_seat(match.session, match.name, seat, _MOST_MAILS, _LARGEST_MAIL)
    relayed = matches.relayed_texts(match.session, match.name)
    passed_on = {RelayedText.model_validate_json(row.tale).at for row in relayed}
    for row in rows:
        if row.arrived not in passed_on:
            yield read_letter(row.raw, match.server.limits.reading)
