"""The master's commands over a player's orders.

A master who plays must not learn a rival's secrets from a refusal, so what goes wrong with these
is then told to that player alone.
"""

from collections.abc import Sequence

from pbem.games.contract import EVERYONE, Order, Refusal, Seat
from pbem.orders import master as typed
from pbem.orders.commands import Cancel, CancelAll, Ready, Wait
from pbem.orders.reading import Understood
from pbem.referee import secrecy
from pbem.referee.apply.orders import give_orders, withdraw_line
from pbem.referee.command_kinds import is_secret
from pbem.referee.facts.conversation import HandedOver
from pbem.referee.facts.notices import OrderedFor, OrdersTouched
from pbem.referee.facts.refusals import NoSuchNumber, NotAnOrder, NothingToAdmit, RefusedFor
from pbem.referee.facts.remarks import AllOrders
from pbem.referee.master.declaration import (
    Declaration,
    Done,
    Effect,
    MasterContext,
    UndoneBy,
)
from pbem.referee.overtaking import ORDERS, is_overtaken
from pbem.referee.read.mail_text import read_mail, read_stored
from pbem.referee.submission import peek_held


@Declaration(typed.OnBehalf, private_to=lambda command: command.seat)
def on_behalf(context: MasterContext, command: typed.OnBehalf) -> Effect:
    """Give a command for a player. An order adds to his list, which the master may not see."""
    match, seat = context.match, command.seat
    if refusal := context.check_seated(seat):
        return refusal
    match command.command:
        case Order():
            item = Understood(command=command.command, rows=(), typed="", adds=True)
            return _give(context, seat, [item])
        case Cancel(number=number):
            return _cancel(context, seat, [number])
        case CancelAll():
            return _cancel(context, seat, range(len(context.numbered.get(seat, ())), 0, -1))
        case Ready() | Wait():
            match.seat(seat).set_ready(isinstance(command.command, Ready))
            _announce(
                context, OrderedFor(to=(seat,), seat=seat, given=(match.line(command.command),))
            )
            return Done()
        case _:
            return NotAnOrder()


@Declaration(typed.CancelFor)
def cancel_for(context: MasterContext, command: typed.CancelFor) -> Effect:
    return context.check_seated(command.seat) or _cancel(context, command.seat, [command.number])


@Declaration(typed.AdmitOrders)
def admit(context: MasterContext, command: typed.AdmitOrders) -> Effect:
    """Give the orders of a player's last late mail, or else of his last unconfirmed one."""
    match, seat = context.match, command.seat
    if refusal := context.check_seated(seat):
        return refusal
    seat_state = match.seat(seat)
    items: list[Understood] = []
    if match.is_late(seat):
        items += read_stored(match, seat, seat_state.take_late_orders()).understood
    elif (held := peek_held(match, seat)) and not is_overtaken(match, held, ORDERS):
        items += read_mail(match, held)[1].understood
        seat_state.admit_held_mail(match.now)
    items = [item for item in items if isinstance(item.command, Order)]
    if not items:
        return NothingToAdmit(seat=seat)
    return _give(context, seat, items)


@Declaration(typed.RevealOrders, undone_by=UndoneBy.NOTHING)
def reveal(context: MasterContext, command: typed.RevealOrders) -> Effect:
    return Done((AllOrders(secrecy.reveal_orders(context.match, context.seat)),))


def _give(context: MasterContext, seat: Seat, items: Sequence[Understood]) -> Effect:
    match = context.match
    result = give_orders(match, seat, items, at=match.now, adding=False)
    if not result.accepted and not context.blind:
        return RefusedFor(seat=seat, view=match.view(seat), why=result.refused[0].refusal)
    match.seat(seat).mark_active()
    notice = OrderedFor(
        to=(seat,),
        seat=seat,
        given=tuple(match.line(each.command) for each in result.accepted),
        cancelled=tuple(map(match.line, result.dropped)),
        refused=tuple((match.line(each.command), each.refusal) for each in result.refused),
    )
    _announce(context, notice)
    refused = [each.command for each in result.refused]
    if not context.blind or not (refused or any(is_secret(item.command) for item in items)):
        return Done()
    return Done((HandedOver(seat, [each for each in refused if not is_secret(each)]),))


def _cancel(context: MasterContext, seat: Seat, numbers: Sequence[int]) -> Effect:
    match, cancelled = context.match, []
    lines = context.numbered.get(seat, ())
    for number in numbers:
        refusal: Refusal | None = NoSuchNumber(number=number, count=len(lines))
        if 1 <= number <= len(lines):
            refusal = withdraw_line(match, seat, lines[number - 1], match.now, number - 1)
        if refusal is None:
            cancelled.append(lines[number - 1])
        elif not context.blind:
            return RefusedFor(seat=seat, view=match.view(seat), why=refusal)
    _announce(context, OrderedFor(to=(seat,), seat=seat, cancelled=tuple(cancelled[::-1])))
    return Done((HandedOver(seat),) if context.blind else ())


def _announce(context: MasterContext, notice: OrderedFor) -> None:
    if (touched := OrdersTouched(to=EVERYONE, seat=notice.seat)) not in context.match.unsaved.news:
        context.match.tell(touched)
    context.match.tell(notice)
