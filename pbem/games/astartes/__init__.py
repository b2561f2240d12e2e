"""Astartes: secret, simultaneous orders in a galaxy that grows as it is explored."""

from pbem.games.astartes import match, odds, overrides, planning, viewing
from pbem.games.astartes.events import AstartesEvent
from pbem.games.astartes.orders import AnyOrder, AnyOverride
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import State
from pbem.games.astartes.view import View
from pbem.games.contract import Game

GAME: Game[AstartesRules, State, View] = Game(
    rules=AstartesRules,
    state=State,
    orders=AnyOrder,
    overrides=AnyOverride,
    events=AstartesEvent,
    phases=("setup", "orders", "review", "over"),
    start=match.start,
    stage=match.stage,
    view=viewing.view,
    summary=viewing.summary,
    give=planning.give,
    plan=planning.plan,
    withdraw=planning.withdraw,
    close=match.close,
    reschedule=match.reschedule,
    reopen=match.reopen,
    join=match.join,
    leave=match.leave,
    finish=match.finish,
    override=overrides.override,
    settle=match.settle,
    broken=overrides.broken,
    answer=odds.answer,
    scores=viewing.scores,
    roll=viewing.roll,
)
