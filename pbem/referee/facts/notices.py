"""What the referee itself tells players and masters, beside the game's events."""

from collections.abc import Sequence
from datetime import date, datetime
from typing import Any, ClassVar, Literal

from pbem.games.contract import Event, MasterChoice, Seat
from pbem.games.dice import Label
from pbem.orders.master import AdmitOrders, Resume
from pbem.referee.stored.looks import Look


class Notice(Event):
    # It is true only for minutes, so whoever is not told now is never told.
    fleeting: ClassVar[bool] = False


def split_notices(events: Sequence[Event]) -> tuple[list[Event], list[Notice]]:
    """Return the game's events, and the referee's notices."""
    notices: list[Notice] = []
    for notice in (event for event in events if isinstance(event, Notice)):
        match notices[-1:], notice:
            case [OrderedFor() as last], OrderedFor() if last.goes_on_in(notice):
                notices[-1] = last.joined(notice)
            case _:
                notices.append(notice)
    return [event for event in events if not isinstance(event, Notice)], notices


class DeadlineNear(Notice, tag="DeadlineNear"):
    pass


class StillWaiting(Notice, tag="StillWaiting"):
    on: tuple[Seat, ...]


class StillPaused(Notice, tag="StillPaused"):
    def master_choice(self) -> MasterChoice:
        return MasterChoice(Resume())


class ClosingEarly(Notice, tag="ClosingEarly"):
    fleeting = True

    at: datetime


class NotClosingEarly(Notice, tag="NotClosingEarly"):
    fleeting = True


class DeadlineMoved(Notice, tag="DeadlineMoved"):
    before: datetime | None
    after: datetime


class OutageGrace(Notice, tag="OutageGrace"):
    until: datetime


class ProofAwaited(Notice, tag="ProofAwaited"):
    """The stage stays open for these seats to confirm mail that a restore left unproven."""

    seats: tuple[Seat, ...]


class MatchPaused(Notice, tag="MatchPaused"):
    until: datetime | None


class MatchResumed(Notice, tag="MatchResumed"):
    pass


class ClosedByMaster(Notice, tag="ClosedByMaster"):
    pass


class EndedByMaster(Notice, tag="EndedByMaster"):
    pass


class SettingChanged(Notice, tag="SettingChanged"):
    name: str
    before: Any
    after: Any


class ReviewSwitched(Notice, tag="ReviewSwitched"):
    on: bool


class DiceWereChanged(Notice, tag="DiceWereChanged"):
    count: int


class DieChanged(Notice, tag="DieChanged"):
    label: Label
    before: int
    after: int


class OrdersRevealed(Notice, tag="OrdersRevealed"):
    by: Seat


class LooksListed(Notice, tag="LooksListed"):
    """The gazette's list of the looks at secrets since the last report."""

    looks: tuple[Look, ...]


class NewsPutOff(Notice, tag="NewsPutOff"):
    """Tells a seat that is over its allowance that the others will hear of its doings later."""

    until: datetime


class OrdersCameLate(Notice, tag="OrdersCameLate"):
    """Tells a master who is reviewing the turn of late orders, which he can still admit."""

    seat: Seat

    def master_choice(self) -> MasterChoice:
        return MasterChoice(AdmitOrders(seat=self.seat))


class MasterSeatChanged(Notice, tag="MasterSeatChanged"):
    """The master began or ceased to play. All are told, since it decides if he sees secrets."""

    plays: bool


class OrdersTouched(Notice, tag="OrdersTouched"):
    """What everybody learns when the master gives, cancels or admits a player's orders."""

    seat: Seat


class OrderedFor(Notice, tag="OrderedFor"):
    seat: Seat
    given: tuple[str, ...] = ()
    cancelled: tuple[str, ...] = ()
    # Each line with its refusal.
    refused: tuple[tuple[str, Any], ...] = ()

    def goes_on_in(self, later: "OrderedFor") -> bool:
        """Whether both can be told as one, which tells what was cancelled first."""
        return later.seat == self.seat and not (self.given and later.cancelled)

    def joined(self, later: "OrderedFor") -> "OrderedFor":
        return OrderedFor(
            to=self.to,
            seat=self.seat,
            given=self.given + later.given,
            cancelled=self.cancelled + later.cancelled,
            refused=self.refused + later.refused,
        )


class Undone(Notice, tag="Undone"):
    pass


class UndoneLine(Notice, tag="UndoneLine"):
    """Names the command that was undone, to those who were shown its line."""

    line: str


class DeputyRuled(Notice, tag="DeputyRuled"):
    seat: Seat
    # Empty if it holds a secret that the master may not see.
    line: str


class ByDeputy(Notice, tag="ByDeputy"):
    """Tells the players that the deputy gave a command which their news credits to the master."""

    seat: Seat


class TurnTakenBack(Notice, tag="TurnTakenBack"):
    turn: int
    reopened: bool


class CorrectionPublished(Notice, tag="CorrectionPublished"):
    pass


class OrdersSetAside(Notice, tag="OrdersSetAside"):
    lines: tuple[str, ...]


class Because(Notice, tag="Because"):
    reason: str
    # The command that it explains, unless that holds a secret.
    line: str = ""


class PlayerInvited(Notice, tag="PlayerInvited"):
    seat: Seat


class BotAdded(Notice, tag="BotAdded"):
    seat: Seat
    # The seat was a person's.
    takes_over: bool = False


class PlayerSubstituted(Notice, tag="PlayerSubstituted"):
    seat: Seat


class PlayerLeft(Notice, tag="PlayerLeft"):
    seat: Seat
    expelled: bool


class PlayerAbsent(Notice, tag="PlayerAbsent"):
    seat: Seat
    until: date | None
    deadline: datetime | None


class DeputyNamed(Notice, tag="DeputyNamed"):
    before: Seat | None
    after: Seat | None


class AddressBouncing(Notice, tag="AddressBouncing"):
    seat: Seat
    address: str


class MailUndelivered(Notice, tag="MailUndelivered"):
    """A player's invitation or report did not arrive."""

    seat: Seat
    address: str
    what: Literal["invitation", "report"]
    # Otherwise it is still being tried.
    given_up: bool


class ClosedUnreached(Notice, tag="ClosedUnreached"):
    """A stage closed without these players, who never got the mail that asked them to play."""

    seats: tuple[Seat, ...]
