"""Finds what a question asks about in the last turn's report, and the rules that explain it."""

from collections.abc import Iterator, Mapping, Sequence

from pbem.games.astartes import events, orders
from pbem.games.contract import EVERYONE, Event
from pbem.orders.questions.finding import Question
from pbem.reports.answering import WhatHappened
from pbem.reports.astartes.quotes import AstartesInquiry

# For each action that a question names, the events that tell of it and the orders that give it.
_ACTIONS: dict[str, tuple[type, ...]] = {
    "INVADE": (events.BattleFought, events.WentWithout, orders.Invade),
    "ATTACKED": (events.BattleFought, events.SufferedBombardment, events.SufferedSabotage),
    "EXPLORE": (orders.Explore, orders.Scout, events.SeenByScouts),
    "COLONISE": (orders.Colonise,),
    "BOMBARD": (orders.Bombard, events.SufferedBombardment),
    "SABOTAGE": (orders.Sabotage, events.SufferedSabotage),
    "SPY": (orders.Spy, events.Intelligence, events.SufferedEspionage),
    "FORTIFY": (orders.Fortify, events.Fortified, events.SufferedSabotage),
    "PRODUCE": (orders.Produce, events.Produced),
    "ALLY": (orders.Reinforce, events.AwaitedReinforcement, events.WentWithout),
    "TRADE": (events.DealChanged,),
}
_ANY_ACTION = tuple(kind for kinds in _ACTIONS.values() for kind in kinds)
# The same, for what a question speaks of when it names no action.
_GOODS: dict[str, tuple[type, ...]] = {
    "MONEY": (events.Ledger,),
    "INCOME": (events.Ledger,),
    "CHAPTERS": (events.Ledger, events.BattleFought),
    "WORLD": (events.BattleFought, events.SufferedBombardment, orders.Colonise),
    "PLAYER": (events.BattleFought, events.SufferedBombardment, events.SufferedSabotage),
}


def what_happened(inquiry: AstartesInquiry) -> Sequence[object]:
    question, news = inquiry.question, inquiry.recent_news()
    own = [each for each in news if each.to is not EVERYONE]
    found = [each for each in own if _is_asked_about(each, question)]
    # A battle is why a planet changed hands, and so why an order on it came to nothing.
    cancelled = (each for each in found if isinstance(each, events.Cancelled))
    planets = {*question.values("PLANET"), *map(_planet_of, cancelled)}
    fought = [e for e in own if isinstance(e, events.BattleFought) and e.planet in planets]
    unseen = planets - {each.planet for each in fought}
    told = [each for each in own if each in (*fought, *found)]
    told += [e for e in news if isinstance(e, events.WorldChanged) and e.planet in unseen]
    return [WhatHappened(told, list(dict.fromkeys(_reasons(told))))]


def _is_asked_about(event: Event, question: Question) -> bool:
    kinds, planets = _kinds(question, _ACTIONS), question.values("PLANET")
    if isinstance(event, events.Ledger):
        return events.Ledger in _kinds(question, _GOODS) and (not kinds or question.has("MONEY"))
    kinds = kinds or (() if planets else _kinds(question, _GOODS)) or _ANY_ACTION
    parts = (event, getattr(event, "order", None))
    of_the_kind = any(isinstance(each, kinds) for each in parts)
    return of_the_kind and (not planets or _planet_of(event) in planets)


def _kinds(question: Question, table: Mapping[str, tuple[type, ...]]) -> tuple[type, ...]:
    return tuple(kind for name in filter(question.has, table) for kind in table[name])


def _planet_of(event: Event) -> str | None:
    if isinstance(event, events.Explored):
        return event.planet.name if event.planet else None
    return getattr(getattr(event, "order", event), "planet", None)


def _reasons(told: Sequence[Event]) -> Iterator[str]:
    for event in told:
        match event:
            case events.Cancelled(why="changed_hands" | "empty"):
                yield "battles_come_first"
            case events.Cancelled(why="colonised"):
                yield "order_by_lot"
            case events.Ledger() if any(each.reason == "unguarded" for each in event.entries):
                yield "unguarded_pays_nothing"
