"""Sobrenombres: three for each army, each given once, to characters who survived a battle."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import events, refusals
from pbem.games.thule.orders import GiveEpithet, SetEquipment
from pbem.games.thule.rules import Epithet, ThuleRules
from pbem.games.thule.spelling import fold
from pbem.games.thule.state import BattleVerdict, EarnedEpithet, PlayedBattle, ThuleState
from pbem.games.thule.terms import BattleOutcome
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace

_LONGEST_TEXT = 500


def of_army(state: ThuleState, army: str, rules: ThuleRules) -> tuple[Epithet, ...]:
    known = rules.army_called(army)
    return state.epithets.get(fold(army), known.epithets if known else ())


def just_fought(state: ThuleState, seat: Seat) -> list[PlayedBattle]:
    """List a seat's last battle, and any postponed one that he has played since his last turn.

    Until a battle has a result, his own report of it counts, and comes first.
    """
    reported, settled = [], []
    for battle in reversed(state.battles_of(seat)):
        report = battle.sides[seat].report
        if report and not battle.verdict and (battle.turn == state.turn or battle.until):
            reported.append(PlayedBattle(turn=battle.turn, verdict=report))
        elif battle.until and battle.verdict and battle.basis and battle.basis.played:
            settled.append(PlayedBattle(turn=battle.turn, verdict=battle.verdict))
    last = state.players[seat].last_battle
    superseded = last is None or any(each.turn >= last.turn for each in reported)
    return [*reported, *([last] if last and not superseded else ()), *settled]


def _deserved(epithet: Epithet, seat: Seat, verdict: BattleVerdict) -> bool:
    if epithet.needs_loss is None:
        return True
    heavy = verdict.grade is not None and verdict.grade.rank >= epithet.needs_loss.rank
    return heavy and verdict.outcome(seat) is BattleOutcome.LOSS


def available(state: ThuleState, seat: Seat, rules: ThuleRules) -> tuple[Epithet, ...]:
    """Return the epithets that a seat could give now."""
    player, fought = state.players[seat], just_fought(state, seat)
    return tuple(
        epithet
        for epithet in of_army(state, player.army, rules)
        if any(_deserved(epithet, seat, each.verdict) for each in fought)
        if fold(epithet.name) not in player.honours
    )


def give(campaign: Campaign, seat: Seat, order: GiveEpithet) -> Refusal | None:
    player, recent = campaign.player(seat), just_fought(campaign.state, seat)
    own = of_army(campaign.state, player.army, campaign.rules)
    epithet = next((each for each in own if fold(each.name) == fold(order.epithet)), None)
    if not own:
        return refusals.NoEpithetsYet(army=player.army)
    if epithet is None:
        return refusals.NotAnEpithet(name=order.epithet, available=tuple(e.name for e in own))
    if not recent:
        return refusals.NoBattleFought()
    held = player.honours.get(fold(epithet.name))
    same_one = held and fold(held.character) == fold(order.character)
    if held and same_one and order.equipment and all(held.turn != each.turn for each in recent):
        return equip(
            campaign, seat, SetEquipment(character=held.character, equipment=order.equipment)
        )
    fitting = [each for each in recent if _deserved(epithet, seat, each.verdict)]
    fought = min(fitting or recent, key=lambda each: not held or each.turn != held.turn)
    longest = max(len(order.character), len(order.place), len(order.equipment))
    if not order.character.strip() or longest > _LONGEST_TEXT:
        return refusals.BadName(longest=_LONGEST_TEXT)
    for key, other in sorted(player.honours.items()):
        same = key == fold(epithet.name), fold(other.character) == fold(order.character)
        # The same line again corrects the equipment, until he fights another battle.
        if any(same) and not (all(same) and other.turn == fought.turn):
            return refusals.EpithetGiven(character=other.character, name=other.epithet.name)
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


def equip(campaign: Campaign, seat: Seat, order: SetEquipment) -> Refusal | None:
    """Note a character's equipment: at any time if he has none, else until the next battle."""
    honours = campaign.player(seat).honours
    key = next((k for k, h in honours.items() if fold(h.character) == fold(order.character)), None)
    if key is None:
        known = tuple(sorted(each.character for each in honours.values()))
        return refusals.NoSuchCharacter(character=order.character, known=known)
    if not 0 < len(order.equipment) <= _LONGEST_TEXT:
        return refusals.BadName(longest=_LONGEST_TEXT)
    held = honours[key]
    if held.equipment == order.equipment:
        return refusals.AlreadySo()
    if held.equipment and all(held.turn != each.turn for each in just_fought(campaign.state, seat)):
        return refusals.EquipmentIsFixed(character=held.character, equipment=held.equipment)
    honour = replace(held, equipment=order.equipment)
    campaign.change_player(seat, honours=honours | {key: honour})
    campaign.tell(events.EquipmentSet(seat=seat, honour=honour))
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
