"""Reads back what a seat was told in this turn and the last one."""

from pbem.games.contract import Event, Seat
from pbem.games.values import revive
from pbem.referee.match import Match
from pbem.referee.stored.journal import JournalEntry, Snapshot
from pbem.store import matches

# Enough changes of stage for two turns.
_RECENT_STAGES = 40
_GOING_BACK = ("Restore", "Reopen")


def recent_news(match: Match, seat: Seat) -> list[Event]:
    """The oldest first. Up to the master's last undoing, only the standing snapshots count."""
    rows = matches.snapshots(match.session, match.name, last=_RECENT_STAGES)
    snapshots = {row.number: Snapshot.model_validate_json(row.snapshot) for row in rows}
    since = max((n for n, each in snapshots.items() if each.turn < match.stage.turn - 1), default=0)
    stored = matches.journal(match.session, match.name, after=since)
    entries = [JournalEntry.model_validate_json(row.entry) for row in stored]
    undone = max((e.number for e in entries if e.move and e.move["kind"] in _GOING_BACK), default=0)
    told = [event for n, each in snapshots.items() if since < n < undone for event in each.events]
    told += [event for each in entries if each.number > undone for event in each.events]
    events = (revive(match.game.events, each) for each in told)
    return [each for each in events if each.seen_by(seat)]
