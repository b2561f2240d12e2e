"""A legion's whole turn, as lines to edit and send once."""

from pbem.games.astartes import orders
from pbem.games.astartes.cautions import WillNotPay
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Resources
from pbem.games.astartes.view import AstartesView, OwnLegion
from pbem.games.contract import Order
from pbem.reports.astartes.standing import sample_orders

# A link of more than about 2,000 characters fails in some programs.
MOST_GARRISONS = 20

# One of each, in this order. A sheet that is sent unread must start no war.
_LIKELY = (orders.Colonise, orders.Scout, orders.Explore)
# The rulebook's advice.
_RESERVE = 1


def sheet_of(own: OwnLegion, rules: AstartesRules) -> list[Order]:
    """List his garrisons and actions: those that he has ordered, or else likely ones.

    Every other order is left out. It stands, and would be told twice.
    """
    posts = {each.planet: min(each.ordered, own.legion.chapters) for each in own.budget.holdings}
    if own.legion.minimum_garrisons:
        posts = {each.planet: each.garrison for each in own.budget.holdings}
    actions = [line.order for line in own.plan if line.order.listed and not line.standing]
    advised = {} if actions else _advised_garrisons(own)
    posts |= advised
    if not actions:
        extra = max(0, sum(posts.values()) - own.budget.garrisoned) if advised else 0
        left = own.budget.left - Resources(chapters=extra + _RESERVE)
        actions = _likely_actions(own, left, rules)
    shown = sorted(posts, key=lambda planet: planet not in advised)[:MOST_GARRISONS]
    return [*(orders.Garrison(planet=name, chapters=posts[name]) for name in shown), *actions]


def suggested_orders(view: AstartesView, rules: AstartesRules) -> list[Order]:
    """List the examples for what his legion lacks, or else what his orders still lack."""
    if view.creating:
        samples, lacking = sample_orders(view.creating, rules), view.creating.missing
        return [order for part, order in samples.items() if part in (*lacking, "garrisons")]
    if not view.own:
        return []
    if any(line.order.listed and not line.standing for line in view.own.plan):
        advised = _advised_garrisons(view.own).items()
        return [orders.Garrison(planet=name, chapters=count) for name, count in advised]
    return sheet_of(view.own, rules)


def _advised_garrisons(own: OwnLegion) -> dict[str, int]:
    """Return the garrisons that make idle planets pay, unless he has set some himself."""
    idle = [] if own.legion.orders.garrisons else own.cautions
    fixes = (fix for each in idle if isinstance(each, WillNotPay) for fix in each.instead)
    return {fix.planet: fix.chapters for fix in fixes if isinstance(fix, orders.Garrison)}


def _likely_actions(own: OwnLegion, left: Resources, rules: AstartesRules) -> list[Order]:
    left = Resources(chapters=max(0, left.chapters), money=left.money)
    actions: list[Order] = []
    for kind in _LIKELY:
        alike = (each for each in own.options if isinstance(each.order, kind))
        if option := next((each for each in alike if left.covers(each.cost)), None):
            actions.append(option.order)
            left -= option.cost
    planned = sum(isinstance(e.order, orders.Produce) for e in own.plan if not e.skipped)
    most = (rules.settings.production_limit or own.budget.action_limit) - planned
    filler = [orders.Produce()] * most if own.budget.holdings else []
    return [*actions, *filler][: own.budget.unused_actions]
