"""Bombardeo: kill chapters from orbit, and perhaps destroy the planet."""

from collections.abc import Iterator, Sequence

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import ActionRule, check_enemy, check_range
from pbem.games.astartes.orders import Bombard, Sabotage
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.throws import Throw
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Refusal, Seat
from pbem.games.values import replace


def check(order: Bombard, position: Position) -> Refusal | None:
    if refusal := check_enemy(order.planet, position):
        return refusal
    planet = position.galaxy.planets[order.planet]
    if position.talents.defences_of(planet):
        return refusals.Shielded(planet=planet.name, instead=(Sabotage(planet=planet.name),))
    if order.destroy and planet.sacred:
        return refusals.Indestructible(planet=planet.name, instead=(replace(order, destroy=False),))
    return check_range("damage", order.damage, 1, len(position.rules.costs.bombardment))


def cost(order: Bombard, position: Position) -> Resources:
    price = position.rules.costs.bombardment[order.damage - 1]
    price -= position.talents.bombardment_discount
    return Resources(money=max(0, price) + _destruction_cost(order, position))


def _destruction_cost(order: Bombard, position: Position) -> int:
    planet = position.galaxy.planets[order.planet]
    price = position.rules.costs.destruction + max(0, planet.chapters + planet.money)
    return price if order.destroy else 0


def throw(order: Bombard, position: Position) -> Throw:
    return Throw(needs=position.legion.attributes.extermination)


def smaller_versions(order: Bombard) -> Iterator[Bombard]:
    return (Bombard(planet=order.planet, damage=n) for n in range(order.damage, 0, -1))


def resolve(turn: Turn, acts: Sequence[FundedAction[Bombard]]) -> None:
    for act in turn.on_same_owner(turn.in_random_order(acts)):
        order, planet = act.order, turn.planets[act.order.planet]
        thrown = throw(order, act.position).showing(turn.dice.roll(turn.label(act, "bombard")))
        damage = order.damage + act.position.talents.bombardment_casualties
        if thrown.success and planet.owner is None:
            _hit_natives(turn, order, damage)
        elif thrown.success and planet.owner is not None:
            _hit_legion(turn, act, planet.owner, damage)

        cleared = planet.name in turn.changed_hands
        spared = thrown.success and not cleared
        refund = Resources(money=_destruction_cost(order, act.position) if spared else 0)
        turn.forces[act.seat].add(refund)
        turn.pay(act, act.cost - refund)
        result = ("destroyed" if order.destroy else "emptied") if cleared else "standing"
        turn.tell(
            events.Bombarded, act.seat, order=order, throw=thrown, damage=damage, result=result
        )


def _hit_natives(turn: Turn, order: Bombard, damage: int) -> None:
    survivors = turn.planets[order.planet].troops - damage
    if survivors > 0:
        turn.update(order.planet, troops=survivors)
    else:
        _clear(turn, order.planet, order.destroy)


def _hit_legion(turn: Turn, act: FundedAction[Bombard], victim: Seat, damage: int) -> None:
    target, force = act.order.planet, turn.forces[victim]
    manned = {target} | {name for name, troops in force.garrisons.items() if troops}
    killed = force.kill(damage, (target, None))
    force.note("bombardment", target, Resources(chapters=-killed))
    emptied = tuple(sorted(name for name in manned if not force.garrisons[name]))
    turn.tell(
        events.SufferedBombardment,
        victim,
        planet=target,
        culprit=act.seat,
        killed=killed,
        emptied=emptied,
        destroyed=act.order.destroy and target in emptied,
    )
    for name in emptied:
        _clear(turn, name, act.order.destroy and name == target)


def _clear(turn: Turn, name: str, destroy: bool) -> None:
    turn.hand_over(name, None, "destroyed" if destroy else "bombed")
    if destroy:
        turn.update(name, destroyed=True, built_defences=0, ruins=False)


RULE = ActionRule(
    check=check, cost=cost, throw=throw, smaller_versions=smaller_versions, resolve=resolve
)
