"""The state of the campaign, as `Estado` and `Mapa` tell it."""

from collections.abc import Sequence
from dataclasses import dataclass

from pbem.games.contract import Seat
from pbem.games.thule.orders import Choice
from pbem.games.thule.state import Battle, EarnedEpithet
from pbem.games.thule.terms import FINALE, Awaiting, Terrain
from pbem.games.thule.view import HexView, ThuleView


@dataclass(frozen=True)
class ThuleStatus:
    # The reader's battle, while it is still to be settled.
    battle: Battle | None
    # The rest is empty once the turns are over.
    picks: Sequence[tuple[Seat, Choice]] = ()
    battles: Sequence[Battle] = ()
    honours: Sequence[tuple[Seat, EarnedEpithet]] = ()
    owing_story: Sequence[Seat] = ()


def status_of(view: ThuleView) -> ThuleStatus:
    battle = view.own.battle if view.own and view.wait is not Awaiting.OVER else None
    battle = None if battle and battle.verdict else battle
    if view.wait in (*FINALE, Awaiting.OVER):
        return ThuleStatus(battle)
    players = view.players.values()
    story_due = view.story_due and view.wait is not Awaiting.ARMIES
    return ThuleStatus(
        battle,
        picks=[(each.seat, each.pick) for each in players if each.pick],
        battles=view.battles + view.adjourned,
        honours=[(each.seat, honour) for each in players for honour in each.honours],
        owing_story=[each.seat for each in players if story_due and not each.told_next],
    )


def free_land(view: ThuleView) -> dict[Terrain, list[HexView]]:
    free = [each for each in view.hexes.values() if not (each.owner or each.ruins)]
    groups = {terrain: [each for each in free if each.terrain is terrain] for terrain in Terrain}
    return {terrain: hexes for terrain, hexes in groups.items() if hexes}
