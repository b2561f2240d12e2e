"""The master's commands about people: who plays, who is his deputy, and what he tells them."""

from pbem.games.contract import EVERYONE, Refusal, Seat
from pbem.games.moves import Join, SetBot
from pbem.orders import master as typed
from pbem.orders.words import fold
from pbem.referee import allowances, roster, secrecy
from pbem.referee.facts.notices import BotAdded, DeputyNamed, PlayerInvited
from pbem.referee.facts.refusals import (
    AddressInUse,
    AddressNeeded,
    GameHasNoBots,
    NameUnfit,
    SeatIsBot,
    TooManyBots,
)
from pbem.referee.facts.remarks import InvitationSent
from pbem.referee.master.declaration import (
    Declaration,
    Done,
    Effect,
    MasterContext,
    Stale,
    UndoneBy,
)

announce = Declaration(typed.Announce, stale=Stale.NEVER, undone_by=UndoneBy.NOTHING)


@Declaration(typed.Invite, stale=Stale.NEVER)
def invite(context: MasterContext, command: typed.Invite) -> Effect:
    match, name = context.match, command.name
    address = command.address and command.address.lower()
    seated = next((seat for seat in match.referee.players if fold(seat) == fold(name)), None)
    if seated in match.referee.bots and not address:
        return SeatIsBot(seat=seated)
    if seated and address in (None, *match.seat(seated).addresses):
        return _send_invitation(context, seated) or Done((InvitationSent(seated),))
    if not address:
        return AddressNeeded(name=name)
    if seated:
        instead = typed.Substitute(seat=seated, address=address)
        return NameUnfit(name=name, why="taken", instead=(instead,))
    refusal = roster.check_name(match.referee, name) or roster.check_address(
        match.server, match.referee, name, address
    )
    if refusal:
        return refusal
    match.referee.give_seat(name, address)
    outcome = match.play(Join(seat=name))
    if isinstance(outcome, Refusal):
        return outcome
    match.tell(PlayerInvited(to=EVERYONE, seat=name))
    return _send_invitation(context, name) or Done()


@Declaration(typed.AddBot, stale=Stale.NEVER)
def add_bot(context: MasterContext, command: typed.AddBot) -> Effect:
    match, name = context.match, command.name
    if refusal := _check_room_for_a_bot(context) or roster.check_name(match.referee, name):
        return refusal
    match.referee.give_seat(name)
    outcome = match.play(Join(seat=name))
    if isinstance(outcome, Refusal):
        return outcome
    match.play(SetBot(seat=name, on=True))
    match.tell(BotAdded(to=EVERYONE, seat=name))
    return Done()


@Declaration(typed.HandToBot)
def hand_to_bot(context: MasterContext, command: typed.HandToBot) -> Effect:
    match, seat = context.match, command.seat
    if seat in match.referee.bots:
        return SeatIsBot(seat=seat)
    if refusal := context.check_seated(seat) or _check_room_for_a_bot(context):
        return refusal
    outcome = match.play(SetBot(seat=seat, on=True))
    if isinstance(outcome, Refusal):
        return outcome
    match.referee.give_seat(seat)
    match.tell(BotAdded(to=EVERYONE, seat=seat, takes_over=True))
    return Done()


def _check_room_for_a_bot(context: MasterContext) -> Refusal | None:
    if context.match.game.set_bot is None:
        return GameHasNoBots()
    full = len(context.match.referee.bots) >= roster.MOST_BOTS
    return TooManyBots(limit=roster.MOST_BOTS) if full else None


@Declaration(typed.Substitute, stale=Stale.NEVER)
def substitute(context: MasterContext, command: typed.Substitute) -> Effect:
    match, seat, address = context.match, command.seat, command.address.lower()
    refusal = context.check_seated(seat) or roster.check_address(
        match.server, match.referee, seat, address
    )
    if refusal:
        return refusal
    if context.blind and address in match.seat(context.seat).addresses and seat != context.seat:
        return AddressInUse(address=address)
    if match.seat(seat).is_bot:
        match.play(SetBot(seat=seat, on=False))
    secrecy.hand_over(match, seat, address, by=context.seat)
    return _send_invitation(context, seat, substitute=True) or Done()


def _send_invitation(
    context: MasterContext, seat: Seat, *, substitute: bool = False
) -> Refusal | None:
    refusal = None if context.by_host else allowances.take_invitation(context.match)
    if refusal is None:
        roster.invite(context.match, seat, substitute=substitute)
    return refusal


@Declaration(typed.Expel)
def expel(context: MasterContext, command: typed.Expel) -> Effect:
    if refusal := context.check_seated(command.seat):
        return refusal
    roster.unseat(context.match, command.seat, expelled=True, reason=context.reason)
    return Done()


@Declaration(typed.Deputy)
def name_deputy(context: MasterContext, command: typed.Deputy) -> Effect:
    match, seat = context.match, command.seat
    if refusal := seat and context.check_seated(seat):
        return refusal
    if seat in match.referee.bots:
        return SeatIsBot(seat=seat)
    match.tell(DeputyNamed(to=EVERYONE, before=match.referee.deputy, after=seat))
    match.referee.name_deputy(seat)
    if seat:
        roster.welcome_master(match, seat)
    return Done()
