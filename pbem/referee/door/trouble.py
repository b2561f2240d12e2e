"""Tells people when something went wrong: a bouncing address, a mail set aside, a fault."""

from datetime import datetime, timedelta
from email.utils import make_msgid

from sqlmodel import Session

from pbem.games.contract import MASTER, Seat
from pbem.mail.compose import Draft, compose
from pbem.mail.reading import ReadLimits, read_letter
from pbem.mail.reading.mime import split_mail
from pbem.referee.dispatch.conclusion import conclude
from pbem.referee.dispatch.post import post_all
from pbem.referee.door import identity
from pbem.referee.facts.mails import Alert, SetAside
from pbem.referee.facts.notices import AddressBouncing
from pbem.referee.house import House
from pbem.referee.match import Match
from pbem.referee.news import BOUNCES
from pbem.referee.outgoing import Outgoing
from pbem.referee.relays import without_keys
from pbem.store import matches
from pbem.store.tables import Fate, InboxRow, OutboxRow

_DAY = timedelta(days=1)


def note_bounce(match: Match, seat: Seat) -> None:
    chair = match.chair(seat)
    chair.bounces += 1
    chair.bounced_in = match.table.epoch
    if chair.bounces == BOUNCES and seat != MASTER and not chair.gone:
        match.tell(AddressBouncing(to=(MASTER,), seat=seat, address=chair.addresses[0]))
    conclude(match)


def may_refuse(match: Match, seat: Seat, proof: identity.Proof, arrived: datetime) -> bool:
    """Whether to answer a mail that was not read. An unproven one spends none of the seat's own."""
    limits, chair = match.house.limits, match.chair(seat)
    if chair.gone:
        return False
    if proof == "none":
        return chair.spend("confirmation", match.now, _DAY) <= limits.confirmations_per_day
    return chair.spend("empty", arrived, _DAY) <= limits.empty_answers_per_day


def apologise(session: Session, house: House, row: InboxRow, now: datetime) -> None:
    """Tell a seat that his mail was set aside. It touches no rule, since one may be at fault."""
    headers = row.raw[: split_mail(row.raw)[1]]
    letter = read_letter(headers, ReadLimits(), "" if row.direct else house.trusted_host)
    claim = identity.claim_of(session, letter) if letter.kind == "letter" else None
    row.sender = letter.sender
    if claim:
        row.match, row.seat = claim.match, claim.seat
        match = Match.load(session, house, claim.match, now)
        if may_refuse(match, claim.seat, identity.proof_of(match, claim, letter), row.arrived):
            parents = (letter.message_id,) if letter.message_id else ()
            match.send(
                Outgoing(claim.seat, SetAside(without_keys(letter.subject)), parents=parents)
            )
            post_all(match)
        match.row.table = match.table.model_dump_json()


def requeue(session: Session, house: House, row: InboxRow, now: datetime) -> None:
    """Give a mail that was set aside another turn. It keeps its time of arrival."""
    # Only a mail that did not raise has a fingerprint: it was over its seat's mails for an hour.
    if row.fingerprint and row.match and row.seat:
        match = Match.load(session, house, row.match, now)
        match.chair(row.seat).windows.pop("mail", None)
        match.row.table = match.table.model_dump_json()
    row.fate, row.note = Fate.QUEUED, ""


def alert(
    session: Session, house: House, detail: str, now: datetime, match: str | None = None
) -> None:
    """To the operator; failing that, to the master of the match, or of every running one."""
    if house.operator:
        draft = Draft(
            sender_name="pbem",
            sender=house.address,
            to_name="",
            to=house.operator,
            subject=f"[pbem] {detail.partition(':')[0][:100]}",
            message_id=make_msgid(domain=house.domain),
            date=now,
            text=f"{detail}\n\nRun `pbem status` and `pbem doctor` on the server for more.",
            auto="auto-generated",
        )
        row = OutboxRow(
            queued=now, due=now, essential=True, recipient=house.operator, raw=compose(draft)
        )
        session.add(row)
        return
    told: set[str] = set()
    for name in [match] if match else matches.names(session, running=True):
        running = Match.load(session, house, name, now)
        if (address := running.chair(MASTER).addresses[0]) not in told:
            told.add(address)
            running.send(Outgoing(MASTER, Alert(detail), essential=True))
            post_all(running)
