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


class StoryCounted(News):
    seat: Seat
    counted: Counted
    turn: int = 0


class StoryOwed(News):
    # 0 for the army's.
    turn: int
    due: datetime


class LateStory(Question):
    seat: Seat
    turn: int
    until: datetime


class StoryConfirmedLate(News):
    """It arrived in time, but was only known to be his story once the events had closed."""

    seat: Seat
    turn: int


class NobodyTold(Question):
    """No story came in time, so the turn has no players."""

    turn: int


class StoryAdmitted(News):
    seat: Seat
    turn: int


class StoryNotAdmitted(News):
    seat: Seat
    turn: int
    # The master never answered.
    silent: bool


class ArmiesMissing(Question):
    seats: tuple[Seat, ...]
    until: datetime
    # There are enough others to start without them.
    can_start: bool


class LeftOut(News):
    seats: tuple[Seat, ...]


class LeftOutWrote(Question):
    seat: Seat


class EpithetsWanted(Question):
    seat: Seat
    army: str


class IslandRedrawn(News):
    hexes: int


class Landed(News):
    seat: Seat
    capital: Hex


class Departed(News):
    seat: Seat
    hexes: tuple[Hex, ...]


class CapitalsDrawn(News):
    capitals: tuple[tuple[Seat, Hex], ...]


class TerritoryOpened(News):
    # How many hexes each gets besides his capital.
    hexes: tuple[tuple[Seat, int], ...]


class TerritoryOwed(News):
    until: datetime


class EmpiresFounded(News):
    empires: tuple[tuple[Seat, tuple[Hex, ...]], ...]


class TurnBegan(News):
    turn: int
    month: date
    # From the smallest.
    order: tuple[Standing, ...]
    without_story: tuple[Seat, ...]


class ListKept(News):
    """A ranked list will wait for a later turn."""

    wait: Wait
    turn: int


class YourPick(News):
    wait: Wait
    until: datetime


class EventPicked(News):
    seat: Seat
    choice: Choice
    silent: bool = False


class DisasterStruck(News):
    seat: Seat
    strikes: tuple[Strike, ...]


class IncomeCollected(News):
    seat: Seat
    entries: tuple[Entry, ...]
    treasury: int


class IncomeBlocked(News):
    seat: Seat


class Pairing(StrEnum):
    NEIGHBOURS = "neighbours"
    CHOSEN = "chosen"
    SILENT = "silent"
    # There was no other rival to be had.
    FORCED = "forced"
    MASTER = "master"


class Paired(News):
    pair: tuple[Seat, Seat]
    how: Pairing


class Unpaired(News):
    pair: tuple[Seat, Seat]


class Rests(News):
    seat: Seat
    turn: int
    # He holds Todo o nada, which pays him too.
    gambled: bool = False


class BattleSheet(News):
    battle: Battle
    crowns_until: datetime | None
    until: datetime


class CrownsRevealed(News):
    battle: Battle


class ResultOwed(News):
    rival: Seat
    until: datetime


class LoneReport(News):
    battle: Battle
    until: datetime
    reminder: bool = False


class ReportsDiffer(News):
    battle: Battle
    until: datetime


class RulingWanted(Question):
    battle: Battle
    # None once the turn has gone on without it.
    until: datetime | None


class RulingsOwed(Question):
    # From earlier turns.
    battles: tuple[Battle, ...]


class BattleSettled(News):
    battle: Battle
    # As it stood, if it had a result already.
    before: Battle | None = None


class BattleAdjourned(News):
    pair: tuple[Seat, Seat]


class EpithetEarned(News):
    seat: Seat
    honour: Honour


class EpithetLost(News):
    seat: Seat
    honour: Honour


class MonthClosed(News):
    """A turn's public results and standings."""

    turn: int
    month: date
    picks: tuple[tuple[Seat, Choice], ...]
    battles: tuple[Battle, ...]
    # The odd players out, with their Puntos de Imperio.
    rested: tuple[tuple[Seat, int], ...]
    without_story: tuple[Seat, ...]
    standings: tuple[Standing, ...]


class Accounts(News):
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


class PurchaseFailed(News):
    purchase: Annotated[Purchase, BY_KIND]
    why: Annotated[ThuleRefusal, BY_KIND]


class PointsLost(News):
    points: int


class PurchasesMade(News):
    turn: int
    bought: tuple[Bought, ...]
    standings: tuple[Standing, ...]


class FinaleBegan(News):
    champion: Seat
    # From the largest.
    standings: tuple[Standing, ...]


class FinaleSheet(News):
    champion: Seat
    allies: tuple[Seat, ...]


class EndingWanted(Question):
    champion: Seat
    # Summaries are still being collected.
    collecting: bool


class CampaignEnded(News):
    # None when it was stopped before the final battle.
    ending: Ending | None
    winner: Seat | None
    standings: tuple[Standing, ...]


class Skipped(News):
    seat: Seat


class Adjusted(News):
    seat: Seat
    resource: Resource
    before: int
    after: int


class HexEdited(News):
    hex: Hex
    before: Tile
    after: Tile


class ScenarioAdded(News):
    text: str
    total: int


class EpithetsSet(News):
    army: str
    before: tuple[Epithet, ...]
    after: tuple[Epithet, ...]
