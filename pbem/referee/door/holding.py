"""Mail that proves no seat: it is held for confirmation, or is a request to join."""

from datetime import datetime, timedelta

from sqlmodel import Session

from pbem.games.contract import MASTER, Seat
from pbem.mail.addresses import valid_address
from pbem.mail.reading import Letter, Line
from pbem.orders.commands import AskToJoin
from pbem.orders.master import Invite
from pbem.referee.commands.understanding import read
from pbem.referee.documents.tickets import AddLines, DidYouWrite
from pbem.referee.door.identity import Claim, keys_in, tags_in
from pbem.referee.facts.mails import ConfirmationRequest, JoinRequest
from pbem.referee.house import House
from pbem.referee.master.sitting import is_for_master
from pbem.referee.match import Match
from pbem.referee.outgoing import Outgoing
from pbem.referee.relays import without_keys
from pbem.store import matches
from pbem.store.tables import InboxRow, MatchRow

_DAY = timedelta(days=1)
_SHOWN_LINES = 60
_SHOWN_CHARACTERS = 500
_JOIN_LINES = 20
_LONGEST_NAME = 40


def seat_meant(match: Match, claim: Claim, letter: Letter) -> Seat:
    """A master who plays, and sends a master's command with no key, means his master's seat."""
    if claim.key or letter.sender not in match.chair(MASTER).addresses:
        return claim.seat
    reading = read(match, MASTER, letter.lines)
    return MASTER if any(map(is_for_master, reading.understood)) else claim.seat


def hold(match: Match, claim: Claim, row: InboxRow, letter: Letter) -> None:
    assert row.id is not None
    chair, limit = match.chair(claim.seat), match.house.limits.confirmations_per_day
    chair.held, chair.held_in = row.id, match.stage.turn
    asked = chair.spend("confirmation", match.now, _DAY)
    if asked > limit:
        return
    attached = (line for each in letter.attachments for line in each.lines)
    lines = [line.text for line in (*letter.lines, *attached) if line.text]
    request = ConfirmationRequest(
        sender=letter.sender,
        subject=without_keys(letter.subject)[:_SHOWN_CHARACTERS],
        arrived=row.arrived,
        lines=[without_keys(line)[:_SHOWN_CHARACTERS] for line in lines[:_SHOWN_LINES]],
        files=[each.filename for each in letter.attachments],
        cut_short=len(lines) > _SHOWN_LINES or any(len(s) > _SHOWN_CHARACTERS for s in lines),
        commands=_commands(match, claim.seat, letter) if not claim.choices else (),
        matches=claim.choices,
        last=asked == limit,
    )
    question = DidYouWrite(mail=row.id, ticket=claim.ticket, matches=claim.choices)
    known = letter.sender in chair.addresses
    match.send(
        Outgoing(
            claim.seat,
            request,
            address=letter.sender if known else "",
            parents=(letter.message_id,) if known and letter.message_id else None,
            question=question,
        )
    )


def _commands(match: Match, seat: Seat, letter: Letter) -> list[str]:
    """All that a yes would set off, so that none of it can hide below the quoted lines."""
    attached = (line for each in letter.attachments for line in each.lines)
    reading = read(match, seat, (*letter.lines, *attached))
    return [match.line(item.command)[:_SHOWN_CHARACTERS] for item in reading.understood]


def match_of_stranger(
    session: Session, house: House, letter: Letter, now: datetime
) -> Match | None:
    """The match that a key or the subject's tag points to, else the only one running."""
    named = [key.match for key in keys_in(session, letter)] + tags_in(letter)
    names = [name for name in named if session.get(MatchRow, name)][:1]
    names = names or list(matches.names(session, running=True, limit=2))
    return Match.load(session, house, names[0], now) if len(names) == 1 else None


def pass_on_request(match: Match, letter: Letter) -> bool:
    """Ask the master about a stranger who wants to join. False if the mail asks no such thing."""
    lines = (Line(letter.subject), *letter.lines[:_JOIN_LINES])
    asked = [i.command for i in read(match, MASTER, lines).understood]
    request = next((each for each in reversed(asked) if isinstance(each, AskToJoin)), None)
    if request is None or not valid_address(letter.sender) or match.stage.over:
        return False
    limit = match.house.limits.confirmations_per_day
    if match.chair(MASTER).spend("join", match.now, _DAY) <= limit:
        typed = request.name or letter.sender_name or letter.sender.partition("@")[0]
        # It becomes part of a line that the master sends back, so it can hold only a name.
        name = " ".join("".join(c if c.isalnum() else " " for c in typed[:_LONGEST_NAME]).split())
        invite = Invite(name=name, address=letter.sender)
        line = match.line(invite)
        alone = [i.command for i in read(match, MASTER, [Line(line)]).understood] == [invite]
        match.send(
            Outgoing(
                MASTER,
                JoinRequest(name, letter.sender, line if alone else ""),
                question=AddLines(lines=(line,), why="ruling") if alone else None,
            )
        )
    return True
