"""Obeys an order that is doubted only for its wording, when it answers what a receipt asked."""

from dataclasses import replace

from pbem.games.contract import Command, Order
from pbem.orders.problems import Guessed, MaybeTalk, UnsureName, UnsureReading
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee import relays
from pbem.referee.facts.receipt import MOST_SHOWN
from pbem.referee.match import Match
from pbem.referee.read.mail_text import line_of, sentence_around, wording_of
from pbem.referee.read.open_questions import stays_pending
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import Proposal
from pbem.referee.submission import Submission

_OF_WORDING = MaybeTalk | Guessed | UnsureReading | UnsureName


def with_doubts_lifted(
    match: Match, mail: Submission, reading: Reading, by_itself: Reading
) -> Reading:
    """Take for given each such order that the mail has `by_itself`, with no help from context."""
    context = mail.reply_context
    if context.thread or context.reminds or context.epoch != match.referee.epoch:
        return reading
    own = [(line.typed, line.problem) for line in by_itself.unread]
    lines = [
        line
        for line in reading.unread[:MOST_SHOWN]
        if (line.typed, line.problem) in own and _is_plain(match, mail, line)
        if _was_asked(match, mail, line)
    ]
    given = (
        Understood(
            command=line.proposed[0], rows=line.rows, typed=line.typed, adds=True, inferred=True
        )
        for line in lines
    )
    unread = tuple(line for line in reading.unread if line not in lines)
    return replace(reading, understood=(*reading.understood, *given), unread=unread)


def _is_plain(match: Match, mail: Submission, line: Unread) -> bool:
    """Whether a line's one order has all its names and numbers, and nothing hedges it."""
    if not isinstance(line.problem, _OF_WORDING) or len(line.proposed) != 1 or line.prose:
        return False
    order, said = line.proposed[0], wording_of(match, mail.seat, line.typed)
    if not isinstance(order, Order) or mail.seat not in match.referee.players:
        return False
    if said.is_hedged or said.is_talk or sentence_around(match, mail, line.typed).is_tentative:
        return False
    read = line_of(match, mail.seat, order)
    meant = {each.value for each in said.mentions if each.start not in said.denied}
    # Where the order takes no amount, "one" is a pronoun.
    fits = meant <= read.values | (set() if read.amount else {1})
    return fits and not match.refusal_of(mail.seat, order)


def _was_asked(match: Match, mail: Submission, line: Unread) -> bool:
    """Whether the receipt that he answers showed this order, its kind, or words about it."""
    context, order = mail.reply_context, line.proposed[0]
    question = context.question
    proposal = question if isinstance(question, Proposal) else Proposal(items=(), at=match.now)
    shown, said = _shown_in(match, proposal), sentence_around(match, mail, line.typed)
    objects = said.has("RATHER", "MISTAKE") or bool(said.denied)
    if objects and not stays_pending(match, mail.seat, order):
        return False
    if order in shown:
        # After a no, the same reading is the same mistake.
        return not wording_of(match, mail.seat, mail.lines[0].text).opens_with("NO")
    kinds = {each.kind for each in shown} | {doubt.tag for doubt in proposal.doubts}
    if not stays_pending(match, mail.seat, order):
        return order.kind in kinds and isinstance(line.problem, MaybeTalk)
    earlier = " ".join((*_words_left(match, proposal), *context.left_over))
    before, now = wording_of(match, mail.seat, earlier), line_of(match, mail.seat, order)
    # A guess at the verb needs more than the name of a place.
    same_place = before.names & now.names and not isinstance(line.problem, Guessed)
    insists = bool(earlier or shown) and said.affirms("IS_AN_ORDER")
    verbs = before.orders.union(*(line_of(match, mail.seat, each).own_orders for each in shown))
    return order.kind in kinds or bool(same_place or verbs & now.own_orders) or insists


def _words_left(match: Match, proposal: Proposal) -> list[str]:
    """His words that came to nothing."""
    texts = (item.text for item in proposal.items if item.text and proposal.passes_on)
    passed = [line for text in texts for line in relays.preview(match, text).kept]
    return [*(doubt.typed for doubt in proposal.doubts), *passed]


def _shown_in(match: Match, proposal: Proposal) -> list[Command]:
    stored = [item.command for item in proposal.left.values()]
    stored += [choice for doubt in proposal.doubts for choice in doubt.choices]
    return [load_command(match.edition.name, each) for each in stored]
