"""Step 3 of a mail: which commands to obey, given its reading. Nothing here changes the match."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from pbem.games.contract import MASTER, Command, Query
from pbem.orders.commands import Confirm, No, Prose, YesOrNo
from pbem.orders.master import ReopenTurn, UndoTurn
from pbem.orders.reading import Reading, Understood
from pbem.referee.command_kinds import carries_prose
from pbem.referee.facts.receipt import Result, combined, refused
from pbem.referee.facts.refusals import InsideProse
from pbem.referee.facts.remarks import FilesIgnored
from pbem.referee.match import Match
from pbem.referee.read.cut_text import orders_in_cut_text
from pbem.referee.read.mail_text import narrative_rows, read_stored, whole_text
from pbem.referee.stored.reply_context import AddLines, OpenQuestion, ReallyTakeBack, WasItAnOrder
from pbem.referee.submission import Submission, current_context


@dataclass(frozen=True, kw_only=True)
class Decision:
    # The mail as it is to be applied: a yes to late orders makes it one of the open turn.
    mail: Submission
    # Those that he typed, and those that his yes or no stands for.
    commands: Sequence[Understood]
    # The yes or no that answers the question in the mail which he replies to.
    reply: Understood | None
    # The one of `commands` that needed his confirmation, and now has it.
    confirmed: Command | None
    # Unmarked prose, to ask him whether it is a story. It is empty if he sent only files.
    possible_story: Prose | None
    # What the receipt says of the rest of the mail.
    not_obeyed: Result


def decide(match: Match, mail: Submission, reading: Reading) -> Decision:
    narrative = narrative_rows(mail, reading) if mail.seat != MASTER else range(0)
    story = _possible_story(mail, reading, narrative)
    inside = [i for i in reading.understood if _within(i.rows, narrative) and not carries_prose(i)]
    items = [item for item in reading.understood if item not in inside]
    typed = [item for item in items if not isinstance(item.command, YesOrNo)]
    reply = next((item for item in items if isinstance(item.command, YesOrNo)), None)
    question = mail.reply_context.question
    implied = _implied_by(match, mail, reply) if reply else Reading()
    unread = (
        *(line for line in reading.unread if not _within(line.rows, narrative)),
        *orders_in_cut_text(match, mail, reading.understood),
        *implied.unread,
    )
    files_are_used = story is not None or any(map(carries_prose, reading.understood))
    ignored_files = [] if files_are_used else [each.filename for each in mail.attachments]
    not_obeyed = Result(
        unread=unread,
        chat=tuple(mail.lines[row].text for row in reading.chat),
        remarks=(FilesIgnored(ignored_files),) if ignored_files else (),
    ) + combined(
        refused(item, InsideProse(instead=(item.command,)))
        for item in inside
        if not isinstance(item.command, Query | YesOrNo)
    )
    if reply and isinstance(question, AddLines) and question.why == "late":
        mail = replace(mail, reply_context=current_context(match, mail.seat))
    confirms = isinstance(question, ReallyTakeBack) and implied.understood
    return Decision(
        mail=mail,
        commands=_merged(question, implied.understood, typed),
        # A confirmation of what the game itself is asking has become one of the commands.
        reply=None if question is None and implied.understood else reply,
        confirmed=implied.understood[0].command if confirms else None,
        possible_story=story,
        not_obeyed=not_obeyed,
    )


def _within(rows: Sequence[int], narrative: range) -> bool:
    return bool(rows) and rows[0] in narrative


def _possible_story(mail: Submission, reading: Reading, narrative: range) -> Prose | None:
    """A player's long unmarked prose, or the text beside his files if it holds no command."""
    items = reading.understood
    lone_files = mail.attachments and not items and not reading.unread
    if not (narrative or lone_files) or mail.seat == MASTER or any(map(carries_prose, items)):
        return None
    # Commands before and after the prose are obeyed, and stay out of the story.
    outside = {row for item in items for row in item.rows if row not in narrative}
    return tuple(line for line in whole_text(mail, reading) if line.row not in outside)


def _implied_by(match: Match, mail: Submission, reply: Understood) -> Reading:
    """The commands that a yes or a no stands for."""
    agrees = not isinstance(reply.command, No)
    match mail.reply_context.question:
        case None if isinstance(reply.command, Confirm):
            asked = match.game.question(match.view(mail.seat))
            return Reading(understood=(replace(reply, command=asked),) if asked else ())
        case AddLines(lines=lines, otherwise=otherwise):
            return _added(match, mail, lines if agrees else otherwise)
        case WasItAnOrder(tale=number, lines=lines) if agrees:
            return _added(match, mail, lines if number in match.referee.held_texts else ())
        case ReallyTakeBack(reopen=reopen, reason=reason) if agrees:
            command = ReopenTurn() if reopen else UndoTurn()
            return Reading(understood=(replace(reply, command=command, reason=reason),))
    return Reading()


def _added(match: Match, mail: Submission, lines: Sequence[str]) -> Reading:
    """Read a question's lines as commands that add to the writer's list."""
    reading = read_stored(match, mail.seat, lines)
    return replace(reading, understood=tuple(replace(i, adds=True) for i in reading.understood))


def _merged(
    question: OpenQuestion | None, implied: Sequence[Understood], typed: Sequence[Understood]
) -> list[Understood]:
    """Merge the commands that a reply stands for with the typed ones.

    The master's may close the stage, so they run last, and are skipped if he also typed them.
    """
    if isinstance(question, AddLines) and question.why == "ruling":
        spelt = [item.command for item in typed]
        return [*typed, *(item for item in implied if item.command not in spelt)]
    return [*implied, *typed]
