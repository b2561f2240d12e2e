"""A battle as its mails tell it: each side's army, its result, and a sentence of colour."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.contract import Seat
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Battle, EarnedEpithet, VerdictBasis
from pbem.games.thule.terms import Card
from pbem.games.thule.view import OwnBattle, ThuleView

# How many sentences of colour the catalogue has for each kind of result.
VARIANTS = 3

CardEffect = Literal["elite_army", "all_or_nothing", "scouts", "both_scout"]
OutcomeKind = Literal[
    "pending", "postponed", "disputed", "unplayed", "unplayed_opening", "forfeit", "agreed",
    "lone", "ruled", "default",
]  # fmt: skip


@dataclass(frozen=True)
class ArmySheet:
    # Empty when it would only repeat his name.
    army: str
    base: int
    bonus: int
    crowns: int
    bought: int
    # He has crowns, and has yet to say how many he spends.
    may_grow: bool
    cards: Sequence[tuple[Card, CardEffect]]
    honours: Sequence[EarnedEpithet]

    @property
    def points(self) -> int:
        return self.base + self.bonus + self.bought


@dataclass(frozen=True)
class BattleSummary:
    kind: OutcomeKind
    # The victory points, from the higher, if the reports that decided it give the same.
    score: tuple[int, int] | None = None


@dataclass(frozen=True)
class BattleColour:
    # A grade, "victory" for one that has none, or "draw".
    kind: str
    variant: int
    winner: Seat
    loser: Seat


def side_of(battle: Battle, seat: Seat, view: ThuleView, rules: ThuleRules) -> ArmySheet:
    side, player = battle.sides[seat], view.players.get(seat)
    both_scout = all(Card.SCOUTS in each.cards for each in battle.sides.values())
    effects: dict[Card, CardEffect] = {
        Card.ELITE_ARMY: "elite_army",
        Card.ALL_OR_NOTHING: "all_or_nothing",
        Card.SCOUTS: "both_scout" if both_scout else "scouts",
    }
    return ArmySheet(
        army=player.army if player and player.army != seat else "",
        base=rules.battle.army_points if battle.turn else rules.opening.army_points,
        bonus=side.bonus,
        crowns=side.crowns or 0,
        bought=(side.crowns or 0) * rules.battle.points_per_crown,
        may_grow=bool(side.crowns is None and player and player.crowns),
        cards=[(card, effects[card]) for card in side.cards],
        honours=[each for each in player.honours if each.turn < battle.turn] if player else [],
    )


def outcome_of(battle: Battle) -> BattleSummary:
    scores = {(max(s.score), min(s.score)) for s in battle.sides.values() if s.score}
    score = scores.pop() if len(scores) == 1 else None
    match battle.basis:
        case VerdictBasis.AGREED:
            return BattleSummary("agreed", score)
        case VerdictBasis.LONE:
            return BattleSummary("lone", score)
        case VerdictBasis.RULED:
            return BattleSummary("ruled")
        case VerdictBasis.DEFAULT:
            return BattleSummary("default")
        case VerdictBasis.FORFEIT:
            return BattleSummary("forfeit")
        case VerdictBasis.UNPLAYED:
            return BattleSummary("unplayed" if battle.turn else "unplayed_opening")
    waiting: OutcomeKind = "postponed" if battle.until else "pending"
    return BattleSummary("disputed" if battle.disputed else waiting)


def default_of(battle: Battle) -> Literal["lower_grade", "adjourned", "draw"]:
    """Say what becomes of a disputed battle if nobody acts."""
    if battle.same_winner:
        return "lower_grade"
    return "adjourned" if battle.turn else "draw"


def own_battle(battle: Battle, view: ThuleView) -> OwnBattle | None:
    """Return what the reader can order about a battle, if it is his and still open."""
    own = view.own.open_battles if view.own else ()
    return next((each for each in own if each.battle.key == battle.key), None)


def colour_of(battle: Battle, view: ThuleView) -> BattleColour | None:
    """Choose a played battle's sentence. It differs from its neighbours' and from last month's."""
    if not (battle.verdict and battle.basis and battle.basis.played):
        return None
    verdict = battle.verdict
    place = sum(each.pair < battle.pair for each in view.battles)
    winner = verdict.winner or battle.pair[0]
    kind = verdict.grade or ("victory" if verdict.winner else "draw")
    return BattleColour(kind, (battle.turn + place) % VARIANTS, winner, battle.rival(winner))
