"""What events and challenges share: ranked lists, and asking one player at a time."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import calendar, news, refusals
from pbem.games.thule.state import State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Wait


def turn_for(state: State, wait: Wait) -> int:
    """The turn in which a list sent now would run."""
    still_to_come = state.turn > 0 and list(Wait).index(state.wait) <= list(Wait).index(wait)
    return state.turn if still_to_come else state.turn + 1


def no_use_for_list(table: Table, seat: Seat, wait: Wait) -> Refusal | None:
    turn, player = turn_for(table.state, wait), table.player(seat)
    if turn > table.rules.campaign.turns:
        return refusals.NoMoreTurns()
    if turn == table.state.turn and not (player.has_turn or player.late):
        return refusals.NoStoryNoTurn(seat=seat)
    return None


def bad_rival(state: State, seat: Seat, rival: Seat) -> Refusal | None:
    if rival == seat:
        return refusals.NotYourself()
    return None if rival in state.players else refusals.NotInCampaign(seat=rival)


def note_if_early(table: Table, seat: Seat, wait: Wait) -> None:
    if (turn := turn_for(table.state, wait)) != table.state.turn:
        table.tell(news.ListKept(to=(seat,), wait=wait, turn=turn))


def ask(table: Table, pickers: int) -> None:
    """Ask the head of the queue, unless he has been asked or the phase's time is up."""
    if table.state.picker is None and table.now < table.state.limits[table.state.wait]:
        picker = calendar.share_time(table, pickers)
        table.tell(news.YourPick(to=(picker.seat,), wait=table.state.wait, until=picker.until))
