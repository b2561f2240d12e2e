"""Sends a yes or a no to the question that it names: "confirmo lo de Lagartos"."""

from dataclasses import replace

from pbem.games.contract import Command, Order
from pbem.orders.commands import Confirm, No, Yes, YesOrNo
from pbem.orders.gist import Gist
from pbem.orders.reading import Reading, Understood
from pbem.referee.match import Match
from pbem.referee.read.mail_text import line_of, sentence_around, wording_of
from pbem.referee.read.open_questions import answering, open_questions
from pbem.referee.read.repeats import completes
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import AddCommands, Proposal
from pbem.referee.submission import Submission


def with_offer_named(match: Match, mail: Submission, reading: Reading, gist: Gist) -> Submission:
    """A mail that takes or leaves "the offer", as an answer to the only one that is open."""
    question = mail.reply_context.question
    idle = question is None or (isinstance(question, Proposal) and question.passes_on)
    speaks = gist.has("THE_DEAL") and (gist.accepts or gist.declines)
    if not (idle and speaks) or any(not isinstance(i.command, No) for i in reading.understood):
        return mail
    offers = [
        each
        for each in open_questions(match, mail.seat)
        if isinstance(each.question, AddCommands) and each.question.why == "offer"
    ]
    return answering(mail, offers[0]) if len(offers) == 1 and not gist.named else mail


def with_confirmation_placed(
    match: Match, mail: Submission, proposal: Proposal, reading: Reading
) -> Reading:
    """Take a confirmation that is not of a proposal for one of what the game asks, or for chat."""
    word = next((item for item in reading.understood if item.command == Confirm()), None)
    if word is None:
        return reading
    view, said = match.view(mail.seat), wording_of(match, mail.seat, word.typed)
    asked, others = match.game.question(view), [e for e in reading.understood if e is not word]
    if asked and asked.kind not in {item.command["kind"] for item in proposal.left.values()}:
        echoes = [line for line in reading.unread if completes(asked, line) and not line.prose]
        rest = tuple(line for line in reading.unread if line not in echoes)
        commands = [*(e.command for e in others), *(c for line in rest for c in line.readings)]
        if any(_may_dispute(match, mail, each, asked) for each in commands):
            return replace(reading, understood=tuple(others))
        rivals = line_of(match, mail.seat, asked).names or {match.game.opponent(view)}
        answered = any(isinstance(each.command, YesOrNo) for each in others)
        if said.names <= rivals and (said.names or echoes or answered or proposal.passes_on):
            given = replace(word, command=asked.with_prose() if word.prose else asked)
            return replace(reading, understood=(given, *others), unread=rest)
    if proposal.passes_on and said.names:
        return replace(reading, understood=tuple(others), chat=(*reading.chat, word.typed))
    return reading


def _may_dispute(match: Match, mail: Submission, written: Command, asked: Order) -> bool:
    """Whether a command is of the kind that is asked for, and names no other rival."""
    theirs, ours = (line_of(match, mail.seat, each).names for each in (written, asked))
    return written.kind == asked.kind and not (theirs and ours and theirs != ours)


def with_item_named(
    match: Match, mail: Submission, proposal: Proposal, reading: Reading
) -> Reading:
    """Take for a yes to one item the words that would be refused as an order: "sí a la oferta"."""
    if any(isinstance(item.command, YesOrNo) for item in reading.understood):
        return reading
    for item in reading.understood if mail.seat in match.referee.players else ():
        if number := _item_named(match, mail, proposal, item):
            word = replace(item, command=Yes(only=(number,)), inferred=False)
            return replace(
                reading, understood=tuple(word if e is item else e for e in reading.understood)
            )
    return reading


def _item_named(match: Match, mail: Submission, proposal: Proposal, item: Understood) -> int | None:
    said = wording_of(match, mail.seat, item.typed)
    if not (isinstance(item.command, Order) and said.has("YES", "NOD")) or said.denied:
        return None
    if not match.refusal_of(mail.seat, item.command):
        return None
    lines = {
        number: line_of(match, mail.seat, load_command(match.edition.name, each.command))
        for number, each in proposal.left.items()
    }
    named = [n for n, line in lines.items() if said.speaks_of(line) and said.values <= line.values]
    sure = len(named) == 1 and not sentence_around(match, mail, item.typed).is_tentative
    return named[0] if sure else None
