"""Traces the outline of a group of flat-topped hexes, for a frontier or the coast."""

from collections.abc import Collection, Iterator
from math import hypot
from zlib import crc32

# Across in half radii, and down in half heights: every centre and corner is a whole number.
Cell = tuple[int, int]
Point = tuple[float, float]

_CORNERS = ((-1, -1), (1, -1), (2, 0), (1, 1), (-1, 1), (-2, 0))


def loops(centres: Collection[Cell]) -> Iterator[list[Cell]]:
    """Yield each closed outline as its corners, going round with the hexes on the right."""
    edges = {
        ((x + start[0], y + start[1]), (x + end[0], y + end[1]))
        for x, y in centres
        for start, end in zip(_CORNERS, _CORNERS[1:] + _CORNERS[:1], strict=True)
    }
    following = {start: end for start, end in edges if (end, start) not in edges}
    while following:
        corner, loop = min(following), []
        while corner in following:
            loop.append(corner)
            corner = following.pop(corner)
        yield loop


def inset(loop: list[Point], depth: float) -> list[Point]:
    """Move an outline towards its hexes, or with a negative depth away from them."""
    moved = []
    for index, (x, y) in enumerate(loop):
        (x0, y0), (x1, y1) = loop[index - 1], loop[(index + 1) % len(loop)]
        # Every corner is of 120 degrees, whose sine this is.
        reach = depth / 0.866 / hypot(x1 - x0, y1 - y0)
        moved.append((x - (y1 - y0) * reach, y + (x1 - x0) * reach))
    return moved


def straight(loop: list[Point]) -> str:
    return "M" + "L".join(f"{x:.0f} {y:.0f}" for x, y in loop) + "Z"


def weathered(loop: list[Point], depth: float) -> str:
    """Draw a shore around an outline as an SVG path, with the same capes and coves every time."""
    near, far = inset(loop, -0.7 * depth), inset(loop, -1.9 * depth)
    shore = []
    for index in range(len(loop)):
        for along in (0.0, 0.34, 0.67):
            out = crc32(f"{index * 7919} {along}".encode()) % 100 / 100
            inner = _between(near[index - 1], near[index], along)
            shore.append(_between(inner, _between(far[index - 1], far[index], along), out))
    middles = [_between(shore[i], shore[(i + 1) % len(shore)], 0.5) for i in range(len(shore))]
    curves = (
        f"Q{bend[0]:.0f} {bend[1]:.0f} {end[0]:.0f} {end[1]:.0f}"
        for bend, end in zip(shore, middles, strict=True)
    )
    return f"M{middles[-1][0]:.0f} {middles[-1][1]:.0f}{''.join(curves)}Z"


def _between(one: Point, other: Point, share: float) -> Point:
    return one[0] + (other[0] - one[0]) * share, one[1] + (other[1] - one[1]) * share
