"""`Repite`: remembering a legion's orders, and giving again those that are still legal."""

from collections.abc import Callable

from pbem.games.astartes import events, refusals
from pbem.games.astartes.orders import Explore, Garrison, Repeatable
from pbem.games.astartes.position import Position
from pbem.games.astartes.spelling import fold
from pbem.games.astartes.state import AstartesState, PastOrders
from pbem.games.contract import Command, Event, Refusal, Step
from pbem.games.values import replace


def remember(position: Position, turn: int) -> PastOrders | None:
    """Return what a legion could repeat after this turn. Garrisons that stand need no repeating."""
    given = position.legion.orders
    garrisons = {} if position.rules.settings.standing_garrisons else given.garrisons
    orders = (
        *(Garrison(planet=name, chapters=n) for name, n in sorted(garrisons.items())),
        *(pending.order for pending in given.actions),
        *(order for _, order in sorted(given.reinforcements.items())),
        *given.welcomes,
    )
    return PastOrders(turn=turn, orders=orders) if orders else position.legion.last_orders


def repeat(
    state: AstartesState,
    position: Position,
    give: Callable[[AstartesState, Repeatable], Step[AstartesState] | Refusal],
) -> Step[AstartesState] | Refusal:
    seat, past = position.seat, position.legion.last_orders
    if past is None:
        return refusals.NothingToRepeat()
    wanted = [_updated(each, position) for each in past.orders if not _overruled(each, position)]
    news: list[Event] = []
    left_out: list[refusals.UnrepeatedOrder] = []
    fixes: list[Command] = []
    for order in wanted:
        outcome = give(state, order)
        if isinstance(outcome, Refusal):
            assert isinstance(outcome, refusals.AstartesRefusal)
            left_out.append(refusals.UnrepeatedOrder(order=order, why=replace(outcome, instead=())))
            fixes += outcome.instead
        else:
            state = outcome.state
            news += outcome.events
    if len(left_out) == len(wanted):
        instead = tuple(dict.fromkeys(fixes))
        return refusals.NoneRepeatable(turn=past.turn, left_out=tuple(left_out), instead=instead)
    told = events.OrdersRepeated(to=(seat,), seat=seat, turn=past.turn, left_out=tuple(left_out))
    return Step(state, [told, *news])


def _overruled(order: Repeatable, position: Position) -> bool:
    return isinstance(order, Garrison) and order.planet in position.legion.orders.garrisons


def _updated(order: Repeatable, position: Position) -> Repeatable:
    """Drop from an exploration the name that its discovery has used up."""
    if isinstance(order, Explore) and order.name and fold(order.name) in position.galaxy.names:
        return replace(order, name=None)
    return order
