"""Keeps the events that can wait, hands them over, and withdraws those that are undone."""

from collections.abc import Callable, Collection, Sequence
from datetime import UTC, datetime, time, timedelta

from pbem.games.contract import EVERYONE, Event, Seat
from pbem.games.values import revive
from pbem.referee.facts.notices import Notice
from pbem.referee.match import Match
from pbem.referee.stored.waiting_news import WaitingEvent

# When the daily summary goes, in the match's zone.
SUMMARY_TIME = time(20)


def keep(match: Match, number: int, event: Event, seats: Sequence[Seat]) -> None:
    is_notice = isinstance(event, Notice)
    waiting = WaitingEvent(
        number=number,
        since=match.now,
        seats=tuple(seats),
        event=event.model_dump(mode="json"),
        is_notice=is_notice,
    )
    match.referee.keep_event(waiting)


def peek(match: Match, seat: Seat) -> list[Event]:
    return list(_owed(match, seat).values())


def take(match: Match, seat: Seat, *, only_public: bool = False) -> list[Event]:
    """Return the events that wait for a seat, which then counts as told."""
    owed = {n: e for n, e in _owed(match, seat).items() if e.to is EVERYONE or not only_public}
    match.referee.note_told(seat, owed)
    return list(owed.values())


def summary_due(match: Match, seat: Seat) -> datetime | None:
    """When a seat's daily summary goes, if he asked for one and anything waits for it."""
    referee = match.referee
    if match.seat(seat).mail_mode != "summary":
        return None
    times = [each.since for each in referee.waiting_events if seat in each.seats]
    times += [each.since for each in referee.waiting_texts if each.seat == seat]
    if not times:
        return None
    oldest = min(times).astimezone(match.zone)
    day = oldest.date() + timedelta(days=oldest.time() >= SUMMARY_TIME)
    return datetime.combine(day, SUMMARY_TIME, match.zone).astimezone(UTC)


def withdraw_command(match: Match, numbers: Collection[int]) -> set[Seat]:
    """Withdraw the events of a command that is undone. Return who had heard nothing of it."""
    undone = [each for each in match.referee.waiting_events if each.number in numbers]
    match.referee.withdraw_events(numbers)
    # Any mail takes the public events along, so one that still waits shows that none has gone.
    return {seat for each in undone if _revived(match, each).to is EVERYONE for seat in each.seats}


def withdraw_last_stage(match: Match) -> None:
    """Withdraw the game's events since the last change of stage, which is being taken back."""
    first = match.referee.events_before_stage
    _withdraw(match, lambda each: each.number >= first)


def withdraw_reopened(match: Match) -> None:
    """Withdraw the game's events that reopening the current stage takes back."""
    cancels = match.game.news.reopening_cancels
    _withdraw(match, lambda each: cancels(match.stage, _revived(match, each)))


def _withdraw(match: Match, is_undone: Callable[[WaitingEvent], bool]) -> None:
    games_own = (each for each in match.referee.waiting_events if not each.is_notice)
    match.referee.withdraw_events([each.number for each in games_own if is_undone(each)])


def _owed(match: Match, seat: Seat) -> dict[int, Event]:
    waiting = match.referee.waiting_events
    return {each.number: _revived(match, each) for each in waiting if seat in each.seats}


def _revived(match: Match, waiting: WaitingEvent) -> Event:
    event: Event = revive(Notice if waiting.is_notice else match.game.events, waiting.event)
    return event
