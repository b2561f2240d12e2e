"""Finds the words of a mail that are for a person, and for which one."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

from pbem.games.contract import MASTER, Seat
from pbem.orders.commands import Message, Prose, ProseLine
from pbem.orders.problems import (
    Appeal,
    Conditional,
    Guessed,
    Irreversible,
    MaybeStory,
    MaybeTalk,
    NotUnderstood,
)
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import keys, tidy
from pbem.referee.facts.receipt import MOST_SHOWN
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, lead_ins_of
from pbem.referee.read.talk_replies import whole_text
from pbem.referee.submission import Submission

# What the reader makes of somebody who tells what he did, or what should have happened.
_ARGUING = NotUnderstood | Guessed | Conditional | MaybeTalk | MaybeStory


def with_appeal(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Propose as a message to the master a complaint, and the words that argue it."""
    if is_the_master(match, mail.seat) or mail.reply_context.thread:
        return reading
    reading = _with_letter(match, mail, _without_pleas(match, mail, reading))
    loose = [line for line in reading.unread if isinstance(line.problem, _ARGUING)]
    said = [*reading.chat, *(line.typed for line in loose if not line.prose)]
    told = [each.text for line in loose for each in line.prose]
    if not any(_appeals(match, mail.seat, s) for s in (*said, *told)[:MOST_SHOWN]):
        return reading
    others = [line for line in reading.unread if line not in loose]
    alone = not (reading.understood or others)
    prose = whole_text(mail) if alone else as_typed(mail, [*said, *filter(None, told)])
    appeal = Unread(
        rows=tuple(line.row for line in prose),
        typed=next(filter(None, (*said, *told))),
        problem=Appeal(),
        proposed=(Message(to=MASTER),),
        prose=prose,
    )
    return replace(reading, unread=(*others, appeal), chat=())


def _without_pleas(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Take for chat an order that was only inferred from a plea: "que lo mire el máster"."""

    def pleads(item: Understood | Unread) -> bool:
        if item.prose or (isinstance(item, Understood) and not item.inferred):
            return False
        gist = gist_of(match, mail.seat, item.typed)
        return gist.has("APPEAL") and gist.has("MASTER")

    items: list[Understood | Unread] = [*reading.understood, *reading.unread]
    pleas = list(filter(pleads, items[:MOST_SHOWN]))
    return Reading(
        understood=tuple(item for item in reading.understood if item not in pleas),
        unread=tuple(line for line in reading.unread if line not in pleas),
        chat=(*reading.chat, *(each.typed for each in pleas)),
    )


def _with_letter(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Send the master a paragraph that is headed for him, and holds nothing for the referee."""
    lost = [e for e in reading.unread if isinstance(e.problem, NotUnderstood) and not e.readings]
    lost += [
        e
        for e in reading.unread[:MOST_SHOWN]
        if not e.prose and (e.problem == Irreversible() or _asks_a_favour(match, mail, e.rows))
    ]
    items: list[Understood | Unread] = [*reading.understood, *reading.unread]
    items = [each for each in items if each not in lost]
    used = {row for each in items for row in (*each.rows, *(line.row for line in each.prose))}
    for start, line in enumerate(mail.lines[:MOST_SHOWN]):
        heading, first = _heading_for_the_master(match, mail.seat, line.text)
        if start in used or not heading:
            continue
        below = (ProseLine(row, each.text) for row, each in enumerate(mail.lines) if row > start)
        paragraph = takewhile(lambda each: each.text and each.row not in used, below)
        prose = (ProseLine(start, first.strip()), *paragraph)
        whole = tidy(" ".join([line.text, *(each.text for each in prose[1:])]))
        chat = tuple(each for each in reading.chat if each not in whole)
        unread = tuple(e for e in reading.unread if e not in lost or e.typed not in whole)
        # No answer from the rulebook gives him a pause.
        pleads = _asks_a_favour(match, mail, [each.row for each in prose])
        answered = (chat, unread) == (reading.chat, reading.unread) and not pleads
        if answered or not any(each.text for each in prose):
            continue
        letter, rows = Message(to=MASTER), (start,)
        if match.referee.master_plays:
            # He may have meant it for the referee, and it may hold a secret.
            asked = Unread(
                rows=rows, typed=heading, problem=Appeal(), proposed=(letter,), prose=prose
            )
            return replace(reading, unread=(*unread, asked), chat=chat)
        sent = Understood(command=letter, rows=rows, typed=heading, prose=prose)
        return replace(reading, understood=(*reading.understood, sent), unread=unread, chat=chat)
    return reading


def _asks_a_favour(match: Match, mail: Submission, rows: Sequence[int]) -> bool:
    words = " ".join(line.text for row, line in enumerate(mail.lines) if row in rows)
    return lead_ins_of(match, mail.seat, words).has("FAVOUR")


def _heading_for_the_master(match: Match, seat: Seat, line: str) -> tuple[str, str]:
    """The words that head a line for him, if any do, and what he is to read of it."""
    heading, colon, rest = line.partition(":")
    if colon and gist_of(match, seat, heading).readers == [MASTER]:
        return heading, rest
    # Some call the referee so, and "Máster, ¿…?" has had its answer if there was one.
    name, comma, rest = line.partition(",")
    calls = comma and len(keys(name)) == 1 and gist_of(match, seat, name).has("MASTER")
    asks = calls and ("?" in rest or lead_ins_of(match, seat, rest).has("FAVOUR"))
    return (name, line) if asks else ("", "")


def _appeals(match: Match, seat: Seat, sentence: str) -> bool:
    """Whether it complains, or opens with the name that the master's address gives him."""
    gist = gist_of(match, seat, sentence)
    name = keys(match.seat(MASTER).addresses[0].partition("@")[0])[:1]
    calls_him = keys(sentence)[:1] == name and not gist.named
    return calls_him or (gist.has("APPEAL") and gist.called is None)


def is_the_master(match: Match, seat: Seat) -> bool:
    return seat in (MASTER, match.referee.masters_seat)


def as_typed(mail: Submission, sentences: Sequence[str]) -> Prose:
    """Some sentences of a mail in their written order, each with the marks around it."""
    found = []
    for sentence in sentences:
        marked = re.compile(rf"[¿¡]*{re.escape(sentence)}[?!.]*")
        places = ((row, marked.search(line.text)) for row, line in enumerate(mail.lines))
        row, hit = next(((row, hit) for row, hit in places if hit), (len(mail.lines) - 1, None))
        found.append((row, hit.start() if hit else 0, hit[0] if hit else sentence))
    return tuple(ProseLine(row, text) for row, _, text in sorted(found))


def likely_reader(match: Match, mail: Submission, words: Prose) -> Seat:
    """Whom some words are for: a player to whom they speak, or else the master."""
    gist = gist_of(match, mail.seat, " ".join(line.text for line in words))
    named, meets = gist.named - {mail.seat}, gist.has("MEETING")
    if gist.called in named:
        return str(gist.called)
    if len(named) == 1 and meets:
        return named.pop()
    rival = match.game.opponent(match.view(mail.seat))
    return rival if rival and meets and not named else MASTER
