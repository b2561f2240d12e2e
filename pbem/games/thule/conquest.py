"""The conquest phase: the monthly report, sealed lists of purchases, and their resolution."""

from collections import deque
from collections.abc import Iterator

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import battles, calendar, events, income, refusals, results
from pbem.games.thule.events import Bought
from pbem.games.thule.orders import Build, ClaimHex, ConquerHex, Purchase, Raid
from pbem.games.thule.purchases import Market, alternatives, forecast, may_buy
from pbem.games.thule.standings import standings
from pbem.games.thule.state import PendingPurchase, ThuleState
from pbem.games.thule.terms import FIGHTING, Awaiting
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace

_SUGGESTIONS = 3


def begin(campaign: Campaign) -> None:
    calendar.begin(campaign, Awaiting.PURCHASES)
    state = campaign.state
    rested = {s: results.earned_resting(state, s, campaign.rules) for s in battles.resting(state)}
    for seat, points in rested.items():
        campaign.add_points(seat, points)
        campaign.change_player(seat, rested=state.turn)
    for seat in state.seats:
        _send_accounts(campaign, seat)
    campaign.tell(
        events.MonthClosed(
            turn=state.turn,
            month=calendar.month_of(state.first_month, state.turn),
            picks=tuple((seat, pick) for seat in state.order if (pick := state.players[seat].pick)),
            battles=tuple(b for b in state.all_battles if state.turn in (b.turn, b.counts_in)),
            rested=tuple(rested.items()),
            without_story=tuple(seat for seat in state.seats if seat not in state.active),
            standings=standings(campaign.state),
        )
    )
    campaign.report = state.turn


def _send_accounts(campaign: Campaign, seat: Seat) -> None:
    player = campaign.player(seat)
    campaign.tell(
        events.Accounts(
            to=(seat,),
            seat=seat,
            had_turn=player.has_turn,
            battle=campaign.state.battle_of(seat),
            strikes=player.strikes,
            brought_forward=player.brought_forward,
            entries=player.entries,
            crowns=player.crowns,
            points=player.points,
        )
    )
    campaign.change_player(seat, brought_forward=player.crowns, ledger={})


def undecided(state: ThuleState) -> tuple[Seat, ...]:
    players = {seat: state.players[seat] for seat in state.active}
    return tuple(
        seat for seat, each in players.items() if each.points and not each.orders.purchases
    )


def note_unspent(campaign: Campaign) -> None:
    """Note whose purchases leave points unspent.

    Lists grow one mail at a time, so only its owner can say that a short one is complete.
    """
    state = campaign.state
    # After the last turn, a postponed battle has no purchases left to count in.
    last = state.turn == campaign.rules.campaign.turns
    to_play = {seat for each in state.postponed_battles if last for seat in each.pair}
    short = tuple(
        s for s in state.active if s in to_play or forecast(state, s, campaign.rules)[0].points[s]
    )
    if short != state.unfinished:
        campaign.change(unfinished=short)


def order_purchase(campaign: Campaign, seat: Seat, purchase: Purchase) -> Refusal | None:
    state, player = campaign.state, campaign.player(seat)
    if state.turn and not player.has_turn and state.wait in (*FIGHTING, Awaiting.PURCHASES):
        return refusals.NoStoryNoTurn(seat=seat)
    if not may_buy(state, seat):
        return refusals.WrongMoment(needs=Awaiting.PURCHASES, now=state.wait)
    if not alternatives(purchase) or (isinstance(purchase, Raid) and purchase.times < 1):
        return refusals.NothingOrdered()
    market, _ = forecast(state, seat, campaign.rules)
    first, *others = alternatives(purchase)
    quote = market.quote(seat, first)
    if isinstance(quote, Refusal):
        return replace(quote, instead=_instead(market, seat, first))
    for other in others:
        if refusal := _hopeless(campaign, seat, other):
            return replace(refusal, instead=(first,))
    pending = PendingPurchase(purchase=purchase, revision=campaign.context.revision)
    campaign.change_orders(seat, purchases=(*player.orders.purchases, pending))
    return None


def _hopeless(campaign: Campaign, seat: Seat, fallback: Purchase) -> Refusal | None:
    """Return why a fallback purchase could never work, whichever earlier purchases succeed."""
    market = Market(campaign.state, campaign.rules)
    for pending in campaign.player(seat).orders.purchases:
        for earlier in alternatives(pending.purchase):
            if isinstance(earlier, ClaimHex | ConquerHex) and earlier != fallback:
                market.island = market.island.with_tile(earlier.hexes[0], owner=seat)
    price = market.price(seat, fallback)
    # Taking every alternative at once may leave the rival a last hex that he would not have.
    return None if isinstance(price, int | refusals.LastHex) else price


def _instead(market: Market, seat: Seat, refused: Purchase) -> tuple[Purchase, ...]:
    """Suggest the purchases most like a refused one that would work."""
    offers = [offer.purchase for offer in market.offers(seat)]
    if isinstance(refused, Raid):
        times = market.points[seat] // market.rules.prices.raid
        return (Raid(times=times),) if Raid() in offers else ()
    if isinstance(refused, Build):
        builds = [each for each in offers if isinstance(each, Build)]
        here = [each for each in builds if each.hex == refused.hex]
        elsewhere = [each for each in builds if each.building is refused.building]
        return tuple((here + elsewhere)[:_SUGGESTIONS])
    name = refused.hexes[0]
    takings = [each for each in offers if isinstance(each, ClaimHex | ConquerHex)]
    if other_verb := [each for each in takings if each.hexes == refused.hexes]:
        return tuple(other_verb)
    alike = [each for each in takings if type(each) is type(refused)]
    if name in market.island.tiles:
        alike.sort(key=lambda each: market.island.distance(name, each.hexes[0]))
    return tuple(alike[:_SUGGESTIONS])


def resolve(campaign: Campaign) -> None:
    """Carry out the purchases in rounds: one for each player, from the smallest empire."""
    state = campaign.state
    market = Market(state, campaign.rules)
    lists = {seat: deque(_singly(state, seat)) for seat in state.active}
    bought: list[Bought] = []
    while any(lists.values()):
        for seat, pending in lists.items():
            bought += _buy_next(campaign, market, seat, pending)
    if (
        not campaign.rules.settings.save_empire_points
        or state.turn == campaign.rules.campaign.turns
    ):
        for seat in state.active:
            bought += _raid_with_leftovers(campaign, market, seat)
    campaign.change(island=market.island)
    for seat in state.seats:
        campaign.change_player(seat, points=market.points[seat])
        campaign.change_orders(seat, purchases=())
    final = standings(campaign.state)
    campaign.tell(events.PurchasesMade(turn=state.turn, bought=tuple(bought), standings=final))


def _singly(state: ThuleState, seat: Seat) -> Iterator[PendingPurchase]:
    for pending in state.players[seat].orders.purchases:
        if isinstance(pending.purchase, Raid):
            yield from [replace(pending, purchase=Raid())] * pending.purchase.times
        else:
            yield pending


def _buy_next(
    campaign: Campaign, market: Market, seat: Seat, queue: deque[PendingPurchase]
) -> list[Bought]:
    """Make a seat's next purchase that works. One that fails costs nothing, not even the round."""
    while queue:
        pending = queue.popleft()
        outcome = market.buy(seat, pending.purchase)
        if not isinstance(outcome, Bought):
            campaign.tell(events.PurchaseFailed(to=(seat,), purchase=pending.purchase, why=outcome))
        elif isinstance(pending.purchase, Raid):
            return [replace(outcome, loot=(income.raid(campaign, seat, pending.revision),))]
        else:
            return [outcome]
    return []


def _raid_with_leftovers(campaign: Campaign, market: Market, seat: Seat) -> list[Bought]:
    times = market.points[seat] // campaign.rules.prices.raid
    raids = market.buy(seat, Raid(times=times))
    if lost := market.points[seat]:
        campaign.tell(events.PointsLost(to=(seat,), points=lost))
        market.points[seat] = 0
    if not (times and isinstance(raids, Bought)):
        return []
    revision = max((each.revision for each in campaign.player(seat).orders.purchases), default=0)
    loot = tuple(income.raid(campaign, seat, revision) for _ in range(times))
    return [replace(raids, loot=loot, leftover=True)]
