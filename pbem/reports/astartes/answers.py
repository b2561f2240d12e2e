"""Answers questions about an Astartes match, from one seat's view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import product

from pbem.games.astartes import orders
from pbem.games.astartes.actions import RULES
from pbem.games.astartes.actions.rule import check_enemy
from pbem.games.astartes.state import LegionAttributes, Planet
from pbem.games.astartes.throws import D6, Throw
from pbem.games.astartes.view import Census, Holding
from pbem.games.contract import Seat
from pbem.reports.answering import Answerer, GameSection, sections
from pbem.reports.astartes.hindsight import what_happened
from pbem.reports.astartes.quotes import (
    AstartesInquiry,
    battle_odds,
    boost_of,
    invasion_price,
    planets_meant,
    position_of,
    quotes,
)
from pbem.reports.astartes.standing import legions_of

# More names than this are cut from a list.
_MOST_LISTED = 20
# The actions for which each attribute is rolled, as subjects of a question.
_ROLLED_FOR = {
    "exploration": ("EXPLORE", "SPY", "SABOTAGE"),
    "expansion": ("COLONISE",),
    "extermination": ("INVADE", "BOMBARD"),
}


@dataclass(frozen=True)
class PlanetFacts:
    planet: Planet
    # None for a reader with no legion.
    explored: bool | None
    # If it is his.
    holding: Holding | None


@dataclass(frozen=True)
class LegionFacts:
    seat: Seat
    planets: Sequence[str]


@dataclass(frozen=True)
class PlanetsInReach:
    """The planets that he could attack, or settle."""

    hostile: bool
    explored: Sequence[Planet]
    unexplored: Sequence[Planet]


@dataclass(frozen=True)
class SegmentumCensus:
    name: str
    census: Census


@dataclass(frozen=True)
class LeadingLegions:
    # Empty until a turn has ended.
    seats: Sequence[Seat]
    own_rank: int | None


@dataclass(frozen=True)
class RollChances:
    """How often a legion passes a roll of each attribute with no modifier, in percent."""

    attributes: LegionAttributes
    shares: Mapping[str, int]


@dataclass(frozen=True)
class RollChance:
    needs: int
    bonus: int
    # In percent: with one die, and with the better of two.
    once: int
    twice: int


def _chance(needs: int, bonus: int = 0, dice: int = 1) -> int:
    rolls = list(product(range(1, D6 + 1), repeat=dice))
    passes = sum(Throw(needs=needs, bought=bonus, dice=each).success for each in rolls)
    return round(100 * passes / len(rolls))


def _roll_chances(inquiry: AstartesInquiry) -> Sequence[object]:
    """The chance of the roll that a question gives, or else of the reader's own."""
    question, own = inquiry.question, inquiry.view.own
    attributes = dict(own.legion.attributes) if own else {}
    targets, bonus = question.values("TARGET"), boost_of(question)
    if own and not (targets or bonus):
        shares = {name: _chance(needs) for name, needs in attributes.items()}
        return [RollChances(own.legion.attributes, shares)]
    named = [n for name, n in attributes.items() if question.has(*_ROLLED_FOR[name])]
    needed = targets or sorted({*(named or attributes.values())})
    needed = needed or [inquiry.rules.legion.attribute]
    return [RollChance(n, bonus, _chance(n, bonus), _chance(n, bonus, 2)) for n in needed[:D6]]


def _planets(inquiry: AstartesInquiry) -> Sequence[object]:
    own = inquiry.view.own
    holdings = {each.planet: each for each in own.budget.holdings} if own else {}
    return [
        PlanetFacts(
            each, each.name in own.legion.explored if own else None, holdings.get(each.name)
        )
        for each in planets_meant(inquiry)
    ]


def _quotes(inquiry: AstartesInquiry) -> Sequence[object]:
    found = quotes(inquiry) or invasion_price(inquiry)
    return found or [*_planets(inquiry), GameSection("price_list")]


def _holdings(inquiry: AstartesInquiry) -> Sequence[object]:
    own = inquiry.view.own
    if named := inquiry.question.values("PLANET") and _planets(inquiry):
        return named
    if own is None or not own.budget.holdings:
        return [GameSection("own_funds")]
    return [PlanetFacts(inquiry.view.planets[h.planet], True, h) for h in own.budget.holdings]


def _legions(inquiry: AstartesInquiry) -> Sequence[object]:
    view = inquiry.view
    seats = [each for each in inquiry.question.values("PLAYER") if each in view.players]
    return [
        LegionFacts(seat, [each.name for each in view.planets_of(seat)])
        for seat in seats or view.players
    ]


def _in_reach(inquiry: AstartesInquiry, *, hostile: bool) -> Sequence[object]:
    view, position = inquiry.view, position_of(inquiry)
    if position is None:
        return _census(inquiry)
    worlds = [each for _, each in sorted(view.planets.items()) if each.owner != view.seat]
    worlds = [each for each in worlds if not each.destroyed and each.empty != hostile]
    worlds = [each for each in worlds if view.heresy or not each.sacred]

    def allowed(name: str) -> bool:
        settle = orders.Colonise(planet=name)
        return not (
            check_enemy(name, position) if hostile else RULES[type(settle)].check(settle, position)
        )

    explored = [each for each in worlds if allowed(each.name)]
    unexplored = [each for each in worlds if each.name not in position.legion.explored]
    return [PlanetsInReach(hostile, explored[:_MOST_LISTED], unexplored[:_MOST_LISTED])]


def _census(inquiry: AstartesInquiry) -> Sequence[object]:
    names = inquiry.question.values("SEGMENTUM") or inquiry.view.segmenta
    return [SegmentumCensus(name, inquiry.view.census(name)) for name in names]


def _standings(inquiry: AstartesInquiry) -> Sequence[object]:
    rows = legions_of(inquiry.view)
    own = next((row.rank for row in rows if row.seat == inquiry.view.seat), None)
    return [LeadingLegions([row.seat for row in rows if row.rank == 1], own)]


ANSWERS: Mapping[str, Answerer] = {
    "funds": sections("own_funds"),
    "income": sections("own_income"),
    "actions": sections("own_actions"),
    "legion": sections("own_legion"),
    "explored": sections("own_explored"),
    "offers": sections("own_offers"),
    "next_step": sections("own_actions", "options"),
    "calendar": sections("campaign_length"),
    "stage": sections("campaign_length"),
    "prices": lambda inquiry: invasion_price(inquiry) or [GameSection("price_list")],
    "holdings": _holdings,
    "planet": _planets,
    "legions": _legions,
    "targets": lambda inquiry: _in_reach(inquiry, hostile=True),
    "colonies": lambda inquiry: _in_reach(inquiry, hostile=False),
    "census": _census,
    "standings": _standings,
    "quote": _quotes,
    "roll_chances": _roll_chances,
    "settings": sections("settings_explained"),
    "odds": battle_odds,
    "what_happened": what_happened,
}
