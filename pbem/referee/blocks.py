"""What follows when the provider blocks the account: the mail is kept, and sending slows down."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.store import marks, outbox
from pbem.store.tables import Delivery, OutboxRow

# The mark of the latest block, with the provider's words.
BLOCKED = "account blocked"

_FIRST_WAIT = timedelta(minutes=15)
# A provider that takes a mail and then blocks it says so within this time.
_TIME_TO_BOUNCE = timedelta(minutes=10)
_FORGOTTEN = timedelta(hours=2)
# The waits between so many blocks add up to more than `_LATELY`.
_MOST_BLOCKS, _LATELY = 6, timedelta(hours=3)


@dataclass(frozen=True)
class Slowdown:
    """No mail goes between these times, and after them one a minute."""

    at: datetime
    until: datetime


def keep_blocked(session: Session, mail: OutboxRow, reason: str, now: datetime) -> None:
    """Put a blocked mail off. If it alone keeps being blocked, it is given up instead."""
    mail.blocks, mail.note = mail.blocks + 1, reason
    if mail.blocks >= _MOST_BLOCKS and _any_got_through(session, now - _LATELY, now):
        mail.delivery, mail.due = Delivery.FAILED, now
        return
    # A mail that went before the last block is no news, so old mails cannot prolong a pause.
    mark = marks.get(session, BLOCKED)
    if mark is None or not mail.due < mark.at <= now:
        marks.put(session, BLOCKED, now, reason)
    mail.delivery, mail.due = Delivery.PENDING, now + _wait_after(mail.blocks)


def slowdown_in_force(session: Session, now: datetime) -> Slowdown | None:
    """The slowdown after the latest block, unless a mail has got through since."""
    mark = marks.get(session, BLOCKED)
    if mark is None or abs(now - mark.at) > _FORGOTTEN or _any_got_through(session, mark.at, now):
        return None
    blocks = outbox.blocks_by_recipient(session)
    # A player can forge the bounce of his own mail, so one address must not stop everybody's.
    wait = _wait_after(max(blocks.values())) if len(blocks) > 1 else timedelta()
    return Slowdown(mark.at, mark.at + wait)


def lasting_block(session: Session, now: datetime) -> str:
    """The provider's words while a blocked mail waits or sending is slowed. Otherwise empty."""
    mark = marks.get(session, BLOCKED)
    lasts = mark and (outbox.blocks_by_recipient(session) or slowdown_in_force(session, now))
    return mark.note if mark and lasts else ""


def _wait_after(blocks: int) -> timedelta:
    return min(_FIRST_WAIT * (1 << min(blocks - 1, _MOST_BLOCKS)), outbox.LONGEST_WAIT)


def _any_got_through(session: Session, since: datetime, now: datetime) -> bool:
    return outbox.sent_between(session, since, now - _TIME_TO_BOUNCE) > 0
