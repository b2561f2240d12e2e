"""Answers questions about a Thule campaign, from one seat's view."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime

from pbem.games.contract import Refusal, Seat
from pbem.games.thule.orders import Challenge, Choice, SpendCrowns
from pbem.games.thule.state import Battle
from pbem.games.thule.terms import Awaiting, Card
from pbem.games.thule.view import PlayerView
from pbem.reports.answering import Answerer, GameSection, sections
from pbem.reports.thule.battles import side_of
from pbem.reports.thule.hindsight import what_happened
from pbem.reports.thule.quotes import (
    ThuleInquiry,
    building_sites,
    claimable,
    conquerable,
    hex_facts,
    island_of,
    purchase_quotes,
)

_STEPS = list(Awaiting)
# The words of a question that name each step.
_NAMED_BY = {
    Awaiting.OPENING_BATTLE: ("BATTLE", "RESULT", "PLAY"),
    Awaiting.TERRITORY: ("LAND",),
    Awaiting.EVENTS: ("EVENT",),
    Awaiting.CHALLENGES: ("CHALLENGE",),
    Awaiting.CROWNS: ("CROWNS",),
    Awaiting.RESULTS: ("BATTLE", "RESULT", "PLAY"),
    Awaiting.PURCHASES: ("PURCHASES", "EMPIRE_POINTS", "LAND"),
}


@dataclass(frozen=True)
class TreasuryOf:
    player: PlayerView


@dataclass(frozen=True)
class CrownsOf:
    seat: Seat
    # What he has spent on troops. None while it is sealed, or he has no battle.
    crowns: int | None


@dataclass(frozen=True)
class EmpireOf:
    player: PlayerView
    neighbours: Sequence[Seat]


@dataclass(frozen=True)
class EpithetsOf:
    player: PlayerView
    given: Sequence[str]


@dataclass(frozen=True)
class StoryOf:
    player: PlayerView


@dataclass(frozen=True)
class BattleOf:
    seat: Seat
    battle: Battle | None
    # Each army's size, with the crowns that the reader may know of.
    points: int
    theirs: int


@dataclass(frozen=True)
class ArmyWithCrowns:
    crowns: int
    points: int


@dataclass(frozen=True)
class LargestEmpires:
    seats: Sequence[Seat]
    hexes: int
    own_place: int | None


@dataclass(frozen=True)
class EventsLeft:
    free: Sequence[Card]
    taken: Sequence[tuple[Seat, Choice]]


@dataclass(frozen=True)
class PickingOrder:
    # Those who have yet to choose, and how many of them are before the reader.
    queue: Sequence[Seat]
    before: int | None


@dataclass(frozen=True)
class RivalsLeft:
    free: Sequence[Seat]
    asked: Sequence[tuple[Challenge, Refusal | None]]


@dataclass(frozen=True)
class TurnDates:
    # The steps that have yet to end.
    limits: Sequence[tuple[Awaiting, datetime]]


def _players(inquiry: ThuleInquiry) -> list[PlayerView]:
    """Those whom a question is about: the ones that it names, its writer, or everybody."""
    view, question = inquiry.view, inquiry.question
    named = [view.players[each] for each in question.values("PLAYER") if each in view.players]
    battle = view.own.battle if view.own else None
    if not named and view.seat and battle and question.has("RIVAL"):
        named = [each for each in view.players.values() if each.seat == battle.rival(view.seat)]
    own = [] if question.has("OTHERS") or not view.own else [view.players[view.seat or ""]]
    return named or own or list(view.players.values())


def _empires(inquiry: ThuleInquiry) -> Sequence[object]:
    island, seats = island_of(inquiry.view), inquiry.view.players
    return [
        EmpireOf(each, [s for s in seats if s != each.seat and island.share_border(each.seat, s)])
        for each in _players(inquiry)
    ]


def _battles(inquiry: ThuleInquiry) -> Sequence[object]:
    view, question = inquiry.view, inquiry.question
    seats = question.values("PLAYER") or ([view.seat] if view.own else [])
    if not seats or (question.has("OTHERS") and not question.has("RIVAL")):
        return [GameSection("all_battles")]
    battles = (*view.battles, *view.adjourned)
    found = {seat: next((each for each in battles if seat in each.pair), None) for seat in seats}
    distinct = {battle.key if battle else seat: seat for seat, battle in found.items()}
    return [_battle_of(inquiry, seat, found[seat]) for seat in distinct.values()]


def _battle_of(inquiry: ThuleInquiry, seat: Seat, battle: Battle | None) -> BattleOf:
    view, rules = inquiry.view, inquiry.rules
    if battle is None:
        return BattleOf(seat, None, 0, 0)
    points, theirs = (side_of(battle, s, view, rules).points for s in (seat, battle.rival(seat)))
    if view.own and seat == view.seat and battle.sides[seat].crowns is None:
        sealed = (line.order for line in view.own.plan if isinstance(line.order, SpendCrowns))
        points += sum(each.amount for each in sealed) * rules.battle.points_per_crown
    return BattleOf(seat, battle, points, theirs)


def _army_with_crowns(inquiry: ThuleInquiry) -> Sequence[object]:
    view, rules = inquiry.view, inquiry.rules.battle
    treasury = view.players[view.seat].crowns if view.own and view.seat else 0
    crowns = min(inquiry.question.values("NUMBER"), default=treasury)
    battle = view.own.battle if view.own and view.turn else None
    base = rules.army_points + (battle.sides[view.seat].bonus if battle and view.seat else 0)
    return [ArmyWithCrowns(crowns, base + crowns * rules.points_per_crown)]


def _standings(inquiry: ThuleInquiry) -> Sequence[object]:
    view = inquiry.view
    sizes = {each.seat: (each.hexes, each.cities, each.castles) for each in view.standings}
    largest = max(sizes.values(), default=(0, 0, 0))
    own = sizes.get(view.seat or "")
    place = 1 + sum(size > own for size in sizes.values()) if own else None
    return [LargestEmpires([s for s in sizes if sizes[s] == largest], largest[0], place)]


def _events(inquiry: ThuleInquiry) -> Sequence[object]:
    picks = [(each.seat, each.pick) for each in inquiry.view.players.values() if each.pick]
    taken = {pick.card for _, pick in picks}
    return [EventsLeft([card for card in Card if card not in taken], picks)]


def _queue(inquiry: ThuleInquiry) -> Sequence[object]:
    view = inquiry.view
    if view.wait not in (Awaiting.EVENTS, Awaiting.CHALLENGES):
        return [GameSection("picking_order")] if inquiry.question.has("EVENT", "CHALLENGE") else []
    return [
        PickingOrder(view.queue, view.queue.index(view.seat) if view.seat in view.queue else None)
    ]


def _rivals(inquiry: ThuleInquiry) -> Sequence[object]:
    view = inquiry.view
    paired = {seat for battle in view.battles for seat in battle.pair}
    free = [
        s for s, each in view.players.items() if each.has_turn and s not in {view.seat, *paired}
    ]
    named = [each for each in inquiry.question.values("PLAYER") if view.own and each != view.seat]
    challenges = [Challenge(rivals=(each,)) for each in named]
    return [RivalsLeft(free, [(each, inquiry.refusal_of(each)) for each in challenges])]


def _crowns_declared(inquiry: ThuleInquiry) -> Sequence[object]:
    battles = inquiry.view.battles
    return [
        CrownsOf(
            each.seat,
            next((b.sides[each.seat].crowns for b in battles if each.seat in b.pair), None),
        )
        for each in _players(inquiry)
    ]


def _dates_named(inquiry: ThuleInquiry) -> Sequence[object]:
    """The end of the step that a question names, or of them all if it is past."""
    view = inquiry.view
    named = (step for step, terms in _NAMED_BY.items() if inquiry.question.has(*terms))
    ahead = _STEPS[_STEPS.index(view.wait) :]
    steps = [step for step in named if step in view.limits and step in ahead]
    return [TurnDates([(step, view.limits[step]) for step in steps])] if steps else _dates(inquiry)


def _dates(inquiry: ThuleInquiry) -> Sequence[object]:
    view = inquiry.view
    ahead = [step for step in _STEPS[_STEPS.index(view.wait) :] if step in view.limits]
    return [TurnDates([(step, view.limits[step]) for step in ahead if step is not Awaiting.MONTH])]


ANSWERS: Mapping[str, Answerer] = {
    "treasury": lambda inquiry: [TreasuryOf(each) for each in _players(inquiry)],
    "income": sections("own_income"),
    "empire": _empires,
    "epithets": lambda inquiry: [
        EpithetsOf(each, [honour.epithet.name for honour in each.honours])
        for each in _players(inquiry)
    ],
    "story": lambda inquiry: [StoryOf(each) for each in _players(inquiry)],
    "battle": _battles,
    "army_with_crowns": _army_with_crowns,
    "pairings": sections("all_battles"),
    "standings": _standings,
    "events": _events,
    "awaited": _queue,
    "rivals": _rivals,
    "deadline": _dates,
    "calendar": lambda inquiry: [GameSection("campaign_length"), *_dates(inquiry)],
    "dates": _dates_named,
    "crowns_declared": _crowns_declared,
    "stage": sections("campaign_length"),
    "next_step": sections("options"),
    "prices": sections("price_list"),
    "players": sections("armies"),
    "settings": sections("settings_explained"),
    "what_happened": what_happened,
    "hex": hex_facts,
    "quote": purchase_quotes,
    "claims": claimable,
    "conquests": conquerable,
    "sites": building_sites,
    "purchases": lambda inquiry: [
        *(TreasuryOf(each) for each in _players(inquiry)),
        *claimable(inquiry),
        *conquerable(inquiry),
        *building_sites(inquiry),
        GameSection("price_list"),
    ],
}
