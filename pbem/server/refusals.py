"""Mail that the SMTP server refused for good: noticing when it is all of it, and resending it."""

from collections.abc import Sequence
from datetime import datetime

from sqlmodel import Session

from pbem.mail.errors import Blocked, Rejected, Unavailable
from pbem.referee.blocks import lasting_block
from pbem.server.home import Home
from pbem.store import matches, outbox
from pbem.store.tables import Delivery, OutboxRow

# A player's address may be wrong, or two. With more, it is the account that is refused.
_TOO_MANY_ADDRESSES = 3
_TOO_MANY_ATTEMPTS = 4


def check(home: Home, now: datetime) -> None:
    """Raise if the account is blocked, or the latest mails were all refused or put off.

    No mail could tell the master of that.
    """
    with home.database.reading() as session:
        block = lasting_block(session, now)
        refused = outbox.given_up_since_last_sent(session)
        put_off = outbox.put_off_since_last_sent(session, _TOO_MANY_ATTEMPTS)
    if block:
        raise Blocked(
            f"the provider is blocking the account's mail: {block}. Nothing is lost, and it is"
            " sent again slowly. Look in the mailbox for a notice that asks you to unblock it"
        )
    if len({recipient for recipient, _ in refused}) >= _TOO_MANY_ADDRESSES:
        raise Rejected(
            f"all of the last {len(refused)} mails were refused, and the last because"
            f" {refused[-1][1]}: see to the account, then run `pbem retry --undelivered`"
        )
    if len({recipient for recipient, _ in put_off}) >= _TOO_MANY_ADDRESSES:
        raise Unavailable(f"every mail is being put off, and the last because {put_off[-1][1]}")


def given_up(home: Home) -> Sequence[OutboxRow]:
    with home.database.reading() as session:
        return outbox.listed(session, Delivery.FAILED)


def requeue(session: Session, mail: OutboxRow, now: datetime) -> None:
    """Queue a refused mail again, unless its seat has left that address."""
    holders = {(row.match, row.seat) for row in matches.seats_of(session, mail.recipient)}
    if mail.seat and (mail.match, mail.seat) not in holders:
        mail.note = f"the address is no longer that of {mail.seat}"
    else:
        mail.delivery, mail.note, mail.attempts = Delivery.PENDING, "", 0
        mail.blocks = mail.unconfirmed = 0
        mail.queued = mail.due = now
