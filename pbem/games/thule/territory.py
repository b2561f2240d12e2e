"""The starting empires: the capital and two, three or four hexes, by the opening battle."""

from collections.abc import Mapping, Sequence

from pbem.games.contract import Refusal, Seat
from pbem.games.dice import Label, by_lot
from pbem.games.thule import calendar, events, refusals
from pbem.games.thule.hex_checks import unclaimable
from pbem.games.thule.island import Island, in_map_order
from pbem.games.thule.orders import ChooseTerritory
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting, BattleOutcome, Hex
from pbem.games.thule.working_copy import Campaign

CHOOSING = (Awaiting.OPENING_BATTLE, Awaiting.TERRITORY)


def entitlement(state: ThuleState, seat: Seat, rules: ThuleRules) -> int:
    """Return how many hexes a seat gets besides his capital. No opening battle counts as a draw."""
    battle = state.battle_of(seat)
    outcome = battle.verdict.outcome(seat) if battle and battle.verdict else BattleOutcome.DRAW
    return rules.opening.hexes[outcome]


def choose(campaign: Campaign, seat: Seat, order: ChooseTerritory) -> Refusal | None:
    state, capital = campaign.state, campaign.player(seat).capital
    if state.wait not in CHOOSING or capital is None:
        return refusals.WrongMoment(needs=Awaiting.TERRITORY, now=state.wait)
    held = state.island.empire(seat)
    wanted = tuple(name for name in dict.fromkeys(order.hexes) if name not in held)
    if not wanted:
        return refusals.OnlyTheCapital(capital=capital, instead=_suggested(campaign, seat))
    for name in wanted:
        if refusal := unclaimable(state.island, name):
            return refusal
    reached = grow(state.island, seat, wanted, len(wanted))
    if stray := [name for name in wanted if name not in reached]:
        instead = _suggested(campaign, seat)
        return refusals.CutOffFromCapital(hex=stray[0], capital=capital, instead=instead)
    campaign.change_orders(seat, territory=wanted)
    return None


def grow(island: Island, seat: Seat, wanted: Sequence[Hex], count: int) -> list[Hex]:
    """Return the hexes of a list that a seat would get, in order, if nobody else wanted them."""
    taken: list[Hex] = []
    while len(taken) < count and (name := _first_listed(island, seat, wanted)):
        island = island.with_tile(name, owner=seat)
        taken.append(name)
    return taken


def suggestion(state: ThuleState, seat: Seat, rules: ThuleRules) -> ChooseTerritory:
    """Suggest a valid list of hexes, long enough for any result of the opening battle."""
    wanted = _by_merit(state, seat, rules)
    hexes = grow(state.island, seat, wanted, max(rules.opening.hexes.values()))
    return ChooseTerritory(hexes=tuple(hexes))


def _suggested(campaign: Campaign, seat: Seat) -> tuple[ChooseTerritory, ...]:
    order = suggestion(campaign.state, seat, campaign.rules)
    return (order,) if order.hexes else ()


def begin(campaign: Campaign) -> None:
    calendar.begin(campaign, Awaiting.TERRITORY)
    hexes = tuple(
        (seat, entitlement(campaign.state, seat, campaign.rules)) for seat in campaign.state.seats
    )
    campaign.tell(events.TerritoryOpened(hexes=hexes))
    queue_short_lists(campaign)


def queue_short_lists(campaign: Campaign) -> None:
    """Queue the players who have listed fewer hexes than they are due."""
    state = campaign.state
    short = tuple(
        seat
        for seat in state.seats
        if len(state.players[seat].orders.territory) < entitlement(state, seat, campaign.rules)
    )
    if short != state.queue:
        campaign.change(queue=short)


def found_empires(campaign: Campaign) -> None:
    seats = campaign.state.seats
    drawn = by_lot(campaign.context.dice, [(Label(0, seat, "territory"), seat) for seat in seats])
    due = {seat: entitlement(campaign.state, seat, campaign.rules) for seat in drawn}
    deal(campaign, dict(sorted(due.items(), key=lambda each: -each[1])))
    for seat in seats:
        campaign.change_orders(seat, territory=())
    empires = tuple((seat, campaign.state.island.empire(seat)) for seat in seats)
    campaign.tell(events.EmpiresFounded(empires=empires))


def deal(campaign: Campaign, due: Mapping[Seat, int]) -> None:
    """Deal hexes in rounds: the next of each player's list, else the best that nobody asked for."""
    asked = {name for seat in due for name in campaign.player(seat).orders.territory}
    for dealt in range(max(due.values())):
        for seat in (seat for seat, count in due.items() if count > dealt):
            spare = sorted(_by_merit(campaign.state, seat, campaign.rules), key=asked.__contains__)
            wanted = [*campaign.player(seat).orders.territory, *spare]
            # An empire that is walled in still gets its due, from the nearest free land.
            if name := _first_listed(campaign.state.island, seat, wanted) or next(
                iter(spare), None
            ):
                campaign.change_hex(name, owner=seat)


def _first_listed(island: Island, seat: Seat, wanted: Sequence[Hex]) -> Hex | None:
    return next((n for n in wanted if island.is_free(n) and island.touches(n, seat)), None)


def _by_merit(state: ThuleState, seat: Seat, rules: ThuleRules) -> list[Hex]:
    """Sort the free hexes by distance from a seat's capital, and then by their worth for a mine."""
    island, capital = state.island, state.players[seat].capital or state.island.ruins

    def merit(name: Hex) -> tuple[int, int]:
        dice = rules.income.mine_dice.get(island.tiles[name].terrain, 0)
        return island.distance(name, capital), -dice

    return sorted(filter(island.is_free, in_map_order(island.tiles)), key=merit)
