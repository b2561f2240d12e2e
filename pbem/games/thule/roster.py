"""Players who join and leave."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import battles, finale, news, refusals, results, setup, territory
from pbem.games.thule.generator import island_for
from pbem.games.thule.state import Player
from pbem.games.thule.table import Table
from pbem.games.thule.terms import FIGHTING, FINALE, Outcome, Wait


def enrol(table: Table, seat: Seat) -> None:
    """A seat named after an army leads that army, until its player says otherwise."""
    state, army = table.state, table.rules.army_called(seat)
    player = Player(number=state.joined, army=army.name if army else "")
    table.change(
        players=state.players | {seat: player},
        joined=state.joined + 1,
        left_out=tuple(other for other in state.left_out if other != seat),
    )


def join(table: Table, seat: Seat) -> Refusal | None:
    state, rules = table.state, table.rules
    gathering = state.wait is Wait.ARMIES
    if seat in state.players:
        return refusals.AlreadyInCampaign(seat=seat)
    if state.wait in (*FINALE, Wait.OVER):
        return refusals.NoMoreTurns()
    if len(state.players) >= rules.most_players or not (gathering or setup.free_landings(state)):
        return refusals.NoLandingPoint()
    enrol(table, seat)
    if gathering:
        _make_room(table)
        return None
    table.tell(news.Landed(seat=seat, capital=setup.land(table, seat)))
    if state.wait is Wait.OPENING_BATTLE:
        battles.pair_the_rest(table)
    if state.wait not in territory.CHOOSING:
        territory.deal(table, {seat: rules.opening.hexes[Outcome.DRAW]})
    if state.order:
        table.change(order=(seat, *state.order))
    return None


def _make_room(table: Table) -> None:
    players, rules = len(table.state.players), table.rules
    width = 2 * rules.generator.size_for(players).radius + 1 if not rules.island else 0
    if width > len(table.state.island.tops) or players > len(table.state.island.landings):
        table.change(island=island_for(players, rules, table.context.dice))
        table.tell(news.IslandRedrawn(hexes=len(table.state.island.tiles)))


def leave(table: Table, seat: Seat) -> None:
    """His land becomes independent, and a battle that he owed is forfeited."""
    if seat not in table.state.players or table.state.wait is Wait.OVER:
        return
    hexes = table.state.island.empire(seat)
    table.tell(news.Departed(seat=seat, hexes=hexes))
    for battle in table.state.all_battles:
        if seat in battle.pair and not battle.verdict:
            if table.state.wait is Wait.CHALLENGES and battle.turn == table.state.turn:
                table.drop_battle(battle)
            elif table.state.wait in FIGHTING or battle.disputed:
                results.forfeit(table, battle, seat)
    for name in hexes:
        table.change_hex(name, owner=None)
    table.dequeue(seat)
    state = table.state
    table.change(
        players={other: each for other, each in state.players.items() if other != seat},
        order=tuple(other for other in state.order if other != seat),
        departed=state.departed | {seat: state.players[seat].number},
    )
    if state.wait is not Wait.ARMIES and len(state.players) <= table.rules.campaign.fewest_players:
        finale.end(table)
    elif seat == state.champion:
        finale.crown_next(table)
