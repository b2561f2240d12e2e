"""The master's commands over a player's orders.

A master who plays must not learn a rival's secrets from a refusal, so what goes wrong with these
is then told to that player alone.
"""

from collections.abc import Sequence

from pbem.games.contract import EVERYONE, Order, Refusal, Seat
from pbem.orders import master as typed
from pbem.orders.commands import Cancel, CancelAll, Ready, Wait
from pbem.orders.reading import Understood
from pbem.referee.clock.closing import planned_lines
from pbem.referee.commands.answer import Answer
from pbem.referee.commands.ordering import give_orders, withdraw_line
from pbem.referee.commands.submissions import peek_held
from pbem.referee.commands.understanding import narrative_rows, read_stored, understand
from pbem.referee.facts.notices import OrderedFor, OrdersRevealed, OrdersTouched
from pbem.referee.facts.refusals import NoSuchNumber, NotAnOrder, NothingToAdmit, RefusedFor
from pbem.referee.facts.remarks import AllOrders
from pbem.referee.master.bench import Bench


def on_behalf(bench: Bench, command: typed.OnBehalf) -> Refusal | None:
    """It adds to the player's list, which the master may not even be able to see."""
    match, seat = bench.match, command.seat
    if refusal := bench.check_seated(seat):
        return refusal
    match command.command:
        case Order():
            item = Understood(command=command.command, rows=(), typed="", adds=True)
            return _give(bench, seat, [item])
        case Cancel(number=number):
            return _cancel(bench, seat, [number])
        case CancelAll():
            return _cancel(bench, seat, range(len(bench.numbered.get(seat, ())), 0, -1))
        case Ready() | Wait():
            match.chair(seat).ready = isinstance(command.command, Ready)
            _announce(
                bench, OrderedFor(to=(seat,), seat=seat, given=(match.line(command.command),))
            )
            return None
        case _:
            return NotAnOrder()


def cancel_for(bench: Bench, command: typed.CancelFor) -> Refusal | None:
    return bench.check_seated(command.seat) or _cancel(bench, command.seat, [command.number])


def admit(bench: Bench, command: typed.AdmitOrders) -> Refusal | None:
    """His last late mail or, failing that, his last unconfirmed one, as he wrote it."""
    match, seat = bench.match, command.seat
    if refusal := bench.check_seated(seat):
        return refusal
    chair = match.chair(seat)
    items: list[Understood] = []
    if match.is_late(seat):
        items += read_stored(match, seat, chair.late).understood
        chair.late = ()
    elif held := peek_held(match, seat):
        held, reading = understand(match, held)
        prose = narrative_rows(held, reading)
        items += (i for i in reading.understood if not (i.rows and i.rows[0] in prose))
        # If he confirms the mail after all, its orders must not count twice.
        chair.held, chair.ordered_at = None, match.now
    items = [item for item in items if isinstance(item.command, Order)]
    if not items:
        return NothingToAdmit(seat=seat)
    return _give(bench, seat, items)


def reveal(bench: Bench, command: typed.RevealOrders) -> None:
    if bench.blind:
        bench.match.tell(OrdersRevealed(to=EVERYONE, by=bench.seat))
    bench.remarks.append(AllOrders(planned_lines(bench.match)))


def _give(bench: Bench, seat: Seat, items: Sequence[Understood]) -> Refusal | None:
    match, result = bench.match, Answer()
    give_orders(match, seat, items, result, at=match.now, adding=False)
    if not result.accepted and not bench.blind:
        return RefusedFor(seat=seat, view=match.view(seat), why=result.refused[0].refusal)
    match.chair(seat).active = True
    notice = OrderedFor(
        to=(seat,),
        seat=seat,
        given=tuple(match.line(each.command) for each in result.accepted),
        cancelled=tuple(map(match.line, result.dropped)),
        refused=tuple((match.line(each.command), each.refusal) for each in result.refused),
    )
    _announce(bench, notice)
    return None


def _cancel(bench: Bench, seat: Seat, numbers: Sequence[int]) -> Refusal | None:
    match, cancelled = bench.match, []
    lines = bench.numbered.get(seat, ())
    for number in numbers:
        refusal: Refusal | None = NoSuchNumber(number=number, count=len(lines))
        if 1 <= number <= len(lines):
            refusal = withdraw_line(match, seat, lines[number - 1], match.now, number - 1)
        if refusal is None:
            cancelled.append(lines[number - 1])
        elif not bench.blind:
            return RefusedFor(seat=seat, view=match.view(seat), why=refusal)
    _announce(bench, OrderedFor(to=(seat,), seat=seat, cancelled=tuple(cancelled[::-1])))
    return None


def _announce(bench: Bench, notice: OrderedFor) -> None:
    bench.match.tell(OrdersTouched(to=EVERYONE, seat=notice.seat))
    bench.match.tell(notice)
