"""Where a bot puts its chapters: first what makes each planet pay, and last what is left over."""

from pbem.games.astartes.bots.planner import Planner

# One chapter alone falls to any invader.
_SAFE_GARRISON = 2


def man_minimums(planner: Planner, *, may_lower: bool) -> None:
    """Give each planet its minimum, as far as the chapters go, and a throne all the rest."""
    holdings = planner.budget.holdings
    if may_lower:
        for holding in holdings:
            planner.garrison(holding.planet, 0)
    for holding in planner.budget.holdings:
        if 0 < holding.minimum - holding.garrison <= _unposted(planner):
            planner.garrison(holding.planet, holding.minimum)
    for holding in planner.budget.holdings:
        sacred = planner.rules.sacred_worlds.get(holding.planet)
        if sacred and sacred.throne:
            planner.garrison(holding.planet, holding.garrison + _idle(planner))


def post_the_idle(planner: Planner, share: float) -> None:
    """Spread a share of the idle chapters evenly, and enough to leave none alone."""
    holdings, idle = planner.budget.holdings, _idle(planner)
    posts, extra = {each.planet: each.garrison for each in holdings}, int(idle * share)
    for number in range(idle if posts else 0):
        weakest = min(posts, key=posts.__getitem__)
        if number >= extra and posts[weakest] >= _SAFE_GARRISON:
            break
        posts[weakest] += 1
    for holding in holdings:
        if posts[holding.planet] > holding.garrison:
            planner.garrison(holding.planet, posts[holding.planet])


def _unposted(planner: Planner) -> int:
    return planner.own.legion.chapters - planner.budget.garrisoned


def _idle(planner: Planner) -> int:
    """Count the chapters that no action needs. This turn's recruits cannot garrison."""
    return min(_unposted(planner), planner.spare.chapters)
