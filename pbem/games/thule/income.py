"""Where crowns come from: mines, cities and raids."""

from pbem.games.contract import Seat
from pbem.games.dice import Label
from pbem.games.thule import news
from pbem.games.thule.state import Entry, Source, State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Building, Card, Hex


def fooled(state: State, seat: Seat) -> bool:
    """El oro de los tontos stops all three."""
    return state.aimed_at(seat, Card.FOOLS_GOLD) is not None


def collect(table: Table) -> None:
    island = table.state.island
    for seat in table.state.active:
        if fooled(table.state, seat):
            table.tell(news.IncomeBlocked(to=(seat,), seat=seat))
            continue
        entries = (
            *(_mine(table, seat, name) for name in island.built(seat, Building.MINE)),
            *(_city(table, seat, name) for name in island.built(seat, Building.CITY)),
        )
        if entries:
            treasury = table.player(seat).crowns
            table.tell(news.IncomeCollected(seat=seat, entries=entries, treasury=treasury))


def _mine(table: Table, seat: Seat, name: Hex) -> Entry:
    count = table.rules.income.mine_dice[table.state.island.tiles[name].terrain]
    dice = table.roll(Label(table.state.turn, seat, "mine", name), count)
    exhausted = len(set(dice)) == 1
    if exhausted:
        table.change_hex(name, building=None)
    return _earn(table, seat, Source.MINE, dice, name, exhausted=exhausted)


def _city(table: Table, seat: Seat, name: Hex) -> Entry:
    dice = table.roll(Label(table.state.turn, seat, "city", name), table.rules.income.city_dice)
    return _earn(table, seat, Source.CITY, dice, name)


def raid(table: Table, seat: Seat, revision: int) -> Entry:
    turn = table.state.turn
    earlier = sum(e.turn == turn and e.source is Source.RAID for e in table.player(seat).entries)
    label = Label(turn, seat, "raid", occurrence=earlier, revision=revision)
    return _earn(table, seat, Source.RAID, table.roll(label, table.rules.income.raid_dice))


def _earn(
    table: Table,
    seat: Seat,
    source: Source,
    dice: tuple[int, ...],
    name: Hex | None = None,
    *,
    exhausted: bool = False,
) -> Entry:
    turn, amount = table.state.turn, sum(dice) * table.rules.income.crowns_per_pip
    entry = Entry(turn=turn, source=source, amount=amount, hex=name, dice=dice, exhausted=exhausted)
    table.book(seat, entry)
    return entry
