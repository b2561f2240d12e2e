"""What a seat may know of a campaign."""

from datetime import date, datetime
from typing import Annotated

from pbem.games.contract import Seat
from pbem.games.thule.events import Bought, EmpireStanding
from pbem.games.thule.orders import (
    Challenge,
    Choice,
    ChooseTerritory,
    DisputeResult,
    PickEvent,
    PostponeBattle,
    ReportResult,
    ThuleOrder,
    WithdrawResult,
)
from pbem.games.thule.refusals import ThuleRefusal
from pbem.games.thule.rules import Epithet
from pbem.games.thule.state import Battle, DisasterRoll, EarnedEpithet, TreasuryEntry
from pbem.games.thule.terms import Awaiting, Building, FinaleEnding, Hex, Terrain
from pbem.games.values import BY_KIND, Value


class HexView(Value):
    name: Hex
    # The master's name for it, if any.
    place: str = ""
    # Flat-topped hexes. The column counts from 0; `y` counts half hexes down from the top, so
    # the next hex of a column is at y + 2, and those of the next column at y - 1 and y + 1.
    column: int
    y: int
    terrain: Terrain
    owner: Seat | None
    building: Building | None
    # Whose capital it was founded as.
    capital: Seat | None
    landing: bool
    ruins: bool
    coast: bool
    # Its owner or building changed this month.
    changed: bool


class PlayerView(Value):
    seat: Seat
    # From 0, in the order of joining. It never changes, whoever leaves.
    number: int
    # Empty until he names it.
    army: str
    hexes: tuple[Hex, ...]
    capital: Hex | None
    crowns: int
    points: int
    # All three of his army's, given or not.
    epithets: tuple[Epithet, ...]
    honours: tuple[EarnedEpithet, ...]
    told_army: bool
    # He has sent the next turn's story, or the closing summary.
    told_next: bool
    has_turn: bool
    # The master has yet to answer about his late story.
    late: bool
    pick: Choice | None


class ThulePlanLine(Value):
    order: Annotated[ThuleOrder, BY_KIND]
    # For a purchase, what he gets if nobody is there first.
    bought: Bought | None = None
    # Why it would do nothing as things stand.
    problem: Annotated[ThuleRefusal, BY_KIND] | None = None
    # For a ranked list, the turn in which it will run.
    turn: int | None = None


class OwnBattle(Value):
    """A battle of the seat's that is open, or that either side has asked to open again."""

    battle: Battle
    rival: Seat
    # These orders say as much of the battle's name as is needed. Any result is made from the draw.
    draw: ReportResult
    # Those that agree with his rival's report, and with his rival's request.
    agreement: ReportResult | None
    consent: PostponeBattle | None
    postponement: PostponeBattle | None
    withdrawal: WithdrawResult | None
    dispute: DisputeResult | None


class OwnEmpire(Value):
    """What only this seat knows, and the choices that are open to it."""

    plan: tuple[ThulePlanLine, ...]
    ledger: tuple[TreasuryEntry, ...]
    battle: Battle | None
    # From the oldest, this turn's included.
    open_battles: tuple[OwnBattle, ...]
    # The report that agrees with his rival's, in this turn's battle.
    agreement: ReportResult | None
    # While territory is being chosen: a list that would do, and how many hexes he is due.
    territory: ChooseTerritory | None
    entitlement: int
    # While he has yet to pick: each event that he could have, and each rival.
    picks: tuple[PickEvent, ...]
    challenges: tuple[Challenge, ...]
    # While a ranked list is worth sending, what it could hold. The likeliest rivals come first.
    open_events: tuple[Choice, ...]
    open_rivals: tuple[Seat, ...]
    may_spend_crowns: bool
    # What he could add to his purchases, with the points that they leave.
    offers: tuple[Bought, ...]
    # The points that his purchases can use, while he may send them.
    budget: int | None
    points_left: int
    fooled: bool
    # The rolls of this turn's Desastre against him.
    strikes: tuple[DisasterRoll, ...]
    # His hexes that each rival who beat him could conquer first, and all of them. No secret list
    # counts.
    threats: dict[Seat, tuple[Hex, ...]]
    exposed: tuple[Hex, ...]
    epithets: tuple[Epithet, ...]


class ThuleView(Value):
    seat: Seat | None
    turn: int
    first_month: date
    phase: str
    wait: Awaiting
    awaited: tuple[Seat, ...]
    deadline: datetime | None
    limits: dict[Awaiting, datetime]
    # The next turn's month, and when its story is due. None from the last turn on.
    next_month: date | None
    story_due: datetime | None
    hexes: dict[Hex, HexView]
    # Those still playing, in the order in which they joined.
    players: dict[Seat, PlayerView]
    # Their numbers, and those of the players who have left.
    player_numbers: dict[Seat, int]
    standings: tuple[EmpireStanding, ...]
    # Who has yet to pick an event, or to be paired.
    queue: tuple[Seat, ...]
    # Those of them who have let their time pass.
    passed: tuple[Seat, ...]
    battles: tuple[Battle, ...]
    # From earlier turns: disputed, postponed, or unplayed last month.
    adjourned: tuple[Battle, ...]
    scenarios: tuple[str, ...]
    champion: Seat | None
    ending: FinaleEnding | None
    winner: Seat | None
    # None in the public view, and for a seat that is not playing.
    own: OwnEmpire | None
