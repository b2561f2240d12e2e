"""The course of a campaign: whom each step waits for, how it ends, and which comes next."""

from datetime import UTC, datetime
from typing import assert_never

from pbem.games.contract import Refusal, Seat, Stage
from pbem.games.thule import (
    battles,
    calendar,
    cards,
    challenges,
    conquest,
    ending,
    income,
    picking,
    postponement,
    refusals,
    results,
    setup,
    stories,
    territory,
)
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting
from pbem.games.thule.working_copy import Campaign

PHASES = {
    "setup": (Awaiting.ARMIES, Awaiting.OPENING_BATTLE, Awaiting.TERRITORY),
    "events": (Awaiting.EVENTS,),
    "challenges": (Awaiting.CHALLENGES,),
    "battles": (Awaiting.CROWNS, Awaiting.RESULTS, Awaiting.DISPUTES),
    "conquest": (Awaiting.PURCHASES, Awaiting.MONTH),
    "finale": (Awaiting.SUMMARIES, Awaiting.FINAL_BATTLE),
    "over": (Awaiting.OVER,),
}


def stage(state: ThuleState) -> Stage:
    phase = next(name for name, waits in PHASES.items() if state.wait in waits)
    # A turn that nobody plays does not close early, so the master has all month to take it back.
    sealed = state.wait is Awaiting.PURCHASES and bool(state.active)
    return Stage(
        turn=state.turn,
        phase="setup" if state.turn == 0 and state.wait is Awaiting.MONTH else phase,
        step=state.wait.value,
        deadline=calendar.deadline(state),
        playing=state.seats,
        awaited=_awaited(state),
        sealed=sealed,
        quorum=tuple(s for s in state.active if s in state.unfinished) if sealed else (),
        gathering=state.wait is Awaiting.ARMIES,
        between_turns=state.wait is Awaiting.MONTH,
        over=state.wait is Awaiting.OVER,
    )


def _awaited(state: ThuleState) -> tuple[Seat, ...]:
    match state.wait:
        case Awaiting.ARMIES:
            return setup.without_army_story(state)
        case Awaiting.TERRITORY:
            return state.queue
        case Awaiting.EVENTS | Awaiting.CHALLENGES:
            return state.may_pick
        case Awaiting.CROWNS:
            return tuple(
                s for each in state.current_battles for s in battles.undeclared(state, each)
            )
        case Awaiting.OPENING_BATTLE | Awaiting.RESULTS | Awaiting.DISPUTES:
            return tuple(seat for each in state.open_battles for seat in each.silent)
        case Awaiting.PURCHASES:
            return conquest.undecided(state)
        case Awaiting.MONTH:
            return tuple(seat for seat in state.seats if not stories.has_told(state, seat))
        case Awaiting.SUMMARIES:
            return ending.without_summary(state)
        case Awaiting.FINAL_BATTLE | Awaiting.OVER:
            return ()
    assert_never(state.wait)


def settle(campaign: Campaign) -> None:
    """Move on for as long as nobody is awaited."""
    while _run(campaign):
        _end_step(campaign)


def _run(campaign: Campaign) -> bool:
    """Do what is ready in the current step. True when that completes the step."""
    match campaign.state.wait:
        case Awaiting.ARMIES:
            return not setup.without_army_story(campaign.state) and setup.can_start(campaign)
        case Awaiting.TERRITORY:
            territory.queue_short_lists(campaign)
            return not campaign.state.queue
        case Awaiting.EVENTS:
            return cards.run_lists(campaign)
        case Awaiting.CHALLENGES:
            challenges.requeue(campaign)
            return challenges.run_lists(campaign)
        case Awaiting.CROWNS:
            return battles.reveal_declared(campaign)
        case Awaiting.OPENING_BATTLE | Awaiting.RESULTS | Awaiting.DISPUTES:
            return not campaign.state.open_battles
        case Awaiting.PURCHASES:
            conquest.note_unspent(campaign)
        case Awaiting.SUMMARIES:
            return not ending.without_summary(campaign.state)
    return False


def _end_step(campaign: Campaign) -> None:
    """Apply the current step's defaults, and begin the next step."""
    match campaign.state.wait:
        case Awaiting.ARMIES:
            setup.draw(campaign)
        case Awaiting.OPENING_BATTLE:
            results.end_disputes(campaign)
            territory.begin(campaign)
        case Awaiting.TERRITORY:
            territory.found_empires(campaign)
            _await_month(campaign)
        case Awaiting.MONTH:
            cards.begin_turn(campaign)
        case Awaiting.EVENTS:
            cards.end(campaign)
            income.collect(campaign)
            challenges.begin(campaign)
        case Awaiting.CHALLENGES:
            challenges.end(campaign)
            calendar.begin(campaign, Awaiting.CROWNS)
            battles.send_sheets(campaign)
        case Awaiting.CROWNS:
            battles.end_crowns(campaign)
            calendar.begin(campaign, Awaiting.RESULTS)
            results.renew_overdue(campaign)
        case Awaiting.RESULTS:
            results.end_reports(campaign)
            calendar.begin(campaign, Awaiting.DISPUTES)
        case Awaiting.DISPUTES:
            results.end_disputes(campaign)
            conquest.begin(campaign)
        case Awaiting.PURCHASES:
            if campaign.state.turn == campaign.rules.campaign.turns:
                results.close_postponed(campaign, all_of_them=True)
            conquest.resolve(campaign)
            _await_month(campaign)
        case Awaiting.SUMMARIES:
            ending.send_sheet(campaign)


def _await_month(campaign: Campaign) -> None:
    if campaign.state.turn == campaign.rules.campaign.turns:
        ending.begin(campaign)
    elif campaign.now >= campaign.state.limits[Awaiting.MONTH]:
        cards.begin_turn(campaign)
    else:
        calendar.begin(campaign, Awaiting.MONTH)


def expire(campaign: Campaign) -> None:
    """Do whatever has fallen due by now: a lone report, a picker's time or the step's deadline."""
    state = campaign.state
    due = state.wait in state.limits and state.limits[state.wait] <= campaign.now
    results.accept_lone_reports(campaign, all_of_them=False)
    if due and state.wait is Awaiting.ARMIES:
        setup.expire(campaign)
    elif due:
        _end_step(campaign)
    elif state.picker and state.picker.until <= campaign.now:
        pick_now = cards.pick_now if state.wait is Awaiting.EVENTS else challenges.pick_now
        go_on = picking.pass_over if campaign.rules.calendar.late_picks else pick_now
        go_on(campaign, state.picker.seat)
    settle(campaign)


def wake(campaign: Campaign) -> None:
    """Do what has fallen due on the postponed battles' own clock."""
    postponement.drop_old_requests(campaign)
    results.close_postponed(campaign, all_of_them=False)


def force(campaign: Campaign) -> Refusal | None:
    """End the current step before its deadline."""
    match campaign.state.wait:
        case Awaiting.ARMIES if not setup.can_start(campaign):
            return refusals.TooFewArmies(needed=campaign.rules.campaign.fewest_players)
        case Awaiting.FINAL_BATTLE:
            return refusals.FinaleNeedsEnding()
        case Awaiting.OVER:
            return refusals.NoMoreTurns()
        case Awaiting.RESULTS:
            results.accept_lone_reports(campaign, all_of_them=True)
        case Awaiting.TERRITORY | Awaiting.PURCHASES:
            calendar.renew_overdue_month(campaign)
    _end_step(campaign)
    settle(campaign)
    return None


def reschedule(campaign: Campaign, deadline: datetime) -> Refusal | None:
    current = calendar.deadline(campaign.state)
    if current is None:
        return refusals.NoDeadlineToMove()
    if deadline <= campaign.now:
        return refusals.DeadlineHasPassed()
    calendar.postpone(campaign, current, deadline.astimezone(UTC))
    return None
