"""The course of a match from its opening to its end: its phases and deadlines."""

from collections.abc import Sequence
from datetime import UTC, datetime, time, timedelta

from pbem.games.astartes import (
    declarations,
    ending,
    events,
    refusals,
    renaming,
    resolution,
    routes,
    setup,
    trade,
)
from pbem.games.astartes.bots import playing
from pbem.games.astartes.galaxy import COLUMNS, fresh_name, sacred_worlds, survey
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.spelling import fold
from pbem.games.astartes.state import AstartesPlayer, AstartesState, LegionDraft
from pbem.games.contract import MASTER, Context, Event, Refusal, Seat, Stage, Step
from pbem.games.dice import Label
from pbem.games.values import replace

AstartesContext = Context[AstartesRules]


class _Progress:
    """Chains steps: it holds the latest state, and the events of every step so far."""

    def __init__(self, state: AstartesState) -> None:
        self.state = state
        self.events: list[Event] = []

    def then(self, step: Step[AstartesState]) -> None:
        self.state = step.state
        self.events += step.events

    def step(self, report: int | None = None) -> Step[AstartesState]:
        return Step(self.state, self.events, report)


def start(seats: Sequence[Seat], context: AstartesContext) -> Step[AstartesState]:
    rules = context.rules
    planets = sacred_worlds(rules) | routes.prize_worlds(rules)
    for segmentum in sorted(rules.segmenta):
        for number in range(rules.galaxy.starting_worlds):
            labels = (Label(0, MASTER, "world", segmentum, number, column) for column in COLUMNS)
            name = fresh_name(segmentum, set(map(fold, planets)), rules)
            dice = tuple(map(context.dice.roll, labels))
            planets[name] = survey(name, segmentum, dice, rules).planet
    players = {seat: AstartesPlayer() for seat in seats}
    return Step(
        AstartesState(
            planets=planets, players=players, drafts={seat: LegionDraft() for seat in seats}
        )
    )


def stage(state: AstartesState) -> Stage:
    automatic = state.automatic
    in_person = sorted(state.legions.keys() - automatic)
    silent = [seat for seat in in_person if not state.legions[seat].orders.given]
    # With no quorum at all, the match would play itself out in a few hours.
    quorum = in_person or sorted(state.legions.keys() - state.bots.keys()) or automatic
    sealed = state.phase == "orders"
    return Stage(
        turn=state.turn,
        phase=state.phase,
        deadline=state.deadline,
        playing=tuple(sorted([*state.legions, *state.drafts])),
        awaited=() if state.phase == "over" else tuple(sorted([*silent, *setup.unfinished(state)])),
        sealed=sealed,
        quorum=tuple(quorum) if sealed else (),
        automatic=automatic,
        gathering=state.phase == "setup",
        over=state.phase == "over",
    )


def settle(state: AstartesState, context: AstartesContext) -> Step[AstartesState]:
    ready = state.drafts.keys() - state.bots.keys() and not setup.unfinished(state)
    if state.phase == "setup" and ready and not state.waited:
        return _begin(state, context)
    progress = _Progress(state)
    if state.phase == "orders":
        progress.then(playing.create_legions(state, context))
        for seat in sorted(seat for seat, draft in progress.state.drafts.items() if draft.complete):
            progress.then(setup.found(progress.state, seat, context.rules))
        progress.then(trade.void_broken(progress.state, context.rules))
        progress.then(playing.answer_offers(progress.state, context))
    return progress.step()


def close(
    state: AstartesState, forced: bool, context: AstartesContext
) -> Step[AstartesState] | Refusal:
    match state.phase:
        case "over":
            return refusals.MatchOver()
        case "setup" if not state.drafts:
            return refusals.NobodyToStart() if forced else Step(replace(state, deadline=None))
        case "setup":
            return _begin(state, context)
        case "orders":
            if forced or state.waited or not _nobody_wrote(state):
                return _resolve(state, context)
            return _wait(state, context)


def _nobody_wrote(state: AstartesState) -> bool:
    """Tell whether every person has let the turn pass. An autopilot counts as his word."""
    people = [legion for seat, legion in state.legions.items() if seat not in state.bots]
    only_bots = bool(state.legions) and not people
    return not (only_bots or any(each.orders.given or each.autopilot for each in people))


def _begin(state: AstartesState, context: AstartesContext) -> Step[AstartesState]:
    progress = _Progress(state)
    progress.events.append(events.CrusadeBegun())
    for seat in sorted(state.drafts.keys() - state.bots.keys()):
        progress.then(setup.complete(progress.state, seat, context.rules))
    progress.then(playing.create_legions(progress.state, context))
    for seat in sorted(state.drafts):
        progress.then(setup.found(progress.state, seat, context.rules))
    progress.then(_next_turn(progress.state, context))
    return progress.step()


def _wait(state: AstartesState, context: AstartesContext) -> Step[AstartesState]:
    wait, now = context.rules.settings.silence_wait, context.now.astimezone(UTC)
    # It counts from the deadline, unless an outage has eaten much of it.
    on_time = state.deadline is not None and now - state.deadline < wait / 12
    deadline = (state.deadline if state.deadline and on_time else now) + wait
    audience = (*sorted([*state.legions, *state.drafts]), MASTER)
    waiting = replace(state, deadline=deadline, waited=True)
    return Step(waiting, [events.NobodyWrote(to=audience, deadline=deadline)])


def _resolve(state: AstartesState, context: AstartesContext) -> Step[AstartesState]:
    rules, progress = context.rules, _Progress(state)
    progress.then(trade.void_broken(state, rules))
    progress.then(playing.give_orders(progress.state, context))
    progress.then(resolution.resolve(progress.state, context))
    for seat, legion in progress.state.legions.items():
        if not legion.chapters:
            progress.then(ending.remove(progress.state, seat, left=False))
    progress.then(declarations.proclaim(progress.state, state.legions))
    progress.then(renaming.rename_all(progress.state, state.legions))
    progress.then(ending.rank(progress.state, rules))
    if verdict := ending.end_if_decided(progress.state, rules):
        progress.then(verdict)
    else:
        progress.then(routes.find_refuges(progress.state, rules))
        thrones = sorted(ending.thrones(progress.state, rules).items())
        progress.events += [events.ThroneTaken(seat=seat, planet=name) for name, seat in thrones]
        progress.then(_next_turn(progress.state, context))
    return progress.step(report=state.turn)


def _next_turn(state: AstartesState, context: AstartesContext) -> Step[AstartesState]:
    number = state.turn + 1
    heresy_begins = not state.heresy and number >= context.rules.settings.heresy_turn
    state = replace(state, turn=number, phase="orders", deadline=_deadline(context), waited=False)
    return routes.begin_heresy(state, context.rules) if heresy_begins else Step(state)


def _deadline(context: AstartesContext) -> datetime:
    settings = context.rules.settings
    if settings.turn_length < timedelta(days=1):
        return context.now.astimezone(UTC) + settings.turn_length
    due = context.now.astimezone(context.zone) + settings.turn_length
    closing = datetime.combine(due.date(), time(settings.closing_hour), context.zone)
    # An early closing hour must not take most of a day from a turn that opens at night.
    if due - closing > timedelta(hours=12):
        closing += timedelta(days=1)
    return closing.astimezone(UTC)


def reschedule(
    state: AstartesState, deadline: datetime, context: AstartesContext
) -> Step[AstartesState] | Refusal:
    if state.phase == "over":
        return refusals.MatchOver()
    return Step(replace(state, deadline=deadline.astimezone(UTC)))


def reopen(
    opening: AstartesState, last: AstartesState, context: AstartesContext
) -> Step[AstartesState]:
    """Reopen the phase with a new deadline. Orders and deals stay, for their authors to change."""
    # A set-up in which nobody is missing would end again at once, so it runs to a deadline.
    held = last.phase == "setup" and not setup.unfinished(last)
    deadline = _deadline(context) if held or last.phase == "orders" else None
    return Step(replace(last, deadline=deadline, waited=held))


def finish(state: AstartesState, context: AstartesContext) -> Step[AstartesState]:
    return Step(state) if state.phase == "over" else ending.end(state, "master", context.rules)
