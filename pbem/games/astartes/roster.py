"""Players who join and leave."""

from pbem.games.astartes import ending, refusals, trade
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesPlayer, AstartesState, LegionDraft
from pbem.games.contract import Context, Refusal, Seat, Step
from pbem.games.values import replace


def join(
    state: AstartesState, seat: Seat, context: Context[AstartesRules]
) -> Step[AstartesState] | Refusal:
    if state.phase == "over":
        return refusals.MatchOver()
    if seat in state.legions or seat in state.drafts:
        return refusals.AlreadyPlaying(seat=seat)
    players, drafts = state.players | {seat: AstartesPlayer()}, state.drafts | {seat: LegionDraft()}
    return Step(replace(state, players=players, drafts=drafts))


def leave(state: AstartesState, seat: Seat, context: Context[AstartesRules]) -> Step[AstartesState]:
    if state.phase == "over" or not (seat in state.legions or seat in state.drafts):
        return Step(state)
    removed = ending.remove(state, seat, left=True)
    voided = trade.void_broken(removed.state, context.rules)
    return Step(voided.state, [*removed.events, *voided.events])
