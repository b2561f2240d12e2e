"""Passes a stranger's request to join a match on to its master."""

from datetime import datetime

from sqlmodel import Session

from pbem.games.contract import MASTER
from pbem.mail.addresses import valid_address
from pbem.mail.reading import Letter, Line
from pbem.orders.commands import AskToJoin
from pbem.orders.master import Invite
from pbem.referee import allowances
from pbem.referee.facts.mails import JoinRequest
from pbem.referee.identify.sender import keys_in, tags_in
from pbem.referee.match import Match
from pbem.referee.outgoing import OutgoingMail
from pbem.referee.read.mail_text import read_in, read_stored, situation_of
from pbem.referee.server_settings import ServerSettings
from pbem.referee.stored.reply_context import AddCommands
from pbem.store import matches
from pbem.store.tables import MatchRow

_JOIN_LINES = 20
_LONGEST_NAME = 40


def match_of_stranger(
    session: Session, server: ServerSettings, letter: Letter, now: datetime
) -> Match | None:
    """The match that a key or the subject's tag points to, else the only one running."""
    named = [key.match for key in keys_in(session, letter)] + tags_in(letter)
    names = [name for name in named if session.get(MatchRow, name)][:1]
    names = names or list(matches.names(session, running=True, limit=2))
    return Match.load(session, server, names[0], now) if len(names) == 1 else None


def pass_on_request(match: Match, letter: Letter) -> bool:
    """Ask the master about a stranger who wants to join. False if the mail asks no such thing."""
    lines = (Line(letter.subject), *letter.lines[:_JOIN_LINES])
    situation = situation_of(match, MASTER)
    readings = (read_in(match, locale, lines, situation) for locale in match.edition.locales)
    asked = [item.command for reading in readings for item in reading.understood]
    request = next((each for each in reversed(asked) if isinstance(each, AskToJoin)), None)
    if request is None or not valid_address(letter.sender) or match.stage.over:
        return False
    if allowances.spend(match, MASTER, "join") >= 0:
        typed = request.name or letter.sender_name or letter.sender.partition("@")[0]
        # It becomes part of a line that the master sends back, so it can hold only a name.
        name = " ".join("".join(c if c.isalnum() else " " for c in typed[:_LONGEST_NAME]).split())
        invite = Invite(name=name, address=letter.sender)
        line = match.line(invite)
        alone = [i.command for i in read_stored(match, MASTER, [line]).understood] == [invite]
        match.send(
            OutgoingMail(
                MASTER,
                JoinRequest(name, letter.sender, line if alone else ""),
                question=AddCommands.of(match.edition.name, "ruling", [invite]) if alone else None,
            )
        )
    return True
