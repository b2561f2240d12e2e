"""The public map: looking it up, rolling new worlds, and handing one over."""

from collections import Counter, defaultdict
from collections.abc import Callable, Container
from dataclasses import dataclass
from functools import cached_property
from itertools import count

from pbem.games.astartes.rules import AstartesRules, HouseWorld
from pbem.games.astartes.spelling import fold
from pbem.games.astartes.state import AstartesState, Legion, Planet
from pbem.games.astartes.talents import Talents
from pbem.games.contract import Seat
from pbem.games.values import replace

COLUMNS = ("terrain", "chapters", "money", "natives", "special")


class Galaxy:
    """The public part of the state, with indexes for looking planets up."""

    def __init__(self, state: AstartesState) -> None:
        self.planets = state.planets
        self.players = state.players
        self.heresy = state.heresy

    def playing(self, seat: Seat) -> bool:
        return seat in self.players and self.players[seat].status == "playing"

    def owned_by(self, seat: Seat) -> list[Planet]:
        """List a seat's planets: the homeworld first, then from the longest held."""
        return self._by_owner.get(seat, [])

    @cached_property
    def _by_owner(self) -> dict[Seat, list[Planet]]:
        owned = defaultdict(list)
        for planet in self.planets.values():
            if planet.owner is not None:
                owned[planet.owner].append(planet)
        for planets in owned.values():
            planets.sort(key=lambda each: (each.home_of != each.owner, each.since, each.name))
        return owned

    @cached_property
    def by_worth(self) -> list[Planet]:
        """The planets, richest first. The sacred ones come last until the Heresy, then first."""
        return sorted(
            (each for each in self.planets.values() if not each.destroyed),
            key=lambda each: (each.sacred != self.heresy, -each.chapters - each.money, each.name),
        )

    @cached_property
    def known(self) -> Counter[str]:
        return Counter(planet.segmentum for planet in self.planets.values())

    @cached_property
    def names(self) -> frozenset[str]:
        """Every planet name in use, folded: former ones too, and homeworlds not yet on the map."""
        chosen = (player.homeworld for player in self.players.values() if player.homeworld)
        former = (name for planet in self.planets.values() for name in planet.former_names)
        return frozenset(map(fold, [*self.planets, *chosen, *former]))


@dataclass(frozen=True)
class Survey:
    """A world as its Segmentum's table gives it."""

    planet: Planet
    befriended: str | None


def survey(
    name: str,
    segmentum: str,
    dice: tuple[int, ...],
    rules: AstartesRules,
    befriends: Callable[[str], bool] = lambda natives: False,
) -> Survey:
    table = rules.segmenta[segmentum]
    terrain, chapters, money, natives, special = (
        getattr(table, column)[die - 1] for column, die in zip(COLUMNS, dice, strict=True)
    )
    befriended = natives if befriends(natives) else None
    if befriended:
        natives = rules.skills.diplomats.become
    troops = rules.natives[natives].troops if natives else 0
    planet = Planet(
        name=name,
        segmentum=segmentum,
        terrain=terrain,
        chapters=chapters,
        money=money,
        natives=natives or None,
        troops=troops,
        built_defences=rules.galaxy.native_defences if troops and special == "defence" else 0,
        ruins=special == "ruins",
    )
    return Survey(planet, befriended)


def house_world(name: str, segmentum: str, world: HouseWorld, rules: AstartesRules) -> Planet:
    return Planet(
        name=name,
        segmentum=segmentum,
        terrain=world.terrain,
        chapters=world.chapters,
        money=world.money,
        built_defences=world.defences,
        natives=world.natives,
        troops=rules.natives[world.natives].troops,
        ruins=world.ruins,
    )


def sacred_worlds(rules: AstartesRules) -> dict[str, Planet]:
    return {
        name: replace(house_world(name, world.segmentum, world, rules), sacred=True)
        for name, world in sorted(rules.sacred_worlds.items())
    }


def fresh_name(segmentum: str, taken: Container[str], rules: AstartesRules) -> str:
    """Make up a name for a new world, avoiding the folded names in `taken`."""
    stock = rules.segmenta[segmentum].names
    names = (name if lap == 1 else f"{name} {lap}" for lap in count(1) for name in stock)
    return next(name for name in names if fold(name) not in taken)


def held_by(planet: Planet, seat: Seat, legion: Legion, turn: int, rules: AstartesRules) -> Planet:
    walls = Talents(legion, rules).own_defences
    return replace(planet, owner=seat, since=turn, siege_defences=walls, natives=None, troops=0)


def vacated(planet: Planet) -> Planet:
    """Return the planet without its owner. Built Defensas stay, and so do friendly natives."""
    natives = None if planet.troops else planet.natives
    return replace(planet, owner=None, since=0, siege_defences=0, natives=natives, troops=0)
