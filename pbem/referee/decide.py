"""Step 3 of a mail: which commands to obey, given its reading. Nothing here changes the match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.games.contract import Command, Order
from pbem.orders.commands import Confirm, No, Yes, YesOrNo
from pbem.orders.master import ReopenTurn, UndoTurn
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee.command_kinds import AcceptedItem, waiting_text
from pbem.referee.facts.receipt import Result, refused
from pbem.referee.facts.refusals import NoSuchItem, QuestionExpired
from pbem.referee.match import Match
from pbem.referee.read.cut_text import orders_in_cut_text
from pbem.referee.read.mail_text import read_stored
from pbem.referee.read.repeats import spelt_out, with_objection, without_echoes
from pbem.referee.stored.commands import load_command, load_order
from pbem.referee.stored.reply_context import (
    AddCommands,
    AddLines,
    OpenQuestion,
    Proposal,
    ReallyTakeBack,
    WasItAnOrder,
)
from pbem.referee.submission import Submission, current_context


@dataclass(frozen=True, kw_only=True)
class Decision:
    # The mail as it is to be applied: a yes to late orders makes it one of the open turn.
    mail: Submission
    # Those that he typed, and those that his yes or no stands for.
    commands: Sequence[Understood]
    # The yes or no that answers the question in the mail which he replies to.
    reply: Understood | None
    # The numbers of that question's items that are among `commands`, if it is a proposal.
    taken: frozenset[int]
    # The one of `commands` that needed his confirmation, and now has it.
    confirmed: Command | None
    # What the receipt says of the rest of the mail.
    not_obeyed: Result

    @property
    def is_alone(self) -> bool:
        """Whether the mail asks for nothing but what its yes or no says."""
        return not (self.commands or self.not_obeyed.unread)


def decide(match: Match, mail: Submission, reading: Reading) -> Decision:
    question, cut = mail.reply_context.question, orders_in_cut_text(match, mail, reading.understood)
    reply, misanswered = _reply_in(match, mail, reading)
    implied = _implied_by(match, mail, reply) if reply else Reading()
    typed = tuple(item for item in reading.understood if not isinstance(item.command, YesOrNo))
    commands, unread = _merged(question, implied.understood, replace(reading, understood=typed))
    taken: set[int] = set()
    if isinstance(question, Proposal):
        commands, taken = _with_items_taken(match, question, reply, commands)
    chat = reading.chat
    if reply and reply.prose:
        commands, unused = _with_report(commands, reply)
        chat += unused
    if reply and isinstance(question, AddCommands | AddLines) and question.why == "late":
        mail = replace(mail, reply_context=current_context(match, mail.seat))
    confirms = isinstance(question, ReallyTakeBack) and implied.understood
    return Decision(
        mail=mail,
        commands=commands,
        # A confirmation of what the game itself is asking has become one of the commands.
        reply=None if question is None and implied.understood else reply,
        taken=frozenset(taken),
        confirmed=implied.understood[0].command if confirms else None,
        not_obeyed=misanswered + Result(unread=(*unread, *cut, *implied.unread), chat=chat),
    )


def _reply_in(match: Match, mail: Submission, reading: Reading) -> tuple[Understood | None, Result]:
    """A mail's yes or no, or else why it cannot be taken."""
    question = mail.reply_context.question
    reply = next((item for item in reading.understood if isinstance(item.command, YesOrNo)), None)
    if reply is None or question is None:
        return reply, Result()
    if refusal := _check_numbers(reply.command, question):
        return None, refused(reply, refusal)
    declines = isinstance(reply.command, No)
    if isinstance(question, Proposal) and not (
        declines or question.held or _numbers_accepted(match, question, reply)
    ):
        return None, refused(reply, QuestionExpired())
    return reply, Result()


def _check_numbers(word: Command, question: OpenQuestion) -> NoSuchItem | None:
    count = len(question.items) if isinstance(question, Proposal) else 0
    numbers = (*word.only, *word.but) if isinstance(word, Yes) else ()
    return next((NoSuchItem(number=n, count=count) for n in numbers if not 1 <= n <= count), None)


def _implied_by(match: Match, mail: Submission, reply: Understood) -> Reading:
    """The commands that a yes or a no stands for."""
    agrees = not isinstance(reply.command, No)
    match mail.reply_context.question:
        case None if isinstance(reply.command, Confirm):
            asked = match.game.question(match.view(mail.seat))
            items = [Understood(command=asked, rows=reply.rows, typed=reply.typed)] if asked else []
            return Reading(understood=tuple(items))
        case Proposal() as proposal if agrees:
            return Reading(understood=_accepted(match, mail, proposal, reply))
        case AddCommands() as question:
            given = question.yes if agrees else question.no
            adding = (replace(reply, command=each, adds=True, prose=()) for each in given)
            return Reading(understood=tuple(adding))
        case AddLines(lines=lines, otherwise=otherwise):
            return _added(match, mail, lines if agrees else otherwise)
        case WasItAnOrder(tale=number, lines=lines) if agrees:
            return _added(match, mail, lines if number in match.referee.held_texts else ())
        case ReallyTakeBack(reopen=reopen, reason=reason) if agrees:
            command = ReopenTurn() if reopen else UndoTurn()
            return Reading(understood=(replace(reply, command=command, reason=reason, prose=()),))
    return Reading()


def _numbers_accepted(match: Match, proposal: Proposal, reply: Understood | None) -> list[int]:
    """The items that a yes takes, but for those in a text that has already gone out."""
    if reply is None or isinstance(reply.command, No):
        return []
    word = reply.command if isinstance(reply.command, Yes) else Yes()
    return [
        number
        for number, item in proposal.left.items()
        if number in (word.only or (number,)) and number not in word.but
        if item.inside in (None, *match.referee.held_texts)
    ]


def _accepted(
    match: Match, mail: Submission, proposal: Proposal, reply: Understood
) -> tuple[AcceptedItem, ...]:
    newest = match.seat(mail.seat).ordered_at
    # A yes to an old proposal must not wipe the orders that he has sent since.
    adds = not proposal.replaces or (newest is not None and newest > proposal.at)
    return tuple(
        replace(_item(match, proposal, number), rows=reply.rows, typed=reply.typed, adds=adds)
        for number in _numbers_accepted(match, proposal, reply)
    )


def _item(match: Match, proposal: Proposal, number: int) -> AcceptedItem:
    item = proposal.items[number - 1]
    command = load_command(match.edition.name, item.command)
    changes, before = (load_order(match.edition.name, each) for each in (item.changes, item.before))
    return AcceptedItem(
        command=command,
        rows=(),
        typed="",
        reason=item.reason,
        text=item.text,
        changes=changes,
        before=before,
    )


def _with_items_taken(
    match: Match, proposal: Proposal, reply: Understood | None, commands: Sequence[Understood]
) -> tuple[list[Understood], set[int]]:
    """Find the items that he accepts, writes out or sends elsewhere. Each keeps its text."""
    taken = set(_numbers_accepted(match, proposal, reply))
    sent = set(filter(None, map(waiting_text, commands)))
    taken |= {number for number, item in proposal.left.items() if item.text in sent}
    if reply:
        return list(commands), taken
    left = {n: _item(match, proposal, n) for n in proposal.left if n not in taken}
    with_texts, written = spelt_out(left, commands)
    return with_texts, taken | written


def _added(match: Match, mail: Submission, lines: Sequence[str]) -> Reading:
    """Read a question's lines as commands that add to the writer's list."""
    reading = read_stored(match, mail.seat, lines)
    return replace(reading, understood=tuple(replace(i, adds=True) for i in reading.understood))


def _merged(
    question: OpenQuestion | None, implied: Sequence[Understood], typed: Reading
) -> tuple[list[Understood], Sequence[Unread]]:
    """Merge the commands that a reply stands for with the typed ones, so that none counts twice.

    A ruling of the master's may close the stage, so it runs last.
    """
    if isinstance(question, AddCommands | AddLines) and question.why == "ruling":
        spelt = [item.command for item in typed.understood]
        return [*typed.understood, *(i for i in implied if i.command not in spelt)], typed.unread
    objections = (
        question.no if isinstance(question, AddCommands) and question.why == "asked" else []
    )
    objects = any(item.command in objections for item in implied)
    merged = with_objection(implied[0], typed) if objects else without_echoes(implied, typed)
    return list(merged.understood), merged.unread


def _with_report(
    commands: Sequence[Understood], reply: Understood
) -> tuple[list[Understood], tuple[str, ...]]:
    """Give the report under a confirmation to the result that it confirms, or else back as chat."""
    for place, item in enumerate(commands):
        if isinstance(item.command, Order) and item.command.takes_prose and not item.prose:
            told = replace(item, command=item.command.with_prose(), prose=reply.prose)
            return [*commands[:place], told, *commands[place + 1 :]], ()
    return list(commands), tuple(line.text for line in reply.prose if line.text)
