"""Why the referee, as opposed to a game, turns a command down."""

from datetime import datetime
from typing import Literal

from pbem.games.contract import Refusal, Seat


class MatchIsOver(Refusal, tag="MatchIsOver"):
    pass


class OrderIsLate(Refusal, tag="OrderIsLate"):
    turn: int


class NewerOrdersStand(Refusal, tag="NewerOrdersStand"):
    pass


class TextAlreadySent(Refusal, tag="TextAlreadySent"):
    """The answer came after the held text had gone out without its suspect lines."""


class NoSuchItem(Refusal, tag="NoSuchItem"):
    """A yes names a number that the question does not have."""

    number: int
    count: int


class NoSuchNumber(Refusal, tag="NoSuchNumber"):
    number: int
    count: int


class NoLongerPlanned(Refusal, tag="NoLongerPlanned"):
    line: str


class NothingToCancel(Refusal, tag="NothingToCancel"):
    pass


class NothingWasAsked(Refusal, tag="NothingWasAsked"):
    pass


class QuestionExpired(Refusal, tag="QuestionExpired"):
    pass


class NothingToTell(Refusal, tag="NothingToTell"):
    pass


class NobodyThere(Refusal, tag="NobodyThere"):
    pass


class NoReportToJoin(Refusal, tag="NoReportToJoin"):
    pass


class TooManyChronicles(Refusal, tag="TooManyChronicles"):
    limit: int


class ChronicleTooLarge(Refusal, tag="ChronicleTooLarge"):
    pass


class TooManyRelays(Refusal, tag="TooManyRelays"):
    limit: int


class AlreadySeated(Refusal, tag="AlreadySeated"):
    pass


class BadAddress(Refusal, tag="BadAddress"):
    address: str


class AddressInUse(Refusal, tag="AddressInUse"):
    address: str


class DateIsPast(Refusal, tag="DateIsPast"):
    when: datetime


class NoSuchReport(Refusal, tag="NoSuchReport"):
    turns: tuple[int, ...]


class OnlyForPlayers(Refusal, tag="OnlyForPlayers"):
    pass


class OnlyForTheMaster(Refusal, tag="OnlyForTheMaster"):
    # The writer is the master, but answered a mail meant for him as a player.
    pass


class KeyNeeded(Refusal, tag="KeyNeeded"):
    pass


class StaleCommand(Refusal, tag="StaleCommand"):
    turn: int


class ConfirmFirst(Refusal, tag="ConfirmFirst"):
    pass


class AlreadyBegun(Refusal, tag="AlreadyBegun"):
    pass


class NoDeadlineNow(Refusal, tag="NoDeadlineNow"):
    pass


class NotWhilePaused(Refusal, tag="NotWhilePaused"):
    pass


class NotPaused(Refusal, tag="NotPaused"):
    pass


class NotWhileReviewing(Refusal, tag="NotWhileReviewing"):
    pass


class NothingUnderReview(Refusal, tag="NothingUnderReview"):
    pass


class GameHasNoReview(Refusal, tag="GameHasNoReview"):
    pass


class NotForAMasterWhoPlays(Refusal, tag="NotForAMasterWhoPlays"):
    pass


class NoSuchDie(Refusal, tag="NoSuchDie"):
    count: int


class NotOnTheDie(Refusal, tag="NotOnTheDie"):
    sides: int


class NothingToUndo(Refusal, tag="NothingToUndo"):
    pass


class TooLateToUndo(Refusal, tag="TooLateToUndo"):
    pass


class NoTurnToTakeBack(Refusal, tag="NoTurnToTakeBack"):
    pass


class NothingToAdmit(Refusal, tag="NothingToAdmit"):
    seat: Seat


class SendApart(Refusal, tag="SendApart"):
    # The line that must be the last of its mail.
    after: str


class NotAnOrder(Refusal, tag="NotAnOrder"):
    pass


class NoSuchSetting(Refusal, tag="NoSuchSetting"):
    names: tuple[str, ...]


class SettingIsFixed(Refusal, tag="SettingIsFixed"):
    name: str


class BadSetting(Refusal, tag="BadSetting"):
    name: str
    current: object
    # The bound that it is beyond, if any.
    least: int | None = None
    most: int | None = None
    # It would do by itself, but not beside the other settings.
    clashes: bool = False


class NameUnfit(Refusal, tag="NameUnfit"):
    name: str
    why: Literal["form", "taken"]


class AddressNeeded(Refusal, tag="AddressNeeded"):
    name: str


class NotSeated(Refusal, tag="NotSeated"):
    seat: Seat


class RefusedFor(Refusal, tag="RefusedFor"):
    """A player's own refusal, for a master who may see that player's view."""

    seat: Seat
    view: object
    why: object


class OverAllowance(Refusal, tag="OverAllowance"):
    """The command would make the server send more mail than its writer may cause."""

    what: str
    until: datetime


class NotReadyYet(Refusal, tag="NotReadyYet"):
    """He says that he is ready in a mail of which a line failed."""


class NewerMailStands(Refusal, tag="NewerMailStands"):
    pass


class ProofStillAwaited(Refusal, tag="ProofStillAwaited"):
    seats: tuple[Seat, ...]


class NoSuchLanguage(Refusal, tag="NoSuchLanguage"):
    pass


class SeatIsBot(Refusal, tag="SeatIsBot"):
    seat: Seat


class GameHasNoBots(Refusal, tag="GameHasNoBots"):
    pass


class TooManyBots(Refusal, tag="TooManyBots"):
    limit: int
