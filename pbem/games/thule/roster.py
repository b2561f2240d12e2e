"""Players who join and leave."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import (
    battles,
    ending,
    events,
    postponement,
    refusals,
    results,
    setup,
    territory,
)
from pbem.games.thule.island_generator import island_for
from pbem.games.thule.state import ThulePlayer
from pbem.games.thule.terms import FIGHTING, FINALE, Awaiting, BattleOutcome
from pbem.games.thule.working_copy import Campaign


def enrol(campaign: Campaign, seat: Seat) -> None:
    """Add a player. A seat named after an army leads that army, until he says otherwise."""
    state, army = campaign.state, campaign.rules.army_called(seat)
    player = ThulePlayer(number=state.joined, army=army.name if army else "")
    campaign.change(
        players=state.players | {seat: player},
        joined=state.joined + 1,
        left_out=tuple(other for other in state.left_out if other != seat),
    )


def join(campaign: Campaign, seat: Seat) -> Refusal | None:
    state, rules = campaign.state, campaign.rules
    gathering = state.wait is Awaiting.ARMIES
    if seat in state.players:
        return refusals.AlreadyInCampaign(seat=seat)
    if state.wait in (*FINALE, Awaiting.OVER):
        return refusals.NoMoreTurns()
    most = len(state.island.landings) if state.own_island else rules.most_players
    if len(state.players) >= most or not (gathering or setup.free_landings(state)):
        return refusals.NoLandingPoint()
    enrol(campaign, seat)
    if gathering:
        if not state.own_island:
            _make_room(campaign)
        return None
    campaign.tell(events.Landed(seat=seat, capital=setup.land(campaign, seat)))
    if state.wait is Awaiting.OPENING_BATTLE:
        battles.pair_the_rest(campaign)
    if state.wait not in territory.CHOOSING:
        territory.deal(campaign, {seat: rules.opening.hexes[BattleOutcome.DRAW]})
    if state.order:
        campaign.change(order=(seat, *state.order))
    return None


def _make_room(campaign: Campaign) -> None:
    players, rules = len(campaign.state.players), campaign.rules
    width = 2 * rules.generator.size_for(players).radius + 1 if not rules.island else 0
    if width > len(campaign.state.island.tops) or players > len(campaign.state.island.landings):
        campaign.change(island=island_for(players, rules, campaign.context.dice))
        campaign.tell(events.IslandRedrawn(hexes=len(campaign.state.island.tiles)))


def leave(campaign: Campaign, seat: Seat) -> None:
    """Remove a player. His land becomes independent, and he forfeits any battle that he owed."""
    if seat not in campaign.state.players or campaign.state.wait is Awaiting.OVER:
        return
    hexes = campaign.state.island.empire(seat)
    campaign.tell(events.Departed(seat=seat, hexes=hexes))
    for battle in campaign.state.all_battles:
        if seat in battle.pair and not battle.verdict:
            if campaign.state.wait is Awaiting.CHALLENGES and battle.turn == campaign.state.turn:
                campaign.drop_battle(battle)
            elif campaign.state.wait in FIGHTING or battle.disputed or battle.until:
                results.forfeit(campaign, battle, seat)
        elif seat in battle.pair and battle.is_asked_for:
            postponement.without_requests(campaign, battle)
    for name in hexes:
        campaign.change_hex(name, owner=None)
    campaign.dequeue(seat)
    state = campaign.state
    campaign.change(
        players={other: each for other, each in state.players.items() if other != seat},
        order=tuple(other for other in state.order if other != seat),
        departed=state.departed | {seat: state.players[seat].number},
    )
    if (
        state.wait is not Awaiting.ARMIES
        and len(state.players) <= campaign.rules.campaign.fewest_players
    ):
        ending.end(campaign)
    elif seat == state.champion:
        ending.replace_champion(campaign)
