"""What one seat knows: the public map and players, and his own legion."""

from collections.abc import Iterable
from datetime import datetime
from typing import NamedTuple
from zlib import crc32

from pydantic import SerializeAsAny

from pbem.games.astartes.orders import Action, EveryTurn, SetHomeworld
from pbem.games.astartes.refusals import TooManyActions
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.spelling import fold
from pbem.games.astartes.state import (
    AstartesPlayer,
    AttackInvitation,
    Deal,
    Legion,
    LegionDraft,
    Phase,
    Planet,
    Resources,
)
from pbem.games.contract import Command, Order, Refusal, Seat
from pbem.games.values import Named, Value


class Holding(Value):
    """One of the reader's planets, with this turn's orders as they stand."""

    planet: str
    ordered: int
    # Fewer than ordered, when the legion has too few chapters.
    garrison: int
    minimum: int
    # What it gives when it has its minimum.
    yields: Resources

    @property
    def pays(self) -> bool:
        return self.garrison >= self.minimum


class AstartesPlanLine(Value):
    order: SerializeAsAny[Order]
    cost: Resources = Resources()
    # Why the turn would skip it.
    skipped: SerializeAsAny[Refusal] | None = None
    # It was ordered for every turn.
    standing: bool = False

    @property
    def as_given(self) -> Order:
        if self.standing and isinstance(self.order, Action):
            return EveryTurn(order=self.order)
        return self.order

    @property
    def gives_way(self) -> bool:
        """Whether it is a standing action for which this turn's own orders leave no room."""
        return self.standing and isinstance(self.skipped, TooManyActions)


class TurnBudget(Value):
    """A legion's turn in figures. The receipt shows it, and the turn obeys it."""

    holdings: tuple[Holding, ...]
    garrisoned: int
    income: Resources
    promised: Resources
    # After promises, garrisons and income.
    available: Resources
    action_limit: int
    # The actions, then the reinforcements, then the standing actions.
    lines: tuple[AstartesPlanLine, ...]
    left: Resources

    @property
    def unused_actions(self) -> int:
        """How many actions neither this turn's orders nor the standing ones take."""
        taken = (e for e in self.lines if e.order.listed and not (e.standing and e.skipped))
        return max(0, self.action_limit - len(list(taken)))

    def most_invaders(self, rules: AstartesRules) -> int:
        """Return how many chapters to suggest for an invasion, or 0 for none.

        One stays in reserve, as the rules advise, and a lone invader conquers nothing.
        """
        troops = min(self.left.chapters - 1, self.left.money * rules.costs.invaders_per_coin)
        return troops if troops > 1 else 0


class Caution(Named):
    """A likely blunder, with the lines that would avoid it."""

    instead: tuple[SerializeAsAny[Command], ...] = ()

    @property
    def topic(self) -> str:
        """A name that stays the same while it warns of the same thing."""
        facts = self.model_dump_json(exclude={"instead", "number"})
        return f"{self.kind} {crc32(facts.encode()):08x}"


class Option(Value):
    """A legal order with its cost, to offer as a link in a mail."""

    order: SerializeAsAny[Order]
    cost: Resources


class OpenOffer(Value):
    number: int
    deal: Deal
    accept: SerializeAsAny[Order]
    reject: SerializeAsAny[Order]


class OwnLegion(Value):
    legion: Legion
    importance: int
    budget: TurnBudget
    # As `Game.plan` numbers it.
    plan: tuple[AstartesPlanLine, ...]
    cautions: tuple[SerializeAsAny[Caution], ...]
    # Those made to him that he can still answer.
    offers: tuple[OpenOffer, ...]
    agreed: tuple[Deal, ...]
    # Those that he has sent or received this turn.
    invitations: tuple[AttackInvitation, ...]
    # The legions whose offer of a pact he has not answered.
    pact_offers: tuple[Seat, ...]
    # A few of each kind.
    options: tuple[Option, ...]


class UnfinishedLegion(Value):
    """The reader's legion while he creates it."""

    draft: LegionDraft
    # Of "name", "attributes", "skills" and "homeworld".
    missing: tuple[str, ...]
    # Complete, and his to take as it is.
    sample_homeworld: SetHomeworld


class Census(NamedTuple):
    """The names of a Segmentum's planets, by who holds them."""

    owned: list[tuple[Seat, list[str]]]
    free: list[str]
    hostile: list[str]


class AstartesView(Value):
    seat: Seat | None
    turn: int
    phase: Phase
    deadline: datetime | None
    heresy: bool
    segmenta: tuple[str, ...]
    planets: dict[str, Planet]
    players: dict[Seat, AstartesPlayer]
    # Whose legion is not complete yet.
    unfinished: tuple[Seat, ...]
    winners: tuple[Seat, ...]
    bots: tuple[Seat, ...] = ()
    creating: UnfinishedLegion | None = None
    own: OwnLegion | None = None

    @property
    def homeworld(self) -> str | None:
        return self.players[self.seat].homeworld if self.seat in self.players else None

    def planet_called(self, name: str) -> Planet:
        """Find a planet by its name, or by one that it had."""
        renamed = (each for each in self.planets.values() if fold(name) in each.folded_names)
        return self.planets.get(name) or next(renamed)

    def planets_in(self, segmentum: str, among: Iterable[str] | None = None) -> list[Planet]:
        planets = self.planets.values() if among is None else map(self.planets.__getitem__, among)
        return _by_name(each for each in planets if each.segmentum == segmentum)

    def census(self, segmentum: str) -> Census:
        owned: dict[Seat, list[str]] = {}
        free: list[str] = []
        hostile: list[str] = []
        for planet in self.planets_in(segmentum):
            if planet.owner is not None:
                owned.setdefault(planet.owner, []).append(planet.name)
            elif not planet.destroyed:
                (hostile if planet.troops else free).append(planet.name)
        return Census(sorted(owned.items()), free, hostile)

    def planets_of(self, seat: Seat) -> list[Planet]:
        return _by_name(each for each in self.planets.values() if each.owner == seat)


def _by_name(planets: Iterable[Planet]) -> list[Planet]:
    return sorted(planets, key=lambda planet: fold(planet.name))
