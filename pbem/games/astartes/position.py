"""All that an order may be checked against: the public map, and the writer's own legion."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from pbem.games.astartes.galaxy import Galaxy
from pbem.games.astartes.orders import Goods
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Deal, Legion, Planet, Resources
from pbem.games.astartes.talents import Talents
from pbem.games.contract import Seat


@dataclass(frozen=True)
class Position:
    seat: Seat
    legion: Legion
    # The deals that bind him this turn.
    agreed: Sequence[Deal]
    galaxy: Galaxy
    rules: AstartesRules

    @classmethod
    def of(
        cls, state: AstartesState, seat: Seat, rules: AstartesRules, galaxy: Galaxy | None = None
    ) -> "Position":
        agreed = [
            deal
            for deal in state.all_deals()
            if deal.status == "agreed" and seat in (deal.sender, deal.receiver)
        ]
        return cls(seat, state.legions[seat], agreed, galaxy or Galaxy(state), rules)

    @cached_property
    def talents(self) -> Talents:
        return Talents(self.legion, self.rules)

    @property
    def planets(self) -> list[Planet]:
        return self.galaxy.owned_by(self.seat)

    @property
    def held(self) -> Resources:
        return Resources(chapters=self.legion.chapters, money=self.legion.money)

    @property
    def owed(self) -> list[Goods]:
        return [deal.owed_by(self.seat) for deal in self.agreed]

    @property
    def expected(self) -> list[Goods]:
        return [deal.owed_by(deal.partner_of(self.seat)) for deal in self.agreed]

    def will_learn(self, planet: str) -> bool:
        return any(planet in goods.locations + goods.planets for goods in self.expected)

    @property
    def action_limit(self) -> int:
        return sum(len(self.planets) >= step for step in self.rules.legion.action_steps)
