"""Offers as his story the short tale of a player from whom the game awaits one.

It is never sent unasked, since an excuse or a secret reads much like a tale.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import dropwhile

from pbem.games.contract import Refusal
from pbem.games.moves import CreditStory, play
from pbem.orders.commands import Prose, ProseLine, Story
from pbem.orders.problems import Guessed, MaybeStory
from pbem.orders.reading import Reading, Understood, Unread
from pbem.orders.words import tidy
from pbem.referee.facts.receipt import MOST_SHOWN
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of, lead_ins_of, wording_of
from pbem.referee.read.talk_replies import whole_text
from pbem.referee.submission import Submission

_LEAST_WORDS = 15
_LEAST_VERBS = 2


def with_owed_story(match: Match, mail: Submission, reading: Reading) -> Reading:
    if mail.seat not in match.referee.players or mail.reply_context.thread:
        return reading
    as_it_was, reading = reading, _without_narrated_guesses(match, mail, reading)
    tale = () if reading.understood else _handed_over(match, mail, reading)
    if tale and _is_owed(match, mail):
        reading = Reading()
    elif not (tale := owed_tale(match, mail, reading)):
        return as_it_was
    words = tidy(" ".join(line.text for line in tale))
    rest = replace(reading, chat=tuple(each for each in reading.chat if each not in words))
    rows = tuple(line.row for line in tale)
    line = Unread(
        rows=rows, typed=tale[0].text, problem=MaybeStory(), proposed=(Story(),), prose=tale
    )
    return replace(rest, unread=(*rest.unread, line))


def _without_narrated_guesses(match: Match, mail: Submission, reading: Reading) -> Reading:
    """Among words in the past tense, a guess that names nothing may be part of the tale."""
    if gist_of(match, mail.seat, ". ".join(reading.chat)).verbs_in_the_past < _LEAST_VERBS:
        return reading
    guesses = (e for e in reading.unread[:MOST_SHOWN] if e.problem == Guessed() and not e.prose)
    told = [each for each in guesses if not wording_of(match, mail.seat, each.typed).mentions]
    unread = tuple(each for each in reading.unread if each not in told)
    return replace(reading, unread=unread, chat=(*reading.chat, *(each.typed for each in told)))


def owed_tale(match: Match, mail: Submission, reading: Reading) -> Prose:
    """The lines of a mail that hold no command, if they may be the story that he owes."""
    items: list[Understood | Unread] = [*reading.understood, *reading.unread]
    if mail.seat not in match.referee.players or any(each.prose for each in items):
        return ()
    tale = lines_without(mail, items)
    told = tidy(" ".join(line.text for line in tale))
    chat = [each for each in reading.chat if each in told]
    if not chat[1:] or len(" ".join(chat).split()) < _LEAST_WORDS:
        return ()
    gist, words = gist_of(match, mail.seat, told), lead_ins_of(match, mail.seat, told)
    speaks = gist.called or gist.has("MEETING", "TO_YOU", "MASTER", "LAUGH")
    speaks = speaks or words.has("SMALL_TALK")
    if speaks or gist.is_question or (items and gist.verbs_in_the_past < _LEAST_VERBS):
        return ()
    return tale if _is_owed(match, mail) else ()


def lines_without(mail: Submission, items: Sequence[Understood | Unread]) -> Prose:
    """A mail's text, from its first line to its last that is no part of some commands."""
    used = {row for each in items for row in each.rows}
    lines = [line for line in whole_text(mail) if line.row not in used]
    written = [place for place, line in enumerate(lines) if line.text]
    return tuple(lines[written[0] : written[-1] + 1]) if written else ()


def _is_owed(match: Match, mail: Submission) -> bool:
    step = play(match.game, match.state, CreditStory(seat=mail.seat), match.context(match.dice()))
    return not isinstance(step, Refusal) and step.state != match.state


def _handed_over(match: Match, mail: Submission, reading: Reading) -> Prose:
    """What follows "Ahí va:", if none of it may be an order or is said to anybody."""
    if any(not isinstance(each, Story) for line in reading.unread for each in line.readings):
        return ()
    first, *below = whole_text(mail) or (ProseLine(0, ""),)
    heading, colon, rest = first.text.partition(":")
    tale = tuple(dropwhile(lambda line: not line.text, (ProseLine(0, rest.strip()), *below)))
    words = " ".join(line.text for line in tale)
    if not (colon and gist_of(match, mail.seat, heading.split(".")[-1]).says_only("HERE_IT_IS")):
        return ()
    gist = gist_of(match, mail.seat, words)
    speaks = gist.is_question or gist.has("MEETING", "TO_YOU", "MASTER")
    return () if speaks or len(words.split()) < _LEAST_WORDS else tale
