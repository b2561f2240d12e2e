"""What happens in Astartes. An event holds only what everybody in its audience may know."""

from datetime import datetime
from typing import Annotated, Literal

from pbem.games.astartes.battle import Battle
from pbem.games.astartes.orders import (
    AcceptOffer,
    AcceptReinforcement,
    AnyOrder,
    Bombard,
    Colonise,
    Explore,
    Reinforce,
    RejectOffer,
    Sabotage,
    Scout,
    Spy,
)
from pbem.games.astartes.refusals import AstartesRefusal
from pbem.games.astartes.state import Attributes, Deal, Planet, Resources
from pbem.games.astartes.throws import Throw
from pbem.games.contract import Audience, Event, Seat
from pbem.games.values import BY_KIND, Value


class AstartesEvent(Event):
    pass


class News(AstartesEvent):
    """For everybody."""

    to: Audience = None


class Personal(AstartesEvent):
    """For one legion."""

    seat: Seat


# The match

Ending = Literal["survivor", "throne", "last_turn", "master"]


class LegionFounded(News, tag="LegionFounded"):
    seat: Seat
    legion: str
    homeworld: Planet


class DefaultsGiven(Personal, tag="DefaultsGiven"):
    orders: tuple[Annotated[AnyOrder, BY_KIND], ...]


class CrusadeBegun(News, tag="CrusadeBegun"):
    pass


class NobodyWrote(AstartesEvent, tag="NobodyWrote"):
    deadline: datetime


class HeresyBegun(News, tag="HeresyBegun"):
    pass


class LegionFell(News, tag="LegionFell"):
    seat: Seat
    legion: str
    left: bool
    planets: tuple[str, ...]


class Standing(Value):
    seat: Seat
    legion: str
    rank: int
    planets: int


class TurnEnded(News, tag="TurnEnded"):
    turn: int
    standings: tuple[Standing, ...]


class Score(Standing):
    importance: int
    held: Resources


class GameEnded(News, tag="GameEnded"):
    why: Ending
    winners: tuple[Seat, ...]
    scores: tuple[Score, ...]


# The map

Change = Literal[
    "colonised", "conquered", "emptied", "bombed", "destroyed", "abandoned", "traded", "master"
]


class WorldFound(News, tag="WorldFound"):
    planet: Planet


class WorldChanged(News, tag="WorldChanged"):
    planet: str
    how: Change
    before: Seat | None
    after: Seat | None


class DefencesChanged(News, tag="DefencesChanged"):
    planet: str
    before: int
    after: int


class ThroneTaken(News, tag="ThroneTaken"):
    seat: Seat
    planet: str


# A legion's own actions

Find = Literal["ruins", "natives", "espionage"]
Hindrance = Literal[
    "explored", "colonised", "changed_hands", "empty", "already_yours", "alone", "not_agreed"
]


class Skipped(Personal, tag="Skipped"):
    order: Annotated[AnyOrder, BY_KIND]
    why: Annotated[AstartesRefusal, BY_KIND]


class Cancelled(Personal, tag="Cancelled"):
    order: Annotated[AnyOrder, BY_KIND]
    why: Hindrance


class Explored(Personal, tag="Explored"):
    order: Explore
    throw: Throw
    table_dice: tuple[int, ...] = ()
    planet: Planet | None = None
    befriended: str | None = None


class Scouted(Personal, tag="Scouted"):
    order: Scout
    throw: Throw


class Colonised(Personal, tag="Colonised"):
    order: Colonise
    throw: Throw


class Bombarded(Personal, tag="Bombarded"):
    order: Bombard
    throw: Throw
    # What it could kill. How many there were to kill is the victim's secret.
    damage: int
    result: Literal["standing", "emptied", "destroyed"] = "standing"


class Sabotaged(Personal, tag="Sabotaged"):
    order: Sabotage
    throw: Throw
    victim: Seat | None
    defences_razed: int = 0
    loot: int = 0


class Spied(Personal, tag="Spied"):
    order: Spy
    throw: Throw


class Intelligence(Personal, tag="Intelligence"):
    victim: Seat
    held: Resources
    attributes: Attributes


class Produced(Personal, tag="Produced"):
    made: Resources


class Fortified(Personal, tag="Fortified"):
    planet: str
    defences: int


class ArtefactGained(Personal, tag="ArtefactGained"):
    artefact: str
    source: Find
    planet: str
    new: bool


class StoodGuard(Personal, tag="StoodGuard"):
    order: Reinforce


class WentWithout(Personal, tag="WentWithout"):
    """His invasion goes ahead, though these allies are not in it."""

    planet: str
    allies: tuple[Seat, ...]


class AwaitedReinforcement(Personal, tag="AwaitedReinforcement"):
    order: AcceptReinforcement
    came: bool


class Contingent(Value):
    # A seat, or the name of the natives.
    who: str
    chapters: int
    losses: int


class Party(Value):
    """One side of a battle, its commander first."""

    contingents: tuple[Contingent, ...]
    natives: bool = False
    # The commander was chosen by lot among equals.
    by_lot: bool = False


class BattleFought(AstartesEvent, tag="BattleFought"):
    planet: str
    # Its place among this turn's battles for the planet, from 1.
    number: int
    attackers: Party
    defenders: Party
    battle: Battle
    holder: Seat | None


class TookPrisoners(Personal, tag="TookPrisoners"):
    """Told apart from the battle, or the others in it would learn of the skill."""

    planet: str
    spoils: Resources


# What is done to a legion


class SeenByScouts(Personal, tag="SeenByScouts"):
    planet: str


class SufferedEspionage(Personal, tag="SufferedEspionage"):
    planet: str
    # The author or his scapegoat: the victim cannot tell.
    culprit: Seat
    killed: int


class SufferedSabotage(Personal, tag="SufferedSabotage"):
    planet: str
    culprit: Seat
    money: int
    defences_razed: int


class SufferedBombardment(Personal, tag="SufferedBombardment"):
    planet: str
    culprit: Seat
    killed: int
    emptied: tuple[str, ...]
    destroyed: bool


Reason = Literal[
    "planet", "unguarded", "talent", "action", "production", "battle", "bombardment",
    "sabotage", "espionage", "loot", "spoils", "trade",
]  # fmt: skip


class Entry(Value):
    reason: Reason
    # A planet, skill, artefact or partner.
    about: str = ""
    # For an action's cost, its kind.
    action: str = ""
    chapters: int = 0
    money: int = 0


class Ledger(Personal, tag="Ledger"):
    opening: Resources
    entries: tuple[Entry, ...]
    closing: Resources
    importance: int


# Between legions

DealNews = Literal["given", "agreed", "rejected", "withdrawn", "lapsed", "void", "delivered"]


class OfferMade(AstartesEvent, tag="OfferMade"):
    deal: Deal
    accept: AcceptOffer
    reject: RejectOffer


class DealChanged(AstartesEvent, tag="DealChanged"):
    deal: Deal
    how: DealNews


class ReinforcementOffered(AstartesEvent, tag="ReinforcementOffered"):
    order: Reinforce
    accept: AcceptReinforcement


class ReinforcementInvited(AstartesEvent, tag="ReinforcementInvited"):
    owner: Seat
    order: AcceptReinforcement
    send: Reinforce


# The master


class ResourcesAdjusted(News, tag="ResourcesAdjusted"):
    seat: Seat
    # As the master asked, which may be more than there was to take.
    by: Resources


class ResourcesNow(Personal, tag="ResourcesNow"):
    before: Resources
    after: Resources


class ArtefactsAdjusted(News, tag="ArtefactsAdjusted"):
    seat: Seat
    granted: bool


class ArtefactsNow(Personal, tag="ArtefactsNow"):
    before: tuple[str, ...]
    after: tuple[str, ...]
