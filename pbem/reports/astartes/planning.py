"""The open turn as a mail tells it: the reader's task, his warnings, and what he could order."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.astartes import cautions, orders
from pbem.games.astartes.state import Resources
from pbem.games.astartes.view import AstartesView, Caution, OwnLegion
from pbem.games.contract import Order
from pbem.reports.page import Page

AstartesTask = Literal[
    "over", "finish_legion", "await_legions", "await_date", "await_all", "review", "change_orders",
    "give_orders", "out", "oversee",
]  # fmt: skip

_IDEAS = (
    orders.Colonise, orders.Explore, orders.Scout, orders.Invade, orders.Bombard, orders.Sabotage,
    orders.Spy, orders.Fortify, orders.Produce,
)  # fmt: skip


@dataclass(frozen=True)
class BriefWarning:
    kind: str
    planets: Sequence[str]
    # Of the order that it is about, if any.
    number: int | None


@dataclass(frozen=True)
class PlanWarnings:
    # Those that he has not had yet, to be told in full.
    new: Sequence[Caution]
    repeated: Sequence[BriefWarning]
    every: Sequence[BriefWarning]
    unused_actions: cautions.UnusedActions | None


@dataclass(frozen=True)
class Idea:
    """Legal orders of one kind that cost the same."""

    kind: str
    cost: Resources
    orders: Sequence[Order]


def task_of(page: Page) -> AstartesTask:
    view: AstartesView = page.view
    if view.phase == "over":
        return "over"
    if view.creating and view.creating.missing:
        return "finish_legion"
    if view.phase == "setup":
        if view.unfinished:
            return "await_legions"
        return "await_date" if page.deadline and view.players else "await_all"
    if page.phase == "review":
        return "review"
    if view.own:
        return "change_orders" if view.own.legion.orders.given else "give_orders"
    return "out" if page.reader else "oversee"


def warnings_of(own: OwnLegion, warned: Collection[str]) -> PlanWarnings:
    unused = next((each for each in own.cautions if isinstance(each, cautions.UnusedActions)), None)
    grave = [each for each in own.cautions if each is not unused]
    return PlanWarnings(
        new=[each for each in grave if each.topic not in warned],
        repeated=[_brief(each) for each in grave if each.topic in warned],
        every=[_brief(each) for each in grave],
        unused_actions=unused,
    )


def _brief(caution: Caution) -> BriefWarning:
    match caution:
        case cautions.WillNotPay(holdings=holdings) | cautions.ShortOfTroops(holdings=holdings):
            return BriefWarning(caution.kind, [each.planet for each in holdings], None)
        case cautions.ThinGarrisons(planets=planets):
            return BriefWarning(caution.kind, planets, None)
        case cautions.LastChapter(certain=True):
            return BriefWarning("NoChapter", (), None)
    return BriefWarning(caution.kind, (), getattr(caution, "number", None))


def without_ally(order: Order) -> Literal["no_reinforcement", "cancelled", "alone", "unbelieved"]:
    """Tell what becomes of an order whose ally or scapegoat has left the match."""
    match order:
        case orders.AcceptReinforcement():
            return "no_reinforcement"
        case orders.Invade():
            return "cancelled" if order.only_together else "alone"
    return "unbelieved"


def has_ordered(view: AstartesView, order: orders.Reinforce | orders.AcceptReinforcement) -> bool:
    """Tell whether the reader has already given his half of a joint defence."""
    terms = {"planet", "ally", "chapters"}
    return any(
        type(line.order) is type(order)
        and line.order.model_dump(include=terms) == order.model_dump(include=terms)
        for line in (view.own.plan if view.own else ())
    )


def ideas_of(own: OwnLegion) -> list[Idea]:
    ideas = []
    for kind in _IDEAS:
        alike = [each for each in own.options if isinstance(each.order, kind)]
        for cost in sorted({each.cost for each in alike}, key=lambda c: (c.chapters, c.money)):
            ideas.append(Idea(kind.tag, cost, [each.order for each in alike if each.cost == cost]))
    return ideas
