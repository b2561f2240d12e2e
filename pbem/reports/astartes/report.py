"""A turn's report: what happened to its reader, what threatens him, and its sections."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.astartes import events
from pbem.games.astartes.bots.playing import autopilot_offer
from pbem.games.astartes.orders import Colonise
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import EVERYONE, Event, Seat
from pbem.reports.astartes.battle_story import fights_in

_BLOWS = events.SufferedEspionage | events.SufferedSabotage | events.SufferedBombardment
_AT_HOME = _BLOWS | events.SeenByScouts | events.AwaitedReinforcement
_WAR = events.WentWithout | events.BattleFought | events.TookPrisoners
_NOT_HIS_DOING = _AT_HOME | events.DealChanged | events.Ledger

HeadlineKind = Literal["lost", "gained", "emptied", "repelled", "held", "hit", "found", "reached"]


@dataclass(frozen=True)
class Headline:
    kind: HeadlineKind
    planets: Sequence[str]


@dataclass(frozen=True)
class Threat:
    kind: Literal[
        "war", "watched", "heresy", "heresy_reveals", "heresy_begun", "landless", "refuge"
    ]
    # Of planets, or of the legions that declare war.
    names: Sequence[str] = ()


@dataclass(frozen=True)
class TurnReport:
    # The gravest first.
    headlines: Sequence[Headline]
    # He took no action.
    idle: bool
    offers_autopilot: bool
    fallen: events.LegionFell | None
    threats: Sequence[Threat]
    ledger: events.Ledger | None
    standing: events.LegionStanding | None
    war: Sequence[Event]
    deeds: Sequence[Event]
    at_home: Sequence[Event]
    deals: Sequence[Event]
    ledgers: Sequence[events.Ledger]


def report_of(happened: Sequence[Event], view: AstartesView, rules: AstartesRules) -> TurnReport:
    reader = view.seat
    private = [each for each in happened if each.to is not EVERYONE]
    ledgers = [each for each in private if isinstance(each, events.Ledger)]
    falls = (each for each in happened if isinstance(each, events.LegionFell))
    rankings = (each for each in happened if isinstance(each, events.TurnEnded))
    idle = all(isinstance(each, _NOT_HIS_DOING) or _defends(each, reader) for each in private)
    return TurnReport(
        headlines=_headlines(happened, reader) if reader else [],
        idle=idle,
        offers_autopilot=idle and view.phase != "over" and autopilot_offer(view) is not None,
        fallen=next((each for each in falls if each.seat == reader), None),
        threats=list(_threats(happened, view, rules)) if view.own and view.phase != "over" else [],
        ledger=next((each for each in ledgers if each.seat == reader), None),
        standing=next((s for each in rankings for s in each.standings if s.seat == reader), None),
        war=[each for each in private if isinstance(each, _WAR)],
        deeds=[each for each in private if not isinstance(each, _WAR | _NOT_HIS_DOING)],
        at_home=[each for each in private if isinstance(each, _AT_HOME)],
        deals=[each for each in private if isinstance(each, events.DealChanged)],
        ledgers=ledgers,
    )


def _defends(event: Event, reader: Seat | None) -> bool:
    return isinstance(event, events.BattleFought) and fights_in(event.defenders, reader)


def _headlines(happened: Sequence[Event], reader: Seat) -> list[Headline]:
    changes = [each for each in happened if isinstance(each, events.WorldChanged)]
    battles = [each for each in happened if isinstance(each, events.BattleFought)]
    gained = [each.planet for each in changes if each.after == reader]
    lost = [each.planet for each in changes if each.before == reader]
    attacked = [each for each in battles if fights_in(each.attackers, reader)]
    emptied = [each.planet for each in attacked if each.battle.fate == "emptied"]
    failed = (each.planet for each in attacked if each.battle.fate == "held")
    defended = [each for each in battles if fights_in(each.defenders, reader)]
    overrun = [each.planet for each in defended if each.battle.fate != "held"]
    blows = (each.planet for each in happened if isinstance(each, _BLOWS))
    explored = (each.planet for each in happened if isinstance(each, events.Explored))
    scouted = (each for each in happened if isinstance(each, events.Scouted))
    headlines = [
        Headline("lost", _names(lost, but=gained)),
        Headline("gained", _names(gained, but=lost)),
        Headline("emptied", _names(emptied, but=gained)),
        Headline("repelled", _names(failed, but=gained + emptied)),
        Headline("held", _names((each.planet for each in defended), but=lost + overrun)),
        Headline("hit", _names([*blows, *overrun], but=lost)),
        Headline("found", [planet.name for planet in explored if planet]),
        Headline("reached", _names(each.order.planet for each in scouted if each.throw.success)),
    ]
    return [each for each in headlines if each.planets]


def _threats(
    happened: Sequence[Event], view: AstartesView, rules: AstartesRules
) -> Iterator[Threat]:
    said = (each for each in happened if isinstance(each, events.Proclaimed))
    if foes := [e.seat for e in said if e.other == view.seat and e.what in ("war", "betrayal")]:
        yield Threat("war", foes)
    if view.own and not view.own.budget.holdings:
        free = (each.order for each in view.own.options if not each.cost)
        refuges = [each.planet for each in free if isinstance(each, Colonise)]
        yield Threat("refuge" if refuges else "landless", refuges[:1])
    seen = _names(each.planet for each in happened if isinstance(each, events.SeenByScouts))
    worlds = map(view.planet_called, seen)
    if watched := [world.name for world in worlds if world.owner == view.seat]:
        yield Threat("watched", watched)
    if any(isinstance(each, events.HeresyBegun) for each in happened):
        yield Threat("heresy_begun", list(rules.sacred_worlds))
    if not view.heresy and view.turn + 1 == rules.settings.heresy_turn <= rules.settings.last_turn:
        reveals = rules.galaxy.heresy_reveals
        yield Threat("heresy_reveals" if reveals else "heresy", list(rules.sacred_worlds))


def _names(planets: Iterable[str], but: Sequence[str] = ()) -> list[str]:
    return [name for name in dict.fromkeys(planets) if name not in but]
