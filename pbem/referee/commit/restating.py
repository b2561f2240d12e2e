"""Shows a stored line, which is always in the default language, in its reader's own."""

from pbem.games.contract import MASTER
from pbem.orders.reading import BLANK, Situation
from pbem.orders.translation import restated
from pbem.referee.match import Match
from pbem.reports.edition import Edition

# The journal's lines have a blank for each address, and do not read as commands without one.
_ANY_ADDRESS = "blank@example.org"


def restate(match: Match, edition: Edition, line: str) -> str:
    """A line that no longer reads back, because the match has changed, stays as it was stored."""
    if edition is match.edition:
        return line
    # The master may name anybody's things, and his view is the public one.
    situation = Situation(
        writer=MASTER,
        players=[seat for seat in match.referee.seats if seat != MASTER],
        view=match.view(None),
        rules=match.rules,
        now=match.now,
        zone=match.zone,
    )
    whole = line.replace(BLANK, _ANY_ADDRESS)
    found = restated(whole, match.edition.language, edition.language, situation)
    return found.replace(_ANY_ADDRESS, BLANK) if found else line
