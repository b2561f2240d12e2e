"""The master's commands over time: starting, resolving, pausing, deadlines and the end."""

from datetime import UTC, datetime, time

from pbem.games.contract import EVERYONE, MASTER, Refusal
from pbem.games.moves import Finish
from pbem.orders import master as typed
from pbem.referee.clock import closing, pausing
from pbem.referee.documents.table import Pause
from pbem.referee.facts.notices import ClosedByMaster, DeadlineMoved, EndedByMaster, MatchPaused
from pbem.referee.facts.refusals import (
    AlreadyBegun,
    DateIsPast,
    NoDeadlineNow,
    NotPaused,
    NotWhilePaused,
    NotWhileReviewing,
)
from pbem.referee.master.bench import Bench
from pbem.referee.match import Match


def begin(bench: Bench, command: typed.Begin) -> Refusal | None:
    if not bench.match.stage.gathering:
        return AlreadyBegun()
    return resolve(bench, typed.Resolve())


def resolve(bench: Bench, command: typed.Resolve) -> Refusal | None:
    match = bench.match
    if match.table.review:
        return NotWhileReviewing(instead=(typed.Publish(),))
    pausing.lift(match)
    if refusal := closing.close(match, forced=True):
        return refusal
    match.tell(ClosedByMaster(to=EVERYONE))
    # Even if the stage stays the same, a second copy of this command must find it changed.
    match.table.epoch += 1
    return None


def pause(bench: Bench, command: typed.Pause) -> Refusal | None:
    match = bench.match
    day = command.until
    until = datetime.combine(day, time(0), match.zone).astimezone(UTC) if day else None
    if until and until <= match.now:
        return DateIsPast(when=until)
    since = match.table.pause.since if match.table.pause else match.now
    match.table.pause, match.table.closing_at = Pause(since=since, until=until), None
    match.tell(MatchPaused(to=EVERYONE, until=until))
    return None


def resume(bench: Bench, command: typed.Resume) -> Refusal | None:
    if not bench.match.table.pause:
        return NotPaused()
    pausing.resume(bench.match)
    return None


def extend(bench: Bench, command: typed.Extend) -> Refusal | None:
    match = bench.match
    review = match.table.review
    deadline = review.until if review else match.stage.deadline
    if deadline is None:
        return NoDeadlineNow()
    return _move(match, pausing.later(match, deadline, command.by))


def set_deadline(bench: Bench, command: typed.SetDeadline) -> Refusal | None:
    return _move(bench.match, command.when)


def _move(match: Match, deadline: datetime) -> Refusal | None:
    table, before = match.table, match.deadline
    if table.pause:
        return NotWhilePaused(instead=(typed.Resume(),))
    if deadline <= match.now:
        return DateIsPast(when=deadline)
    if table.review:
        table.review.until = deadline
    elif refusal := pausing.move_deadline(match, deadline):
        return refusal
    # Or players who were all ready would close it again in half an hour.
    match.chair(MASTER).ready = False
    audience = (MASTER,) if table.review else EVERYONE
    match.tell(DeadlineMoved(to=audience, before=before, after=deadline))
    return None


def end(bench: Bench, command: typed.End) -> None:
    bench.match.tell(EndedByMaster(to=EVERYONE))
    bench.match.play(Finish())
