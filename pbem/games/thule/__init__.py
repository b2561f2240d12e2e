"""The Conquest of Thule: a monthly map campaign whose battles are fought on a real table."""

from collections.abc import Callable, Sequence
from typing import Any

from pbem.games.contract import Context, Game, Refusal, Seat, Step
from pbem.games.thule import (
    battles,
    calendar,
    ending,
    flow,
    overrides,
    plan,
    postponement,
    refusals,
    reopening,
    roster,
    stories,
    viewing,
    warnings,
    which_battle,
)
from pbem.games.thule.events import ThuleEvent, shows_map
from pbem.games.thule.invariants import broken
from pbem.games.thule.island_generator import island_for
from pbem.games.thule.news import NEWS
from pbem.games.thule.orders import ThuleOrder, ThuleOverride
from pbem.games.thule.reminders import reminders
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting
from pbem.games.thule.view import ThuleView
from pbem.games.thule.working_copy import Campaign


def _start(seats: Sequence[Seat], context: Context[ThuleRules]) -> Step[ThuleState] | Refusal:
    month = calendar.first_month(context)
    if calendar.moment(month, context.zone) <= context.now:
        return refusals.MonthHasBegun(month=month)
    if len(seats) > context.rules.most_players:
        return refusals.NoLandingPoint()
    state = ThuleState(
        first_month=month,
        limits=calendar.setup_limits(month, context),
        island=island_for(len(seats), context.rules, context.dice),
    )
    campaign = Campaign(state, context)
    calendar.begin(campaign, Awaiting.ARMIES)
    for seat in seats:
        roster.enrol(campaign, seat)
    return campaign.step()


def _close(campaign: Campaign, forced: bool) -> Refusal | None:
    if forced:
        return flow.force(campaign)
    flow.expire(campaign)
    return None


def _move(rule: Callable[..., Refusal | None]) -> Callable[..., Any]:
    """Wrap a rule that changes a `Campaign` as the pure function that the contract wants."""

    def move(state: ThuleState, *arguments: Any) -> Step[ThuleState] | Refusal:
        *given, context = arguments
        campaign = Campaign(state, context)
        return rule(campaign, *given) or campaign.step()

    return move


GAME: Game[ThuleRules, ThuleState, ThuleView] = Game(
    rules=ThuleRules,
    state=ThuleState,
    orders=ThuleOrder,
    overrides=ThuleOverride,
    events=ThuleEvent,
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
    finish=_move(ending.end),
    override=_move(overrides.apply),
    settle=_move(flow.settle),
    timer=postponement.timer,
    wake=_move(flow.wake),
    wait_ends=calendar.by_day,
    carries_over=which_battle.carries_over,
    credit_story=_move(stories.credit),
    broken=broken,
    due=calendar.due,
    news=NEWS,
    opponent=viewing.opponent,
    unsealed=battles.unsealed,
    reminders=reminders,
    question=viewing.question,
    objection=viewing.objection,
    answer=viewing.answer,
    shows_map=shows_map,
    warnings=warnings.names,
    scores=viewing.scores,
    player_numbers=lambda view: view.player_numbers,
)
