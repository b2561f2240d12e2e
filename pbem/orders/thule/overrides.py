"""Builds the master's own commands for this game."""

import re

from pbem.games.contract import MASTER, Command
from pbem.games.thule import orders
from pbem.games.thule.terms import Building, FinaleEnding, Grade, Resource, Terrain
from pbem.orders import problems
from pbem.orders.builders.common import player
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reading import BLANK
from pbem.orders.thule.land import hex_of
from pbem.orders.thule.which_battle import as_typed, only_pair_of, turn_named

# A name, with its effect in brackets, up to the comma or semicolon that ends it.
_EPITHET = re.compile(r"\s*([^(),;]*[^(),;\s])\s*(?:\(((?:[^()]|\([^()]*\))*)\)\s*)?(?:[,;]|\.?$)")


def _admit_story(frame: Frame) -> Command:
    if not (frame.has("what") or (frame.mentions("STORY") and not frame.clause.free)):
        raise Misfit
    return frame.make(orders.AdmitStory, seat=player(frame, "seat"))


def _pair(frame: Frame) -> Command:
    first, second = frame.all("pair") or (BLANK, BLANK)
    return frame.make(orders.Pair, first=first, second=second)


def _set_result(frame: Frame) -> Command:
    beats = frame.all("beats", "PLAYER")
    winner = beats[0] if beats else frame.get("winner")
    pair = frame.all("pair") or beats or [winner, frame.get("loser")]
    if None in pair and winner and len(others := frame.names_before("PLAYER") - {winner}) == 1:
        frame.infer()
        named = (t.value for each in frame.text.tokens for t in each if t.kind == "PLAYER")
        pair = list(dict.fromkeys(seat for seat in named if seat in {winner, *others}))
    # From a player, it is news of somebody else's battle.
    if frame.situation.writer != MASTER and not frame.has("nouns"):
        raise Misfit
    if not frame.all("pair") and not beats and len(alone := set(pair) - {None}) == 1:
        pair = only_pair_of(frame, alone.pop()) or pair
        # In "the result of Caos: a draw" he is no winner.
        winner = None if frame.has("draw") else winner
    if None in pair or not (winner or frame.has("draw") or frame.has("grade")):
        raise Unclear(problems.Incomplete()) if any(pair) else Misfit()
    first, second = pair
    turn = turn_named(frame, first)
    grades = (
        [Grade.MASSACRE]
        if frame.has("CRUSHES")
        else frame.all("grade") + frame.all("beats", "GRADE")
    )
    # Any victory is the same in the opening battle.
    if (frame.has("draw") and not winner) or (frame.situation.turn == 0 and not grades):
        return orders.SetResult(first=first, second=second, winner=winner, turn=turn)
    results = [
        orders.SetResult(first=first, second=second, winner=seat, grade=Grade(grade), turn=turn)
        for seat in ([winner] if winner else pair)
        for grade in dict.fromkeys(grades or Grade)
    ]
    if results[1:]:
        raise Unclear(problems.Incomplete(), results)
    return results[0]


def _forfeit(frame: Frame) -> Command:
    if frame.has("YET"):
        raise Misfit
    seat = player(frame, "seat")
    return frame.make(orders.Forfeit, seat=seat, **as_typed(frame, seat))


def _adjust(frame: Frame) -> list[Command]:
    seat, sign = player(frame, "seat"), -1 if frame.has("DEDUCT") or frame.has("MINUS") else 1
    given = [each for each in Resource if frame.has(each.value)]
    if not given or (frame.has("MINUS") and frame.has("PLUS")):
        raise Unclear(problems.MissingAmount())
    return [
        frame.make(orders.Adjust, seat=seat, resource=each, amount=sign * frame.get(each.value, 1))
        for each in given
    ]


def _hex(frame: Frame) -> str:
    if (place := hex_of(frame, building=True)) is BLANK:
        raise Misfit
    return str(place)


def _set_owner(frame: Frame) -> list[Command]:
    owner = frame.get("owner") or frame.get("seat")
    if not (frame.has("owner") or owner) and (owner := player(frame, "seat")) is BLANK:
        raise Misfit
    return [orders.SetHexOwner(hex=each, owner=owner) for each in frame.all("hex") or [_hex(frame)]]


def _set_terrain(frame: Frame) -> Command:
    if not frame.has("terrain"):
        raise Misfit
    return orders.SetTerrain(hex=_hex(frame), terrain=Terrain(frame.get("terrain")))


def _put_building(frame: Frame) -> Command:
    recalled = None if frame.has("building") else frame.recall("BUILDING")
    if not (building := recalled.value if recalled else frame.get("building")):
        raise Misfit
    return orders.PutBuilding(building=Building(str(building)), hex=_hex(frame))


def _remove_building(frame: Frame) -> Command:
    if not (frame.has("building") or frame.mentions("BUILDING") or frame.mentions("EDIFICE")):
        raise Misfit
    return orders.RemoveBuilding(hex=_hex(frame))


def _set_epithets(frame: Frame) -> Command:
    text, at, epithets = frame.get("list", "", kind="CLAUSE"), 0, []
    while at < len(text) and (found := _EPITHET.match(text, at)):
        name, _, effect = found[1].rstrip(".").partition(":")
        epithets.append(orders.NewEpithet(name=name.strip(), effect=found[2] or effect.strip()))
        at = found.end()
    if at < len(text) or not epithets:
        raise Unclear(problems.Incomplete())
    return orders.SetEpithets(
        army=frame.situation.terms.original(frame.get("list", kind="NAME")),
        epithets=tuple(epithets),
    )


def _add_scenario(frame: Frame) -> Command:
    if not (frame.has("text") or frame.has("verbs")):
        raise Misfit
    return frame.make(orders.AddScenario, text=frame.get("text", BLANK))


def _finale(frame: Frame) -> Command:
    if frame.has("survivor"):
        return orders.EndFinale(ending=FinaleEnding.SURVIVOR, seat=frame.get("survivor"))
    if frame.has("allies"):
        return orders.EndFinale(ending=FinaleEnding.ALLIES)
    if not frame.has("winner"):
        raise Misfit
    return orders.EndFinale(ending=FinaleEnding.LARGEST, seat=frame.get("winner"))


BUILDERS: dict[str, Builder] = {
    "admit_story": _admit_story,
    "skip": lambda frame: frame.make(orders.Skip, seat=player(frame, "seat")),
    "pair": _pair,
    "set_result": _set_result,
    "forfeit": _forfeit,
    "adjust": _adjust,
    "terse_adjust": _adjust,
    "set_owner": _set_owner,
    "set_terrain": _set_terrain,
    "terse_terrain": _set_terrain,
    "put_building": _put_building,
    "remove_building": _remove_building,
    "add_scenario": _add_scenario,
    "set_epithets": _set_epithets,
    "finale": _finale,
}
