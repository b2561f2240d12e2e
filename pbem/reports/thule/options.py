"""A player's pending orders, and the choices that are open to him."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

from pbem.games.contract import Order
from pbem.games.thule import orders, warnings
from pbem.games.thule.events import Bought
from pbem.games.thule.rules import Epithet
from pbem.games.thule.terms import FIGHTING, Awaiting, BattleOutcome, Building, Card, Grade, Hex
from pbem.games.thule.view import OwnBattle, OwnEmpire, PlayerView, ThulePlanLine, ThuleView
from pbem.games.values import replace
from pbem.reports.page import Page

_MOST_BUTTONS_PER_EVENT = 12


@dataclass(frozen=True)
class PlanEntry:
    line: ThulePlanLine
    # The hex that he would get, of the several that the line names.
    hex: Hex | None
    sealed: bool
    # He has been told why it would fail.
    seen: bool


@dataclass(frozen=True)
class ThulePlan:
    entries: Sequence[PlanEntry]
    # How much of his points it spends, while he has some.
    spending: Literal["all", "some", "none"] | None
    # How many of the starting hexes that he is due his list leaves unchosen, once that is known.
    hexes_short: int = 0


@dataclass(frozen=True)
class Shop:
    # The conquest phase has yet to begin.
    early: bool
    # Conquests and then claims, by their tag and their price.
    takings: dict[str, dict[int, list[Bought]]]
    land_grab: bool
    builds: dict[Building, list[orders.Build]]
    raid: Bought | None


@dataclass(frozen=True)
class ResultMenu:
    own: OwnBattle
    by_outcome: dict[BattleOutcome, list[orders.ReportResult]]


@dataclass(frozen=True)
class ThuleOptions:
    armies: Sequence[orders.NameArmy] = ()
    events: dict[Card, list[orders.PickEvent]] = field(default_factory=dict)
    rivals: Sequence[orders.Challenge] = ()
    crowns: Sequence[orders.SpendCrowns] = ()
    results: Sequence[ResultMenu] = ()
    consents: Sequence[orders.PostponeBattle] = ()
    territory: orders.ChooseTerritory | None = None
    shop: Shop | None = None
    epithets: Sequence[Epithet] = ()


def plan_of(own: OwnEmpire, page: Page) -> ThulePlan:
    def entry(line: ThulePlanLine) -> PlanEntry:
        got = line.bought.purchase if line.bought else None
        return PlanEntry(
            line,
            hex=_hex_of(got) if got != line.order else None,
            sealed=isinstance(line.order, orders.SpendCrowns),
            seen=warnings.failing_line(line) in page.warned,
        )

    entries = [entry(line) for line in own.plan]
    if not own.budget:
        lists = (e.order.hexes for e in own.plan if isinstance(e.order, orders.ChooseTerritory))
        short = max((own.entitlement - len(hexes) for hexes in lists), default=0)
        undecided = own.battle and not own.battle.verdict
        return ThulePlan(entries, None, hexes_short=0 if undecided else max(short, 0))
    left = own.points_left
    return ThulePlan(entries, "none" if left == own.budget else "some" if left else "all")


def _hex_of(order: Order | None) -> Hex | None:
    return order.hexes[0] if isinstance(order, orders.ClaimHex | orders.ConquerHex) else None


def leftovers_of(page: Page) -> Literal["saved", "lost", "raids"]:
    """Say what becomes of the points that the reader does not spend."""
    if page.rules.settings.save_empire_points and page.view.story_due:
        return "saved"
    return "lost" if page.view.own.fooled else "raids"


def options_of(page: Page) -> ThuleOptions:
    view: ThuleView = page.view
    if not (view.own and view.seat) or view.wait is Awaiting.OVER:
        return ThuleOptions()
    own, me = view.own, view.players[view.seat]
    battle = own.battle
    fought = (b for b in (battle, *view.adjourned) if b and view.seat in b.pair and b.basis)
    amounts = sorted({0, me.crowns // 2, me.crowns}) if own.may_spend_crowns else []
    may_settle = view.wait is Awaiting.TERRITORY or not battle or battle.verdict
    return ThuleOptions(
        armies=[orders.NameArmy(name=a.name) for a in page.rules.armies.values() if not me.army],
        events=_by_card(own.picks),
        rivals=own.challenges,
        crowns=[orders.SpendCrowns(amount=n) for n in amounts if view.wait is Awaiting.CROWNS],
        results=[_results(each) for each in own.open_battles if _awaits_result(each, view)],
        consents=[each.consent for each in own.open_battles if each.consent],
        territory=own.territory if own.territory and own.territory.hexes and may_settle else None,
        shop=_shop(view, own, me) if own.offers else None,
        epithets=own.epithets if any(b.basis and b.basis.played for b in fought) else (),
    )


def _by_card(picks: Sequence[orders.PickEvent]) -> dict[Card, list[orders.PickEvent]]:
    groups = {card: [each for each in picks if each.choices[0].card is card] for card in Card}
    return {card: group[:_MOST_BUTTONS_PER_EVENT] for card, group in groups.items() if group}


def _awaits_result(own: OwnBattle, view: ThuleView) -> bool:
    battle = own.battle
    in_play = battle.until or (battle.turn == view.turn and view.wait in FIGHTING)
    unreported = battle.mustered and not (battle.verdict or battle.reports)
    return bool(in_play and (unreported or own.agreement))


def _results(own: OwnBattle) -> ResultMenu:
    graded = {
        outcome: [replace(own.draw, outcome=outcome, grade=grade) for grade in Grade]
        for outcome in (BattleOutcome.WIN, BattleOutcome.LOSS)
    }
    return ResultMenu(own, {**graded, BattleOutcome.DRAW: [own.draw]})


def _shop(view: ThuleView, own: OwnEmpire, me: PlayerView) -> Shop:
    takings: dict[str, dict[int, list[Bought]]] = {}
    for kind in orders.ConquerHex, orders.ClaimHex:
        for offer in sorted(own.offers, key=lambda each: each.price):
            if isinstance(offer.purchase, kind):
                takings.setdefault(offer.purchase.kind, {}).setdefault(offer.price, []).append(
                    offer
                )
    builds: dict[Building, list[orders.Build]] = {}
    for offer in own.offers:
        if isinstance(offer.purchase, orders.Build):
            builds.setdefault(offer.purchase.building, []).append(offer.purchase)
    has_claimed = any(isinstance(line.order, orders.ClaimHex) for line in own.plan)
    return Shop(
        early=view.wait is not Awaiting.PURCHASES,
        takings=takings,
        land_grab=bool(me.pick and me.pick.card is Card.LAND_GRAB and not has_claimed),
        builds=builds,
        raid=next((each for each in own.offers if isinstance(each.purchase, orders.Raid)), None),
    )
