"""The master's last word. No refusal here depends on a sealed order."""

from typing import assert_never

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import (
    battles,
    challenges,
    epithets,
    events,
    finale,
    news,
    orders,
    refusals,
    results,
    roster,
    sites,
    stories,
)
from pbem.games.thule.orders import ThuleOverride
from pbem.games.thule.rules import Epithet
from pbem.games.thule.state import Basis, Battle, Entry, Source, Verdict
from pbem.games.thule.table import Table
from pbem.games.thule.terms import FIGHTING, Grade, Hex, Resource, Wait, folded
from pbem.games.values import replace


def apply(table: Table, order: ThuleOverride) -> Refusal | None:
    return _inapplicable(table, order) or _apply(table, order)


def _inapplicable(table: Table, order: ThuleOverride) -> Refusal | None:
    state = table.state
    if state.wait is Wait.OVER:
        return refusals.NoMoreTurns()
    known = (*state.players, *(state.left_out if isinstance(order, orders.AdmitStory) else ()))
    for field in ("seat", "first", "second", "winner", "owner"):
        if (seat := getattr(order, field, None)) and seat not in known:
            return refusals.NotInCampaign(seat=seat)
    return None


def _apply(table: Table, order: ThuleOverride) -> Refusal | None:
    match order:
        case orders.AdmitStory(seat=seat):
            refusal = roster.join(table, seat) if seat in table.state.left_out else None
            return refusal or stories.admit(table, seat)
        case orders.Skip(seat=seat):
            return _skip(table, seat)
        case orders.Pair():
            return _pair(table, order)
        case orders.SetResult():
            return _set_result(table, order)
        case orders.Forfeit(seat=seat):
            return _forfeit(table, seat)
        case orders.Adjust():
            return _adjust(table, order)
        case (
            orders.SetOwner() | orders.SetTerrain() | orders.PutBuilding() | orders.RemoveBuilding()
        ):
            return _edit(table, order)
        case orders.AddScenario(text=text):
            return _add_scenario(table, " ".join(text.split()))
        case orders.SetEpithets():
            return _set_epithets(table, order)
        case orders.EndFinale():
            return finale.decide(table, order)
    assert_never(order)


def _skip(table: Table, seat: Seat) -> Refusal | None:
    """Stop waiting for the picker, or for an answer about a late story."""
    state = table.state
    if table.player(seat).late:
        stories.turn_down(table, seat, silent=False)
    elif state.picker and state.picker.seat == seat:
        table.tell(news.Skipped(seat=seat))
        (events.pick_now if state.wait is Wait.EVENTS else challenges.pick_now)(table, seat)
    else:
        instead = (orders.Skip(seat=state.picker.seat),) if state.picker else ()
        return refusals.NotAwaited(seat=seat, instead=instead)
    return None


def _pair(table: Table, order: orders.Pair) -> Refusal | None:
    state, seats = table.state, (order.first, order.second)
    if state.wait not in (Wait.CHALLENGES, Wait.OPENING_BATTLE, Wait.CROWNS, Wait.RESULTS):
        return refusals.WrongMoment(needs=Wait.CHALLENGES, now=state.wait)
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
        battles.unpair(table, battle)
    paired = battles.pair(table, *seats, news.Pairing.MASTER)
    if state.wait is Wait.CHALLENGES:
        challenges.requeue(table)
    else:
        battles.send_sheet(table, paired)
        battles.pair_the_rest(table)
    return None


def _set_result(table: Table, order: orders.SetResult) -> Refusal | None:
    seats = {order.first, order.second}
    # An adjourned battle comes before this month's between the same two.
    battle = next((each for each in table.state.all_battles if set(each.pair) == seats), None)
    if battle is None or order.winner not in (*seats, None):
        return refusals.NoSuchBattle(first=order.first, second=order.second)
    if order.winner and order.grade is None and battle.turn:
        return refusals.GradeMissing(instead=tuple(replace(order, grade=each) for each in Grade))
    if refusal := _beyond_ruling(table, battle):
        return refusal
    verdict = Verdict(winner=order.winner, grade=order.grade if order.winner else None)
    results.settle(table, battle, verdict, Basis.RULED)
    return None


def _forfeit(table: Table, seat: Seat) -> Refusal | None:
    battle = table.state.battle_of(seat)
    if battle is None:
        return refusals.NoBattle(seat=seat)
    if refusal := _beyond_ruling(table, battle):
        return refusal
    results.forfeit(table, battle, seat)
    return None


def _beyond_ruling(table: Table, battle: Battle) -> Refusal | None:
    state = table.state
    if battle.disputed or state.wait in (*FIGHTING, Wait.TERRITORY, Wait.PURCHASES):
        if battle.verdict and (gone := [seat for seat in battle.pair if seat not in state.players]):
            return refusals.NotInCampaign(seat=gone[0])
        return None
    if battle.verdict:
        return refusals.PointsAreSpent()
    return refusals.WrongMoment(needs=Wait.RESULTS, now=state.wait)


def _adjust(table: Table, order: orders.Adjust) -> Refusal | None:
    seat, resource, player = order.seat, order.resource, table.player(order.seat)
    if order.amount == 0:
        return refusals.AlreadySo()
    if resource is Resource.CROWNS:
        before = player.crowns
        table.book(seat, Entry(turn=table.state.turn, source=Source.MASTER, amount=order.amount))
    else:
        before = player.points
        table.add_points(seat, order.amount)
    after = before + order.amount
    table.tell(news.Adjusted(seat=seat, resource=resource, before=before, after=after))
    return None


def _edit(
    table: Table,
    order: orders.SetOwner | orders.SetTerrain | orders.PutBuilding | orders.RemoveBuilding,
) -> Refusal | None:
    match order:
        case orders.SetOwner() if table.state.wait is Wait.ARMIES:
            return refusals.WrongMoment(needs=Wait.TERRITORY, now=Wait.ARMIES)
        case orders.SetOwner():
            return _edit_hex(table, order.hex, owner=order.owner)
        case orders.SetTerrain():
            return _edit_hex(table, order.hex, terrain=order.terrain)
        case orders.PutBuilding():
            return _edit_hex(table, order.hex, building=order.building)
        case orders.RemoveBuilding():
            return _edit_hex(table, order.hex, building=None)
    assert_never(order)


def _edit_hex(table: Table, name: Hex, **changes: object) -> Refusal | None:
    if refusal := sites.off_limits(table.state.island, name):
        return refusal
    before = table.state.island.tiles[name]
    if replace(before, **changes) == before:
        return refusals.AlreadySo()
    table.change_hex(name, **changes)
    table.tell(news.HexEdited(hex=name, before=before, after=table.state.island.tiles[name]))
    return None


def _add_scenario(table: Table, text: str) -> Refusal | None:
    known = (*table.rules.scenarios, *table.state.scenarios)
    if not text:
        return refusals.NothingOrdered()
    if text in known:
        return refusals.AlreadySo()
    table.change(scenarios=(*table.state.scenarios, text))
    table.tell(news.ScenarioAdded(text=text, total=len(known) + 1))
    return None


def _set_epithets(table: Table, order: orders.SetEpithets) -> Refusal | None:
    state, needed = table.state, table.rules.campaign.epithets_per_army
    names = {folded(each.name) for each in order.epithets} - {""}
    if not len(names) == len(order.epithets) == needed:
        return refusals.WrongEpithetCount(needed=needed)
    known = table.rules.army_called(order.army)
    army = known.name if known else order.army
    if order.army in state.players:
        army = state.players[order.army].army or army
        table.change_player(order.army, army=army)
    after = tuple(Epithet(name=each.name, effect=each.effect) for each in order.epithets)
    table.change(epithets=state.epithets | {folded(army): after})
    before = epithets.of_army(state, army, table.rules)
    table.tell(news.EpithetsSet(army=army, before=before, after=after))
    return None
