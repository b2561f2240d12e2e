"""What each skill and artefact does. No other module asks whether a legion has one."""

from collections.abc import Iterator
from dataclasses import dataclass

from pbem.games.astartes.battles import Fighter
from pbem.games.astartes.rules import AstartesRules, Skill
from pbem.games.astartes.state import Legion, Planet, Resources
from pbem.games.astartes.throws import D6


@dataclass(frozen=True)
class Talents:
    legion: Legion
    rules: AstartesRules

    def _has(self, skill: Skill) -> bool:
        return skill.name in self.legion.skills

    def _if_has(self, skill: Skill, amount: int) -> int:
        return amount if self._has(skill) else 0

    def artefact_bonus(self, use: str) -> int:
        """Add up the legion's artefact bonuses for one use, which is a field of `Artefact`."""
        return sum(getattr(self.rules.artefacts[name], use) for name in self.legion.artefacts)

    def bonuses_of(self, planet: Planet) -> tuple[int, int]:
        if self._has(self.rules.skills.unbreakable):
            return max(0, planet.chapters), max(0, planet.money)
        return planet.chapters, planet.money

    def extra_income(self) -> Iterator[tuple[str, Resources]]:
        """Yield each extra income, with the name of the skill or artefact that gives it."""
        for skill in self.rules.skills.stable_gene_seed, self.rules.skills.tech_affinity:
            if self._has(skill):
                yield skill.name, Resources(chapters=skill.chapters, money=skill.money)
        for name in self.legion.artefacts:
            artefact = self.rules.artefacts[name]
            if artefact.chapters or artefact.money:
                yield name, Resources(chapters=artefact.chapters, money=artefact.money)

    @property
    def own_defences(self) -> int:
        siege = self.rules.skills.siege_experts
        return self._if_has(siege, siege.defences)

    def defences_of(self, planet: Planet) -> int:
        """Return how many of an enemy planet's Defensas count against this legion."""
        return 0 if self._has(self.rules.skills.siege_experts) else planet.defences

    @property
    def bombardment_discount(self) -> int:
        terror = self.rules.skills.terror_tactics
        return self._if_has(terror, terror.discount)

    @property
    def bombardment_casualties(self) -> int:
        terror = self.rules.skills.terror_tactics
        return self._if_has(terror, terror.casualties)

    @property
    def sabotage_discount(self) -> int:
        fast = self.rules.skills.fast_attack
        return self._if_has(fast, fast.discount)

    @property
    def sabotage_loot(self) -> int:
        fast = self.rules.skills.fast_attack
        return self._if_has(fast, fast.loot)

    @property
    def infiltrates(self) -> bool:
        """Whether the legion spies for free, and may kill when it does."""
        return self._has(self.rules.skills.infiltrators)

    @property
    def negotiates(self) -> bool:
        return self._has(self.rules.skills.diplomats)

    def befriends(self, natives: str) -> bool:
        willing = self.negotiates and natives not in self.legion.no_diplomacy
        return willing and natives in self.rules.skills.diplomats.natives

    @property
    def spoils(self) -> Resources:
        prisoners = self.rules.skills.prisoners
        spoils = Resources(chapters=prisoners.chapters, money=prisoners.money)
        return spoils if self._has(prisoners) else Resources()

    def attacking(self, planet: Planet) -> Fighter:
        shock = self.rules.skills.shock_troops
        return Fighter(
            attribute=self.legion.attributes.extermination,
            dice=(shock.die if self._has(shock) else D6, *self._extra_dice()),
            artefact=self.artefact_bonus("attack"),
            shock=self._if_has(shock, shock.casualties),
            saved=self._saved(),
            defences=self.defences_of(planet),
        )

    def defending(self) -> Fighter:
        return Fighter(
            attribute=self.legion.attributes.extermination,
            dice=(D6, *self._extra_dice()),
            artefact=self.artefact_bonus("defend"),
            saved=self._saved(),
        )

    def _extra_dice(self) -> tuple[int, ...]:
        strategists = self.rules.skills.strategists
        return (D6,) * self._if_has(strategists, strategists.dice)

    def _saved(self) -> int:
        support = self.rules.skills.heavy_support
        return self._if_has(support, support.saved)
