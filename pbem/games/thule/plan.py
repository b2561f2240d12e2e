"""A player's orders: giving one, listing those that are pending, and taking one back."""

from typing import assert_never

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import (
    battles,
    challenges,
    conquest,
    epithets,
    events,
    orders,
    refusals,
    results,
    setup,
    stories,
    territory,
)
from pbem.games.thule.orders import ThuleOrder
from pbem.games.thule.state import State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Wait


def give(table: Table, seat: Seat, order: ThuleOrder) -> Refusal | None:
    if seat not in table.state.players:
        return refusals.NotInCampaign(seat=seat)
    if table.state.wait is Wait.OVER:
        return refusals.NoMoreTurns()
    match order:
        case orders.NameArmy():
            return setup.name_army(table, seat, order)
        case orders.ChooseTerritory():
            return territory.choose(table, seat, order)
        case orders.PickEvent():
            return events.send_list(table, seat, order)
        case orders.Challenge():
            return challenges.send_list(table, seat, order)
        case orders.SpendCrowns():
            return battles.declare(table, seat, order)
        case orders.ReportResult():
            return results.report(table, seat, order)
        case orders.CountAsStory():
            return stories.count_report(table, seat)
        case orders.GiveEpithet():
            return epithets.give(table, seat, order)
        case orders.Claim() | orders.Conquer() | orders.Build() | orders.Raid():
            return conquest.order(table, seat, order)
    assert_never(order)


def pending(state: State, seat: Seat) -> list[ThuleOrder]:
    if seat not in state.players:
        return []
    sent = state.players[seat].orders
    plan: list[ThuleOrder] = [each.purchase for each in sent.purchases]
    if sent.territory:
        plan.append(orders.ChooseTerritory(hexes=sent.territory))
    if sent.events:
        plan.append(sent.events)
    if sent.rivals:
        plan.append(orders.Challenge(rivals=sent.rivals))
    if sent.crowns is not None:
        plan.append(orders.SpendCrowns(amount=sent.crowns))
    return plan


def withdraw(table: Table, seat: Seat, index: int) -> Refusal | None:
    plan = pending(table.state, seat)
    if not 0 <= index < len(plan):
        return refusals.NothingOrdered()
    match plan[index]:
        case orders.ChooseTerritory():
            table.change_orders(seat, territory=())
        case orders.PickEvent():
            table.change_orders(seat, events=None)
        case orders.Challenge():
            table.change_orders(seat, rivals=())
        case orders.SpendCrowns():
            table.change_orders(seat, crowns=None)
        case _:
            purchases = table.player(seat).orders.purchases
            table.change_orders(seat, purchases=purchases[:index] + purchases[index + 1 :])
    return None
