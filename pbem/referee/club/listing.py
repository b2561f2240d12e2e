"""Lists the matches of one address, each as its holder may see it."""

from pbem.games.contract import MASTER
from pbem.referee.club.desk import Desk
from pbem.referee.commit.rendering import page_for
from pbem.referee.facts.club import ListedMatch, MatchList
from pbem.referee.match import Match
from pbem.store import matches
from pbem.store.tables import MatchRow

_MOST_ENDED = 5


def matches_of(desk: Desk, address: str, locale: str, current: Match | None = None) -> MatchList:
    """Those that run come first. `current` is one that this transaction has open."""
    seats = matches.seats_of(desk.session, address)
    # They are only read, so none is locked.
    rows = [desk.session.get_one(MatchRow, name) for name in sorted({row.match for row in seats})]
    ended = [row for row in rows if row.over]
    listed = []
    for row in [*(row for row in rows if not row.over), *ended[:_MOST_ENDED]]:
        is_open = current and current.name == row.name
        match = current if current and is_open else Match(desk.session, desk.server, row, desk.now)
        own = {each.seat for each in seats if each.match == row.name}
        page = page_for(match, min(own - {MASTER}, default=MASTER))
        page = page.in_locale(locale) if locale in match.edition.locales else page
        listed.append(ListedMatch(page, is_master=MASTER in own))
    return MatchList(listed, left_out=len(ended[_MOST_ENDED:]))
