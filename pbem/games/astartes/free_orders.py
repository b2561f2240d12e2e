"""The orders that use no action: garrisons, joint defences, abandoning, and diplomacy."""

from typing import assert_never

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import (
    MOST_CHAPTERS,
    check_in_battle,
    check_own,
    check_playing,
    check_range,
)
from pbem.games.astartes.budget import check_next
from pbem.games.astartes.orders import (
    Abandon,
    AcceptReinforcement,
    Diplomacy,
    FreeOrder,
    Garrison,
    MinimumGarrisons,
    Reinforce,
)
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import AstartesState
from pbem.games.astartes.trade import shortfall
from pbem.games.contract import Refusal, Step
from pbem.games.values import replace


def give(
    state: AstartesState, position: Position, order: FreeOrder
) -> Step[AstartesState] | Refusal:
    match order:
        case Garrison():
            return _garrison(state, position, order)
        case MinimumGarrisons():
            return _minimum_garrisons(state, position, order)
        case Reinforce():
            return _reinforce(state, position, order)
        case AcceptReinforcement():
            return _accept_reinforcement(state, position, order)
        case Abandon():
            return _abandon(state, position, order)
        case Diplomacy():
            return _diplomacy(state, position, order)
    assert_never(order)


def _garrison(
    state: AstartesState, position: Position, order: Garrison
) -> Step[AstartesState] | Refusal:
    """Set a planet's garrison.

    The garrisons may add up to more chapters than the legion has, since the mail's next line may
    lower another.
    """
    if refusal := check_own(order.planet, position):
        return refusal
    held = position.legion.chapters
    if order.chapters > held:
        return refusals.TooFewToGarrison(held=held, instead=(replace(order, chapters=held),))
    garrisons = position.legion.orders.garrisons | {order.planet: order.chapters}
    return check_range("chapters", order.chapters, 0, held) or set_garrisons(
        state, position, garrisons
    )


def set_garrisons(
    state: AstartesState, position: Position, garrisons: dict[str, int]
) -> Step[AstartesState] | Refusal:
    after = state.with_orders(position.seat, garrisons=garrisons)
    return shortfall(Position.of(after, position.seat, position.rules)) or Step(after)


def _minimum_garrisons(
    state: AstartesState, position: Position, order: MinimumGarrisons
) -> Step[AstartesState] | Refusal:
    after = state.with_legion(position.seat, minimum_garrisons=order.on)
    return shortfall(Position.of(after, position.seat, position.rules)) or Step(after)


def _reinforce(
    state: AstartesState, position: Position, order: Reinforce
) -> Step[AstartesState] | Refusal:
    seat, sent = position.seat, position.legion.orders.reinforcements
    others = {name: each for name, each in sent.items() if name != order.planet}
    without = state.with_orders(seat, reinforcements=others)
    if refusal := check_next(order, Position.of(without, seat, position.rules)):
        return refusal
    after = state.with_orders(seat, reinforcements=others | {order.planet: order})
    owner = state.planets[order.planet].owner
    if owner is None or sent.get(order.planet) == order:
        return Step(after)
    accept = AcceptReinforcement(planet=order.planet, chapters=order.chapters, ally=seat)
    return Step(after, [events.ReinforcementOffered(to=(owner,), order=order, accept=accept)])


def _accept_reinforcement(
    state: AstartesState, position: Position, order: AcceptReinforcement
) -> Step[AstartesState] | Refusal:
    seat, welcomes = position.seat, position.legion.orders.welcomes
    if order.ally == seat:
        return refusals.BadAlly()
    if refusal := (
        check_own(order.planet, position)
        or check_playing(order.ally, position)
        or check_range("chapters", order.chapters, 1, MOST_CHAPTERS)
        or check_in_battle((seat, order.ally), order.keeper, order.losses_first)
    ):
        return refusal
    if order in welcomes:
        return Step(state)
    others = [each for each in welcomes if (each.planet, each.ally) != (order.planet, order.ally)]
    send = Reinforce(planet=order.planet, chapters=order.chapters)
    invited = events.ReinforcementInvited(to=(order.ally,), owner=seat, order=order, send=send)
    return Step(state.with_orders(seat, welcomes=(*others, order)), [invited])


def _abandon(
    state: AstartesState, position: Position, order: Abandon
) -> Step[AstartesState] | Refusal:
    if refusal := check_own(order.planet, position):
        return refusal
    if any(order.planet in goods.planets for goods in position.owed):
        return refusals.Promised(name=order.planet)
    abandons = tuple(sorted({*position.legion.orders.abandons, order.planet}))
    return Step(state.with_orders(position.seat, abandons=abandons))


def _diplomacy(
    state: AstartesState, position: Position, order: Diplomacy
) -> Step[AstartesState] | Refusal:
    diplomats = position.rules.skills.diplomats
    if not position.talents.negotiates:
        return refusals.SkillNeeded(skill=diplomats.name)
    if order.natives not in diplomats.natives:
        return refusals.NoDiplomacyWith(natives=order.natives)
    refused = {*position.legion.no_diplomacy}
    refused = refused - {order.natives} if order.on else refused | {order.natives}
    return Step(state.with_legion(position.seat, no_diplomacy=tuple(sorted(refused))))
