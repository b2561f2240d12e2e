"""What everybody reads: a month's public news, the race for the island, and the epilogue."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.contract import Event, Seat
from pbem.games.thule import events
from pbem.games.thule.events import Bought, EmpireStanding
from pbem.games.thule.state import EarnedEpithet
from pbem.games.thule.view import ThuleView

# A month's summary tells these again, more briefly.
_RETOLD = (
    events.EventPicked
    | events.PickPassed
    | events.Paired
    | events.Unpaired
    | events.Rests
    | events.BattleAdjourned
)
# A lead of this many hexes is more than one good month makes up.
_CLEAR_LEAD = 3


@dataclass(frozen=True)
class Race:
    kind: Literal["level", "close", "clear"]
    leaders: Sequence[Seat]
    second: Seat


@dataclass(frozen=True)
class ThuleEpilogue:
    largest: Sequence[Seat]
    hexes: int
    richest: EmpireStanding | None
    heroes: Sequence[EarnedEpithet]
    # The reader's own empire, if it is not among the largest.
    own: EmpireStanding | None


def recap_of(happened: Sequence[Event]) -> list[Event]:
    """Leave out the events that a month's summary among them tells again."""
    closed = {each.turn for each in happened if isinstance(each, events.MonthClosed)}

    def is_retold(event: Event) -> bool:
        if isinstance(event, events.BattleSettled):
            return event.battle.pays_in in closed
        return bool(closed) and isinstance(event, _RETOLD)

    return [each for each in happened if not is_retold(each)]


def race_of(standings: Sequence[EmpireStanding]) -> Race | None:
    if len(standings) < 2:
        return None
    first, second = standings[:2]
    gap = first.hexes - second.hexes
    leaders = [each.seat for each in standings if each.hexes == first.hexes]
    return Race(
        "clear" if gap >= _CLEAR_LEAD else "close" if gap else "level", leaders, second.seat
    )


def deeds_of(made: events.PurchasesMade, reader: Seat | None) -> dict[Seat, list[Bought]]:
    """Group the purchases by their buyer, with the reader first."""
    deeds: dict[Seat, list[Bought]] = {}
    for each in sorted(made.bought, key=lambda each: each.seat != reader):
        deeds.setdefault(each.seat, []).append(each)
    return deeds


def tied_leaders(standings: Sequence[EmpireStanding]) -> list[EmpireStanding]:
    """Return those who rolled dice to be the largest empire."""

    def size(each: EmpireStanding) -> tuple[int, int, int]:
        return each.hexes, each.cities, each.castles

    return [each for each in standings if each.dice and size(each) == size(standings[0])]


def epilogue_of(
    ended: events.CampaignEnded, view: ThuleView, reader: Seat | None
) -> ThuleEpilogue | None:
    """Sum up a campaign, unless it ended before anybody held land."""
    hexes = max((each.hexes for each in ended.standings), default=0)
    if not hexes:
        return None
    richest = max(ended.standings, key=lambda each: each.crowns)
    unrivalled = sum(each.crowns == richest.crowns for each in ended.standings) == 1
    return ThuleEpilogue(
        largest=[each.seat for each in ended.standings if each.hexes == hexes],
        hexes=hexes,
        richest=richest if richest.crowns and unrivalled else None,
        heroes=[player.honours[0] for player in view.players.values() if player.honours],
        own=next((e for e in ended.standings if e.seat == reader and e.hexes < hexes), None),
    )
