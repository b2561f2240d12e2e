"""Lays out the chart of the standings for `chronicle/chart.svg.j2`."""

from collections.abc import Mapping
from dataclasses import dataclass
from math import ceil

from pbem.games.contract import Seat
from pbem.reports.emblems import Emblem

# More could not be told apart by colour.
_MOST_LINES = 12
_LEFT, _RIGHT, _TOP, _BOTTOM = 32, 310, 16, 256
_LABEL_HEIGHT = 20
# Lines run side by side, so that a tie does not hide one under another.
_APART = 2.2


@dataclass(frozen=True)
class ScoreLine:
    emblem: Emblem
    points: list[tuple[float, float]]
    score: int
    label_y: float


@dataclass(frozen=True)
class ScoreChart:
    lines: list[ScoreLine]
    # The marks of each axis, with where they go.
    turns: list[tuple[int, float]]
    scores: list[tuple[int, float]]
    left_out: int


def chart_of(
    history: Mapping[int, Mapping[Seat, int]], emblems: Mapping[Seat, Emblem]
) -> ScoreChart | None:
    """Lay out the chart from each turn's scores, or return None if there are under two turns."""
    history = {turn: scores for turn, scores in sorted(history.items()) if scores}
    if len(history) < 2:
        return None
    first, last = min(history), max(history)
    values = [score for scores in history.values() for score in scores.values()]
    low, high = min(0, *values), max(1, *values)
    leaders = sorted(history[last], key=lambda seat: -history[last][seat])[:_MOST_LINES]

    def x(turn: int) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * (turn - first) / (last - first), 1)

    def y(score: int, aside: float = 0) -> float:
        return round(_BOTTOM - (_BOTTOM - _TOP) * (score - low) / (high - low) + aside, 1)

    lines, label_y = [], 0.0
    for rank, seat in enumerate(leaders):
        aside = (rank - (len(leaders) - 1) / 2) * _APART
        points = [(x(t), y(each[seat], aside)) for t, each in history.items() if seat in each]
        lowest = _BOTTOM - _LABEL_HEIGHT * (len(leaders) - 1 - rank)
        label_y = min(max(points[-1][1], label_y + _LABEL_HEIGHT * bool(rank)), lowest)
        lines.append(ScoreLine(emblems[seat], points, history[last][seat], label_y))
    return ScoreChart(
        lines,
        turns=[(turn, x(turn)) for turn in range(first, last + 1, ceil((last - first) / 12))],
        scores=[(score, y(score)) for score in range(low, high + 1, ceil((high - low) / 8))],
        left_out=len(history[last]) - len(leaders),
    )
