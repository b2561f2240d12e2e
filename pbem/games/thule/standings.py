"""Which empire is larger: by hexes, then cities, then castles, then a public die."""

from collections.abc import Sequence
from itertools import groupby

from pbem.games.contract import Seat
from pbem.games.dice import Label
from pbem.games.thule.events import EmpireStanding
from pbem.games.thule.state import ThuleState
from pbem.games.thule.working_copy import Campaign


def standings(state: ThuleState) -> tuple[EmpireStanding, ...]:
    """Rank the empires from the largest, with ties left unbroken."""
    seats = sorted(state.seats, key=state.island.size, reverse=True)
    return tuple(_standing(state, seat) for seat in seats)


def smallest_first(campaign: Campaign, turn: int) -> tuple[EmpireStanding, ...]:
    state = campaign.state
    by_size = groupby(sorted(state.seats, key=state.island.size), key=state.island.size)
    return tuple(each for _, tied in by_size for each in _roll_off(campaign, turn, list(tied), ()))


def _roll_off(
    campaign: Campaign, turn: int, tied: Sequence[Seat], rolled: tuple[int, ...]
) -> list[EmpireStanding]:
    """Break a tie with dice: the lower roll is the smaller empire, and equal rolls roll again."""
    if len(tied) == 1:
        return [_standing(campaign.state, tied[0], rolled)]
    dice = campaign.context.dice
    rolls = {seat: dice.roll(Label(turn, seat, "tie", occurrence=len(rolled))) for seat in tied}
    return [
        standing
        for die in sorted(set(rolls.values()))
        for standing in _roll_off(
            campaign, turn, [s for s in tied if rolls[s] == die], (*rolled, die)
        )
    ]


def _standing(state: ThuleState, seat: Seat, dice: tuple[int, ...] = ()) -> EmpireStanding:
    player = state.players[seat]
    hexes, cities, castles = state.island.size(seat)
    return EmpireStanding(
        seat=seat,
        hexes=hexes,
        cities=cities,
        castles=castles,
        crowns=player.crowns,
        points=player.points,
        dice=dice,
    )
