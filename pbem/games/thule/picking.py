"""What events and challenges share: ranked lists, and asking one player at a time."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import calendar, events, refusals
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting
from pbem.games.thule.working_copy import Campaign


def turn_for(state: ThuleState, wait: Awaiting) -> int:
    """Return the turn in which a ranked list sent now would run."""
    still_to_come = state.turn > 0 and list(Awaiting).index(state.wait) <= list(Awaiting).index(
        wait
    )
    return state.turn if still_to_come else state.turn + 1


def check_list_can_run(campaign: Campaign, seat: Seat, wait: Awaiting) -> Refusal | None:
    turn, player = turn_for(campaign.state, wait), campaign.player(seat)
    if turn > campaign.rules.campaign.turns:
        return refusals.NoMoreTurns()
    if turn == campaign.state.turn and not (player.has_turn or player.late):
        return refusals.NoStoryNoTurn(seat=seat)
    return None


def check_rival(state: ThuleState, seat: Seat, rival: Seat) -> Refusal | None:
    if rival == seat:
        return refusals.NotYourself()
    return None if rival in state.players else refusals.NotInCampaign(seat=rival)


def note_if_early(campaign: Campaign, seat: Seat, wait: Awaiting) -> None:
    if (turn := turn_for(campaign.state, wait)) != campaign.state.turn:
        campaign.tell(events.ListKept(to=(seat,), wait=wait, turn=turn))


def unasked(state: ThuleState) -> list[Seat]:
    """List those of the queue who have not let their time pass."""
    return [seat for seat in state.queue if seat not in state.passed]


def ask(campaign: Campaign, pickers: int) -> None:
    """Ask the next in the queue to pick, unless he has been asked or the phase's time is up."""
    state = campaign.state
    if state.picker is None and unasked(state) and campaign.now < state.limits[state.wait]:
        picker = calendar.share_time(campaign, unasked(state)[0], pickers)
        campaign.tell(events.YourPick(to=(picker.seat,), wait=state.wait, until=picker.until))


def pass_over(campaign: Campaign, seat: Seat) -> None:
    """Go on to the next picker. The silent one may take what is left, until the phase's limit."""
    state = campaign.state
    campaign.change(picker=None, passed=(*state.passed, seat))
    campaign.tell(events.PickPassed(seat=seat, wait=state.wait, until=state.limits[state.wait]))
