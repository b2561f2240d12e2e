"""Suggests garrison lines that fix a plan, using only chapters that the legion has."""

from dataclasses import replace as changed

from pbem.games.astartes.budget import budget_of
from pbem.games.astartes.orders import Garrison
from pbem.games.astartes.position import Position
from pbem.games.astartes.view import TurnBudget
from pbem.games.values import replace

MOST_LINES = 6
STURDY = 2


def to_collect(position: Position, budget: TurnBudget) -> tuple[Garrison, ...]:
    """Suggest garrisons that make idle planets pay, from the reserve and then other garrisons."""
    posts = {each.planet: each.garrison for each in budget.holdings}
    free = position.legion.chapters - budget.garrisoned
    idle = [each for each in budget.holdings if not each.pays]
    for needy in idle[:MOST_LINES]:
        surplus = {
            each.planet: max(0, posts[each.planet] - each.minimum) for each in budget.holdings
        }
        lacking = needy.minimum - needy.garrison
        if free + sum(surplus.values()) < lacking:
            continue
        for donor in sorted(surplus, key=lambda name: -surplus[name]):
            moved = min(surplus[donor], max(0, lacking - free))
            posts[donor] -= moved
            free += moved
        posts[needy.planet] = needy.minimum
        free -= lacking
    if all(posts[each.planet] == each.garrison for each in idle):
        return ()
    return _lines(posts, budget)


def to_afford(index: int, position: Position, budget: TurnBudget) -> tuple[Garrison, ...]:
    """Suggest garrisons that pay for the line at `index`: by more income, else thinner ones."""
    bare = {each.planet: each.minimum for each in budget.holdings}
    for lines in to_collect(position, budget), _lines(bare, budget):
        manned = all(line.chapters <= position.legion.chapters for line in lines)
        if lines and manned and not _with(lines, position).lines[index].skipped:
            return lines
    return ()


def to_strengthen(
    planets: tuple[str, ...], position: Position, budget: TurnBudget
) -> tuple[Garrison, ...]:
    """Suggest larger garrisons for these planets, from chapters that nothing else needs.

    One chapter stays in reserve.
    """
    needed = sum(each.minimum - each.garrison for each in budget.holdings if not each.pays)
    spare = min(position.legion.chapters - budget.garrisoned, budget.left.chapters - 1) - needed
    most = max(0, min(spare, MOST_LINES))
    return tuple(Garrison(planet=name, chapters=STURDY) for name in planets[:most])


def _lines(posts: dict[str, int], budget: TurnBudget) -> tuple[Garrison, ...]:
    return tuple(
        Garrison(planet=each.planet, chapters=posts[each.planet])
        for each in budget.holdings
        if posts[each.planet] != each.ordered
    )


def _with(lines: tuple[Garrison, ...], position: Position) -> TurnBudget:
    orders = position.legion.orders
    garrisons = orders.garrisons | {line.planet: line.chapters for line in lines}
    legion = replace(position.legion, orders=replace(orders, garrisons=garrisons))
    return budget_of(changed(position, legion=legion))
