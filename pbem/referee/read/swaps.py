"""Reads a sentence that changes one order of its writer's list, and keeps the others."""

import re
from dataclasses import replace

from pbem.games.contract import Order
from pbem.orders.gist import Swap
from pbem.orders.problems import MaybeTalk
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, line_of, own_rows, read_without, read_words
from pbem.referee.submission import Submission


def with_swap(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Put what a sentence gives in the place of the order that it points to."""
    plan = match.plan(mail.seat)
    rows = own_rows(match, mail, reading) if plan else []
    gists = {row: gist_of(match, mail.seat, mail.lines[row].text) for row in rows}
    for row in (each for each in rows if gists[each].has("CHANGING", "INSTEAD_OF")):
        listing = [line_of(match, mail.seat, each) for each in plan]
        swap = gists[row].swap_in(listing)
        if swap and (new := _new_orders(match, mail, swap, plan[swap.line])):
            rest = read_without(match, mail, [(row, swap.sentence)])
            given = [
                replace(item, rows=(row,), typed=swap.sentence, inferred=True, adds=True)
                for item in new.understood
            ]
            first = next(n for n, item in enumerate(given) if isinstance(item.command, Order))
            given[first] = replace(given[first], changes=plan[swap.line])
            offered = (replace(line, rows=(row,), adds=True) for line in new.unread)
            return Reading(
                understood=(*given, *rest.understood),
                unread=(*offered, *rest.unread),
                chat=(*new.chat, *rest.chat),
            )
    return reading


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
    match found:
        case Reading(understood=(), unread=(Unread(problem=MaybeTalk(), proposed=(order,)),)):
            # What takes the place of an order is no remark.
            found = Reading(understood=(Understood(command=order, rows=(), typed=swap.new),))
    return found if any(isinstance(i.command, Order) for i in found.understood) else None


def _with_words_changed(line: str, old: str, new: str) -> str:
    words, gone = re.split(r"(\W+)", line), keys(old)
    places = [at for at, word in enumerate(words) if word.isalnum() and keys(word)[0] in gone]
    return "".join([*words[: places[0]], new, *words[places[-1] + 1 :]]) if places else ""
