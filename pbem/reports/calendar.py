"""A deadline as a calendar attachment."""

from datetime import UTC, datetime, timedelta
from typing import Literal

Method = Literal["PUBLISH", "CANCEL"]

# RFC 5545 wants an event to end after it starts.
_LENGTH = timedelta(minutes=15)
_WARNING = timedelta(days=1)
_MINUTE = timedelta(minutes=1)


def deadline_event(
    *,
    uid: str,
    sequence: int,
    organizer: str,
    title: str,
    deadline: datetime,
    now: datetime,
    method: Method,
) -> bytes:
    """Write a deadline as an iCalendar file, with an alarm a day before, or halfway to it.

    It replaces any event of the same `uid` with a lower `sequence`.
    """
    from icalendar import Alarm, Calendar, Event  # Slow to import, and few mails need it.

    event = Event()
    event.add("uid", uid)
    event.add("sequence", sequence)
    event.add("organizer", f"mailto:{organizer}")
    event.add("dtstamp", now.astimezone(UTC))
    event.add("dtstart", deadline.astimezone(UTC))
    event.add("dtend", deadline.astimezone(UTC) + _LENGTH)
    event.add("summary", title)
    event.add("transp", "TRANSPARENT")
    event.add("status", "CANCELLED" if method == "CANCEL" else "CONFIRMED")
    if method == "PUBLISH":
        alarm = Alarm()
        alarm.add("action", "DISPLAY")
        alarm.add("description", title)
        alarm.add("trigger", -(min(_WARNING, (deadline - now) / 2) // _MINUTE * _MINUTE))
        event.add_component(alarm)
    calendar = Calendar()
    calendar.add("prodid", "-//pbem//ES")
    calendar.add("version", "2.0")
    calendar.add("method", method)
    calendar.add_component(event)
    return bytes(calendar.to_ical())
