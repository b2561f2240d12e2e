"""Reads a seat's mail in its setting: its attachments, and what it replies to."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import MASTER, Command, Order, Query, Seat
from pbem.mail.reading import Line
from pbem.orders.commands import AddPhotos, Confirm, Message, Prose, ProseLine, Story, YesOrNo
from pbem.orders.problems import MaybeReportPhotos, MaybeStory, OrderInProse
from pbem.orders.reading import Reading, Situation, Understood, Unread
from pbem.orders.words import fold
from pbem.referee import later_photos
from pbem.referee.command_kinds import ProseCommand, carries_prose
from pbem.referee.match import Match
from pbem.referee.stored.reply_context import Thread
from pbem.referee.submission import Submission

_OPENING_WORDS = 4


def situation_of(match: Match, seat: Seat, subject: str = "", *, asked: bool = False) -> Situation:
    return Situation(
        writer=seat,
        players=match.referee.players,
        view=match.view(seat),
        rules=match.rules,
        now=match.now,
        zone=match.zone,
        turn=match.stage.turn,
        phase=match.stage.phase,
        plan=match.plan(seat),
        subject=subject,
        is_deputy=seat != MASTER and match.referee.has_master_powers(seat),
        asked=asked,
    )


def read(
    match: Match, seat: Seat, lines: Sequence[Line], subject: str = "", *, asked: bool = False
) -> Reading:
    situation = situation_of(match, seat, subject, asked=asked)
    return match.edition.language.read(lines, situation, limit=match.server.limits.order_lines)


def read_stored(match: Match, seat: Seat, lines: Sequence[str]) -> Reading:
    return read(match, seat, [Line(line) for line in lines])


def read_mail(match: Match, mail: Submission) -> tuple[Submission, Reading]:
    """The mail, with any attached orders moved into its text, and what it means."""
    thread, asked = mail.reply_context.thread, mail.reply_context.question is not None
    reading = read(match, mail.seat, mail.lines, mail.subject, asked=asked)
    texts = [each for each in mail.attachments if each.lines]
    if thread or any(map(carries_prose, reading.understood)):
        # A file goes out as it came, so one that holds orders gets the checks of typed text.
        texts = [each for each in texts if _holds_secrets(read(match, mail.seat, each.lines))]
    if texts:
        lines = [*mail.lines, *(line for each in texts for line in (Line(""), *each.lines))]
        files = [each for each in mail.attachments if each not in texts]
        mail = replace(mail, lines=lines, attachments=files)
        reading = read(match, mail.seat, lines, mail.subject, asked=asked)
    if thread:
        return mail, _as_reply(match, mail, thread, reading)
    if mail.attachments and mail.seat != MASTER and not (reading.understood or reading.unread):
        return mail, _as_report_photos(match, mail) or _as_possible_story(mail)
    return mail, reading


def _as_report_photos(match: Match, mail: Submission) -> Reading | None:
    """Pictures with no command join a recent battle report, at once or after a yes."""
    report = later_photos.likely_report(match, mail)
    if report is None:
        return None
    rows, caption = tuple(range(len(mail.lines))), _whole_text(mail, set())
    typed = ", ".join(each.filename for each in mail.attachments)
    if later_photos.answers(mail, report):
        item = Understood(command=AddPhotos(), rows=rows, typed=typed, prose=caption)
        return Reading(understood=(item,))
    problem, proposed = MaybeReportPhotos(), (AddPhotos(),)
    line = Unread(rows=rows, typed=typed, problem=problem, proposed=proposed, prose=caption)
    return Reading(unread=(line,))


def _as_possible_story(mail: Submission) -> Reading:
    """Files that come with no command may be a story, with whatever text is beside them."""
    line = Unread(
        rows=tuple(range(len(mail.lines))),
        typed=", ".join(each.filename for each in mail.attachments),
        problem=MaybeStory(),
        proposed=(Story(),),
        prose=_whole_text(mail, set()),
    )
    return Reading(unread=(line,))


def _holds_secrets(reading: Reading) -> bool:
    commands = [item.command for item in reading.understood]
    commands += [command for line in reading.unread for command in line.proposed]
    return any(map(_is_secret, commands))


def _is_secret(command: Command) -> bool:
    return isinstance(command, Order) and command.secret


def _changes_something(command: Command) -> bool:
    return not isinstance(command, Query | YesOrNo)


def only_answers(reading: Reading) -> bool:
    if any(item.prose for item in reading.understood) or any(line.prose for line in reading.unread):
        return False
    return not any(_changes_something(item.command) for item in reading.understood)


def _whole_text(mail: Submission, suspects: set[int]) -> Prose:
    return tuple(ProseLine(row, line.text, row in suspects) for row, line in enumerate(mail.lines))


def _as_reply(match: Match, mail: Submission, thread: Thread, reading: Reading) -> Reading:
    """A reply to a relayed mail is for its author, unless it plainly is something else."""
    items = reading.understood
    harmless = Query | Confirm if thread.confirmable else Query
    if any(_opens_prose(match, item) for item in items) or (
        items
        and all(isinstance(item.command, harmless) and not item.prose for item in items)
        and not (reading.chat or reading.unread)
    ):
        return reading
    inside = [_found_inside(item) for item in items if _changes_something(item.command)]
    inside += [line for line in reading.unread if isinstance(line.problem, OrderInProse)]
    rows = {row for line in inside for row in (*line.rows, *(each.row for each in line.prose))}
    if mail.to_table:
        # An order that was not understood would tell the table as much as one that was.
        botched = (line for line in reading.unread if any(map(_is_secret, line.readings)))
        rows |= {row for line in botched for row in line.rows}
    # It names nobody, since a receipt can print it and the author may be anonymous.
    reply = Understood(command=Message(to=None), rows=(), typed="", prose=_whole_text(mail, rows))
    return Reading(understood=(reply,), unread=tuple(inside))


def _found_inside(item: Understood) -> Unread:
    """A command in a plain reply. What follows a result there is for one reader, and no report."""
    return Unread(
        rows=item.rows,
        typed=item.typed,
        problem=OrderInProse(),
        proposed=(item.command,),
        prose=item.prose if isinstance(item.command, ProseCommand) else (),
    )


def _opens_prose(match: Match, item: Understood) -> bool:
    """Whether a line starts a story or message with its keyword, as a plain reply would not."""
    if not isinstance(item.command, ProseCommand):
        return False
    keyword = re.findall(r"\w+", fold(match.line(item.command)))[0]
    return not item.rows or keyword in re.findall(r"\w+", fold(item.typed))[:_OPENING_WORDS]
