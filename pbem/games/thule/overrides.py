"""What the master can change by hand. No refusal here depends on a sealed order."""

from typing import assert_never

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import (
    battles,
    cards,
    challenges,
    ending,
    epithets,
    events,
    hex_checks,
    orders,
    refusals,
    results,
    roster,
    stories,
)
from pbem.games.thule.orders import ThuleOverride
from pbem.games.thule.rules import Epithet
from pbem.games.thule.spelling import fold
from pbem.games.thule.state import Battle, BattleVerdict, CrownSource, TreasuryEntry, VerdictBasis
from pbem.games.thule.terms import FIGHTING, Awaiting, Grade, Hex, Resource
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
        case orders.SetResult():
            return _set_result(campaign, order)
        case orders.Forfeit(seat=seat):
            return _forfeit(campaign, seat)
        case orders.Adjust():
            return _adjust(campaign, order)
        case (
            orders.SetHexOwner()
            | orders.SetTerrain()
            | orders.PutBuilding()
            | orders.RemoveBuilding()
        ):
            return _edit(campaign, order)
        case orders.AddScenario(text=text):
            return _add_scenario(campaign, " ".join(text.split()))
        case orders.SetEpithets():
            return _set_epithets(campaign, order)
        case orders.EndFinale():
            return ending.decide(campaign, order)
    assert_never(order)


def _skip(campaign: Campaign, seat: Seat) -> Refusal | None:
    """Stop waiting for the picker, or for an answer about a late story."""
    state = campaign.state
    if campaign.player(seat).late:
        stories.turn_down(campaign, seat, silent=False)
    elif state.picker and state.picker.seat == seat:
        campaign.tell(events.PickSkipped(seat=seat))
        (cards.pick_now if state.wait is Awaiting.EVENTS else challenges.pick_now)(campaign, seat)
    else:
        instead = (orders.Skip(seat=state.picker.seat),) if state.picker else ()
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


def _set_result(campaign: Campaign, order: orders.SetResult) -> Refusal | None:
    seats = {order.first, order.second}
    # An adjourned battle comes before this month's between the same two.
    battle = next((each for each in campaign.state.all_battles if set(each.pair) == seats), None)
    if battle is None or order.winner not in (*seats, None):
        return refusals.NoSuchBattle(first=order.first, second=order.second)
    if order.winner and order.grade is None and battle.turn:
        return refusals.GradeMissing(instead=tuple(replace(order, grade=each) for each in Grade))
    if refusal := _check_can_rule(campaign, battle):
        return refusal
    verdict = BattleVerdict(winner=order.winner, grade=order.grade if order.winner else None)
    results.settle(campaign, battle, verdict, VerdictBasis.RULED)
    return None


def _forfeit(campaign: Campaign, seat: Seat) -> Refusal | None:
    battle = campaign.state.battle_of(seat)
    if battle is None:
        return refusals.NoBattle(seat=seat)
    if refusal := _check_can_rule(campaign, battle):
        return refusal
    results.forfeit(campaign, battle, seat)
    return None


def _check_can_rule(campaign: Campaign, battle: Battle) -> Refusal | None:
    state = campaign.state
    if battle.disputed or state.wait in (*FIGHTING, Awaiting.TERRITORY, Awaiting.PURCHASES):
        if battle.verdict and (gone := [seat for seat in battle.pair if seat not in state.players]):
            return refusals.NotInCampaign(seat=gone[0])
        return None
    if battle.verdict:
        return refusals.PointsAreSpent()
    return refusals.WrongMoment(needs=Awaiting.RESULTS, now=state.wait)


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
            return _edit_hex(campaign, order.hex, terrain=order.terrain)
        case orders.PutBuilding():
            return _edit_hex(campaign, order.hex, building=order.building)
        case orders.RemoveBuilding():
            return _edit_hex(campaign, order.hex, building=None)
    assert_never(order)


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


def _add_scenario(campaign: Campaign, text: str) -> Refusal | None:
    known = (*campaign.rules.scenarios, *campaign.state.scenarios)
    if not text:
        return refusals.NothingOrdered()
    if text in known:
        return refusals.AlreadySo()
    campaign.change(scenarios=(*campaign.state.scenarios, text))
    campaign.tell(events.ScenarioAdded(text=text, total=len(known) + 1))
    return None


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
