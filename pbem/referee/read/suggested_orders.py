"""Reads a reply that takes the orders which our mail suggested: "lo que propones me vale"."""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games.contract import Order
from pbem.orders.commands import YesOrNo
from pbem.orders.problems import Suggested
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, wording_of
from pbem.referee.read.open_questions import stays_pending
from pbem.referee.stored.reply_context import AddCommands
from pbem.referee.submission import Submission

# Any more words are a mail that says what it means by itself.
_LONGEST = 300


def with_suggested_orders(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Give or propose what was suggested, but for the kinds of order that he writes himself."""
    context, said = mail.reply_context, "\n".join(line.text for line in mail.lines).strip()
    asked = context.expects_a_yes or isinstance(context.question, AddCommands)
    if mail.seat not in match.referee.players or context.thread or asked or len(said) > _LONGEST:
        return reading
    gist = gist_of(match, mail.seat, said)
    if gist.is_question or not (gist.has("SUGGESTED", "YOU_DO_IT") or gist.opens_with("NOD")):
        return reading
    words, wanted = next(_wanted(match, mail, reading, said), ("", []))
    if not wanted or any(item.prose for item in reading.understood):
        return reading
    rest = _without(match, mail, reading, words)
    given = [item.command for item in rest.understood if isinstance(item.command, Order)]
    wanted = [each for each in wanted if each.kind not in {order.kind for order in given}]
    # A sheet of an earlier stage was not this one.
    seen = context.epoch == match.referee.epoch and not any(each.listed for each in given)
    # Until the match begins, he can change all that he has given.
    left_to_us = match.stage.gathering and gist.has("YOU_DO_IT") and not wanted[1:]
    if seen and (left_to_us or all(stays_pending(match, mail.seat, each) for each in wanted)):
        items = (Understood(command=c, rows=(0,), typed=words, inferred=True) for c in wanted)
        return replace(rest, understood=(*items, *rest.understood))
    offer = Unread(rows=(0,), typed=words, problem=Suggested(), proposed=tuple(wanted))
    return replace(rest, unread=(offer, *rest.unread)) if wanted else reading


def _wanted(
    match: Match, mail: Submission, reading: Reading, said: str
) -> Iterator[tuple[str, list[Order]]]:
    """Words that take all of the suggestions, or the one that they point to, and those orders."""
    suggested = list(match.edition.suggested_orders(match.view(mail.seat), match.rules))
    for clause in gist_of(match, mail.seat, said).clauses:
        part = wording_of(match, mail.seat, clause)
        if part.has("SUGGESTED"):
            yield clause, suggested
        elif part.has("YOU_DO_IT") and len(suggested) == 1 and not part.mentions:
            given = any(not isinstance(item.command, YesOrNo) for item in reading.understood)
            if not (given or part.is_tentative or suggested[0].listed):
                yield clause, suggested
    lines = ["", *(match.line_for(mail.seat, each) for each in suggested)]
    refused = (item.typed for item in reading.understood if _is_refused(match, mail, item))
    unfinished = (line.typed for line in reading.unread if line.form)
    for words in (*reading.chat, *refused, *unfinished):
        gist = gist_of(match, mail.seat, words)
        places, plain = gist.picks(lines)
        if plain and len(places) == 1 and not gist.is_hedged:
            yield words, [suggested[places[0] - 1]]


def _is_refused(match: Match, mail: Submission, item: Understood) -> bool:
    return isinstance(item.command, Order) and bool(match.refusal_of(mail.seat, item.command))


def _without(match: Match, mail: Submission, reading: Reading, words: str) -> Reading:
    def stays(item: Understood) -> bool:
        misread = item.typed in words and _is_refused(match, mail, item)
        return not (misread or isinstance(item.command, YesOrNo))

    return Reading(
        understood=tuple(filter(stays, reading.understood)),
        unread=tuple(line for line in reading.unread if line.typed not in words),
        chat=tuple(each for each in reading.chat if words not in each),
    )
