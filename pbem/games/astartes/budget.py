"""Decides which of a legion's orders are legal and paid for. Receipts and turns both use it."""

from collections.abc import Sequence
from dataclasses import replace as changed

from pbem.games.astartes import refusals
from pbem.games.astartes.actions import RULES, produce
from pbem.games.astartes.income import garrison_and_collect, most_available
from pbem.games.astartes.orders import Action, Produce, Reinforce
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.view import AstartesPlanLine, TurnBudget
from pbem.games.contract import Refusal
from pbem.games.values import replace


def budget_of(position: Position) -> TurnBudget:
    """Work out a legion's budget: set costs aside in written order, and skip what it cannot pay.

    Standing actions come last, and so get only what this turn's own orders leave.
    """
    funds, orders = garrison_and_collect(position), position.legion.orders
    left, limit, used = funds.available, position.action_limit, 0
    lines: list[AstartesPlanLine] = []
    written: list[Action | Reinforce] = [pending.order for pending in orders.actions]
    written += [order for _, order in sorted(orders.reinforcements.items())]
    for order in (*written, *(each.order for each in position.legion.standing)):
        line = _line(order, position, lines, left, limit - used)
        lines.append(line if len(lines) < len(written) else replace(line, standing=True))
        if line.skipped is None:
            left -= line.cost
            used += order.listed
    return TurnBudget(
        holdings=funds.holdings,
        garrisoned=funds.garrisoned,
        income=funds.income,
        promised=funds.promised,
        available=funds.available,
        action_limit=limit,
        lines=tuple(lines),
        left=left,
    )


def check_next(order: Action | Reinforce, position: Position) -> Refusal | None:
    """Why an order cannot join the plan.

    One that other garrisons could pay for is taken, since their line may come later in the same
    mail. If it never comes, the receipt warns that the order will be skipped.
    """
    rule = RULES[type(order)]
    if refusal := rule.check(order, position) or rule.check_when_given(order, position):
        return _with_nearest(refusal, order)
    budget = budget_of(changed(position, legion=replace(position.legion, standing=())))
    free_actions = budget.action_limit - len(position.legion.orders.actions)
    line = _line(order, position, budget.lines, budget.left, free_actions)
    if not isinstance(line.skipped, refusals.CannotPay):
        return line.skipped
    everything = sum((each.cost for each in budget.lines), line.cost)
    if most_available(position, garrison_and_collect(position)).covers(everything):
        return None
    affordable = (
        each
        for each in rule.smaller_versions(order)
        if budget.left.covers(rule.cost(each, position))
    )
    largest = next(affordable, None)
    instead = (largest,) if largest else ()
    return refusals.CannotPay(cost=line.cost, left=budget.left, instead=instead)


def may_produce(position: Position, budget: TurnBudget) -> bool:
    """Tell whether a legion that has an action left could use it on Producción."""
    planned = (line.order for line in budget.lines if not line.skipped)
    return bool(position.planets) and not produce.check_limit(planned, position)


def _with_nearest(refusal: Refusal, order: Action | Reinforce) -> Refusal:
    """Add to an out-of-range refusal the same order with the nearest number in range."""
    if not isinstance(refusal, refusals.OutOfRange):
        return refusal
    nearest = max(refusal.least, min(refusal.most, getattr(order, refusal.what)))
    return replace(refusal, instead=(replace(order, **{refusal.what: nearest}),))


def _line(
    order: Action | Reinforce,
    position: Position,
    earlier: Sequence[AstartesPlanLine],
    left: Resources,
    free_actions: int,
) -> AstartesPlanLine:
    rule = RULES[type(order)]
    if refusal := rule.check(order, position):
        return AstartesPlanLine(order=order, skipped=replace(refusal, instead=()))
    cost = rule.cost(order, position)
    if order.listed and free_actions <= 0:
        refusal = refusals.TooManyActions(limit=position.action_limit)
    elif isinstance(order, Produce):
        refusal = produce.check_limit((e.order for e in earlier if not e.skipped), position)
    elif not left.covers(cost):
        refusal = refusals.CannotPay(cost=cost, left=left)
    return AstartesPlanLine(order=order, cost=cost, skipped=refusal)
