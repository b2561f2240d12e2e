"""What a person can do about his own seat."""

from datetime import datetime, time

from pbem.games.contract import MASTER, Order, Refusal, Seat
from pbem.orders.commands import Absent, AskToJoin, NewAddress, NewKey, Resign
from pbem.orders.reading import Understood
from pbem.referee import roster
from pbem.referee.commands.answer import Answer, Outcome, Submission
from pbem.referee.documents.tickets import ReallyResign
from pbem.referee.facts.mails import AddressAdded
from pbem.referee.facts.notices import PlayerAbsent
from pbem.referee.facts.refusals import (
    AddressInUse,
    AlreadySeated,
    DateIsPast,
    MatchIsOver,
    OnlyForPlayers,
)
from pbem.referee.facts.remarks import AddressNoted, KeyChanged, SeenByOthers
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing

SeatCommand = Absent | AskToJoin | NewAddress | NewKey | Resign

_MOST_ADDRESSES = 5


def manage_seat(match: Match, mail: Submission, item: Understood, answer: Answer) -> None:
    match item.command:
        case NewKey():
            match.chair(mail.seat).generation += 1
            answer.accept(item, KeyChanged())
        case NewAddress(address=address):
            _add_address(match, mail, address.lower(), item, answer)
        case _ if mail.seat == MASTER:
            answer.refuse(item, OnlyForPlayers())
        case _ if match.stage.over:
            answer.refuse(item, MatchIsOver())
        case AskToJoin():
            answer.refuse(item, AlreadySeated())
        case Resign():
            answer.outcomes.append(Outcome(item, pending=True))
            answer.questions.insert(0, ReallyResign())
        case Absent(until=until) if until and until < match.now.astimezone(match.zone).date():
            answer.refuse(item, DateIsPast(when=datetime.combine(until, time.max, match.zone)))
        case Absent(until=until):
            match.chair(mail.seat).absent_until = until
            notice = PlayerAbsent(
                to=(MASTER, mail.seat), seat=mail.seat, until=until, deadline=match.deadline
            )
            match.tell(notice)
            answer.accept(item, notice)


def _add_address(
    match: Match, mail: Submission, address: str, item: Understood, answer: Answer
) -> None:
    chair = match.chair(mail.seat)
    refusal: Refusal | None = roster.check_address(match.house, match.table, mail.seat, address)
    owners = {seat for known, seat in match.table.addresses() if known == address}
    same_person = {seat for known, seat in match.table.addresses() if known in chair.addresses}
    if owners - same_person:
        refusal = AddressInUse(address=address)
    if refusal:
        answer.refuse(item, refusal)
        return
    if address not in chair.addresses:
        _make_room(match, mail.seat)
        chair.addresses.append(address)
    chair.moving_to = address
    match.send(Outgoing(mail.seat, AddressAdded(address), address=address))
    answer.accept(item, AddressNoted(address))


def _make_room(match: Match, seat: Seat) -> None:
    """An address that two seats share is what shows that the master plays, so it stays."""
    addresses = match.chair(seat).addresses
    shared = {address for address, owner in match.table.addresses() if owner != seat}
    if len(addresses) >= _MOST_ADDRESSES:
        addresses.remove(max(reversed(addresses[1:]), key=lambda each: each not in shared))


def note_contact(match: Match, mail: Submission) -> None:
    """A reply shows that its address works. A full mailbox still sends, so it must be recent."""
    chair = match.chair(mail.seat)
    if mail.keyed and mail.ticket.epoch > chair.bounced_in:
        chair.bounces = 0
    if mail.sender and mail.sender == chair.moving_to:
        chair.addresses.sort(key=lambda address: address != mail.sender)
        chair.moving_to, chair.bounces = None, 0


def guard_key(match: Match, mail: Submission, answer: Answer) -> None:
    """Whoever got a copy of the mail has its key, and has read its orders."""
    chair = match.chair(mail.seat)
    others = set(mail.copied_to).difference(chair.addresses, match.chair(MASTER).addresses)
    if match.table.master_plays:
        others = set(mail.copied_to).difference(chair.addresses)
    rivals = others.intersection(address for address, _ in match.table.addresses())
    # A line that needs a question back tells a rival as much as one that was understood.
    commands = [outcome.command for outcome in answer.outcomes]
    commands += [command for line in answer.unread for command in line.readings]
    secret = any(isinstance(command, Order) and command.secret for command in commands)
    if (others and secret) or (rivals and mail.key):
        chair.generation += 1
        answer.warnings.append(SeenByOthers(secret_orders=secret))
