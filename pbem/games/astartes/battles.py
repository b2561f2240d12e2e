"""One battle: two bets, two throws, and four outcomes."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.astartes.rules import AstartesRules, Natives
from pbem.games.astartes.throws import D6, Throw
from pbem.games.values import Value

BattleRole = Literal["attacker", "defender"]
PlanetFate = Literal["taken", "emptied", "held"]


@dataclass(frozen=True)
class Fighter:
    """What a commander brings to a battle, besides troops."""

    attribute: int
    # The sides of each die.
    dice: tuple[int, ...] = (D6,)
    artefact: int = 0
    shock: int = 0
    saved: int = 0
    # The enemy's Defensas that count against him.
    defences: int = 0

    @classmethod
    def of(cls, natives: Natives) -> "Fighter":
        return cls(natives.attribute)

    def throw(self, bet: int, enemy_bet: int, dice: Sequence[int], rules: AstartesRules) -> Throw:
        return Throw(
            needs=self.attribute,
            numbers=_for_numbers(bet, enemy_bet, rules.battle.most_for_numbers),
            artefact=self.artefact,
            defences=self.defences,
            dice=tuple(dice),
        )


@dataclass(frozen=True)
class Combatant:
    fighter: Fighter
    bet: int
    # As they fell. An army of nobody rolls none.
    dice: Sequence[int]


class SideResult(Value):
    """One side's throw, and its losses term by term."""

    bet: int
    throw: Throw
    by_outcome: int
    by_margin: int = 0
    by_shock: int = 0
    saved: int = 0

    @property
    def uncapped(self) -> int:
        return self.by_outcome + self.by_margin + self.by_shock - self.saved

    @property
    def losses(self) -> int:
        return min(self.bet, max(0, self.uncapped))


class BattleResult(Value):
    attacker: SideResult
    defender: SideResult
    winner: BattleRole | None
    fate: PlanetFate


def fight(attacker: Combatant, defender: Combatant, rules: AstartesRules) -> BattleResult:
    attack = attacker.fighter.throw(attacker.bet, defender.bet, attacker.dice, rules)
    defence = defender.fighter.throw(defender.bet, attacker.bet, defender.dice, rules)
    few, lower_bet = rules.battle.winner_losses, min(attacker.bet, defender.bet)

    winner: BattleRole | None
    if attack.success and not defence.success:
        winner, attacker_loses, defender_loses = "attacker", few, defender.bet
    elif defence.success and not attack.success:
        winner, attacker_loses, defender_loses = "defender", attacker.bet, few
    elif attack.success and defence.success:
        winner = "attacker" if attacker.bet > defender.bet else "defender"
        attacker_loses = defender_loses = lower_bet
    else:
        winner, attacker_loses, defender_loses = None, lower_bet, lower_bet

    if defender.bet:
        attackers = _side_result(attacker, attack, attacker_loses, defender, defence)
        defenders = _side_result(defender, defence, defender_loses, attacker, attack)
    else:
        attackers = SideResult(bet=attacker.bet, throw=attack, by_outcome=0)
        defenders = SideResult(bet=0, throw=defence, by_outcome=0)
    fate = _fate(winner, attackers, defenders, rules)
    return BattleResult(attacker=attackers, defender=defenders, winner=winner, fate=fate)


def _for_numbers(bet: int, enemy_bet: int, most: int) -> int:
    """Return the bonus for numbers: +1 for the larger bet, +2 for double, +3 for triple."""
    if bet <= enemy_bet:
        return 0
    return min(most, bet // enemy_bet) if enemy_bet else most


def _side_result(
    army: Combatant, throw: Throw, by_outcome: int, enemy: Combatant, enemy_throw: Throw
) -> SideResult:
    return SideResult(
        bet=army.bet,
        throw=throw,
        by_outcome=by_outcome,
        by_margin=enemy_throw.margin,
        by_shock=enemy.fighter.shock,
        saved=army.fighter.saved,
    )


def _fate(
    winner: BattleRole | None, attackers: SideResult, defenders: SideResult, rules: AstartesRules
) -> PlanetFate:
    if winner == "attacker":
        return "taken" if attackers.losses < attackers.bet else "emptied"
    if winner == "defender" or rules.settings.stalemate_empties:
        return "held" if defenders.losses < defenders.bet else "emptied"
    return "held"
