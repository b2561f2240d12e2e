"""How a battle is told to one reader."""

from dataclasses import dataclass
from typing import Literal
from zlib import crc32

from pbem.games.astartes.battles import BattleResult
from pbem.games.astartes.events import BattleFought, Party
from pbem.games.contract import Seat

PlanetVerdict = Literal["you_conquer", "conquers", "you_keep", "keeps", "natives_keep", "empty"]
BattleRuling = Literal[
    "landed", "not_landed", "equal_bets", "attacker_bet_more", "defender_bet_more",
    "attacker_alone", "defender_alone", "both_failed",
]  # fmt: skip
BattleMood = Literal[
    "unopposed", "adrift", "slaughter", "upset", "rout", "costly", "last_stand", "repulse",
    "stalemate",
]  # fmt: skip

# The catalogue has this many sentences for each mood.
VARIANTS = 2


@dataclass(frozen=True)
class BattleStory:
    # The class of its box.
    tone: Literal["card", "good", "bad"]
    verdict: PlanetVerdict
    attackers_left: bool
    # Which of the rulebook's outcomes applied.
    ruling: BattleRuling
    mood: BattleMood
    variant: int
    # Some side would have lost more than it bet.
    capped: bool
    # The losses are more than those of the outcome alone.
    itemised: bool


def fights_in(party: Party, seat: Seat | None) -> bool:
    return not party.natives and any(each.who == seat for each in party.contingents)


def battle_story(event: BattleFought, reader: Seat | None) -> BattleStory:
    battle = event.battle
    sides = battle.attacker, battle.defender
    won = battle.fate == ("taken" if fights_in(event.attackers, reader) else "held")
    capped = any(side.uncapped > side.bet for side in sides)
    return BattleStory(
        tone="card" if reader is None else "good" if won else "bad",
        verdict=_verdict(event, reader),
        ruling=_ruling(battle),
        mood=_mood(battle),
        # Both sides, and a later copy of the report, read the same sentence.
        variant=(crc32(event.planet.encode()) + event.number + battle.attacker.bet) % VARIANTS,
        attackers_left=battle.attacker.losses < battle.attacker.bet,
        capped=capped,
        itemised=capped or any(side.by_margin or side.by_shock or side.saved for side in sides),
    )


def _verdict(event: BattleFought, reader: Seat | None) -> PlanetVerdict:
    battle = event.battle
    if battle.fate == "taken":
        return "you_conquer" if event.holder == reader else "conquers"
    if event.holder:
        return "you_keep" if event.holder == reader else "keeps"
    survive = battle.fate == "held" and battle.defender.losses < battle.defender.bet
    return "natives_keep" if survive else "empty"


def _ruling(battle: BattleResult) -> BattleRuling:
    attacker, defender = battle.attacker, battle.defender
    if not defender.bet:
        return "landed" if attacker.throw.success else "not_landed"
    if attacker.throw.success and defender.throw.success:
        if attacker.bet == defender.bet:
            return "equal_bets"
        return "attacker_bet_more" if battle.winner == "attacker" else "defender_bet_more"
    if attacker.throw.success:
        return "attacker_alone"
    return "defender_alone" if defender.throw.success else "both_failed"


def _mood(battle: BattleResult) -> BattleMood:
    attacker, defender = battle.attacker, battle.defender
    if not defender.bet:
        return "unopposed" if battle.fate == "taken" else "adrift"
    if battle.fate == "emptied":
        return "slaughter"
    if battle.fate == "taken":
        if attacker.bet < defender.bet:
            return "upset"
        return "costly" if 2 * attacker.losses >= attacker.bet else "rout"
    if battle.winner is None:
        return "stalemate"
    return "last_stand" if defender.bet < attacker.bet else "repulse"
