"""The actions, a module each, with the same steps: check, cost, throw, resolve."""

from typing import Any

from pbem.games.astartes import orders
from pbem.games.astartes.actions import (
    bombard,
    colonise,
    explore,
    fortify,
    invade,
    produce,
    reinforce,
    sabotage,
    scout,
    spy,
)
from pbem.games.astartes.actions.rule import ActionRule

# In the order in which a turn resolves them.
RULES: dict[type, ActionRule[Any]] = {
    orders.Reinforce: reinforce.RULE,
    orders.Explore: explore.RULE,
    orders.Scout: scout.RULE,
    orders.Colonise: colonise.RULE,
    orders.Invade: invade.RULE,
    orders.Bombard: bombard.RULE,
    orders.Sabotage: sabotage.RULE,
    orders.Spy: spy.RULE,
    orders.Produce: produce.RULE,
    orders.Fortify: fortify.RULE,
}
