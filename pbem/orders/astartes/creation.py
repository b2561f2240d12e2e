"""Builds the orders that create a legion."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.common_forms import proper_name
from pbem.orders.forms import Builder, Doubt, Form, Misfit
from pbem.orders.lattice import QUOTED
from pbem.orders.reading import Situation
from pbem.orders.vocabulary import Fit

_ATTRIBUTES = ("exploration", "expansion", "extermination")


def bonus(form: Form, role: str) -> int | None:
    """One of a planet's two bonuses."""
    parts = form.parts(role) + form.parts("even_bonus")
    if len(parts) > 1:
        raise Misfit
    return parts[0].get("NUMBER") * (-1 if parts[0].has("MINUS") else 1) if parts else None


def terrain(form: Form) -> str | None:
    # Any word may be a terrain, so one that is only like a usual terrain is left as typed.
    if any(edge.fit is Fit.TYPO for edge in form.within("terrain")):
        raise Misfit
    name: str | None = form.get("terrain")
    return name


def _legion(form: Form, situation: Situation) -> Command:
    order = orders.NameLegion(name=form.get("NAME"))
    if form.has("WE_ARE") and order.name.islower():
        return _wished_legion(form, situation)
    return proper_name(form, order)


def _wished_legion(form: Form, situation: Situation) -> Command:
    """The same words may be small talk: "quiero ser el primero", "llevo las cervezas"."""
    player = situation.view.players.get(situation.writer)
    order = orders.NameLegion(name=form.get("NAME"))
    article = any(map(form.has, ("THE", "THE_PLURAL", "THE_FEMININE")))
    if situation.view.phase != "setup" or player is None:
        raise Misfit
    if order.name.islower() and (player.legion or not article):
        raise Misfit
    if form.has("BE") and form.has("THE_PLURAL") and order.name[0].isupper() and not player.legion:
        return order
    raise Doubt(problems.Ambiguous(), guesses=[order])


def _attributes(form: Form, _: Situation) -> Command:
    scores = {part.get("ATTRIBUTE"): part.get("NUMBER") for part in form.parts("score")}
    if len(scores) < len(form.parts("score")):
        raise Misfit
    order = orders.SetAttributes(**scores)
    # "Exploración 2" by itself may as well be two explorations.
    if len(scores) == 1 and not form.has("ATTRIBUTES") and not form.parts("score")[0].has("PLUS"):
        raise Doubt(problems.UnclearAmount(), guesses=[order])
    return order


def _attribute_row(form: Form, situation: Situation) -> Command:
    if scores := form.all("NUMBER"):
        return orders.SetAttributes(**dict(zip(_ATTRIBUTES, scores, strict=True)))
    usual = dict.fromkeys(_ATTRIBUTES, situation.rules.legion.attribute)
    raise Doubt(problems.Incomplete(), examples=[orders.SetAttributes(**usual)])


def _skills(form: Form, situation: Situation) -> Command:
    order = orders.ChooseSkills(skills=tuple(form.all("SKILL")))
    if situation.view.phase != "setup" and not form.has("SKILLS") and len(order.skills) == 1:
        raise Misfit
    return order


def _homeworld(form: Form, _: Situation) -> Command:
    order = orders.SetHomeworld(
        name=form.get("NAME"),
        terrain=terrain(form),
        segmentum=form.get("sector"),
        chapters=bonus(form, "chapter_bonus"),
        money=bonus(form, "money_bonus"),
    )
    edges = list(form.edges())
    if order == orders.SetHomeworld() or edges[-1].type == "AND":
        raise Misfit
    # With no commas, the whole description would pass for the name.
    quoted = any(edge.meant == QUOTED for edge in edges)
    if order.name and order.name.islower() and len(order.name.split()) > 3 and not quoted:
        if form.has("COLON"):
            raise Doubt(problems.UnsureName(typed=order.name), guesses=[order])
        raise Misfit
    described = order.segmentum or order.terrain
    return order if described else proper_name(form, order)


BUILDERS: dict[str, Builder] = {
    "legion": _legion,
    "wished_legion": _wished_legion,
    "attributes": _attributes,
    "attribute_row": _attribute_row,
    "skills": _skills,
    "homeworld": _homeworld,
}
