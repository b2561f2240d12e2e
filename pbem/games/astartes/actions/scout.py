"""Explorar (a planet on the map): learn where it is, to be able to act on it."""

from collections.abc import Sequence

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import ActionRule, check_on_the_map
from pbem.games.astartes.orders import Scout
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.throws import Throw
from pbem.games.astartes.working_copy import FundedAction, Turn, by_target
from pbem.games.contract import Refusal


def check(order: Scout, position: Position) -> Refusal | None:
    if refusal := check_on_the_map(order.planet, position):
        return refusal
    if order.planet in position.legion.explored:
        return refusals.AlreadyExplored(planet=order.planet)
    if order.boost:
        return refusals.NoBoostForKnown(instead=(Scout(planet=order.planet),))
    return None


def cost(order: Scout, position: Position) -> Resources:
    return Resources(money=position.rules.costs.known_planet)


def throw(order: Scout, position: Position) -> Throw:
    return Throw(
        needs=position.legion.attributes.exploration,
        artefact=position.talents.artefact_bonus("explore"),
    )


def resolve(turn: Turn, acts: Sequence[FundedAction[Scout]]) -> None:
    # Planet by planet, so that an owner cannot tell the scouts apart by their order.
    for act in (act for scouts in by_target(acts) for act in scouts):
        planet = turn.planets[act.order.planet]
        if planet.name in turn.forces[act.seat].explored:
            turn.cancel(act, "explored")
            continue
        thrown = turn.attempt(act, "scout", throw(act.order, act.position))
        turn.tell(events.Scouted, act.seat, order=act.order, throw=thrown)
        if thrown.success:
            turn.learn(act.seat, planet.name)
            if planet.owner is not None:
                turn.tell(events.SeenByScouts, planet.owner, planet=planet.name)


RULE = ActionRule(check=check, cost=cost, throw=throw, resolve=resolve)
