"""The blunders that a receipt warns of."""

from collections.abc import Iterator

from pydantic import SerializeAsAny

from pbem.games.astartes import refusals
from pbem.games.astartes.actions import RULES, produce
from pbem.games.astartes.orders import Garrison, Invade, Produce
from pbem.games.astartes.position import Position
from pbem.games.astartes.throws import D6
from pbem.games.astartes.view import Budget, Caution, Holding, PlanLine
from pbem.games.contract import Order, Refusal

MOST_FIXES = 6


class WillBeSkipped(Caution):
    number: int
    order: SerializeAsAny[Order]
    why: SerializeAsAny[Refusal]


class Hopeless(Caution):
    number: int
    order: SerializeAsAny[Order]


class LoneInvader(Caution):
    """Winning costs him the only chapter that he sends."""

    number: int
    order: Invade


class WillNotPay(Caution):
    holdings: tuple[Holding, ...]


class ShortOfTroops(Caution):
    holdings: tuple[Holding, ...]


class ThinGarrisons(Caution):
    planets: tuple[str, ...]


class LastChapter(Caution):
    pass


class UnusedActions(Caution):
    count: int


def cautions(position: Position, budget: Budget) -> Iterator[Caution]:
    for number, line in enumerate(budget.lines, 1):
        yield from _about_order(number, line, position, budget)
    yield from _about_garrisons(position, budget)
    if _risks_everything(position, budget):
        yield LastChapter()
    if (unused := budget.action_limit - len(position.legion.orders.actions)) > 0:
        yield UnusedActions(count=unused, instead=(Produce(),) if position.planets else ())


def _about_order(
    number: int, line: PlanLine, position: Position, budget: Budget
) -> Iterator[Caution]:
    order, throw = line.order, RULES[type(line.order)].throw
    if isinstance(line.skipped, refusals.CannotPay):
        spare = [each for each in budget.holdings if each.garrison != each.minimum]
        fixes = _garrisons([(each.planet, each.minimum) for each in spare], position)
        yield WillBeSkipped(number=number, order=order, why=line.skipped, instead=fixes)
    elif line.skipped:
        yield WillBeSkipped(number=number, order=order, why=line.skipped)
    elif isinstance(order, Invade) and not order.allies:
        yield from _about_invasion(number, order, position)
    elif throw and not throw(order, position).showing(D6).success:
        yield Hopeless(number=number, order=order)


def _about_invasion(number: int, order: Invade, position: Position) -> Iterator[Caution]:
    planet, rules = position.galaxy.planets[order.planet], position.rules
    fighter = position.talents.attacking(planet)
    defenders = planet.troops or rules.legion.default_garrison
    if not fighter.throw(order.chapters, defenders, [max(fighter.dice)], rules).success:
        yield Hopeless(number=number, order=order)
    elif order.chapters <= rules.battle.winner_losses - fighter.saved:
        yield LoneInvader(number=number, order=order)


def _about_garrisons(position: Position, budget: Budget) -> Iterator[Caution]:
    if short := tuple(each for each in budget.holdings if each.garrison < each.ordered):
        yield ShortOfTroops(holdings=short)
    if idle := tuple(each for each in budget.holdings if not each.pays):
        fixes = [(each.planet, each.minimum) for each in idle if each.ordered < each.minimum]
        yield WillNotPay(holdings=idle, instead=_garrisons(fixes, position))
    if thin := tuple(each.planet for each in budget.holdings if each.pays and each.garrison == 1):
        spare = max(0, position.legion.chapters - budget.garrisoned)
        fixes = [(name, 2) for name in thin[:spare]]
        yield ThinGarrisons(planets=thin, instead=_garrisons(fixes, position))


def _garrisons(wanted: list[tuple[str, int]], position: Position) -> tuple[Garrison, ...]:
    possible = [(name, n) for name, n in wanted if n <= position.legion.chapters]
    return tuple(Garrison(planet=name, chapters=n) for name, n in possible[:MOST_FIXES])


def _risks_everything(position: Position, budget: Budget) -> bool:
    """Nothing in reserve or on its way, and one lost garrison at most from extermination."""
    orders = (line.order for line in budget.lines if not line.skipped)
    coming = sum(
        produce.output(each, position).chapters for each in orders if isinstance(each, Produce)
    )
    coming += sum(deal.owed_by(deal.partner_of(position.seat)).chapters for deal in position.agreed)
    manned = sum(holding.garrison > 0 for holding in budget.holdings)
    return not budget.left.chapters and not coming and manned <= 1
