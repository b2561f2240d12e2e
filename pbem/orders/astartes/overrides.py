"""Builds the master's own commands for this game."""

from pbem.games.astartes import orders
from pbem.games.contract import Command, Seat
from pbem.orders.astartes.creation import bonus, terrain
from pbem.orders.astartes.roles import one_of
from pbem.orders.forms import Builder, Doubt, Form, Misfit, always
from pbem.orders.problems import Incomplete
from pbem.orders.reading import Situation


def _seat(form: Form) -> Seat:
    seats: list[Seat] = form.all("party") + form.all("PLAYER")
    if len(seats) != 1:
        raise Misfit
    return seats[0]


def _adjust(form: Form, _: Situation) -> Command:
    money, chapters = one_of(form, "money"), one_of(form, "chapters")
    if money is None and chapters is None:
        raise Misfit
    kind = orders.AddResources if form.has("GRANT") else orders.TakeResources
    return kind(seat=_seat(form), money=money or 0, chapters=chapters or 0)


def _set_owner(form: Form, _: Situation) -> Command:
    return orders.SetPlanetOwner(
        planet=form.get("PLANET"), seat=form.get("PLAYER", form.get("party"))
    )


def _create_planet(form: Form, situation: Situation) -> Command:
    planet = orders.CreatePlanet(
        name=form.get("NAME"),
        segmentum=form.get("sector", situation.view.segmenta[0]),
        terrain=terrain(form),
        chapters=bonus(form, "chapter_bonus") or 0,
        money=bonus(form, "money_bonus") or 0,
        defences=form.get("walls", 0),
        natives=form.get("natives"),
    )
    if not form.has("sector"):
        raise Doubt(Incomplete(), examples=[planet])
    return planet


def _move_artefact(form: Form, _: Situation) -> Command:
    kind = orders.GrantArtefact if form.has("GRANT") else orders.RemoveArtefact
    return kind(seat=_seat(form), artefact=form.get("artefact"))


BUILDERS: dict[str, Builder] = {
    "adjust": _adjust,
    "set_owner": _set_owner,
    "create_planet": _create_planet,
    "move_artefact": _move_artefact,
    "heresy": always(orders.StartHeresy),
}
