"""Renaming a planet. It takes effect between turns, when no pending order holds the old name."""

from collections import Counter
from collections.abc import Mapping
from typing import TypeVar

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import check_own
from pbem.games.astartes.galaxy import Galaxy
from pbem.games.astartes.names import check_planet_name
from pbem.games.astartes.orders import Rename
from pbem.games.astartes.position import Position
from pbem.games.astartes.spelling import fold
from pbem.games.astartes.state import AstartesState, Legion, Planet
from pbem.games.contract import Event, Order, Refusal, Seat, Step
from pbem.games.values import replace

T = TypeVar("T")
AnyOrder = TypeVar("AnyOrder", bound=Order)


def rename(
    state: AstartesState, position: Position, order: Rename
) -> Step[AstartesState] | Refusal:
    if refusal := check_own(order.planet, position):
        return refusal
    planet = state.planets[order.planet]
    if planet.sacred:
        return refusals.SacredName(planet=planet.name)
    others = [each for each in position.legion.orders.renames if each.planet != planet.name]
    taken = _taken(planet, position.galaxy) | {fold(each.name) for each in others}
    if order.name == planet.name:
        return refusals.UnusableName(why="taken")
    return check_planet_name(order.name, taken, position.rules) or Step(
        state.with_orders(position.seat, renames=(*others, order))
    )


def _taken(planet: Planet, galaxy: Galaxy) -> frozenset[str]:
    """Return the names that a planet cannot take: those of any other, and the legions'."""
    legions = (name for seat, each in galaxy.players.items() for name in (seat, each.legion))
    return galaxy.names.union(fold(name) for name in legions if name) - planet.folded_names


def rename_all(state: AstartesState, ordered: Mapping[Seat, Legion]) -> Step[AstartesState]:
    """Give the names that the legions had `ordered`. One that two legions want goes to neither."""
    wishes = [(s, order) for s in sorted(state.legions) for order in ordered[s].orders.renames]
    wanted = Counter(fold(o.name) for seat, o in wishes if state.planets[o.planet].owner == seat)
    planets, galaxy = state.planets, Galaxy(state)
    news: list[Event] = []
    for seat, order in wishes:
        planet, name = planets[order.planet], fold(order.name)
        if planet.owner != seat:
            news.append(events.NotRenamed(to=(seat,), seat=seat, order=order, why="lost"))
        elif wanted[name] > 1 or name in _taken(planet, galaxy):
            news.append(events.NotRenamed(to=(seat,), seat=seat, order=order, why="taken"))
        else:
            state = _renamed(state, planet, order.name)
            news.append(events.WorldRenamed(seat=seat, before=planet.name, after=order.name))
    return Step(state, news)


def _renamed(state: AstartesState, planet: Planet, new: str) -> AstartesState:
    old = planet.name
    former = tuple(each for each in (*planet.former_names, old) if fold(each) != fold(new))
    state = replace(state, planets=_rekeyed(state.planets, old, new))
    state = state.with_planet(replace(planet, name=new, former_names=former))
    for seat, player in state.players.items():
        if player.homeworld == old:
            state = state.with_player(seat, homeworld=new)
    for seat, legion in state.legions.items():
        past = legion.last_orders
        state = state.with_legion(
            seat,
            explored=_rekeyed(legion.explored, old, new),
            garrisons=_rekeyed(legion.garrisons, old, new),
            standing=tuple(replace(e, order=_aimed(e.order, old, new)) for e in legion.standing),
            last_orders=past
            and replace(past, orders=tuple(_aimed(each, old, new) for each in past.orders)),
        )
    return state


def _rekeyed(by_planet: dict[str, T], old: str, new: str) -> dict[str, T]:
    return {new if name == old else name: value for name, value in by_planet.items()}


def _aimed(order: AnyOrder, old: str, new: str) -> AnyOrder:
    return replace(order, planet=new) if getattr(order, "planet", None) == old else order
