"""A bot's warlike aims. Garrisons are secret, so it guesses them from the map and the turn."""

from pbem.games.astartes import orders
from pbem.games.astartes.bots.planner import Planner, chance, worth
from pbem.games.astartes.state import Planet

# The least chance of making its roll with which it invades.
_FAIR_ODDS = 0.6
_THRONE_ODDS = 0.5
# It sends a fraction of its spare chapters to an ally's attack.
_ALLIED_SHARE = 2


def contest_throne(planner: Planner) -> None:
    """Throw everything at a rival who holds the throne, or at the throne if that may win."""
    thrones = [name for name, each in planner.rules.sacred_worlds.items() if each.throne]
    troops = _most_invaders(planner)
    for world in (each for each in _enemies(planner) if each.name in thrones):
        if world.owner and troops > 1:
            _invade(planner, world, troops)
        elif world.owner:
            bombard(planner, world)
        elif planner.turns_left and troops > 2 * world.troops:
            if _odds(planner, world, troops) >= _THRONE_ODDS:
                _invade(planner, world, troops)
            else:
                planner.act(orders.Sabotage(planet=world.name))
    for world in planner.worlds(explored=True):
        if world.name in thrones and world.empty:
            planner.act(orders.Colonise(planet=world.name))


def join_allies(planner: Planner) -> None:
    """Accept an invitation to attack the legion that leads."""
    invited = {each.planet for each in planner.own.invitations if each.receiver == planner.seat}
    for world in _enemies(planner):
        leads = world.owner and planner.view.players[world.owner].rank == 1
        if leads and world.name in invited:
            _invade(planner, world, _most_invaders(planner) // _ALLIED_SHARE, only_together=True)


def conquer_natives(planner: Planner) -> None:
    for world in _enemies(planner):
        if not world.owner:
            _conquer(planner, world)


def raid(planner: Planner) -> None:
    """Invade the rivals' planets that look within reach."""
    for world in _enemies(planner):
        if world.owner and not _is_friend(planner, world):
            _conquer(planner, world)


def harass(planner: Planner) -> None:
    """Hit one planet that was too strong to invade: its walls, or else its garrison."""
    rivals = [each for each in _enemies(planner) if each.owner and not _is_friend(planner, each)]
    if not rivals or not planner.turns_left:
        return
    if planner.position.talents.defences_of(rivals[0]):
        planner.act(orders.Sabotage(planet=rivals[0].name))
    else:
        bombard(planner, rivals[0])


def bombard(planner: Planner, world: Planet) -> None:
    for damage in range(len(planner.rules.costs.bombardment), 0, -1):
        if planner.act(orders.Bombard(planet=world.name, damage=damage)):
            return


def look_for_prey(planner: Planner) -> None:
    """Scout a rival's planet for next turn's raid."""
    prey = [each for each in planner.worlds(explored=False) if each.owner]
    if prey and planner.turns_left:
        target = min(prey, key=lambda each: each.defences + (each.home_of == each.owner))
        planner.act(orders.Scout(planet=target.name))


def _enemies(planner: Planner) -> list[Planet]:
    worlds = planner.worlds(explored=True)
    return [each for each in worlds if not each.empty and (planner.view.heresy or not each.sacred)]


def _is_friend(planner: Planner, world: Planet) -> bool:
    return world.owner in planner.view.players[planner.seat].pacts


def _conquer(planner: Planner, world: Planet) -> None:
    """Invade with the best bonus for numbers that the legion can pay for, if that is enough."""
    defenders, most = _defenders(planner, world), _most_invaders(planner)
    for times in planner.rules.battle.most_for_numbers, 2:
        troops = times * defenders
        if troops <= most and _odds(planner, world, troops) >= _FAIR_ODDS and not world.sacred:
            _invade(planner, world, troops)
            return


def _invade(planner: Planner, world: Planet, troops: int, *, only_together: bool = False) -> None:
    calls = (each for each in planner.own.invitations if each.receiver == planner.seat)
    allies = next((each.allies for each in calls if each.planet == world.name), ())
    planner.act(
        orders.Invade(
            planet=world.name, chapters=troops, allies=allies, only_together=only_together
        )
    )


def _defenders(planner: Planner, world: Planet) -> int:
    return world.troops or max(2, worth(world), planner.view.turn // 3)


def _most_invaders(planner: Planner) -> int:
    spare = planner.spare
    return min(spare.chapters, spare.money * planner.rules.costs.invaders_per_coin)


def _odds(planner: Planner, world: Planet, troops: int) -> float:
    fighter = planner.position.talents.attacking(world)
    throw = fighter.throw(troops, _defenders(planner, world), (), planner.rules)
    return chance(throw, fighter.dice)
