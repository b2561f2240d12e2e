"""Lays the island out for `map.svg.j2`: where each hex, frontier and shore goes."""

from collections.abc import Iterable
from dataclasses import dataclass

from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.terms import Awaiting
from pbem.games.thule.view import HexView, ThuleView
from pbem.reports.emblems import Emblem, emblems_of
from pbem.reports.thule.outlines import Cell, Point, inset, loops, straight, weathered

WIDTH = 800
_SEA = 42
_LARGEST_RADIUS = 70
# The top corners of the sea hold the title and the compass: how wide and how deep each is.
_TITLE, _COMPASS = (176, 90), (100, 116)


@dataclass(frozen=True)
class MapHex:
    hex: HexView
    x: int
    y: int
    emblem: Emblem | None


@dataclass(frozen=True)
class MapEmpire:
    emblem: Emblem
    hexes: int
    frontier: str


@dataclass(frozen=True)
class IslandMap:
    view: ThuleView
    rules: ThuleRules
    width: int
    # Of the sea. The legend goes below.
    height: int
    radius: int
    half_height: int
    shore: str
    spots: list[MapHex]
    empires: list[MapEmpire]
    # The symbols that the legend explains, after the terrains and buildings.
    marks: list[str]
    places: list[HexView]


class _Grid:
    """Puts every centre on a whole pixel, so that equal hexes compress to almost nothing."""

    def __init__(self, hexes: Iterable[HexView]) -> None:
        cells = [_cell(each) for each in hexes]
        across, down = zip(*cells, strict=True)
        self.left, self.top = min(across) - 2, min(down) - 1
        columns, rows = max(across) + 2 - self.left, max(down) + 1 - self.top
        self.step = min((WIDTH - 2 * _SEA) // columns, _LARGEST_RADIUS // 2)
        self.half_height = round(self.step * 3**0.5)
        self.margin = (WIDTH - columns * self.step) // 2
        self.headroom = _SEA + 8
        self.headroom += max(self._intrusion(*self.at(cell)) for cell in cells)
        self.height = self.headroom + rows * self.half_height + _SEA + 8

    def _intrusion(self, x: int, y: int) -> int:
        """Return how far a hex and its beach overlap the title or the compass."""
        reach, top = 2 * self.step, y - self.half_height - self.step * 2 // 3
        corners = ((x - reach, *_TITLE), (WIDTH - x - reach, *_COMPASS))
        return max([0, *(deep - top for gap, wide, deep in corners if gap < wide)])

    def at(self, cell: Cell) -> tuple[int, int]:
        x, y = cell[0] - self.left, cell[1] - self.top
        return self.margin + x * self.step, self.headroom + y * self.half_height

    def around(self, hexes: Iterable[HexView]) -> list[list[Point]]:
        return [list(map(self.at, loop)) for loop in loops([_cell(each) for each in hexes])]


def lay_out(view: ThuleView, rules: ThuleRules) -> IslandMap:
    hexes = view.hexes.values()
    grid = _Grid(hexes)
    emblems = emblems_of(view.player_numbers)

    def empire(emblem: Emblem) -> MapEmpire:
        own = [each for each in hexes if each.owner == emblem.seat]
        frontier = (straight(inset(loop, grid.step * 0.17)) for loop in grid.around(own))
        return MapEmpire(emblem, len(own), "".join(frontier))

    return IslandMap(
        view=view,
        rules=rules,
        width=WIDTH,
        height=grid.height,
        radius=2 * grid.step,
        half_height=grid.half_height,
        shore="".join(weathered(loop, grid.step * 0.36) for loop in grid.around(hexes)),
        spots=[
            MapHex(each, *grid.at(_cell(each)), emblems.get(each.owner or "")) for each in hexes
        ],
        empires=[empire(emblem) for seat, emblem in emblems.items() if seat in view.players],
        places=[each for each in hexes if each.place],
        marks=[
            "ruins",
            "landing" if view.wait is Awaiting.ARMIES else "capital",
            *(["changed"] if any(each.changed for each in hexes) else []),
        ],
    )


def _cell(tile: HexView) -> Cell:
    return 3 * tile.column, tile.y
