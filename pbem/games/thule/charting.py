"""The master's own island, sent by mail before the draw, and the names of its places."""

from collections.abc import Sequence

from pbem.games.contract import Refusal
from pbem.games.thule import events, hex_checks, orders, refusals
from pbem.games.thule.island import Island, Tile, in_map_order, of_columns, sea_among
from pbem.games.thule.spelling import fold
from pbem.games.thule.terms import Awaiting, Hex, Terrain
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace

# One for each letter.
_MOST_COLUMNS = 26
_LONGEST_NAME = 40


def chart(campaign: Campaign, order: orders.ChartIsland) -> Refusal | None:
    """Replace the island, or with no columns move its landing points or its ruins."""
    state, columns = campaign.state, order.columns
    if state.wait is not Awaiting.ARMIES:
        return refusals.IslandIsDrawn()
    if max([len(columns), *map(len, columns)]) > _MOST_COLUMNS:
        return refusals.IslandTooLarge(most=_MOST_COLUMNS)
    island = of_columns(columns) if columns else state.island
    players = _players(campaign)
    if refusal := _check_size(campaign, island):
        return refusal
    named = (*order.landings, *filter(None, [order.ruins]), *(name for name, _ in order.places))
    if lost := [name for name in named if name not in island.tiles]:
        return refusals.NoSuchHex(hex=lost[0])
    ruins = order.ruins or island.ruins or _middle(island, order.landings)
    island = replace(island, ruins=ruins)
    landings = tuple(dict.fromkeys(order.landings)) or island.landings or _shores(island, players)
    if ruins in landings:
        return refusals.RuinsAreOffLimits(hex=ruins)
    if len(landings) < players:
        return refusals.TooFewLandings(landings=len(landings), needed=players)
    campaign.change(island=replace(island, landings=landings), own_island=True)
    for name, place in order.places:
        if refusal := _name(campaign, name, place):
            return refusal
    campaign.tell(
        events.IslandCharted(
            hexes=len(island.tiles),
            landings=landings,
            ruins=ruins,
            chose_landings=bool(columns and not order.landings),
            chose_ruins=bool(columns and not order.ruins),
        )
    )
    return None


def flood(campaign: Campaign, name: Hex) -> Refusal | None:
    """Turn a hex into sea, with any landing point that it has."""
    island = campaign.state.island
    if campaign.state.wait is not Awaiting.ARMIES:
        return refusals.IslandIsDrawn()
    if name in sea_among(island.tiles):
        return refusals.AlreadySo()
    if refusal := hex_checks.off_limits(island, name):
        return refusal
    tiles = {other: tile for other, tile in island.tiles.items() if other != name}
    landings = tuple(other for other in island.landings if other != name)
    if len(landings) < _players(campaign):
        return refusals.TooFewLandings(landings=len(landings), needed=_players(campaign))
    smaller = replace(island, tiles=tiles, landings=landings)
    if too_small := _check_size(campaign, smaller):
        return too_small
    campaign.change(island=smaller, own_island=True)
    campaign.tell(events.HexEdited(hex=name, before=island.tiles[name], after=None))
    return None


def raise_land(campaign: Campaign, name: Hex, terrain: Terrain) -> Refusal | None:
    """Turn a hex of sea into land."""
    island, tile = campaign.state.island, Tile(terrain=terrain)
    if campaign.state.wait is not Awaiting.ARMIES or name not in sea_among(island.tiles):
        return refusals.NoSuchHex(hex=name)
    campaign.change(island=replace(island, tiles=island.tiles | {name: tile}), own_island=True)
    campaign.tell(events.HexEdited(hex=name, before=None, after=tile))
    return None


def _players(campaign: Campaign) -> int:
    return max(len(campaign.state.players), campaign.rules.campaign.fewest_players)


def _check_size(campaign: Campaign, island: Island) -> Refusal | None:
    needed = _players(campaign) * (1 + max(campaign.rules.opening.hexes.values())) + 1
    hexes = len(island.tiles)
    return refusals.IslandTooSmall(hexes=hexes, needed=needed) if hexes < needed else None


def _middle(island: Island, landings: Sequence[Hex]) -> Hex:
    def remoteness(name: Hex) -> tuple[bool, int]:
        return name in landings, sum(island.distance(name, other) for other in island.tiles)

    return min(in_map_order(island.tiles), key=remoteness)


def _shores(island: Island, count: int) -> tuple[Hex, ...]:
    """Choose landing points on the coast, each as far as can be from those before it."""
    coast = [name for name in in_map_order(island.tiles) if island.is_coast(name)]
    chosen = [island.ruins]
    while len(chosen) <= count and (left := [name for name in coast if name not in chosen]):
        others = chosen[1:] or chosen
        chosen.append(max(left, key=lambda n: sorted(island.distance(n, o) for o in others)))
    return in_map_order(chosen[1:])


def name_hex(campaign: Campaign, order: orders.NameHex) -> Refusal | None:
    tile = campaign.state.island.tiles.get(order.hex)
    if tile is None:
        return refusals.NoSuchHex(hex=order.hex)
    if tile.place == order.place:
        return refusals.AlreadySo()
    if refusal := _name(campaign, order.hex, order.place):
        return refusal
    campaign.tell(events.HexNamed(hex=order.hex, place=order.place))
    return None


def _name(campaign: Campaign, name: Hex, place: str) -> Refusal | None:
    state = campaign.state
    if len(place) > _LONGEST_NAME:
        return refusals.BadName(longest=_LONGEST_NAME)
    others = [tile.place for other, tile in state.island.tiles.items() if other != name]
    if place and fold(place) in map(fold, (*others, *state.players, *state.island.tiles)):
        return refusals.PlaceNameTaken(place=place)
    campaign.change(island=state.island.with_tile(name, place=place))
    return None
