"""The course of a campaign: what each wait awaits, how it ends, and which comes next."""

from datetime import UTC, datetime
from typing import assert_never

from pbem.games.contract import Refusal, Seat, Stage
from pbem.games.thule import (
    battles,
    calendar,
    challenges,
    conquest,
    events,
    finale,
    income,
    refusals,
    results,
    setup,
    stories,
    territory,
)
from pbem.games.thule.state import State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Wait

PHASES = {
    "setup": (Wait.ARMIES, Wait.OPENING_BATTLE, Wait.TERRITORY),
    "events": (Wait.EVENTS,),
    "challenges": (Wait.CHALLENGES,),
    "battles": (Wait.CROWNS, Wait.RESULTS, Wait.DISPUTES),
    "conquest": (Wait.PURCHASES, Wait.MONTH),
    "finale": (Wait.SUMMARIES, Wait.FINAL_BATTLE),
    "over": (Wait.OVER,),
}


def stage(state: State) -> Stage:
    phase = next(name for name, waits in PHASES.items() if state.wait in waits)
    # A turn that nobody plays does not close early, so the master has all month to take it back.
    sealed = state.wait is Wait.PURCHASES and bool(state.active)
    return Stage(
        turn=state.turn,
        phase="setup" if state.turn == 0 and state.wait is Wait.MONTH else phase,
        step=state.wait.value,
        deadline=calendar.deadline(state),
        playing=state.seats,
        awaited=_awaited(state),
        sealed=sealed,
        quorum=tuple(s for s in state.active if s in state.unfinished) if sealed else (),
        gathering=state.wait is Wait.ARMIES,
        over=state.wait is Wait.OVER,
    )


def _awaited(state: State) -> tuple[Seat, ...]:
    match state.wait:
        case Wait.ARMIES:
            return setup.untold(state)
        case Wait.TERRITORY:
            return state.queue
        case Wait.EVENTS | Wait.CHALLENGES:
            return state.queue[:1]
        case Wait.CROWNS:
            return tuple(s for each in state.open_battles for s in battles.undeclared(state, each))
        case Wait.OPENING_BATTLE | Wait.RESULTS | Wait.DISPUTES:
            return tuple(
                s for each in state.open_battles for s in each.pair if s not in each.reports
            )
        case Wait.PURCHASES:
            return conquest.undecided(state)
        case Wait.MONTH:
            return tuple(seat for seat in state.seats if not stories.has_told(state, seat))
        case Wait.SUMMARIES:
            return finale.unsummarised(state)
        case Wait.FINAL_BATTLE | Wait.OVER:
            return ()
    assert_never(state.wait)


def settle(table: Table) -> None:
    """Move on for as long as nobody is awaited."""
    while _run(table):
        _end_wait(table)


def _run(table: Table) -> bool:
    """Do what is ready in the current wait. True when that completes it."""
    match table.state.wait:
        case Wait.ARMIES:
            return not setup.untold(table.state) and setup.can_start(table)
        case Wait.TERRITORY:
            territory.take_stock(table)
            return not table.state.queue
        case Wait.EVENTS:
            return events.run_lists(table)
        case Wait.CHALLENGES:
            challenges.requeue(table)
            return challenges.run_lists(table)
        case Wait.CROWNS:
            return battles.muster_ready(table)
        case Wait.OPENING_BATTLE | Wait.RESULTS | Wait.DISPUTES:
            return not table.state.open_battles
        case Wait.PURCHASES:
            conquest.take_stock(table)
        case Wait.SUMMARIES:
            return not finale.unsummarised(table.state)
    return False


def _end_wait(table: Table) -> None:
    """Apply the current wait's defaults, and begin the next."""
    match table.state.wait:
        case Wait.ARMIES:
            setup.draw(table)
        case Wait.OPENING_BATTLE:
            results.end_disputes(table)
            territory.begin(table)
        case Wait.TERRITORY:
            territory.found_empires(table)
            _await_month(table)
        case Wait.MONTH:
            events.begin_turn(table)
        case Wait.EVENTS:
            events.end(table)
            income.collect(table)
            challenges.begin(table)
        case Wait.CHALLENGES:
            challenges.end(table)
            calendar.begin(table, Wait.CROWNS)
            battles.send_sheets(table)
        case Wait.CROWNS:
            battles.end_crowns(table)
            calendar.begin(table, Wait.RESULTS)
            results.renew_overdue(table)
        case Wait.RESULTS:
            results.end_reports(table)
            calendar.begin(table, Wait.DISPUTES)
        case Wait.DISPUTES:
            results.end_disputes(table)
            conquest.begin(table)
        case Wait.PURCHASES:
            conquest.resolve(table)
            _await_month(table)
        case Wait.SUMMARIES:
            finale.send_sheet(table)


def _await_month(table: Table) -> None:
    if table.state.turn == table.rules.campaign.turns:
        finale.begin(table)
    elif table.now >= table.state.limits[Wait.MONTH]:
        events.begin_turn(table)
    else:
        calendar.begin(table, Wait.MONTH)


def expire(table: Table) -> None:
    """Do what is due by now, and no more."""
    state = table.state
    due = state.wait in state.limits and state.limits[state.wait] <= table.now
    results.let_stand(table, all_of_them=False)
    if due and state.wait is Wait.ARMIES:
        setup.expire(table)
    elif due:
        _end_wait(table)
    elif state.picker and state.picker.until <= table.now:
        pick_now = events.pick_now if state.wait is Wait.EVENTS else challenges.pick_now
        pick_now(table, state.picker.seat)
    settle(table)


def force(table: Table) -> Refusal | None:
    """End the current wait before its time."""
    match table.state.wait:
        case Wait.ARMIES if not setup.can_start(table):
            return refusals.TooFewArmies(needed=table.rules.campaign.fewest_players)
        case Wait.FINAL_BATTLE:
            return refusals.FinaleNeedsEnding()
        case Wait.OVER:
            return refusals.NoMoreTurns()
        case Wait.RESULTS:
            results.let_stand(table, all_of_them=True)
        case Wait.TERRITORY | Wait.PURCHASES:
            calendar.renew_overdue_month(table)
    _end_wait(table)
    settle(table)
    return None


def reschedule(table: Table, deadline: datetime) -> Refusal | None:
    current = calendar.deadline(table.state)
    if current is None:
        return refusals.NoDeadlineToMove()
    if deadline <= table.now:
        return refusals.DeadlineHasPassed()
    calendar.postpone(table, current, deadline.astimezone(UTC))
    return None
