"""Checks whether a hex can be taken, and whether it can be built on."""

from pbem.games.contract import Seat
from pbem.games.thule import refusals
from pbem.games.thule.island import Island
from pbem.games.thule.orders import Build
from pbem.games.thule.refusals import ThuleRefusal
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.terms import Building, Hex


def off_limits(island: Island, name: Hex) -> ThuleRefusal | None:
    if name not in island.tiles:
        return refusals.NoSuchHex(hex=name)
    return refusals.RuinsAreOffLimits(hex=name) if name == island.ruins else None


def unclaimable(island: Island, name: Hex) -> ThuleRefusal | None:
    if refusal := off_limits(island, name):
        return refusal
    owner = island.tiles[name].owner
    return refusals.HexIsOwned(hex=name, owner=owner) if owner else None


def unsuitable(
    island: Island, name: Hex, building: Building, rules: ThuleRules
) -> ThuleRefusal | None:
    """Return why a building could never stand on a hex, whoever owned it."""
    if refusal := off_limits(island, name):
        return refusal
    terrain = island.tiles[name].terrain
    if terrain not in rules.buildings[building].terrains:
        return refusals.WrongTerrain(hex=name, terrain=terrain, building=building)
    return None


def unbuildable(island: Island, seat: Seat, order: Build, rules: ThuleRules) -> ThuleRefusal | None:
    """Return why a seat cannot build this now."""
    if refusal := unsuitable(island, order.hex, order.building, rules):
        return refusal
    tile, needs = island.tiles[order.hex], rules.buildings[order.building].replaces
    if tile.owner != seat:
        return refusals.NotYourHex(hex=order.hex)
    if tile.building and tile.building is not needs:
        return refusals.AlreadyBuilt(hex=order.hex, building=tile.building)
    if needs and not tile.building:
        return refusals.NothingToUpgrade(hex=order.hex, building=order.building, needs=needs)
    return None


def possible_buildings(island: Island, seat: Seat, rules: ThuleRules) -> list[Build]:
    orders = (Build(building=each, hex=name) for each in Building for name in island.empire(seat))
    return [order for order in orders if not unbuildable(island, seat, order, rules)]
