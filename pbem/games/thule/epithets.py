"""Sobrenombres: three for each army, each given once, to characters who survived a battle."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import events, refusals
from pbem.games.thule.orders import GiveEpithet
from pbem.games.thule.rules import Epithet, ThuleRules
from pbem.games.thule.spelling import fold
from pbem.games.thule.state import BattleVerdict, EarnedEpithet, PlayedBattle, ThuleState
from pbem.games.thule.terms import BattleOutcome
from pbem.games.thule.working_copy import Campaign

_LONGEST_TEXT = 500


def of_army(state: ThuleState, army: str, rules: ThuleRules) -> tuple[Epithet, ...]:
    known = rules.army_called(army)
    return state.epithets.get(fold(army), known.epithets if known else ())


def last_fought(state: ThuleState, seat: Seat) -> PlayedBattle | None:
    """Return a seat's last battle. Until it has a result, his own report of it counts."""
    battle = state.battle_of(seat)
    if battle and not battle.verdict and (report := battle.sides[seat].report):
        return PlayedBattle(turn=battle.turn, verdict=report)
    return state.players[seat].last_battle


def _deserved(epithet: Epithet, seat: Seat, verdict: BattleVerdict) -> bool:
    if epithet.needs_loss is None:
        return True
    heavy = verdict.grade is not None and verdict.grade.rank >= epithet.needs_loss.rank
    return heavy and verdict.outcome(seat) is BattleOutcome.LOSS


def available(state: ThuleState, seat: Seat, rules: ThuleRules) -> tuple[Epithet, ...]:
    """Return the epithets that a seat could give now."""
    player, fought = state.players[seat], last_fought(state, seat)
    return tuple(
        epithet
        for epithet in of_army(state, player.army, rules)
        if fought and _deserved(epithet, seat, fought.verdict)
        if fold(epithet.name) not in player.honours
    )


def give(campaign: Campaign, seat: Seat, order: GiveEpithet) -> Refusal | None:
    player, fought = campaign.player(seat), last_fought(campaign.state, seat)
    own = of_army(campaign.state, player.army, campaign.rules)
    epithet = next((each for each in own if fold(each.name) == fold(order.epithet)), None)
    if not own:
        return refusals.NoEpithetsYet(army=player.army)
    if epithet is None:
        return refusals.NotAnEpithet(name=order.epithet, available=tuple(e.name for e in own))
    if fought is None:
        return refusals.NoBattleFought()
    longest = max(len(order.character), len(order.place), len(order.equipment))
    if not order.character.strip() or longest > _LONGEST_TEXT:
        return refusals.BadName(longest=_LONGEST_TEXT)
    for key, held in sorted(player.honours.items()):
        same = key == fold(epithet.name), fold(held.character) == fold(order.character)
        # The same line again corrects the equipment, until he fights another battle.
        if any(same) and not (all(same) and held.turn == fought.turn):
            return refusals.EpithetGiven(character=held.character, name=held.epithet.name)
    if epithet.needs_loss and not _deserved(epithet, seat, fought.verdict):
        return refusals.EpithetNeedsLoss(name=epithet.name, grade=epithet.needs_loss)
    if epithet.needs_place and not order.place:
        return refusals.EpithetNeedsPlace(name=epithet.name)
    honour = EarnedEpithet(
        character=order.character,
        epithet=epithet,
        place=order.place,
        equipment=order.equipment,
        turn=fought.turn,
    )
    campaign.change_player(seat, honours=player.honours | {fold(epithet.name): honour})
    campaign.tell(events.EpithetEarned(seat=seat, honour=honour))
    return None


def review(campaign: Campaign, seat: Seat, turn: int, played: BattleVerdict | None) -> None:
    """Take back the epithets given for a battle that its final result does not justify."""
    kept = {}
    for key, honour in sorted(campaign.player(seat).honours.items()):
        if honour.turn != turn or (played and _deserved(honour.epithet, seat, played)):
            kept[key] = honour
        else:
            campaign.tell(events.EpithetLost(seat=seat, honour=honour))
    campaign.change_player(seat, honours=kept)
