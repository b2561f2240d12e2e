"""Why Thule cannot obey a command. `templates/layouts/thule/refusals.html.j2` words each."""

from datetime import date, datetime

from pbem.games.contract import Refusal, Seat
from pbem.games.thule.state import Battle, BattleVerdict
from pbem.games.thule.terms import Awaiting, Building, Card, Grade, Hex, Resource, Terrain


class ThuleRefusal(Refusal):
    pass


class MonthHasBegun(ThuleRefusal, tag="MonthHasBegun"):
    in_english = "first_month {month:%Y-%m} has already begun, so choose a later month or set none"

    month: date


class TooFewArmies(ThuleRefusal, tag="TooFewArmies"):
    needed: int


class NoLandingPoint(ThuleRefusal, tag="NoLandingPoint"):
    in_english = "the island has no landing point for some, so invite fewer or draw a larger one"


class NotInCampaign(ThuleRefusal, tag="NotInCampaign"):
    seat: Seat


class AlreadyInCampaign(ThuleRefusal, tag="AlreadyInCampaign"):
    seat: Seat


class WrongMoment(ThuleRefusal, tag="WrongMoment"):
    # The step that the command belongs to, and the current one.
    needs: Awaiting
    now: Awaiting


class NoMoreTurns(ThuleRefusal, tag="NoMoreTurns"):
    pass


class NoStoryNoTurn(ThuleRefusal, tag="NoStoryNoTurn"):
    seat: Seat


class NotYourself(ThuleRefusal, tag="NotYourself"):
    pass


class BadName(ThuleRefusal, tag="BadName"):
    longest: int


class ArmyIsFixed(ThuleRefusal, tag="ArmyIsFixed"):
    army: str


class NoSuchHex(ThuleRefusal, tag="NoSuchHex"):
    hex: Hex


class RuinsAreOffLimits(ThuleRefusal, tag="RuinsAreOffLimits"):
    hex: Hex


class HexIsOwned(ThuleRefusal, tag="HexIsOwned"):
    hex: Hex
    owner: Seat


class CutOffFromCapital(ThuleRefusal, tag="CutOffFromCapital"):
    hex: Hex
    capital: Hex


class OnlyTheCapital(ThuleRefusal, tag="OnlyTheCapital"):
    capital: Hex


class PickIsFinal(ThuleRefusal, tag="PickIsFinal"):
    card: Card | None


class EventTaken(ThuleRefusal, tag="EventTaken"):
    card: Card
    by: Seat


class EventUsed(ThuleRefusal, tag="EventUsed"):
    card: Card


class EventNeedsTarget(ThuleRefusal, tag="EventNeedsTarget"):
    card: Card


class EventNeedsSite(ThuleRefusal, tag="EventNeedsSite"):
    pass


class AlreadyPaired(ThuleRefusal, tag="AlreadyPaired"):
    seat: Seat
    rival: Seat


class BarredByDiplomacy(ThuleRefusal, tag="BarredByDiplomacy"):
    rival: Seat


class WouldRestTwice(ThuleRefusal, tag="WouldRestTwice"):
    seat: Seat


class NoBattle(ThuleRefusal, tag="NoBattle"):
    seat: Seat


class NotEnoughCrowns(ThuleRefusal, tag="NotEnoughCrowns"):
    held: int


class CrownsAreFinal(ThuleRefusal, tag="CrownsAreFinal"):
    pass


class GradeMissing(ThuleRefusal, tag="GradeMissing"):
    pass


class ResultIsLate(ThuleRefusal, tag="ResultIsLate"):
    pass


class ResultIsFinal(ThuleRefusal, tag="ResultIsFinal"):
    verdict: BattleVerdict


class WhichBattle(ThuleRefusal, tag="WhichBattle"):
    battles: tuple[Battle, ...]


class NotHisBattle(ThuleRefusal, tag="NotHisBattle"):
    seat: Seat
    rival: Seat | None
    turn: int | None


class ClosedUnplayed(ThuleRefusal, tag="ClosedUnplayed"):
    rival: Seat
    turn: int


class NoSuchResult(ThuleRefusal, tag="NoSuchResult"):
    # It is his own that he wanted to withdraw, and not his rival's to dispute.
    own: bool


class AlreadyDisputed(ThuleRefusal, tag="AlreadyDisputed"):
    pass


class NothingToAnnul(ThuleRefusal, tag="NothingToAnnul"):
    seat: Seat


class OnlyTheMasterPostpones(ThuleRefusal, tag="OnlyTheMasterPostpones"):
    pass


class NoTurnToPostponeTo(ThuleRefusal, tag="NoTurnToPostponeTo"):
    opening: bool


class BattleHasResult(ThuleRefusal, tag="BattleHasResult"):
    battle: Battle


class PostponedTooFar(ThuleRefusal, tag="PostponedTooFar"):
    last: date


class StillInTime(ThuleRefusal, tag="StillInTime"):
    until: datetime


class NoReportToCount(ThuleRefusal, tag="NoReportToCount"):
    pass


class NoEpithetsYet(ThuleRefusal, tag="NoEpithetsYet"):
    army: str


class NotAnEpithet(ThuleRefusal, tag="NotAnEpithet"):
    name: str
    available: tuple[str, ...]


class NoBattleFought(ThuleRefusal, tag="NoBattleFought"):
    pass


class EpithetGiven(ThuleRefusal, tag="EpithetGiven"):
    character: str
    name: str


class EpithetNeedsLoss(ThuleRefusal, tag="EpithetNeedsLoss"):
    name: str
    grade: Grade


class EpithetNeedsPlace(ThuleRefusal, tag="EpithetNeedsPlace"):
    name: str


class NoSuchCharacter(ThuleRefusal, tag="NoSuchCharacter"):
    character: str
    known: tuple[str, ...]


class EquipmentIsFixed(ThuleRefusal, tag="EquipmentIsFixed"):
    character: str
    equipment: str


class NotYourHex(ThuleRefusal, tag="NotYourHex"):
    hex: Hex


class WrongTerrain(ThuleRefusal, tag="WrongTerrain"):
    hex: Hex
    terrain: Terrain
    building: Building


class AlreadyBuilt(ThuleRefusal, tag="AlreadyBuilt"):
    hex: Hex
    building: Building


class NothingToUpgrade(ThuleRefusal, tag="NothingToUpgrade"):
    hex: Hex
    building: Building
    needs: Building


class OutOfReach(ThuleRefusal, tag="OutOfReach"):
    hex: Hex


class HexIsIndependent(ThuleRefusal, tag="HexIsIndependent"):
    hex: Hex


class RivalNotBeaten(ThuleRefusal, tag="RivalNotBeaten"):
    hex: Hex
    owner: Seat


class NoWayIn(ThuleRefusal, tag="NoWayIn"):
    hex: Hex
    owner: Seat
    # He could still land on that rival's coast.
    by_sea: bool


class LastHex(ThuleRefusal, tag="LastHex"):
    hex: Hex
    owner: Seat


class CapitalStands(ThuleRefusal, tag="CapitalStands"):
    hex: Hex
    owner: Seat


class NotEnoughPoints(ThuleRefusal, tag="NotEnoughPoints"):
    price: int
    left: int


class NoGoldThisTurn(ThuleRefusal, tag="NoGoldThisTurn"):
    pass


class NothingOrdered(ThuleRefusal, tag="NothingOrdered"):
    pass


class NoDeadlineToMove(ThuleRefusal, tag="NoDeadlineToMove"):
    pass


class DeadlineHasPassed(ThuleRefusal, tag="DeadlineHasPassed"):
    pass


class FinaleNeedsEnding(ThuleRefusal, tag="FinaleNeedsEnding"):
    pass


class NotTheLargest(ThuleRefusal, tag="NotTheLargest"):
    champion: Seat


class StoryNotOwed(ThuleRefusal, tag="StoryNotOwed"):
    seat: Seat


class NotAwaited(ThuleRefusal, tag="NotAwaited"):
    seat: Seat


class NoSuchBattle(ThuleRefusal, tag="NoSuchBattle"):
    first: Seat
    second: Seat


class BattleIsOver(ThuleRefusal, tag="BattleIsOver"):
    seat: Seat


class PointsAreSpent(ThuleRefusal, tag="PointsAreSpent"):
    pass


class AlreadySo(ThuleRefusal, tag="AlreadySo"):
    pass


class WrongEpithetCount(ThuleRefusal, tag="WrongEpithetCount"):
    needed: int


class IslandIsDrawn(ThuleRefusal, tag="IslandIsDrawn"):
    pass


class IslandTooLarge(ThuleRefusal, tag="IslandTooLarge"):
    most: int


class IslandTooSmall(ThuleRefusal, tag="IslandTooSmall"):
    hexes: int
    needed: int


class TooFewLandings(ThuleRefusal, tag="TooFewLandings"):
    landings: int
    needed: int


class PlaceNameTaken(ThuleRefusal, tag="PlaceNameTaken"):
    place: str


class WrongScenarioCount(ThuleRefusal, tag="WrongScenarioCount"):
    most: int


class NoSuchScenario(ThuleRefusal, tag="NoSuchScenario"):
    text: str
    scenarios: tuple[str, ...]


class Overdrawn(ThuleRefusal, tag="Overdrawn"):
    seat: Seat
    resource: Resource


class Landless(ThuleRefusal, tag="Landless"):
    seat: Seat


class TwoBattles(ThuleRefusal, tag="TwoBattles"):
    seat: Seat
