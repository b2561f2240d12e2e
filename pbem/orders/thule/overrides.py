"""Builds the master's own commands for this game."""

import re

from pbem.games.contract import MASTER, Command, Seat
from pbem.games.thule import orders
from pbem.games.thule.terms import Building, FinaleEnding, Grade, Resource, Terrain
from pbem.orders.forms import Builder, Doubt, Form, Misfit
from pbem.orders.problems import Incomplete
from pbem.orders.reading import Situation

# A name, with its effect in brackets, up to the comma or semicolon that ends it.
_EPITHET = re.compile(r"\s*([^(),;]*[^(),;\s])\s*(?:\(((?:[^()]|\([^()]*\))*)\)\s*)?(?:[,;]|\.?$)")


def _pair(form: Form, _: Situation) -> Command:
    first, second = form.all("PLAYER")
    return orders.Pair(first=first, second=second)


def _set_result(form: Form, situation: Situation) -> Command:
    first, second = form.all("PLAYER")
    winner = form.get("winner", form.get("champion"))
    if winner is None:
        return orders.SetResult(first=first, second=second)
    return _victory(form, situation, winner)


def _victory(form: Form, situation: Situation, winner: Seat) -> Command:
    first, second = form.all("PLAYER")
    grades = [Grade.MASSACRE] if form.has("CRUSHES") else form.all("GRADE")
    # Any victory is the same in the opening battle.
    if situation.turn == 0 and not grades:
        return orders.SetResult(first=first, second=second, winner=winner)
    results = [
        orders.SetResult(first=first, second=second, winner=winner, grade=Grade(grade))
        for grade in grades or Grade
    ]
    if len(results) > 1:
        raise Doubt(Incomplete(), guesses=results)
    return results[0]


def _beat(form: Form, situation: Situation) -> Command:
    # From a player, it is news of somebody else's battle.
    if situation.writer != MASTER:
        raise Misfit
    return _victory(form, situation, form.all("PLAYER")[0])


def _adjust(form: Form, _: Situation) -> Command:
    return orders.Adjust(
        seat=form.get("PLAYER"),
        resource=Resource.CROWNS if form.has("CROWNS") else Resource.POINTS,
        amount=form.get("NUMBER", 1) * (1 if form.has("GRANT") else -1),
    )


def _set_terrain(form: Form, _: Situation) -> Command:
    return orders.SetTerrain(hex=form.get("HEX"), terrain=Terrain(form.get("TERRAIN")))


def _put_building(form: Form, _: Situation) -> Command:
    return orders.PutBuilding(building=Building(form.get("BUILDING")), hex=form.get("HEX"))


def _set_epithets(form: Form, _: Situation) -> Command:
    text, at, epithets = form.get("CLAUSE"), 0, []
    while at < len(text):
        if (found := _EPITHET.match(text, at)) is None:
            raise Misfit
        epithets.append(orders.NewEpithet(name=found[1].rstrip("."), effect=found[2] or ""))
        at = found.end()
    return orders.SetEpithets(army=form.get("NAME"), epithets=tuple(epithets))


def _finale(form: Form, _: Situation) -> Command:
    if form.has("ALLIES"):
        return orders.EndFinale(ending=FinaleEnding.ALLIES)
    if form.has("SURVIVES"):
        return orders.EndFinale(ending=FinaleEnding.SURVIVOR, seat=form.get("PLAYER"))
    return orders.EndFinale(ending=FinaleEnding.LARGEST, seat=form.get("champion"))


BUILDERS: dict[str, Builder] = {
    "admit_story": lambda form, _: orders.AdmitStory(seat=form.get("PLAYER")),
    "skip": lambda form, _: orders.Skip(seat=form.get("victim")),
    "pair": _pair,
    "set_result": _set_result,
    "beat": _beat,
    "forfeit": lambda form, _: orders.Forfeit(seat=form.get("PLAYER")),
    "adjust": _adjust,
    "set_owner": lambda form, _: orders.SetHexOwner(hex=form.get("HEX"), owner=form.get("PLAYER")),
    "set_terrain": _set_terrain,
    "put_building": _put_building,
    "remove_building": lambda form, _: orders.RemoveBuilding(hex=form.get("HEX")),
    "add_scenario": lambda form, _: orders.AddScenario(text=form.get("TEXT")),
    "set_epithets": _set_epithets,
    "finale": _finale,
}
