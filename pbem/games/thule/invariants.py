"""What must hold in any campaign, whatever the master changes or undoes."""

from collections.abc import Iterator

from pbem.games.contract import Refusal
from pbem.games.thule import hex_checks, refusals
from pbem.games.thule.island import in_map_order
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting, Resource


def broken(state: ThuleState, rules: ThuleRules) -> Refusal | None:
    return next(_breaches(state, rules), None)


def _breaches(state: ThuleState, rules: ThuleRules) -> Iterator[Refusal]:
    island = state.island
    for name in in_map_order(island.tiles):
        tile = island.tiles[name]
        if tile.building and (refusal := hex_checks.unsuitable(island, name, tile.building, rules)):
            yield refusal
        if tile.owner and name == island.ruins:
            yield refusals.RuinsAreOffLimits(hex=name)
    owners = sorted({tile.owner for tile in island.tiles.values() if tile.owner})
    fighting = [seat for battle in state.all_battles if not battle.verdict for seat in battle.pair]
    for seat in (*owners, *fighting, *state.order, *state.queue):
        if seat not in state.players:
            yield refusals.NotInCampaign(seat=seat)
    for seat in state.seats:
        player = state.players[seat]
        if player.crowns < 0:
            yield refusals.Overdrawn(seat=seat, resource=Resource.CROWNS)
        if player.points < 0:
            yield refusals.Overdrawn(seat=seat, resource=Resource.POINTS)
        if player.capital and seat not in owners and state.wait is not Awaiting.OVER:
            yield refusals.Landless(seat=seat)
        if sum(seat in battle.pair for battle in state.current_battles) > 1:
            yield refusals.TwoBattles(seat=seat)
