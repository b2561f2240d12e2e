"""Applies a player's orders: which are late, which replace his list and which add to it."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pbem.games.contract import MASTER, Event, Order, Refusal, Seat
from pbem.games.moves import Give, Withdraw
from pbem.orders.commands import Cancel, CancelAll, Ready, Wait
from pbem.orders.reading import Understood, Unread
from pbem.referee.command_kinds import AcceptedItem, is_listed
from pbem.referee.facts.notices import OrdersCameLate
from pbem.referee.facts.receipt import Result, accepted, combined, refused
from pbem.referee.facts.refusals import (
    MatchIsOver,
    NewerMailStands,
    NewerOrdersStand,
    NoLongerPlanned,
    NoSuchNumber,
    NothingToCancel,
    NotReadyYet,
    OnlyForPlayers,
    OrderIsLate,
)
from pbem.referee.facts.remarks import OrdersCancelled, OrdersSuperseded, ReadyNoted
from pbem.referee.match import Match
from pbem.referee.overtaking import LATE_ORDERS, ORDERS, READINESS, is_overtaken, note_obeyed
from pbem.referee.read.add_or_replace import is_like
from pbem.referee.stored.reply_context import AddCommands
from pbem.referee.submission import Submission


def apply_turn_commands(
    match: Match, mail: Submission, items: Sequence[Understood], unread: Sequence[Unread]
) -> Result:
    """Apply a mail's cancellations, then its orders, then whether its writer is ready."""
    mail = _carried_over(match, mail, items)
    if not items:
        return Result()
    orders = _orders_in(mail, items)
    if obstacle := obstacle_to_orders(match, mail):
        refusals = combined(refused(item, obstacle) for item in items)
        return refusals + _offer_again(match, mail, orders, obstacle)
    cancels = [item for item in items if isinstance(item.command, Cancel | CancelAll)]
    before = tuple(map(match.line, match.plan(mail.seat)))
    result = _cancel(match, mail, cancels)
    # Who cancels one line and writes another is correcting his list, not replacing it.
    result += give_orders(match, mail.seat, orders, at=mail.arrived, adding=bool(cancels))
    if before != tuple(map(match.line, match.plan(mail.seat))):
        result += Result(earlier=before)
    if result.accepted:
        match.seat(mail.seat).note_orders(mail.arrived)
    # With nothing to take back yet, he may mean a mail that is still on its way.
    withdraws = any(isinstance(each.command, Order) and each.command.withdraws for each in orders)
    if result.accepted or cancels or withdraws:
        note_obeyed(match, mail, ORDERS)
    failed = len(result.accepted) < len(result.outcomes) or any(not e.prose for e in unread)
    for item in items:
        if isinstance(item.command, Ready) and failed and match.stage.sealed:
            # The stage could close before he reads what went wrong.
            result += refused(item, NotReadyYet(instead=(item.command,)))
        elif isinstance(item.command, Ready | Wait):
            result += _note_readiness(match, mail, item)
    match.seat(mail.seat).mark_active()
    return result + Result(shows_plan=True)


def _carried_over(match: Match, mail: Submission, items: Sequence[Understood]) -> Submission:
    """Count an answer to an earlier turn's mail as of this turn, if it can mean no other."""
    context = mail.reply_context
    orders = [each.command for each in items if isinstance(each.command, Order)]
    just_before = context.between_turns and context.turn + 1 == match.stage.turn
    if len(orders) == len(items) and all(
        (just_before and each.looks_ahead) or match.game.carries_over(match.state, mail.seat, each)
        for each in orders
    ):
        return replace(mail, reply_context=context.model_copy(update={"turn": match.stage.turn}))
    return mail


def _orders_in(mail: Submission, items: Sequence[Understood]) -> list[Understood]:
    """The mail's orders as written, but for those that rest on the others, which go last."""
    orders, last = [], []
    for item in items:
        match item.command:
            case Order(claims_story=True) | Order(goes_last=True):
                last.append(item)
            case Order(takes_prose=True) as order if mail.attachments:
                orders.append(replace(item, command=order.with_prose()))
            case Order():
                orders.append(item)
    if any(isinstance(each.command, Order) and each.command.takes_prose for each in orders):
        # A battle's result brings the points that his purchases spend.
        orders.sort(key=is_listed)
    return orders + last


def obstacle_to_orders(match: Match, mail: Submission) -> Refusal | None:
    stage, deadline = match.stage, match.deadline
    if mail.seat == MASTER:
        return OnlyForPlayers()
    if stage.over:
        return MatchIsOver()
    if mail.reply_context.turn != stage.turn:
        return OrderIsLate(turn=mail.reply_context.turn)
    if match.referee.review or (stage.sealed and deadline and mail.arrived > deadline):
        return OrderIsLate(turn=stage.turn)
    newest = match.seat(mail.seat).ordered_at
    if (mail.delayed and newest and newest > mail.arrived) or is_overtaken(match, mail, ORDERS):
        return NewerOrdersStand()
    return None


def _offer_again(
    match: Match, mail: Submission, orders: Sequence[Understood], obstacle: Refusal
) -> Result:
    """Ask whether orders that came too late, or were overtaken, should count after all."""
    game, commands = match.edition.name, [item.command for item in orders]
    lines = tuple(map(match.line, commands))
    if lines and isinstance(obstacle, OrderIsLate):
        if not any(is_overtaken(match, mail, each) for each in (ORDERS, LATE_ORDERS)):
            _keep_for_the_master(match, mail, orders, obstacle.turn)
        return Result(questions=(AddCommands.of(game, "late", commands, turn=obstacle.turn),))
    if lines and isinstance(obstacle, NewerOrdersStand):
        return Result(questions=(AddCommands.of(game, "superseded", commands),), shows_plan=True)
    return Result()


def _keep_for_the_master(
    match: Match, mail: Submission, orders: Sequence[Understood], turn: int
) -> None:
    """Keep late orders, which the master may admit."""
    seat_state, adding = match.seat(mail.seat), match.edition.language.adding
    told = seat_state.late and seat_state.late_for == turn
    if match.referee.review and turn == match.stage.turn and not told:
        match.tell(OrdersCameLate(to=(MASTER,), seat=mail.seat))
    lines = [(match.line(item.command), item.adds) for item in orders]
    seat_state.keep_late_orders([adding(line) if adds else line for line, adds in lines], turn)
    note_obeyed(match, mail, LATE_ORDERS)


def give_orders(
    match: Match, seat: Seat, items: Sequence[Understood], *, at: datetime, adding: bool
) -> Result:
    """Give orders to the game, in place of the seat's list or on top of it.

    The first listed order says which. The list is replaced only if a listed order is valid.
    """
    first = next((item for item in items if is_listed(item)), None)
    earlier = [order for order in match.plan(seat) if order.listed]
    if adding or first is None or first.adds or not earlier:
        return combined(_give(match, seat, item, at) for item in items)
    savepoint = match.savepoint()
    for index in reversed(range(len(earlier))):
        match.play(Withdraw(seat=seat, index=index), at=at)
    tried = [(item, _give(match, seat, item, at)) for item in items]
    if any(is_listed(item) and result.accepted for item, result in tried):
        return combined(result for _, result in tried) + _dropped(match, seat, earlier)
    match.rewind(savepoint)
    return combined(
        result if is_listed(item) else _give(match, seat, item, at) for item, result in tried
    )


def _dropped(match: Match, seat: Seat, earlier: Sequence[Order]) -> Result:
    """Tell of the orders that a new list left out, and offer back those that it did not change."""
    gone = list((Counter(earlier) - Counter(match.plan(seat))).elements())
    if not gone:
        return Result()
    new = [each for each in match.plan(seat) if each not in earlier]
    wanted = [old for old in gone if not any(is_like(old, each) for each in new)]
    savepoint = match.savepoint()
    refusals = [isinstance(match.play(Give(seat=seat, order=each)), Refusal) for each in wanted]
    match.rewind(savepoint)
    questions = (AddCommands.of(match.edition.name, "dropped", wanted),) if wanted else ()
    fit = wanted == gone and not any(refusals)
    return Result(dropped=tuple(gone), dropped_fit=fit, questions=questions)


def _give(match: Match, seat: Seat, item: Understood, at: datetime) -> Result:
    order, plan = item.command, match.plan(seat)
    assert isinstance(order, Order)
    old = item.changes if item.changes in plan else None
    if old == order:
        return accepted(item)
    follower = item.before if isinstance(item, AcceptedItem) and item.before in plan else None
    if marker := old or follower:
        events = _put_at(match, seat, order, plan.index(marker), at, replacing=old is not None)
    else:
        events = match.play(Give(seat=seat, order=order), at=at)
    if isinstance(events, Refusal):
        return refused(item, events)
    alike = (e for e in plan if e.kind == order.kind and e not in (order, *match.plan(seat)))
    gone = [match.line(each) for each in dict.fromkeys(filter(None, (old, *alike)))]
    remarks = [OrdersSuperseded(gone)] if gone else []
    return accepted(item, *remarks) + Result(
        events=tuple(each for each in events if each.seen_by(seat))
    )


def _put_at(
    match: Match, seat: Seat, order: Order, place: int, at: datetime, *, replacing: bool
) -> Sequence[Event] | Refusal:
    """Give an order at an index of the plan, or else last. If it is refused, nothing changes."""
    plan, savepoint = match.plan(seat), match.savepoint()
    later = [n for n in range(place + replacing, len(plan)) if plan[n].listed and order.listed]
    for moved in (later, []):
        for index in reversed([place] * replacing + moved):
            match.play(Withdraw(seat=seat, index=index), at=at)
        orders = (order, *(plan[index] for index in moved))
        steps = [match.play(Give(seat=seat, order=each), at=at) for each in orders]
        if not any(isinstance(step, Refusal) for step in steps):
            break
        match.rewind(savepoint)
    return steps[0]


def _cancel(match: Match, mail: Submission, items: Sequence[Understood]) -> Result:
    """Cancel orders. A number means the line that bore it in the mail being answered."""
    current = [match.line(order) for order in match.plan(mail.seat)] if items else []
    numbered = [*mail.reply_context.listing, *current[len(mail.reply_context.listing) :]]
    done: set[int] = set()
    result = Result()
    for item in items:
        # A number that the reader worked out is one of the present list.
        listing = current if item.inferred else numbered
        if not isinstance(item.command, Cancel):
            lines, place = current[::-1], 0
        elif not 1 <= item.command.number <= len(listing):
            result += refused(item, NoSuchNumber(number=item.command.number, count=len(current)))
            continue
        elif item.command.number in done:
            continue
        else:
            done.add(item.command.number)
            place = item.command.number - 1
            lines = [listing[place]]
        refusals = [withdraw_line(match, mail.seat, line, mail.arrived, place) for line in lines]
        cancelled = [line for line, refusal in zip(lines, refusals, strict=True) if not refusal]
        if cancelled:
            result += accepted(item, OrdersCancelled(cancelled[::-1]))
        else:
            result += refused(item, next(filter(None, refusals), NothingToCancel()))
    return result


def withdraw_line(
    match: Match, seat: Seat, line: str, at: datetime, place: int = 0
) -> Refusal | None:
    """Withdraw the order with this line. Of equal ones, whose dice differ, prefer index `place`."""
    lines = [match.line(order) for order in match.plan(seat)]
    if line not in lines:
        return NoLongerPlanned(line=line)
    index = lines.index(line) if lines[place : place + 1] != [line] else place
    result = match.play(Withdraw(seat=seat, index=index), at=at)
    return result if isinstance(result, Refusal) else None


def _note_readiness(match: Match, mail: Submission, item: Understood) -> Result:
    ready, sealed = isinstance(item.command, Ready), match.stage.sealed
    if is_overtaken(match, mail, READINESS):
        return refused(item, NewerMailStands(instead=(item.command,)))
    if sealed:
        match.seat(mail.seat).set_ready(ready)
        note_obeyed(match, mail, READINESS)
    if sealed and ready:
        # The master's extension holds the stage open only until somebody is ready again.
        match.seat(MASTER).set_ready(None)
    return accepted(item, ReadyNoted(ready, matters=sealed))
