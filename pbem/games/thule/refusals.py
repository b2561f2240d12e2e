"""Why Thule cannot obey a command. `templates/es/thule/refusals.html.j2` words each."""

from datetime import date

from pbem.games.contract import Refusal, Seat
from pbem.games.thule.state import Verdict
from pbem.games.thule.terms import Building, Card, Grade, Hex, Resource, Terrain, Wait


class ThuleRefusal(Refusal):
    pass


class MonthHasBegun(ThuleRefusal):
    in_english = "first_month {month:%Y-%m} has already begun, so choose a later month or set none"

    month: date


class TooFewArmies(ThuleRefusal):
    needed: int


class NoLandingPoint(ThuleRefusal):
    in_english = "the island has no landing point for some, so invite fewer or draw a larger one"


class NotInCampaign(ThuleRefusal):
    seat: Seat


class AlreadyInCampaign(ThuleRefusal):
    seat: Seat


class WrongMoment(ThuleRefusal):
    # The wait that the command belongs to, and the current one.
    needs: Wait
    now: Wait


class NoMoreTurns(ThuleRefusal):
    pass


class NoStoryNoTurn(ThuleRefusal):
    seat: Seat


class NotYourself(ThuleRefusal):
    pass


class BadName(ThuleRefusal):
    longest: int


class ArmyIsFixed(ThuleRefusal):
    army: str


class NoSuchHex(ThuleRefusal):
    hex: Hex


class RuinsAreOffLimits(ThuleRefusal):
    hex: Hex


class HexIsOwned(ThuleRefusal):
    hex: Hex
    owner: Seat


class CutOffFromCapital(ThuleRefusal):
    hex: Hex
    capital: Hex


class OnlyTheCapital(ThuleRefusal):
    capital: Hex


class PickIsFinal(ThuleRefusal):
    card: Card | None


class EventTaken(ThuleRefusal):
    card: Card
    by: Seat


class EventUsed(ThuleRefusal):
    card: Card


class EventNeedsTarget(ThuleRefusal):
    card: Card


class EventNeedsSite(ThuleRefusal):
    pass


class AlreadyPaired(ThuleRefusal):
    seat: Seat
    rival: Seat


class BarredByDiplomacy(ThuleRefusal):
    rival: Seat


class WouldRestTwice(ThuleRefusal):
    seat: Seat


class NoBattle(ThuleRefusal):
    seat: Seat


class NotEnoughCrowns(ThuleRefusal):
    held: int


class CrownsAreFinal(ThuleRefusal):
    pass


class GradeMissing(ThuleRefusal):
    pass


class ResultIsLate(ThuleRefusal):
    pass


class ResultIsFinal(ThuleRefusal):
    verdict: Verdict


class NoReportToCount(ThuleRefusal):
    pass


class NoEpithetsYet(ThuleRefusal):
    army: str


class NotAnEpithet(ThuleRefusal):
    name: str
    available: tuple[str, ...]


class NoBattleFought(ThuleRefusal):
    pass


class EpithetGiven(ThuleRefusal):
    character: str
    name: str


class EpithetNeedsLoss(ThuleRefusal):
    name: str
    grade: Grade


class EpithetNeedsPlace(ThuleRefusal):
    name: str


class NotYourHex(ThuleRefusal):
    hex: Hex


class WrongTerrain(ThuleRefusal):
    hex: Hex
    terrain: Terrain
    building: Building


class AlreadyBuilt(ThuleRefusal):
    hex: Hex
    building: Building


class NothingToUpgrade(ThuleRefusal):
    hex: Hex
    building: Building
    needs: Building


class OutOfReach(ThuleRefusal):
    hex: Hex


class HexIsIndependent(ThuleRefusal):
    hex: Hex


class RivalNotBeaten(ThuleRefusal):
    hex: Hex
    owner: Seat


class NoWayIn(ThuleRefusal):
    hex: Hex
    owner: Seat
    # He could still land on that rival's coast.
    by_sea: bool


class LastHex(ThuleRefusal):
    hex: Hex
    owner: Seat


class CapitalStands(ThuleRefusal):
    hex: Hex
    owner: Seat


class NotEnoughPoints(ThuleRefusal):
    price: int
    left: int


class NoGoldThisTurn(ThuleRefusal):
    pass


class NothingOrdered(ThuleRefusal):
    pass


class NoDeadlineToMove(ThuleRefusal):
    pass


class DeadlineHasPassed(ThuleRefusal):
    pass


class FinaleNeedsEnding(ThuleRefusal):
    pass


class NotTheLargest(ThuleRefusal):
    champion: Seat


class StoryNotOwed(ThuleRefusal):
    seat: Seat


class NotAwaited(ThuleRefusal):
    seat: Seat


class NoSuchBattle(ThuleRefusal):
    first: Seat
    second: Seat


class BattleIsOver(ThuleRefusal):
    seat: Seat


class PointsAreSpent(ThuleRefusal):
    pass


class AlreadySo(ThuleRefusal):
    pass


class WrongEpithetCount(ThuleRefusal):
    needed: int


class Overdrawn(ThuleRefusal):
    seat: Seat
    resource: Resource


class Landless(ThuleRefusal):
    seat: Seat


class TwoBattles(ThuleRefusal):
    seat: Seat
