"""Makes a match's island: the master's own, or a hexagon dealt from the match's dice."""

from pbem.games.contract import MASTER
from pbem.games.dice import Dice, Label
from pbem.games.thule.island import Island, Tile, centred, hex_name, in_map_order
from pbem.games.thule.rules import GeneratorRules, IslandSize, ThuleRules, legend
from pbem.games.thule.terms import Hex, Terrain
from pbem.games.values import replace


def island_for(players: int, rules: ThuleRules, dice: Dice) -> Island:
    if rules.island:
        return rules.island.read(legend(rules.terrains))
    size = rules.generator.size_for(players)
    island = _hexagon(size, rules.generator.landing)
    dealt = _homelands(island, size, rules.generator, dice)
    for name in island.tiles:
        if name not in (*dealt, *island.landings, island.ruins):
            nearest = min(island.distance(name, landing) for landing in island.landings)
            near = nearest <= len(rules.generator.homeland)
            faces = rules.generator.lowland if near else rules.generator.inland
            label = Label(0, MASTER, "terrain", name, size.players)
            dealt[name] = faces[dice.roll(label, len(faces)) - 1]
    return replace(island, tiles=island.tiles | {n: Tile(terrain=t) for n, t in dealt.items()})


def _hexagon(size: IslandSize, terrain: Terrain) -> Island:
    """Make a blank island, with its landing points evenly spaced along the coast."""
    width = 2 * size.radius + 1
    lengths = [width - abs(column - size.radius) for column in range(width)]
    tiles = {
        hex_name(column, row): Tile(terrain=terrain)
        for column, length in enumerate(lengths)
        for row in range(length)
    }
    ruins = hex_name(size.radius, size.radius)
    island = Island(tops=centred(lengths), tiles=tiles, landings=(), ruins=ruins)
    coast = island.clockwise(filter(island.is_coast, tiles))
    landings = (coast[index * len(coast) // size.landings] for index in range(size.landings))
    return replace(island, landings=tuple(landings))


def _homelands(
    island: Island, size: IslandSize, generator: GeneratorRules, dice: Dice
) -> dict[Hex, Terrain]:
    """Give every landing point the same hills and mountains, on the hexes nearest to it."""
    dealt: dict[Hex, Terrain] = {}
    for landing in island.landings:
        others = [other for other in island.landings if other != landing]
        for reach, terrains in enumerate(generator.homeland, 1):
            ring = [
                name
                for name in in_map_order(island.tiles)
                if island.distance(name, landing) == reach and name != island.ruins
                if all(island.distance(name, other) > reach for other in others)
            ]
            for index, terrain in enumerate(terrains[: len(ring)]):
                label = Label(0, MASTER, "homeland", landing, size.players, f"{reach}.{index}")
                dealt[ring.pop(dice.roll(label, len(ring)) - 1)] = terrain
    return dealt
