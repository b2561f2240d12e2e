"""What the master can change by hand. No refusal here depends on a sealed order."""

from typing import assert_never

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import (
    battles,
    cards,
    challenges,
    charting,
    ending,
    epithets,
    events,
    hex_checks,
    orders,
    postponement,
    refusals,
    results,
    retractions,
    roster,
    scenarios,
    stories,
    which_battle,
)
from pbem.games.thule.orders import ThuleOverride
from pbem.games.thule.rules import Epithet
from pbem.games.thule.spelling import fold
from pbem.games.thule.state import Battle, BattleVerdict, CrownSource, TreasuryEntry, VerdictBasis
from pbem.games.thule.terms import Awaiting, Grade, Hex, Resource
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace


def apply(campaign: Campaign, order: ThuleOverride) -> Refusal | None:
    return _inapplicable(campaign, order) or _apply(campaign, order)


def _inapplicable(campaign: Campaign, order: ThuleOverride) -> Refusal | None:
    state = campaign.state
    if state.wait is Awaiting.OVER:
        return refusals.NoMoreTurns()
    known = (*state.players, *(state.left_out if isinstance(order, orders.AdmitStory) else ()))
    for field in ("seat", "first", "second", "winner", "owner"):
        if (seat := getattr(order, field, None)) and seat not in known:
            return refusals.NotInCampaign(seat=seat)
    return None


def _apply(campaign: Campaign, order: ThuleOverride) -> Refusal | None:
    match order:
        case orders.AdmitStory(seat=seat):
            refusal = roster.join(campaign, seat) if seat in campaign.state.left_out else None
            return refusal or stories.admit(campaign, seat)
        case orders.Skip(seat=seat):
            return _skip(campaign, seat)
        case orders.Pair():
            return _pair(campaign, order)
        case orders.SetResult() | orders.Forfeit() | orders.AnnulResult() | orders.PostponeFor():
            return _rule(campaign, order)
        case orders.Adjust():
            return _adjust(campaign, order)
        case (
            orders.SetHexOwner()
            | orders.SetTerrain()
            | orders.PutBuilding()
            | orders.RemoveBuilding()
        ):
            return _edit(campaign, order)
        case orders.EndFinale():
            return ending.decide(campaign, order)
    return _prepare(campaign, order)


def _skip(campaign: Campaign, seat: Seat) -> Refusal | None:
    """Stop waiting for a picker, or for an answer about a late story."""
    state = campaign.state
    if campaign.player(seat).late:
        stories.turn_down(campaign, seat, silent=False)
    elif seat in state.passed or (state.picker and state.picker.seat == seat):
        campaign.tell(events.PickSkipped(seat=seat))
        (cards.pick_now if state.wait is Awaiting.EVENTS else challenges.pick_now)(campaign, seat)
    else:
        instead = tuple(
            orders.Skip(seat=each)
            for each in (*state.passed, *([state.picker.seat] if state.picker else ()))
        )
        return refusals.NotAwaited(seat=seat, instead=instead)
    return None


def _pair(campaign: Campaign, order: orders.Pair) -> Refusal | None:
    state, seats = campaign.state, (order.first, order.second)
    if state.wait not in (
        Awaiting.CHALLENGES,
        Awaiting.OPENING_BATTLE,
        Awaiting.CROWNS,
        Awaiting.RESULTS,
    ):
        return refusals.WrongMoment(needs=Awaiting.CHALLENGES, now=state.wait)
    if order.first == order.second:
        return refusals.NotYourself()
    undone = [battle for battle in state.current_battles if set(battle.pair) & set(seats)]
    for seat in seats:
        if state.turn and seat not in state.active:
            return refusals.NoStoryNoTurn(seat=seat)
        if any(battle.verdict for battle in undone if seat in battle.pair):
            return refusals.BattleIsOver(seat=seat)
    if any(set(battle.pair) == set(seats) for battle in undone):
        return refusals.AlreadySo()
    for battle in undone:
        battles.unpair(campaign, battle)
    paired = battles.pair(campaign, *seats, events.Pairing.MASTER)
    if state.wait is Awaiting.CHALLENGES:
        challenges.requeue(campaign)
    else:
        battles.send_sheet(campaign, paired)
        battles.pair_the_rest(campaign)
    return None


def _rule(campaign: Campaign, order: orders.BattleOverride) -> Refusal | None:
    match order:
        case orders.SetResult():
            return _set_result(campaign, order)
        case orders.Forfeit():
            return _forfeit(campaign, order)
        case orders.AnnulResult():
            return retractions.annul(campaign, order)
        case orders.PostponeFor():
            return postponement.decree(campaign, order)
    assert_never(order)


def _set_result(campaign: Campaign, order: orders.SetResult) -> Refusal | None:
    state, seats = campaign.state, {order.first, order.second}
    theirs = [b for b in state.all_battles if set(b.pair) == seats and order.turn in (None, b.turn)]
    unsettled = [each for each in theirs if not each.verdict]
    if not theirs or order.winner not in (*seats, None):
        return refusals.NoSuchBattle(first=order.first, second=order.second)
    # Under the older rules, an adjourned battle comes before this month's between the same two.
    if unsettled[1:] and (campaign.rules.calendar.postponements or unsettled[0].until):
        instead = tuple(replace(order, turn=each.turn) for each in unsettled)
        return refusals.WhichBattle(battles=tuple(unsettled), instead=instead)
    battle = unsettled[0] if unsettled else theirs[-1]
    if order.winner and order.grade is None and battle.turn:
        return refusals.GradeMissing(instead=tuple(replace(order, grade=each) for each in Grade))
    ruled = _to_rule_on(campaign, battle)
    if isinstance(ruled, Refusal):
        return ruled
    verdict = BattleVerdict(winner=order.winner, grade=order.grade if order.winner else None)
    results.settle(campaign, ruled, verdict, VerdictBasis.RULED)
    return None


def _forfeit(campaign: Campaign, order: orders.Forfeit) -> Refusal | None:
    state = campaign.state

    def fits(battle: Battle) -> bool:
        return not battle.verdict and (battle.turn == state.turn or battle.until is not None)

    battle = which_battle.find(state, order.seat, order, fits)
    ruled = battle if isinstance(battle, Refusal) else _to_rule_on(campaign, battle)
    if isinstance(ruled, Refusal):
        return ruled
    results.forfeit(campaign, ruled, order.seat)
    return None


def _to_rule_on(campaign: Campaign, battle: Battle) -> Battle | Refusal:
    """Return a battle ready for a ruling. One that an earlier step left unplayed is revived."""
    refusal = results.check_can_rule(campaign.state, battle)
    missed = isinstance(refusal, refusals.PointsAreSpent) and battle.basis is VerdictBasis.UNPLAYED
    if missed and postponement.can_postpone(campaign.state, battle, campaign.rules):
        return postponement.revive(campaign, battle)
    return refusal or battle


def _adjust(campaign: Campaign, order: orders.Adjust) -> Refusal | None:
    seat, resource, player = order.seat, order.resource, campaign.player(order.seat)
    if order.amount == 0:
        return refusals.AlreadySo()
    if resource is Resource.CROWNS:
        before = player.crowns
        campaign.book(
            seat,
            TreasuryEntry(turn=campaign.state.turn, source=CrownSource.MASTER, amount=order.amount),
        )
    else:
        before = player.points
        campaign.add_points(seat, order.amount)
    after = before + order.amount
    campaign.tell(events.Adjusted(seat=seat, resource=resource, before=before, after=after))
    return None


def _edit(
    campaign: Campaign,
    order: orders.SetHexOwner | orders.SetTerrain | orders.PutBuilding | orders.RemoveBuilding,
) -> Refusal | None:
    match order:
        case orders.SetHexOwner() if campaign.state.wait is Awaiting.ARMIES:
            return refusals.WrongMoment(needs=Awaiting.TERRITORY, now=Awaiting.ARMIES)
        case orders.SetHexOwner():
            return _edit_hex(campaign, order.hex, owner=order.owner)
        case orders.SetTerrain():
            return _set_terrain(campaign, order)
        case orders.PutBuilding():
            return _edit_hex(campaign, order.hex, building=order.building)
        case orders.RemoveBuilding():
            return _edit_hex(campaign, order.hex, building=None)
    assert_never(order)


def _set_terrain(campaign: Campaign, order: orders.SetTerrain) -> Refusal | None:
    if order.terrain is None:
        return charting.flood(campaign, order.hex)
    if order.hex not in campaign.state.island.tiles:
        return charting.raise_land(campaign, order.hex, order.terrain)
    return _edit_hex(campaign, order.hex, terrain=order.terrain)


def _edit_hex(campaign: Campaign, name: Hex, **changes: object) -> Refusal | None:
    if refusal := hex_checks.off_limits(campaign.state.island, name):
        return refusal
    before = campaign.state.island.tiles[name]
    if replace(before, **changes) == before:
        return refusals.AlreadySo()
    campaign.change_hex(name, **changes)
    campaign.tell(
        events.HexEdited(hex=name, before=before, after=campaign.state.island.tiles[name])
    )
    return None


def _prepare(campaign: Campaign, order: orders.SetupOverride) -> Refusal | None:
    match order:
        case orders.ChartIsland():
            return charting.chart(campaign, order)
        case orders.NameHex():
            return charting.name_hex(campaign, order)
        case orders.SetScenarios():
            return scenarios.replace_all(campaign, order)
        case orders.AddScenario():
            return scenarios.add(campaign, order)
        case orders.RemoveScenario():
            return scenarios.remove(campaign, order)
        case orders.SetEpithets():
            return _set_epithets(campaign, order)
    assert_never(order)


def _set_epithets(campaign: Campaign, order: orders.SetEpithets) -> Refusal | None:
    state, needed = campaign.state, campaign.rules.campaign.epithets_per_army
    names = {fold(each.name) for each in order.epithets} - {""}
    if not len(names) == len(order.epithets) == needed:
        return refusals.WrongEpithetCount(needed=needed)
    known = campaign.rules.army_called(order.army)
    army = known.name if known else order.army
    if order.army in state.players:
        army = state.players[order.army].army or army
        campaign.change_player(order.army, army=army)
    after = tuple(Epithet(name=each.name, effect=each.effect) for each in order.epithets)
    campaign.change(epithets=state.epithets | {fold(army): after})
    before = epithets.of_army(state, army, campaign.rules)
    campaign.tell(events.EpithetsSet(army=army, before=before, after=after))
    return None
