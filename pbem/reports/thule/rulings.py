"""The commands with which the master can answer each of the game's questions."""

from datetime import timedelta

from pbem.games.contract import Command
from pbem.games.thule import events, orders
from pbem.games.thule.state import Battle
from pbem.games.thule.terms import FinaleEnding
from pbem.games.thule.view import ThuleView
from pbem.orders import master

_EXTENSION = timedelta(days=3)


def rulings_for(
    question: Battle | events.ArmiesMissing | events.EndingWanted, view: ThuleView
) -> list[Command]:
    """List the commands to offer as buttons. A battle stands for the dispute about it."""
    match question:
        case Battle():
            return _verdicts(question, view)
        case events.ArmiesMissing():
            start = [master.Begin(), master.Extend(by=_EXTENSION)]
            admissions = (orders.AdmitStory(seat=seat) for seat in question.seats)
            return [*(start if question.can_start else [master.End()]), *admissions]
        case events.EndingWanted():
            return [
                orders.EndFinale(ending=FinaleEnding.LARGEST, seat=question.champion),
                orders.EndFinale(ending=FinaleEnding.ALLIES),
                *(orders.EndFinale(ending=FinaleEnding.SURVIVOR, seat=s) for s in view.players),
            ]


def _verdicts(battle: Battle, view: ThuleView) -> list[Command]:
    """Offer each side's result, and to annul one that is only denied."""
    first, second = battle.pair
    theirs = [each for each in (*view.battles, *view.adjourned) if first in each.pair]
    turn = battle.turn if sum(second in each.pair for each in theirs) > 1 else None
    results = [
        orders.SetResult(first=first, second=second, winner=r.winner, grade=r.grade, turn=turn)
        for r in battle.reports.values()
    ]
    annulment = orders.AnnulResult(seat=first, rival=second if theirs[1:] else None, turn=turn)
    return [*results] if results[1:] else [*results, annulment]
