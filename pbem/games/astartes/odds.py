"""Probabilidades: every way in which the dice of one battle can fall."""

from collections import Counter
from itertools import product
from math import prod

from pbem.games.astartes.actions.rule import MOST_CHAPTERS, check_range
from pbem.games.astartes.battles import Combatant, Fighter, PlanetFate, fight
from pbem.games.astartes.orders import AskOdds
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Planet
from pbem.games.astartes.talents import Talents
from pbem.games.astartes.view import AstartesView
from pbem.games.values import Named


class Odds(Named, tag="Odds"):
    query: AskOdds
    attribute: int
    rival: int
    # Out of `ways`, all equally likely.
    taken: int
    emptied: int
    held: int
    ways: int


def answer(view: AstartesView, query: AskOdds, rules: AstartesRules) -> Named:
    limits = rules.legion
    rival = limits.attribute if query.rival is None else query.rival
    if refusal := (
        check_range("chapters", query.attackers, 1, MOST_CHAPTERS)
        or check_range("chapters", query.defenders, 0, MOST_CHAPTERS)
        or check_range("defences", query.defences, 0, MOST_CHAPTERS)
        or check_range("attribute", rival, limits.best_attribute, limits.worst_attribute)
    ):
        return refusal
    attacker = Fighter(limits.attribute, defences=query.defences)
    if view.own:
        target = Planet(name="", segmentum="", terrain="", built_defences=query.defences)
        attacker = Talents(view.own.legion, rules).attacking(target)
    fates = fates_of(attacker, query.attackers, Fighter(rival), query.defenders, rules)
    return Odds(
        query=query,
        attribute=attacker.attribute,
        rival=rival,
        taken=fates["taken"],
        emptied=fates["emptied"],
        held=fates["held"],
        ways=fates.total(),
    )


def fates_of(
    attacker: Fighter, bet: int, defender: Fighter, garrison: int, rules: AstartesRules
) -> Counter[PlanetFate]:
    """Count the ways in which the dice lead to each fate of the planet."""
    fates: Counter[PlanetFate] = Counter()
    for (attack, attack_ways), (defence, defence_ways) in product(
        _armies(attacker, bet), _armies(defender, garrison)
    ):
        fates[fight(attack, defence, rules).fate] += attack_ways * defence_ways
    return fates


def _armies(fighter: Fighter, bet: int) -> list[tuple[Combatant, int]]:
    """Return a combatant for each value of the best die, with the number of ways to roll it."""
    if not bet:
        return [(Combatant(fighter, bet, ()), 1)]

    def at_most(best: int) -> int:
        return prod(min(best, sides) for sides in fighter.dice)

    return [
        (Combatant(fighter, bet, (best,)), at_most(best) - at_most(best - 1))
        for best in range(1, max(fighter.dice) + 1)
    ]
