"""The house rules that show a legion the way to a world: the prize, the Heresy and refuges."""

from pbem.games.astartes import events
from pbem.games.astartes.galaxy import Galaxy, fresh_name, house_world
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Planet
from pbem.games.contract import Event, Step
from pbem.games.values import replace


def prize_worlds(rules: AstartesRules) -> dict[str, Planet]:
    prize = rules.prize
    if not (prize and prize.on):
        return {}
    world = house_world(prize.name, prize.segmentum, prize, rules)
    return {prize.name: replace(world, charted=True)}


def begin_heresy(state: AstartesState, rules: AstartesRules) -> Step[AstartesState]:
    """Open the sacred worlds to attack, and put them within every legion's reach."""
    state = replace(state, heresy=True)
    for name in rules.sacred_worlds if rules.galaxy.heresy_reveals else ():
        state = state.with_planet(replace(state.planets[name], charted=True))
        for seat in state.legions:
            state = state.with_explored(seat, [name])
    return Step(state, [events.HeresyBegun()])


def find_refuges(state: AstartesState, rules: AstartesRules) -> Step[AstartesState]:
    """Show each legion without planets an empty refuge of its own, adding one if need be.

    Only public facts decide whether one is added, since everybody sees it appear.
    """
    refuge, galaxy = rules.refuge, Galaxy(state)
    if not (refuge and refuge.on):
        return Step(state)
    worlds = [each for _, each in sorted(state.planets.items())]
    free = [each for each in worlds if each.empty and each.natives == refuge.natives]
    homes = {each.home_of: each.segmentum for each in worlds}
    news: list[Event] = []
    for seat in (each for each in sorted(state.legions) if not galaxy.owned_by(each)):
        if free:
            world = free.pop(0)
        else:
            name = fresh_name(homes[seat], Galaxy(state).names, rules)
            world = house_world(name, homes[seat], refuge, rules)
            news.append(events.WorldFound(planet=world))
        state = state.with_planet(world).with_explored(seat, [world.name])
    return Step(state, news)
