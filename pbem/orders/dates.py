"""Dates, hours and lengths of time as people type them."""

from collections.abc import Iterator
from datetime import UTC, date, datetime, time, timedelta

from pbem.orders.forms import Doubt, Form, Misfit
from pbem.orders.problems import BadDate
from pbem.orders.reading import Situation

_USUAL_HOUR = timedelta(hours=22)
_HORIZON = 8 * 366
# A day with no year that is this far ahead is more likely one that has just passed.
_JUST_PASSED = timedelta(days=320)
# Said with no part of the day, these hours may be the morning's or the evening's.
_TWOFOLD_HOURS = range(1, 10)
_YEARS = range(2000, 2200)


def day_of(when: Form, situation: Situation) -> date:
    """The first day from today on that fits."""
    return next(_days(when, situation.now.astimezone(situation.zone).date()))


def moments_of(when: Form, situation: Situation) -> list[datetime]:
    """One moment, or two if its hour may be in either half of the day."""
    return [_moment(when, hour, situation) for hour in _hours(when)]


def _moment(when: Form, hour: timedelta, situation: Situation) -> datetime:
    """The first moment after now that fits, or the one that was given in full."""
    today = situation.now.astimezone(situation.zone).date()
    for day in _days(when, today):
        moment = (datetime.combine(day, time(), situation.zone) + hour).astimezone(UTC)
        if moment > situation.now or _is_fixed(when):
            return moment
    raise AssertionError("the days end in a doubt")


def span_of(span: Form) -> timedelta:
    seconds = sum(part.get("NUMBER", 1) * part.get("UNIT") for part in span.parts("stretch"))
    if seconds > _HORIZON * 86400:
        raise Doubt(BadDate())
    return timedelta(seconds=seconds)


def _is_fixed(when: Form) -> bool:
    return when.has("DAYS_AHEAD") or when.has("TONIGHT") or _calendar(when)[2] is not None


def _calendar(when: Form) -> tuple[int | None, int | None, int | None]:
    """The day, month and year, as far as they were given."""
    if figures := when.get("DATE"):
        if when.has("day") or when.has("MONTH"):
            raise Misfit
        year_first = len(figures) == 3 and figures[0] in _YEARS
        day, month, year = figures[::-1] if year_first else (*figures, None)[:3]
        return day, month, year + 2000 if year is not None and year < 100 else year
    return when.get("day"), when.get("MONTH"), when.get("YEAR")


def _days(when: Form, today: date) -> Iterator[date]:
    """The days that fit, in order. Running out of them is a doubt."""
    day, month, year = _calendar(when)
    weekday, ahead = when.get("WEEKDAY"), when.get("DAYS_AHEAD", when.get("TONIGHT"))
    if (month and day is None) or (year is not None and (year not in _YEARS or not month)):
        raise Doubt(BadDate())
    first, count = (date(year, 1, 1), 366) if year else (today, _HORIZON)
    if ahead is not None:
        first, count = today + timedelta(days=ahead), 1
    elif weekday and day is None:
        # Nobody calls today by the name of its weekday.
        first += timedelta(days=1)
    for offset in range(count):
        each = first + timedelta(days=offset)
        if day in (None, each.day) and month in (None, each.month) and year in (None, each.year):
            if year is None and each - today > _JUST_PASSED:
                break
            if weekday in (None, each.isoweekday()):
                yield each
            elif day is not None:
                # The weekday and the number disagree, and either may be the mistake.
                break
    raise Doubt(BadDate())


def _hours(when: Form) -> list[timedelta]:
    if (clock := when.part("hour")) is None:
        return [_USUAL_HOUR]
    hour, *minutes = clock.get("CLOCK") or (clock.get("NUMBER", clock.get("NAMED_HOUR")),)
    minute = sum(minutes) + when.get("MINUTES_PAST", 0)
    night = when.has("NIGHT") or when.has("TONIGHT")
    if night and hour == 12:
        hour = 24
    elif (when.has("AFTERNOON") and hour < 12) or (night and 5 < hour < 12):
        hour += 12
    if minute > 59 or (hour, minute) > (24, 0):
        raise Doubt(BadDate())
    said = timedelta(hours=hour, minutes=minute - when.get("MINUTES_TO", 0))
    settled = night or when.has("MORNING") or clock.has("CLOCK") or clock.has("HOURS")
    twofold = hour in _TWOFOLD_HOURS and not settled
    return [said, said + timedelta(hours=12)] if twofold else [said]
