"""The shape of `rules/thule/*.toml`."""

from pbem.games.contract import Rules
from pbem.games.thule.terms import Building, Card, Terrain
from pbem.games.values import Value


class Epithet(Value):
    # With its article: "el Matador".
    name: str
    effect: str
    needs_place: bool = False


class Army(Value):
    name: str
    aliases: tuple[str, ...] = ()
    epithets: tuple[Epithet, ...]


class CardRules(Value):
    name: str
    effect: str


class TerrainRules(Value):
    name: str


class BuildingRules(Value):
    name: str


class ThuleRules(Rules):
    events: dict[Card, CardRules]
    terrains: dict[Terrain, TerrainRules]
    buildings: dict[Building, BuildingRules]
    armies: dict[str, Army]
