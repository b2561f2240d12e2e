"""The first two phases of a turn: garrisons, then income."""

from dataclasses import dataclass
from functools import cache

from pbem.games.astartes.position import Position
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Planet, Resources
from pbem.games.astartes.view import Holding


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
    holdings: list[Holding] = []
    garrisoned = 0
    for planet in position.planets:
        holdings.append(_holding(planet, troops - garrisoned, position))
        garrisoned += holdings[-1].garrison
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


def _holding(planet: Planet, troops: int, position: Position) -> Holding:
    legion, rules = position.legion, position.rules.legion
    standing = legion.garrisons if position.rules.settings.standing_garrisons else {}
    usual = standing.get(planet.name, rules.default_garrison)
    ordered = legion.orders.garrisons.get(planet.name, usual)
    chapters, money = position.talents.bonuses_of(planet)
    return Holding(
        planet=planet.name,
        ordered=ordered,
        garrison=min(ordered, troops),
        minimum=max(1, chapters + money),
        yields=_yields(rules.planet_yield + chapters, rules.planet_yield + money),
    )


@cache
def _yields(chapters: int, money: int) -> Resources:
    return Resources(chapters=max(0, chapters), money=max(0, money))


def _from_talents(position: Position) -> Resources:
    return sum((gain for _, gain in extra_income(position)), Resources())
