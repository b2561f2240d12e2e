"""Gathers a mail's likely readings into one proposal, with the text and files that wait on it."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pbem.games.contract import MASTER, Order
from pbem.orders.commands import Cancel, CancelAll, YesOrNo
from pbem.orders.problems import Dependent, OrderInProse, TakenBack
from pbem.orders.reading import Understood, Unread
from pbem.referee import relays
from pbem.referee.apply.orders import give_orders, obstacle_to_orders, withdraw_line
from pbem.referee.apply.prose import store_waiting_text
from pbem.referee.command_kinds import is_listed, is_master_command, voids_master_commands
from pbem.referee.facts.receipt import MOST_SHOWN, Doubt, ProposalEntry, Result
from pbem.referee.facts.refusals import NotReadyYet
from pbem.referee.match import Match
from pbem.referee.read.mail_text import place_of
from pbem.referee.read.suggestions import doubts_about, open_doubts
from pbem.referee.stored.commands import StoredCommand, dump_command
from pbem.referee.stored.reply_context import Proposal, ProposalItem
from pbem.referee.submission import Submission


def offers_in(mail: Submission, result: Result) -> list[ProposalEntry]:
    """What one yes would obey, in written order.

    The master's commands apply all or none, so they are offered only if a yes can apply them all.
    """
    offers = [offer for line in result.unread for offer in _offers_for(line)]
    whole = all(_offers_for(line) for line in result.unread if voids_master_commands(line))
    if not whole or (result.void and result.refused):
        offers = [o for o in offers if mail.seat != MASTER and not is_master_command(o.item)]
    elif result.void:
        offers += [
            ProposalEntry(outcome.understood) for outcome in result.outcomes if outcome.voided
        ]
    return sorted(offers, key=lambda offer: (not offer.item.rows, place_of(mail, offer.item)))


def with_dependents_proposed(match: Match, mail: Submission, result: Result) -> Result:
    """Propose, in place of refusing, the commands that would work after a yes to the others."""
    if not (result.refused and offers_in(mail, result)) or obstacle_to_orders(match, mail):
        return result
    items = [each.understood for each in result.refused[:MOST_SHOWN]]
    orders = [item for item in items if isinstance(item.command, Order) and not item.prose]
    tried = _tried(match, mail, _with_proposed(result, orders))
    works = [(each.item.command, each.item.typed) for each in tried if not each.obstacle]
    result = _with_proposed(result, [e for e in orders if (e.command, e.typed) in works])
    ready = [each.understood for each in result.refused if isinstance(each.refusal, NotReadyYet)]
    # A yes for its sake must not also take an order from his signature or a quote.
    mended = all((line.proposed and line.rows) or line.prose for line in result.unread)
    if ready and mended and len(ready) == len(result.refused):
        fails = any(each.obstacle for each in _tried(match, mail, result))
        return result if fails else _with_proposed(result, ready)
    return result


def _with_proposed(result: Result, items: Sequence[Understood]) -> Result:
    lines = (
        Unread(
            rows=item.rows,
            typed=item.typed,
            problem=Dependent(),
            proposed=(item.command,),
            adds=item.adds,
            changes=item.changes,
        )
        for item in items
    )
    outcomes = (e for e in result.outcomes if not any(e.understood is item for item in items))
    return replace(result, outcomes=tuple(outcomes), unread=(*result.unread, *lines))


def _tried(match: Match, mail: Submission, result: Result) -> list[ProposalEntry]:
    offers = [replace(e, cancels=_cancelled_by(match, mail, e)) for e in offers_in(mail, result)]
    replaces = _replaces_list(match, mail, result, offers)
    return _with_obstacles(match, mail, offers, replaces=replaces)


def _offers_for(line: Unread) -> list[ProposalEntry]:
    if any(isinstance(command, YesOrNo) for command in line.proposed):
        return []
    prose = line.prose
    if isinstance(line.problem, OrderInProse):
        # A letter's lines are suspect only as part of the text in which it was found.
        prose = tuple(each._replace(suspect=False) for each in prose)
    items = (
        Understood(
            command=c,
            rows=line.rows,
            typed=line.typed,
            prose=prose,
            adds=line.adds,
            changes=line.changes,
            reason=line.reason,
        )
        for c in line.proposed
    )
    return [ProposalEntry(item, line) for item in items]


def propose(
    match: Match,
    mail: Submission,
    result: Result,
    offers: Sequence[ProposalEntry],
    with_files: Understood | None,
) -> Result:
    """Ask about the offers and the held texts, and account for the mail's other unread lines."""
    replaces = _replaces_list(match, mail, result, offers)
    offers = [replace(offer, cancels=_cancelled_by(match, mail, offer)) for offer in offers]
    offers = _with_obstacles(match, mail, offers, replaces=replaces)
    offered = {id(offer.source) for offer in offers}
    left = [line for line in result.unread if id(line) not in offered]
    doubtful = [line for line in left if not isinstance(line.problem, TakenBack)]
    invalid = [
        offer
        for offer in offers
        if offer.item is not with_files and _cannot_work(match, mail, offer, offers, replaces)
    ]
    offers = [offer for offer in offers if offer not in invalid]
    turned_down = (
        Doubt(each.source, shown=each.source.proposed, obstacle=each.obstacle)
        for each in invalid
        if each.source
    )
    rest = Result(
        doubts=(*doubts_about(match, mail, doubtful), *turned_down),
        withdrawn=tuple(line.typed for line in left if isinstance(line.problem, TakenBack)),
    )
    if not (offers or result.held):
        return rest
    items, shown = [], []
    replaces &= any(is_listed(offer.item) for offer in offers)
    for offer in offers:
        item, command = offer.item, offer.item.command
        if item is with_files and isinstance(command, Order):
            command = command.with_prose()
        text = store_waiting_text(match, mail, item, with_files=item is with_files)
        inside = (held.number for held in result.held if held.rows.intersection(item.rows))
        items.append(
            ProposalItem(
                command=dump_command(command),
                reason=item.reason,
                text=text,
                inside=next(inside, None) if offer.is_inside_prose else None,
                changes=dump_command(item.changes) if item.changes else None,
                before=_written_after(mail, result, item),
            )
        )
        shown.append(replace(offer, text=relays.preview(match, text)) if text else offer)
    held = tuple(each.number for each in result.held)
    question = Proposal(
        items=tuple(items),
        held=held,
        replaces=replaces,
        at=mail.arrived,
        doubts=open_doubts(match, mail.seat, rest.doubts),
    )
    cancels = any(isinstance(offer.item.command, Cancel) or offer.cancels for offer in offers)
    dropping = replaces and any(order.listed for order in match.plan(mail.seat))
    return rest + Result(offers=tuple(shown), questions=(question,), shows_plan=cancels or dropping)


def _cannot_work(
    match: Match,
    mail: Submission,
    offer: ProposalEntry,
    offers: Sequence[ProposalEntry],
    replaces: bool,
) -> bool:
    """Whether an order would be refused whichever others he took, so that it is not to be asked."""
    line = offer.source
    if not (offer.obstacle and line) or line.prose or line.proposed[1:] or offer.is_inside_prose:
        return False
    alone = [*(each for each in offers if isinstance(each.item.command, Cancel)), offer]
    return _with_obstacles(match, mail, alone, replaces=replaces)[-1].obstacle is not None


def _written_after(mail: Submission, result: Result, item: Understood) -> StoredCommand | None:
    """The first order of the list that its mail gave after this one. Cut text comes last."""
    place = partial(place_of, mail)
    given = (outcome.understood for outcome in result.accepted)
    later = [e for e in given if is_listed(e) and not e.changes and place(e) > place(item)]
    placed = later and is_listed(item) and item.rows
    return dump_command(min(later, key=place).command) if placed else None


def _cancelled_by(match: Match, mail: Submission, offer: ProposalEntry) -> Order | None:
    command, plan = offer.item.command, dict(enumerate(match.plan(mail.seat), 1))
    return plan.get(command.number) if isinstance(command, Cancel) else offer.item.changes


def _replaces_list(
    match: Match, mail: Submission, result: Result, offers: Sequence[ProposalEntry]
) -> bool:
    """Whether the mail would have replaced its writer's list, and has not done so already."""
    offered, tried = [offer.item for offer in offers], [o.understood for o in result.outcomes]
    if not any(map(is_listed, offered)) or obstacle_to_orders(match, mail):
        return False
    if any(is_listed(outcome.understood) for outcome in result.accepted):
        return False
    if any(isinstance(item.command, Cancel | CancelAll) for item in (*tried, *offered)):
        return False
    return not min(filter(is_listed, (*tried, *offered)), key=lambda item: item.rows[:1]).adds


def _with_obstacles(
    match: Match, mail: Submission, offers: Sequence[ProposalEntry], *, replaces: bool
) -> list[ProposalEntry]:
    """The offers, each with why it would be refused after a yes. The match is left as it was."""
    orders = [offer.item for offer in offers if isinstance(offer.item.command, Order)]
    if not orders or mail.seat not in match.referee.players or match.stage.over:
        return list(offers)
    savepoint = match.savepoint()
    for order in filter(None, (offer.cancels for offer in offers)):
        withdraw_line(match, mail.seat, match.line(order), mail.arrived)
    tried = give_orders(match, mail.seat, orders, at=mail.arrived, adding=not replaces)
    match.rewind(savepoint)
    refusals = {id(outcome.understood): outcome.refusal for outcome in tried.refused}
    return [replace(offer, obstacle=refusals.get(id(offer.item))) for offer in offers]
