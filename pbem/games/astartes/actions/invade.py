"""Invasión: who attacks together, and in which order they reach the planet."""

from collections.abc import Iterator, Sequence

from pbem.games.astartes import refusals
from pbem.games.astartes.actions.rule import (
    MOST_CHAPTERS,
    ActionRule,
    check_enemy,
    check_in_battle,
    check_playing,
    check_range,
)
from pbem.games.astartes.contested_planet import ContestedPlanet, Wave
from pbem.games.astartes.orders import Invade
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Planet, Resources
from pbem.games.astartes.working_copy import FundedAction, Turn, by_target
from pbem.games.contract import Refusal
from pbem.games.dice import by_lot
from pbem.games.values import replace


def check(order: Invade, position: Position) -> Refusal | None:
    return (
        check_enemy(order.planet, position)
        or check_range("chapters", order.chapters, 1, MOST_CHAPTERS)
        or _check_allies(order, position)
        or check_in_battle((position.seat, *order.allies), order.keeper, order.losses_first)
    )


def _check_allies(order: Invade, position: Position) -> Refusal | None:
    owner = position.galaxy.planets[order.planet].owner
    if {owner, position.seat} & {*order.allies} or (order.only_together and not order.allies):
        return refusals.BadAlly(instead=(Invade(planet=order.planet, chapters=order.chapters),))
    return None


def check_when_given(order: Invade, position: Position) -> Refusal | None:
    """Check that the allies are playing. One who leaves later just does not join the attack."""
    return next(filter(None, (check_playing(ally, position) for ally in order.allies)), None)


def cost(order: Invade, position: Position) -> Resources:
    coins = -(-order.chapters // position.rules.costs.invaders_per_coin)
    return Resources(chapters=order.chapters, money=coins)


def suggested_invasion(planet: Planet) -> Invade:
    """Suggest an invasion with twice the planet's natives, or twice its minimum garrison."""
    expected = planet.troops or max(2, planet.chapters + planet.money)
    return Invade(planet=planet.name, chapters=2 * expected)


def smaller_versions(order: Invade) -> Iterator[Invade]:
    return (replace(order, chapters=chapters) for chapters in range(order.chapters - 1, 0, -1))


def resolve(turn: Turn, acts: Sequence[FundedAction[Invade]]) -> None:
    for invasions in by_target(acts):
        waves = _waves(turn, invasions)
        contested = ContestedPlanet(turn, invasions[0].order.planet)
        lots = [(turn.label(wave[0], "lot", wave[0].order.kind), wave) for wave in waves]
        for wave in by_lot(turn.dice, lots):
            contested.receive(wave)
        contested.restore_garrison()


def _waves(turn: Turn, invasions: Sequence[FundedAction[Invade]]) -> list[Wave]:
    """Group the invasions into waves, and cancel those that required an ally who did not come.

    Each cancellation may leave another invader alone, so this repeats.
    """
    waves = _grouped(invasions)
    alone = [act for wave in waves for act in wave if _lacks_required_ally(act, wave)]
    if not alone:
        return waves
    for act in alone:
        turn.cancel(act, "alone")
    return _waves(turn, [act for act in invasions if not any(act is each for each in alone)])


def _grouped(invasions: Sequence[FundedAction[Invade]]) -> list[Wave]:
    """Group the invasions into joint attacks, in which each invader names all the others."""
    waves: list[Wave] = []
    for act in invasions:
        partners = (wave for wave in waves if all(_agree(act, other) for other in wave))
        if joined := next(partners, None):
            joined.append(act)
        else:
            waves.append([act])
    return waves


def _agree(one: FundedAction[Invade], other: FundedAction[Invade]) -> bool:
    return one.seat in other.order.allies and other.seat in one.order.allies


def _lacks_required_ally(act: FundedAction[Invade], wave: Wave) -> bool:
    return act.order.only_together and not {*act.order.allies} <= {each.seat for each in wave}


RULE = ActionRule(
    check=check,
    check_when_given=check_when_given,
    cost=cost,
    smaller_versions=smaller_versions,
    resolve=resolve,
)
