"""A player's orders: giving one, listing those that are pending, and taking one back."""

from typing import assert_never

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import (
    battles,
    cards,
    challenges,
    conquest,
    epithets,
    orders,
    postponement,
    refusals,
    results,
    retractions,
    setup,
    stories,
    territory,
)
from pbem.games.thule.orders import ThuleOrder
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting
from pbem.games.thule.working_copy import Campaign


def give(campaign: Campaign, seat: Seat, order: ThuleOrder) -> Refusal | None:
    if seat not in campaign.state.players:
        return refusals.NotInCampaign(seat=seat)
    if campaign.state.wait is Awaiting.OVER:
        return refusals.NoMoreTurns()
    match order:
        case orders.NameArmy():
            return setup.name_army(campaign, seat, order)
        case orders.ChooseTerritory():
            return territory.choose(campaign, seat, order)
        case orders.PickEvent():
            return cards.send_list(campaign, seat, order)
        case orders.Challenge():
            return challenges.send_list(campaign, seat, order)
        case orders.SpendCrowns():
            return battles.declare(campaign, seat, order)
        case (
            orders.ReportResult()
            | orders.WithdrawResult()
            | orders.DisputeResult()
            | orders.PostponeBattle()
        ):
            return _about_battle(campaign, seat, order)
        case orders.CountAsStory():
            return stories.count_report(campaign, seat)
        case orders.GiveEpithet():
            return epithets.give(campaign, seat, order)
        case orders.SetEquipment():
            return epithets.equip(campaign, seat, order)
        case orders.ClaimHex() | orders.ConquerHex() | orders.Build() | orders.Raid():
            return conquest.order_purchase(campaign, seat, order)
    assert_never(order)


def _about_battle(campaign: Campaign, seat: Seat, order: orders.BattleOrder) -> Refusal | None:
    match order:
        case orders.ReportResult():
            return results.report(campaign, seat, order)
        case orders.WithdrawResult():
            return retractions.withdraw(campaign, seat, order)
        case orders.DisputeResult():
            return retractions.dispute(campaign, seat, order)
        case orders.PostponeBattle():
            return postponement.ask(campaign, seat, order)
    assert_never(order)


def pending(state: ThuleState, seat: Seat) -> list[ThuleOrder]:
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


def withdraw(campaign: Campaign, seat: Seat, index: int) -> Refusal | None:
    plan = pending(campaign.state, seat)
    if not 0 <= index < len(plan):
        return refusals.NothingOrdered()
    match plan[index]:
        case orders.ChooseTerritory():
            campaign.change_orders(seat, territory=())
        case orders.PickEvent():
            campaign.change_orders(seat, events=None)
        case orders.Challenge():
            campaign.change_orders(seat, rivals=())
        case orders.SpendCrowns():
            campaign.change_orders(seat, crowns=None)
        case _:
            purchases = campaign.player(seat).orders.purchases
            campaign.change_orders(seat, purchases=purchases[:index] + purchases[index + 1 :])
    return None
