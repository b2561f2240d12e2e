"""Stories: which turn each counts for. Without one, a player has no turn."""

from datetime import datetime

from pbem.games.contract import MASTER, Refusal, Seat
from pbem.games.thule import events, refusals
from pbem.games.thule.events import CountedAs
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import FINALE, Awaiting
from pbem.games.thule.working_copy import Campaign

# One late story can be admitted and the next still count; more than that are never needed.
_WORTH_KEEPING = 2


def next_due(state: ThuleState, rules: ThuleRules) -> datetime | None:
    """Return when the next turn's story is due, or None for the closing summary."""
    return state.limits.get(Awaiting.MONTH) if state.turn < rules.campaign.turns else None


def has_told(state: ThuleState, seat: Seat) -> bool:
    """Tell whether a seat has sent the next turn's story in time, or the closing summary."""
    due = state.limits.get(Awaiting.MONTH)
    return any(due is None or arrival < due for arrival in state.players[seat].stories.unspent)


def credit(campaign: Campaign, seat: Seat) -> None:
    state = campaign.state
    if seat in state.left_out and state.wait not in (*FINALE, Awaiting.OVER):
        campaign.tell(events.StoryCounted(to=(seat,), seat=seat, counted=CountedAs.LEFT_OUT))
        campaign.tell(events.LeftOutWrote(seat=seat))
    elif seat not in state.players or state.wait is Awaiting.OVER:
        campaign.tell(events.StoryCounted(to=(seat,), seat=seat, counted=CountedAs.NOTHING))
    # A report marked as a story is credited both by its order and by its prose.
    elif campaign.now not in campaign.player(seat).stories.unspent:
        counted, turn = _count(campaign, seat)
        campaign.tell(events.StoryCounted(to=(seat,), seat=seat, counted=counted, turn=turn))


def _count(campaign: Campaign, seat: Seat) -> tuple[CountedAs, int]:
    state, player = campaign.state, campaign.player(seat)
    if not player.stories.army:
        campaign.change_stories(seat, army=True)
        return CountedAs.ARMY, 0
    can_play = state.wait is Awaiting.EVENTS and not player.has_turn
    if state.began and campaign.now < state.began:
        if player.has_turn:
            return CountedAs.EXTRA, state.turn
        if can_play:
            _give_turn(campaign, seat)
            return CountedAs.TURN, state.turn
        campaign.tell(events.StoryConfirmedLate(to=(seat, MASTER), seat=seat, turn=state.turn))

    told, due = has_told(state, seat), next_due(state, campaign.rules)
    _keep(campaign, seat, due)
    if can_play:
        if not player.late:
            ask_about_late(campaign, seat)
        return CountedAs.LATE, state.turn
    if due is None:
        return CountedAs.SUMMARY, 0
    if campaign.now < due:
        return CountedAs.EXTRA if told else CountedAs.TURN, state.turn + 1
    # The month has turned, though the campaign has yet to.
    if not told:
        return CountedAs.LATE, state.turn + 1
    if state.turn + 2 > campaign.rules.campaign.turns:
        return CountedAs.SUMMARY, 0
    return CountedAs.TURN, state.turn + 2


def _keep(campaign: Campaign, seat: Seat, due: datetime | None) -> None:
    unspent = campaign.player(seat).stories.unspent
    alike = [each for each in unspent if due is None or (each < due) == (campaign.now < due)]
    if len(alike) < _WORTH_KEEPING:
        campaign.change_stories(seat, unspent=tuple(sorted((*unspent, campaign.now))))


def count_report(campaign: Campaign, seat: Seat) -> Refusal | None:
    """Count a seat's battle report as his story, which is what `Vale como historia` asks."""
    if not campaign.player(seat).stories.report:
        return refusals.NoReportToCount()
    campaign.change_stories(seat, report=False)
    credit(campaign, seat)
    return None


def defer_early_stories(campaign: Campaign, due: datetime) -> None:
    """Prepare for the stories' deadline moving later.

    A story already counted for the turn after the next must still count for that one.
    """
    state = campaign.state
    was = state.limits[Awaiting.MONTH]
    for seat in state.seats:
        if due > was and has_told(state, seat):
            unspent = state.players[seat].stories.unspent
            moved = tuple(arrival if arrival < was else max(arrival, due) for arrival in unspent)
            campaign.change_stories(seat, unspent=moved)


def spend(campaign: Campaign, seat: Seat, due: datetime) -> None:
    """Give a seat the new turn if a story of his came in time, and use it up. Later ones stay."""
    unspent = campaign.player(seat).stories.unspent
    later = tuple(arrival for arrival in unspent if arrival >= due)
    campaign.change_stories(seat, unspent=later)
    campaign.change_player(seat, has_turn=len(later) < len(unspent))


def ask_about_late(campaign: Campaign, seat: Seat) -> None:
    campaign.change_player(seat, late=True)
    state = campaign.state
    campaign.tell(events.LateStory(seat=seat, turn=state.turn, until=state.limits[Awaiting.EVENTS]))


def turn_down(campaign: Campaign, seat: Seat, *, silent: bool) -> None:
    campaign.change_player(seat, late=False)
    campaign.tell(events.StoryNotAdmitted(seat=seat, turn=campaign.state.turn, silent=silent))


def admit(campaign: Campaign, seat: Seat) -> Refusal | None:
    """Count a story as told, on the master's word: the army's, a late one, or the next one owed."""
    state, player = campaign.state, campaign.player(seat)
    turn = state.turn
    if state.wait is Awaiting.EVENTS and not player.has_turn:
        campaign.change_stories(seat, army=True, unspent=player.stories.unspent[1:])
        _give_turn(campaign, seat)
    elif not player.stories.army:
        campaign.change_stories(seat, army=True)
        turn = 0
    elif turn and not player.has_turn and state.wait not in (Awaiting.MONTH, *FINALE):
        return refusals.WrongMoment(needs=Awaiting.EVENTS, now=state.wait)
    # Just after an admission, a second copy of it must not give away the next story.
    elif state.wait in (Awaiting.ARMIES, Awaiting.EVENTS) or has_told(state, seat):
        return refusals.StoryNotOwed(seat=seat)
    else:
        in_time = (
            min(campaign.now, state.limits.get(Awaiting.MONTH, campaign.now)) - datetime.resolution
        )
        campaign.change_stories(seat, unspent=(in_time, *player.stories.unspent[1:]))
        turn += 1
    campaign.tell(events.StoryAdmitted(seat=seat, turn=turn))
    return None


def _give_turn(campaign: Campaign, seat: Seat) -> None:
    campaign.change_player(seat, has_turn=True, late=False)
    campaign.change(queue=(*campaign.state.queue, seat))
