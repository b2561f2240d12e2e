"""Decides whether an event needs its reader now, or can wait for his next mail."""

from pbem.games.contract import EVERYONE, MASTER, Event, Seat
from pbem.referee.facts import notices
from pbem.referee.match import Match


def can_wait(match: Match, event: Event, reader: Seat) -> bool:
    if match.stage.over or match.seat(reader).mail_mode == "all":
        return False
    if event.to is not EVERYONE and MASTER in event.to and match.referee.has_master_powers(reader):
        return False
    if isinstance(event, notices.Notice):
        return _notice_can_wait(match, event, reader)
    # A game speaks to the master by naming him. The rest is for his digest.
    return reader == MASTER or match.game.news.can_wait(event, reader)


def _notice_can_wait(match: Match, notice: notices.Notice, reader: Seat) -> bool:
    match notice:
        case notices.ClosingEarly() | notices.NotClosingEarly():
            # A complete list may count as ready, though its owner has not said so.
            presumed = reader in match.stage.playing and not match.seat(reader).ready
            return reader not in match.silent and not (presumed and match.plan(reader))
        case notices.DeadlineMoved():
            in_calendar = match.deadline_of(reader) in (None, match.seat(reader).calendar)
            return in_calendar and not (match.stage.sealed or reader in match.stage.awaited)
        case notices.ClosedByMaster():
            # With a review to come, nothing else says that the stage takes no more orders.
            return match.referee.review is None
        case notices.OrdersTouched():
            return notice.seat != reader
        case notices.PlayerLeft():
            # In a sealed stage, the others' orders may have counted on him.
            return not (match.stage.sealed or reader == MASTER)
        case notices.DeputyNamed():
            return reader not in (notice.before, notice.after)
    return isinstance(
        notice,
        notices.Because
        | notices.BotAdded
        | notices.ByDeputy
        | notices.LooksListed
        | notices.PlayerInvited
        | notices.PlayerSubstituted
        | notices.ReviewSwitched,
    )
