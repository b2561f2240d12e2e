"""Keeps the deadline in people's calendars: which mails set it, move it or withdraw it.

A match is one event, a player's next deadline, so each file replaces all those before it.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import quote

from pbem.mail.compose import Part
from pbem.referee.facts.mails import Goodbye
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.reports.calendar import Method, deadline_event
from pbem.reports.page import Page
from pbem.reports.text_part import to_line

# Sequence numbers are seconds since then. A count would show how often rivals had written.
_ORIGIN = datetime(2020, 1, 1, tzinfo=UTC)


@dataclass(frozen=True)
class CalendarVersion:
    uid: str
    sequence: int


def identifier(match: Match, *within: object) -> str:
    """A name for something in a match. Headers take only ASCII."""
    return f"{quote('.'.join(map(str, (match.name, *within))))}@{match.server.domain}"


def next_calendar_version(match: Match) -> CalendarVersion:
    """The version of the event that this transaction's mails carry."""
    referee = match.referee
    sequence = max(referee.calendar[1] + 1, int((match.now - _ORIGIN).total_seconds()))
    referee.revise_calendar(identifier(match, "deadline"), sequence)
    return CalendarVersion(referee.calendar_event, sequence)


def calendar_for(
    match: Match, outgoing: OutgoingMail, page: Page, version: CalendarVersion
) -> list[Part]:
    """The calendar file of a mail, if its reader's deadline is not the one that he last got."""
    if not (outgoing.takes_news or isinstance(outgoing.mail, Goodbye)):
        return []
    referee, seat = match.referee, match.referee.reader_of(outgoing.seat)
    seat_state = match.seat(seat)
    last = seat_state.calendar
    deadline: datetime | None
    if seat_state.gone or match.stage.over or referee.pause or referee.review:
        if last is None or last <= match.now:
            return []
        deadline, shown = None, last
    elif (deadline := match.deadline_of(seat)) and deadline != last:
        shown = deadline
    else:
        return []
    referee.note_calendar(seat, deadline)
    method: Method = "PUBLISH" if deadline else "CANCEL"
    event = deadline_event(
        uid=version.uid,
        sequence=version.sequence,
        organizer=match.server.address,
        title=to_line(page.edition.wording.shared("calendar_title")(deadline is None, page)),
        deadline=shown,
        now=match.now,
        method=method,
    )
    return [
        Part(page.file_name("calendar"), f"text/calendar; charset=utf-8; method={method}", event)
    ]
