"""Builds the orders about a legion's own planets and its allies'."""

from pbem.games.astartes import orders
from pbem.games.contract import MASTER, Command
from pbem.orders import problems
from pbem.orders.astartes.slots import (
    allow_in_prose,
    amount,
    chapters,
    foreign_planet,
    home_of,
    is_own,
    named_planet,
    own_planet,
    share,
)
from pbem.orders.builders.common import player
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reading import BLANK


def _produce(frame: Frame) -> list[Command]:
    if frame.has("weak") and not (frame.has("verbs") or frame.has("nouns") or frame.has("kind")):
        raise Misfit
    return [_production(frame)] * frame.times("count")


def _production(frame: Frame) -> Command:
    kinds = {t.value or t.kind.lower() for fill in frame.fills("kind") for t in fill.tokens}
    kinds |= {"money"} if frame.has("COLLECT") else {"chapters"} if frame.has("RECRUIT") else set()
    wanted = [kind for kind in ("money", "chapters") if kind in kinds]
    money, count = amount(frame, "money"), amount(frame, "chapters")
    if (number := frame.get("number")) is not None:
        either = {
            "chapters": orders.Produce(chapters=number),
            "money": orders.Produce(money=number),
        }
        if len(wanted) != 1:
            raise Unclear(problems.UnclearAmount(), list(either.values()))
        return either[wanted[0]]
    # "Dinero (+1$)" names the resource, and then says what it comes to.
    echoed = {"money": count is None, "chapters": money is None}
    if len(wanted) == 1 and echoed[wanted[0]] and not frame.has("mixed"):
        return orders.Produce.model_validate({"only": wanted[0]})
    return orders.Produce(chapters=count, money=money)


def _fortify(frame: Frame) -> list[Command]:
    planet = own_planet(frame)
    told = frame.has("erect") or frame.has("LIGHT")
    repeated = frame.clause.missing and frame.fills("nouns")[1:]
    titled = frame.clause.missing and frame.has("THING")
    if frame.has("nouns") and not told and (planet is BLANK or repeated or titled):
        raise Misfit
    if frame.clause.missing and not told and frame.has("WITH"):
        raise Misfit
    return [frame.make(orders.Fortify, planet=planet)] * frame.times("count")


def _garrison(frame: Frame) -> list[Command]:
    if frame.clause.implied and not (frame.has("CHAPTERS") and is_own(frame, own_planet(frame))):
        raise Misfit
    if frame.has("least") and not (frame.has("troops") or frame.has("planet")):
        frame.infer()
        return _minimum_everywhere(frame)
    if frame.has("least") and not frame.has("troops"):
        return [_minimum_of(frame)]
    planet = own_planet(frame)
    writer, owner = frame.situation.writer, frame.text.names.owner_of(planet)
    if not frame.is_formal and owner not in (None, writer) and writer != MASTER:
        raise Misfit
    order = frame.make(orders.Garrison, planet=planet, chapters=chapters(frame))
    # Without "a", the number may be the new size or the change.
    resized = frame.has("RESIZE") and frame.fills("troops")[0].tokens[0].kind not in ("TO", "UP_TO")
    # "Defensa Fenrak 2" may be two defences.
    terse = frame.has("DEFENCES") and not (frame.has("CHAPTERS") or frame.has("guarding"))
    if (
        terse
        and not frame.clause.kinds & {"COLON", "DASH", "BAR", "NEWLINE", "LIGHT"}
        and not frame.fills("weak")[1:]
    ):
        raise Unclear(problems.UnclearAmount(), [order, orders.Fortify(planet=planet)])
    if resized:
        frame.doubt(problems.UnclearAmount())
    return [order]


def _minimum_of(frame: Frame) -> Command:
    own, planet = frame.situation.view.own, own_planet(frame)
    minimums = {each.planet: each.minimum for each in (own.budget.holdings if own else ())}
    frame.infer()
    return frame.make(orders.Garrison, planet=planet, chapters=minimums.get(planet, BLANK))


def _minimum_everywhere(frame: Frame) -> list[Command]:
    """To leave the least in every planet, the larger garrisons have to be lowered too."""
    own, named = frame.situation.view.own, _garrisoned(frame)
    held = [each for each in (own.budget.holdings if own else ()) if each.planet not in named]
    larger = [each for each in held if each.ordered > each.minimum]
    lowered = (orders.Garrison(planet=each.planet, chapters=each.minimum) for each in larger)
    return [orders.MinimumGarrisons(), *lowered]


def _garrisoned(frame: Frame) -> set[str]:
    return {each.planet for each in frame.earlier if isinstance(each, orders.Garrison)}


def _minimum_garrisons(frame: Frame) -> Command:
    # In brackets, it is a note on the garrison before it.
    if frame.clause.unexplained or frame.text.starts(frame.clause.fills[0].start - 1, ("OPEN",)):
        raise Misfit
    if frame.has("troops"):
        return frame.make(orders.Garrison, planet=own_planet(frame), chapters=chapters(frame))
    if frame.has("planet"):
        return _minimum_of(frame)
    return orders.MinimumGarrisons(on=not (frame.has("off") or frame.get("verbs") == "off"))


def _rename(frame: Frame) -> Command:
    name = frame.new_name("name")
    if frame.has("weak") and not (name and is_own(frame, named_planet(frame, "planet"))):
        raise Misfit
    allow_in_prose(frame)
    recalled = None if frame.has("planet") else frame.recall("PLANET")
    planet = recalled.value if recalled else named_planet(frame, "planet")
    return frame.make(orders.Rename, planet=planet or BLANK, name=name or BLANK)


def _terse_garrison(frame: Frame) -> Command:
    (fill,) = frame.fills("post")
    planet = frame.get("post", kind="OWN_PLANET") or home_of(frame)
    marked = frame.text.starts(fill.tokens[0].end, ("COLON", "BAR", "DASH", "OPEN"))
    if not (marked or frame.has("IN") or frame.has("CHAPTERS")):
        frame.doubt(problems.NotUnderstood())
    return frame.make(orders.Garrison, planet=planet or BLANK, chapters=amount(frame, "post"))


def _reinforce(frame: Frame) -> Command:
    planet, count = foreign_planet(frame), chapters(frame)
    if planet is BLANK and count is BLANK and not frame.has("verbs"):
        raise Misfit
    # Said of one's own planet, it may be the garrison's new size or what to add to it.
    if (
        is_own(frame, planet)
        and frame.has("HELP")
        and frame.mentions("TO_ME")
        and not frame.has("OPEN")
    ):
        raise Misfit
    if is_own(frame, planet) and frame.has("verbs") and not frame.has("OPEN"):
        frame.doubt(problems.UnclearAmount())
        return frame.make(orders.Garrison, planet=planet, chapters=count)
    if is_own(frame, planet) and not (frame.has("verbs") or frame.fills("nouns")):
        raise Misfit
    hosts = tuple(filter(None, [frame.text.names.owner_of(planet)]))
    keeper, losses_first = share(frame, "keeper", hosts), share(frame, "losses", hosts)
    return frame.make(
        orders.Reinforce, planet=planet, chapters=count, keeper=keeper, losses_first=losses_first
    )


def _accept_reinforcement(frame: Frame) -> Command:
    if not frame.mentions("HELP") or frame.has("DEAL") or frame.clause.free[3:]:
        raise Misfit
    return frame.make(
        orders.AcceptReinforcement,
        planet=own_planet(frame),
        chapters=chapters(frame),
        ally=player(frame, "ally"),
        keeper=share(frame, "keeper"),
        losses_first=share(frame, "losses"),
    )


def _abandon(frame: Frame) -> Command:
    # "Me voy de casa" is too ordinary a thing to say for a homeworld to be lost by it.
    if not frame.get("planet"):
        frame.doubt(problems.MaybeTalk())
    planet = named_planet(frame, "planet") or (
        own_planet(frame) if frame.clause.has_pronoun else BLANK
    )
    return frame.make(orders.Abandon, planet=planet)


def _diplomacy(frame: Frame) -> Command:
    recalled = None if frame.has("natives") else frame.recall("NATIVES")
    if not (natives := recalled.value if recalled else frame.get("natives")):
        raise Misfit
    return orders.Diplomacy(natives=str(natives), on=not frame.has("off"))


BUILDERS: dict[str, Builder] = {
    "produce": _produce,
    "fortify": _fortify,
    "garrison": _garrison,
    "minimum_garrisons": _minimum_garrisons,
    "rename": _rename,
    "terse_garrison": _terse_garrison,
    "reinforce": _reinforce,
    "accept_reinforcement": _accept_reinforcement,
    "abandon": _abandon,
    "diplomacy": _diplomacy,
}
