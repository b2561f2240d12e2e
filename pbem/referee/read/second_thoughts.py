"""Reads a reply as a change to what a receipt showed, and not as a new list of orders."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import Command, Order, Refusal
from pbem.games.moves import Give, Withdraw, play
from pbem.orders.commands import Cancel, No, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.problems import FitsNow
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys
from pbem.referee.command_kinds import SettledDoubt
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, read_words
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import Proposal
from pbem.referee.submission import Submission

_SENTENCE = re.compile(r"[^.!?¡¿;\n]+")
# Fewer words beside a yes or a no are only its manners.
_LEAST_WORDS = 4


def with_item_corrected(
    match: Match, mail: Submission, proposal: Proposal, reading: Reading, gist: Gist
) -> Reading | None:
    """He corrects one order of a proposal: "sí, pero con 4", "no, mejor en Aurora"."""
    words = [item for item in reading.understood if isinstance(item.command, YesOrNo)]
    if len(words) < len(reading.understood) or not gist.essence or gist.is_question:
        return None
    sentences = (gist_of(match, mail.seat, each.strip()) for each in _SENTENCE.findall(gist.typed))
    # What follows the correction's own sentence is about something else.
    gist, *more = [each for each in sentences if each.as_correction and each.essence] or [gist]
    changed = []
    for item in proposal.left.values():
        order = load_command(match.edition.name, item.command)
        if isinstance(order, Order) and not item.text:
            lines = [match.line_for(mail.seat, order), gist.as_correction]
            found = read_words(match, mail.seat, lines)
            given = [each.command for each in found.understood]
            if not (found.unread or found.chat) and [each.kind for each in given] == [order.kind]:
                changed += [each for each in given if each != order]
    if len(changed) != 1:
        return None
    rows, adds = tuple(range(len(mail.lines))), not proposal.replaces
    agreed = [word for word in words if not isinstance(word.command, No)]
    corrected = Understood(
        command=changed[0], rows=rows, typed=gist.typed, inferred=True, adds=adds and not agreed
    )
    return Reading(understood=(*agreed, corrected), chat=tuple(each.typed for each in more))


def as_continuation(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Make a mail's orders add to his list if it carries on from the receipt that it answers."""
    orders = [item.command for item in reading.understood if isinstance(item.command, Order)]
    offered = [command for line in reading.unread for command in line.proposed]
    # One that repeats an order of his list is the whole list again.
    if not (orders or offered) or any(each in match.plan(mail.seat) for each in orders):
        return reading
    context = mail.reply_context
    # Who speaks of taking one order back is correcting his list.
    goes_on = any(isinstance(each, Cancel) for line in reading.unread for each in line.readings)
    goes_on = goes_on and not any(match.refusal_of(mail.seat, each) for each in orders)
    goes_on |= bool(match.plan(mail.seat)) and _takes_up_the_receipt(
        match, mail, [*orders, *offered]
    )
    if isinstance(proposal := context.question, Proposal) and not proposal.replaces:
        asked = {str(item.command["kind"]) for item in proposal.items}
        asked |= {doubt.tag for doubt in proposal.doubts if not doubt.refused}
        declines = any(isinstance(item.command, No) for item in reading.understood)
        goes_on |= declines or any(each.kind in asked for each in (*orders, *offered))
    # With a yes, what he writes out is matched against what it accepts.
    agrees = any(isinstance(i.command, YesOrNo) and i.command != No() for i in reading.understood)
    if not goes_on or (agrees and context.question):
        return reading
    understood = (
        replace(item, adds=True) if isinstance(item.command, Order) else item
        for item in reading.understood
    )
    unread = (replace(line, adds=True) for line in reading.unread)
    return replace(reading, understood=tuple(understood), unread=tuple(unread))


def _takes_up_the_receipt(match: Match, mail: Submission, commands: Sequence[Command]) -> bool:
    """Whether a reply's words carry on from his list, or mend what its receipt could not take."""
    gist = gist_of(match, mail.seat, "\n".join(each.text for each in mail.lines).strip())
    if gist.opens_with("AND"):
        return True
    listed = [each for each in commands if isinstance(each, Order) and each.listed]
    spelt = {keys(each.text) for each in mail.lines}
    if not listed or gist.has("ANEW", "RATHER", "MISTAKE", "INSTEAD_OF", "DISOWN", "SUMMARY"):
        return False
    if any(match.refusal_of(mail.seat, each) for each in listed) or all(
        keys(match.line_for(mail.seat, each)) in spelt for each in listed
    ):
        return False
    context, question = mail.reply_context, mail.reply_context.question
    mends = isinstance(question, Proposal) and not question.replaces
    receipt = bool(context.listing or context.left_over)
    one_order = all(each == listed[0] for each in listed)
    return one_order and (mends or gist.has("SPARE") or (receipt and gist.opens_with("GOING_ON")))


def with_room_made(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Give the order that was refused for want of room, if his reply only cancels to make it."""
    proposal, items = mail.reply_context.question, reading.understood
    if not isinstance(proposal, Proposal) or reading.unread or len(items) != 1:
        return reading
    cancel, doubts = items[0].command, [each for each in proposal.doubts if each.refused]
    listing = tuple(map(match.line, match.plan(mail.seat)))
    if not isinstance(cancel, Cancel) or len(doubts) != 1 or listing != mail.reply_context.listing:
        return reading
    order = load_command(match.edition.name, doubts[0].refused or {})
    if not (isinstance(order, Order) and order.listed and 1 <= cancel.number <= len(listing)):
        return reading
    state = match.state
    for move in (
        Withdraw(seat=mail.seat, index=cancel.number - 1),
        Give(seat=mail.seat, order=order),
    ):
        step = play(match.game, state, move, match.context(match.dice()))
        if isinstance(step, Refusal):
            return reading
        state = step.state
    rows, typed = items[0].rows, doubts[0].typed
    if keys(items[0].typed) == keys(match.line_for(mail.seat, cancel)):
        # A canonical line does what it says, and no more.
        offer = Unread(rows=rows, typed=typed, problem=FitsNow(), proposed=(order,), adds=True)
        return replace(reading, unread=(offer,))
    given = Understood(command=order, rows=rows, typed=typed, adds=True, inferred=True)
    return replace(reading, understood=(*items, given))


def with_order_changed(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Put an order that he completes in the place of his only one of that kind and target."""
    match reading.understood:
        case (SettledDoubt(command=Order(listed=True) as new, inferred=True) as item,):
            plan, target = match.plan(mail.seat), _target_of(new)
        case _:
            return reading
    alike = [n for n, old in enumerate(plan) if old.kind == new.kind and _target_of(old) == target]
    if not target or len(alike) != 1 or new in plan:
        return reading
    cancel = Cancel(number=alike[0] + 1)
    cancelling = Understood(command=cancel, rows=item.rows, typed=item.typed, inferred=True)
    return replace(reading, understood=(cancelling, item))


def _target_of(order: Order) -> list[object]:
    """What an order cannot go without, but for its amounts."""
    fields = type(order).model_fields
    needed = (getattr(order, name) for name, field in fields.items() if field.is_required())
    return [each for each in needed if not isinstance(each, int)]


def with_afterwords(match: Match, mail: Submission, reading: Reading) -> Reading:
    """List as chat what follows a no in its sentence, which may be a missed correction."""
    word = next((item for item in reading.understood if isinstance(item.command, No)), None)
    if word is None or not word.rows or mail.reply_context.question is None:
        return reading
    sentences = _SENTENCE.findall(mail.lines[word.rows[0]].text)
    said = next((each for each in sentences if word.typed in each), "")
    rest = said.partition(word.typed)[2].strip(" ,:")
    others = [each.typed for each in reading.understood if each is not word]
    others += [each.typed for each in reading.unread]
    if any(typed[:20] in said for typed in others):
        return reading
    gist = gist_of(match, mail.seat, rest)
    matters = gist.has("NUMBER") or len(gist.essence.split()) >= _LEAST_WORDS
    return replace(reading, chat=(rest, *reading.chat)) if matters else reading
