"""A turn's public news, and the end of the crusade."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.astartes import events
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import EVERYONE, Event, Seat
from pbem.reports.astartes.battle_story import VARIANTS

GazetteMood = Literal["throne", "heresy", "fall", "war", "skirmish", "settling", "watch", "calm"]

MOST_NEWS = 40
# With more legions, a report's text part also names only the leaders.
MOST_RANKED = 40
# In the HTML part of a report.
MOST_CLASHES = 4
MOST_NAMES = 8
MOST_ANNOUNCEMENTS = 6
MOST_STANDINGS = 6
# So many worlds lost by force make a turn of war.
_WAR = 3

_GREAT = events.HeresyBegun | events.ThroneTaken | events.LegionFell
_ANNOUNCED = events.Proclaimed | events.WorldRenamed
_FORCE = ("conquered", "emptied", "bombed", "destroyed")


@dataclass(frozen=True)
class Gazette:
    mood: GazetteMood
    variant: int
    great: Sequence[Event]
    # The rest of the news, and how many more did not fit.
    lesser: Sequence[Event]
    unlisted: int
    # The same in short: the changes of owner but colonies and his conquests, then names alone.
    clashes: Sequence[events.WorldChanged]
    announcements: Sequence[Event]
    colonised: Sequence[str]
    found: Sequence[str]
    unmentioned: int
    standings: events.TurnEnded | None
    # The first of them, and the reader.
    leaders: Sequence[events.LegionStanding]
    crowded: bool
    ending: events.GameEnded | None


@dataclass(frozen=True)
class Epilogue:
    why: events.EndReason | Literal["nobody"]
    victors: Sequence[str]
    worlds: int
    held: int
    destroyed: Sequence[str]
    exterminated: Sequence[str]


def gazette_of(happened: Sequence[Event], turn: int, reader: Seat | None = None) -> Gazette:
    news = [each for each in happened if each.to is EVERYONE]
    great = [each for each in news if isinstance(each, _GREAT)]
    changes = [each for each in news if isinstance(each, events.WorldChanged)]
    said = [each for each in news if isinstance(each, _ANNOUNCED)]
    told_apart = _GREAT | _ANNOUNCED | events.WorldChanged | events.TurnEnded | events.GameEnded
    lesser = [*changes, *said, *(each for each in news if not isinstance(each, told_apart))]
    fought = [each for each in changes if each.how != "colonised"]
    # His report has told him of those already.
    his = [e for e in fought if reader and e.how == "conquered" and reader in (e.before, e.after)]
    clashes = [each for each in fought if each not in his][:MOST_CLASHES]
    colonised = [each.planet for each in changes if each.how == "colonised"][:MOST_NAMES]
    found = [each.planet.name for each in news if isinstance(each, events.WorldFound)][:MOST_NAMES]
    ending = next((each for each in news if isinstance(each, events.GameEnded)), None)
    ranked = next((each for each in news[::-1] if isinstance(each, events.TurnEnded)), None)
    places = enumerate(ranked.standings if ranked else ())
    return Gazette(
        mood=_mood(great, changes, lesser),
        variant=turn % VARIANTS,
        great=great,
        lesser=lesser[:MOST_NEWS],
        unlisted=max(0, len(lesser) - MOST_NEWS),
        clashes=clashes,
        announcements=said[:MOST_ANNOUNCEMENTS],
        colonised=colonised,
        found=found,
        unmentioned=len(lesser)
        - len([*his, *clashes, *said[:MOST_ANNOUNCEMENTS], *colonised, *found]),
        standings=None if ending else ranked,
        leaders=[each for place, each in places if place < MOST_STANDINGS or each.seat == reader],
        crowded=ranked is not None and len(ranked.standings) > MOST_RANKED,
        ending=ending,
    )


def _mood(
    great: Sequence[Event], changes: Sequence[events.WorldChanged], lesser: Sequence[Event]
) -> GazetteMood:
    if any(isinstance(each, events.ThroneTaken) for each in great):
        return "throne"
    if any(isinstance(each, events.HeresyBegun) for each in great):
        return "heresy"
    if great:
        return "fall"
    if by_force := sum(each.how in _FORCE for each in changes):
        return "war" if by_force >= _WAR else "skirmish"
    if any(each.how == "colonised" for each in changes):
        return "settling"
    return "watch" if lesser else "calm"


def epilogue_of(ending: events.GameEnded, view: AstartesView) -> Epilogue:
    planets, players = view.planets.values(), view.players.items()
    return Epilogue(
        why=ending.why if ending.winners else "nobody",
        victors=[each.legion for each in ending.scores if each.seat in ending.winners],
        worlds=len(planets),
        held=sum(each.owner is not None for each in planets),
        destroyed=[each.name for each in planets if each.destroyed],
        exterminated=[
            each.legion or seat for seat, each in players if each.status == "exterminated"
        ],
    )


def revelations(secrets: Sequence[Event]) -> list[Event]:
    """Pick what a finished match's chronicle reveals: battles, dirty work and deals."""
    deeds = events.BattleFought | events.Bombarded | events.Sabotaged | events.Spied
    deals = (each for each in secrets if isinstance(each, events.DealChanged))
    return [
        *(each for each in secrets if isinstance(each, deeds)),
        *(each for each in deals if each.how == "delivered"),
    ]
