"""Builds the actions that reach out to other planets."""

from typing import Any

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.astartes.slots import (
    amount,
    chapters,
    foreign_planet,
    is_own,
    named_planet,
    planet_of_player,
    share,
)
from pbem.orders.builders.common import player
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reading import BLANK, Problem


class OddsNeedNumbers(Problem):
    """It asks for odds without saying how many chapters each side has."""


def _explore(frame: Frame) -> list[Command]:
    boost, name = frame.get("boost", 0), frame.new_name("name")
    region = named_planet(frame, "region")
    if frame.get("region", kind="PLAYER"):
        region = planet_of_player(frame, region)
    elif not region:
        recalled = frame.recall("SEGMENTUM", "FOREIGN_PLANET")
        region = recalled.value if recalled else BLANK
    if name in frame.situation.players or (name and name.islower() and frame.clause.free):
        frame.doubt(problems.UnsureName(typed=str(name)))
    owned = frame.text.names.owner_of(region) or frame.get("region", kind="PLAYER")
    if (is_own(frame, region) and frame.has("weak")) or (frame.clause.implied and owned):
        raise Misfit
    order: Command
    if region in frame.situation.view.planets:
        if name:
            frame.doubt(problems.Leftover(words=name))
        order = orders.Scout(planet=region, boost=boost)
    else:
        order = frame.make(orders.Explore, segmentum=region, boost=boost, name=name)
    return [order] * frame.times("count")


def _blame(frame: Frame) -> Any:
    if not frame.has("blame"):
        return None
    return frame.get("blame") or BLANK


def _spy(frame: Frame) -> Command:
    kill = frame.has("kill") and not frame.has("spare")
    return frame.make(orders.Spy, planet=foreign_planet(frame), blame=_blame(frame), kill=kill)


def _damage(frame: Frame, prices: tuple[int, ...]) -> list[int]:
    """The amounts of damage that an order may mean. A sum of money may be a price or a loss."""
    if frame.has("damage"):
        given = frame.get("damage", 1)
        return [{"least": 1, "most": len(prices)}.get(given, given)]
    if (sum_ := amount(frame, "spending")) is None:
        return [1]
    meant = [level for level, price in enumerate(prices, 1) if sum_ in (level, price)]
    if meant != [sum_]:
        frame.doubt(problems.UnclearAmount())
    return meant


def _one_of(readings: list[Command]) -> Command:
    if len(readings) != 1:
        raise Unclear(problems.UnclearAmount(), readings)
    return readings[0]


def _sabotage(frame: Frame) -> Command:
    fields = {"planet": foreign_planet(frame), "blame": _blame(frame)}
    levels = _damage(frame, frame.situation.rules.costs.sabotage)
    spare = frame.has("spare")
    return _one_of(
        [frame.make(orders.Sabotage, damage=n, spare_defences=spare, **fields) for n in levels]
    )


def _bombard(frame: Frame) -> Command:
    planet, destroy = foreign_planet(frame), frame.has("destroy") and not frame.has("spare")
    levels = _damage(frame, frame.situation.rules.costs.bombardment)
    return _one_of(
        [frame.make(orders.Bombard, planet=planet, damage=n, destroy=destroy) for n in levels]
    )


def _colonise(frame: Frame) -> Command:
    return frame.make(orders.Colonise, planet=foreign_planet(frame), boost=frame.get("boost", 0))


def _invade(frame: Frame) -> list[Command]:
    planet, together = foreign_planet(frame), frame.has("together")
    allies = [each for each in frame.all("ally") + frame.all("together") if each != "ally"]
    allies += frame.all("allied") + frame.all("invite")
    if (frame.has("ally") or frame.has("invite")) and not allies:
        allies = [player(frame, "ally")]
    named = tuple(dict.fromkeys(allies))
    # In loose words, an attack with its victim or on one's own planet is more likely talk.
    odd = frame.text.names.owner_of(planet) in (*named, frame.situation.writer)
    if odd and not frame.is_formal:
        frame.doubt(problems.MaybeTalk())
    if frame.clause.implied and (is_own(frame, planet) or frame.has("everything")):
        raise Misfit
    count = chapters(frame)
    if count is not BLANK and count < 1:
        raise Unclear(problems.BadAmount(least=1))
    invasion = frame.make(
        orders.Invade,
        planet=planet,
        chapters=count,
        allies=named,
        only_together=together,
        keeper=share(frame, "keeper", named),
        losses_first=share(frame, "losses", named),
    )
    inviting = frame.has("invite") and not frame.has("unannounced")
    invited = (frame.all("invite") or named) if inviting else ()
    return [invasion, *(frame.make(orders.InviteAlly, ally=e, planet=planet) for e in invited)]


def _move(frame: Frame) -> Command:
    """Chapters that are sent to a planet go to do what its owner makes likely."""
    planet, count = foreign_planet(frame), amount(frame, "troops")
    if planet is BLANK or not count:
        raise Misfit
    fields = {"planet": planet, "chapters": count}
    if is_own(frame, planet):
        frame.doubt(problems.UnclearAmount())
        return orders.Garrison(**fields)
    if not frame.has("STRIKE"):
        frame.doubt(problems.Ambiguous())
    frame.infer()
    return orders.Invade(**fields)


def _odds(frame: Frame) -> Command:
    if not frame.has("sides"):
        sides = {"attackers": frame.get("troops", BLANK), "defenders": BLANK}
        form = orders.AskOdds.model_construct(**sides)
        raise Unclear(OddsNeedNumbers(), form=form)
    attackers, defenders = frame.all("sides")
    defences, rival = amount(frame, "fortified") or 0, frame.get("rival")
    return orders.AskOdds(attackers=attackers, defenders=defenders, defences=defences, rival=rival)


BUILDERS: dict[str, Builder] = {
    "explore": _explore,
    "spy": _spy,
    "sabotage": _sabotage,
    "bombard": _bombard,
    "colonise": _colonise,
    "invade": _invade,
    "move": _move,
    "odds": _odds,
}
