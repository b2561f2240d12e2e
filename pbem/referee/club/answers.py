"""Acts on a yes or a no to a mail that belongs to no match."""

from pbem.games.values import replace
from pbem.referee.club import requests
from pbem.referee.club.desk import Desk
from pbem.referee.facts.club import (
    CannotOpen,
    HostAnswered,
    NothingToSettle,
    RequestForHost,
    RequestStatus,
)
from pbem.referee.seatless_mail import Addressee
from pbem.referee.stored.match_request import ClubQuestion


def settle(desk: Desk, question: ClubQuestion, to: Addressee, *, agrees: bool) -> None:
    desk.close(question)
    request = question.request
    if question.asks == "approve":
        _settle_approval(desk, question, to, agrees=agrees)
    elif agrees:
        request = replace(request, proven=True)
        requests.tell_writer(desk, to, request, requests.advance(desk, request))
    else:
        desk.send(to, RequestStatus(request.name, "dropped"))


def ask_again(desk: Desk, question: ClubQuestion | None, to: Addressee) -> None:
    """Answer a reply that settles nothing."""
    if question is None:
        desk.send(to, NothingToSettle())
    elif question.asks == "approve":
        stranger = desk.is_stranger(question.request.master)
        desk.send(to, RequestForHost(question.request, stranger, again=True), question)
    elif fault := requests.fault_in(desk, question.request):
        requests.tell_writer(desk, to, question.request, fault)
    else:
        desk.send(to, requests.to_confirm(question.request), question)


def _settle_approval(desk: Desk, question: ClubQuestion, host: Addressee, *, agrees: bool) -> None:
    request = replace(question.request, approved=agrees)
    outcome = requests.advance(desk, request) if agrees else RequestStatus(request.name, "declined")
    requests.tell_writer(desk, requests.writer_of(request), request, outcome)
    desk.send(
        host, HostAnswered(request, "faulty" if isinstance(outcome, CannotOpen) else outcome.state)
    )
