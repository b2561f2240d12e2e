"""Builds the orders that take hexes and build on them."""

from pbem.games.contract import Command
from pbem.games.thule import orders
from pbem.games.thule.terms import Building, Hex
from pbem.orders import problems
from pbem.orders.forms import Builder, Doubt, Form, Misfit
from pbem.orders.reading import Situation


def _lots(
    form: Form, situation: Situation, kind: type[orders.ClaimHex | orders.ConquerHex]
) -> list[Command]:
    lots = form.parts("lot")
    # An alternative is bought in the same way as the hex that it stands in for.
    if any(lot.has("CONQUER" if kind is orders.ClaimHex else "CLAIM") for lot in lots):
        raise Misfit
    if not lots:
        examples = [kind(hexes=(name,)) for name in _some_hex(situation)]
        raise Doubt(problems.MissingTarget(), examples=examples)
    return [kind(hexes=tuple(lot.all("HEX"))) for lot in lots]


def _some_hex(situation: Situation) -> list[Hex]:
    return list(situation.view.hexes)[:1]


def _claim(form: Form, situation: Situation) -> list[Command]:
    if form.has("TAKE") and not form.has("lot"):
        raise Misfit
    if not form.has("CLAIM") and situation.view.phase == "setup":
        hexes = tuple(name for lot in form.parts("lot") for name in lot.all("HEX"))
        return [orders.ChooseTerritory(hexes=hexes)]
    return _lots(form, situation, orders.ClaimHex)


def _vague_claim(form: Form, situation: Situation) -> list[Command]:
    return _lots(form, situation, orders.ClaimHex)


def _settle(form: Form, _: Situation) -> list[Command]:
    kind, name = orders.ConquerHex if form.has("CONQUER") else orders.ClaimHex, form.get("HEX")
    return [kind(hexes=(name,)), orders.Build(building=Building(form.get("BUILDING")), hex=name)]


def _land(form: Form, _: Situation) -> Command:
    hexes = (form.get("HEX"),)
    either = [orders.ClaimHex(hexes=hexes), orders.ConquerHex(hexes=hexes)]
    raise Doubt(problems.Ambiguous(), guesses=either)


def _build(form: Form, situation: Situation) -> list[Command]:
    buildings = [Building(each) for each in form.all("BUILDING")]
    built: list[Command] = [
        orders.Build(building=building, hex=name)
        for name in form.all("HEX") or _some_hex(situation)
        for building in buildings or Building
    ]
    if not buildings or not form.has("HEX"):
        raise Doubt(problems.Incomplete(), examples=built)
    return built


def _upgrade(form: Form, _: Situation) -> Command:
    castle, city = Building.CASTLE, Building.CITY
    said = form.all("BUILDING")
    if said not in ([], [castle], [city], [castle, city]) or (said == [castle] and form.has("TO")):
        raise Misfit
    return orders.Build(building=city, hex=form.get("HEX"))


def _raid(form: Form, _: Situation) -> Command:
    if form.has("RAIDS") and not form.has("NUMBER"):
        raise Doubt(problems.MissingAmount(), examples=[orders.Raid(times=2)])
    return orders.Raid(times=form.get("NUMBER", 1))


BUILDERS: dict[str, Builder] = {
    "territory": lambda form, _: orders.ChooseTerritory(hexes=tuple(form.all("HEX"))),
    "claim": _claim,
    "vague_claim": _vague_claim,
    "conquer": lambda form, situation: _lots(form, situation, orders.ConquerHex),
    "settle": _settle,
    "land": _land,
    "build": _build,
    "upgrade": _upgrade,
    "raid": _raid,
}
