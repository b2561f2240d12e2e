"""The slots that many orders share: a planet, and an amount of chapters or money."""

from typing import Any

from pbem.games.astartes import orders
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Seat
from pbem.orders import problems
from pbem.orders.reader.frames import Frame
from pbem.orders.reading import BLANK


def planets_of(seat: Seat, frame: Frame) -> list[str]:
    view: AstartesView = frame.situation.view
    return [planet.name for planet in view.planets_of(seat)]


def named_planet(frame: Frame, slot: str) -> Any:
    """The planet that a slot names, by its name or as the writer's home."""
    if name := frame.get(slot):
        return name
    at_home = any(token.kind == "HOME" for fill in frame.fills(slot) for token in fill.tokens)
    return home_of(frame) if at_home else None


def home_of(frame: Frame) -> Any:
    player = frame.situation.view.players.get(frame.situation.writer)
    return player.homeworld if player else None


def planet_of_player(frame: Frame, seat: Seat) -> Any:
    """The one planet of his that the writer can mean: his only one, or the only one explored."""
    planets, own = planets_of(seat, frame), frame.situation.view.own
    if planets[1:] and own:
        planets = [name for name in planets if name in own.legion.explored]
    frame.infer()
    return planets[0] if len(planets) == 1 else BLANK


def foreign_planet(frame: Frame, slot: str = "planet") -> Any:
    """The planet that an order is aimed at: named, known by its owner, or named just before."""
    planet, owner = named_planet(frame, slot), frame.get("owner")
    if planet and owner and planet not in planets_of(owner, frame):
        frame.doubt(problems.Leftover(words=owner))
    if planet or owner:
        return planet or planet_of_player(frame, owner)
    recalled = frame.recall("FOREIGN_PLANET", "PLAYER", but=frame.situation.writer)
    if recalled and recalled.kind == "PLAYER":
        return planet_of_player(frame, str(recalled.value))
    return recalled.value if recalled else BLANK


def own_planet(frame: Frame) -> Any:
    """The writer's planet that an order is for: named, named just before, or his only one."""
    if planet := named_planet(frame, "planet"):
        return planet
    if recalled := frame.recall("OWN_PLANET"):
        return recalled.value
    planets = planets_of(frame.situation.writer, frame)
    if len(planets) != 1 or (frame.unknown and not frame.clause.has_pronoun):
        return BLANK
    frame.infer()
    return planets[0]


def amount(frame: Frame, slot: str) -> int | None:
    """A slot's number. One that is filled and has none said "a" or "another"."""
    numbers = [value for value in frame.all(slot) if isinstance(value, int)]
    return numbers[-1] if numbers else 1 if frame.fills(slot) else None


def chapters(frame: Frame) -> Any:
    """How many chapters an order takes. "All" is what this mail's earlier orders leave him."""
    own = frame.situation.view.own
    if (count := amount(frame, "troops")) is not None:
        return count
    if not (frame.has("everything") and own):
        return BLANK
    frame.doubt(problems.WorkedOut())
    held = {each.planet: each.garrison for each in own.budget.holdings}
    held |= {c.planet: c.chapters for c in frame.earlier if isinstance(c, orders.Garrison)}
    if frame.clause.order and frame.clause.order.name == "garrison":
        total, held = own.legion.chapters, {}
    else:
        total = own.budget.available.chapters + own.budget.garrisoned
    sent = (c.chapters for c in frame.earlier if isinstance(c, orders.Invade | orders.Reinforce))
    return max(total - sum(held.values()) - sum(sent), 0) or BLANK


def share(frame: Frame, slot: str, allies: tuple[Seat, ...] = ()) -> Seat | None:
    """Who keeps the planet or takes the first losses: a player, the writer, or his one ally."""
    seat: Seat | None = frame.get(slot)
    if seat == "ally":
        return allies[0] if len(allies) == 1 else BLANK
    return frame.situation.writer if seat == "me" else seat


def allow_in_prose(frame: Frame) -> None:
    """Mark an order whose words stories and letters also use, so that they are not held for it.

    Prose is held only for an order that is stated, and this one is so only on a line of its own.
    """
    if not frame.is_a_line:
        frame.infer()


def is_own(frame: Frame, planet: str) -> bool:
    return planet in planets_of(frame.situation.writer, frame)
