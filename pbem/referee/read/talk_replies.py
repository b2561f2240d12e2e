"""Reads a reply to a story, a battle report or a message, which is meant for other people."""

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from pbem.games.contract import MASTER, Query, Seat
from pbem.orders.commands import Cancel, Confirm, Message, Prose, ProseLine, Yes
from pbem.orders.gist import Gist
from pbem.orders.problems import (
    MaybeStory,
    OnlySaid,
    OrderInProse,
    StoryInReply,
    UnsureCorrection,
    WorkedOut,
)
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import fold
from pbem.referee.command_kinds import ProseCommand, changes_something, is_master_command, is_secret
from pbem.referee.match import Match
from pbem.referee.stored.reply_context import Thread
from pbem.referee.submission import Submission

_OPENING_WORDS, _OPENING_LINES = 4, 4


def whole_text(mail: Submission, suspects: Collection[int] = ()) -> Prose:
    return tuple(ProseLine(row, line.text, row in suspects) for row, line in enumerate(mail.lines))


def as_reply(
    match: Match, mail: Submission, thread: Thread, reading: Reading, gist_of: Callable[[str], Gist]
) -> Reading:
    """A reply to a relayed mail is for its author, unless it plainly is something else."""
    items = reading.understood
    if any(_opens_prose(match, mail.seat, thread, item) for item in items) or (
        items
        and all(_is_for_the_referee(match, mail, thread, item) for item in items)
        and not (reading.chat or reading.unread)
    ):
        return reading
    rulings = [item for item in items if _concerns_only(match, mail, thread, item)]
    # That he takes or leaves a deal is no secret from the other side.
    spoken = [item for item in items if gist_of(item.typed).has("AGREEING", "DECLINING")]
    spoken = [
        item for item in spoken if is_secret(item.command) and not (thread.hidden or mail.to_table)
    ]
    changes = (i for i in items if changes_something(i.command) and i not in (*rulings, *spoken))
    inside = list(map(_found_inside, changes))
    inside += [line for line in reading.unread if isinstance(line.problem, OrderInProse)]
    # Words about an order that he has pending were meant for the referee.
    doubts = (line for line in reading.unread if line not in inside)
    cancels = any(isinstance(each, Cancel) for line in reading.unread for each in line.proposed)
    inside += [
        replace(line, problem=OrderInProse())
        for line in doubts
        if line.proposed and not line.prose and (cancels or _is_surely_an_order(line))
    ]
    rows = {row for line in inside for row in (*line.rows, *(each.row for each in line.prose))}
    if mail.to_table or any(
        gist_of(line.text).has("MY_ORDERS") for line in mail.lines[:_OPENING_LINES]
    ):
        # An order that was not understood would tell the table as much as one that was.
        botched = (line for line in reading.unread if any(map(is_secret, line.readings)))
        rows |= {row for line in botched for row in line.rows}
    # It names nobody, since a receipt can print it and the author may be anonymous.
    ruled, agreed = _told(match, thread, rulings), _agreement(match, mail, thread, reading)
    obeyed = {item.typed for item in ruled.understood}
    prose = tuple(line for line in whole_text(mail, rows) if line.text not in obeyed)
    reply = Understood(command=Message(to=None), rows=(), typed="", prose=prose)
    stories = [] if inside else _stories(thread, reading)
    return Reading(
        understood=(*ruled.understood, *agreed.understood, reply),
        unread=(
            *inside,
            *ruled.unread,
            *agreed.unread,
            *(_only_said(thread, item) for item in spoken),
            *stories,
        ),
    )


def _is_surely_an_order(line: Unread) -> bool:
    """Whether the doubt is only about its details."""
    detail = isinstance(line.problem, WorkedOut | UnsureCorrection)
    return detail and any(map(is_secret, line.proposed))


def _is_for_the_referee(match: Match, mail: Submission, thread: Thread, item: Understood) -> bool:
    if item.prose:
        return False
    if is_master_command(item):
        return thread.topic is None and match.referee.has_master_powers(mail.seat)
    return isinstance(item.command, Query | Confirm if thread.confirmable else Query)


def _concerns_only(match: Match, mail: Submission, thread: Thread, item: Understood) -> bool:
    """Whether it is a command in the master's private reply, which names no third player."""
    private = not (thread.topic or thread.hidden) and mail.seat == MASTER
    if not (private and is_master_command(item)) or item.prose:
        return False
    others = (seat for seat in match.referee.players if seat != thread.seat)
    return not any(seat in match.line(item.command) for seat in others)


def _told(match: Match, thread: Thread, rulings: Sequence[Understood]) -> Reading:
    """Of the commands that he tells a player, those about that player are obeyed at once."""
    sure = [r for r in rulings if not r.inferred and thread.seat in match.line(r.command)]
    said = (_only_said(thread, item) for item in rulings if item not in sure)
    return Reading(understood=tuple(sure), unread=tuple(said))


def _agreement(match: Match, mail: Submission, thread: Thread, reading: Reading) -> Reading:
    """What a reply to his rival's battle report says of its result, among other words."""
    view = match.view(mail.seat)
    asked = match.game.question(view)
    words = [each for each in reading.understood if isinstance(each.command, Confirm | Yes)]
    if not (asked and words and thread.confirmable and match.game.opponent(view) == thread.seat):
        return Reading()
    word = words[0]
    if isinstance(word.command, Confirm):
        return Reading(understood=(replace(word, command=asked, prose=()),))
    return Reading(unread=(_only_said(thread, replace(word, command=asked)),))


def _only_said(thread: Thread, item: Understood) -> Unread:
    problem, proposed = OnlySaid(seat=thread.seat), (item.command,)
    return Unread(
        rows=item.rows, typed=item.typed, problem=problem, proposed=proposed, reason=item.reason
    )


def _stories(thread: Thread, reading: Reading) -> list[Unread]:
    """People answer the last story that they got in order to send their own."""
    if thread.topic is None or thread.topic.kind != "story":
        return []
    told = (line for line in reading.unread if isinstance(line.problem, MaybeStory))
    return [replace(line, problem=StoryInReply()) for line in told]


def _found_inside(item: Understood) -> Unread:
    """A command in a plain reply. What follows a result there is for one reader, and no report."""
    return Unread(
        rows=item.rows,
        typed=item.typed,
        problem=OrderInProse(),
        proposed=(item.command,),
        prose=item.prose if isinstance(item.command, ProseCommand) else (),
    )


def _opens_prose(match: Match, seat: Seat, thread: Thread, item: Understood) -> bool:
    """Whether a line starts a story or message with its keyword, as a plain reply would not."""
    if not isinstance(item.command, ProseCommand):
        return False
    # Under a text that everybody read, nobody asks its author to tell everybody something.
    if thread.topic and getattr(item.command, "to", None) is None:
        return True
    # "Anonymous message" has its keyword second.
    plain = Message(to=None) if isinstance(item.command, Message) else item.command
    keyword = re.findall(r"\w+", fold(match.line_for(seat, plain)))[0]
    return not item.rows or keyword in re.findall(r"\w+", fold(item.typed))[:_OPENING_WORDS]
