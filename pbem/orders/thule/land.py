"""Builds the orders that take hexes and build on them."""

from typing import Any

from pbem.games.contract import Command
from pbem.games.thule import orders
from pbem.games.thule.terms import Building
from pbem.orders import problems
from pbem.orders.reader.clauses import OWN_VERB
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reading import BLANK


def hex_of(frame: Frame, *, building: bool = False) -> Any:
    """The hex of an order: named, his capital, or the one named just before."""
    if name := frame.get("hex", kind="HEX") or frame.get("building", kind="HEX"):
        return name
    own = frame.situation.view.players.get(frame.situation.writer)
    if frame.has("CAPITAL") and not frame.has("their_capital"):
        return getattr(own, "capital", None) or BLANK
    if frame.has("their_capital"):
        frame.infer()
        return (
            getattr(frame.situation.view.players.get(frame.get("owner")), "capital", None) or BLANK
        )
    relative = "THAT" in frame.clause.opening
    recalled = frame.recall("HEX") if building or relative or frame.clause.has_pronoun else None
    return recalled.value if recalled else BLANK


def _take(frame: Frame) -> Command:
    """With a verb that fits both, a hex is conquered if it has an owner and claimed if not."""
    hexes = tuple(hex_of(each) for each in frame.alternatives)
    conquers = bool(frame.clause.order and frame.clause.order.name == "conquer")
    owner = frame.text.names.owner_of(hexes[0])
    if not (frame.has("verbs") or frame.has("nouns")):
        own = frame.clause.implied and owner == frame.situation.writer
        if frame.situation.phase == "setup" or hexes[0] is BLANK or own:
            raise Misfit
        # To tell us to "take away" a hex that has no owner is to strike it off a list.
        own_verb = any(t.mood in OWN_VERB for fill in frame.fills("weak") for t in fill.tokens)
        if frame.has("CANCEL") and not (own_verb or owner or frame.has("owner")):
            raise Misfit
        if frame.has("LANDING") and not owner:
            frame.doubt(problems.Ambiguous())
        conquers |= owner not in (None, frame.situation.writer) or frame.has("owner")
    kind = orders.ConquerHex if conquers else orders.ClaimHex
    if BLANK in hexes:
        raise Unclear(frame.missing_name(), form=kind(hexes=hexes))
    return kind(hexes=hexes)


def _territory(frame: Frame) -> Command:
    own = frame.situation.view.players.get(frame.situation.writer)
    fills = (fill for fill in frame.clause.fills if fill.slot in ("hex", "capital"))
    hexes = dict.fromkeys(str(t.value) for fill in fills for t in fill.tokens if t.kind == "HEX")
    if not hexes:
        raise Unclear(frame.missing_name())
    chosen = tuple(name for name in hexes if name != getattr(own, "capital", None))
    return orders.ChooseTerritory(hexes=chosen or tuple(hexes))


def _build(frame: Frame) -> list[Command]:
    building = frame.get("building") or frame.get("count", kind="BUILDING")
    places = [hex_of(frame, building=True)]
    # "In it and in F2."
    head = frame.clause.head or frame.clause.fills[0]
    after = {kind for cue in frame.clause.extra if cue.start > head.start for kind in cue.kinds}
    if frame.has("hex") and after >= {"PRONOUN", "AND"} and (recalled := frame.recall("HEX")):
        places.insert(0, recalled.value)
    if frame.has("each"):
        taken = (c for c in frame.earlier if isinstance(c, orders.ClaimHex | orders.ConquerHex))
        places = [each.hexes[0] for each in taken] or places
        frame.doubt(problems.WorkedOut())
    if frame.get("building") == Building.CITY and frame.text.starts(
        frame.fills("building")[0].start - 1, ("TO", "IN")
    ):
        raise Misfit
    told = frame.has("verbs") or frame.has("weak") or frame.has("LIGHT")
    if places == [BLANK] and not (told or frame.earlier):
        raise Misfit
    if not building:
        either = [orders.Build(building=each, hex=places[0]) for each in Building]
        raise Unclear(problems.Incomplete(), [] if places == [BLANK] else either)
    # "La mina de C7" is one that stands there already.
    stands = frame.has("DEFINITE") and (frame.has("FILLER") or not frame.has("hex"))
    if not told and (stands or frame.has("OF")):
        raise Misfit
    # "Castillo → ciudad" names first what stands there.
    if (
        any(
            frame.text.starts(at, ("INTO_CITY",))
            for at in range(frame.clause.start, frame.clause.end + 1)
        )
        and building == Building.CASTLE
    ):
        raise Misfit
    return [frame.make(orders.Build, building=Building(building), hex=each) for each in places]


def _upgrade(frame: Frame) -> Command:
    place = hex_of(frame, building=True)
    built = [c.hex for c in frame.earlier if isinstance(c, orders.Build)]
    if not frame.has("hex") and (
        frame.mentions("OLD") or (frame.has("castle") and place not in built)
    ):
        # "Mi castillo" is the one that he has, whichever hex was named last.
        cells = frame.situation.view.hexes.values()
        own = [cell for cell in cells if cell.owner == frame.situation.writer]
        castles = [cell.name for cell in own if cell.building is Building.CASTLE]
        place = castles[0] if len(castles) == 1 else place
        frame.infer()
    mines = [
        c for c in frame.earlier if isinstance(c, orders.Build) and c.building is Building.MINE
    ]
    if not frame.has("hex") and place in (each.hex for each in mines):
        place = BLANK
    return frame.make(orders.Build, building=Building.CITY, hex=place)


def _raid(frame: Frame) -> Command:
    count = frame.get("count", frame.get("price"))
    if count is None and frame.has("rest"):
        count = _points_left(frame)
    return frame.make(orders.Raid, times=count or (BLANK if frame.has("RAIDS") else 1))


def _points_left(frame: Frame) -> Any:
    """What this mail's purchases leave of his points, at their usual prices."""
    own = getattr(frame.situation.view, "own", None)
    if own is None or own.budget is None:
        return BLANK
    frame.doubt(problems.WorkedOut())
    prices = {offer.purchase: offer.price for offer in own.offers}
    spent = 0
    for command in frame.earlier:
        if isinstance(command, orders.ClaimHex | orders.ConquerHex):
            if (price := prices.get(type(command)(hexes=command.hexes[:1]))) is None:
                return BLANK
            spent += price
        elif isinstance(command, orders.Build | orders.Raid):
            spent += getattr(command, "times", 1)
    return own.budget - spent if own.budget > spent else BLANK


BUILDERS: dict[str, Builder] = {
    "territory": _territory,
    "claim": _take,
    "terse_claim": _take,
    "conquer": _take,
    "build": _build,
    "upgrade": _upgrade,
    "raid": _raid,
}
