"""Puts an open question in a receipt again, so that a reply to that receipt answers it."""

from collections.abc import Sequence

from pbem.games.contract import Order
from pbem.orders.commands import Cancel
from pbem.referee import relays
from pbem.referee.facts.conversation import (
    ProposalLeft,
    RepeatedQuestion,
    WaitingItem,
    WaitingList,
    WaitingMail,
)
from pbem.referee.facts.receipt import Result
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, read
from pbem.referee.read.open_questions import (
    StoredQuestion,
    holds_something,
    open_questions,
    question_key,
)
from pbem.referee.read.suggestions import is_about_a_yes
from pbem.referee.stored.commands import load_command
from pbem.referee.stored.reply_context import AddCommands, DidYouWrite, OpenQuestion, Proposal
from pbem.referee.submission import Submission, letter_of
from pbem.store.tables import InboxRow

_SHOWN_LINES = 10


def ask_again(match: Match, mail: Submission, result: Result, *, stuck: bool) -> Result | None:
    """Repeat the question that a mail failed to answer, or once any that holds something of his."""
    waiting, key = open_questions(match, mail.seat), question_key(mail)
    missed = (s for s in waiting if s.asked.key == key and _was_missed(s, result, stuck=stuck))
    forgotten = (s for s in waiting if holds_something(s.question) and not s.asked.repeated)
    answered = next(missed, None)
    stored = answered or (None if result.answered_apart else next(forgotten, None))
    if stored is None:
        return None
    shown = _shown(match, mail, stored.question)
    repeated = RepeatedQuestion(stored.asked.key, shown, in_passing=answered is None)
    return Result(questions=(stored.question,), repeated=repeated)


def left_unanswered(
    match: Match, mail: Submission, waiting: Sequence[StoredQuestion], result: Result
) -> Result:
    """Mention once the orders that were `waiting` for a yes, if he says no word of them."""
    if result.repeated or not (result.offers or any(not o.is_query for o in result.outcomes)):
        return Result()
    said = [*(o.command for o in result.outcomes), *(c for e in result.unread for c in e.readings)]
    proposals = []
    for stored in waiting:
        if not isinstance(stored.question, Proposal) or stored.asked.mentioned:
            continue
        match.seat(mail.seat).note_question_mentioned(stored.asked.key)
        if not (stored.asked.key == question_key(mail) and _passes_over(match, mail)):
            proposals.append(stored.question)
    items = (item for each in proposals for item in each.left.values() if not item.text)
    commands = (load_command(match.edition.name, item.command) for item in items)
    left = [
        each
        for each in commands
        if not isinstance(each, Cancel) and each.kind not in {other.kind for other in said}
        if not (isinstance(each, Order) and match.refusal_of(mail.seat, each))
        if each not in match.plan(mail.seat)
    ]
    return Result(remarks=(ProposalLeft(left),) if left else ())


def _passes_over(match: Match, mail: Submission) -> bool:
    """Whether a reply opens by saying that it wants something else, or only a part."""
    gist = gist_of(match, mail.seat, next((line.text for line in mail.lines if line.text), ""))
    return gist.leads_with("ANEW", "NO", "RATHER", "MISTAKE")


def _was_missed(stored: StoredQuestion, result: Result, *, stuck: bool) -> bool:
    """Whether the mail that replied to a question seems to have meant to answer it."""
    question = stored.question
    if isinstance(question, Proposal) and not (question.left or question.held):
        return False
    if any(is_about_a_yes(doubt.line) for doubt in result.doubts):
        return True
    if isinstance(question, Proposal) and question.passes_on:
        return False
    if isinstance(question, AddCommands) and question.why in ("asked", "ruling"):
        # These come in passing, in mails that are answered for many other reasons.
        return question.why == "ruling" and bool(result.doubts) and not result.outcomes
    if any(isinstance(outcome.command, Order) for outcome in result.refused):
        # His next words are likelier to be about that order.
        return False
    asks_only = all(outcome.is_query for outcome in result.accepted)
    return asks_only and not (result.doubts or result.answered_apart or stuck)


def _shown(match: Match, mail: Submission, question: OpenQuestion) -> object:
    match question:
        case Proposal():
            items = [_item(match, question, n) for n in range(1, len(question.items) + 1)]
            return WaitingList(items, holds_a_text=bool(question.held))
        case AddCommands():
            return WaitingList([WaitingItem(command) for command in question.yes])
        case DidYouWrite():
            return _held_mail(match, mail, question)
    return question


def _item(match: Match, proposal: Proposal, number: int) -> WaitingItem:
    item, taken = proposal.items[number - 1], number in proposal.taken
    command = load_command(match.edition.name, item.command)
    if item.text is None:
        return WaitingItem(command, taken=taken)
    preview = relays.preview(match, item.text)
    return WaitingItem(command, preview.text, next(iter(preview.kept + preview.files), ""), taken)


def _held_mail(match: Match, mail: Submission, question: DidYouWrite) -> WaitingMail:
    row = match.session.get_one(InboxRow, question.mail)
    letter = letter_of(match, row)
    lines = [*letter.lines, *(line for each in letter.attachments for line in each.lines)]
    return WaitingMail(
        arrived=row.arrived,
        sender=letter.sender,
        lines=[relays.without_keys(line.text) for line in lines if line.text][:_SHOWN_LINES],
        commands=[item.command for item in read(match, mail.seat, lines).understood],
        adds_sender=bool(question.new_address),
    )
