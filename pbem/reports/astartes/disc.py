"""Gives each world a place on the galactic disc: the first Segmentum in the middle."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import atan2, cos, hypot, pi, sin, tau
from zlib import crc32

Pixel = tuple[int, int]

# Of the disc's radius.
CORE = 0.42
# Between neighbouring places, in pixels. It closes up only when a Segmentum is full.
_PITCHES = (38, 30, 24, 20, 16, 12, 9, 6, 4, 3)


@dataclass(frozen=True)
class Disc:
    """An ellipse around (0, 0). Its outer sectors go anticlockwise from the north."""

    across: int
    down: int
    sectors: int

    def at(self, sector: float, reach: float) -> Pixel:
        """Return a point on the line through the middle of an outer sector, numbered from 1."""
        angle = pi / 2 + tau * (sector - 1) / self.sectors
        return round(self.across * reach * cos(angle)), round(-self.down * reach * sin(angle))

    def scatter(self, names: Sequence[Sequence[str]]) -> tuple[int, dict[str, Pixel]]:
        """Place each Segmentum's worlds, and return the spacing used with each world's point.

        A point comes from a hash of the name, so worlds seldom move between turns.
        """
        for pitch in _PITCHES:
            free = self._places(pitch)
            if all(len(group) <= len(places) for group, places in zip(names, free, strict=True)):
                break
        placed = {}
        for group, places in zip(names, free, strict=True):
            # The worlds that draw the lowest numbers choose first, so few move for a new one.
            for draw, name in sorted((crc32(name.encode()), name) for name in group)[: len(places)]:
                spot = draw % len(places)
                while places[spot] is None:
                    spot = (spot + 1) % len(places)
                placed[name], places[spot] = places[spot] or (0, 0), None
        return pitch, placed

    def _places(self, pitch: int) -> list[list[Pixel | None]]:
        places: list[list[Pixel | None]] = [[] for _ in range(self.sectors + 1)]
        rise, edge = round(pitch * 0.87), pitch * 0.45
        for row in range(-self.down // rise, self.down // rise + 1):
            for column in range(-self.across // pitch, self.across // pitch + 1):
                x, y = column * pitch + row % 2 * pitch // 2, row * rise
                touched = {
                    self._segmentum(x + right, y + below)
                    for right, below in ((edge, 0), (-edge, 0), (0, edge), (0, -edge))
                }
                # The core's name is written across its middle.
                clear = abs(x) > 48 + edge or abs(y) > 10 + edge
                if clear and len(touched) == 1 and (only := touched.pop()) is not None:
                    places[only].append((x, y))
        return places

    def _segmentum(self, x: float, y: float) -> int | None:
        reach = hypot(x / self.across, y / self.down)
        if reach > 1:
            return None
        if reach < CORE or not self.sectors:
            return 0
        turn = (atan2(-y / self.down, x / self.across) - pi / 2) / tau
        return round(turn * self.sectors) % self.sectors + 1
