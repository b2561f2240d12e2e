"""All that happens to a match by itself, and when."""

from collections.abc import Callable, Iterator
from datetime import datetime, timedelta
from functools import partial

from pbem.games.contract import MASTER, Reminder
from pbem.games.moves import Wake
from pbem.referee import relays, restored
from pbem.referee.clock import closing, pausing
from pbem.referee.facts.notices import DeadlineNear, StillPaused, StillWaiting
from pbem.referee.match import Match
from pbem.referee.news import quiet
from pbem.referee.news.telling import send_summary
from pbem.referee.news.waiting import summary_due

_DAY = timedelta(days=1)
_WEEK = timedelta(days=7)

Alarm = tuple[datetime, Callable[[], object]]


def next_alarm(match: Match) -> Alarm | None:
    return min(_alarms(match), key=lambda alarm: alarm[0], default=None)


def _alarms(match: Match) -> Iterator[Alarm]:
    referee = match.referee
    for text, until in referee.held_texts.items():
        yield until, partial(relays.release, match, text, keep_suspects=False)
    for reader in referee.readers:
        if due := summary_due(match, reader):
            yield due, partial(send_summary, match, reader)
    if referee.quiet_until:
        yield referee.quiet_until, partial(quiet.end, match)
    if match.stage.over:
        return
    if due := restored.next_reminder(match):
        yield due, partial(restored.remind, match)
    may_close = not restored.awaited(match)
    if referee.pause and referee.pause.until:
        yield referee.pause.until, partial(pausing.resume, match)
    elif referee.review and not referee.pause:
        if may_close:
            yield referee.review.until, partial(closing.publish, match)
    else:
        deadline = match.deadline
        if deadline and may_close:
            yield deadline, partial(_expire, match)
        if may_close and (timer := match.game.timer(match.state)):
            # As of its own moment, since mail that came before a later timer may still be unread.
            yield timer, partial(match.play, Wake(), at=timer)
        # After an outage, a reminder of a deadline that is already past would only confuse.
        if (deadline is None or deadline > match.now) and (pending := _reminders(match)):
            yield min(each.at for each in pending), partial(_remind, match, pending)


def _expire(match: Match) -> None:
    referee = match.referee
    willing = referee.closing_at or any(seat_state.ready for seat_state in referee.seats.values())
    closing.close(match, forced=match.stage.sealed and bool(willing))
    if match.deadline and match.deadline <= match.now:
        raise RuntimeError(f"{match.name} is still due after its deadline was resolved")


def _reminders(match: Match) -> list[Reminder]:
    referee, stage, deadline = match.referee, match.stage, match.deadline
    present = tuple(seat for seat in match.silent if not match.is_absent(seat))
    next_week = max(referee.stage_since, referee.reminded_at) + _WEEK
    if referee.pause:
        next_week = max(next_week, referee.pause.since + _WEEK)
        return [Reminder(at=next_week, event=StillPaused(to=(MASTER,)))]
    reminders = list(match.game.reminders(match.state, match.context(match.dice())))
    if deadline is None:
        waiting = StillWaiting(to=(MASTER, *present), on=stage.awaited)
        reminders.append(Reminder(at=next_week, event=waiting))
    elif (
        stage.sealed
        and present
        and deadline - _DAY > referee.stage_since
        and not referee.closing_at
    ):
        reminders.append(Reminder(at=deadline - _DAY, event=DeadlineNear(to=present)))
    return [each for each in reminders if each.at > referee.reminded_at]


def _remind(match: Match, pending: list[Reminder]) -> None:
    """Send the reminders that are due. Of several about one thing, only the last goes."""
    due = sorted((each for each in pending if each.at <= match.now), key=lambda each: each.at)
    for event in {(each.event.kind, each.event.to): each.event for each in due}.values():
        match.tell(event)
    match.referee.note_reminder(match.now)
