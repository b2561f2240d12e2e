"""The stored state of a campaign."""

from collections.abc import Mapping
from datetime import date, datetime
from enum import StrEnum
from typing import Annotated

from pydantic import Field

from pbem.games.contract import Seat
from pbem.games.thule.island import Island
from pbem.games.thule.orders import Choice, PickEvent, Purchase
from pbem.games.thule.rules import Epithet
from pbem.games.thule.terms import Awaiting, BattleOutcome, Building, Card, FinaleEnding, Grade, Hex
from pbem.games.values import BY_KIND, UNSTORED_IF_EMPTY, UNSTORED_IF_NONE, Value


class CrownSource(StrEnum):
    """Why crowns came or went, in the order of a turn."""

    MINE = "mine"
    CITY = "city"
    TROOPS = "troops"
    RAID = "raid"
    MASTER = "master"


class TreasuryEntry(Value):
    """A line of a treasury's ledger."""

    turn: int
    source: CrownSource
    amount: int
    hex: Hex | None = None
    dice: tuple[int, ...] = ()
    exhausted: bool = False


class DisasterRoll(Value):
    """One building's roll against a Desastre."""

    hex: Hex
    building: Building
    die: int
    destroyed: bool


class BattleVerdict(Value):
    """Who won a battle, and by how much. A draw has neither."""

    winner: Seat | None = None
    grade: Grade | None = None

    def outcome(self, seat: Seat) -> BattleOutcome:
        if self.winner is None:
            return BattleOutcome.DRAW
        return BattleOutcome.WIN if self.winner == seat else BattleOutcome.LOSS


class VerdictBasis(StrEnum):
    """How a battle came by its result."""

    AGREED = "agreed"
    LONE = "lone"
    # The reports differed and the master was silent.
    DEFAULT = "default"
    RULED = "ruled"
    UNPLAYED = "unplayed"
    FORFEIT = "forfeit"

    @property
    def played(self) -> bool:
        return self not in (VerdictBasis.UNPLAYED, VerdictBasis.FORFEIT)


class PostponementRequest(Value):
    """The day to which one side wants a battle put off, and the end of that day."""

    day: date
    until: datetime


class PlayerSide(Value):
    # Army points for being the largest empire.
    bonus: int = 0
    # None while they are sealed.
    crowns: int | None = None
    # His events that bear on this battle.
    cards: tuple[Card, ...] = ()
    report: BattleVerdict | None = None
    score: tuple[int, int] | None = None
    # The Puntos de Imperio that the result gave him.
    earned: int = 0
    # He disputes his rival's report, and has given none of his own.
    objects: Annotated[bool, UNSTORED_IF_EMPTY] = False
    asks: Annotated[PostponementRequest | None, UNSTORED_IF_NONE] = None


class Battle(Value):
    """A battle between two players, from their pairing to its result. All of it is public."""

    turn: int
    # The challenger first.
    pair: tuple[Seat, Seat]
    sides: dict[Seat, PlayerSide]
    scenario: str
    # When a lone report becomes the result, or the lower grade of a postponed battle.
    stands_at: datetime | None = None
    verdict: BattleVerdict | None = None
    basis: VerdictBasis | None = None
    # Its own deadline, once it has left its turn's calendar.
    until: Annotated[datetime | None, UNSTORED_IF_NONE] = None
    # The turn in whose purchases such a battle's points and right of conquest are used.
    counts_in: Annotated[int | None, UNSTORED_IF_NONE] = None

    @property
    def key(self) -> str:
        return f"{self.turn} {self.pair[0]}"

    @property
    def reports(self) -> dict[Seat, BattleVerdict]:
        return {seat: report for seat in self.pair if (report := self.sides[seat].report)}

    @property
    def disputed(self) -> bool:
        return self.verdict is None and not self.silent

    @property
    def silent(self) -> tuple[Seat, ...]:
        """Those who have neither reported a result nor disputed one."""
        return tuple(s for s in self.pair if not (self.sides[s].report or self.sides[s].objects))

    @property
    def same_winner(self) -> bool:
        """Whether both have reported, and differ at most in the grade."""
        winners = [report.winner for report in self.reports.values()]
        return len(winners) == len(self.pair) and winners[0] == winners[1]

    @property
    def is_asked_for(self) -> bool:
        return any(side.asks for side in self.sides.values())

    @property
    def pays_in(self) -> int:
        return self.counts_in or self.turn

    @property
    def closes_at(self) -> datetime | None:
        """When a postponed battle gets its default result. A disputed winner has none."""
        return self.stands_at if self.reports else self.until

    def due(self, wait: Awaiting, limits: Mapping[Awaiting, datetime]) -> datetime:
        """Return the time by which a result must come, while it has none."""
        step = Awaiting.DISPUTES if wait is Awaiting.DISPUTES else Awaiting.RESULTS
        return self.until or limits[step if self.turn else Awaiting.OPENING_BATTLE]

    def last_word(self, limits: Mapping[Awaiting, datetime]) -> datetime | None:
        """Return the time at which its lone report or its dispute ends by default."""
        if self.until:
            return self.stands_at
        last = limits[Awaiting.DISPUTES if self.turn else Awaiting.OPENING_BATTLE]
        return min(self.stands_at or last, last)

    @property
    def mustered(self) -> bool:
        return all(side.crowns is not None for side in self.sides.values())

    def rival(self, seat: Seat) -> Seat:
        return self.pair[1] if seat == self.pair[0] else self.pair[0]


class PlayedBattle(Value):
    """A battle that a player really played."""

    turn: int
    verdict: BattleVerdict


class EarnedEpithet(Value):
    """A sobrenombre that a character holds."""

    character: str
    epithet: Epithet
    place: str
    equipment: str
    # The turn of the battle that earned it.
    turn: int


class PendingPurchase(Value):
    purchase: Annotated[Purchase, BY_KIND]
    revision: int


class PlayerOrders(Value):
    """What a player has sent and only he may know."""

    territory: tuple[Hex, ...] = ()
    events: PickEvent | None = None
    events_revision: int = 0
    rivals: tuple[Seat, ...] = ()
    crowns: int | None = None
    purchases: tuple[PendingPurchase, ...] = ()


class Stories(Value):
    army: bool = False
    # When those that no turn has used yet arrived.
    unspent: tuple[datetime, ...] = ()
    # He has sent a battle report that could still count as one.
    report: bool = False


class ThulePlayer(Value):
    # From 0, in the order of joining.
    number: int
    army: str = ""
    capital: Hex | None = None
    stories: Stories = Stories()
    orders: PlayerOrders = PlayerOrders()
    # The treasury at his last monthly report, and what has happened to it since.
    brought_forward: int = 0
    ledger: dict[str, TreasuryEntry] = Field(default_factory=dict)
    points: int = 0
    honours: dict[str, EarnedEpithet] = Field(default_factory=dict)

    has_turn: bool = False
    # His story came late, and the master has yet to answer.
    late: bool = False
    pick: Choice | None = None
    strikes: tuple[DisasterRoll, ...] = ()

    cards_used: tuple[Card, ...] = ()
    # He holds Exploradores for his next battle.
    scouting: bool = False
    last_battle: PlayedBattle | None = None
    # The last turn in which he met each rival, and in which he was the odd player out.
    met: dict[Seat, int] = Field(default_factory=dict)
    rested: int | None = None

    @property
    def crowns(self) -> int:
        return self.brought_forward + sum(entry.amount for entry in self.ledger.values())

    @property
    def entries(self) -> tuple[TreasuryEntry, ...]:
        def when(key: str) -> tuple[int, int, int, str]:
            entry = self.ledger[key]
            return entry.turn, list(CrownSource).index(entry.source), len(key), key

        return tuple(self.ledger[key] for key in sorted(self.ledger, key=when))

    def holds(self, card: Card) -> bool:
        return self.pick is not None and self.pick.card is card


class Picker(Value):
    """The one player whose event or challenge is awaited."""

    seat: Seat
    until: datetime


class ThuleState(Value):
    first_month: date
    turn: int = 0
    wait: Awaiting = Awaiting.ARMIES
    # When each step of this turn ends.
    limits: dict[Awaiting, datetime]
    # When this turn's stories were due.
    began: datetime | None = None
    # How often the wait for army stories has been extended.
    graces: int = 0

    island: Island
    # The master drew it, so it is not redrawn for more players.
    own_island: Annotated[bool, UNSTORED_IF_EMPTY] = False
    players: dict[Seat, ThulePlayer] = Field(default_factory=dict)
    # Those whom the campaign started without.
    left_out: tuple[Seat, ...] = ()
    # Those who have left, with their numbers, so that nobody inherits an initial on the map.
    departed: dict[Seat, int] = Field(default_factory=dict)
    # These two only count up, so that no dice label is used twice.
    joined: int = 0
    pairings: int = 0

    # Every empire from the smallest, as the turn began.
    order: tuple[Seat, ...] = ()
    # Who has yet to pick an event, or to be paired.
    queue: tuple[Seat, ...] = ()
    picker: Picker | None = None
    # Those of the queue who let their time pass, and may still take what is left.
    passed: Annotated[tuple[Seat, ...], UNSTORED_IF_EMPTY] = ()
    # Whose purchases leave points unspent. It is as secret as their lists.
    unfinished: tuple[Seat, ...] = ()
    # This turn's, and older ones that are open, pay in this turn or may still be revived.
    battles: dict[str, Battle] = Field(default_factory=dict)

    # What the master has added by mail. Epithets go by the army's folded name.
    scenarios: tuple[str, ...] = ()
    # His scenarios are the only ones.
    own_scenarios: Annotated[bool, UNSTORED_IF_EMPTY] = False
    epithets: dict[str, tuple[Epithet, ...]] = Field(default_factory=dict)

    # The largest empire in the finale, how that ended, and who found the treasure.
    champion: Seat | None = None
    ending: FinaleEnding | None = None
    winner: Seat | None = None

    @property
    def seats(self) -> tuple[Seat, ...]:
        return tuple(sorted(self.players, key=lambda seat: self.players[seat].number))

    @property
    def active(self) -> tuple[Seat, ...]:
        """The players who play this turn, from the smallest empire."""
        return tuple(seat for seat in self.order if self.players[seat].has_turn)

    @property
    def all_battles(self) -> list[Battle]:
        return sorted(self.battles.values(), key=lambda battle: (battle.turn, battle.pair))

    @property
    def current_battles(self) -> list[Battle]:
        return [battle for battle in self.all_battles if battle.turn == self.turn]

    @property
    def earlier_battles(self) -> list[Battle]:
        return [battle for battle in self.all_battles if battle.turn < self.turn]

    @property
    def open_battles(self) -> list[Battle]:
        """The battles that this turn waits for."""
        return [each for each in self.current_battles if not (each.verdict or each.until)]

    @property
    def postponed_battles(self) -> list[Battle]:
        return [each for each in self.all_battles if each.until and not each.verdict]

    @property
    def may_pick(self) -> tuple[Seat, ...]:
        """Those who have let their time pass, and then the one whose go it is."""
        waiting = [seat for seat in self.queue if seat not in self.passed]
        return tuple(seat for seat in self.queue if seat in (*self.passed, *waiting[:1]))

    def battles_of(self, seat: Seat) -> list[Battle]:
        return [battle for battle in self.all_battles if seat in battle.pair]

    def battle_of(self, seat: Seat) -> Battle | None:
        return next((battle for battle in self.current_battles if seat in battle.pair), None)

    def aimed_at(self, seat: Seat, card: Card) -> Seat | None:
        """Return who has played this card on a seat this turn, if anybody."""
        pick = Choice(card=card, target=seat)
        return next((other for other in self.seats if self.players[other].pick == pick), None)
