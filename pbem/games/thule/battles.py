"""Before a battle: the pair, their sheet, and the crowns that they spend on troops."""

from pbem.games.contract import Refusal, Seat
from pbem.games.dice import Label
from pbem.games.thule import events, refusals, scenarios
from pbem.games.thule.orders import SpendCrowns
from pbem.games.thule.state import Battle, CrownSource, PlayerSide, ThuleState, TreasuryEntry
from pbem.games.thule.terms import FIGHTING, Awaiting, Card
from pbem.games.thule.working_copy import Campaign

DECLARING = (Awaiting.EVENTS, Awaiting.CHALLENGES, Awaiting.CROWNS)


def pair(campaign: Campaign, first: Seat, second: Seat, how: events.Pairing) -> Battle:
    state = campaign.state
    in_draw = scenarios.in_draw(state, campaign.rules)
    label = Label(state.turn, first, "scenario", second, state.pairings)
    scenario = in_draw[campaign.context.dice.roll(label, len(in_draw)) - 1]
    sides = {seat: _side(campaign, seat) for seat in (first, second)}
    campaign.change(pairings=state.pairings + 1)
    if state.wait is Awaiting.CHALLENGES:
        for seat in sides:
            campaign.change_orders(seat, rivals=())
    campaign.dequeue(first, second)
    campaign.tell(events.Paired(pair=(first, second), how=how))
    battle = Battle(turn=state.turn, pair=(first, second), sides=sides, scenario=scenario)
    return campaign.change_battle(battle)


def _side(campaign: Campaign, seat: Seat) -> PlayerSide:
    if campaign.state.turn == 0:
        return PlayerSide(crowns=0)
    player = campaign.player(seat)
    cards = [card for card in (Card.ALL_OR_NOTHING, Card.ELITE_ARMY) if player.holds(card)]
    if player.scouting:
        cards.append(Card.SCOUTS)
    largest = seat == campaign.state.order[-1]
    return PlayerSide(
        bonus=campaign.rules.battle.largest_bonus if largest else 0, cards=tuple(cards)
    )


def unpair(campaign: Campaign, battle: Battle) -> None:
    """Call a battle off, and give back the crowns spent on it."""
    campaign.drop_battle(battle)
    for seat in battle.pair:
        if crowns := battle.sides[seat].crowns:
            campaign.book(
                seat, TreasuryEntry(turn=battle.turn, source=CrownSource.TROOPS, amount=crowns)
            )
    campaign.tell(events.Unpaired(pair=battle.pair))


def resting(state: ThuleState) -> tuple[Seat, ...]:
    """Return the players who have no rival, once the pairs are made."""
    return tuple(s for s in (state.active if state.turn else state.seats) if not state.battle_of(s))


def pair_the_rest(campaign: Campaign) -> None:
    """Pair whoever is without a rival after the sheets have gone out."""
    while len(spare := resting(campaign.state)) > 1:
        send_sheet(campaign, pair(campaign, spare[0], spare[1], events.Pairing.FORCED))
    _announce_rests(campaign)


def send_sheets(campaign: Campaign) -> None:
    for battle in campaign.state.current_battles:
        send_sheet(campaign, battle)
    _announce_rests(campaign)


def _announce_rests(campaign: Campaign) -> None:
    for seat in resting(campaign.state):
        gambled = campaign.player(seat).holds(Card.ALL_OR_NOTHING)
        campaign.tell(events.Rests(seat=seat, turn=campaign.state.turn, gambled=gambled))


def send_sheet(campaign: Campaign, battle: Battle) -> None:
    state = campaign.state
    if not (battle.mustered or undeclared(state, battle)):
        battle = _spend(campaign, battle)
    sheet = events.BattleSheet(
        to=battle.pair,
        battle=battle,
        crowns_until=None if battle.mustered else state.limits[Awaiting.CROWNS],
        until=state.limits[Awaiting.RESULTS if state.turn else Awaiting.OPENING_BATTLE],
    )
    campaign.tell(sheet)


def declare(campaign: Campaign, seat: Seat, order: SpendCrowns) -> Refusal | None:
    state, player = campaign.state, campaign.player(seat)
    battle = state.battle_of(seat)
    if battle and battle.turn and battle.mustered and state.wait in FIGHTING:
        return None if order.amount == battle.sides[seat].crowns else refusals.CrownsAreFinal()
    if state.wait not in DECLARING:
        return refusals.WrongMoment(needs=Awaiting.CROWNS, now=state.wait)
    if not player.has_turn:
        return refusals.NoStoryNoTurn(seat=seat)
    if state.wait is Awaiting.CROWNS and not battle:
        return refusals.NoBattle(seat=seat)
    if not 0 <= order.amount <= player.crowns:
        instead = (SpendCrowns(amount=player.crowns),)
        return refusals.NotEnoughCrowns(held=player.crowns, instead=instead)
    campaign.change_orders(seat, crowns=order.amount)
    return None


def undeclared(state: ThuleState, battle: Battle) -> list[Seat]:
    """List who has yet to declare crowns. Treasuries are public, so an empty one is not awaited."""
    if battle.mustered or state.wait is not Awaiting.CROWNS:
        return []
    players = {seat: state.players[seat] for seat in battle.pair}
    return [seat for seat, each in players.items() if each.crowns and each.orders.crowns is None]


def reveal_crowns(campaign: Campaign, battle: Battle) -> Battle:
    """Reveal and spend the crowns that both players declared for a battle."""
    if not battle.mustered:
        battle = _spend(campaign, battle)
        campaign.tell(events.CrownsRevealed(to=battle.pair, battle=battle))
    return battle


def unsealed(before: ThuleState, after: ThuleState) -> bool:
    """Tell whether any battle's sealed crowns were revealed between two states."""
    known = {battle.pair for battle in before.current_battles if battle.mustered}
    mustered = {battle.pair for battle in after.current_battles if battle.mustered}
    return before.wait is Awaiting.CROWNS and not mustered <= known


def _spend(campaign: Campaign, battle: Battle) -> Battle:
    for seat in battle.pair:
        player = campaign.player(seat)
        # The master may have taken crowns away since they were declared.
        crowns = min(player.orders.crowns or 0, player.crowns)
        if crowns:
            campaign.book(
                seat, TreasuryEntry(turn=battle.turn, source=CrownSource.TROOPS, amount=-crowns)
            )
        campaign.change_orders(seat, crowns=None)
        battle = campaign.change_side(battle, seat, crowns=crowns)
    return battle


def reveal_declared(campaign: Campaign) -> bool:
    """Reveal the crowns of each battle in which both have declared. True when none is left."""
    for battle in campaign.state.current_battles:
        if not undeclared(campaign.state, battle):
            reveal_crowns(campaign, battle)
    return all(battle.mustered for battle in campaign.state.current_battles)


def end_crowns(campaign: Campaign) -> None:
    for battle in campaign.state.current_battles:
        reveal_crowns(campaign, battle)
    for seat in campaign.state.seats:
        campaign.change_orders(seat, crowns=None)
