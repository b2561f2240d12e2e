"""Carries out the club's commands in a seat's mail, whose receipt says what came of them."""

from collections.abc import Sequence
from dataclasses import replace

from pbem.games.contract import MASTER
from pbem.orders.club import ListMatches, OpenMatch
from pbem.orders.reading import Understood
from pbem.referee import allowances
from pbem.referee.club import requests
from pbem.referee.club.desk import Desk
from pbem.referee.club.listing import matches_of
from pbem.referee.facts.club import CannotOpen, RematchProposed, RequestStatus
from pbem.referee.facts.receipt import Result, accepted, combined, refused
from pbem.referee.match import Match
from pbem.referee.opening import twin_of
from pbem.referee.seatless_mail import Addressee
from pbem.referee.stored.match_request import ClubQuestion, MatchRequest
from pbem.referee.submission import Submission
from pbem.store import outbox


def apply_club_commands(match: Match, mail: Submission, items: Sequence[Understood]) -> Result:
    distinct = {item.command: item for item in items}.values()
    return combined(_apply(match, mail, item) for item in distinct)


def _apply(match: Match, mail: Submission, item: Understood) -> Result:
    # The receipt goes to this address, so a list of its matches shows nothing to anybody else.
    address = mail.sender or match.seat(mail.seat).addresses[0]
    desk = Desk(match.session, match.server, match.now)
    if isinstance(item.command, ListMatches):
        return accepted(item, matches_of(desk, address, match.referee.locale_of(mail.seat), match))
    desk.lock()
    proven = _proves(match, mail, address)
    desk = replace(desk, payer=allowances.club_payer(address, proven=proven))
    outcome: RequestStatus | CannotOpen
    if not allowances.club_may_write(desk.session, desk.server, desk.payer, desk.now):
        outcome = CannotOpen(why="busy")
    elif isinstance(item.command, OpenMatch):
        called = "" if mail.seat == MASTER else mail.seat
        writer = Addressee(address, match.referee.locale_of(mail.seat))
        request = requests.request_for(desk, item.command, writer, called)
        outcome = requests.advance(desk, request.model_copy(update={"proven": proven}))
    elif not match.stage.over:
        outcome = CannotOpen(why="running")
    elif match.referee.ruler_of(mail.seat) == MASTER:
        request = requests.rematch_of(desk, match)
        proven = _proves(match, mail, request.master)
        outcome = requests.advance(desk, request.model_copy(update={"proven": proven}))
    else:
        outcome = _propose_rematch(desk, requests.rematch_of(desk, match), mail)
    return refused(item, outcome) if isinstance(outcome, CannotOpen) else accepted(item, outcome)


def _propose_rematch(
    desk: Desk, request: MatchRequest, mail: Submission
) -> RequestStatus | CannotOpen:
    if twin_of(desk.session, request.name):
        return CannotOpen(why="name_taken", value=request.name)
    question = ClubQuestion(asks="confirm", request=request)
    if not desk.was_asked_today(question):
        desk.send(requests.writer_of(request), RematchProposed(request, mail.seat), question)
    return RequestStatus(request.name, "with_master")


def _proves(match: Match, mail: Submission, address: str) -> bool:
    """Whether a mail is from an address, and not only from a seat, which may add anybody's."""
    if mail.by_host or match.seat(mail.seat).addresses == (address,):
        return True
    if not mail.keyed:
        return mail.sender == address
    answered = outbox.latest_with_key(match.session, [mail.key or ""])
    return answered is not None and answered.recipient == address
