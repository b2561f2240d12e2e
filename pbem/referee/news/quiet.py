"""The quiet spell that follows when a player has made the server write to the others too often.

His orders count as ever. Their news waits for the spell's end, and then goes in one mail.
"""

from datetime import timedelta

from pbem.games.contract import Seat
from pbem.referee import allowances
from pbem.referee.facts.mails import Meanwhile
from pbem.referee.facts.notices import MasterSeatChanged, NewsPutOff, NotClosingEarly
from pbem.referee.match import Match
from pbem.referee.news import waiting
from pbem.referee.news.urgency import can_wait
from pbem.referee.outgoing import OutgoingMail

_SPELL = timedelta(hours=3)


def begin_if_over_allowance(match: Match, writer: Seat) -> bool:
    """Whether a mail's writer has no notices left. If so, a spell begins unless one has."""
    referee, reader = match.referee, match.referee.reader_of(writer)
    if allowances.has_ruled(match) or not allowances.check(match, reader, "notice"):
        return False
    if referee.quiet_until is None and not match.stage.over:
        referee.keep_quiet(match.now + _SPELL)
        match.tell(NewsPutOff(to=(reader,), until=match.now + _SPELL))
    return True


def can_put_off(match: Match) -> bool:
    """False if the transaction has news that everybody must have now, whoever caused it."""
    pressing = any(isinstance(e, MasterSeatChanged | NotClosingEarly) for e in match.unsaved.news)
    return not (pressing or match.unsaved.stage_change or match.stage.over)


def end(match: Match) -> None:
    """End the spell, and write to everybody for whom urgent news has waited."""
    match.referee.keep_quiet(None)
    for reader in match.referee.readers:
        if not all(can_wait(match, event, reader) for event in waiting.peek(match, reader)):
            match.send(OutgoingMail(reader, Meanwhile(waiting.take(match, reader))))
