"""What can happen in Thule. The macro of the same name in `templates/es/thule/` words each."""

from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from pbem.games.contract import EVERYONE, MASTER, Audience, Event, Seat
from pbem.games.thule.island import Tile
from pbem.games.thule.orders import Choice, Purchase
from pbem.games.thule.refusals import ThuleRefusal
from pbem.games.thule.rules import Epithet
from pbem.games.thule.state import Battle, Entry, Honour, Strike
from pbem.games.thule.terms import Ending, Hex, Resource, Wait
from pbem.games.values import BY_KIND, Value


class News(Event):
    to: Audience = EVERYONE


class Question(News):
    """A decision that is the master's."""

    to: Audience = (MASTER,)


class Standing(Value):
    seat: Seat
    hexes: int
    cities: int
    castles: int
    crowns: int
    points: int
    # The dice that broke his tie.
    dice: tuple[int, ...] = ()


class Counted(StrEnum):
    """What a story counted as."""

    ARMY = "army"
    TURN = "turn"
    # That turn already had one.
    EXTRA = "extra"
    # The master may still admit it.
    LATE = "late"
    SUMMARY = "summary"
    # The campaign started without him, and the master may still let him in.
    LEFT_OUT = "left_out"
    NOTHING = "nothing"


class StoryCounted(News, tag="StoryCounted"):
    seat: Seat
    counted: Counted
    turn: int = 0


class StoryOwed(News, tag="StoryOwed"):
    # 0 for the army's.
    turn: int
    due: datetime


class LateStory(Question, tag="LateStory"):
    seat: Seat
    turn: int
    until: datetime


class StoryConfirmedLate(News, tag="StoryConfirmedLate"):
    """It arrived in time, but was only known to be his story once the events had closed."""

    seat: Seat
    turn: int


class NobodyTold(Question, tag="NobodyTold"):
    """No story came in time, so the turn has no players."""

    turn: int


class StoryAdmitted(News, tag="StoryAdmitted"):
    seat: Seat
    turn: int


class StoryNotAdmitted(News, tag="StoryNotAdmitted"):
    seat: Seat
    turn: int
    # The master never answered.
    silent: bool


class ArmiesMissing(Question, tag="ArmiesMissing"):
    seats: tuple[Seat, ...]
    until: datetime
    # There are enough others to start without them.
    can_start: bool


class LeftOut(News, tag="LeftOut"):
    seats: tuple[Seat, ...]


class LeftOutWrote(Question, tag="LeftOutWrote"):
    seat: Seat


class EpithetsWanted(Question, tag="EpithetsWanted"):
    seat: Seat
    army: str


class IslandRedrawn(News, tag="IslandRedrawn"):
    hexes: int


class Landed(News, tag="Landed"):
    seat: Seat
    capital: Hex


class Departed(News, tag="Departed"):
    seat: Seat
    hexes: tuple[Hex, ...]


class CapitalsDrawn(News, tag="CapitalsDrawn"):
    capitals: tuple[tuple[Seat, Hex], ...]


class TerritoryOpened(News, tag="TerritoryOpened"):
    # How many hexes each gets besides his capital.
    hexes: tuple[tuple[Seat, int], ...]


class TerritoryOwed(News, tag="TerritoryOwed"):
    until: datetime


class EmpiresFounded(News, tag="EmpiresFounded"):
    empires: tuple[tuple[Seat, tuple[Hex, ...]], ...]


class TurnBegan(News, tag="TurnBegan"):
    turn: int
    month: date
    # From the smallest.
    order: tuple[Standing, ...]
    without_story: tuple[Seat, ...]


class ListKept(News, tag="ListKept"):
    """A ranked list will wait for a later turn."""

    wait: Wait
    turn: int


class YourPick(News, tag="YourPick"):
    wait: Wait
    until: datetime


class EventPicked(News, tag="EventPicked"):
    seat: Seat
    choice: Choice
    silent: bool = False


class DisasterStruck(News, tag="DisasterStruck"):
    seat: Seat
    strikes: tuple[Strike, ...]


class IncomeCollected(News, tag="IncomeCollected"):
    seat: Seat
    entries: tuple[Entry, ...]
    treasury: int


class IncomeBlocked(News, tag="IncomeBlocked"):
    seat: Seat


class Pairing(StrEnum):
    NEIGHBOURS = "neighbours"
    CHOSEN = "chosen"
    SILENT = "silent"
    # There was no other rival to be had.
    FORCED = "forced"
    MASTER = "master"


class Paired(News, tag="Paired"):
    pair: tuple[Seat, Seat]
    how: Pairing


class Unpaired(News, tag="Unpaired"):
    pair: tuple[Seat, Seat]


class Rests(News, tag="Rests"):
    seat: Seat
    turn: int
    # He holds Todo o nada, which pays him too.
    gambled: bool = False


class BattleSheet(News, tag="BattleSheet"):
    battle: Battle
    crowns_until: datetime | None
    until: datetime


class CrownsRevealed(News, tag="CrownsRevealed"):
    battle: Battle


class ResultOwed(News, tag="ResultOwed"):
    rival: Seat
    until: datetime


class LoneReport(News, tag="LoneReport"):
    battle: Battle
    until: datetime
    reminder: bool = False


class ReportsDiffer(News, tag="ReportsDiffer"):
    battle: Battle
    until: datetime


class RulingWanted(Question, tag="RulingWanted"):
    battle: Battle
    # None once the turn has gone on without it.
    until: datetime | None


class RulingsOwed(Question, tag="RulingsOwed"):
    # From earlier turns.
    battles: tuple[Battle, ...]


class BattleSettled(News, tag="BattleSettled"):
    battle: Battle
    # As it stood, if it had a result already.
    before: Battle | None = None


class BattleAdjourned(News, tag="BattleAdjourned"):
    pair: tuple[Seat, Seat]


class EpithetEarned(News, tag="EpithetEarned"):
    seat: Seat
    honour: Honour


class EpithetLost(News, tag="EpithetLost"):
    seat: Seat
    honour: Honour


class MonthClosed(News, tag="MonthClosed"):
    """A turn's public results and standings."""

    turn: int
    month: date
    picks: tuple[tuple[Seat, Choice], ...]
    battles: tuple[Battle, ...]
    # The odd players out, with their Puntos de Imperio.
    rested: tuple[tuple[Seat, int], ...]
    without_story: tuple[Seat, ...]
    standings: tuple[Standing, ...]


class Accounts(News, tag="Accounts"):
    """A player's own part of the monthly report."""

    seat: Seat
    had_turn: bool
    battle: Battle | None
    strikes: tuple[Strike, ...]
    brought_forward: int
    entries: tuple[Entry, ...]
    crowns: int
    points: int


class Bought(Value):
    seat: Seat
    # With only the hex that he got.
    purchase: Annotated[Purchase, BY_KIND]
    price: int
    taken_from: Seat | None = None
    loot: tuple[Entry, ...] = ()
    # Points left over, which he had not ordered spent.
    leftover: bool = False


class PurchaseFailed(News, tag="PurchaseFailed"):
    purchase: Annotated[Purchase, BY_KIND]
    why: Annotated[ThuleRefusal, BY_KIND]


class PointsLost(News, tag="PointsLost"):
    points: int


class PurchasesMade(News, tag="PurchasesMade"):
    turn: int
    bought: tuple[Bought, ...]
    standings: tuple[Standing, ...]


class FinaleBegan(News, tag="FinaleBegan"):
    champion: Seat
    # From the largest.
    standings: tuple[Standing, ...]


class FinaleSheet(News, tag="FinaleSheet"):
    champion: Seat
    allies: tuple[Seat, ...]


class EndingWanted(Question, tag="EndingWanted"):
    champion: Seat
    # Summaries are still being collected.
    collecting: bool


class CampaignEnded(News, tag="CampaignEnded"):
    # None when it was stopped before the final battle.
    ending: Ending | None
    winner: Seat | None
    standings: tuple[Standing, ...]


class Skipped(News, tag="Skipped"):
    seat: Seat


class Adjusted(News, tag="Adjusted"):
    seat: Seat
    resource: Resource
    before: int
    after: int


class HexEdited(News, tag="HexEdited"):
    hex: Hex
    before: Tile
    after: Tile


class ScenarioAdded(News, tag="ScenarioAdded"):
    text: str
    total: int


class EpithetsSet(News, tag="EpithetsSet"):
    army: str
    before: tuple[Epithet, ...]
    after: tuple[Epithet, ...]
