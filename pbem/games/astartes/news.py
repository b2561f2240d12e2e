"""Which of Astartes's events can wait for a player's next mail."""

from pbem.games.astartes import events
from pbem.games.contract import NewsPolicy, Seat


def _can_wait(event: events.AstartesEvent, seat: Seat) -> bool:
    """The master's changes to another legion's goods can. A change of the map bears on orders."""
    if isinstance(event, events.ResourcesAdjusted | events.ArtefactsAdjusted):
        return event.seat != seat
    return False


NEWS = NewsPolicy(can_wait=_can_wait)
