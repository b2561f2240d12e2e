"""Keeps the deadline in people's calendars: which mails set it, move it or withdraw it."""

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
    table = match.table
    shown, sequence = table.calendar
    deadline = None if table.review else match.deadline
    uid = identifier(match, match.stage.turn, match.stage.phase)
    last_uid, fresh = table.calendar_event or uid, shown != deadline
    sequence += fresh
    table.calendar, table.calendar_event = (deadline, sequence), uid
    if deadline:
        return Appointment(uid, sequence, deadline, "PUBLISH", fresh)
    if shown and shown > match.now:
        return Appointment(last_uid, sequence, shown, "CANCEL", fresh)
    return None


def calendar_for(
    match: Match, outgoing: Outgoing, page: Page, appointment: Appointment | None
) -> list[Part]:
    if appointment is None or not _carries(match, outgoing, appointment):
        return []
    if match.chair(outgoing.seat).gone:
        appointment = replace(appointment, sequence=appointment.sequence + 1, method="CANCEL")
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
