"""Producción: a point of money or chapters for each planet."""

from collections.abc import Iterable, Sequence

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import ActionRule
from pbem.games.astartes.orders import Produce
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Order, Refusal


def output(order: Produce, position: Position) -> Resources:
    points = len(position.planets)
    if order.chapters is not None:
        chapters = order.chapters
    elif order.money is not None:
        chapters = points - order.money
    else:
        chapters = {"chapters": points, "money": 0, None: points // 2}[order.only]
    return Resources(chapters=chapters, money=points - chapters)


def check(order: Produce, position: Position) -> Refusal | None:
    points, made = len(position.planets), output(order, position)
    if not points:
        return refusals.BadProduction(points=0)
    if min(made.chapters, made.money) < 0 or order.money not in (None, made.money):
        instead = (Produce(only="chapters"), Produce(only="money"))
        return refusals.BadProduction(points=points, instead=instead)
    return None


def check_limit(earlier: Iterable[Order], position: Position) -> Refusal | None:
    """Check that the match allows one more Producción after these orders."""
    limit = position.rules.settings.production_limit
    if 0 < limit <= sum(isinstance(each, Produce) for each in earlier):
        return refusals.TooMuchProduction(limit=limit)
    return None


def cost(order: Produce, position: Position) -> Resources:
    return Resources()


def resolve(turn: Turn, acts: Sequence[FundedAction[Produce]]) -> None:
    for act in acts:
        made = output(act.order, act.position)
        turn.forces[act.seat].gain("production", "", made)
        turn.tell(events.Produced, act.seat, made=made)


RULE = ActionRule(check=check, cost=cost, resolve=resolve)
