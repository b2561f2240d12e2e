"""Decides whether a mail's orders are a whole new list, or join and change its writer's list."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, TypeVar

from pbem.games import values
from pbem.games.contract import Command, Order, Refusal, Seat
from pbem.games.moves import Give, Move, Withdraw, play
from pbem.orders.commands import Cancel, CancelAll, No, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, line_of
from pbem.referee.read.second_thoughts import latest_order
from pbem.referee.stored.reply_context import AddCommands, Proposal
from pbem.referee.submission import Submission

Joining = TypeVar("Joining", Understood, Unread)


def with_list_kept(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Make orders in loose words add to his list, each in the place of any that it changes."""
    reading = _with_cancels_paired(match, mail, reading)
    plan = [order for order in match.plan(mail.seat) if order.listed]
    echoed = _kinds_agreed_to(mail, reading)
    items: list[Understood | Unread] = [*reading.understood, *reading.unread]
    items = [e for e in items if _listed_in(e) and _listed_in(e)[0].kind not in echoed]
    if not items:
        return reading
    gist = gist_of(match, mail.seat, "\n".join(each.text for each in mail.lines).strip())
    late = match.referee.review or mail.reply_context.turn != match.stage.turn
    changes = {} if late else _changes(match, mail, gist, items, plan)
    if not _goes_on(match, mail, reading, gist, items, plan) and (
        late or not plan or _is_a_whole_list(match, mail, gist, items, changes)
    ):
        return reading

    def joined(item: Joining) -> Joining:
        if not any(item is each for each in items):
            return item
        return replace(item, adds=True, changes=changes.get(id(item), item.changes))

    understood = (
        _with_details_kept(joined(item)) if id(item) in changes else joined(item)
        for item in reading.understood
    )
    unread = (joined(line) for line in reading.unread)
    return replace(reading, understood=tuple(understood), unread=tuple(unread))


def target_of(order: Order) -> list[object]:
    """What an order cannot go without, but for its amounts and fallbacks."""
    fields = type(order).model_fields
    needed = (getattr(order, name) for name, field in fields.items() if field.is_required())
    return [e[:1] if isinstance(e, tuple) else e for e in needed if not isinstance(e, int)]


def is_like(old: Order, new: Order) -> bool:
    """Whether two orders are one and the same, or of one kind and target."""
    alike = old.kind == new.kind and bool(target_of(new)) and target_of(old) == target_of(new)
    return alike or old == new


def _commands_in(item: Understood | Unread) -> Sequence[Command]:
    return (item.command,) if isinstance(item, Understood) else item.proposed


def _listed_in(item: Understood | Unread) -> list[Order]:
    return [each for each in _commands_in(item) if isinstance(each, Order) and each.listed]


def _with_cancels_paired(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Make one change of the words that both cancel an order and give another."""
    plan = dict(enumerate(match.plan(mail.seat), 1))
    items = list(reading.understood)
    for cancel in reading.understood:
        given = (n for n, e in enumerate(items) if e.typed == cancel.typed)
        place = next((n for n in given if isinstance(items[n].command, Order)), None)
        if not (isinstance(cancel.command, Cancel) and cancel.inferred) or place is None:
            continue
        if (old := plan.get(cancel.command.number)) and not items[place].changes:
            items[place] = replace(items[place], adds=True, changes=old)
            items.remove(cancel)
    return replace(reading, understood=tuple(items))


def _kinds_agreed_to(mail: Submission, reading: Reading) -> set[object]:
    """What he writes out beside a yes is matched against what the yes accepts."""
    if not any(isinstance(i.command, YesOrNo) and i.command != No() for i in reading.understood):
        return set()
    match mail.reply_context.question:
        case Proposal() as proposal:
            return {str(item.command["kind"]) for item in proposal.left.values()}
        case AddCommands() as question:
            return {each.kind for each in question.yes}
    return set()


def _goes_on(
    match: Match,
    mail: Submission,
    reading: Reading,
    gist: Gist,
    items: Sequence[Understood | Unread],
    plan: Sequence[Order],
) -> bool:
    """Whether a mail says that it adds, or answers what a receipt asked."""
    orders = [order for item in items for order in _listed_in(item)]
    commands = [item.command for item in reading.understood]
    if items[0].adds or any(isinstance(each, Cancel | CancelAll) for each in commands):
        return True
    if any(item.changes for item in items) or (plan and gist.opens_with("AND")):
        return True
    if any(each in plan for each in orders):
        return False
    # Who speaks of taking one order back is correcting his list.
    if any(isinstance(each, Cancel) for line in reading.unread for each in line.readings):
        return not any(match.refusal_of(mail.seat, each) for each in orders)
    if isinstance(proposal := mail.reply_context.question, Proposal) and not proposal.replaces:
        asked = {str(item.command["kind"]) for item in proposal.items}
        asked |= {doubt.tag for doubt in proposal.doubts if not doubt.refused}
        return No() in commands or any(each.kind in asked for each in orders)
    return False


def _is_a_whole_list(
    match: Match,
    mail: Submission,
    gist: Gist,
    items: Sequence[Understood | Unread],
    changes: dict[int, Order],
) -> bool:
    orders = [order for item in items for order in _listed_in(item)]
    plan = [order for order in match.plan(mail.seat) if order.listed]
    if all(is_canonical(match, mail, each) for each in items):
        return True
    if gist.leads_with("ANEW", "DISOWN", "SUMMARY") or (_says_instead(gist) and not changes):
        return True
    if orders[1:] and any(each in plan for each in orders) and not gist.has("SPARE"):
        return True
    kept = list(plan)
    for old in changes.values():
        kept.remove(old)
    alone, beside = (
        _list_after(match, mail.seat, orders),
        _list_after(match, mail.seat, kept + orders),
    )
    if not set(alone) <= set(orders):
        # It stands for several orders, as one that repeats a turn does.
        return True
    if len(beside) >= len(_list_after(match, mail.seat, kept)) + len(alone):
        return False
    in_its_place = [each.kind for each in plan] == [each.kind for each in orders]
    full = len(_list_after(match, mail.seat, orders + kept)) == len(alone)
    return full and (in_its_place or len(orders) > 1 or gist.leads_with("CANCEL"))


def is_canonical(match: Match, mail: Submission, item: Understood | Unread) -> bool:
    spelt = {keys(item.typed), *(keys(line.text) for line in mail.lines)}
    return isinstance(item, Understood) and not spelt.isdisjoint(
        map(keys, (match.line(item.command), match.line_for(mail.seat, item.command)))
    )


def _says_instead(gist: Gist) -> bool:
    return gist.leads_with("RATHER", "MISTAKE", "INSTEAD_OF") or gist.has("IN_ITS_PLACE")


def _list_after(match: Match, seat: Seat, orders: Sequence[Order]) -> list[Order]:
    """What his list would be if he had given only these orders. Nothing changes."""
    state: Any = match.state
    listed = [index for index, order in enumerate(match.plan(seat)) if order.listed]
    moves: list[Move] = [Withdraw(seat=seat, index=index) for index in reversed(listed)]
    moves += [Give(seat=seat, order=order) for order in orders]
    for move in moves:
        step = play(match.game, state, move, match.context(match.dice()))
        state = state if isinstance(step, Refusal) else step.state
    return [order for order in match.game.plan(state, seat) if order.listed]


def _changes(
    match: Match,
    mail: Submission,
    gist: Gist,
    items: Sequence[Understood | Unread],
    plan: Sequence[Order],
) -> dict[int, Order]:
    """The order of his list that each item changes, by the item's id."""
    left = [each for each in plan if each not in (item.changes for item in items)]
    found: dict[int, Order] = {}
    for item in items:
        new, *more = _listed_in(item)
        said = item.adds and gist.has("ADD")
        if more or said or item.changes or not left or is_canonical(match, mail, item):
            continue
        own = gist_of(match, mail.seat, item.typed)
        again = own.has("AGAIN", "ANOTHER")
        again |= new in left and (
            gist.has("SPARE") or (gist.opens_with("AND") and not target_of(new))
        )
        alike = [] if again else [each for each in left if is_like(each, new)]
        denies = gist.opens_with("NO") and not mail.reply_context.question
        moves = own.opens_with("DEFINITE") and own.has("RATHER")
        if not (alike or items[1:]) and (denies or moves or _says_instead(gist)):
            alike = _likeliest(match, mail, new, left)
        if len(set(alike)) == 1 or new in alike:
            found[id(item)] = new if new in alike else alike[0]
            left.remove(found[id(item)])
    return found


def _likeliest(match: Match, mail: Submission, new: Order, plan: Sequence[Order]) -> list[Order]:
    """The orders that he may mean to give up for a new one, when he does not say which."""
    names = line_of(match, mail.seat, new).names
    latest = latest_order(match, mail)
    return (
        [each for each in plan if line_of(match, mail.seat, each).names & names]
        or [each for each in plan if each.kind == new.kind]
        or [each for each in plan if each == latest]
    )


def _with_details_kept(item: Understood) -> Understood:
    """An order that only has another amount keeps the details that he does not say again."""
    old, new = item.changes, item.command
    if not (old and isinstance(new, Order) and is_like(old, new)):
        return item
    fields = type(old).model_fields
    amounts = {name for name, value in vars(old).items() if type(value) is int}
    if all(getattr(old, name) == getattr(new, name) for name in amounts):
        return item
    unsaid = (
        name for name in fields.keys() - amounts if getattr(new, name) == fields[name].default
    )
    return replace(item, command=values.replace(new, **{n: getattr(old, n) for n in unsaid}))
