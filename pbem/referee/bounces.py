"""Acts on a mail that did not arrive: ties a bounce to it, sends it again or tells the master."""

from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.games.contract import MASTER
from pbem.mail.bounces import read_bounce
from pbem.referee.blocks import keep_blocked
from pbem.referee.commit.transaction import commit
from pbem.referee.facts.notices import AddressBouncing, MailUndelivered
from pbem.referee.match import Match
from pbem.referee.news.digest import BOUNCES
from pbem.referee.operator_mail import mail_operator
from pbem.referee.oversize import drop_files
from pbem.referee.relays import without_keys
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.reply_context import KEY
from pbem.store import marks, outbox
from pbem.store.tables import Delivery, OutboxRow, Vital

_MOST_KEYS = 200
_DAY = timedelta(days=1)


def handle_bounce(session: Session, server: ServerSettings, raw: bytes, now: datetime) -> None:
    """Act on a bounce that shows the key of one of our mails. Anybody could write any other."""
    bounce = read_bounce(raw, server.limits.reading)
    keys = list(dict.fromkeys(KEY.findall(bounce.text.lower())))[:_MOST_KEYS]
    # Beside its own key, a mail shows only those of the earlier mails in its thread.
    mail = outbox.latest_with_key(session, keys)
    if mail is None or mail.delivery == Delivery.FAILED or (mail.blocks and mail.due > now):
        return
    match = Match.load(session, server, mail.match, now) if mail.match else None
    wanted = match is None or _is_for_its_holder(match, mail)
    reason = f"the mail to {mail.recipient} bounced ({without_keys(bounce.reason)})"
    # The new count also keeps a courier that has yet to mark it as sent from doing so.
    mail.attempts += 1
    if wanted and bounce.cause == "account":
        keep_blocked(session, mail, reason, now)
    elif wanted and bounce.cause == "size" and match and mail.id and drop_files(match, mail.id):
        mail.delivery, mail.due = Delivery.PENDING, now
        mail.note = f"{reason}; it will go without its files"
    else:
        mail.delivery, mail.note = Delivery.FAILED, reason
    if match and mail.delivery == Delivery.FAILED:
        note_undelivered(match, mail)


def note_undelivered(match: Match, mail: OutboxRow) -> None:
    """Count a mail that was given up. Tell the master if it mattered, or if it is not the first."""
    if not (mail.seat and _is_for_its_holder(match, mail)):
        return
    seat_state = match.seat(mail.seat)
    seat_state.note_bounce(match.referee.epoch)
    if mail.recipient == match.seat(MASTER).addresses[0]:
        _tell_operator(match, mail)
    elif mail.carries:
        _tell_master(match, mail)
    elif seat_state.bounces == BOUNCES and mail.seat != MASTER and not seat_state.gone:
        match.tell(AddressBouncing(to=(MASTER,), seat=mail.seat, address=mail.recipient))
    commit(match)


def note_delayed(match: Match, mail: OutboxRow) -> None:
    """Tell the master of an invitation or a report that is still being put off."""
    if mail.carries and _is_for_its_holder(match, mail):
        _tell_master(match, mail)
        commit(match)


def _tell_master(match: Match, mail: OutboxRow) -> None:
    assert mail.seat
    if not match.seat(mail.seat).gone:
        notice = MailUndelivered(
            to=(MASTER,),
            seat=mail.seat,
            address=mail.recipient,
            what="invitation" if mail.carries == Vital.INVITATION else "report",
            given_up=mail.delivery == Delivery.FAILED,
        )
        match.tell(notice)


def _tell_operator(match: Match, mail: OutboxRow) -> None:
    """Tell the operator, at most once a day, that a master cannot be reached."""
    session, server = match.session, match.server
    if server.operator in ("", mail.recipient) or not mail.essential:
        return
    if marks.renew(session, f"master unreached {match.name}", match.now, _DAY):
        detail = f"The master of {match.name} is not getting his mail: {mail.note}."
        mail_operator(session, server, detail, match.now)


def _is_for_its_holder(match: Match, mail: OutboxRow) -> bool:
    """False for a mail to a seat's former holder, which says nothing about the present one."""
    return mail.seat is not None and mail.recipient in match.seat(mail.seat).addresses
