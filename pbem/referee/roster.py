"""Who sits at a match: seating, inviting and unseating players."""

import re

from pbem.games.contract import EVERYONE, MASTER, Refusal, Seat
from pbem.games.dice import commitment
from pbem.games.moves import Leave
from pbem.mail.addresses import split_tag, valid_address
from pbem.orders.words import fold
from pbem.referee.documents.table import Table
from pbem.referee.facts.mails import Goodbye, Invitation, MasterWelcome
from pbem.referee.facts.notices import PlayerLeft
from pbem.referee.facts.refusals import AddressInUse, BadAddress, NameUnfit
from pbem.referee.house import House
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.reports.edition import Edition

# A name must be typeable inside an order line, which these signs would cut short.
_NAME = re.compile(r"(?=.*[^\W\d_])[^\x00-\x1f:,;|/@]{1,40}")


def check_name(edition: Edition, table: Table, name: str) -> NameUnfit | None:
    if not _NAME.fullmatch(name):
        return NameUnfit(name=name, why="form")
    reserved = str(edition.wording.shared("reserved_names")()).split()
    seats = (seat for seat, chair in table.chairs.items() if not chair.uninvited)
    taken = {fold(each) for each in (*seats, *reserved)}
    return NameUnfit(name=name, why="taken") if fold(name) in taken else None


def check_address(house: House, table: Table, seat: Seat, address: str) -> Refusal | None:
    """Only the master shares an address, with the seat that he plays."""
    if not valid_address(address) or house.address in (address, split_tag(address)[0]):
        return BadAddress(address=address)
    others = [other for other in table.players if other != seat and seat != MASTER]
    if any(address in table.chairs[other].addresses for other in others):
        return AddressInUse(address=address)
    return None


def invite(match: Match, seat: Seat, *, substitute: bool = False) -> None:
    invitation = Invitation(commitment(match.row.secret), match.table.players, substitute)
    match.send(Outgoing(seat, invitation, with_calendar=True, essential=True))


def welcome_master(match: Match, seat: Seat) -> None:
    table = match.table
    welcome = MasterWelcome(
        commitment(match.row.secret), table.players, table.blind(seat), deputy=seat != MASTER
    )
    match.send(Outgoing(seat, welcome, as_master=True, essential=True))


def unseat(match: Match, seat: Seat, *, expelled: bool, reason: str = "") -> None:
    match.tell(PlayerLeft(to=EVERYONE, seat=seat, expelled=expelled))
    match.play(Leave(seat=seat))
    match.chair(seat).gone = True
    if match.table.deputy == seat:
        match.table.deputy = None
    parents = None if expelled else ()
    match.send(Outgoing(seat, Goodbye(expelled, reason), parents=parents, with_calendar=True))
