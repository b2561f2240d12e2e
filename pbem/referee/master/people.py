"""The master's commands over who plays."""

from pbem.games.contract import EVERYONE, Refusal
from pbem.games.moves import Join
from pbem.orders import master as typed
from pbem.orders.words import fold
from pbem.referee import roster
from pbem.referee.documents.table import Chair
from pbem.referee.facts.notices import DeputyNamed, PlayerInvited, PlayerSubstituted
from pbem.referee.facts.refusals import AddressInUse, AddressNeeded, NameUnfit
from pbem.referee.facts.remarks import InvitationSent
from pbem.referee.master.bench import Bench


def invite(bench: Bench, command: typed.Invite) -> Refusal | None:
    match, name = bench.match, command.name
    address = command.address and command.address.lower()
    seated = next((seat for seat in match.table.players if fold(seat) == fold(name)), None)
    if seated and address in (None, *match.chair(seated).addresses):
        roster.invite(match, seated)
        bench.remarks.append(InvitationSent(seated))
        return None
    if not address:
        return AddressNeeded(name=name)
    if seated:
        instead = typed.Substitute(seat=seated, address=address)
        return NameUnfit(name=name, why="taken", instead=(instead,))
    refusal = roster.check_name(match.edition, match.table, name) or roster.check_address(
        match.house, match.table, name, address
    )
    if refusal:
        return refusal
    # The keys of an invitation that was undone must not come back to life.
    generation = match.chair(name).generation + 1 if name in match.table.chairs else 0
    match.table.chairs[name] = Chair(addresses=[address], generation=generation)
    outcome = match.play(Join(seat=name))
    if isinstance(outcome, Refusal):
        return outcome
    match.tell(PlayerInvited(to=EVERYONE, seat=name))
    roster.invite(match, name)
    return None


def substitute(bench: Bench, command: typed.Substitute) -> Refusal | None:
    match, seat, address = bench.match, command.seat, command.address.lower()
    refusal = bench.check_seated(seat) or roster.check_address(
        match.house, match.table, seat, address
    )
    if refusal:
        return refusal
    if bench.blind and address in match.chair(bench.seat).addresses and seat != bench.seat:
        return AddressInUse(address=address)
    generation = match.chair(seat).generation + 1
    match.table.chairs[seat] = Chair(addresses=[address], generation=generation)
    if match.table.deputy == seat:
        match.table.deputy = None
    match.tell(PlayerSubstituted(to=EVERYONE, seat=seat))
    roster.invite(match, seat, substitute=True)
    return None


def expel(bench: Bench, command: typed.Expel) -> Refusal | None:
    if refusal := bench.check_seated(command.seat):
        return refusal
    roster.unseat(bench.match, command.seat, expelled=True, reason=bench.reason)
    return None


def name_deputy(bench: Bench, command: typed.Deputy) -> Refusal | None:
    match, seat = bench.match, command.seat
    if refusal := seat and bench.check_seated(seat):
        return refusal
    match.tell(DeputyNamed(to=EVERYONE, before=match.table.deputy, after=seat))
    match.table.deputy = seat
    if seat:
        roster.welcome_master(match, seat)
    return None
