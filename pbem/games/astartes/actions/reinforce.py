"""Refuerzo: lend chapters to another legion's defence. It is paid for, but uses no action."""

from collections.abc import Iterator, Sequence

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import (
    MOST_CHAPTERS,
    ActionRule,
    check_explored,
    check_in_battle,
    check_range,
)
from pbem.games.astartes.orders import AcceptReinforcement, Garrison, Invade, Reinforce
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Refusal, Seat
from pbem.games.values import replace


def check(order: Reinforce, position: Position) -> Refusal | None:
    if refusal := check_explored(order.planet, position):
        return refusal
    owner = position.galaxy.planets[order.planet].owner
    if owner == position.seat:
        instead = (Garrison(planet=order.planet, chapters=order.chapters),)
        return refusals.OwnPlanet(planet=order.planet, instead=instead)
    if owner is None:
        return refusals.NoLegionThere(planet=order.planet)
    actions = (pending.order for pending in position.legion.actions)
    if any(isinstance(each, Invade) and each.planet == order.planet for each in actions):
        return refusals.BothSides(planet=order.planet)
    return check_range("chapters", order.chapters, 1, MOST_CHAPTERS) or check_in_battle(
        (position.seat, owner), order.keeper, order.losses_first
    )


def cost(order: Reinforce, position: Position) -> Resources:
    return Resources(chapters=order.chapters)


def smaller_versions(order: Reinforce) -> Iterator[Reinforce]:
    return (replace(order, chapters=chapters) for chapters in range(order.chapters - 1, 0, -1))


def accepts(welcome: AcceptReinforcement, ally: Seat, order: Reinforce) -> bool:
    return (welcome.ally, welcome.planet, welcome.chapters) == (ally, order.planet, order.chapters)


def resolve(turn: Turn, acts: Sequence[FundedAction[Reinforce]]) -> None:
    for act in acts:
        owner = turn.planets[act.order.planet].owner
        welcomes = turn.positions[owner].legion.orders.welcomes if owner else ()
        if any(accepts(welcome, act.seat, act.order) for welcome in welcomes):
            turn.forces[act.seat].away += act.order.chapters
            turn.reinforcements[act.order.planet].append(act)
            turn.tell(events.StoodGuard, act.seat, order=act.order)
        else:
            turn.cancel(act, "not_agreed")
    for seat, position in turn.positions.items():
        for welcome in position.legion.orders.welcomes:
            guards = turn.reinforcements[welcome.planet]
            came = any(accepts(welcome, act.seat, act.order) for act in guards)
            turn.tell(events.AwaitedReinforcement, seat, order=welcome, came=came)


RULE = ActionRule(check=check, cost=cost, smaller_versions=smaller_versions, resolve=resolve)
