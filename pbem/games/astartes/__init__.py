"""Astartes: secret, simultaneous orders in a galaxy that grows as it is explored."""

from pbem.games.astartes import flow, invariants, odds, overrides, plan, roster, viewing
from pbem.games.astartes.bots import playing
from pbem.games.astartes.events import AstartesEvent, shows_map
from pbem.games.astartes.news import NEWS
from pbem.games.astartes.orders import AstartesOrder, AstartesOverride
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Game

GAME: Game[AstartesRules, AstartesState, AstartesView] = Game(
    rules=AstartesRules,
    state=AstartesState,
    orders=AstartesOrder,
    overrides=AstartesOverride,
    events=AstartesEvent,
    phases=("setup", "orders", "review", "over"),
    start=flow.start,
    stage=flow.stage,
    view=viewing.view,
    summary=viewing.summary,
    give=plan.give,
    plan=plan.pending,
    withdraw=plan.withdraw,
    close=flow.close,
    reschedule=flow.reschedule,
    reopen=flow.reopen,
    join=roster.join,
    leave=roster.leave,
    finish=flow.finish,
    override=overrides.apply,
    settle=flow.settle,
    set_bot=playing.set_bot,
    autopilot=playing.autopilot_offer,
    carries_over=playing.holds_for_any_turn,
    broken=invariants.broken,
    answer=odds.answer,
    news=NEWS,
    shows_map=shows_map,
    warnings=viewing.warnings,
    scores=viewing.scores,
    player_numbers=viewing.player_numbers,
)
