"""A few legal next actions of each kind, with their prices."""

from collections.abc import Iterable, Iterator
from itertools import islice

from pbem.games.astartes import orders
from pbem.games.astartes.actions import RULES, colonise, invade
from pbem.games.astartes.budget import may_produce
from pbem.games.astartes.cautions import hopeless
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Planet
from pbem.games.astartes.view import Option, TurnBudget

MOST_OF_A_KIND = 5
A_FEW = 3


def options(position: Position, budget: TurnBudget) -> Iterator[Option]:
    if len(position.legion.orders.actions) >= budget.action_limit:
        return

    def best(candidates: Iterable[orders.Action], most: int = MOST_OF_A_KIND) -> Iterator[Option]:
        return islice(_legal(candidates, position, budget), most)

    explored = position.legion.explored
    worlds = position.galaxy.by_worth
    known = [each for each in worlds if each.name in explored and each.owner != position.seat]
    enemies = [each for each in known if not each.empty]
    rivals = [each.name for each in enemies if each.owner is not None]

    def scouting(*, empty: bool) -> Iterator[orders.Scout]:
        for each in worlds:
            # Nobody is prompted to take a fallen legion's refuge.
            refuge = each.natives and position.rules.natives[each.natives].shelter
            reached = each.name in explored or position.will_learn(each.name)
            if each.empty == empty and not (reached or refuge):
                yield orders.Scout(planet=each.name)

    colonies = (orders.Colonise(planet=each.name) for each in known if each.empty)
    # A refuge that costs nothing comes first.
    yield from best(sorted(colonies, key=lambda order: bool(colonise.cost(order, position))))
    yield from best(orders.Explore(segmentum=name) for name in position.rules.segmenta)
    if budget.left.money >= position.rules.costs.known_planet:
        # Some to settle and some to attack, or empty worlds would crowd out every rival.
        yield from best(scouting(empty=True), A_FEW)
        yield from best(scouting(empty=False), A_FEW)
    if troops := budget.most_invaders(position.rules):
        yield from best(_invasion(each, troops) for each in enemies if each.troops < troops)
    yield from best((orders.Bombard(planet=each.name) for each in enemies), A_FEW)
    yield from best((orders.Sabotage(planet=name) for name in rivals), A_FEW)
    yield from best((orders.Spy(planet=name) for name in rivals), A_FEW)
    yield from best((orders.Fortify(planet=each.name) for each in position.planets), A_FEW)
    if may_produce(position, budget):
        yield from best([orders.Produce(only="money"), orders.Produce(only="chapters")])


def _legal(
    candidates: Iterable[orders.Action], position: Position, budget: TurnBudget
) -> Iterator[Option]:
    for order in candidates:
        rule = RULES[type(order)]
        if rule.check(order, position) or hopeless(order, position):
            continue
        if budget.left.covers(cost := rule.cost(order, position)):
            yield Option(order=order, cost=cost)


def _invasion(planet: Planet, troops: int) -> orders.Invade:
    return orders.Invade(
        planet=planet.name, chapters=min(troops, invade.suggested_invasion(planet).chapters)
    )
