"""Builds the master's own commands for this game."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.astartes.creation import bonus, terrain
from pbem.orders.astartes.slots import amount
from pbem.orders.builders.common import player
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear, always
from pbem.orders.reading import BLANK


def _transfer(frame: Frame) -> list[Command]:
    giver, taker = frame.all("transfer")
    money, chapters = amount(frame, "money") or 0, amount(frame, "chapters") or 0
    if not (money or chapters):
        raise Unclear(problems.MissingAmount())
    return [
        orders.TakeResources(seat=giver, money=money, chapters=chapters),
        orders.AddResources(seat=taker, money=money, chapters=chapters),
    ]


def _adjust(frame: Frame) -> Command | list[Command]:
    if frame.has("transfer"):
        return _transfer(frame)
    kind = (
        orders.TakeResources if frame.has("DEDUCT") or frame.has("MINUS") else orders.AddResources
    )
    seat, money, chapters = player(frame, "seat"), amount(frame, "money"), amount(frame, "chapters")
    if (number := frame.get("number")) is not None and seat is not BLANK:
        either = [kind(seat=seat, money=number), kind(seat=seat, chapters=number)]
        raise Unclear(problems.UnclearAmount(), either)
    if money is None and chapters is None:
        raise Unclear(problems.MissingAmount())
    if frame.has("MINUS") and frame.has("PLUS"):
        raise Unclear(problems.UnclearAmount())
    return frame.make(kind, seat=seat, money=money or 0, chapters=chapters or 0)


def _set_owner(frame: Frame) -> Command:
    recalled = None if frame.has("planet") else frame.recall("PLANET")
    if not (recalled or frame.has("planet")):
        raise Misfit
    planet = str(recalled.value) if recalled else frame.get("planet")
    return orders.SetPlanetOwner(planet=planet, seat=frame.get("owner") or frame.get("seat"))


def _create_planet(frame: Frame) -> list[Command]:
    planet = frame.make(
        orders.CreatePlanet,
        name=frame.new_name("name") or BLANK,
        segmentum=frame.get("sector", BLANK),
        terrain=terrain(frame),
        chapters=bonus(frame, "chapter_bonus") or 0,
        money=bonus(frame, "money_bonus") or 0,
        defences=amount(frame, "walls") or 0,
        natives=frame.get("natives"),
    )
    if seat := frame.get("seat"):
        return [planet, orders.SetPlanetOwner(planet=planet.name, seat=seat)]
    return [planet]


def _move_artefact(frame: Frame) -> Command:
    kind = orders.RemoveArtefact if frame.has("DEDUCT") else orders.GrantArtefact
    return frame.make(kind, seat=player(frame, "seat"), artefact=frame.get("artefact"))


BUILDERS: dict[str, Builder] = {
    "adjust": _adjust,
    "terse_adjust": _adjust,
    "set_owner": _set_owner,
    "create_planet": _create_planet,
    "move_artefact": _move_artefact,
    "terse_artefact": _move_artefact,
    "heresy": always(orders.StartHeresy),
}
