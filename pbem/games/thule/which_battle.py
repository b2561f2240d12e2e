"""Finds the battle that a command is about, since a player may have one left from last month."""

from collections.abc import Callable
from typing import TypeVar

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import orders, refusals
from pbem.games.thule.state import Battle, ThuleState
from pbem.games.values import replace

C = TypeVar("C", bound=orders.AboutBattle)


def find(
    state: ThuleState, seat: Seat, command: orders.AboutBattle, fits: Callable[[Battle], bool]
) -> Battle | Refusal:
    """Return the one battle of a seat's that a command names and fits, or ask which.

    If it fits none, that is his latest, so that the caller can say what is wrong with it.
    """
    own = state.battles_of(seat)
    named = [
        battle
        for battle in own
        if command.rival in (None, battle.rival(seat)) and command.turn in (None, battle.turn)
    ]
    if not named and command.rival is None and command.turn is None:
        return refusals.NoBattle(seat=seat)
    if not named:
        # Who gives the wrong month means a battle that is gone, so no other is offered for it.
        others = filter(fits, own if command.turn is None else ())
        instead = tuple(naming(state, seat, command, each) for each in others)
        return refusals.NotHisBattle(
            seat=seat, rival=command.rival, turn=command.turn, instead=instead
        )
    fitting = list(filter(fits, named))
    if fitting[1:]:
        instead = tuple(naming(state, seat, command, each) for each in fitting)
        return refusals.WhichBattle(battles=tuple(fitting), instead=instead)
    return (fitting or named)[-1]


def naming(state: ThuleState, seat: Seat, command: C, battle: Battle) -> C:
    """Return a command with as much of a battle's name as sets it apart from the seat's others."""
    rival, own = battle.rival(seat), state.battles_of(seat)
    if own == [battle] and battle.turn == state.turn and not (battle.until or command.rival):
        return replace(command, turn=None)
    rematch = sum(each.rival(seat) == rival for each in own) > 1
    return replace(command, rival=rival, turn=battle.turn if rematch else None)


def carries_over(state: ThuleState, seat: Seat, order: orders.ThuleOrder) -> bool:
    """Tell whether an order is about a battle that an earlier turn has left behind."""
    earlier = [each for each in state.battles_of(seat) if each.turn < state.turn]
    match order:
        case orders.AboutBattle(turn=int(turn)):
            return any(each.turn == turn for each in earlier)
        case orders.PostponeBattle(rival=None) if any(each.is_asked_for for each in earlier):
            return True
        case orders.AboutBattle(rival=None):
            return any(each.until and not each.verdict for each in earlier)
        case orders.AboutBattle(rival=rival):
            # With a rematch in this turn, a closed battle would leave it to be taken for that one.
            rematch = (battle := state.battle_of(seat)) is not None and rival in battle.pair
            return any(rival in each.pair and not (rematch and each.verdict) for each in earlier)
        case orders.GiveEpithet() | orders.SetEquipment() | orders.CountAsStory():
            return any(each.until for each in earlier)
    return False
