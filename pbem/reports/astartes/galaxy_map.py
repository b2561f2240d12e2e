"""Lays the galaxy out for `map.svg.j2`: the disc, and under it each Segmentum's worlds."""

from collections import Counter
from dataclasses import dataclass

from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Planet
from pbem.games.astartes.view import AstartesView
from pbem.games.astartes.viewing import player_numbers
from pbem.reports.astartes.disc import CORE, Disc, Pixel
from pbem.reports.emblems import Emblem, emblems_of

WIDTH = 720
# With more, only the disc is drawn, and larger: the mail's list has the names.
MOST_NAMED = 130


@dataclass(frozen=True)
class MapWorld:
    planet: Planet
    emblem: Emblem | None
    place: Pixel


@dataclass(frozen=True)
class MapSegmentum:
    name: str
    worlds: list[MapWorld]


@dataclass(frozen=True)
class GalaxyMap:
    view: AstartesView
    width: int
    disc: Disc
    core: float
    pitch: int
    named: bool
    segmenta: list[MapSegmentum]
    # Each with how many worlds it holds.
    legions: list[tuple[Emblem, int]]


def lay_out(view: AstartesView, rules: AstartesRules) -> GalaxyMap:
    emblems = emblems_of(player_numbers(view))
    named = len(view.planets) <= MOST_NAMED
    disc = Disc(across=316, down=140 if named else 380, sectors=len(view.segmenta) - 1)
    groups = [view.planets_in(name) for name in view.segmenta]
    pitch, places = disc.scatter([[planet.name for planet in group] for group in groups])
    held = Counter(planet.owner for planet in view.planets.values())

    def world(planet: Planet) -> MapWorld:
        return MapWorld(planet, emblems.get(planet.owner or ""), places.get(planet.name, (0, 0)))

    return GalaxyMap(
        view=view,
        width=WIDTH,
        disc=disc,
        core=CORE,
        pitch=pitch,
        named=named,
        segmenta=[
            MapSegmentum(name, [world(planet) for planet in group])
            for name, group in zip(view.segmenta, groups, strict=True)
        ],
        legions=[(emblem, held[seat]) for seat, emblem in emblems.items() if held[seat]],
    )
