"""Reads a sentence that changes one order of its writer's list, and keeps the others."""

import re
from collections.abc import Iterator
from dataclasses import replace

from pbem.games.contract import Order
from pbem.mail.reading import Line
from pbem.orders.commands import Cancel
from pbem.orders.gist import Swap
from pbem.orders.reading import Reading, Understood
from pbem.orders.words import keys, tidy
from pbem.referee.command_kinds import ProseCommand
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, read, read_words
from pbem.referee.submission import Submission

# A longer mail is a whole list, or prose.
_MOST_LINES = 12


def with_swap(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Cancel the order that a sentence points to, and add what it puts in its place."""
    plan = match.plan(mail.seat)
    if not plan or mail.reply_context.thread or len(mail.lines) > _MOST_LINES:
        return reading
    listing = [match.line_for(mail.seat, order) for order in plan]
    for row in _own_rows(mail, reading):
        swap = gist_of(match, mail.seat, mail.lines[row].text).swap_in(listing)
        if swap and (new := _new_orders(match, mail, swap, plan[swap.line])):
            lines = [*mail.lines]
            lines[row] = Line(tidy(lines[row].text).replace(swap.sentence, "", 1))
            rest = read(match, mail.seat, lines, asked=mail.reply_context.expects_a_yes)
            said = Understood(
                command=Cancel(number=swap.line + 1),
                rows=(row,),
                typed=swap.sentence,
                inferred=True,
            )
            given = (replace(said, command=i.command, adds=True) for i in new.understood)
            offered = (replace(line, rows=(row,), adds=True) for line in new.unread)
            return Reading(
                understood=(said, *given, *rest.understood),
                unread=(*offered, *rest.unread),
                chat=(*new.chat, *rest.chat),
            )
    return reading


def _own_rows(mail: Submission, reading: Reading) -> Iterator[int]:
    """The lines that are for the referee alone."""
    prose = {line.row for each in reading.understood for line in each.prose}
    prose |= {line.row for each in reading.unread for line in each.prose}
    prose |= {r for i in reading.understood if isinstance(i.command, ProseCommand) for r in i.rows}
    return (row for row, line in enumerate(mail.lines) if line.text and row not in prose)


def _new_orders(match: Match, mail: Submission, swap: Swap, old: Order) -> Reading | None:
    """The old order with a name or its amount changed, or else the order that he spells out."""
    line, new = match.line_for(mail.seat, old), gist_of(match, mail.seat, swap.new).essence
    if new.isdigit() and len(amounts := re.findall(r"\b\d+\b", line)) == 1:
        edited = re.sub(rf"\b{amounts[0]}\b", new, line)
    else:
        edited = _with_words_changed(line, swap.old, new)
    found = read_words(match, mail.seat, [edited])
    commands = [item.command for item in found.understood]
    alike = [each.kind for each in commands] == [old.kind] and commands != [old]
    if alike and not (found.unread or found.chat):
        return found
    found = read_words(match, mail.seat, [swap.new])
    return found if any(isinstance(i.command, Order) for i in found.understood) else None


def _with_words_changed(line: str, old: str, new: str) -> str:
    words, gone = re.split(r"(\W+)", line), keys(old)
    places = [at for at, word in enumerate(words) if word.isalnum() and keys(word)[0] in gone]
    return "".join([*words[: places[0]], new, *words[places[-1] + 1 :]]) if places else ""
