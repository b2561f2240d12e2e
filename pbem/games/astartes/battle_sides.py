"""One side of a battle, of one legion or several: its commander, and who bears its losses."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from pbem.games.astartes.events import Contingent, Party
from pbem.games.astartes.orders import AcceptReinforcement, Invade, Reinforce
from pbem.games.contract import Seat

BattleTerms = Invade | Reinforce | AcceptReinforcement


@dataclass
class BattleSide:
    # By seat, or under the natives' name.
    troops: dict[str, int]
    # What each declared beforehand, in case he commands.
    terms: Mapping[Seat, BattleTerms] = field(default_factory=dict)
    natives: bool = False

    @property
    def bet(self) -> int:
        return sum(self.troops.values())

    @property
    def largest(self) -> list[str]:
        most = max(self.troops.values())
        return sorted(who for who, chapters in self.troops.items() if chapters == most)

    def keeper(self, commander: str) -> Seat | None:
        """Return the seat that the commander named to keep the planet, if it is in the battle."""
        terms = self.terms.get(commander)
        return terms.keeper if terms and terms.keeper in self.troops else None

    def take_losses(self, losses: int, commander: str) -> Party:
        """Remove the losses from this side, and return how they were shared."""
        shares = self._shares(losses, commander)
        in_order = sorted(self.troops, key=lambda who: (who != commander, who))
        party = Party(
            contingents=tuple(
                Contingent(who=who, chapters=self.troops[who], losses=shares[who])
                for who in in_order
            ),
            natives=self.natives,
            by_lot=len(self.largest) > 1,
        )
        self.troops = {who: chapters - shares[who] for who, chapters in self.troops.items()}
        return party

    def _shares(self, losses: int, commander: str) -> dict[str, int]:
        terms = self.terms.get(commander)
        first = terms.losses_first if terms else None
        if first is None or first not in self.troops:
            return _in_proportion(losses, self.troops, commander)
        borne = min(losses, self.troops[first])
        others = {who: chapters for who, chapters in self.troops.items() if who != first}
        return {first: borne} | _in_proportion(losses - borne, others, commander)


def _in_proportion(losses: int, troops: Mapping[str, int], commander: str) -> dict[str, int]:
    """Share losses in proportion, by largest remainder.

    In a tie the commander takes the odd one.
    """
    total = max(1, sum(troops.values()))
    shares = {who: losses * chapters // total for who, chapters in troops.items()}
    queue = sorted(troops, key=lambda who: (-(losses * troops[who] % total), who != commander, who))
    for who in queue[: losses - sum(shares.values())]:
        shares[who] += 1
    return shares
