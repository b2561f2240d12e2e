"""Sabotaje: take money from a legion, and raze a planet's Defensas."""

from collections.abc import Iterator, Sequence

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.covert import blame_cost, check_blame, check_when_given, throw
from pbem.games.astartes.actions.rule import ActionRule, check_enemy, check_range
from pbem.games.astartes.orders import Sabotage
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.throws import Throw
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Refusal
from pbem.games.values import replace


def check(order: Sabotage, position: Position) -> Refusal | None:
    if refusal := check_enemy(order.planet, position):
        return refusal
    planet = position.galaxy.planets[order.planet]
    if planet.owner is None and (order.spare_defences or not planet.defences):
        return refusals.NothingToSabotage(planet=planet.name)
    most = len(position.rules.costs.sabotage)
    return check_blame(order, position) or check_range("damage", order.damage, 1, most)


def cost(order: Sabotage, position: Position) -> Resources:
    price = position.rules.costs.sabotage[order.damage - 1] - position.talents.sabotage_discount
    return Resources(money=max(0, price) + blame_cost(order, position))


def smaller_versions(order: Sabotage) -> Iterator[Sabotage]:
    return (replace(order, damage=damage) for damage in reversed(range(1, order.damage)))


def resolve(turn: Turn, acts: Sequence[FundedAction[Sabotage]]) -> None:
    loot: list[FundedAction[Sabotage]] = []
    for act in turn.on_same_owner(turn.in_random_order(acts)):
        thrown = turn.attempt(act, "sabotage", throw(act.order, act.position))
        if thrown.success:
            _strike(turn, act, thrown)
            loot.append(act)
        else:
            victim = turn.planets[act.order.planet].owner
            turn.tell(events.Sabotaged, act.seat, order=act.order, throw=thrown, victim=victim)
    # Afterwards, so that the order of the planets does not decide whether it can be stolen.
    for act in loot:
        money = act.position.talents.sabotage_loot
        turn.forces[act.seat].gain("loot", act.order.planet, Resources(money=money))


def _strike(turn: Turn, act: FundedAction[Sabotage], thrown: Throw) -> None:
    order, planet = act.order, turn.planets[act.order.planet]
    razed = 0 if order.spare_defences else planet.defences
    if not order.spare_defences:
        turn.update(planet.name, built_defences=0, siege_defences=0)
        turn.sabotaged.add(planet.name)
    if razed:
        turn.events.append(events.DefencesChanged(planet=planet.name, before=razed, after=0))
    turn.tell(
        events.Sabotaged,
        act.seat,
        order=order,
        throw=thrown,
        victim=planet.owner,
        defences_razed=razed,
        loot=act.position.talents.sabotage_loot,
    )
    if planet.owner is not None:
        force = turn.forces[planet.owner]
        lost = min(order.damage, force.money)
        force.gain("sabotage", planet.name, Resources(money=-lost))
        turn.tell(
            events.SufferedSabotage,
            planet.owner,
            planet=planet.name,
            culprit=order.blame or act.seat,
            money=lost,
            defences_razed=razed,
        )


RULE = ActionRule(
    check=check,
    check_when_given=check_when_given,
    cost=cost,
    throw=throw,
    smaller_versions=smaller_versions,
    resolve=resolve,
)
