"""Moves a match's deadline: at the master's command, after a pause and after an outage."""

from datetime import UTC, datetime, timedelta
from math import ceil

from pbem.games.contract import EVERYONE, Refusal
from pbem.games.moves import Reschedule
from pbem.referee.facts.notices import MatchResumed, OutageGrace
from pbem.referee.match import Match

# How long senders' servers get to retry what they could not deliver while we were down.
GRACE = timedelta(hours=2)
_DAY = timedelta(days=1)


def later(match: Match, moment: datetime, by: timedelta) -> datetime:
    """Add time to a moment. Whole days keep its local hour, across a change of clocks too."""
    shifted = moment.astimezone(match.zone) + timedelta(days=by.days)
    return shifted.astimezone(UTC) + by % _DAY


def move_deadline(match: Match, deadline: datetime, *, after_pause: bool = False) -> Refusal | None:
    outcome = match.play(Reschedule(deadline=deadline.astimezone(UTC), after_pause=after_pause))
    if isinstance(outcome, Refusal):
        return outcome
    match.referee.set_closing(None)
    return None


def lift(match: Match) -> None:
    """End any pause, without moving the deadline."""
    if match.referee.pause:
        match.referee.end_pause()
        match.tell(MatchResumed(to=EVERYONE))


def resume(match: Match) -> None:
    """Give back the time that the pause took, in whole days so that the hour stays the same."""
    pause, deadline = match.referee.pause, match.stage.deadline
    assert pause
    lift(match)
    days = ceil((match.now - max(pause.since, match.referee.stage_since)) / _DAY)
    if match.referee.review:
        until = later(match, match.referee.review.until, days * _DAY)
        match.referee.postpone_review(match.end_of_wait(until))
    elif deadline and days > 0:
        deadline = max(later(match, deadline, days * _DAY), match.now + GRACE)
        move_deadline(match, deadline, after_pause=True)


def allow_for_retries(match: Match) -> None:
    """Put off a deadline that fell while the receiver was down, for mail still on its way."""
    if match.deadline is None or match.deadline > match.now or match.referee.review:
        return
    until = match.end_of_wait(match.now + GRACE)
    if match.stage.deadline and match.stage.deadline < until:
        move_deadline(match, until)
        until = match.stage.deadline
    else:
        match.referee.set_closing(until)
    match.tell(OutageGrace(to=EVERYONE, until=until))
