"""What is kept of each look at the players' secrets, and of who has lost a seat."""

from typing import Literal

from pbem.games.contract import Seat
from pbem.games.values import Value

# He was shown the pending orders; he gave a seat to another address; the master left his seat,
# and may see everything since; or he took one, having been able to see everything.
LookKind = Literal["orders", "seat", "master_left", "master_joined"]


class Look(Value):
    """Secrets were shown to somebody who may be a rival. No undo removes this."""

    turn: int
    how: LookKind
    by: Seat
    # The seat that changed hands.
    seat: Seat | None = None
    # The turn whose report lists it, once there is one.
    printed_in: int | None = None


class FormerHolder(Value):
    """An address that lost its seat, whose secrets may still be in play."""

    address: str
    seat: Seat
    turn: int
    # The kinds of look that it has been told of.
    told: tuple[LookKind, ...] = ()
