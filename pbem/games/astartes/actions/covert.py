"""What Espionaje and Sabotaje share: the roll, and blaming somebody else."""

from pbem.games.astartes import refusals
from pbem.games.astartes.actions.rule import check_playing
from pbem.games.astartes.orders import Sabotage, Spy
from pbem.games.astartes.position import Position
from pbem.games.astartes.throws import Throw
from pbem.games.contract import Refusal
from pbem.games.values import replace


def check_blame(order: Spy | Sabotage, position: Position) -> Refusal | None:
    if order.blame is None:
        return None
    victim = position.galaxy.planets[order.planet].owner
    if victim is None or order.blame in (victim, position.seat):
        return refusals.BadScapegoat(instead=(replace(order, blame=None),))
    return None


def check_when_given(order: Spy | Sabotage, position: Position) -> Refusal | None:
    """Check that the scapegoat is playing.

    If he leaves later he is still blamed, so that the author stays hidden.
    """
    return check_playing(order.blame, position) if order.blame else None


def blame_cost(order: Spy | Sabotage, position: Position) -> int:
    return position.rules.costs.blame if order.blame else 0


def throw(order: Spy | Sabotage, position: Position) -> Throw:
    return Throw(
        needs=position.legion.attributes.exploration,
        defences=position.talents.defences_of(position.galaxy.planets[order.planet]),
    )
