"""Takes a request for a match as far as it can go: proof, the host's approval, the opening."""

import re
from itertools import count

from pbem.games.contract import MASTER
from pbem.games.values import replace
from pbem.orders.club import Guest, OpenMatch
from pbem.orders.language import shared_language
from pbem.orders.master import AddBot
from pbem.referee import allowances
from pbem.referee.club.desk import Desk
from pbem.referee.facts.club import (
    CannotOpen,
    RequestFaulty,
    RequestForHost,
    RequestStatus,
    RequestToConfirm,
)
from pbem.referee.match import Match
from pbem.referee.opening import NewMatch, NotOpened, check_new_match, open_match, twin_of
from pbem.referee.seatless_mail import Addressee
from pbem.referee.stored.match_request import ClubQuestion, MatchRequest
from pbem.reports.edition import shipped_games
from pbem.resources import locales_of
from pbem.store.tables import MatchRow

# The faults that another line from its writer cannot mend.
_NOT_HIS_TO_MEND = ("closed", "matches", "busy", "running")
_LONGEST_STEM = 34
_MOST_SHOWN = 60


def request_for(desk: Desk, command: OpenMatch, writer: Addressee, called: str) -> MatchRequest:
    """A request with its gaps filled: the match's name, and its writer's own if he plays."""
    master = writer.address
    own = Guest(name=called or master.partition("@")[0], address=master)
    players = (g if g.address else replace(own, name=g.name or own.name) for g in command.players)
    shown = (replace(guest, name=guest.name[:_MOST_SHOWN]) for guest in dict.fromkeys(players))
    names = (f"{command.game}-{number}" for number in count(1))
    name = command.name or next(each for each in names if not twin_of(desk.session, each))
    return MatchRequest(
        master=master,
        locale=writer.locale,
        game=command.game,
        name=name[:_MOST_SHOWN] if command.game or command.name else "",
        players=tuple(shown),
    )


def rematch_of(desk: Desk, match: Match) -> MatchRequest:
    """The same table again, under the next name that no other master has taken."""
    master = match.seat(MASTER).addresses[0]
    own = [row.name for row in allowances.matches_run_by(desk.session, [master])]
    numbered = re.fullmatch(r"(.+)-(\d{1,4})", match.name)
    stem, last = (numbered[1], int(numbered[2])) if numbered else (match.name, 1)
    names = (f"{stem[:_LONGEST_STEM]}-{number}" for number in count(last + 1))
    plays = match.referee.masters_seat
    return MatchRequest(
        master=master,
        locale=match.referee.locale_of(MASTER),
        game=match.edition.name,
        name=next(name for name in names if twin_of(desk.session, name) in (None, *own)),
        players=tuple(
            Guest(name=seat, address=master if seat == plays else match.seat(seat).addresses[0])
            for seat in match.referee.people
        ),
        rematch_of=match.name,
    )


def advance(desk: Desk, request: MatchRequest) -> RequestStatus | CannotOpen:
    """Open the match, or ask whoever must agree next. A fault is only returned."""
    approved = request.approved or desk.needs_no_approval(request.master)
    if not (approved or desk.server.operator):
        return CannotOpen(why="closed")
    # Nothing is said to a stranger before the host agrees, not even what is wrong.
    if not approved and desk.is_stranger(request.master):
        return _ask_host(desk, request)
    if fault := fault_in(desk, request):
        return fault
    if not request.proven:
        question = ClubQuestion(asks="confirm", request=request)
        desk.send(writer_of(request), to_confirm(request), question)
        return RequestStatus(request.name, "to_confirm")
    if not approved:
        return _ask_host(desk, request)
    open_match(desk.session, desk.server, _new_match(desk, request), desk.now)
    return RequestStatus(request.name, "opened")


def tell_writer(
    desk: Desk, to: Addressee, request: MatchRequest, outcome: RequestStatus | CannotOpen
) -> None:
    """Tell a request's writer how it stands, unless another mail has or he is to hear nothing."""
    if desk.is_stranger(request.master) and not request.approved:
        return
    if isinstance(outcome, CannotOpen):
        lines = [] if outcome.why in _NOT_HIS_TO_MEND else _lines_of(request)
        # The host's approval stands for the corrected request.
        question = ClubQuestion(asks="confirm", request=request) if request.approved else None
        desk.send(to, RequestFaulty(outcome, lines), question)
    elif outcome.state not in ("opened", "to_confirm"):
        desk.send(to, outcome)


def writer_of(request: MatchRequest) -> Addressee:
    return Addressee(request.master, request.locale)


def to_confirm(request: MatchRequest) -> RequestToConfirm:
    return RequestToConfirm(request, _lines_of(request))


def fault_in(desk: Desk, request: MatchRequest) -> CannotOpen | None:
    session, server, limits = desk.session, desk.server, desk.server.limits
    if request.game not in shipped_games():
        return CannotOpen(why="game", games=tuple(shipped_games()))
    running = [row for row in allowances.matches_run_by(session, [request.master]) if not row.over]
    if len(running) >= limits.matches_per_master:
        return CannotOpen(why="matches", value=str(limits.matches_per_master))
    new = _new_match(desk, request)
    if allowances.check_invitations(session, server, request.master, desk.now, new.invitations):
        return CannotOpen(why="invitations", value=str(limits.invitations_per_day))
    try:
        check_new_match(session, server, new, desk.now)
    except NotOpened as error:
        return error.refusal
    return None


def _ask_host(desk: Desk, request: MatchRequest) -> RequestStatus:
    question = ClubQuestion(asks="approve", request=request)
    if not desk.was_asked_today(question):
        mail = RequestForHost(request, stranger=desk.is_stranger(request.master))
        desk.send(Addressee(desk.server.operator, request.locale), mail, question)
    return RequestStatus(request.name, "with_host")


def _new_match(desk: Desk, request: MatchRequest) -> NewMatch:
    settings: dict[str, object] = {}
    if request.locale in locales_of(request.game):
        settings["language"] = request.locale
    last = None
    if request.rematch_of:
        row = desk.session.get_one(MatchRow, request.rematch_of)
        last = Match(desk.session, desk.server, row, desk.now)
        review = last.referee.review_on and not last.referee.master_plays
        settings = {
            "timezone": last.referee.zone,
            "language": last.referee.locale,
            "review": review,
        }
    return NewMatch(
        game=request.game,
        name=request.name,
        master=request.master,
        players=request.seats,
        bots=last.referee.bots if last else request.bots,
        settings=settings,
        earlier_rules=last.rules if last else None,
        # The master's own welcome counts, so that he cannot open and end matches without end.
        invitations=len(request.players) + 1,
    )


def _lines_of(request: MatchRequest) -> list[str]:
    """A request as it can be sent back. Each player has a line, which no wrapping then splits."""
    line = shared_language(request.locale).line
    return [
        line(OpenMatch(game=request.game, name=request.name)),
        *(f"{guest.name} <{guest.address}>" for guest in request.players),
        *(line(AddBot(name=name)) for name in request.bots),
    ]
