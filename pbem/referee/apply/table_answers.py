"""What the referee itself knows of a match, as answers to the topics that every game has."""

from collections.abc import Callable, Mapping, Sequence
from datetime import timedelta

from pbem.games.contract import MASTER, Seat
from pbem.orders.commands import Help, ShowChronicle, ShowMap, ShowReport, ShowRules, ShowStatus
from pbem.referee.facts.answers import (
    CatchUp,
    OrdersHeld,
    SectionShown,
    TheDeadline,
    TheSettings,
    WhoIsAwaited,
    WhoPlays,
)
from pbem.referee.match import Match
from pbem.store import matches


def _deadline(match: Match, seat: Seat) -> Sequence[object]:
    pause, left = match.referee.pause, None
    if match.deadline:
        left = max(match.deadline - match.now, timedelta())
        left -= left % (timedelta(hours=1) if left.days else timedelta(minutes=1))
    return [TheDeadline(left, pause.until if pause else None)]


def _awaited(match: Match, seat: Seat) -> Sequence[object]:
    stage, referee = match.stage, match.referee
    ready = [each for each in referee.players if match.seat(each).ready]
    # Whose word the close waits for may itself tell what he has ordered.
    others = (
        [each for each in stage.playing if each not in (*ready, *referee.bots)]
        if stage.sealed
        else []
    )
    hidden = stage.sealed and referee.is_blind(seat)
    return [WhoIsAwaited(None if hidden else match.silent, ready, others)]


def _orders(match: Match, seat: Seat) -> Sequence[object]:
    own = match.seat(seat)
    at = own.ordered_at if own.ordered_at and own.ordered_at > match.referee.turn_since else None
    plan = bool(match.plan(seat))
    held = OrdersHeld(at, plan, bool(own.ready), bool(own.held), match.is_late(seat))
    return [held, SectionShown("plan")] if plan or match.stage.gathering else [held]


def _missed(match: Match, seat: Seat) -> Sequence[object]:
    turns = sorted(matches.reported_turns(match.session, match.name))
    # Silence during the set-up is no missed turn.
    missed = 0 if seat == MASTER else min(match.seat(seat).missed, sum(map(bool, turns)))
    reports = [ShowReport(turn=turn) for turn in turns[-missed - 1 :]]
    return [CatchUp(missed, reports), SectionShown("status"), *reports[-1:]]


def _players(match: Match, seat: Seat) -> Sequence[object]:
    referee = match.referee
    plays_as = referee.reader_of(MASTER) if referee.master_plays else None
    return [WhoPlays(referee.players, plays_as, referee.deputy)]


def _settings(match: Match, seat: Seat) -> Sequence[object]:
    names = match.setting_names
    return [TheSettings([(names.get(key, key), value) for key, value in match.rules.settings])]


TABLE_ANSWERS: Mapping[str, Callable[[Match, Seat], Sequence[object]]] = {
    "deadline": _deadline,
    "stage": _deadline,
    "awaited": _awaited,
    "orders": _orders,
    "missed": _missed,
    "players": _players,
    "settings": _settings,
    "next_step": lambda match, seat: [SectionShown("todo")],
    "status": lambda match, seat: [ShowStatus()],
    "guide": lambda match, seat: [Help()],
    "rulebook": lambda match, seat: [ShowRules()],
    "map": lambda match, seat: [ShowMap()],
    "report": lambda match, seat: [ShowReport()],
    "chronicle": lambda match, seat: [ShowChronicle()],
}
