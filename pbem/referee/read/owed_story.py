"""Offers as his story the short tale of a player from whom the game awaits one."""

from pbem.games.contract import Refusal
from pbem.games.moves import CreditStory, play
from pbem.orders.commands import Story
from pbem.orders.problems import MaybeStory
from pbem.orders.reading import Reading, Unread
from pbem.referee.match import Match
from pbem.referee.read.mail_text import gist_of
from pbem.referee.read.talk_replies import whole_text
from pbem.referee.submission import Submission

_LEAST_WORDS = 15


def with_owed_story(match: Match, mail: Submission, reading: Reading) -> Reading:
    if reading.understood or reading.unread or not reading.chat[1:]:
        return reading
    if mail.seat not in match.referee.players or len(" ".join(reading.chat).split()) < _LEAST_WORDS:
        return reading
    gist = gist_of(match, mail.seat, " ".join(line.text for line in mail.lines))
    if gist.is_question or gist.called or gist.has("MEETING", "TO_YOU", "MASTER"):
        return reading
    step = play(match.game, match.state, CreditStory(seat=mail.seat), match.context(match.dice()))
    if isinstance(step, Refusal) or step.state == match.state:
        return reading
    line = Unread(
        rows=tuple(range(len(mail.lines))),
        typed=reading.chat[0],
        problem=MaybeStory(),
        proposed=(Story(),),
        prose=whole_text(mail),
    )
    return Reading(unread=(line,))
