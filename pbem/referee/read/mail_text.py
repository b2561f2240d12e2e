"""Reads a seat's mail in its setting: its attachments, and what it replies to."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from pbem.games.contract import MASTER, Command, Seat
from pbem.mail.reading import Line
from pbem.orders.commands import AddPhotos, SetLanguage, Story
from pbem.orders.edits import Phrasing
from pbem.orders.gist import Gist
from pbem.orders.problems import MaybeReportPhotos, MaybeStory
from pbem.orders.reader.headings import LeadInWords
from pbem.orders.reading import Reading, Situation, Understood, Unread
from pbem.orders.translation import read_with_lines_of
from pbem.orders.words import tidy
from pbem.referee import later_photos
from pbem.referee.command_kinds import ProseCommand, carries_prose, changes_something, is_secret
from pbem.referee.match import Match
from pbem.referee.read.talk_replies import as_reply, whole_text
from pbem.referee.submission import Submission

_LONGEST_GIST = 600
# A longer mail is a whole list, or prose.
_MOST_LINES = 12
_OPENING = 12
_SENTENCE = re.compile(r"[^.!?;]+[.!?;]*")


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
    """Read in the seat's language, or in the one that these lines choose if that reads more."""
    situation, own = situation_of(match, seat, subject, asked=asked), match.referee.locale_of(seat)
    reading = read_in(match, own, lines, situation)
    for item in reading.understood:
        match item.command:
            case SetLanguage(locale=locale) if locale != own and locale in match.edition.locales:
                other = read_in(match, locale, lines, situation)
                return max(reading, other, key=lambda each: (len(each.understood), -len(each.chat)))
    return reading


def read_in(match: Match, locale: str, lines: Sequence[Line], situation: Situation) -> Reading:
    """The lines in which orders are stored are understood in any language."""
    stored, own = match.edition.language, match.edition.in_locale(locale).language
    return read_with_lines_of(stored, own, lines, situation, match.server.limits.order_lines)


def read_words(match: Match, seat: Seat, lines: Sequence[str]) -> Reading:
    """Read a seat's own words, from anywhere but the text of his mail."""
    return read(match, seat, [Line(line) for line in lines])


def read_stored(match: Match, seat: Seat, lines: Sequence[str]) -> Reading:
    """Read lines that `Match.line` wrote."""
    stored = [Line(line) for line in lines]
    return read_in(match, match.edition.locale, stored, situation_of(match, seat))


def read_mail(match: Match, mail: Submission) -> tuple[Submission, Reading]:
    """The mail, with any attached orders moved into its text, and what it means."""
    thread, asked = mail.reply_context.thread, mail.reply_context.expects_a_yes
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
        return mail, as_reply(match, mail, thread, reading, partial(gist_of, match, mail.seat))
    if mail.attachments and mail.seat != MASTER and not (reading.understood or reading.unread):
        return mail, _as_report_photos(match, mail) or _as_possible_story(mail)
    if mail.attachments and mail.seat != MASTER and _only_gives_orders(reading):
        return mail, replace(reading, unread=(_files_apart(match, mail),))
    return mail, reading


def _as_report_photos(match: Match, mail: Submission) -> Reading | None:
    """Pictures with no command join a recent battle report, at once or after a yes."""
    report = later_photos.likely_report(match, mail)
    if report is None:
        return None
    rows, caption = tuple(range(len(mail.lines))), whole_text(mail)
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
        prose=whole_text(mail),
    )
    return Reading(unread=(line,))


def _only_gives_orders(reading: Reading) -> bool:
    """Whether a mail has no text for its files to go with, and nothing else that needs a yes."""
    items = reading.understood
    return not reading.unread and all(
        changes_something(item.command) and not carries_prose(item) for item in items
    )


def _files_apart(match: Match, mail: Submission) -> Unread:
    """Files beside orders may be a story, or photos of his battle. None of the text goes along."""
    names = ", ".join(each.filename for each in mail.attachments)
    if later_photos.likely_report(match, mail):
        return Unread(rows=(), typed=names, problem=MaybeReportPhotos(), proposed=(AddPhotos(),))
    return Unread(rows=(), typed=names, problem=MaybeStory(), proposed=(Story(),))


def _holds_secrets(reading: Reading) -> bool:
    commands = [item.command for item in reading.understood]
    commands += [command for line in reading.unread for command in line.proposed]
    return any(map(is_secret, commands))


def only_answers(reading: Reading) -> bool:
    if any(item.prose for item in reading.understood) or any(line.prose for line in reading.unread):
        return False
    return not any(changes_something(item.command) for item in reading.understood)


def gist_of(match: Match, seat: Seat, text: str) -> Gist:
    return wording_of(match, seat, text)


def wording_of(match: Match, seat: Seat, text: str) -> Phrasing:
    language = match.edition_for(seat).language
    return Phrasing(language.lex(tidy(text[:_LONGEST_GIST]), situation_of(match, seat)))


def lead_ins_of(match: Match, seat: Seat, text: str) -> LeadInWords:
    return match.edition_for(seat).language.lead_ins(text[:_LONGEST_GIST])


def sentence_around(match: Match, mail: Submission, words: str) -> Phrasing:
    """The sentence of a mail that holds some words, or else just those."""
    rows = (tidy(line.text) for line in mail.lines)
    sentences = (each.strip() for row in rows if words in row for each in _SENTENCE.findall(row))
    return wording_of(match, mail.seat, next((e for e in sentences if words in e), words))


def line_of(match: Match, seat: Seat, command: Command) -> Phrasing:
    return wording_of(match, seat, match.line_for(seat, command))


def read_without(match: Match, mail: Submission, cut: Sequence[tuple[int, str]]) -> Reading:
    """Read a mail again, less some words of some of its rows."""
    lines = [*mail.lines]
    for row, words in cut:
        lines[row] = Line(tidy(lines[row].text).replace(words, "", 1))
    return read(match, mail.seat, lines, asked=mail.reply_context.expects_a_yes)


def place_of(mail: Submission, item: Understood | Unread) -> list[tuple[int, int]]:
    """Where a command starts in its mail, as a key by which to sort."""
    rows = (row for row in item.rows[:1] if row < len(mail.lines))
    return [(row, tidy(mail.lines[row].text).find(item.typed[:_OPENING])) for row in rows]


def rows_of(mail: Submission, words: str) -> tuple[int, ...]:
    """The line of a mail that holds some words, or else all of its lines."""
    rows = tuple(range(len(mail.lines)))
    return next(((row,) for row in rows if words in tidy(mail.lines[row].text)), rows)


def own_rows(match: Match, mail: Submission, reading: Reading) -> list[int]:
    """The lines of a player's short mail that are for the referee alone."""
    if mail.seat not in match.referee.players or mail.reply_context.thread:
        return []
    prose = {line.row for each in reading.understood for line in each.prose}
    prose |= {line.row for each in reading.unread for line in each.prose}
    prose |= {r for i in reading.understood if isinstance(i.command, ProseCommand) for r in i.rows}
    rows = [row for row, line in enumerate(mail.lines) if line.text and row not in prose]
    return rows if len(mail.lines) <= _MOST_LINES else []
