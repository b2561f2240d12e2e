"""What a bot orders, given its own view: a legion, a turn, and answers to offers."""

from pbem.games.astartes import orders
from pbem.games.astartes.bots import garrisons, growth, war
from pbem.games.astartes.bots.planner import Planner, luck
from pbem.games.astartes.bots.strategies import Strategy
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Deal, Resources
from pbem.games.astartes.view import AstartesView, OwnLegion
from pbem.games.values import replace

# What a bot thinks that things are worth in a deal.
_COIN, _CHAPTER, _LOCATION, _ARTEFACT, _PLANET = 2, 3, 2, 10, 20


def choose_legion(
    view: AstartesView, rules: AstartesRules, strategy: Strategy, seed: int
) -> list[orders.Creation]:
    assert view.seat and view.creating
    exploration, expansion, extermination = (
        rules.legion.attribute + lean for lean in strategy.leaning
    )
    sample = view.creating.sample_homeworld
    terrains = rules.segmenta[sample.segmentum or ""].terrain
    skills = tuple(getattr(rules.skills, each).name for each in strategy.skills)
    return [
        orders.NameLegion(name=view.seat),
        orders.SetAttributes(
            exploration=exploration, expansion=expansion, extermination=extermination
        ),
        orders.ChooseSkills(skills=skills[: rules.legion.skills]),
        replace(sample, terrain=min(terrains, key=lambda each: luck(seed, each))),
    ]


def plan_turn(view: AstartesView, rules: AstartesRules, strategy: Strategy, seed: int) -> Planner:
    """Fill what a legion's own orders leave of its turn."""
    planner = Planner(view, rules, seed)
    garrisons.man_minimums(planner, may_lower=not strategy.careful)
    if not strategy.careful:
        war.contest_throne(planner)
        war.join_allies(planner)
    planets = len(planner.budget.holdings)
    # On the last turn a planet yields nothing more, and counts only for its Importancia.
    outweighed = not planner.turns_left and 2 * planets > rules.legion.planet_importance
    if planets >= strategy.enough_planets or outweighed:
        growth.produce(planner)
    for aim in (*strategy.aims, growth.produce):
        aim(planner)
    garrisons.post_the_idle(planner, strategy.guard)
    return planner


def is_welcome(deal: Deal, own: OwnLegion) -> bool:
    """Tell whether an offer is fair, and costs at most half of the legion's means."""
    gives, asks = deal.gives, deal.asks
    price = Resources(chapters=asks.chapters, money=asks.money)
    keeps_its_own = not (asks.planets or asks.artefacts)
    unknown = tuple(each for each in gives.locations if each not in own.legion.explored)
    fair = _value(replace(gives, locations=unknown)) >= _value(asks)
    return fair and keeps_its_own and own.budget.left.covers(price + price)


def _value(goods: orders.Goods) -> int:
    return (
        _COIN * goods.money
        + _CHAPTER * goods.chapters
        + _LOCATION * len(goods.locations)
        + _ARTEFACT * len(goods.artefacts)
        + _PLANET * len(goods.planets)
    )
