"""Which empire is larger: by hexes, then cities, then castles, then a public die."""

from collections.abc import Sequence
from itertools import groupby

from pbem.games.contract import Seat
from pbem.games.dice import Label
from pbem.games.thule.news import Standing
from pbem.games.thule.state import State
from pbem.games.thule.table import Table


def standings(state: State) -> tuple[Standing, ...]:
    """From the largest, with ties left unbroken."""
    seats = sorted(state.seats, key=state.island.size, reverse=True)
    return tuple(_standing(state, seat) for seat in seats)


def smallest_first(table: Table, turn: int) -> tuple[Standing, ...]:
    state = table.state
    by_size = groupby(sorted(state.seats, key=state.island.size), key=state.island.size)
    return tuple(each for _, tied in by_size for each in _roll_off(table, turn, list(tied), ()))


def _roll_off(
    table: Table, turn: int, tied: Sequence[Seat], rolled: tuple[int, ...]
) -> list[Standing]:
    """The lower die is the smaller empire. Those who tie again roll again."""
    if len(tied) == 1:
        return [_standing(table.state, tied[0], rolled)]
    dice = table.context.dice
    rolls = {seat: dice.roll(Label(turn, seat, "tie", occurrence=len(rolled))) for seat in tied}
    return [
        standing
        for die in sorted(set(rolls.values()))
        for standing in _roll_off(table, turn, [s for s in tied if rolls[s] == die], (*rolled, die))
    ]


def _standing(state: State, seat: Seat, dice: tuple[int, ...] = ()) -> Standing:
    player = state.players[seat]
    hexes, cities, castles = state.island.size(seat)
    return Standing(
        seat=seat,
        hexes=hexes,
        cities=cities,
        castles=castles,
        crowns=player.crowns,
        points=player.points,
        dice=dice,
    )
