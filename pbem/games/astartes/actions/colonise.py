"""Colonización: settle a planet that nobody holds."""

from collections.abc import Iterator, Sequence

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions import invade
from pbem.games.astartes.actions.rule import MOST_BOOST, ActionRule, check_explored, check_range
from pbem.games.astartes.orders import Colonise
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.throws import Throw
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Refusal
from pbem.games.values import replace


def check(order: Colonise, position: Position) -> Refusal | None:
    if refusal := check_explored(order.planet, position):
        return refusal
    planet = position.galaxy.planets[order.planet]
    if planet.owner == position.seat:
        return refusals.OwnPlanet(planet=planet.name)
    if not planet.empty:
        return refusals.Occupied(planet=planet.name, instead=(invade.suggested_invasion(planet),))
    return check_range("boost", order.boost, 0, MOST_BOOST)


def cost(order: Colonise, position: Position) -> Resources:
    natives = position.galaxy.planets[order.planet].natives
    sheltered = natives and position.rules.natives[natives].shelter and not position.planets
    costs, times = position.rules.costs, order.boost + (0 if sheltered else 1)
    return Resources(chapters=costs.colony_chapters * times, money=costs.colony_money * times)


def throw(order: Colonise, position: Position) -> Throw:
    natives = position.galaxy.planets[order.planet].natives
    return Throw(
        needs=position.legion.attributes.expansion,
        bought=order.boost,
        artefact=position.talents.artefact_bonus("colonise"),
        natives=position.rules.natives[natives].colony_bonus if natives else 0,
    )


def smaller_versions(order: Colonise) -> Iterator[Colonise]:
    return (replace(order, boost=boost) for boost in reversed(range(order.boost)))


def resolve(turn: Turn, acts: Sequence[FundedAction[Colonise]]) -> None:
    for act in turn.in_random_order(acts):
        if not turn.planets[act.order.planet].empty:
            turn.cancel(act, "colonised")
            continue
        thrown = turn.attempt(act, "colonise", throw(act.order, act.position))
        turn.tell(events.Colonised, act.seat, order=act.order, throw=thrown)
        if thrown.success:
            turn.hand_over(act.order.planet, act.seat, "colonised")
            turn.search_ruins(act.seat, turn.label(act, "colonise"))


RULE = ActionRule(
    check=check, cost=cost, throw=throw, smaller_versions=smaller_versions, resolve=resolve
)
