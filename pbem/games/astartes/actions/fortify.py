"""Defensa: build one more on a planet of one's own."""

from collections.abc import Sequence

from pbem.games.astartes import events
from pbem.games.astartes.actions.rule import ActionRule, check_own
from pbem.games.astartes.orders import Fortify
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Refusal


def check(order: Fortify, position: Position) -> Refusal | None:
    return check_own(order.planet, position)


def cost(order: Fortify, position: Position) -> Resources:
    return Resources(money=position.rules.costs.defence)


def resolve(turn: Turn, acts: Sequence[FundedAction[Fortify]]) -> None:
    for act in turn.on_same_owner(acts):
        planet = turn.planets[act.order.planet]
        turn.pay(act, act.cost)
        turn.update(planet.name, built_defences=planet.built_defences + 1)
        before, after = planet.defences, planet.defences + 1
        turn.tell(events.Fortified, act.seat, planet=planet.name, defences=after)
        turn.events.append(events.DefencesChanged(planet=planet.name, before=before, after=after))


RULE = ActionRule(check=check, cost=cost, resolve=resolve)
