"""A deadline as a calendar attachment."""

from datetime import UTC, datetime


def deadline_event(uid: str, sequence: int, title: str, deadline: datetime, now: datetime) -> bytes:
    """Calendars move the event that has this `uid` when they see a higher `sequence`."""
    from icalendar import Calendar, Event  # Slow to import, and no receipt needs it.

    event = Event()
    event.add("uid", uid)
    event.add("sequence", sequence)
    event.add("dtstamp", now.astimezone(UTC))
    event.add("dtstart", deadline.astimezone(UTC))
    event.add("dtend", deadline.astimezone(UTC))
    event.add("summary", title)
    event.add("transp", "TRANSPARENT")
    calendar = Calendar()
    calendar.add("prodid", "-//pbem//ES")
    calendar.add("version", "2.0")
    calendar.add("method", "PUBLISH")
    calendar.add_component(event)
    return bytes(calendar.to_ical())
