"""Why the referee, as opposed to a game, turns a command down."""

from datetime import datetime
from typing import Literal

from pbem.games.contract import Refusal, Seat


class MatchIsOver(Refusal):
    pass


class OrderIsLate(Refusal):
    turn: int


class NewerOrdersStand(Refusal):
    pass


class InsideProse(Refusal):
    pass


class NoSuchNumber(Refusal):
    number: int
    count: int


class NoLongerPlanned(Refusal):
    line: str


class NothingToCancel(Refusal):
    pass


class NothingWasAsked(Refusal):
    pass


class QuestionExpired(Refusal):
    pass


class NothingToTell(Refusal):
    pass


class NobodyThere(Refusal):
    pass


class TooManyRelays(Refusal):
    limit: int


class AlreadySeated(Refusal):
    pass


class BadAddress(Refusal):
    address: str


class AddressInUse(Refusal):
    address: str


class DateIsPast(Refusal):
    when: datetime


class NoSuchReport(Refusal):
    turns: tuple[int, ...]


class OnlyForPlayers(Refusal):
    pass


class OnlyForTheMaster(Refusal):
    # The writer is the master, but answered a mail meant for him as a player.
    wrong_seat: bool


class KeyNeeded(Refusal):
    pass


class StaleCommand(Refusal):
    turn: int


class ConfirmFirst(Refusal):
    pass


class AlreadyBegun(Refusal):
    pass


class NoDeadlineNow(Refusal):
    pass


class NotWhilePaused(Refusal):
    pass


class NotPaused(Refusal):
    pass


class NotWhileReviewing(Refusal):
    pass


class NothingUnderReview(Refusal):
    pass


class GameHasNoReview(Refusal):
    pass


class NotForAMasterWhoPlays(Refusal):
    pass


class NoSuchDie(Refusal):
    count: int


class NotOnTheDie(Refusal):
    sides: int


class NothingToUndo(Refusal):
    pass


class TooLateToUndo(Refusal):
    pass


class NoTurnToTakeBack(Refusal):
    pass


class NothingToAdmit(Refusal):
    seat: Seat


class SendApart(Refusal):
    # The line that must be the last of its mail.
    after: str


class NotAnOrder(Refusal):
    pass


class NoSuchSetting(Refusal):
    names: tuple[str, ...]


class SettingIsFixed(Refusal):
    name: str


class BadSetting(Refusal):
    name: str
    current: object
    # The bound that it is beyond, if any.
    least: int | None = None
    most: int | None = None
    # It would do by itself, but not beside the other settings.
    clashes: bool = False


class NameUnfit(Refusal):
    name: str
    why: Literal["form", "taken"]


class AddressNeeded(Refusal):
    name: str


class NotSeated(Refusal):
    seat: Seat


class RefusedFor(Refusal):
    """A player's own refusal, for a master who may see that player's view."""

    seat: Seat
    view: object
    why: object
