"""The first two phases of a turn: garrisons, then income."""

from dataclasses import dataclass
from functools import cache

from pbem.games.astartes.position import Position
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Planet, Resources
from pbem.games.astartes.view import Holding
from pbem.games.values import replace


@dataclass(frozen=True)
class TurnFunds:
    holdings: tuple[Holding, ...]
    garrisoned: int
    income: Resources
    promised: Resources
    # What remains for actions. Below zero, the legion cannot keep its promises.
    available: Resources

    @property
    def solvent(self) -> bool:
        return self.available.chapters >= 0 and self.available.money >= 0


def garrison_and_collect(position: Position) -> TurnFunds:
    """Man the garrisons and work out the income.

    Goods promised in deals come first, so garrisons shrink as far as those promises need.
    """
    full = _with_troops(position, position.legion.chapters)
    if full.solvent:
        return full
    thinner = (_with_troops(position, troops) for troops in reversed(range(full.garrisoned)))
    return next((each for each in thinner if each.solvent), full)


def most_available(position: Position, present: TurnFunds) -> Resources:
    """Return an upper bound on what the legion could spend if it changed its garrisons."""
    holdings = present.holdings
    planets = Resources(
        chapters=sum(max(0, each.yields.chapters - each.minimum) for each in holdings),
        money=sum(each.yields.money for each in holdings),
    )
    return position.held + planets + _from_talents(position) - present.promised


def extra_income(position: Position) -> list[tuple[str, Resources]]:
    """List the income from skills and artefacts. A legion without planets gets none."""
    return list(position.talents.extra_income()) if position.planets else []


def importance(planets: int, chapters: int, rules: AstartesRules) -> int:
    return planets * rules.legion.planet_importance + chapters


def _with_troops(position: Position, troops: int) -> TurnFunds:
    holdings = [_holding(planet, position) for planet in position.planets]
    if sum(each.ordered for each in holdings) > troops:
        posts = _shared_out(troops, holdings, position)
        holdings = [replace(each, garrison=posts[each.planet]) for each in holdings]
    garrisoned = sum(each.garrison for each in holdings)
    paying = [holding.yields for holding in holdings if holding.pays]
    income = _from_talents(position) + Resources(
        chapters=sum(each.chapters for each in paying), money=sum(each.money for each in paying)
    )
    promised = Resources(
        chapters=sum(goods.chapters for goods in position.owed),
        money=sum(goods.money for goods in position.owed),
    )
    available = position.held + income - promised - Resources(chapters=garrisoned)
    return TurnFunds(tuple(holdings), garrisoned, income, promised, available)


def _shared_out(troops: int, holdings: list[Holding], position: Position) -> dict[str, int]:
    """Share out too few chapters, from the homeworld to the newest planet.

    With minimum garrisons, this turn's own orders come first, and then every minimum in reach.
    """
    posts, given = {each.planet: 0 for each in holdings}, position.legion.orders.garrisons
    if position.legion.minimum_garrisons:
        for each in sorted(holdings, key=lambda each: each.planet not in given):
            wanted = min(each.ordered, troops) if each.planet in given else each.minimum
            posts[each.planet] = wanted if wanted <= troops else 0
            troops -= posts[each.planet]
    for each in holdings:
        more = min(each.ordered - posts[each.planet], troops)
        posts[each.planet] += more
        troops -= more
    return posts


def _holding(planet: Planet, position: Position) -> Holding:
    """Describe a planet with all the garrison that it was ordered."""
    legion, rules = position.legion, position.rules.legion
    standing = legion.garrisons if position.rules.settings.standing_garrisons else {}
    usual = standing.get(planet.name, rules.default_garrison)
    chapters, money = position.talents.bonuses_of(planet)
    minimum = max(1, chapters + money)
    usual = max(usual, minimum) if legion.minimum_garrisons else usual
    ordered = legion.orders.garrisons.get(planet.name, usual)
    return Holding(
        planet=planet.name,
        ordered=ordered,
        garrison=ordered,
        minimum=minimum,
        yields=_yields(rules.planet_yield + chapters, rules.planet_yield + money),
    )


@cache
def _yields(chapters: int, money: int) -> Resources:
    return Resources(chapters=max(0, chapters), money=max(0, money))


def _from_talents(position: Position) -> Resources:
    return sum((gain for _, gain in extra_income(position)), Resources())
