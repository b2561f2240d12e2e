"""What threatens the reader, what he must do now, and by when."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from pbem.games.contract import Seat
from pbem.games.thule import warnings
from pbem.games.thule.orders import Challenge, PickEvent
from pbem.games.thule.terms import FIGHTING, Awaiting, Hex
from pbem.games.thule.view import OwnBattle, OwnEmpire, PlayerView, ThuleView
from pbem.reports.page import Page

TaskKind = Literal[
    # What is asked of him.
    "army_story", "army_and_story", "army_name", "territory", "pick_event", "pick_rival",
    "catch_up", "crowns", "play", "confirm", "correct", "spend", "spend_more", "summary", "muster",
    "army_story_owed", "story_now", "story_later", "pick_event_first", "pick_rival_first",
    "pick_event_late", "pick_rival_late", "play_postponed", "consent", "say_ready",
    # What he may do ahead, or has done.
    "list_events", "list_rivals", "list_both", "list_kept", "lists_kept", "buy_early", "bought",
    # What the campaign waits for.
    "admission", "confirmation", "rival_crowns", "stories", "players", "territories", "event_of",
    "rival_of", "late_story", "all_crowns", "battles", "battles_over", "empty_turn", "purchases",
    "month", "summaries", "finale", "finale_ruling", "outside", "over", "late_pickers",
    "consent_awaited", "ruling",
]  # fmt: skip


@dataclass(frozen=True)
class Task:
    """One sentence of the box that says what to do."""

    kind: TaskKind
    until: datetime | None = None
    # Players or hexes.
    names: Sequence[str] = ()
    # A turn, or an amount that changes no word.
    number: int = 0
    # An amount with which the sentence agrees.
    count: int | None = None
    # A second, later limit.
    last: datetime | None = None


@dataclass(frozen=True)
class Exposure:
    """The rival who has beaten the reader, and what he could take."""

    victor: Seat
    points: int
    hexes: Sequence[Hex]
    seen: bool


@dataclass(frozen=True)
class Todo:
    tasks: Sequence[Task]
    story: Task | None = None
    exposures: Sequence[Exposure] = ()
    # About battles that are postponed, or may be.
    aside: Sequence[Task] = ()


def todo_of(page: Page) -> Todo:
    view: ThuleView = page.view
    if view.wait is Awaiting.OVER:
        return Todo([Task("over")])
    if not (view.own and view.seat):
        return Todo([*([Task("outside")] if page.reader else []), *_waiting(page)])
    own, me = view.own, view.players[view.seat]
    asked = _asked(page, own, me)
    tasks = [asked] if asked else [*_waiting(page), *_ahead(view, own)]
    if asked and asked.kind == "spend_more" and not page.ready:
        tasks.append(Task("say_ready"))
    aside = list(_postponements(view, own))
    if aside and not asked and view.wait in FIGHTING:
        # The date for the other battles would read as his own.
        tasks, aside = aside, []
    return Todo(tasks, _story(view, me), _exposures(page, own), aside)


def _exposures(page: Page, own: OwnEmpire) -> list[Exposure]:
    players, seen = page.view.players, warnings.exposure(page.view) in page.warned
    return [Exposure(s, players[s].points, hexes, seen) for s, hexes in own.threats.items()]


def _postponements(view: ThuleView, own: OwnEmpire) -> Iterator[Task]:
    for each in own.open_battles:
        if each.battle.until and not each.battle.verdict:
            yield _battle(view, each)
        for seat, side in each.battle.sides.items():
            if side.asks:
                kind: TaskKind = "consent" if seat == each.rival else "consent_awaited"
                yield Task(kind, side.asks.until, [each.rival])


def _pick(page: Page, seat: Seat) -> Task:
    view: ThuleView = page.view
    event, limit = view.wait is Awaiting.EVENTS, view.limits[view.wait]
    if seat in view.passed:
        return Task("pick_event_late" if event else "pick_rival_late", limit)
    if page.rules.calendar.late_picks and page.deadline and page.deadline < limit:
        return Task("pick_event_first" if event else "pick_rival_first", page.deadline, last=limit)
    return Task("pick_event" if event else "pick_rival", page.deadline)


def _asked(page: Page, own: OwnEmpire, me: PlayerView) -> Task | None:
    view: ThuleView = page.view
    awaited, deadline = me.seat in view.awaited, page.deadline
    match view.wait:
        case Awaiting.ARMIES if awaited:
            return Task("army_story" if me.army else "army_and_story", deadline)
        case Awaiting.TERRITORY if awaited:
            return Task("territory", deadline, [me.capital or ""], count=own.entitlement)
        case Awaiting.EVENTS | Awaiting.CHALLENGES if awaited:
            return _pick(page, me.seat)
        case Awaiting.EVENTS if me.late:
            return Task("admission")
        case Awaiting.EVENTS if _can_catch_up(view, me):
            return Task("catch_up", view.limits[Awaiting.EVENTS])
        case Awaiting.CROWNS if awaited and not own.agreement:
            return Task("crowns", view.limits[Awaiting.CROWNS], number=me.crowns)
        case wait if (
            wait in FIGHTING and own.battle and not (own.battle.verdict or own.battle.until)
        ):
            return _battle(view, own.open_battles[-1])
        case Awaiting.PURCHASES if awaited:
            return Task("spend", deadline, count=me.points)
        case Awaiting.PURCHASES if me.has_turn and own.points_left:
            return Task("spend_more", deadline or view.deadline, count=own.points_left)
        case Awaiting.PURCHASES if me.has_turn and me.points:
            return Task("bought", deadline or view.deadline)
        case Awaiting.SUMMARIES if awaited:
            return Task("summary")
        case Awaiting.FINAL_BATTLE:
            finale = page.rules.finale
            points = finale.largest_points if me.seat == view.champion else finale.ally_points
            return Task("muster", number=points)
    return None


def _battle(view: ThuleView, own: OwnBattle) -> Task:
    battle, rival = own.battle, own.rival
    if battle.disputed:
        return Task("correct" if own.withdrawal else "ruling", names=[rival])
    if own.agreement:
        return Task("confirm", battle.last_word(view.limits), [rival])
    if battle.reports:
        return Task("confirmation", names=[rival])
    if battle.until:
        return Task("play_postponed", battle.until, [rival], number=battle.turn)
    until = battle.due(view.wait, view.limits)
    return Task("play" if battle.mustered else "rival_crowns", until, [rival])


def _ahead(view: ThuleView, own: OwnEmpire) -> list[Task]:
    """Say what a player of whom nothing is asked could send already."""
    if view.wait is not Awaiting.PURCHASES and own.offers and own.points_left == own.budget:
        return [Task("buy_early")]
    sent = {type(line.order) for line in own.plan if not line.problem}
    events = bool(own.open_events) and PickEvent not in sent
    rivals = len(own.open_rivals) > 1 and Challenge not in sent
    if events or rivals:
        return [
            Task("list_both" if events and rivals else "list_events" if events else "list_rivals")
        ]
    kept = sent & {PickEvent, Challenge} if own.open_events or own.open_rivals else set()
    return [Task("lists_kept" if len(kept) > 1 else "list_kept")] if kept else []


def _can_catch_up(view: ThuleView, me: PlayerView) -> bool:
    """Tell whether a story sent now could still buy him this turn."""
    return view.wait is Awaiting.EVENTS and me.told_army and not (me.has_turn or me.told_next)


def _story(view: ThuleView, me: PlayerView) -> Task | None:
    if view.wait is Awaiting.ARMIES:
        return Task("army_name") if me.told_army and not me.army else None
    if not me.told_army:
        return Task("army_story_owed")
    if me.told_next or not view.story_due or _can_catch_up(view, me):
        return None
    pressing = view.wait in (Awaiting.PURCHASES, Awaiting.MONTH)
    return Task("story_now" if pressing else "story_later", view.story_due, number=view.turn + 1)


def _waiting(page: Page) -> list[Task]:
    view: ThuleView = page.view
    others = [seat for seat in view.awaited if seat != page.reader]
    limit = view.limits.get(view.wait)
    match view.wait:
        case Awaiting.ARMIES:
            return [Task("stories" if others else "players", names=others)]
        case Awaiting.TERRITORY:
            owing = others or list(view.players)
            return [Task("territories", page.deadline, owing, count=len(owing))]
        case Awaiting.EVENTS | Awaiting.CHALLENGES if not others:
            return [Task("late_story", page.deadline)]
        case Awaiting.EVENTS | Awaiting.CHALLENGES:
            return _pickers_awaited(page, others)
        case wait if wait in FIGHTING:
            return _battles_awaited(view, for_master=page.reader is None)
        case Awaiting.PURCHASES:
            played = any(each.has_turn for each in view.players.values())
            return [Task("purchases" if played else "empty_turn", page.deadline or limit)]
        case Awaiting.MONTH:
            return [Task("month", limit, number=view.turn + 1)]
        case Awaiting.SUMMARIES:
            return [Task("summaries", names=others)]
    return [Task("finale" if page.reader else "finale_ruling")]


def _pickers_awaited(page: Page, others: Sequence[Seat]) -> list[Task]:
    view: ThuleView = page.view
    if asked := [seat for seat in others if seat not in view.passed]:
        return [
            Task("event_of" if view.wait is Awaiting.EVENTS else "rival_of", page.deadline, asked)
        ]
    return [Task("late_pickers", page.deadline, others, count=len(others))]


def _battles_awaited(view: ThuleView, *, for_master: bool) -> list[Task]:
    unsettled = [battle for battle in view.battles if not (battle.verdict or battle.until)]
    if not unsettled:
        return [Task("battles_over")]
    declaring = view.wait is Awaiting.CROWNS
    step = Awaiting.RESULTS if declaring else view.wait
    if view.turn and all(battle.disputed for battle in unsettled):
        step = Awaiting.DISPUTES
    crowns = [Task("all_crowns", view.limits[view.wait])] if declaring and for_master else []
    return [*crowns, Task("battles", view.limits[step], count=len(unsettled))]
