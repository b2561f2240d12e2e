"""Who plays a match: checking names and addresses, inviting players and removing them."""

import re

from pbem.games.contract import EVERYONE, MASTER, Refusal, Seat
from pbem.games.dice import commitment
from pbem.games.moves import Leave
from pbem.mail.addresses import mailbox_of, split_tag, valid_address
from pbem.orders.words import fold
from pbem.referee.facts.mails import Goodbye, Invitation, MasterWelcome
from pbem.referee.facts.notices import PlayerLeft
from pbem.referee.facts.refusals import AddressInUse, BadAddress, NameUnfit
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.state import RefereeState
from pbem.resources import TEMPLATES, read_toml

# A name must be typeable inside an order line, which these signs would cut short.
_NAME = re.compile(r"(?=.*[^\W\d_])[^\x00-\x1f:,;|/@]{1,40}")
# Each one thinks inside the transaction that closes a turn.
MOST_BOTS = 12


def check_name(referee: RefereeState, name: str) -> NameUnfit | None:
    if not _NAME.fullmatch(name):
        return NameUnfit(name=name, why="form")
    files = TEMPLATES.parent.glob("*/reserved-names.toml")
    reserved = [each for path in files for each in read_toml(path)["names"]]
    seats = (seat for seat, seat_state in referee.seats.items() if not seat_state.uninvited)
    taken = {fold(each) for each in (*seats, *reserved)}
    return NameUnfit(name=name, why="taken") if fold(name) in taken else None


def check_address(
    server: ServerSettings, referee: RefereeState, seat: Seat, address: str
) -> Refusal | None:
    """Why a seat cannot have an address. Only the master shares one, with the seat he plays."""
    if not valid_address(address) or server.address in (address, split_tag(address)[0]):
        return BadAddress(address=address)
    others = [other for other in referee.players if other != seat and seat != MASTER]
    if any(address in referee.seat(other).addresses for other in others):
        return AddressInUse(address=address)
    return None


def check_own_address(match: Match, seat: Seat, address: str) -> Refusal | None:
    """Why a seat's holder cannot add an address, which may be another's in another spelling."""
    own, everybodys = match.seat(seat).addresses, match.referee.addresses()
    owners = {owner for known, owner in everybodys if mailbox_of(known) == mailbox_of(address)}
    same_person = {owner for known, owner in everybodys if known in own}
    if owners - same_person:
        return AddressInUse(address=address)
    return check_address(match.server, match.referee, seat, address)


def invite(match: Match, seat: Seat, *, substitute: bool = False) -> None:
    invitation = Invitation(commitment(match.row.secret), match.referee.players, substitute)
    match.send(OutgoingMail(seat, invitation, essential=True))


def welcome_master(match: Match, seat: Seat) -> None:
    referee = match.referee
    welcome = MasterWelcome(
        commitment(match.row.secret), referee.people, referee.is_blind(seat), deputy=seat != MASTER
    )
    match.send(OutgoingMail(seat, welcome, as_master=True, essential=True))


def unseat(match: Match, seat: Seat, *, expelled: bool, reason: str = "") -> None:
    match.tell(PlayerLeft(to=EVERYONE, seat=seat, expelled=expelled))
    match.play(Leave(seat=seat))
    match.referee.remove_player(seat)
    parents = None if expelled else ()
    match.send(OutgoingMail(seat, Goodbye(expelled, reason), parents=parents))
