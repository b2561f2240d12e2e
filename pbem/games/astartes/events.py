"""What happens in Astartes. An event holds only what everybody in its audience may know."""

from collections.abc import Sequence
from datetime import datetime
from typing import Annotated, Literal

from pbem.games.astartes.battles import BattleResult
from pbem.games.astartes.orders import (
    AcceptOffer,
    AcceptReinforcement,
    AstartesOrder,
    Bombard,
    Colonise,
    Declare,
    Explore,
    Invade,
    Offer,
    Reinforce,
    RejectOffer,
    Rename,
    Sabotage,
    Scout,
    Spy,
)
from pbem.games.astartes.refusals import AstartesRefusal, UnrepeatedOrder
from pbem.games.astartes.state import AttackInvitation, Deal, LegionAttributes, Planet, Resources
from pbem.games.astartes.throws import Throw
from pbem.games.contract import Audience, Event, Order, Seat
from pbem.games.values import BY_KIND, Value


class AstartesEvent(Event):
    pass


class PublicEvent(AstartesEvent):
    """An event that every player is told."""

    to: Audience = None


class PersonalEvent(AstartesEvent):
    """An event that only one legion is told."""

    seat: Seat


# The match

EndReason = Literal["survivor", "throne", "last_turn", "master"]


class LegionFounded(PublicEvent, tag="LegionFounded"):
    seat: Seat
    legion: str
    homeworld: Planet


class DefaultsGiven(PersonalEvent, tag="DefaultsGiven"):
    orders: tuple[Annotated[AstartesOrder, BY_KIND], ...]


class CrusadeBegun(PublicEvent, tag="CrusadeBegun"):
    pass


class NobodyWrote(AstartesEvent, tag="NobodyWrote"):
    deadline: datetime


class HeresyBegun(PublicEvent, tag="HeresyBegun"):
    pass


class LegionFell(PublicEvent, tag="LegionFell"):
    seat: Seat
    legion: str
    left: bool
    planets: tuple[str, ...]


class LegionStanding(Value):
    seat: Seat
    legion: str
    rank: int
    planets: int


class TurnEnded(PublicEvent, tag="TurnEnded"):
    turn: int
    standings: tuple[LegionStanding, ...]


class Score(LegionStanding):
    importance: int
    held: Resources


class GameEnded(PublicEvent, tag="GameEnded"):
    why: EndReason
    winners: tuple[Seat, ...]
    scores: tuple[Score, ...]


# The map

OwnerChange = Literal[
    "colonised", "conquered", "emptied", "bombed", "destroyed", "abandoned", "traded", "master"
]


class WorldFound(PublicEvent, tag="WorldFound"):
    planet: Planet


class WorldChanged(PublicEvent, tag="WorldChanged"):
    planet: str
    how: OwnerChange
    before: Seat | None
    after: Seat | None


class DefencesChanged(PublicEvent, tag="DefencesChanged"):
    planet: str
    before: int
    after: int


class WorldRenamed(PublicEvent, tag="WorldRenamed"):
    seat: Seat
    before: str
    after: str


class ThroneTaken(PublicEvent, tag="ThroneTaken"):
    seat: Seat
    planet: str


# A legion's own actions

ArtefactSource = Literal["ruins", "natives", "espionage"]
CancelReason = Literal[
    "explored", "colonised", "changed_hands", "empty", "already_yours", "alone", "not_agreed"
]


class OrderSkipped(PersonalEvent, tag="Skipped"):
    order: Annotated[AstartesOrder, BY_KIND]
    why: Annotated[AstartesRefusal, BY_KIND]


class Cancelled(PersonalEvent, tag="Cancelled"):
    order: Annotated[AstartesOrder, BY_KIND]
    why: CancelReason


class AutopilotSet(PersonalEvent, tag="AutopilotSet"):
    on: bool


class AutopilotPlayed(PersonalEvent, tag="AutopilotPlayed"):
    orders: tuple[Annotated[AstartesOrder, BY_KIND], ...]


class OrdersRepeated(PersonalEvent, tag="OrdersRepeated"):
    turn: int
    left_out: tuple[UnrepeatedOrder, ...]


class NotRenamed(PersonalEvent, tag="NotRenamed"):
    order: Rename
    why: Literal["lost", "taken"]


class Explored(PersonalEvent, tag="Explored"):
    order: Explore
    throw: Throw
    table_dice: tuple[int, ...] = ()
    planet: Planet | None = None
    befriended: str | None = None


class Scouted(PersonalEvent, tag="Scouted"):
    order: Scout
    throw: Throw


class Colonised(PersonalEvent, tag="Colonised"):
    order: Colonise
    throw: Throw


class Bombarded(PersonalEvent, tag="Bombarded"):
    order: Bombard
    throw: Throw
    # What it could kill. How many there were to kill is the victim's secret.
    damage: int
    result: Literal["standing", "emptied", "destroyed"] = "standing"


class Sabotaged(PersonalEvent, tag="Sabotaged"):
    order: Sabotage
    throw: Throw
    victim: Seat | None
    defences_razed: int = 0
    loot: int = 0


class Spied(PersonalEvent, tag="Spied"):
    order: Spy
    throw: Throw


class Intelligence(PersonalEvent, tag="Intelligence"):
    victim: Seat
    held: Resources
    attributes: LegionAttributes


class Produced(PersonalEvent, tag="Produced"):
    made: Resources


class Fortified(PersonalEvent, tag="Fortified"):
    planet: str
    defences: int


class ArtefactGained(PersonalEvent, tag="ArtefactGained"):
    artefact: str
    source: ArtefactSource
    planet: str
    new: bool


class StoodGuard(PersonalEvent, tag="StoodGuard"):
    order: Reinforce


class WentWithout(PersonalEvent, tag="WentWithout"):
    """A legion's invasion went ahead without these allies, which it had named."""

    planet: str
    allies: tuple[Seat, ...]


class AwaitedReinforcement(PersonalEvent, tag="AwaitedReinforcement"):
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
    battle: BattleResult
    holder: Seat | None


class TookPrisoners(PersonalEvent, tag="TookPrisoners"):
    """A commander took spoils. It is told apart from the battle, to keep his skill secret."""

    planet: str
    spoils: Resources


# What is done to a legion


class SeenByScouts(PersonalEvent, tag="SeenByScouts"):
    planet: str


class SufferedEspionage(PersonalEvent, tag="SufferedEspionage"):
    planet: str
    # The author or his scapegoat: the victim cannot tell.
    culprit: Seat
    killed: int


class SufferedSabotage(PersonalEvent, tag="SufferedSabotage"):
    planet: str
    culprit: Seat
    money: int
    defences_razed: int


class SufferedBombardment(PersonalEvent, tag="SufferedBombardment"):
    planet: str
    culprit: Seat
    killed: int
    emptied: tuple[str, ...]
    destroyed: bool


LedgerReason = Literal[
    "planet", "unguarded", "talent", "action", "production", "battle", "bombardment",
    "sabotage", "espionage", "loot", "spoils", "trade",
]  # fmt: skip


class LedgerEntry(Value):
    reason: LedgerReason
    # A planet, skill, artefact or partner.
    about: str = ""
    # For an action's cost, its kind.
    action: str = ""
    chapters: int = 0
    money: int = 0


class Ledger(PersonalEvent, tag="Ledger"):
    opening: Resources
    entries: tuple[LedgerEntry, ...]
    closing: Resources
    importance: int


# Between legions

DealChange = Literal["given", "agreed", "rejected", "withdrawn", "lapsed", "void", "delivered"]


class OfferMade(AstartesEvent, tag="OfferMade"):
    deal: Deal
    accept: AcceptOffer
    reject: RejectOffer

    def player_answers(self) -> tuple[Order, ...]:
        return self.accept, self.reject

    def player_counter(self) -> Order | None:
        deal = self.deal
        return None if deal.asks.empty else Offer(to=deal.sender, gives=deal.asks, asks=deal.gives)


class DealChanged(AstartesEvent, tag="DealChanged"):
    deal: Deal
    how: DealChange


class ReinforcementOffered(AstartesEvent, tag="ReinforcementOffered"):
    order: Reinforce
    accept: AcceptReinforcement

    def player_answers(self) -> tuple[Order, ...]:
        return (self.accept,)


class ReinforcementInvited(AstartesEvent, tag="ReinforcementInvited"):
    owner: Seat
    order: AcceptReinforcement
    send: Reinforce


class InvitedToInvade(AstartesEvent, tag="InvitedToInvade"):
    invitation: AttackInvitation

    def player_draft(self, reader: Seat) -> tuple[Order, str] | None:
        if reader != self.invitation.receiver:
            return None
        planet, allies = self.invitation.planet, self.invitation.allies
        return Invade(planet=planet, chapters=1, allies=allies, only_together=True), "chapters"


class PactOffered(AstartesEvent, tag="PactOffered"):
    sender: Seat
    receiver: Seat

    def player_answers(self) -> tuple[Order, ...]:
        return (Declare(to=self.sender, stance="pact"),)


Proclamation = Literal["pact_offered", "pact", "no_pact", "pact_ended", "betrayal", "war", "peace"]


class Proclaimed(PublicEvent, tag="Proclaimed"):
    seat: Seat
    other: Seat
    what: Proclamation


# The master


class ResourcesAdjusted(PublicEvent, tag="ResourcesAdjusted"):
    seat: Seat
    # As the master asked, which may be more than there was to take.
    by: Resources


class ResourcesNow(PersonalEvent, tag="ResourcesNow"):
    before: Resources
    after: Resources


class ArtefactsAdjusted(PublicEvent, tag="ArtefactsAdjusted"):
    seat: Seat
    granted: bool


class ArtefactsNow(PersonalEvent, tag="ArtefactsNow"):
    before: tuple[str, ...]
    after: tuple[str, ...]


def shows_map(events: Sequence[Event], reader: Seat | None) -> bool:
    """Between reports, a player gets the map when he starts to play and when the match ends."""
    return any(
        isinstance(event, CrusadeBegun | GameEnded)
        or (isinstance(event, LegionFounded) and event.seat == reader)
        for event in events
    )
