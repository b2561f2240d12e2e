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
    # The reader's battles that are still to be settled.
    own: Sequence[Battle]
    # The rest is empty once the turns are over.
    picks: Sequence[tuple[Seat, Choice]] = ()
    battles: Sequence[Battle] = ()
    honours: Sequence[tuple[Seat, EarnedEpithet]] = ()
    owing_story: Sequence[Seat] = ()


def status_of(view: ThuleView) -> ThuleStatus:
    playing = view.own.open_battles if view.own and view.wait is not Awaiting.OVER else ()
    own = [each.battle for each in playing if not each.battle.verdict]
    if view.wait in (*FINALE, Awaiting.OVER):
        return ThuleStatus(own)
    players = view.players.values()
    story_due = view.story_due and view.wait is not Awaiting.ARMIES
    return ThuleStatus(
        own,
        picks=[(each.seat, each.pick) for each in players if each.pick],
        battles=view.battles + view.adjourned,
        honours=[(each.seat, honour) for each in players for honour in each.honours],
        owing_story=[each.seat for each in players if story_due and not each.told_next],
    )


def free_land(view: ThuleView) -> dict[Terrain, list[HexView]]:
    free = [each for each in view.hexes.values() if not (each.owner or each.ruins)]
    groups = {terrain: [each for each in free if each.terrain is terrain] for terrain in Terrain}
    return {terrain: hexes for terrain, hexes in groups.items() if hexes}
