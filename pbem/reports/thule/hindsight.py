"""Finds what a question asks about in the latest news, and the rules that explain it."""

from collections.abc import Iterator, Sequence

from pbem.games.contract import Event, Seat
from pbem.games.thule import events
from pbem.games.thule.terms import Hex
from pbem.reports.answering import WhatHappened
from pbem.reports.thule.quotes import ThuleInquiry

_BUYING = (events.PurchaseFailed, events.PurchasesMade)
_COLLECTING = (events.IncomeCollected, events.IncomeBlocked)
_FIGHTING = (events.BattleSettled, events.Rests)
# For each subject of a question, the events that tell of it. The first that it has decides.
_SUBJECTS: dict[str, tuple[type[Event], ...]] = {
    "EXHAUST": (events.IncomeCollected,),
    "CHALLENGE": (events.Paired, events.Rests),
    "CLAIM": _BUYING,
    "CONQUER": _BUYING,
    "BUILD": _BUYING,
    "PURCHASES": _BUYING,
    "MINE": (events.DisasterStruck, events.PurchaseFailed, *_COLLECTING),
    "CASTLE": (events.DisasterStruck, *_BUYING),
    "CITY": (events.DisasterStruck, *_BUYING),
    "CROWNS": _COLLECTING,
    "INCOME": _COLLECTING,
    "EVENT": (events.EventPicked, events.PickPassed),
    "EMPIRE_POINTS": (*_FIGHTING, events.PointsLost),
    "POINTS": (*_FIGHTING, events.PointsLost),
    "RESULT": _FIGHTING,
    "HEX": _BUYING,
    "LAND": _BUYING,
    "PLAY": (events.Paired, events.Rests),
}
_SETBACKS = (events.PurchaseFailed, events.DisasterStruck, events.IncomeBlocked, events.PointsLost)


def what_happened(inquiry: ThuleInquiry) -> Sequence[object]:
    """The latest event of each kind that the question asks about, and each failed purchase."""
    question, seat = inquiry.question, inquiry.view.seat
    kinds = next((_SUBJECTS[name] for name in _SUBJECTS if question.has(name)), _SETBACKS)
    own = [e for e in inquiry.recent_news() if isinstance(e, kinds) and _concerns(e, seat)]
    named = set(question.values("HEX"))
    there = [e for e in own if isinstance(e, _BUYING) or named.intersection(_hexes_of(e))]
    there = there if named else []
    latest = {type(each): each for each in there or own}
    told = [e for e in there or own if e is latest[type(e)] or isinstance(e, events.PurchaseFailed)]
    return [WhatHappened(told, list(dict.fromkeys(_reasons(told))))]


def _concerns(event: Event, seat: Seat | None) -> bool:
    if isinstance(event, events.Paired):
        return seat in event.pair
    if isinstance(event, events.BattleSettled):
        return seat in event.battle.pair
    return getattr(event, "seat", seat) == seat


def _hexes_of(event: Event) -> list[Hex | None]:
    match event:
        case events.IncomeCollected():
            return [each.hex for each in event.entries]
        case events.DisasterStruck():
            return [each.hex for each in event.strikes]
    return []


def _reasons(told: Sequence[Event]) -> Iterator[str]:
    for event in told:
        match event:
            case events.IncomeCollected() if any(each.exhausted for each in event.entries):
                yield "mine_exhausted"
            case events.Paired():
                yield "challenge_order"
