"""Keeps the deadline in people's calendars: which mails set it, move it or withdraw it.

A match is one event, a person's next deadline. So the last file that he opens leaves his calendar
right, however a stage ended and whichever files he skipped.
"""

from dataclasses import dataclass
from datetime import UTC, datetime
from urllib.parse import quote

from pbem.games.contract import MASTER, Seat
from pbem.mail.compose import Part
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
    # It goes up by two: the number between is for a player who leaves, whose address may still
    # be the master's.
    sequence = max(referee.calendar[1] + 2, int((match.now - _ORIGIN).total_seconds()))
    referee.revise_calendar(identifier(match, "deadline"), sequence)
    return CalendarVersion(referee.calendar_event, sequence)


def calendar_for(
    match: Match, outgoing: OutgoingMail, page: Page, version: CalendarVersion
) -> list[Part]:
    seat_state, deadline = match.seat(outgoing.seat), _deadline_of(match, outgoing.seat)
    if not _carries(match, outgoing, changed=deadline != seat_state.calendar):
        return []
    match.referee.note_calendar(outgoing.seat, deadline)
    furthest = match.referee.calendar[0]
    if furthest is None or (deadline is None and furthest <= match.now):
        return []
    method: Method = "PUBLISH" if deadline else "CANCEL"
    title = to_line(match.edition.wording.shared("calendar_title")(deadline is None, page))
    sequence = version.sequence - seat_state.gone
    event = deadline_event(version.uid, sequence, title, deadline or furthest, match.now, method)
    return [
        Part(page.file_name("calendar"), f"text/calendar; charset=utf-8; method={method}", event)
    ]


def _deadline_of(match: Match, seat: Seat) -> datetime | None:
    referee = match.referee
    if referee.review or match.deadline is None or match.seat(seat).gone:
        return None
    # A master who plays has one calendar for his two seats.
    player = referee.masters_seat if seat == MASTER else seat
    return referee.closing_at or match.game.due(match.state, player) or match.deadline


def _carries(match: Match, outgoing: OutgoingMail, *, changed: bool) -> bool:
    """Whether a mail carries the calendar file. A reply does only if no other mail would."""
    if outgoing.with_calendar or outgoing.parents is None or outgoing.state or not changed:
        return outgoing.with_calendar
    return not any(each.with_calendar and each.seat == outgoing.seat for each in match.unsaved.mail)
