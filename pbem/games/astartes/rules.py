"""The shape of `rules/astartes/`: every number and table, with its range and cross-checks."""

from collections.abc import Collection, Iterable
from typing import Annotated, Literal, Self, TypeVar

from pydantic import Field, model_validator

from pbem.games import contract
from pbem.games.astartes.spelling import fits_in_a_line, fold
from pbem.games.durations import Duration
from pbem.games.values import Value

T = TypeVar("T")
Count = Annotated[int, Field(ge=0, le=99)]
Positive = Annotated[int, Field(ge=1, le=99)]
Bonus = Annotated[int, Field(ge=-9, le=9)]
Target = Annotated[int, Field(ge=2, le=6)]
ShortText = Annotated[str, Field(min_length=1, max_length=40)]
Column = Annotated[tuple[T, ...], Field(min_length=6, max_length=6)]


class AstartesSettings(contract.Settings):
    turn_length: Duration
    closing_hour: Annotated[int, Field(ge=0, le=23)]
    silence_wait: Duration
    last_turn: Annotated[int, Field(ge=1, le=999)]
    heresy_turn: Annotated[int, Field(ge=1, le=999)]
    standing_garrisons: bool
    stalemate_empties: bool
    # Producción actions in one turn, or 0 for any number.
    production_limit: Annotated[int, Field(ge=0, le=9)] = 0


class LegionRules(Value):
    chapters: Positive
    money: Count
    attribute: Target
    best_attribute: Target
    worst_attribute: Target
    skills: Annotated[int, Field(ge=1, le=12)]
    homeworld_points: Annotated[int, Field(ge=0, le=9)]
    default_garrison: Count
    planet_yield: Count
    planet_importance: Count
    # The planets that it takes to have a first action, a second one, and so on.
    action_steps: Annotated[tuple[Count, ...], Field(min_length=1)]
    # What a legion that is unfinished when the master starts is given.
    default_skills: tuple[str, ...]
    default_terrain: ShortText

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if not self.best_attribute <= self.attribute <= self.worst_attribute:
            raise ValueError("attribute must lie between best_attribute and worst_attribute")
        if list(self.action_steps) != sorted(self.action_steps):
            raise ValueError("action_steps must not go down")
        if len(set(self.default_skills)) != self.skills:
            raise ValueError(f"default_skills must name {self.skills} different skills")
        return self


class Costs(Value):
    planets_per_coin: Positive
    least_exploration: Count
    known_planet: Count
    espionage: Count
    blame: Count
    # By damage, from 1.
    sabotage: Annotated[tuple[Count, ...], Field(min_length=1)]
    bombardment: Annotated[tuple[Count, ...], Field(min_length=1)]
    destruction: Count
    colony_money: Count
    colony_chapters: Count
    invaders_per_coin: Positive
    defence: Count


class CombatRules(Value):
    most_for_numbers: Positive
    winner_losses: Count
    defences_lost: Count


class Skill(Value):
    name: ShortText


class ShockTroops(Skill):
    die: Annotated[int, Field(ge=6, le=20)]
    casualties: Count


class SiegeExperts(Skill):
    defences: Count


class TerrorTactics(Skill):
    discount: Count
    casualties: Count


class Diplomats(Skill):
    natives: tuple[str, ...]
    become: str


class Gain(Skill):
    chapters: Count = 0
    money: Count = 0


class FastAttack(Skill):
    discount: Count
    loot: Count


class HeavySupport(Skill):
    saved: Count


class Strategists(Skill):
    dice: Annotated[int, Field(ge=1, le=3)]


class Infiltrators(Skill):
    kills: Count


class Skills(Value):
    shock_troops: ShockTroops
    unbreakable: Skill
    siege_experts: SiegeExperts
    terror_tactics: TerrorTactics
    diplomats: Diplomats
    stable_gene_seed: Gain
    tech_affinity: Gain
    fast_attack: FastAttack
    heavy_support: HeavySupport
    strategists: Strategists
    infiltrators: Infiltrators
    prisoners: Gain

    @property
    def names(self) -> tuple[str, ...]:
        return tuple(skill.name for _, skill in self)


class Natives(Value):
    # With no troops they are friendly, and their world is colonised.
    troops: Count = 0
    attribute: Target = 6
    colony_bonus: Count = 0
    # Their conqueror gains one.
    artefact: bool = False
    # They pay for the colony of a legion that has no planets.
    shelter: bool = False


class Artefact(Value):
    explore: Count = 0
    colonise: Count = 0
    attack: Count = 0
    defend: Count = 0
    money: Count = 0
    chapters: Count = 0


class SegmentumRules(Value):
    """A Segmentum's table of worlds, in five columns, and names for worlds that nobody names."""

    terrain: Column[ShortText]
    chapters: Column[Bonus]
    money: Column[Bonus]
    natives: Column[str]
    special: Column[Literal["", "defence", "ruins"]]
    names: Annotated[tuple[ShortText, ...], Field(min_length=1)]


class HouseWorld(Value):
    """A world that the rules describe, instead of rolling it."""

    terrain: ShortText
    chapters: Bonus
    money: Bonus
    defences: Count
    natives: str
    ruins: bool = False


class Prize(HouseWorld):
    """The world that every legion has explored from the start, so that all can fight for it."""

    name: ShortText
    segmentum: str
    on: bool


class Refuge(HouseWorld):
    """The world that a legion without planets finds."""

    on: bool


class SacredWorld(HouseWorld):
    segmentum: str
    # Holding it for a whole turn wins the game.
    throne: bool = False


class GalaxyRules(Value):
    starting_worlds: Annotated[int, Field(ge=0, le=20)]
    native_defences: Count
    longest_name: Annotated[int, Field(ge=20, le=60)]
    # Words that mean something else where a name may stand.
    reserved_names: tuple[str, ...]
    # When the Heresy starts, every legion has explored the sacred worlds.
    heresy_reveals: bool = False


class AstartesRules(contract.Rules):
    """All the rules.

    Natives, artefacts, Segmenta and sacred worlds are keyed by the name that players read.
    """

    settings: AstartesSettings
    legion: LegionRules
    costs: Costs
    battle: CombatRules
    skills: Skills
    galaxy: GalaxyRules
    natives: dict[ShortText, Natives]
    artefacts: Annotated[dict[ShortText, Artefact], Field(min_length=1)]
    segmenta: Annotated[dict[ShortText, SegmentumRules], Field(min_length=1)]
    sacred_worlds: dict[ShortText, SacredWorld]
    # The defaults here and above are the rules of a match that was stored without these keys.
    prize: Prize | None = None
    refuge: Refuge | None = None

    @model_validator(mode="after")
    def _names_agree(self) -> Self:
        diplomats = self.skills.diplomats
        _among("setting_names", self.setting_names, AstartesSettings.model_fields)
        _among("legion.default_skills", self.legion.default_skills, self.skills.names)
        _among("skills.diplomats.natives", diplomats.natives, self.natives)
        _among("skills.diplomats.become", [diplomats.become], self.natives)
        keywords = {*map(fold, (*self.segmenta, *self.galaxy.reserved_names))}
        _planet_names("sacred_worlds", self.sacred_worlds, keywords)
        for name, table in self.segmenta.items():
            _planet_names(f"segmenta.{name}.names", table.names, keywords)
            _among(f"segmenta.{name}.natives", filter(None, table.natives), self.natives)
        for name, world in self.sacred_worlds.items():
            _among(f"sacred_worlds.{name}.segmentum", [world.segmentum], self.segmenta)
            _among(f"sacred_worlds.{name}.natives", [world.natives], self.natives)
        if self.prize:
            _planet_names("prize.name", [self.prize.name], keywords)
            _among("prize.segmentum", [self.prize.segmentum], self.segmenta)
            _among("prize.natives", [self.prize.natives], self.natives)
            _distinct("prize.name and sacred_worlds", [self.prize.name, *self.sacred_worlds])
        if self.refuge:
            friendly = [name for name, each in self.natives.items() if not each.troops]
            _among("refuge.natives", [self.refuge.natives], friendly)
        _distinct("skills", self.skills.names)
        _distinct("artefacts", self.artefacts)
        _distinct("natives", self.natives)
        _distinct("segmenta", self.segmenta)
        _distinct("sacred_worlds", self.sacred_worlds)
        return self


def _among(key: str, names: Iterable[str], known: Collection[str]) -> None:
    for name in names:
        if name not in known:
            raise ValueError(f"{key}: {name!r} is not one of {', '.join(known)}")


def _planet_names(key: str, names: Iterable[str], keywords: Collection[str]) -> None:
    for name in names:
        if not fits_in_a_line(name) or not any(map(str.isalpha, name)) or fold(name) in keywords:
            raise ValueError(f"{key}: no order could name a planet called {name!r}")


def _distinct(key: str, names: Collection[str]) -> None:
    if len({fold(name) for name in names}) < len(names):
        raise ValueError(f"{key}: two have the same name")
