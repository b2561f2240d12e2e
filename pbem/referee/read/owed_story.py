"""Takes or offers as his story the short tale of a player from whom the game awaits one."""

from itertools import dropwhile

from pbem.games.contract import Refusal
from pbem.games.moves import CreditStory, play
from pbem.orders.commands import Prose, ProseLine, Story
from pbem.orders.problems import MaybeStory
from pbem.orders.reading import Reading, Understood, Unread
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of
from pbem.referee.read.talk_replies import whole_text
from pbem.referee.submission import Submission

_LEAST_WORDS = 15


def with_owed_story(match: Match, mail: Submission, reading: Reading) -> Reading:
    if reading.understood or mail.seat not in match.referee.players:
        return reading
    if (tale := _handed_over(match, mail, reading)) and _is_owed(match, mail):
        story = Understood(command=Story(), rows=(tale[0].row,), typed=tale[0].text, prose=tale)
        return Reading(understood=(story,))
    if reading.unread or not reading.chat[1:] or len(" ".join(reading.chat).split()) < _LEAST_WORDS:
        return reading
    gist = gist_of(match, mail.seat, " ".join(line.text for line in mail.lines))
    if gist.is_question or gist.called or gist.has("MEETING", "TO_YOU", "MASTER"):
        return reading
    if not _is_owed(match, mail):
        return reading
    line = Unread(
        rows=tuple(range(len(mail.lines))),
        typed=reading.chat[0],
        problem=MaybeStory(),
        proposed=(Story(),),
        prose=whole_text(mail),
    )
    return Reading(unread=(line,))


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
