"""What happens in Thule. The macro of each event's tag, in `templates/layouts/thule/`, tells it."""

from collections.abc import Sequence
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from pbem.games.contract import EVERYONE, MASTER, Audience, Event, MasterChoice, Seat, StageCommand
from pbem.games.thule.island import Tile
from pbem.games.thule.orders import AdmitStory, Choice, Purchase, SetResult, Skip
from pbem.games.thule.refusals import ThuleRefusal
from pbem.games.thule.rules import Epithet
from pbem.games.thule.state import Battle, DisasterRoll, EarnedEpithet, TreasuryEntry
from pbem.games.thule.terms import Awaiting, FinaleEnding, Grade, Hex, Resource
from pbem.games.values import BY_KIND, Value, replace


class ThuleEvent(Event):
    to: Audience = EVERYONE


class MasterQuestion(ThuleEvent):
    """An event that asks the master for a decision."""

    to: Audience = (MASTER,)


class EmpireStanding(Value):
    seat: Seat
    hexes: int
    cities: int
    castles: int
    crowns: int
    points: int
    # The dice that broke his tie.
    dice: tuple[int, ...] = ()


class CountedAs(StrEnum):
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


class StoryCounted(ThuleEvent, tag="StoryCounted"):
    seat: Seat
    counted: CountedAs
    turn: int = 0


class StoryOwed(ThuleEvent, tag="StoryOwed"):
    # 0 for the army's.
    turn: int
    due: datetime


class LateStory(MasterQuestion, tag="LateStory"):
    seat: Seat
    turn: int
    until: datetime

    def master_choice(self) -> MasterChoice:
        return MasterChoice(yes=AdmitStory(seat=self.seat), no=Skip(seat=self.seat))


class StoryConfirmedLate(ThuleEvent, tag="StoryConfirmedLate"):
    """A story arrived in time, but its author confirmed it only after the events phase closed."""

    seat: Seat
    turn: int


class NobodyTold(MasterQuestion, tag="NobodyTold"):
    """No story came in time, so the turn has no players."""

    turn: int

    def master_choice(self) -> MasterChoice:
        return MasterChoice(StageCommand.REOPEN)


class StoryAdmitted(ThuleEvent, tag="StoryAdmitted"):
    seat: Seat
    turn: int


class StoryNotAdmitted(ThuleEvent, tag="StoryNotAdmitted"):
    seat: Seat
    turn: int
    # The master never answered.
    silent: bool


class ArmiesMissing(MasterQuestion, tag="ArmiesMissing"):
    seats: tuple[Seat, ...]
    until: datetime
    # There are enough others to start without them.
    can_start: bool


class LeftOut(ThuleEvent, tag="LeftOut"):
    seats: tuple[Seat, ...]


class LeftOutWrote(MasterQuestion, tag="LeftOutWrote"):
    seat: Seat

    def master_choice(self) -> MasterChoice:
        return MasterChoice(AdmitStory(seat=self.seat))


class EpithetsWanted(MasterQuestion, tag="EpithetsWanted"):
    seat: Seat
    army: str


class IslandRedrawn(ThuleEvent, tag="IslandRedrawn"):
    hexes: int


class IslandCharted(ThuleEvent, tag="IslandCharted"):
    hexes: int
    landings: tuple[Hex, ...]
    ruins: Hex
    # The master gave none, so the server placed them.
    chose_landings: bool
    chose_ruins: bool


class HexNamed(ThuleEvent, tag="HexNamed"):
    hex: Hex
    # Empty when its name is taken away.
    place: str


class Landed(ThuleEvent, tag="Landed"):
    seat: Seat
    capital: Hex


class Departed(ThuleEvent, tag="Departed"):
    seat: Seat
    hexes: tuple[Hex, ...]


class CapitalsDrawn(ThuleEvent, tag="CapitalsDrawn"):
    capitals: tuple[tuple[Seat, Hex], ...]


class TerritoryOpened(ThuleEvent, tag="TerritoryOpened"):
    # How many hexes each gets besides his capital.
    hexes: tuple[tuple[Seat, int], ...]


class TerritoryOwed(ThuleEvent, tag="TerritoryOwed"):
    until: datetime


class EmpiresFounded(ThuleEvent, tag="EmpiresFounded"):
    empires: tuple[tuple[Seat, tuple[Hex, ...]], ...]


class TurnBegan(ThuleEvent, tag="TurnBegan"):
    turn: int
    month: date
    # From the smallest.
    order: tuple[EmpireStanding, ...]
    without_story: tuple[Seat, ...]


class ListKept(ThuleEvent, tag="ListKept"):
    """A ranked list will wait for a later turn."""

    wait: Awaiting
    turn: int


class YourPick(ThuleEvent, tag="YourPick"):
    wait: Awaiting
    until: datetime


class PickPassed(ThuleEvent, tag="PickPassed"):
    """A picker let his time pass. He may take what is left until the phase's limit."""

    seat: Seat
    wait: Awaiting
    until: datetime


class EventPicked(ThuleEvent, tag="EventPicked"):
    seat: Seat
    choice: Choice
    silent: bool = False


class DisasterStruck(ThuleEvent, tag="DisasterStruck"):
    seat: Seat
    strikes: tuple[DisasterRoll, ...]


class IncomeCollected(ThuleEvent, tag="IncomeCollected"):
    seat: Seat
    entries: tuple[TreasuryEntry, ...]
    treasury: int


class IncomeBlocked(ThuleEvent, tag="IncomeBlocked"):
    seat: Seat


class Pairing(StrEnum):
    NEIGHBOURS = "neighbours"
    CHOSEN = "chosen"
    SILENT = "silent"
    # There was no other rival to be had.
    FORCED = "forced"
    MASTER = "master"


class Paired(ThuleEvent, tag="Paired"):
    pair: tuple[Seat, Seat]
    how: Pairing


class Unpaired(ThuleEvent, tag="Unpaired"):
    pair: tuple[Seat, Seat]


class Rests(ThuleEvent, tag="Rests"):
    seat: Seat
    turn: int
    # He holds Todo o nada, which pays him too.
    gambled: bool = False


class BattleSheet(ThuleEvent, tag="BattleSheet"):
    battle: Battle
    crowns_until: datetime | None
    until: datetime


class CrownsRevealed(ThuleEvent, tag="CrownsRevealed"):
    battle: Battle


class ResultOwed(ThuleEvent, tag="ResultOwed"):
    rival: Seat
    until: datetime


class LoneReport(ThuleEvent, tag="LoneReport"):
    battle: Battle
    until: datetime
    reminder: bool = False


class ReportsDiffer(ThuleEvent, tag="ReportsDiffer"):
    battle: Battle
    # None when only they or the master can settle it.
    until: datetime | None


class ResultWithdrawn(ThuleEvent, tag="ResultWithdrawn"):
    seat: Seat
    battle: Battle
    # For a new result. None while the rival's report stands.
    until: datetime | None


class ResultAnnulled(ThuleEvent, tag="ResultAnnulled"):
    before: Battle
    battle: Battle
    # For a new result. None for an opening battle whose time is over.
    until: datetime | None


class PostponementAsked(ThuleEvent, tag="PostponementAsked"):
    seat: Seat
    battle: Battle


class BattlePostponed(ThuleEvent, tag="BattlePostponed"):
    battle: Battle
    by_master: bool


class RulingWanted(MasterQuestion, tag="RulingWanted"):
    battle: Battle
    # None once the turn has gone on without it.
    until: datetime | None

    def master_options(self) -> tuple[SetResult, ...]:
        return _rulings_on(self.battle)


class RulingsOwed(MasterQuestion, tag="RulingsOwed"):
    # From earlier turns.
    battles: tuple[Battle, ...]

    def master_options(self) -> tuple[SetResult, ...]:
        return tuple(replace(each, turn=b.turn) for b in self.battles for each in _rulings_on(b))


def _rulings_on(battle: Battle) -> tuple[SetResult, ...]:
    """Return a draw, and each grade of victory for each winner that a report names."""
    draw = SetResult(first=battle.pair[0], second=battle.pair[1])
    winners = [seat for seat in battle.pair if seat in (r.winner for r in battle.reports.values())]
    grades = list(Grade) if battle.turn else [None]
    return (draw, *(replace(draw, winner=seat, grade=g) for seat in winners for g in grades))


class BattleSettled(ThuleEvent, tag="BattleSettled"):
    battle: Battle
    # As it stood, if it had a result already.
    before: Battle | None = None


class BattleAdjourned(ThuleEvent, tag="BattleAdjourned"):
    pair: tuple[Seat, Seat]


class EpithetEarned(ThuleEvent, tag="EpithetEarned"):
    seat: Seat
    honour: EarnedEpithet


class EquipmentSet(ThuleEvent, tag="EquipmentSet"):
    seat: Seat
    honour: EarnedEpithet


class EpithetLost(ThuleEvent, tag="EpithetLost"):
    seat: Seat
    honour: EarnedEpithet


class MonthClosed(ThuleEvent, tag="MonthClosed"):
    """A turn's public results and standings."""

    turn: int
    month: date
    picks: tuple[tuple[Seat, Choice], ...]
    battles: tuple[Battle, ...]
    # The odd players out, with their Puntos de Imperio.
    rested: tuple[tuple[Seat, int], ...]
    without_story: tuple[Seat, ...]
    standings: tuple[EmpireStanding, ...]


class Accounts(ThuleEvent, tag="Accounts"):
    """A player's own part of the monthly report."""

    seat: Seat
    had_turn: bool
    battle: Battle | None
    strikes: tuple[DisasterRoll, ...]
    brought_forward: int
    entries: tuple[TreasuryEntry, ...]
    crowns: int
    points: int


class Bought(Value):
    seat: Seat
    # With only the hex that he got.
    purchase: Annotated[Purchase, BY_KIND]
    price: int
    taken_from: Seat | None = None
    loot: tuple[TreasuryEntry, ...] = ()
    # Points left over, which he had not ordered spent.
    leftover: bool = False


class PurchaseFailed(ThuleEvent, tag="PurchaseFailed"):
    purchase: Annotated[Purchase, BY_KIND]
    why: Annotated[ThuleRefusal, BY_KIND]


class PointsLost(ThuleEvent, tag="PointsLost"):
    points: int


class PurchasesMade(ThuleEvent, tag="PurchasesMade"):
    turn: int
    bought: tuple[Bought, ...]
    standings: tuple[EmpireStanding, ...]


class FinaleBegan(ThuleEvent, tag="FinaleBegan"):
    champion: Seat
    # From the largest.
    standings: tuple[EmpireStanding, ...]


class FinaleSheet(ThuleEvent, tag="FinaleSheet"):
    champion: Seat
    allies: tuple[Seat, ...]


class EndingWanted(MasterQuestion, tag="EndingWanted"):
    champion: Seat
    # Summaries are still being collected.
    collecting: bool

    def master_choice(self) -> MasterChoice | None:
        return MasterChoice(StageCommand.RESOLVE) if self.collecting else None


class CampaignEnded(ThuleEvent, tag="CampaignEnded"):
    # None when it was stopped before the final battle.
    ending: FinaleEnding | None
    winner: Seat | None
    standings: tuple[EmpireStanding, ...]


class PickSkipped(ThuleEvent, tag="Skipped"):
    seat: Seat


class Adjusted(ThuleEvent, tag="Adjusted"):
    seat: Seat
    resource: Resource
    before: int
    after: int


class HexEdited(ThuleEvent, tag="HexEdited"):
    hex: Hex
    # None is the sea.
    before: Tile | None
    after: Tile | None

    @property
    def changes_ground(self) -> bool:
        return not (self.before and self.after) or self.before.terrain is not self.after.terrain


class ScenarioAdded(ThuleEvent, tag="ScenarioAdded"):
    text: str
    total: int


class ScenarioRemoved(ThuleEvent, tag="ScenarioRemoved"):
    text: str
    total: int


class ScenariosSet(ThuleEvent, tag="ScenariosSet"):
    scenarios: tuple[str, ...]


class EpithetsSet(ThuleEvent, tag="EpithetsSet"):
    army: str
    before: tuple[Epithet, ...]
    after: tuple[Epithet, ...]


def shows_map(events: Sequence[Event], reader: Seat | None) -> bool:
    """The map goes with the news that changes the island, or asks for a choice of hexes."""
    changes = CapitalsDrawn | IslandRedrawn | EmpiresFounded | Landed | PurchasesMade
    others = TerritoryOpened | TerritoryOwed | MonthClosed | CampaignEnded | IslandCharted
    if reader == MASTER and any(isinstance(e, HexEdited) and e.changes_ground for e in events):
        return True
    return any(isinstance(event, changes | others) for event in events)
