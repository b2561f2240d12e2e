"""Before turn 1: army stories, then the draw of capitals and of the opening battles."""

from pbem.games.contract import MASTER, Refusal, Seat
from pbem.games.dice import Label, by_lot
from pbem.games.thule import battles, calendar, epithets, news, refusals
from pbem.games.thule.orders import NameArmy
from pbem.games.thule.state import State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Hex, Wait, folded

_LONGEST_NAME = 60
# The players who owe a story get the first extension, and the master the second.
_GRACES = 2


def name_army(table: Table, seat: Seat, order: NameArmy) -> Refusal | None:
    known, player = table.rules.army_called(order.name), table.player(seat)
    name = known.name if known else " ".join(order.name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        return refusals.BadName(longest=_LONGEST_NAME)
    if folded(name) == folded(player.army):
        return None
    if player.army and (player.honours or (table.state.turn and player.last_battle)):
        return refusals.ArmyIsFixed(army=player.army)
    table.change_player(seat, army=name)
    if not epithets.of_army(table.state, name, table.rules):
        table.tell(news.EpithetsWanted(seat=seat, army=name))
    return None


def untold(state: State) -> tuple[Seat, ...]:
    return tuple(seat for seat in state.seats if not state.players[seat].stories.army)


def can_start(table: Table) -> bool:
    told = len(table.state.players) - len(untold(table.state))
    return told >= table.rules.campaign.fewest_players


def expire(table: Table) -> None:
    """Time is up for army stories: extend it, then ask the master, then start without them."""
    graces, missing, times = table.state.graces, untold(table.state), table.rules.calendar
    if graces >= _GRACES and can_start(table):
        draw(table)
        return
    extension = times.army_grace if graces < _GRACES else times.army_retry
    until = calendar.on_the_hour(table.now, extension, table.context.zone)
    table.change(graces=graces + 1)
    calendar.move_limit(table, until)
    if missing:
        table.tell(news.StoryOwed(to=missing, turn=0, due=until))
    if graces or not missing:
        table.tell(news.ArmiesMissing(seats=missing, until=until, can_start=can_start(table)))


def draw(table: Table) -> None:
    if missing := untold(table.state):
        players = {seat: each for seat, each in table.state.players.items() if seat not in missing}
        table.change(players=players, left_out=missing)
        table.tell(news.LeftOut(seats=missing))
    calendar.begin(table, Wait.OPENING_BATTLE)
    seats = table.state.seats
    capitals = {seat: land(table, seat) for seat in seats}
    table.tell(news.CapitalsDrawn(capitals=tuple(capitals.items())))

    founder = {capital: seat for seat, capital in capitals.items()}
    ring = [founder[capital] for capital in table.state.island.clockwise(founder)]
    start = table.context.dice.roll(Label(0, MASTER, "pairing"), len(ring)) - 1
    ring = ring[start:] + ring[:start]
    for first, second in zip(ring[::2], ring[1::2], strict=False):
        battles.pair(table, first, second, news.Pairing.NEIGHBOURS)
    battles.send_sheets(table)


def free_landings(state: State) -> list[Hex]:
    return [name for name in state.island.landings if state.island.is_free(name)]


def land(table: Table, seat: Seat) -> Hex:
    """Draw a player's capital among the landing points that are free."""
    number = table.player(seat).number
    tickets = [
        (Label(0, seat, "capital", name, number), name) for name in free_landings(table.state)
    ]
    capital = by_lot(table.context.dice, tickets)[0]
    table.change_player(seat, capital=capital)
    table.change_hex(capital, owner=seat)
    return capital
