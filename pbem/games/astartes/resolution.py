"""Resolves a turn, from garrisons to ledgers, in the order in which things happen."""

from collections import defaultdict
from typing import Any

from pbem.games.astartes import events, repeating, trade
from pbem.games.astartes.actions import RULES, spy
from pbem.games.astartes.budget import budget_of
from pbem.games.astartes.income import extra_income, importance
from pbem.games.astartes.position import Position
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Legion, LegionOrders
from pbem.games.astartes.view import TurnBudget
from pbem.games.astartes.working_copy import FundedAction, LegionForces, Turn
from pbem.games.contract import Context, Seat, Step
from pbem.games.values import replace


def resolve(state: AstartesState, context: Context[AstartesRules]) -> Step[AstartesState]:
    """Carry out every order. Exterminations and victory are checked afterwards, by `flow`."""
    turn = Turn(state, context)
    acts: dict[type, list[FundedAction[Any]]] = defaultdict(list)
    for position in turn.positions.values():
        budget = budget_of(position)
        turn.forces[position.seat] = _mobilise(position, budget)
        for act in _fund_actions(turn, position, budget):
            acts[type(act.order)].append(act)
    for kind, rule in RULES.items():
        rule.resolve(turn, acts[kind])
    trade.deliver(turn, state.all_deals())
    _abandon(turn)
    spy.send_reports(turn)
    _raise_siege_defences(turn)

    owned = defaultdict(list)
    for planet in turn.planets.values():
        owned[planet.owner].append(planet.name)
    legions = {seat: _close_books(turn, seat, owned[seat]) for seat in turn.positions}
    state = replace(
        state, planets=turn.planets, legions=legions, deals={}, invitations=(), pact_offers={}
    )
    return Step(state, turn.events)


def _mobilise(position: Position, budget: TurnBudget) -> LegionForces:
    """Apply a legion's promises, garrisons, income and costs, as its receipt showed them."""
    force = LegionForces(
        money=budget.left.money,
        reserve=budget.left.chapters,
        garrisons={holding.planet: holding.garrison for holding in budget.holdings},
        explored=dict(position.legion.explored),
        artefacts={*position.legion.artefacts}.difference(*(g.artefacts for g in position.owed)),
    )
    for holding in budget.holdings:
        if holding.pays:
            force.note("planet", holding.planet, holding.yields)
        else:
            force.entries.append(events.LedgerEntry(reason="unguarded", about=holding.planet))
    for source, gain in extra_income(position):
        force.note("talent", source, gain)
    return force


def _fund_actions(turn: Turn, position: Position, budget: TurnBudget) -> list[FundedAction[Any]]:
    stamps = ((each.occurrence, each.revision) for each in position.legion.actions)
    acts: list[FundedAction[Any]] = []
    for line in budget.lines:
        order: Any = line.order
        stamp = next(stamps) if order.listed else ()
        if line.skipped:
            turn.tell(events.OrderSkipped, position.seat, order=order, why=line.skipped)
        else:
            acts.append(FundedAction(position, order, line.cost, *stamp))
    return acts


def _abandon(turn: Turn) -> None:
    for seat, position in turn.positions.items():
        for name in position.legion.orders.abandons:
            if turn.start.planets[name].owner == seat and name not in turn.changed_hands:
                turn.hand_over(name, None, "abandoned")


def _raise_siege_defences(turn: Turn) -> None:
    """Restore the Defensas that a skill gives, except on planets sabotaged this turn."""
    for planet in list(turn.planets.values()):
        if planet.owner is not None and planet.name not in turn.sabotaged:
            walls = turn.positions[planet.owner].talents.own_defences
            if walls != planet.siege_defences:
                turn.update(planet.name, siege_defences=walls)


def _close_books(turn: Turn, seat: Seat, planets: list[str]) -> Legion:
    position, force = turn.positions[seat], turn.forces[seat]
    legion, held = position.legion, force.held
    turn.tell(
        events.Ledger,
        seat,
        opening=position.held,
        entries=tuple(force.entries),
        closing=held,
        importance=importance(len(planets), held.chapters, turn.rules) if held.chapters else 0,
    )
    ordered = legion.garrisons | legion.orders.garrisons
    stands = turn.rules.settings.standing_garrisons
    kept = sorted((ordered.keys() & planets) - turn.changed_hands) if stands else []
    return replace(
        legion,
        chapters=held.chapters,
        money=held.money,
        explored=force.explored,
        artefacts=tuple(sorted(force.artefacts)),
        garrisons={name: ordered[name] for name in kept},
        orders=LegionOrders(),
        standing=tuple(replace(each, revision=0) for each in legion.standing),
        last_orders=repeating.remember(position, turn.number),
    )
