"""Decides which mail may go now: by the quotas, the pace, and what the provider last refused."""

from collections.abc import Collection
from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.mail.errors import LoginFailed, Unavailable
from pbem.referee import blocks
from pbem.server.config import Smtp
from pbem.store import marks, matches, outbox
from pbem.store.tables import OutboxRow

LOGIN_REFUSED = "smtp login refused"
# Small hosts ban an address after ten failed logins or so.
_LOGIN_WAIT = timedelta(minutes=10)
_MINUTE, _HOUR = timedelta(minutes=1), timedelta(hours=1)


class QuotaSpent(Unavailable):
    """Essential mail waits for the daily quota, or for its match's share of it."""


def next_allowed(
    session: Session, smtp: Smtp | None, now: datetime, under_way: Collection[str] = ()
) -> OutboxRow | None:
    """The next mail that is due and may go. `under_way` has the recipients of those going now."""
    mail = outbox.next_due(session, now, but_to=under_way)
    if mail is None or smtp is None:
        return mail
    refused = marks.get(session, LOGIN_REFUSED)
    if refused and abs(now - refused.at) < _LOGIN_WAIT:
        raise LoginFailed(refused.note)
    if _too_soon(session, smtp, now, len(under_way)):
        return None
    if smtp.daily_quota is None:
        return mail
    return within_quota(session, smtp, now, under_way)


def forget_refused_login(session: Session) -> None:
    """Let the next mail try to log in at once, since the operator may have seen to it."""
    marks.clear(session, LOGIN_REFUSED)


def within_quota(
    session: Session, smtp: Smtp, now: datetime, under_way: Collection[str]
) -> OutboxRow | None:
    """The next mail that the daily quota allows. Raises if it keeps an essential one waiting."""
    by_match = outbox.sent_today_by_match(session, now)
    sent = sum(by_match.values()) + len(under_way)
    running = set(matches.names(session, running=True, limit=2))

    def over_their_share(*, essential: bool) -> list[str]:
        """The matches that have had two thirds of what the others left them, if another runs."""
        return [
            name
            for name, own in by_match.items()
            if name and running - {name} and not smtp.allows(sent + own // 2, essential=essential)
        ]

    if not smtp.allows(sent, essential=True):
        why = f"the daily quota of {smtp.daily_quota} mails is spent"
    elif mail := outbox.next_due(
        session,
        now,
        essential=not smtp.allows(sent, essential=False),
        but_to=under_way,
        but_of=over_their_share(essential=True),
        only_essential_of=over_their_share(essential=False),
    ):
        return mail
    else:
        names = " and ".join(over_their_share(essential=True))
        why = f"the share of {names} in the daily quota of {smtp.daily_quota} mails is spent"
    if outbox.next_due(session, now, essential=True, but_to=under_way):
        raise QuotaSpent(
            f"{why}, and reports are waiting: they go as it frees up, or raise smtp.daily_quota"
        )
    return None


def _too_soon(session: Session, smtp: Smtp, now: datetime, under_way: int) -> bool:
    per_minute = smtp.pace
    if slowdown := blocks.slowdown_in_force(session, now):
        if slowdown.at <= now < slowdown.until:
            return True
        per_minute = 1
    return any(
        most and outbox.sent_within(session, now, period) + under_way >= most
        for most, period in ((per_minute, _MINUTE), (smtp.hourly_quota, _HOUR))
    )
