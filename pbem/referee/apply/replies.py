"""Settles the question that a yes or a no answers. `decide.py` finds the commands it stands for."""

from collections.abc import Collection, Sequence
from dataclasses import replace

from pbem.games import values
from pbem.orders.commands import No
from pbem.orders.reading import Understood
from pbem.referee import relays, roster
from pbem.referee.apply.prose import credit_story
from pbem.referee.command_kinds import SettledDoubt
from pbem.referee.facts.receipt import Result, accepted, refused
from pbem.referee.facts.refusals import NothingWasAsked, QuestionExpired, TextAlreadySent
from pbem.referee.facts.remarks import LeftAsItWas, TextHeld, TextRelayed, TextWithdrawn
from pbem.referee.keys import change_question, close_question
from pbem.referee.match import Match
from pbem.referee.read.open_questions import question_key
from pbem.referee.stored.reply_context import (
    AddCommands,
    AddLines,
    DidYouWrite,
    OpenQuestion,
    Proposal,
    ReallyResign,
    ReallyTakeBack,
    WasItAnOrder,
    WasItAStory,
)
from pbem.referee.submission import Submission, from_held, take_held
from pbem.store.tables import Fate


def settle_question(
    match: Match, mail: Submission, reply: Understood | None, *, alone: bool
) -> tuple[Result, Submission | None]:
    """Act on a reply, and return its result with the held mail that it confirms, if any."""
    for number in mail.withdrawn_texts:
        match.referee.release_text(number)
    withdrawn = Result(remarks=(TextWithdrawn(),) if mail.withdrawn_texts else ())
    result, held = _settle(match, mail, reply, alone=alone)
    return withdrawn + result, held


def _settle(
    match: Match, mail: Submission, reply: Understood | None, *, alone: bool
) -> tuple[Result, Submission | None]:
    question = mail.reply_context.question
    if reply is None:
        return Result(), None
    if question is None:
        return refused(reply, NothingWasAsked()), None
    if isinstance(reply.command, No):
        return _decline(match, mail, question, reply, alone=alone), None
    if isinstance(question, DidYouWrite) and (held := from_held(match, mail.seat, question)):
        held = replace(held, sender=mail.sender, parents=mail.parents)
        return accepted(reply) + Result(answered_apart=True), held
    return _agree(match, mail, question, reply), None


def use_up_question(
    match: Match,
    mail: Submission,
    reply: Understood | None,
    taken: Collection[int],
    commands: Sequence[Understood],
) -> None:
    """Close an answered question. A proposal stays for what he may yet ask for or complete."""
    question, key = mail.reply_context.question, question_key(mail)
    if isinstance(question, Proposal):
        settled = {item.doubt for item in commands if isinstance(item, SettledDoubt)}
        rest = values.replace(
            question,
            taken=(*question.taken, *sorted(taken)),
            doubts=tuple(each for each in question.doubts if each.typed not in settled),
        )
        change_question(match, key, values.replace(rest, answered=True, held=()) if reply else rest)
    elif question and reply:
        close_question(match, key)


def _agree(match: Match, mail: Submission, question: OpenQuestion, reply: Understood) -> Result:
    match question:
        case Proposal(held=held) if held:
            return _release(match, held, reply, keep_suspects=False)
        case Proposal() | AddCommands() | AddLines():
            return accepted(reply)
        case ReallyTakeBack():
            # The receipt shows the confirmed command in the reply's place.
            return Result()
        case WasItAnOrder(tale=number):
            return _release(match, (number,), reply, keep_suspects=False)
        case WasItAStory(tale=number):
            return _tell_story(match, number, reply)
        case ReallyResign() if not match.stage.over:
            roster.unseat(match, mail.seat, expelled=False)
            return accepted(reply) + Result(answered_apart=True)
    return refused(reply, QuestionExpired())


def _decline(
    match: Match, mail: Submission, question: OpenQuestion, reply: Understood, *, alone: bool
) -> Result:
    match question:
        case AddCommands(otherwise=given) | AddLines(otherwise=given) if given:
            return accepted(reply)
        case AddCommands(why="dropped") if alone:
            # "As it was" could be taken for the list that he had before.
            return accepted(reply) + Result(shows_plan=True)
        case Proposal(held=held) if held:
            return _release(match, held, reply, keep_suspects=True)
        case WasItAnOrder(tale=number):
            return _release(match, (number,), reply, keep_suspects=True)
        case DidYouWrite(mail=number):
            take_held(match, mail.seat, number, Fate.IGNORED)
    return accepted(reply, LeftAsItWas()) if alone else accepted(reply)


def _tell_story(match: Match, number: int, reply: Understood) -> Result:
    """Relay unmarked prose that an earlier release stored with its order lines still in it."""
    story = relays.preview(match, number)
    credited = credit_story(match, story.text)
    if story.cut:
        asked = Result(questions=(WasItAnOrder(tale=number, lines=story.cut),))
        return credited + asked + accepted(reply, TextHeld(relays.hold(match, number), story.text))
    return credited + accepted(
        reply, TextRelayed(relays.release(match, number, keep_suspects=False))
    )


def _release(
    match: Match, numbers: Sequence[int], reply: Understood, *, keep_suspects: bool
) -> Result:
    if not all(number in match.referee.held_texts for number in numbers):
        return refused(reply, TextAlreadySent())
    texts = {n: relays.release(match, n, keep_suspects=keep_suspects) for n in numbers}
    went_out = (text for number, text in texts.items() if relays.load(match, number)[0].relayed)
    return accepted(reply, *map(TextRelayed, went_out))
