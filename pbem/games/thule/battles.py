"""Before a battle: the pair, their sheet, and the crowns that they spend on troops."""

from pbem.games.contract import Refusal, Seat
from pbem.games.dice import Label
from pbem.games.thule import news, refusals
from pbem.games.thule.orders import SpendCrowns
from pbem.games.thule.state import Battle, Entry, Side, Source, State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import FIGHTING, Card, Wait

DECLARING = (Wait.EVENTS, Wait.CHALLENGES, Wait.CROWNS)


def pair(table: Table, first: Seat, second: Seat, how: news.Pairing) -> Battle:
    state = table.state
    scenarios = (*table.rules.scenarios, *state.scenarios)
    label = Label(state.turn, first, "scenario", second, state.pairings)
    scenario = scenarios[table.context.dice.roll(label, len(scenarios)) - 1]
    sides = {seat: _side(table, seat) for seat in (first, second)}
    table.change(pairings=state.pairings + 1)
    if state.wait is Wait.CHALLENGES:
        for seat in sides:
            table.change_orders(seat, rivals=())
    table.dequeue(first, second)
    table.tell(news.Paired(pair=(first, second), how=how))
    battle = Battle(turn=state.turn, pair=(first, second), sides=sides, scenario=scenario)
    return table.change_battle(battle)


def _side(table: Table, seat: Seat) -> Side:
    if table.state.turn == 0:
        return Side(crowns=0)
    player = table.player(seat)
    cards = [card for card in (Card.ALL_OR_NOTHING, Card.ELITE_ARMY) if player.holds(card)]
    if player.scouting:
        cards.append(Card.SCOUTS)
    largest = seat == table.state.order[-1]
    return Side(bonus=table.rules.battle.largest_bonus if largest else 0, cards=tuple(cards))


def unpair(table: Table, battle: Battle) -> None:
    """Call a battle off, and give back the crowns spent on it."""
    table.drop_battle(battle)
    for seat in battle.pair:
        if crowns := battle.sides[seat].crowns:
            table.book(seat, Entry(turn=battle.turn, source=Source.TROOPS, amount=crowns))
    table.tell(news.Unpaired(pair=battle.pair))


def resting(state: State) -> tuple[Seat, ...]:
    """The odd players out, once the pairs are made."""
    return tuple(s for s in (state.active if state.turn else state.seats) if not state.battle_of(s))


def pair_the_rest(table: Table) -> None:
    """Pair whoever is without a rival after the sheets have gone out."""
    while len(spare := resting(table.state)) > 1:
        send_sheet(table, pair(table, spare[0], spare[1], news.Pairing.FORCED))
    _announce_rests(table)


def send_sheets(table: Table) -> None:
    for battle in table.state.current_battles:
        send_sheet(table, battle)
    _announce_rests(table)


def _announce_rests(table: Table) -> None:
    for seat in resting(table.state):
        gambled = table.player(seat).holds(Card.ALL_OR_NOTHING)
        table.tell(news.Rests(seat=seat, turn=table.state.turn, gambled=gambled))


def send_sheet(table: Table, battle: Battle) -> None:
    state = table.state
    if not (battle.mustered or undeclared(state, battle)):
        battle = _spend(table, battle)
    sheet = news.BattleSheet(
        to=battle.pair,
        battle=battle,
        crowns_until=None if battle.mustered else state.limits[Wait.CROWNS],
        until=state.limits[Wait.RESULTS if state.turn else Wait.OPENING_BATTLE],
    )
    table.tell(sheet)


def declare(table: Table, seat: Seat, order: SpendCrowns) -> Refusal | None:
    state, player = table.state, table.player(seat)
    battle = state.battle_of(seat)
    if battle and battle.turn and battle.mustered and state.wait in FIGHTING:
        return None if order.amount == battle.sides[seat].crowns else refusals.CrownsAreFinal()
    if state.wait not in DECLARING:
        return refusals.WrongMoment(needs=Wait.CROWNS, now=state.wait)
    if not player.has_turn:
        return refusals.NoStoryNoTurn(seat=seat)
    if state.wait is Wait.CROWNS and not battle:
        return refusals.NoBattle(seat=seat)
    if not 0 <= order.amount <= player.crowns:
        instead = (SpendCrowns(amount=player.crowns),)
        return refusals.NotEnoughCrowns(held=player.crowns, instead=instead)
    table.change_orders(seat, crowns=order.amount)
    return None


def undeclared(state: State, battle: Battle) -> list[Seat]:
    """Who has yet to say. An empty treasury is public, so its owner is not waited for."""
    if battle.mustered or state.wait is not Wait.CROWNS:
        return []
    players = {seat: state.players[seat] for seat in battle.pair}
    return [seat for seat, each in players.items() if each.crowns and each.orders.crowns is None]


def muster(table: Table, battle: Battle) -> Battle:
    """Unseal a battle's crowns."""
    if not battle.mustered:
        battle = _spend(table, battle)
        table.tell(news.CrownsRevealed(to=battle.pair, battle=battle))
    return battle


def unsealed(before: State, after: State) -> bool:
    """Some battle's crowns were sealed, and have been taken from the treasuries."""
    known = {battle.pair for battle in before.current_battles if battle.mustered}
    mustered = {battle.pair for battle in after.current_battles if battle.mustered}
    return before.wait is Wait.CROWNS and not mustered <= known


def _spend(table: Table, battle: Battle) -> Battle:
    for seat in battle.pair:
        player = table.player(seat)
        # The master may have taken crowns away since they were declared.
        crowns = min(player.orders.crowns or 0, player.crowns)
        if crowns:
            table.book(seat, Entry(turn=battle.turn, source=Source.TROOPS, amount=-crowns))
        table.change_orders(seat, crowns=None)
        battle = table.change_side(battle, seat, crowns=crowns)
    return battle


def muster_ready(table: Table) -> bool:
    """Unseal the battles in which both have declared. True when none is left."""
    for battle in table.state.current_battles:
        if not undeclared(table.state, battle):
            muster(table, battle)
    return all(battle.mustered for battle in table.state.current_battles)


def end_crowns(table: Table) -> None:
    for battle in table.state.current_battles:
        muster(table, battle)
    for seat in table.state.seats:
        table.change_orders(seat, crowns=None)
