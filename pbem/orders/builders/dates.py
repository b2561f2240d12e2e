"""Dates, hours and lengths of time as people type them."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta

from pbem.orders.problems import BadDate
from pbem.orders.reader.frames import Frame, Unclear

_USUAL_HOUR = timedelta(hours=22)
_HORIZON = 8 * 366
# A day with no year that is this far ahead is more likely one that has just passed.
_JUST_PASSED = timedelta(days=320)
# Said with no part of the day, these hours may be the morning's or the evening's.
_TWOFOLD_HOURS = range(1, 10)
_YEARS = range(2000, 2200)


def has_day(frame: Frame) -> bool:
    return any(map(frame.has, ("date", "day", "weekday", "days_ahead")))


def today(frame: Frame) -> date:
    return frame.situation.now.astimezone(frame.situation.zone).date()


def day_of(frame: Frame) -> date:
    """The first day from today on that fits."""
    return next(_days(frame))


def moments_of(frame: Frame) -> list[datetime]:
    """One moment, or two if its hour may be in either half of the day."""
    return [_moment(frame, hour) for hour in _hours(frame)]


def span_of(frame: Frame, slot: str = "span") -> timedelta:
    seconds, count = 0, 1
    for token in (token for fill in frame.fills(slot) for token in fill.tokens):
        if token.kind in ("NUMBER", "UNIT") and isinstance(token.value, int):
            seconds += count * token.value if token.kind == "UNIT" else 0
            count = 1 if token.kind == "UNIT" else token.value
    if seconds > _HORIZON * 86400:
        raise Unclear(BadDate())
    return timedelta(seconds=seconds)


def _moment(frame: Frame, hour: timedelta) -> datetime:
    """The first moment after now that fits, or the one that was given in full."""
    fixed = frame.has("days_ahead") or _calendar(frame)[2] is not None
    for day in _days(frame):
        moment = (datetime.combine(day, time(), frame.situation.zone) + hour).astimezone(UTC)
        if moment > frame.situation.now or fixed:
            return moment
    raise AssertionError("the days end in an exception")


def _calendar(frame: Frame) -> tuple[int | None, int | None, int | None]:
    """The day, month and year, as far as they were given."""
    if figures := frame.all("date"):
        year_first = len(figures) == 3 and figures[0] in _YEARS
        # "1/15" can only have its month first.
        if figures[1] > 12 >= figures[0]:
            figures[:2] = figures[1], figures[0]
        day, month, year = figures[::-1] if year_first else (*figures, None)[:3]
        return day, month, year + 2000 if year is not None and year < 100 else year
    tokens = [t for slot in ("weekday", "day") for fill in frame.fills(slot) for t in fill.tokens]
    numbers = [t.value for t in tokens if isinstance(t.value, int) and t.kind not in _NAMED]
    day, year = (*numbers, None, None)[:2]
    return day, frame.get("day", frame.get("weekday", kind="MONTH"), kind="MONTH"), year


_NAMED = ("WEEKDAY", "MONTH")


def _days(frame: Frame) -> Iterator[date]:
    """The days that fit, in order. Running out of them is unclear."""
    (day, month, year), now = _calendar(frame), today(frame)
    weekday, ahead = frame.get("weekday", kind="WEEKDAY"), frame.get("days_ahead")
    if (month and day is None) or (year is not None and (year not in _YEARS or not month)):
        raise Unclear(BadDate())
    first, count = (date(year, 1, 1), 366) if year else (now, _HORIZON)
    if ahead is not None:
        first, count = now + timedelta(days=ahead), 1
    elif weekday and day is None:
        # Nobody calls today by the name of its weekday.
        first += timedelta(days=1)
    for offset in range(count):
        each = first + timedelta(days=offset)
        if day in (None, each.day) and month in (None, each.month) and year in (None, each.year):
            if year is None and each - now > _JUST_PASSED:
                break
            if weekday in (None, each.isoweekday()):
                yield each
            elif day is not None:
                # The weekday and the number disagree, and either may be the mistake.
                break
    raise Unclear(BadDate())


def _hours(frame: Frame) -> list[timedelta]:
    if not frame.has("clock"):
        return [_USUAL_HOUR]
    hour, *minutes = (each for each in frame.all("clock") if isinstance(each, int))
    minute = sum(minutes) + frame.get("minutes_past", 0)
    part = frame.get("clock", frame.get("day_part"), kind="DAY_PART")
    part = part or ("night" if frame.has("TONIGHT") and hour > 5 else None)
    if part == "night" and hour == 12:
        hour = 24
    elif (part == "afternoon" and hour < 12) or (part == "night" and 5 < hour < 12):
        hour += 12
    if minute > 59 or (hour, minute) > (24, 0):
        raise Unclear(BadDate())
    said = timedelta(hours=hour, minutes=minute - frame.get("minutes_to", 0))
    twofold = hour in _TWOFOLD_HOURS and not (part or minutes or frame.has("HOURS"))
    return [said, said + timedelta(hours=12)] if twofold else [said]
