"""Applies a player's orders: which are late, which replace his list and which add to it."""

from collections.abc import Sequence
from dataclasses import replace
from datetime import datetime

from pbem.games.contract import MASTER, Order, Refusal, Seat
from pbem.games.moves import Give, Withdraw
from pbem.orders.commands import Cancel, CancelAll, Ready, Wait
from pbem.orders.reading import Understood
from pbem.referee.commands.answer import Answer, Outcome, Submission
from pbem.referee.commands.suggestions import fit_offers
from pbem.referee.documents.tickets import AddLines
from pbem.referee.facts.notices import OrdersCameLate
from pbem.referee.facts.refusals import (
    MatchIsOver,
    NewerOrdersStand,
    NoLongerPlanned,
    NoSuchNumber,
    NothingToCancel,
    OnlyForPlayers,
    OrderIsLate,
)
from pbem.referee.facts.remarks import OrdersCancelled, ReadyNoted
from pbem.referee.match import Match

TurnCommand = Order | Cancel | CancelAll | Ready | Wait


def take_turn(match: Match, mail: Submission, items: Sequence[Understood], answer: Answer) -> None:
    if items:
        _apply(match, mail, items, answer)
    # What would work depends on what this mail's other orders have left him.
    if answer.unread and mail.seat in match.table.players and not match.stage.over:
        answer.unread = fit_offers(match, mail.seat, answer.unread)


def _apply(match: Match, mail: Submission, items: Sequence[Understood], answer: Answer) -> None:
    orders = _orders_in(mail, items)
    if obstacle := _obstacle(match, mail):
        for item in items:
            answer.refuse(item, obstacle)
        _offer_again(match, mail.seat, orders, obstacle, answer)
        return
    cancels = [item for item in items if isinstance(item.command, Cancel | CancelAll)]
    _cancel(match, mail, cancels, answer)
    # Who cancels one line and writes another is correcting his list, not replacing it.
    give_orders(match, mail.seat, orders, answer, at=mail.arrived, adding=bool(cancels))
    chair = match.chair(mail.seat)
    if any(isinstance(each.command, Order | Cancel | CancelAll) for each in answer.accepted):
        chair.ordered_at, chair.late = mail.arrived, ()
    for item in items:
        if isinstance(item.command, Ready | Wait):
            _note_readiness(match, mail, item, answer)
    chair.active = answer.shows_plan = True


def _orders_in(mail: Submission, items: Sequence[Understood]) -> list[Understood]:
    """In written order, but a claim on the mail's prose follows the order that brings it."""
    orders, claims = [], []
    for item in items:
        match item.command:
            case Order(claims_story=True):
                claims.append(item)
            case Order(takes_prose=True) as order if mail.attachments:
                orders.append(replace(item, command=order.with_prose()))
            case Order():
                orders.append(item)
    return orders + claims


def _obstacle(match: Match, mail: Submission) -> Refusal | None:
    stage, deadline = match.stage, match.deadline
    if mail.seat == MASTER:
        return OnlyForPlayers()
    if stage.over:
        return MatchIsOver()
    if mail.ticket.turn != stage.turn:
        return OrderIsLate(turn=mail.ticket.turn)
    if match.table.review or (stage.sealed and deadline and mail.arrived > deadline):
        return OrderIsLate(turn=stage.turn)
    newest = match.chair(mail.seat).ordered_at
    if mail.confirmed and newest and newest > mail.arrived:
        return NewerOrdersStand()
    return None


def _offer_again(
    match: Match, seat: Seat, orders: Sequence[Understood], obstacle: Refusal, answer: Answer
) -> None:
    lines = tuple(match.line(item.command) for item in orders)
    if lines and isinstance(obstacle, OrderIsLate):
        adding = match.edition.language.adding
        as_sent = (adding(line) if i.adds else line for i, line in zip(orders, lines, strict=True))
        chair = match.chair(seat)
        told = chair.late and chair.late_for == obstacle.turn
        if match.table.review and obstacle.turn == match.stage.turn and not told:
            match.tell(OrdersCameLate(to=(MASTER,), seat=seat))
        chair.late, chair.late_for = tuple(as_sent), obstacle.turn
        answer.questions.append(AddLines(lines=lines, why="late", turn=obstacle.turn))
    elif lines and isinstance(obstacle, NewerOrdersStand):
        answer.questions.append(AddLines(lines=lines, why="superseded"))
        answer.shows_plan = True


def give_orders(
    match: Match,
    seat: Seat,
    items: Sequence[Understood],
    answer: Answer,
    *,
    at: datetime,
    adding: bool,
) -> None:
    """The first listed order says whether the mail replaces the list, if any turns out valid."""
    first = next((item for item in items if _is_listed(item)), None)
    earlier = [order for order in match.plan(seat) if order.listed]
    if adding or first is None or first.adds or not earlier:
        outcomes = [_give(match, seat, item, at) for item in items]
    else:
        bookmark = match.bookmark()
        for index in reversed(range(len(earlier))):
            match.play(Withdraw(seat=seat, index=index), at=at)
        outcomes = [_give(match, seat, item, at) for item in items]
        if not any(_is_listed(each.understood) and not each.refusal for each in outcomes):
            match.rewind(bookmark)
            outcomes = [
                each if _is_listed(each.understood) else _give(match, seat, each.understood, at)
                for each in outcomes
            ]
    for outcome in outcomes:
        answer.outcomes.append(Outcome(outcome.understood, outcome.refusal))
        answer.events += outcome.effects  # type: ignore[arg-type]
    for order in match.plan(seat):
        if order in earlier:
            earlier.remove(order)
    if earlier:
        answer.dropped = earlier
        answer.questions.append(AddLines(lines=tuple(map(match.line, earlier)), why="dropped"))


def _is_listed(item: Understood) -> bool:
    return isinstance(item.command, Order) and item.command.listed


def _give(match: Match, seat: Seat, item: Understood, at: datetime) -> Outcome:
    assert isinstance(item.command, Order)
    result = match.play(Give(seat=seat, order=item.command), at=at)
    if isinstance(result, Refusal):
        return Outcome(item, result)
    return Outcome(item, effects=[event for event in result if event.seen_by(seat)])


def _cancel(match: Match, mail: Submission, items: Sequence[Understood], answer: Answer) -> None:
    """A number means the line that bore it in the mail being answered, wherever it is now."""
    current = [match.line(order) for order in match.plan(mail.seat)] if items else []
    numbered = [*mail.ticket.listing, *current[len(mail.ticket.listing) :]]
    done: set[int] = set()
    for item in items:
        if not isinstance(item.command, Cancel):
            lines, place = current[::-1], 0
        elif not 1 <= item.command.number <= len(numbered):
            answer.refuse(item, NoSuchNumber(number=item.command.number, count=len(current)))
            continue
        elif item.command.number in done:
            continue
        else:
            done.add(item.command.number)
            place = item.command.number - 1
            lines = [numbered[place]]
        refusals = [withdraw_line(match, mail.seat, line, mail.arrived, place) for line in lines]
        cancelled = [line for line, refusal in zip(lines, refusals, strict=True) if not refusal]
        if cancelled:
            answer.accept(item, OrdersCancelled(cancelled[::-1]))
        else:
            answer.refuse(item, next(filter(None, refusals), NothingToCancel()))


def withdraw_line(
    match: Match, seat: Seat, line: str, at: datetime, place: int = 0
) -> Refusal | None:
    """Equal lines roll different dice, so `place` says which one is meant, if it is still there."""
    lines = [match.line(order) for order in match.plan(seat)]
    if line not in lines:
        return NoLongerPlanned(line=line)
    index = lines.index(line) if lines[place : place + 1] != [line] else place
    result = match.play(Withdraw(seat=seat, index=index), at=at)
    return result if isinstance(result, Refusal) else None


def _note_readiness(match: Match, mail: Submission, item: Understood, answer: Answer) -> None:
    ready, sealed = isinstance(item.command, Ready), match.stage.sealed
    if sealed:
        match.chair(mail.seat).ready = ready
        # The master's extension holds the stage open only until somebody is ready again.
        match.chair(MASTER).ready = None if ready else match.chair(MASTER).ready
    answer.accept(item, ReadyNoted(ready, matters=sealed))
