"""The steps that every action has, and the checks that several share."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Generic

from pbem.games.astartes import refusals
from pbem.games.astartes.orders import Colonise, Scout
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.throws import Throw
from pbem.games.astartes.working_copy import A, FundedAction, Turn
from pbem.games.contract import Refusal, Seat

# Past this, only a natural 1 fails.
MOST_BOOST = 5
MOST_CHAPTERS = 999


@dataclass(frozen=True, kw_only=True)
class ActionRule(Generic[A]):
    check: Callable[[A, Position], Refusal | None]
    # The other steps take an order that passed the check.
    # Asked only when the order is given: if it stops being true, the action still goes ahead.
    check_when_given: Callable[[A, Position], Refusal | None] = lambda order, position: None
    cost: Callable[[A, Position], Resources]
    # Every legion's actions of this kind.
    resolve: Callable[[Turn, Sequence[FundedAction[A]]], None]
    throw: Callable[[A, Position], Throw] | None = None
    # Smaller versions, the largest first, for a player who cannot pay.
    smaller_versions: Callable[[A], Iterable[A]] = lambda order: ()


def check_range(what: refusals.Quantity, amount: int, least: int, most: int) -> Refusal | None:
    if least <= amount <= most:
        return None
    return refusals.OutOfRange(what=what, least=least, most=most)


def check_on_the_map(name: str, position: Position) -> Refusal | None:
    planet = position.galaxy.planets.get(name)
    if planet is None:
        return refusals.NoSuchName(what="planet", name=name)
    return refusals.PlanetGone(planet=name) if planet.destroyed else None


def check_explored(name: str, position: Position) -> Refusal | None:
    if refusal := check_on_the_map(name, position):
        return refusal
    if name in position.legion.explored:
        return None
    if position.will_learn(name):
        return refusals.LocationOnItsWay(planet=name)
    return refusals.NotExplored(planet=name, instead=(Scout(planet=name),))


def check_own(name: str, position: Position) -> Refusal | None:
    if refusal := check_on_the_map(name, position):
        return refusal
    mine = position.galaxy.planets[name].owner == position.seat
    return None if mine else refusals.NotYours(planet=name)


def check_enemy(name: str, position: Position) -> Refusal | None:
    """Check that a hostile action may target this planet."""
    if refusal := check_explored(name, position):
        return refusal
    planet = position.galaxy.planets[name]
    if planet.owner == position.seat:
        return refusals.OwnPlanet(planet=name)
    if planet.sacred and not position.galaxy.heresy:
        return refusals.BeforeHeresy(planet=name)
    if planet.empty:
        return refusals.Unoccupied(planet=name, instead=(Colonise(planet=name),))
    return None


def check_playing(seat: Seat, position: Position) -> Refusal | None:
    return None if position.galaxy.playing(seat) else refusals.NoLegion(seat=seat)


def check_in_battle(side: Sequence[Seat | None], *named: Seat | None) -> Refusal | None:
    """Check that the seats named to keep the planet or bear the losses are in the battle."""
    outsiders = [seat for seat in named if seat is not None and seat not in side]
    return refusals.NotInTheBattle(seat=outsiders[0]) if outsiders else None
