"""The master's commands over time: starting, resolving, pausing, deadlines and the end."""

from datetime import UTC, datetime, time

from pbem.games.contract import EVERYONE, MASTER
from pbem.games.moves import Finish
from pbem.orders import master as typed
from pbem.referee.clock import closing, pausing
from pbem.referee.facts.notices import ClosedByMaster, DeadlineMoved, EndedByMaster, MatchPaused
from pbem.referee.facts.refusals import (
    AlreadyBegun,
    DateIsPast,
    NoDeadlineNow,
    NotPaused,
    NotWhilePaused,
    NotWhileReviewing,
)
from pbem.referee.master.declaration import (
    Declaration,
    Done,
    Effect,
    MasterContext,
    Stale,
    UndoneBy,
)
from pbem.referee.match import Match


@Declaration(
    typed.Begin,
    stale=Stale.ANY_STAGE_CHANGE,
    undone_by=UndoneBy.TAKING_BACK_THE_STAGE,
    reported_in_digest=True,
)
def begin(context: MasterContext, command: typed.Begin) -> Effect:
    stage = context.match.stage
    if not (stage.gathering or stage.between_turns):
        return AlreadyBegun()
    return _close_stage(context.match)


@Declaration(
    typed.Resolve,
    stale=Stale.ANY_STAGE_CHANGE,
    undone_by=UndoneBy.TAKING_BACK_THE_STAGE,
    reported_in_digest=True,
    reveals_secrets=True,
)
def resolve(context: MasterContext, command: typed.Resolve) -> Effect:
    return _close_stage(context.match)


def _close_stage(match: Match) -> Effect:
    if match.referee.review:
        return NotWhileReviewing(instead=(typed.Publish(),))
    pausing.lift(match)
    if refusal := closing.close(match, forced=True):
        return refusal
    match.tell(ClosedByMaster(to=EVERYONE))
    # Even if the stage stays the same, a second copy of this command must find it changed.
    match.referee.next_epoch()
    return Done()


@Declaration(typed.Pause)
def pause(context: MasterContext, command: typed.Pause) -> Effect:
    match = context.match
    day = command.until
    until = datetime.combine(day, time(0), match.zone).astimezone(UTC) if day else None
    if until and until <= match.now:
        return DateIsPast(when=until)
    match.referee.start_pause(match.now, until)
    match.tell(MatchPaused(to=EVERYONE, until=until))
    return Done()


@Declaration(typed.Resume)
def resume(context: MasterContext, command: typed.Resume) -> Effect:
    if not context.match.referee.pause:
        return NotPaused()
    pausing.resume(context.match)
    return Done()


@Declaration(typed.Extend, stale=Stale.NEXT_STAGE)
def extend(context: MasterContext, command: typed.Extend) -> Effect:
    match = context.match
    review = match.referee.review
    deadline = review.until if review else match.stage.deadline
    if deadline is None:
        return NoDeadlineNow()
    return _move(match, pausing.later(match, deadline, command.by))


@Declaration(typed.SetDeadline, stale=Stale.NEXT_STAGE)
def set_deadline(context: MasterContext, command: typed.SetDeadline) -> Effect:
    return _move(context.match, command.when)


def _move(match: Match, deadline: datetime) -> Effect:
    referee, before = match.referee, match.deadline
    if referee.pause:
        return NotWhilePaused(instead=(typed.Resume(),))
    if deadline <= match.now:
        return DateIsPast(when=deadline)
    if referee.review:
        referee.postpone_review(match.end_of_wait(deadline))
    elif refusal := pausing.move_deadline(match, deadline):
        return refusal
    # Otherwise players who were all ready would close it again in half an hour.
    match.seat(MASTER).set_ready(False)
    audience = (MASTER,) if referee.review else EVERYONE
    # A game may put the deadline later than he said, to keep it out of the night.
    match.tell(DeadlineMoved(to=audience, before=before, after=match.deadline or deadline))
    return Done()


@Declaration(typed.End, undone_by=UndoneBy.NOTHING, reported_in_digest=True)
def end(context: MasterContext, command: typed.End) -> Effect:
    context.match.tell(EndedByMaster(to=EVERYONE))
    context.match.play(Finish())
    return Done()
