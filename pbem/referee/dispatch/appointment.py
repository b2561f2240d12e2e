"""Keeps the deadline in people's calendars: which mails set it, move it or withdraw it.

A match has one event, its next deadline. So the last file that a person opens leaves his calendar
right, however a stage ended and whichever files he skipped.
"""

from dataclasses import dataclass, replace
from datetime import datetime
from urllib.parse import quote

from pbem.mail.compose import Part
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.reports.calendar import Method, deadline_event
from pbem.reports.page import Page
from pbem.reports.plain import to_line


@dataclass(frozen=True)
class Appointment:
    uid: str
    sequence: int
    at: datetime
    method: Method
    # It changed in this transaction.
    fresh: bool


def identifier(match: Match, *within: object) -> str:
    """A name for something in a match. Headers take only ASCII."""
    return f"{quote('.'.join(map(str, (match.name, *within))))}@{match.house.domain}"


def update_appointment(match: Match) -> Appointment | None:
    """What calendars must be told, now that the transaction is over."""
    table, unsaved = match.table, match.unsaved
    shown, sequence = table.calendar
    deadline = None if table.review else match.deadline
    # The title names the stage, so it can change while the date does not.
    fresh = shown != deadline or bool(unsaved.turning or unsaved.undone)
    if fresh or any(match.chair(each.seat).gone for each in unsaved.mail):
        # The number between is for a player who leaves: he may be brought back, or be the master.
        sequence += 2
    uid = table.calendar_event = table.calendar_event or identifier(match, "deadline")
    furthest = max(filter(None, (table.calendar_until, shown, deadline)), default=None)
    table.calendar, table.calendar_until = (deadline, sequence), furthest
    if deadline:
        return Appointment(uid, sequence, deadline, "PUBLISH", fresh)
    if furthest and furthest > match.now:
        return Appointment(uid, sequence, furthest, "CANCEL", fresh)
    return None


def calendar_for(
    match: Match, outgoing: Outgoing, page: Page, appointment: Appointment | None
) -> list[Part]:
    if appointment is None or not _carries(match, outgoing, appointment):
        return []
    if match.chair(outgoing.seat).gone:
        appointment = replace(appointment, sequence=appointment.sequence - 1, method="CANCEL")
    method = appointment.method
    title = to_line(match.edition.wording.shared("calendar_title")(method == "CANCEL", page))
    event = deadline_event(
        appointment.uid, appointment.sequence, title, appointment.at, match.now, method
    )
    return [
        Part(page.file_name("calendar"), f"text/calendar; charset=utf-8; method={method}", event)
    ]


def _carries(match: Match, outgoing: Outgoing, appointment: Appointment) -> bool:
    """An answer does only when its writer would not get the change in any other mail."""
    if outgoing.with_calendar or outgoing.parents is None or not appointment.fresh:
        return outgoing.with_calendar
    return not any(each.with_calendar and each.seat == outgoing.seat for each in match.unsaved.mail)
