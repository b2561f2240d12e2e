"""Reads a seat's mail in its setting: its attachments, what it replies to, its long prose."""

import re
from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import MASTER, Command, Order, Query, Seat
from pbem.games.values import replace as changed
from pbem.mail.reading import Line
from pbem.orders.commands import Confirm, Message, Prose, ProseLine, Yes, YesOrNo
from pbem.orders.reading import Reading, Situation, Understood
from pbem.orders.words import fold
from pbem.referee.command_kinds import ProseCommand, carries_prose
from pbem.referee.match import Match
from pbem.referee.read.repeats import without_echoes, word_of
from pbem.referee.stored.reply_context import AddLines, Thread
from pbem.referee.submission import Submission

# From this many characters of chat on, a mail may be a story that its author forgot to mark.
_LONG_PROSE = 400
# A line of chat this long is narrative, not a remark between two orders.
_NARRATIVE_LINE = 60
_OPENING_WORDS = 4


def situation_of(match: Match, seat: Seat, subject: str = "") -> Situation:
    return Situation(
        writer=seat,
        players=match.referee.players,
        view=match.view(seat),
        rules=match.rules,
        now=match.now,
        zone=match.zone,
        turn=match.stage.turn,
        plan=match.plan(seat),
        subject=subject,
        is_deputy=seat != MASTER and match.referee.has_master_powers(seat),
    )


def read(match: Match, seat: Seat, lines: Sequence[Line], subject: str = "") -> Reading:
    situation = situation_of(match, seat, subject)
    return match.edition.language.read(lines, situation, limit=match.server.limits.order_lines)


def read_stored(match: Match, seat: Seat, lines: Sequence[str]) -> Reading:
    return read(match, seat, [Line(line) for line in lines])


def read_mail(match: Match, mail: Submission) -> tuple[Submission, Reading]:
    """The mail, with any attached orders moved into its text, and what it means."""
    reading = read(match, mail.seat, mail.lines, mail.subject)
    thread = mail.reply_context.thread
    texts = [each for each in mail.attachments if each.lines]
    if thread or any(map(carries_prose, reading.understood)):
        # A file goes out as it came, so one that holds orders gets the checks of typed text.
        texts = [each for each in texts if _holds_secrets(read(match, mail.seat, each.lines))]
    if texts:
        lines = [*mail.lines, *(line for each in texts for line in (Line(""), *each.lines))]
        files = [each for each in mail.attachments if each not in texts]
        mail = replace(mail, lines=lines, attachments=files)
        reading = read(match, mail.seat, lines, mail.subject)
    return _agreeing(match, mail, _as_reply(match, mail, thread, reading) if thread else reading)


def _agreeing(match: Match, mail: Submission, reading: Reading) -> tuple[Submission, Reading]:
    """Take from the question that a yes answers the lines that the mail gives again."""
    word, question = word_of(reading), mail.reply_context.question
    if not isinstance(word, Yes | Confirm) or len(reading.understood + reading.unread) == 1:
        return mail, reading
    if question is None and isinstance(word, Confirm):
        asked = match.game.question(match.view(mail.seat))
        question = AddLines(lines=(match.line(asked),), why="asked") if asked else None
    if not isinstance(question, AddLines) or question.why == "ruling":
        return mail, reading
    items = read_stored(match, mail.seat, question.lines).understood
    left, reading = without_echoes([item.command for item in items], reading)
    echoed = {row for place, item in enumerate(items) if place not in left for row in item.rows}
    lines = tuple(line for row, line in enumerate(question.lines) if row not in echoed)
    context = changed(mail.reply_context, question=changed(question, lines=lines))
    return replace(mail, reply_context=context) if echoed else mail, reading


def _holds_secrets(reading: Reading) -> bool:
    return any(_is_secret(item.command) for item in reading.understood)


def _is_secret(command: Command) -> bool:
    return isinstance(command, Order) and command.secret


def _changes_something(command: Command) -> bool:
    return not isinstance(command, Query | YesOrNo)


def only_answers(reading: Reading) -> bool:
    return not any(_changes_something(item.command) for item in reading.understood)


def whole_text(mail: Submission, reading: Reading) -> Prose:
    """Every line as prose, with those that read as commands marked."""
    rows = {r for i in reading.understood if _changes_something(i.command) for r in i.rows}
    if mail.to_table:
        # An order that was not understood would tell the table as much as one that was.
        botched = (line for line in reading.unread if any(map(_is_secret, line.readings)))
        rows |= {row for line in botched for row in line.rows}
    return tuple(
        ProseLine(row=row, text=line.text, suspect=row in rows)
        for row, line in enumerate(mail.lines)
    )


def _as_reply(match: Match, mail: Submission, thread: Thread, reading: Reading) -> Reading:
    """A reply to a relayed mail is for its author, unless it plainly is something else."""
    items = reading.understood
    harmless = Query | Confirm if thread.confirmable else Query
    if any(_opens_prose(match, item) for item in items) or (
        items
        and all(isinstance(item.command, harmless) for item in items)
        and not (reading.chat or reading.unread)
    ):
        return reading
    # It names nobody, since a receipt can print it and the author may be anonymous.
    reply = Understood(command=Message(to=None), rows=(), typed="", prose=whole_text(mail, reading))
    return Reading(understood=(reply,))


def _opens_prose(match: Match, item: Understood) -> bool:
    """Whether a line starts a story or message with its keyword, as a plain reply would not."""
    if not isinstance(item.command, ProseCommand):
        return False
    keyword = re.findall(r"\w+", fold(match.line(item.command)))[0]
    return not item.rows or keyword in re.findall(r"\w+", fold(item.typed))[:_OPENING_WORDS]


def narrative_rows(mail: Submission, reading: Reading) -> range:
    """The rows of unmarked long prose, if there is any. No line among them is obeyed."""
    loose = sorted((*reading.chat, *(row for line in reading.unread for row in line.rows)))
    if sum(len(mail.lines[row].text) for row in loose) < _LONG_PROSE or not reading.chat:
        return range(0)
    long = [row for row in loose if len(mail.lines[row].text) >= _NARRATIVE_LINE] or loose
    return range(long[0], long[-1] + 1)
