"""The island: its hexes, where they lie, and who holds them."""

from collections.abc import Collection, Iterable, Sequence
from functools import lru_cache
from math import atan2
from string import ascii_uppercase
from typing import Annotated, Self

from pbem.games.contract import Seat
from pbem.games.thule.terms import Building, Hex, Terrain
from pbem.games.values import UNSTORED_IF_EMPTY, Value, replace

# To the six hexes around, in columns and half hexes.
_AROUND = ((0, -2), (1, -1), (1, 1), (0, 2), (-1, 1), (-1, -1))


def hex_name(column: int, row: int) -> Hex:
    return f"{ascii_uppercase[column]}{row + 1}"


def in_map_order(hexes: Iterable[Hex]) -> tuple[Hex, ...]:
    return tuple(sorted(hexes, key=lambda name: (name[0], int(name[1:]))))


def sea_among(land: Collection[Hex]) -> list[Hex]:
    """Return the hexes of sea in an island's columns, down to the row below its lowest land."""
    columns = 1 + max(ascii_uppercase.index(name[0]) for name in land)
    rows = min(1 + max(int(name[1:]) for name in land), len(ascii_uppercase))
    every = (hex_name(column, row) for column in range(columns) for row in range(rows))
    return [name for name in every if name not in land]


def centred(lengths: Sequence[int]) -> tuple[int, ...]:
    """Return where each column starts, so that it is centred and interlocks with the one before."""
    tops: list[int] = []
    for length in lengths:
        top = max(lengths) - length
        tops.append(top + 1 if tops and (top - tops[-1]) % 2 == 0 else top)
    return tuple(tops)


def _position(tops: tuple[int, ...], name: Hex) -> tuple[int, int]:
    column = ascii_uppercase.index(name[0])
    return column, tops[column] + 2 * (int(name[1:]) - 1)


@lru_cache(maxsize=4096)
def _around(tops: tuple[int, ...], name: Hex) -> tuple[Hex, ...]:
    column, y = _position(tops, name)
    return tuple(
        hex_name(column + right, (y + down - tops[column + right]) // 2)
        for right, down in _AROUND
        if 0 <= column + right < len(tops)
    )


class Tile(Value):
    terrain: Terrain
    owner: Seat | None = None
    building: Building | None = None
    # The last turn in which its owner or building changed.
    changed: int | None = None
    # The name that the master has given it.
    place: Annotated[str, UNSTORED_IF_EMPTY] = ""


class Island(Value):
    # How many half hexes down each column starts.
    tops: tuple[int, ...]
    tiles: dict[Hex, Tile]
    landings: tuple[Hex, ...]
    ruins: Hex

    def position(self, name: Hex) -> tuple[int, int]:
        return _position(self.tops, name)

    def neighbours(self, name: Hex) -> list[Hex]:
        return [other for other in _around(self.tops, name) if other in self.tiles]

    def distance(self, one: Hex, other: Hex) -> int:
        (column, y), (other_column, other_y) = self.position(one), self.position(other)
        across = abs(column - other_column)
        return across + max(0, (abs(y - other_y) - across) // 2)

    def is_coast(self, name: Hex) -> bool:
        return len(self.neighbours(name)) < len(_AROUND)

    def is_free(self, name: Hex) -> bool:
        return self.tiles[name].owner is None and name != self.ruins

    def clockwise(self, hexes: Iterable[Hex]) -> list[Hex]:
        """Sort hexes clockwise around the ruins, from the north."""
        middle_column, middle_y = self.position(self.ruins)

        def bearing(name: Hex) -> tuple[float, Hex]:
            column, y = self.position(name)
            return -atan2(column - middle_column, y - middle_y), name

        return sorted(hexes, key=bearing)

    def empire(self, seat: Seat) -> tuple[Hex, ...]:
        return in_map_order(name for name, tile in self.tiles.items() if tile.owner == seat)

    def built(self, seat: Seat, *buildings: Building) -> list[Hex]:
        return [name for name in self.empire(seat) if self.tiles[name].building in buildings]

    def size(self, seat: Seat) -> tuple[int, int, int]:
        """Return what empires are compared by: hexes, then cities, then castles."""
        held = [tile.building for tile in self.tiles.values() if tile.owner == seat]
        return len(held), held.count(Building.CITY), held.count(Building.CASTLE)

    def touches(self, name: Hex, seat: Seat) -> bool:
        return any(self.tiles[other].owner == seat for other in self.neighbours(name))

    def share_border(self, one: Seat, other: Seat) -> bool:
        return any(self.touches(name, other) for name in self.empire(one))

    def with_tile(self, name: Hex, **changes: object) -> Self:
        return replace(self, tiles=self.tiles | {name: replace(self.tiles[name], **changes)})


def of_columns(columns: Sequence[Sequence[Terrain | None]]) -> Island:
    """Lay out an island's land, with None for sea. It has no landing points or ruins yet."""
    tiles = {
        hex_name(column, row): Tile(terrain=terrain)
        for column, cells in enumerate(columns)
        for row, terrain in enumerate(cells)
        if terrain
    }
    return Island(tops=centred(list(map(len, columns))), tiles=tiles, landings=(), ruins="")
