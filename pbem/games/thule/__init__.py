"""The Conquest of Thule: a monthly map campaign whose battles are fought on a real table."""

from collections.abc import Callable, Sequence
from typing import Any

from pbem.games.contract import Context, Game, Refusal, Seat, Step
from pbem.games.thule import (
    battles,
    calendar,
    finale,
    flow,
    overrides,
    plan,
    refusals,
    reopening,
    roster,
    stories,
    viewing,
)
from pbem.games.thule.generator import island_for
from pbem.games.thule.invariants import broken
from pbem.games.thule.news import News
from pbem.games.thule.orders import ThuleOrder, ThuleOverride
from pbem.games.thule.reminders import reminders
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import State
from pbem.games.thule.table import Table
from pbem.games.thule.terms import Wait
from pbem.games.thule.view import View


def _start(seats: Sequence[Seat], context: Context[ThuleRules]) -> Step[State] | Refusal:
    month = calendar.first_month(context)
    if calendar.moment(month, context.zone) <= context.now:
        return refusals.MonthHasBegun(month=month)
    if len(seats) > context.rules.most_players:
        return refusals.NoLandingPoint()
    state = State(
        first_month=month,
        limits=calendar.setup_limits(month, context),
        island=island_for(len(seats), context.rules, context.dice),
    )
    table = Table(state, context)
    calendar.begin(table, Wait.ARMIES)
    for seat in seats:
        roster.enrol(table, seat)
    return table.step()


def _close(table: Table, forced: bool) -> Refusal | None:
    if forced:
        return flow.force(table)
    flow.expire(table)
    return None


def _move(rule: Callable[..., Refusal | None]) -> Callable[..., Any]:
    """A rule that changes a table, as the contract's function of a state and a context."""

    def move(state: State, *arguments: Any) -> Step[State] | Refusal:
        *given, context = arguments
        table = Table(state, context)
        return rule(table, *given) or table.step()

    return move


GAME: Game[ThuleRules, State, View] = Game(
    rules=ThuleRules,
    state=State,
    orders=ThuleOrder,
    overrides=ThuleOverride,
    events=News,
    phases=tuple(flow.PHASES),
    start=_start,
    stage=flow.stage,
    view=viewing.view,
    summary=viewing.summary,
    give=_move(plan.give),
    plan=plan.pending,
    withdraw=_move(plan.withdraw),
    close=_move(_close),
    reschedule=_move(flow.reschedule),
    resume=_move(calendar.resume),
    reopen=_move(reopening.reopen),
    join=_move(roster.join),
    leave=_move(roster.leave),
    finish=_move(finale.end),
    override=_move(overrides.apply),
    settle=_move(flow.settle),
    credit_story=_move(stories.credit),
    broken=broken,
    due=calendar.due,
    unsealed=battles.unsealed,
    reminders=reminders,
    question=viewing.question,
    scores=viewing.scores,
    roll=lambda view: view.roll,
)
