"""A deadline as a calendar attachment."""

from datetime import UTC, datetime
from typing import Literal

Method = Literal["PUBLISH", "CANCEL"]


def deadline_event(
    uid: str, sequence: int, title: str, deadline: datetime, now: datetime, method: Method
) -> bytes:
    """Write a deadline as an iCalendar file.

    It replaces any event of the same `uid` with a lower `sequence`.
    """
    from icalendar import Calendar, Event  # Slow to import, and no receipt needs it.

    event = Event()
    event.add("uid", uid)
    event.add("sequence", sequence)
    event.add("dtstamp", now.astimezone(UTC))
    event.add("dtstart", deadline.astimezone(UTC))
    event.add("dtend", deadline.astimezone(UTC))
    event.add("summary", title)
    event.add("transp", "TRANSPARENT")
    event.add("status", "CANCELLED" if method == "CANCEL" else "CONFIRMED")
    calendar = Calendar()
    calendar.add("prodid", "-//pbem//ES")
    calendar.add("version", "2.0")
    calendar.add("method", method)
    calendar.add_component(event)
    return bytes(calendar.to_ical())
