"""Finds whether a reply to a relayed mail is for its author, or for the referee.

People answer whichever mail came last, so their orders may come in reply to anybody's text.
"""

from collections.abc import Iterator
from dataclasses import replace

from pbem.games import values
from pbem.games.contract import MASTER, Order, Query
from pbem.orders.commands import Absent, Message, Wait, YesOrNo
from pbem.orders.problems import BesideOrders, Conditional, Guessed, MaybeTalk
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee.command_kinds import ProseCommand, RulingCommand, is_secret
from pbem.referee.facts.receipt import MOST_SHOWN
from pbem.referee.match import Match
from pbem.referee.read.add_or_replace import is_canonical
from pbem.referee.read.appeals import as_typed
from pbem.referee.read.mail_text import gist_of, lead_ins_of, read_mail
from pbem.referee.read.open_questions import stays_pending
from pbem.referee.read.owed_story import lines_without, owed_tale
from pbem.referee.stored.reply_context import Thread
from pbem.referee.submission import Submission


def read_for_its_addressee(match: Match, mail: Submission) -> tuple[Submission, Reading]:
    """Read a mail. One that gives orders leaves its thread, and is read as any other."""
    thread = mail.reply_context.thread
    # `talk_replies` sorts the master's answer to a player into commands and words.
    if thread is None or (mail.seat == MASTER and thread.topic is None):
        return read_mail(match, mail)
    apart = replace(mail, reply_context=values.replace(mail.reply_context, thread=None))
    apart, reading = read_mail(match, apart)
    if thread.topic and thread.topic.kind == "story" and owed_tale(match, apart, reading):
        return apart, reading
    if not _is_for_the_referee(match, mail, thread, reading):
        return read_mail(match, mail)
    sorted_out = _with_words_for_its_author(match, apart, thread, reading)
    return replace(apart, kept_from_author=sorted_out is reading and not thread.topic), sorted_out


def _is_for_the_referee(match: Match, mail: Submission, thread: Thread, reading: Reading) -> bool:
    items = list(_business(thread, reading))
    if not items or any(isinstance(each.command, ProseCommand) for each in reading.understood):
        return False
    # Only the thread can take words to the table, or to and from a writer with no name.
    if reading.chat and (thread.hidden or thread.masked):
        return False
    if mail.to_table and (reading.chat or lines_without(mail, items)):
        return False
    if any(item.prose for item in items) and (thread.confirmable or not thread.topic):
        return False
    if thread.confirmable and any(isinstance(e.command, YesOrNo) for e in reading.understood):
        return False
    if thread.seat == MASTER:
        return True
    rows = {row for item in items for row in item.rows}
    if any(_speaks_to_him(match, mail, thread, mail.lines[row].text, items) for row in rows):
        return False
    if thread.topic:
        return True
    # What he tells a player in private may be a bluff or a bargain, unless it is a bare order line.
    commands = [each for each in reading.understood if isinstance(each.command, Order)]
    orders = (each.command for each in commands if isinstance(each.command, Order))
    undoable = all(stays_pending(match, mail.seat, e) or not is_secret(e) for e in orders)
    return undoable and all(is_canonical(match, mail, each) for each in commands)


def _business(thread: Thread, reading: Reading) -> Iterator[Understood | Unread]:
    """What a reply asks of the referee. In a player's private thread, only what is certain."""
    open_talk = thread.topic is not None or thread.seat == MASTER
    for item in reading.understood:
        asks = isinstance(item.command, Query)
        # "Espera" and "estoy de viaje" are what one says to a rival too.
        said = isinstance(item.command, Wait | Absent) and thread.seat != MASTER
        if not (isinstance(item.command, YesOrNo) or said or (asks and reading.chat)):
            yield item
    for line in reading.unread if open_talk else ():
        guessed = isinstance(line.problem, Guessed | MaybeTalk)
        rules = any(isinstance(each, RulingCommand) for each in line.proposed)
        orders = any(isinstance(each, Order) for each in line.proposed)
        # The master may be asked about an order, and a guess must not keep that from him.
        weak = guessed and bool(reading.chat or (orders and thread.seat == MASTER))
        if (rules or orders) and not (weak or line.prose or isinstance(line.problem, Conditional)):
            yield line


def _speaks_to_him(
    match: Match, mail: Submission, thread: Thread, line: str, items: list[Understood | Unread]
) -> bool:
    """Whether a sentence that holds a command is said to the author: "yo invado y tú esperas"."""
    gist = gist_of(match, mail.seat, line)
    sentences = (s for s in gist.sentences if any(e.typed in s or s in e.typed for e in items))
    deal = not thread.topic and gist.has("AGREEING", "DECLINING")
    you = any(lead_ins_of(match, mail.seat, each).has("YOU") for each in sentences)
    return deal or you or gist.called == thread.seat


def _with_words_for_its_author(
    match: Match, mail: Submission, thread: Thread, reading: Reading
) -> Reading:
    """Send him the small talk beside some orders. In private, offer him any other remark too."""
    sure, doubtful = [], []
    for sentence in reading.chat[:MOST_SHOWN]:
        (line,) = as_typed(mail, [sentence])
        gist, words = gist_of(match, mail.seat, line.text), lead_ins_of(match, mail.seat, line.text)
        if gist.is_courtesy or gist.is_a_cry or gist.is_a_name:
            continue
        secret = gist.has("THING") or (gist.has_names and gist.called != thread.seat)
        if (words.has("SMALL_TALK") or gist.called == thread.seat) and not secret:
            sure.append(sentence)
        elif thread.topic is None or gist.has("MEETING", "WEEKDAY"):
            doubtful.append(sentence)
    if thread.hidden or thread.masked or not (sure or doubtful):
        return reading
    prose = as_typed(mail, [*sure, *doubtful])
    letter, rows, typed = Message(to=thread.seat), (prose[0].row,), prose[0].text
    reading = replace(reading, chat=tuple(e for e in reading.chat if e not in (*sure, *doubtful)))
    if doubtful and (thread.seat != MASTER or match.referee.master_plays):
        asked = Unread(rows=rows, typed=typed, problem=BesideOrders(), proposed=(letter,))
        return replace(reading, unread=(*reading.unread, replace(asked, prose=prose)))
    sent = Understood(command=letter, rows=rows, typed=typed, prose=prose)
    return replace(reading, understood=(*reading.understood, sent))
