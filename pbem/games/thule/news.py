"""Which of Thule's events need a player at once, and when the others reach him."""

from pbem.games.contract import NewsPolicy, Seat, Stage
from pbem.games.thule import events
from pbem.games.thule.state import VerdictBasis
from pbem.games.thule.terms import FIGHTING, Awaiting

_PICKING = (Awaiting.EVENTS, Awaiting.CHALLENGES)


def _can_wait(event: events.ThuleEvent, seat: Seat) -> bool:
    match event:
        case events.TurnBegan():
            return seat not in event.without_story
        case events.EventPicked():
            return not (event.seat == seat and event.silent)
        case events.BattleSettled(battle=battle):
            # A result on which both sides agreed is no surprise to either.
            agreed = battle.basis is VerdictBasis.AGREED and event.before is None
            return (agreed and not battle.until) or seat not in battle.pair
        case events.BattlePostponed() | events.ResultAnnulled():
            return seat not in event.battle.pair
        case events.Unpaired() | events.BattleAdjourned():
            return seat not in event.pair
        case events.HexEdited():
            return not any(tile and tile.owner == seat for tile in (event.before, event.after))
        case events.LeftOut():
            return seat not in event.seats
        case (
            events.Adjusted()
            | events.Departed()
            | events.EpithetLost()
            | events.Landed()
            | events.PickPassed()
            | events.PickSkipped()
            | events.Rests()
            | events.StoryAdmitted()
            | events.StoryNotAdmitted()
        ):
            return event.seat != seat
    return isinstance(
        event,
        events.DisasterStruck
        | events.EmpiresFounded
        | events.EpithetEarned
        | events.EpithetsSet
        | events.EquipmentSet
        | events.HexNamed
        | events.IncomeBlocked
        | events.IncomeCollected
        | events.IslandCharted
        | events.IslandRedrawn
        | events.Paired
        | events.PointsLost
        | events.PurchaseFailed
        | events.PurchasesMade
        | events.ScenarioAdded
        | events.ScenarioRemoved
        | events.ScenariosSet,
    )


def _ends_round(before: Stage, after: Stage) -> bool:
    """A month has three rounds: up to the pairings, the battles, and the purchases."""
    if after.step in _PICKING:
        return before.step not in (Awaiting.MONTH, *_PICKING)
    return not (before.phase == after.phase == "battles")


def _retells(later: events.ThuleEvent, earlier: events.ThuleEvent) -> bool:
    if isinstance(earlier, events.PickPassed) and isinstance(later, events.EventPicked):
        return earlier.seat == later.seat
    if isinstance(earlier, events.PickPassed) and isinstance(later, events.Paired):
        return earlier.seat in later.pair
    if not isinstance(later, events.MonthClosed):
        return False
    if isinstance(earlier, events.BattleSettled):
        return earlier.battle.pays_in == later.turn
    return isinstance(
        earlier, events.EventPicked | events.PickPassed | events.Paired | events.Rests
    )


def _reopening_cancels(stage: Stage, event: events.ThuleEvent) -> bool:
    match event:
        case events.EventPicked() | events.DisasterStruck():
            return stage.step == Awaiting.EVENTS
        case events.PickSkipped() | events.PickPassed():
            return stage.step in _PICKING
        case events.Paired() | events.Unpaired():
            return stage.step == Awaiting.CHALLENGES
        case events.BattleSettled():
            return stage.step in FIGHTING and event.battle.turn == stage.turn
    return False


NEWS = NewsPolicy(
    can_wait=_can_wait,
    ends_round=_ends_round,
    retells=_retells,
    reopening_cancels=_reopening_cancels,
)
