"""How the server is doing, and what of that needs the operator."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime, timedelta
from typing import Literal

from sqlmodel import Session

from pbem.games.values import Value
from pbem.mail.errors import Unavailable
from pbem.referee.club.desk import Desk
from pbem.server import layout, pace, setbacks
from pbem.server.faults import Faults
from pbem.server.home import BEGAN, Home
from pbem.server.polling import POLLED
from pbem.store import inbox, marks, matches, outbox
from pbem.store.tables import Delivery, Fate, InboxRow

_OVERDUE = timedelta(hours=1)


class ListedMail(Value):
    """A mail that came in, or one that could not go out."""

    number: int
    at: datetime
    address: str
    match: str | None
    why: str


class ListedRequest(Value):
    """A request for a match that waits for a reply."""

    at: datetime
    address: str
    game: str
    match: str
    awaits: Literal["operator", "master"]


class Health(Value):
    # What needs the operator.
    problems: tuple[str, ...]
    # What is failing, and has not lasted long enough to need him.
    warnings: tuple[str, ...]
    serving: bool
    last_poll: datetime | None
    inbox: int
    outbox: int
    sent_today: int
    daily_quota: int | None
    held: tuple[ListedMail, ...]
    aside: tuple[ListedMail, ...]
    # It came in, has failed, and will be tried again.
    failing: tuple[ListedMail, ...]
    failed: tuple[ListedMail, ...]
    requests: tuple[ListedRequest, ...]


def health_of(session: Session, home: Home, now: datetime) -> Health:
    problems = list(setbacks.problems(session, home, now))
    warnings: list[str] = []
    for fault in Faults(home.path).current():
        lasting = now - fault.since >= timedelta(minutes=home.config.alert_minutes)
        line = f"{fault.step} has failed since {fault.since:%Y-%m-%d %H:%M} UTC: {fault.detail}"
        (problems if lasting else warnings).append(line)
    # In a rehearsal the time is whatever the last command said, and a fault explains any delay.
    if not (home.config.rehearsal or problems):
        # Only `serve` has the receiver.
        runner = "`pbem serve`" if home.config.listen else "`pbem serve`, or `pbem tick` by cron,"
        problems += (f"{what}: is {runner} running?" for what in _overdue(session, home, now))
    problems += _held_by_the_quota(session, home, now)
    if aside := _came_in(inbox.listed(session, Fate.ASIDE)):
        problems.append("mail was set aside: `pbem retry` queues it again, and --drop forgets it")
    polled, smtp = marks.get(session, POLLED), home.config.smtp
    return Health(
        problems=tuple(problems),
        warnings=tuple(warnings),
        serving=layout.is_served(home.path) or home.database.is_served(),
        last_poll=polled.at if polled else None,
        inbox=len(inbox.listed(session, Fate.QUEUED)),
        outbox=len(outbox.listed(session, Delivery.PENDING)),
        sent_today=outbox.sent_today(session, now),
        daily_quota=smtp.daily_quota if smtp else None,
        held=_came_in(inbox.listed(session, Fate.HELD)),
        aside=aside,
        failing=_came_in(setbacks.failing_mail(session)),
        failed=tuple(
            ListedMail(
                number=row.id or 0, at=row.due, address=row.recipient, match=row.match, why=row.note
            )
            for row in outbox.listed(session, Delivery.FAILED)
        ),
        requests=_requests(Desk(session, home.server_settings, now)),
    )


def _requests(desk: Desk) -> tuple[ListedRequest, ...]:
    return tuple(
        ListedRequest(
            at=asked,
            address=question.request.master,
            game=question.request.game,
            match=question.request.name,
            awaits="operator" if question.asks == "approve" else "master",
        )
        for question, asked in desk.open_questions().items()
    )


def _came_in(rows: Sequence[InboxRow]) -> tuple[ListedMail, ...]:
    return tuple(
        ListedMail(
            number=row.id or 0,
            at=row.arrived,
            address=row.sender,
            match=row.match or row.lane,
            why=row.note,
        )
        for row in rows
    )


def _held_by_the_quota(session: Session, home: Home, now: datetime) -> Iterator[str]:
    """Complain if the daily quota, or a match's share of it, keeps back all mail that is due."""
    smtp = home.config.smtp
    if not (smtp and smtp.daily_quota and outbox.next_due(session, now)):
        return
    with suppress(pace.QuotaSpent):
        if pace.within_quota(session, smtp, now, ()):
            return
    by_match = {name: n for name, n in outbox.sent_today_by_match(session, now).items() if name}
    busiest = max(by_match, key=by_match.__getitem__, default=None)
    blame = f", and {busiest} has had {by_match[busiest]}" if busiest else ""
    yield (
        f"mail is waiting for the daily quota of {smtp.daily_quota}{blame}:"
        " it goes as that frees up, or raise smtp.daily_quota"
    )


def _overdue(session: Session, home: Home, now: datetime) -> Iterator[str]:
    long_ago = now - _OVERDUE
    began = marks.get(session, BEGAN)
    polled = marks.get(session, POLLED) or began
    if home.config.imap and polled and polled.at < long_ago:
        yield "the mailbox has not been read for over an hour"
    if home.config.listen and began and began.at < long_ago and not layout.is_served(home.path):
        yield f"nothing takes mail on {home.config.listen.address}"
    if any(row.arrived < long_ago for row in inbox.listed(session, Fate.QUEUED)):
        yield "mail has waited over an hour to be handled"
    if overdue := matches.due(session, long_ago):
        yield f"{', '.join(overdue)} should have moved on over an hour ago"
    with suppress(Unavailable):
        mail = pace.next_allowed(session, home.config.smtp, now)
        if mail and mail.due < long_ago:
            yield "mail has waited over an hour to be sent"
