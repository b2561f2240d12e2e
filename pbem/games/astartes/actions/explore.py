"""Explorar (a Segmentum): add a new world to the map."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import MOST_BOOST, ActionRule, check_range
from pbem.games.astartes.galaxy import COLUMNS, fresh_name, survey
from pbem.games.astartes.names import check_planet_name
from pbem.games.astartes.orders import Explore
from pbem.games.astartes.position import Position
from pbem.games.astartes.spelling import fold
from pbem.games.astartes.state import Resources
from pbem.games.astartes.throws import Throw
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Refusal
from pbem.games.dice import by_lot
from pbem.games.values import replace


def check(order: Explore, position: Position) -> Refusal | None:
    if order.segmentum not in position.rules.segmenta:
        return refusals.NoSuchName(what="segmentum", name=order.segmentum)
    return check_range("boost", order.boost, 0, MOST_BOOST)


def check_when_given(order: Explore, position: Position) -> Refusal | None:
    """Check the name chosen for the new world. If it is taken later, the world gets another."""
    if order.name is not None and (
        refusal := check_planet_name(order.name, position.galaxy.names, position.rules)
    ):
        return replace(refusal, instead=(replace(order, name=None),))
    return None


def cost(order: Explore, position: Position) -> Resources:
    costs = position.rules.costs
    price = position.galaxy.known[order.segmentum] // costs.planets_per_coin
    return Resources(money=max(costs.least_exploration, price) * (1 + order.boost))


def throw(order: Explore, position: Position) -> Throw:
    return Throw(
        needs=position.legion.attributes.exploration,
        bought=order.boost,
        artefact=position.talents.artefact_bonus("explore"),
    )


def smaller_versions(order: Explore) -> Iterator[Explore]:
    return (replace(order, boost=boost) for boost in reversed(range(order.boost)))


def resolve(turn: Turn, acts: Sequence[FundedAction[Explore]]) -> None:
    throws = [turn.attempt(act, "explore", throw(act.order, act.position)) for act in acts]
    finders = {index: act for index, act in enumerate(acts) if throws[index].success}
    names = _names(turn, finders)
    for index, (act, thrown) in enumerate(zip(acts, throws, strict=True)):
        if thrown.success:
            _discover(turn, act, thrown, names[index])
        else:
            turn.tell(events.Explored, act.seat, order=act.order, throw=thrown)
    # By name, since the order of the finders would tell who found which.
    turn.events += [events.WorldFound(planet=turn.planets[name]) for name in sorted(names.values())]


def _discover(turn: Turn, act: FundedAction[Explore], thrown: Throw, name: str) -> None:
    dice = tuple(turn.dice.roll(turn.label(act, "world", column)) for column in COLUMNS)
    found = survey(name, act.order.segmentum, dice, turn.rules, act.position.talents.befriends)
    turn.planets[name] = found.planet
    turn.learn(act.seat, name)
    turn.tell(
        events.Explored,
        act.seat,
        order=act.order,
        throw=thrown,
        table_dice=dice,
        planet=found.planet,
        befriended=found.befriended,
    )


def _names(turn: Turn, finders: dict[int, FundedAction[Explore]]) -> dict[int, str]:
    """Name the new worlds.

    A name that several chose goes to one of them by lot, and the others get a generated one.
    """
    claims = defaultdict(list)
    for index, act in finders.items():
        if act.order.name is not None and fold(act.order.name) not in turn.start.names:
            lot = turn.label(act, "lot", act.order.kind)
            claims[fold(act.order.name)].append((lot, (index, act.order.name)))
    names = dict(by_lot(turn.dice, rivals)[0] for rivals in claims.values())
    taken = {*turn.start.names, *claims}
    for index, act in finders.items():
        if index not in names:
            names[index] = fresh_name(act.order.segmentum, taken, turn.rules)
            taken.add(fold(names[index]))
    return names


RULE = ActionRule(
    check=check,
    check_when_given=check_when_given,
    cost=cost,
    throw=throw,
    smaller_versions=smaller_versions,
    resolve=resolve,
)
