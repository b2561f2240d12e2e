"""Finds the questions that a seat has yet to answer. Nothing here changes the match."""

from collections.abc import Iterator
from dataclasses import dataclass, replace

from pbem.games import values
from pbem.games.contract import Command, Order, Refusal, Seat
from pbem.games.moves import Give, play
from pbem.orders.commands import Cancel
from pbem.referee.keys import context_under, contexts_under
from pbem.referee.match import Match
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import (
    AddCommands,
    DidYouWrite,
    OpenQuestion,
    Proposal,
    ReallyResign,
    ReallyTakeBack,
    ReplyContext,
    WasItAnOrder,
)
from pbem.referee.stored.state import PutQuestion
from pbem.referee.submission import Submission
from pbem.store.tables import Fate, InboxRow


@dataclass(frozen=True)
class StoredQuestion:
    asked: PutQuestion
    question: OpenQuestion
    # That of the mail which first asked it.
    context: ReplyContext


def question_key(mail: Submission) -> str | None:
    """The key under which the question that a mail answers is stored."""
    return mail.reply_context.asked_in or mail.key


def with_its_question(match: Match, mail: Submission) -> Submission:
    """Give a mail the question of the one that it replies to, if that still waits for an answer."""
    context = mail.reply_context
    first = context_under(match, context.asked_in) if mail.keyed else None
    question = first.question if first else context.question
    if isinstance(question, Proposal) and _is_used_up(question):
        question = None
    return replace(mail, reply_context=values.replace(context, question=question))


def answering(mail: Submission, stored: StoredQuestion) -> Submission:
    """A mail as an answer to a question that was asked in another mail than its parent."""
    changes = {"question": stored.question, "asked_in": stored.asked.key}
    return replace(mail, reply_context=values.replace(mail.reply_context, **changes))


def open_questions(match: Match, seat: Seat) -> list[StoredQuestion]:
    """Those that are not answered, replaced or out of date, the newest first."""
    found, replaced = [], False
    for stored in _stored(match, seat):
        question = stored.question
        if isinstance(question, Proposal) and question.only_refuses:
            continue
        waits = not isinstance(question, Proposal) or not replaced or holds_something(question)
        if waits and _is_current(match, seat, stored):
            found.append(stored)
        replaced |= isinstance(question, Proposal)
    return found


def last_proposal(match: Match, mail: Submission) -> StoredQuestion | None:
    """The list of this turn that a mail replies to, or else the last one, answered or not."""
    lists = [
        each
        for each in _stored(match, mail.seat)
        if isinstance(each.question, Proposal) and each.question.items
        if each.context.turn == match.stage.turn and not each.question.passes_on
    ]
    return min(lists, key=lambda each: each.asked.key != question_key(mail), default=None)


def holds_something(question: OpenQuestion) -> bool:
    """Whether a mail, a text or a file of his comes to nothing unless he answers."""
    if isinstance(question, Proposal):
        return question.has_texts and not (question.passes_on or question.held)
    return isinstance(question, DidYouWrite)


def can_be_undone(match: Match, seat: Seat, question: OpenQuestion) -> bool:
    """Whether a yes would only change his pending orders, and tell nobody else."""
    match question:
        case Proposal(held=()) if not question.has_texts:
            game = match.edition.name
            commands = [load_command(game, item.command) for item in question.left.values()]
        case AddCommands():
            commands = question.yes
        case _:
            return False
    return all(stays_pending(match, seat, each) for each in commands)


def stays_pending(match: Match, seat: Seat, command: Command) -> bool:
    if not isinstance(command, Order) or seat not in match.referee.players:
        return isinstance(command, Cancel)
    step = play(
        match.game, match.state, Give(seat=seat, order=command), match.context(match.dice())
    )
    if isinstance(step, Refusal):
        return command.listed
    private = all(event.to == (seat,) for event in step.events)
    return private and command in match.game.plan(step.state, seat)


def _is_used_up(proposal: Proposal) -> bool:
    return proposal.answered or not (proposal.left or proposal.held or proposal.doubts)


def _stored(match: Match, seat: Seat) -> Iterator[StoredQuestion]:
    seat_state = match.seat(seat)
    contexts = contexts_under(match, [asked.key for asked in seat_state.questions])
    for asked in reversed(seat_state.questions):
        context = contexts.get(asked.key)
        if context and context.question and context.generation == seat_state.generation:
            yield StoredQuestion(asked, context.question, context)


def _is_current(match: Match, seat: Seat, stored: StoredQuestion) -> bool:
    seat_state, context = match.seat(seat), stored.context
    this_turn, this_stage = context.turn == match.stage.turn, context.epoch == match.referee.epoch
    ordered_since = bool(
        seat_state.ordered_at and context.sent and seat_state.ordered_at > context.sent
    )
    match stored.question:
        case Proposal() as proposal if not _is_used_up(proposal):
            if proposal.held:
                return all(number in match.referee.held_texts for number in proposal.held)
            return this_turn if holds_something(proposal) else this_stage and not ordered_since
        case AddCommands(why="late"):
            return bool(seat_state.late) and not match.referee.review
        case AddCommands(why="offer") as offer:
            return this_stage and all(
                isinstance(each, Order) and not match.refusal_of(seat, each) for each in offer.yes
            )
        case AddCommands(why="asked" | "ruling" | "superseded"):
            return this_stage and not ordered_since
        case DidYouWrite(mail=number, matches=()):
            held = match.session.get(InboxRow, number)
            return this_turn and held is not None and held.fate == Fate.HELD
        case WasItAnOrder(tale=number):
            return number in match.referee.held_texts
        case ReallyResign() | ReallyTakeBack():
            return this_stage and not ordered_since
    return False
