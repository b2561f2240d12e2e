"""Reads a reply as a change to what a receipt showed, and not as a new list of orders."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import Command, Order
from pbem.orders.commands import Cancel, No, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.reading import Reading, Understood
from pbem.orders.words import keys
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
    goes_on |= bool(context.listing) and _takes_up_the_receipt(match, mail, [*orders, *offered])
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
    question = mail.reply_context.question
    mends = isinstance(question, Proposal) and not question.replaces
    one_order = all(each == listed[0] for each in listed)
    return one_order and (mends or gist.has("SPARE") or gist.opens_with("GOING_ON"))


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
