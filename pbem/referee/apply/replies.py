"""Settles the question that a yes or a no answers. `decide.py` finds the commands it stands for."""

from dataclasses import replace

from pbem.orders.commands import No
from pbem.orders.reading import Understood
from pbem.referee import relays, roster
from pbem.referee.apply.prose import credit_story, relay_or_hold
from pbem.referee.facts.receipt import Result, accepted, refused
from pbem.referee.facts.refusals import NothingWasAsked, QuestionExpired
from pbem.referee.facts.remarks import LeftAsItWas, TextRelayed
from pbem.referee.keys import close_question
from pbem.referee.match import Match
from pbem.referee.stored.reply_context import (
    AddLines,
    DidYouWrite,
    OpenQuestion,
    ReallyResign,
    ReallyTakeBack,
    WasItAnOrder,
    WasItAStory,
)
from pbem.referee.submission import Submission, from_held, take_held
from pbem.store.tables import Fate


def settle_question(
    match: Match, mail: Submission, reply: Understood | None
) -> tuple[Result, Submission | None]:
    """Act on a reply, and return its result with the held mail that it confirms, if any."""
    question = mail.reply_context.question
    if reply is None:
        return Result(), None
    if question is None:
        return refused(reply, NothingWasAsked()), None
    close_question(match, mail.key)
    if isinstance(reply.command, No):
        return _decline(match, mail, question, reply), None
    if isinstance(question, DidYouWrite) and (held := from_held(match, mail.seat, question)):
        held = replace(held, sender=mail.sender, parents=mail.parents)
        return accepted(reply) + Result(answered_apart=True), held
    return _agree(match, mail, question, reply), None


def _agree(match: Match, mail: Submission, question: OpenQuestion, reply: Understood) -> Result:
    match question:
        case AddLines():
            return accepted(reply)
        case ReallyTakeBack():
            # The receipt shows the confirmed command in the reply's place.
            return Result()
        case WasItAnOrder(tale=number):
            return _release(match, number, reply, keep_suspects=False)
        case WasItAStory(tale=number):
            credited = credit_story(match, relays.load(match, number)[1])
            remark, asked = relay_or_hold(match, number)
            return credited + asked + accepted(reply, remark)
        case ReallyResign() if not match.stage.over:
            roster.unseat(match, mail.seat, expelled=False)
            return accepted(reply) + Result(answered_apart=True)
    return refused(reply, QuestionExpired())


def _decline(match: Match, mail: Submission, question: OpenQuestion, reply: Understood) -> Result:
    match question:
        case AddLines(otherwise=otherwise) if otherwise:
            return accepted(reply)
        case WasItAnOrder(tale=number):
            return _release(match, number, reply, keep_suspects=True)
        case DidYouWrite(mail=number):
            take_held(match, mail.seat, number, Fate.IGNORED)
    return accepted(reply, LeftAsItWas())


def _release(match: Match, number: int, reply: Understood, *, keep_suspects: bool) -> Result:
    if number not in match.referee.held_texts:
        return refused(reply, QuestionExpired())
    text = relays.release(match, number, keep_suspects=keep_suspects)
    went_out = relays.load(match, number)[0].relayed
    return accepted(reply, TextRelayed(text)) if went_out else accepted(reply)
