"""Offers and gifts: agreeing on them, which locks the goods, and delivering them."""

from collections import Counter
from typing import Literal

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import (
    check_explored,
    check_on_the_map,
    check_own,
    check_playing,
    check_range,
)
from pbem.games.astartes.galaxy import Galaxy
from pbem.games.astartes.income import garrison_and_collect
from pbem.games.astartes.orders import AcceptOffer, Gift, Goods, Offer, RejectOffer
from pbem.games.astartes.position import Position
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Deal, Resources
from pbem.games.astartes.working_copy import Turn
from pbem.games.contract import Event, Refusal, Seat, Step
from pbem.games.values import replace

MOST_GOODS = 999
NOTHING = Goods()


def offer(
    state: AstartesState, position: Position, order: Offer | Gift
) -> Step[AstartesState] | Refusal:
    asks = order.asks if isinstance(order, Offer) else NOTHING
    gift = isinstance(order, Gift) and not order.gives.planets
    deal = Deal(sender=position.seat, receiver=order.to, gives=order.gives, asks=asks, gift=gift)
    agreed = replace(deal, status="agreed")
    received = state.deals.get(order.to, ())
    # Players send a whole mail again to correct one line, and must not pay twice for it.
    if deal in received:
        return Step(state)
    if agreed in received:
        countable = replace(NOTHING, money=deal.gives.money, chapters=deal.gives.chapters)
        again = (Offer(to=order.to, gives=countable),) if gift else ()
        return refusals.AlreadyGiven(seat=order.to, instead=again)
    if refusal := _check_terms(deal, position):
        return refusal
    bound = replace(state, deals=state.deals | {order.to: (*received, agreed)})
    if refusal := shortfall(Position.of(bound, position.seat, position.rules, position.galaxy)):
        return refusal
    if gift:
        return Step(bound, [_deal_changed(agreed, "given")])
    accept, reject = answers_to(len(received) + 1)
    made = events.OfferMade(to=(order.to,), deal=deal, accept=accept, reject=reject)
    return Step(replace(state, deals=state.deals | {order.to: (*received, deal)}), [made])


def answers_to(number: int) -> tuple[AcceptOffer, RejectOffer]:
    return AcceptOffer(number=number), RejectOffer(number=number)


def answer(
    state: AstartesState, position: Position, order: AcceptOffer | RejectOffer
) -> Step[AstartesState] | Refusal:
    received = state.deals.get(position.seat, ())
    index = _offer_meant(received, order)
    if isinstance(index, Refusal):
        return index
    if isinstance(order, RejectOffer):
        return set_status(state, position.seat, index, "rejected")
    step = set_status(state, position.seat, index, "agreed")
    sender = received[index].sender
    if refusal := shortfall(Position.of(step.state, position.seat, position.rules)):
        return refusal
    if shortfall(Position.of(step.state, sender, position.rules)):
        return refusals.PartnerCannotDeliver(seat=sender)
    return step


def _offer_meant(received: tuple[Deal, ...], order: AcceptOffer | RejectOffer) -> int | Refusal:
    repeated = "agreed" if isinstance(order, AcceptOffer) else "rejected"
    # A withdrawn offer counts, so that its sender cannot swap it under a player's "yes". So does
    # an answered one, so that a mail sent again does not answer an offer that came in between.
    candidates = [
        index
        for index, deal in enumerate(received)
        if order.sender in (None, deal.sender)
        and order.number in (None, index + 1)
        and deal.status in ("open", "withdrawn", "void", repeated)
        and not deal.gift
    ]
    still_open = [index for index in candidates if received[index].status == "open"]
    if not still_open:
        if candidates and received[candidates[-1]].status == "agreed":
            return refusals.AlreadyAgreed(seat=received[candidates[-1]].sender)
        return refusals.NoSuchOffer()
    if len(candidates) > 1:
        return refusals.WhichOffer(instead=tuple(type(order)(number=i + 1) for i in still_open))
    return still_open[0]


def open_offers(state: AstartesState, sender: Seat) -> list[tuple[int, Deal]]:
    """List a sender's open offers, each with its index among the deals of its receiver."""
    return [
        (index, deal)
        for _, received in sorted(state.deals.items())
        for index, deal in enumerate(received)
        if deal.sender == sender and deal.status == "open"
    ]


def set_status(
    state: AstartesState,
    receiver: Seat,
    index: int,
    status: Literal["agreed", "rejected", "withdrawn", "void"],
) -> Step[AstartesState]:
    received = list(state.deals[receiver])
    received[index] = replace(received[index], status=status)
    after = replace(state, deals=state.deals | {receiver: tuple(received)})
    return Step(after, [_deal_changed(received[index], status)])


def _deal_changed(deal: Deal, how: events.DealChange) -> Event:
    return events.DealChanged(to=(deal.sender, deal.receiver), deal=deal, how=how)


def _check_terms(deal: Deal, position: Position) -> Refusal | None:
    """Check a deal against public facts only. Whether the receiver can pay is his secret."""
    if deal.receiver == deal.sender:
        return refusals.TradeWithSelf()
    if deal.gives == NOTHING:
        return refusals.NothingOffered()
    problems = [check_playing(deal.receiver, position)]
    for goods in deal.gives, deal.asks:
        problems += [check_range("amount", n, 0, MOST_GOODS) for n in (goods.money, goods.chapters)]
        problems += [check_on_the_map(name, position) for name in goods.planets + goods.locations]
        problems += [
            refusals.NoSuchName(what="artefact", name=name)
            for name in goods.artefacts
            if name not in position.rules.artefacts
        ]
    if problem := next(filter(None, problems), None):
        return problem
    for name in deal.asks.planets:
        if position.galaxy.planets[name].owner != deal.receiver:
            return refusals.NotTheirs(planet=name, seat=deal.receiver)
    return None


def shortfall(position: Position) -> Refusal | None:
    """Return why a legion could not hand over all that it has agreed to, or None if it can."""
    if not position.agreed:
        return None
    planets = Counter(name for goods in position.owed for name in goods.planets)
    artefacts = Counter(name for goods in position.owed for name in goods.artefacts)
    problems = [check_own(name, position) for name in planets]
    problems += [
        check_explored(name, position) for goods in position.owed for name in goods.locations
    ]
    problems += [
        refusals.ArtefactNotHeld(seat=position.seat, artefact=name)
        for name in artefacts
        if name not in position.legion.artefacts
    ]
    problems += [
        refusals.Promised(name=name)
        for name, times in (*planets.items(), *artefacts.items())
        if times > 1
    ]
    problems += [
        refusals.BeingAbandoned(planet=name)
        for name in planets
        if name in position.legion.orders.abandons
    ]
    if not (funds := garrison_and_collect(position)).solvent:
        problems.append(refusals.CannotDeliver(owed=funds.promised))
    return next(filter(None, problems), None)


def void_broken(state: AstartesState, rules: AstartesRules) -> Step[AstartesState]:
    """Call off the deals that an override or a departure has made impossible."""
    news: list[Event] = []
    galaxy = Galaxy(state)
    for receiver, received in sorted(state.deals.items()):
        for index, deal in reversed(list(enumerate(received))):
            if _broken(state, deal, rules, galaxy):
                step = set_status(state, receiver, index, "void")
                state = step.state
                news += step.events
    return Step(state, news)


def _broken(state: AstartesState, deal: Deal, rules: AstartesRules, galaxy: Galaxy) -> bool:
    parties = (deal.sender, deal.receiver)
    if deal.status in ("open", "agreed") and not all(seat in state.legions for seat in parties):
        return True
    debtors = (seat for seat in parties if deal.owed_by(seat) != NOTHING)
    return deal.status == "agreed" and any(
        shortfall(Position.of(state, seat, rules, galaxy)) for seat in debtors
    )


def deliver(turn: Turn, deals: list[Deal]) -> None:
    """Carry out the agreed deals, and let open offers lapse.

    Their money, chapters and artefacts were set aside when the turn began.
    """
    lost = frozenset(turn.changed_hands)
    for deal in deals:
        if deal.status == "open":
            turn.events.append(_deal_changed(deal, "lapsed"))
        elif deal.status == "agreed" and lost & {*deal.gives.planets, *deal.asks.planets}:
            turn.events.append(_deal_changed(deal, "void"))
            for seat in deal.sender, deal.receiver:
                turn.forces[seat].add(_amount(deal.owed_by(seat)))
                turn.forces[seat].artefacts |= {*deal.owed_by(seat).artefacts}
        elif deal.status == "agreed":
            turn.events.append(_deal_changed(deal, "delivered"))
            _hand(turn, deal.sender, deal.receiver, deal.gives)
            _hand(turn, deal.receiver, deal.sender, deal.asks)


def _hand(turn: Turn, giver: Seat, taker: Seat, goods: Goods) -> None:
    turn.forces[giver].note("trade", taker, -_amount(goods))
    turn.forces[taker].gain("trade", giver, _amount(goods))
    turn.forces[taker].artefacts |= {*goods.artefacts}
    for name in goods.locations:
        turn.learn(taker, name)
    for name in goods.planets:
        turn.hand_over(name, taker, "traded")


def _amount(goods: Goods) -> Resources:
    return Resources(chapters=goods.chapters, money=goods.money)
