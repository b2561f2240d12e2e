"""What must hold in any match, whatever the master changes or undoes."""

from pbem.games.astartes import refusals
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Legion, Planet
from pbem.games.contract import Refusal


def broken(state: AstartesState, rules: AstartesRules) -> Refusal | None:
    for name, planet in sorted(state.planets.items()):
        if not _sound_planet(planet, state):
            return refusals.BrokenPlanet(planet=name)
    for seat, legion in sorted(state.legions.items()):
        if not _sound_legion(legion, state):
            return refusals.BrokenLegion(seat=seat)
    return None


def _sound_planet(planet: Planet, state: AstartesState) -> bool:
    if min(planet.built_defences, planet.troops) < 0 or (planet.troops and not planet.natives):
        return False
    if planet.owner is None:
        return True
    legion = state.legions.get(planet.owner)
    contested = planet.troops or planet.destroyed
    return legion is not None and planet.name in legion.explored and not contested


def _sound_legion(legion: Legion, state: AstartesState) -> bool:
    named = {*legion.explored, *legion.garrisons, *legion.orders.garrisons, *legion.orders.abandons}
    return min(legion.chapters, legion.money) >= 0 and named <= state.planets.keys()
