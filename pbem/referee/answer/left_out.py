"""Tells a mail's writer what of it was neither obeyed nor passed on."""

from dataclasses import replace
from itertools import groupby

from pbem.games.contract import Order
from pbem.referee.command_kinds import carries_prose
from pbem.referee.facts.receipt import MOST_SHOWN, Result
from pbem.referee.facts.remarks import (
    FilesNotOpened,
    FilesReadAsText,
    ReplyNotPassedOn,
    SignatureLeftOut,
    TextInQuote,
)
from pbem.referee.match import Match
from pbem.referee.read.appeals import as_typed
from pbem.referee.read.mail_text import wording_of
from pbem.referee.submission import Submission

# Shorter rows may be a client's own, such as the words that stand for a picture.
_LEAST_WORDS = 4
_LONGEST_KEPT = 2000
# More chat than this may be a tale or a letter, whatever it speaks of.
_LONGEST_SMALL_TALK = 120


def left_out(mail: Submission, result: Result) -> Result:
    remarks: list[object] = [FilesNotOpened(mail.unopened)] if mail.unopened else []
    if mail.read_as_text:
        remarks.append(FilesReadAsText(mail.read_as_text))
    if mail.kept_from_author and not all(each.is_query for each in result.outcomes):
        remarks.append(ReplyNotPassedOn())
    if letter := mail.letter:
        items = (*(o.understood for o in result.accepted), *(o.item for o in result.offers))
        signature = next(filter(None, letter.signature), "")
        if (signature or letter.logos) and any(carries_prose(i) and i.prose for i in items):
            remarks.append(SignatureLeftOut(signature, letter.logos))
        asked = [line.typed for line in result.unread]
        asked += [each.text for line in result.unread for each in line.prose]
        rows = (row for row in letter.inserted if len(row.split()) >= _LEAST_WORDS)
        if row := next((r for r in rows if not any(t and t in r for t in asked)), None):
            remarks.append(TextInQuote(row))
    return Result(remarks=tuple(remarks))


def without_small_talk(match: Match, mail: Submission, result: Result) -> Result:
    """Leave unquoted the chat beside a command, unless it may be about the game."""
    if not (result.outcomes or result.unread) or sum(map(len, result.chat)) > _LONGEST_SMALL_TALK:
        return result
    if any(isinstance(e.command, Order) and e.command.takes_prose for e in result.outcomes):
        # A remark beside a battle's result may be meant for the others.
        return result

    def matters(sentence: str) -> bool:
        answered = any(sentence in each.question for each in result.answers)
        return answered or wording_of(match, mail.seat, sentence).is_about_the_game

    return replace(result, chat=tuple(filter(matters, result.chat)))


def left_over(mail: Submission, result: Result) -> tuple[str, ...]:
    """The lines of a mail that came to nothing, and the chat in those that gave a command."""
    if result.doubts and not (result.outcomes or result.offers):
        lines = [line.text for line in mail.lines]
    else:
        rows = groupby(as_typed(mail, result.chat[:MOST_SHOWN]), lambda each: each.row)
        used = {r for each in result.outcomes if not each.is_query for r in each.understood.rows}
        used |= {row for line in result.unread for row in line.rows}
        whole = {row: line.text for row, line in enumerate(mail.lines)}
        lines = [
            " ".join(each.text for each in sentences) if row in used else whole.get(row, "")
            for row, sentences in rows
        ]
    return tuple(lines) if sum(map(len, lines)) <= _LONGEST_KEPT else ()
