"""The shape of `rules/thule/*.toml`, with its ranges and cross-checks."""

import re
from collections.abc import Iterable, Mapping
from enum import StrEnum
from itertools import pairwise
from typing import Annotated, Any, Self

from pydantic import AfterValidator, Field, ValidationInfo, field_validator, model_validator

from pbem.games.contract import Rules, Settings
from pbem.games.durations import Duration
from pbem.games.thule.custom_island import CustomIsland
from pbem.games.thule.spelling import fold
from pbem.games.thule.terms import BattleOutcome, Building, Card, Grade, Terrain
from pbem.games.values import UNSTORED_IF_EMPTY, UNSTORED_IF_NONE, Value

NonEmptyText = Annotated[str, Field(min_length=1)]
Amount = Annotated[int, Field(ge=0, le=100)]
PositiveAmount = Annotated[int, Field(ge=1, le=100)]
ArmyPoints = Annotated[int, Field(ge=0, le=100_000)]
# February's purchases close on the 28th.
Day = Annotated[int, Field(ge=1, le=27)]
Hour = Annotated[int, Field(ge=0, le=23)]
Faces = Annotated[tuple[Terrain, ...], Field(min_length=1)]


def _has_every(keys: Iterable[StrEnum]) -> AfterValidator:
    def check(table: Mapping[str, Any]) -> Mapping[str, Any]:
        if missing := [key for key in keys if key not in table]:
            raise ValueError(f"lacks {', '.join(missing)}")
        return table

    return AfterValidator(check)


class ThuleSettings(Settings):
    fixed = frozenset({"first_month"})

    first_month: str
    events_day: Day
    challenges_day: Day
    crowns_day: Day
    results_day: Day
    disputes_day: Day
    purchases_hour: Annotated[int, Field(ge=1, le=23)]
    capitals_can_fall: bool
    events_once_per_player: bool
    save_empire_points: bool

    @field_validator("first_month")
    @classmethod
    def _is_a_month(cls, month: str) -> str:
        if month and not re.fullmatch(r"2[0-9]{3}-(0[1-9]|1[0-2])", month):
            raise ValueError("must be a year and a month, such as 2027-01")
        return month

    @model_validator(mode="after")
    def _days_are_in_order(self) -> Self:
        keys = ("events_day", "challenges_day", "crowns_day", "results_day", "disputes_day")
        for earlier, later in pairwise(keys):
            if getattr(self, earlier) >= getattr(self, later):
                raise ValueError(f"{later} must come after {earlier}")
        return self


class CampaignRules(Value):
    turns: Annotated[int, Field(ge=1, le=24)]
    fewest_players: Annotated[int, Field(ge=2)]
    epithets_per_army: PositiveAmount


class CalendarRules(Value):
    notice: Duration
    army_share: Annotated[int, Field(ge=2, le=10)]
    army_grace: Duration
    army_retry: Duration
    opening_battle_ends: Duration
    territory_ends: Duration
    lone_report: Duration
    shortest_pick: Duration
    margin: Duration
    story_reminders: tuple[Duration, ...]
    reminder: Duration
    # A match that was opened before these rules has none of them.
    waking_hours: Annotated[tuple[Hour, Hour] | None, UNSTORED_IF_NONE] = None
    late_picks: Annotated[bool, UNSTORED_IF_EMPTY] = False
    postponements: Annotated[bool, UNSTORED_IF_EMPTY] = False

    @field_validator("waking_hours")
    @classmethod
    def _morning_comes_first(cls, hours: tuple[int, int] | None) -> tuple[int, int] | None:
        if hours and hours[0] >= hours[1]:
            raise ValueError("must be an earlier hour and then a later one")
        return hours

    @model_validator(mode="after")
    def _territory_follows_the_battle(self) -> Self:
        if self.opening_battle_ends <= self.territory_ends:
            raise ValueError("opening_battle_ends must be longer than territory_ends")
        return self


class OpeningRules(Value):
    army_points: ArmyPoints
    hexes: Annotated[dict[BattleOutcome, Amount], _has_every(BattleOutcome)]


class BattleRules(Value):
    army_points: ArmyPoints
    largest_bonus: ArmyPoints
    points_per_crown: PositiveAmount


class EmpirePoints(Value):
    loss: Amount
    draw: Amount
    win: Annotated[dict[Grade, Amount], _has_every(Grade)]
    rest: Amount
    unplayed: Amount
    absent: Amount


class Prices(Value):
    claim: PositiveAmount
    conquer: PositiveAmount
    build: PositiveAmount
    raid: PositiveAmount


class IncomeRules(Value):
    crowns_per_pip: PositiveAmount
    # One die would always match itself, and exhaust the mine.
    mine_dice: dict[Terrain, Annotated[int, Field(ge=2, le=10)]]
    city_dice: PositiveAmount
    raid_dice: PositiveAmount


class FinaleRules(Value):
    largest_points: ArmyPoints
    ally_points: ArmyPoints
    special_characters: Amount
    infantry_strength: PositiveAmount


class CardRules(Value):
    name: NonEmptyText
    effect: NonEmptyText
    amount: Amount = 0

    @property
    def text(self) -> str:
        faces = f"1-{self.amount}" if self.amount > 1 else str(self.amount)
        return self.effect.replace("{amount}", str(self.amount)).replace("{faces}", faces)


class TerrainRules(Value):
    name: NonEmptyText
    letter: Annotated[str, Field(pattern=r"^[A-Z]$")]
    surcharge: Amount = 0


class BuildingRules(Value):
    name: NonEmptyText
    terrains: Faces
    surcharge: Amount = 0
    replaces: Building | None = None


class IslandSize(Value):
    players: Annotated[int, Field(ge=2)]
    radius: Annotated[int, Field(ge=2, le=12)]
    landings: PositiveAmount

    @model_validator(mode="after")
    def _has_room(self) -> Self:
        if not self.players <= self.landings <= 3 * self.radius:
            raise ValueError("landings must be from players to three times the radius")
        return self


class GeneratorRules(Value):
    sizes: Annotated[tuple[IslandSize, ...], Field(min_length=1)]
    landing: Terrain
    homeland: tuple[tuple[Terrain, ...], ...]
    lowland: Faces
    inland: Faces

    def size_for(self, players: int) -> IslandSize:
        fitting = (size for size in self.sizes if size.players >= players)
        return min(fitting, key=lambda size: size.players)


class Epithet(Value):
    # With its article: "el Matador".
    name: NonEmptyText
    effect: str
    needs_place: bool = False
    # It is earned only in a defeat at least this heavy.
    needs_loss: Grade | None = None


class ArmyRules(Value):
    name: NonEmptyText
    aliases: tuple[NonEmptyText, ...] = ()
    epithets: tuple[Epithet, ...]

    @property
    def spellings(self) -> set[str]:
        return {fold(name) for name in (self.name, *self.aliases)}


class ThuleRules(Rules):
    settings: ThuleSettings
    campaign: CampaignRules
    calendar: CalendarRules
    opening: OpeningRules
    battle: BattleRules
    empire_points: EmpirePoints
    prices: Prices
    finale: FinaleRules
    events: Annotated[dict[Card, CardRules], _has_every(Card)]
    terrains: Annotated[dict[Terrain, TerrainRules], _has_every(Terrain)]
    buildings: Annotated[dict[Building, BuildingRules], _has_every(Building)]
    income: IncomeRules
    generator: GeneratorRules
    # The master's own island, instead of a generated one.
    island: CustomIsland | None = None
    scenarios: Annotated[tuple[NonEmptyText, ...], Field(min_length=1)]
    armies: dict[str, ArmyRules]

    @property
    def most_players(self) -> int:
        if self.island:
            return len(self.island.landings)
        return max(size.players for size in self.generator.sizes)

    def army_called(self, name: str) -> ArmyRules | None:
        return next((army for army in self.armies.values() if fold(name) in army.spellings), None)

    @field_validator("terrains")
    @classmethod
    def _letters_differ(cls, terrains: dict[Terrain, TerrainRules]) -> dict[Terrain, TerrainRules]:
        if len({terrain.letter for terrain in terrains.values()}) < len(terrains):
            raise ValueError("two terrains share a letter")
        return terrains

    @field_validator("income")
    @classmethod
    def _every_mine_pays(cls, income: IncomeRules, info: ValidationInfo) -> IncomeRules:
        mine = info.data.get("buildings", {}).get(Building.MINE)
        if mine and (missing := [each for each in mine.terrains if each not in income.mine_dice]):
            raise ValueError(f"mine_dice lacks {', '.join(missing)}, where mines can be built")
        return income

    @field_validator("island")
    @classmethod
    def _island_can_be_read(
        cls, chart: CustomIsland | None, info: ValidationInfo
    ) -> CustomIsland | None:
        if chart and "terrains" in info.data:
            chart.read(legend(info.data["terrains"]))
        return chart

    @field_validator("armies")
    @classmethod
    def _armies_are_whole(
        cls, armies: dict[str, ArmyRules], info: ValidationInfo
    ) -> dict[str, ArmyRules]:
        campaign = info.data.get("campaign")
        seen: set[str] = set()
        for key, army in armies.items():
            names = {fold(epithet.name) for epithet in army.epithets}
            if campaign and not len(names) == len(army.epithets) == campaign.epithets_per_army:
                raise ValueError(f"{key} needs {campaign.epithets_per_army} different epithets")
            if seen & army.spellings:
                raise ValueError(f"{key} shares a name with another army")
            seen |= army.spellings
        return armies


def legend(terrains: Mapping[Terrain, TerrainRules]) -> dict[str, Terrain]:
    """Map each way of writing a terrain in a custom island to that terrain."""
    return {
        fold(word): terrain
        for terrain, rules in terrains.items()
        for word in (rules.letter, rules.name, terrain)
    }
