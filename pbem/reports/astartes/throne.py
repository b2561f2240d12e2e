"""The warning that a legion holds the throne, and is about to win."""

from dataclasses import dataclass

from pbem.games.astartes.orders import Invade, Scout
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Seat


@dataclass(frozen=True)
class ThroneThreat:
    planet: str
    holder: Seat
    # He wins if he still holds it when this turn closes.
    turn: int
    # What the reader could order about it, if he has not yet.
    answer: Invade | Scout | None


def throne_threats(view: AstartesView, rules: AstartesRules) -> list[ThroneThreat]:
    threats = []
    for name, sacred in rules.sacred_worlds.items():
        world = view.planets[name]
        turn = max(view.turn, world.since + 1)
        in_time = view.phase == "orders" and turn <= max(view.turn, rules.settings.last_turn)
        if sacred.throne and world.owner and in_time:
            answer = None if world.owner == view.seat else _answer(name, turn, view, rules)
            threats.append(ThroneThreat(name, world.owner, turn, answer))
    return threats


def _answer(
    planet: str, turn: int, view: AstartesView, rules: AstartesRules
) -> Invade | Scout | None:
    own = view.own
    if own is None or not view.heresy:
        return None
    aimed = (line.order for line in own.plan if isinstance(line.order, Invade | Scout))
    if any(order.planet == planet for order in aimed):
        return None
    if planet not in own.legion.explored:
        return Scout(planet=planet) if turn > view.turn else None
    troops = own.budget.most_invaders(rules)
    return Invade(planet=planet, chapters=troops) if troops else None
