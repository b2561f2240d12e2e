"""`Cada turno`: actions that stand until they are cancelled."""

from datetime import datetime

from pbem.games.astartes import refusals
from pbem.games.astartes.actions import RULES
from pbem.games.astartes.orders import Action
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import AstartesState, PendingAction, StandingAction
from pbem.games.contract import Refusal, Seat, Step
from pbem.games.values import replace


def add(
    state: AstartesState, position: Position, action: PendingAction, now: datetime
) -> Step[AstartesState] | Refusal:
    """Add a standing action. It must be legal today, but it may wait for an action or for money."""
    standing = list(position.legion.standing)
    # Players send a whole mail again to correct one line, and must not double the rest.
    for index, each in enumerate(standing):
        if each.order == action.order and each.given_at != now:
            standing[index] = replace(each, given_at=now)
            return Step(state.with_legion(position.seat, standing=tuple(standing)))
    if refusal := _check(action.order, position):
        return refusal
    standing.append(StandingAction(**dict(action), given_at=now))
    return Step(state.with_legion(position.seat, standing=tuple(standing)))


def _check(order: Action, position: Position) -> Refusal | None:
    rule, limit = RULES[type(order)], len(position.rules.legion.action_steps)
    if len(position.legion.standing) >= limit:
        return refusals.TooManyStanding(limit=limit)
    return rule.check(order, position) or rule.check_when_given(order, position)


def cancel(state: AstartesState, seat: Seat, index: int) -> Step[AstartesState]:
    standing = state.legions[seat].standing
    return Step(state.with_legion(seat, standing=standing[:index] + standing[index + 1 :]))


def cancel_all(state: AstartesState, position: Position) -> Step[AstartesState] | Refusal:
    if not position.legion.standing:
        return refusals.NothingStanding()
    return Step(state.with_legion(position.seat, standing=()))
