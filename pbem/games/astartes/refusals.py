"""Why an order or an override cannot be obeyed."""

from typing import Annotated, Literal

from pbem.games.astartes.orders import Repeatable
from pbem.games.astartes.state import Resources
from pbem.games.contract import Refusal, Seat
from pbem.games.values import BY_KIND, Value

Quantity = Literal["chapters", "damage", "boost", "amount", "bonus", "defences", "attribute"]


class AstartesRefusal(Refusal):
    pass


class NotStarted(AstartesRefusal, tag="NotStarted"):
    pass


class MatchOver(AstartesRefusal, tag="MatchOver"):
    pass


class NobodyToStart(AstartesRefusal, tag="NobodyToStart"):
    pass


class AlreadyPlaying(AstartesRefusal, tag="AlreadyPlaying"):
    seat: Seat


class AlreadyFounded(AstartesRefusal, tag="AlreadyFounded"):
    pass


class LegionUnfinished(AstartesRefusal, tag="LegionUnfinished"):
    pass


class NoLegion(AstartesRefusal, tag="NoLegion"):
    seat: Seat


class UnusableName(AstartesRefusal, tag="UnusableName"):
    why: Literal["length", "signs", "segmentum", "reserved", "taken"]


class NoSuchName(AstartesRefusal, tag="UnknownName"):
    what: Literal["planet", "segmentum", "skill", "natives", "artefact"]
    name: str


class BadAttributes(AstartesRefusal, tag="BadAttributes"):
    pass


class BadSkills(AstartesRefusal, tag="BadSkills"):
    pass


class BadHomeworldBonus(AstartesRefusal, tag="BadHomeworldBonus"):
    pass


class OutOfRange(AstartesRefusal, tag="OutOfRange"):
    what: Quantity
    least: int
    most: int


class PlanetGone(AstartesRefusal, tag="PlanetGone"):
    planet: str


class NotExplored(AstartesRefusal, tag="NotExplored"):
    planet: str


class LocationOnItsWay(AstartesRefusal, tag="LocationOnItsWay"):
    planet: str


class AlreadyExplored(AstartesRefusal, tag="AlreadyExplored"):
    planet: str


class NoBoostForKnown(AstartesRefusal, tag="NoBoostForKnown"):
    pass


class NotYours(AstartesRefusal, tag="NotYours"):
    planet: str


class OwnPlanet(AstartesRefusal, tag="OwnPlanet"):
    planet: str


class Occupied(AstartesRefusal, tag="Occupied"):
    planet: str


class Unoccupied(AstartesRefusal, tag="Unoccupied"):
    planet: str


class NoLegionThere(AstartesRefusal, tag="NoLegionThere"):
    planet: str


class NothingToSabotage(AstartesRefusal, tag="NothingToSabotage"):
    planet: str


class BeforeHeresy(AstartesRefusal, tag="BeforeHeresy"):
    planet: str


class Shielded(AstartesRefusal, tag="Shielded"):
    planet: str


class Indestructible(AstartesRefusal, tag="Indestructible"):
    planet: str


class SkillNeeded(AstartesRefusal, tag="SkillNeeded"):
    skill: str


class BadScapegoat(AstartesRefusal, tag="BadScapegoat"):
    pass


class BadAlly(AstartesRefusal, tag="BadAlly"):
    pass


class NotInTheBattle(AstartesRefusal, tag="NotInTheBattle"):
    seat: Seat


class BothSides(AstartesRefusal, tag="BothSides"):
    planet: str


class BadProduction(AstartesRefusal, tag="BadProduction"):
    points: int


class TooMuchProduction(AstartesRefusal, tag="TooMuchProduction"):
    limit: int


class TooManyActions(AstartesRefusal, tag="TooManyActions"):
    limit: int


class CannotPay(AstartesRefusal, tag="CannotPay"):
    cost: Resources
    left: Resources


class TooFewToGarrison(AstartesRefusal, tag="TooFewToGarrison"):
    held: int


class NoDiplomacyWith(AstartesRefusal, tag="NoDiplomacyWith"):
    natives: str


class TradeWithSelf(AstartesRefusal, tag="TradeWithSelf"):
    pass


class NothingOffered(AstartesRefusal, tag="NothingOffered"):
    pass


class NotTheirs(AstartesRefusal, tag="NotTheirs"):
    planet: str
    seat: Seat


class ArtefactNotHeld(AstartesRefusal, tag="ArtefactNotHeld"):
    seat: Seat
    artefact: str


class Promised(AstartesRefusal, tag="Promised"):
    """The planet or artefact is already promised to somebody else."""

    name: str


class BeingAbandoned(AstartesRefusal, tag="BeingAbandoned"):
    planet: str


class CannotDeliver(AstartesRefusal, tag="CannotDeliver"):
    """The legion would not have the money and chapters that it has promised."""

    owed: Resources


class PartnerCannotDeliver(AstartesRefusal, tag="PartnerCannotDeliver"):
    seat: Seat


class AlreadyGiven(AstartesRefusal, tag="AlreadyGiven"):
    seat: Seat


class AlreadyAgreed(AstartesRefusal, tag="AlreadyAgreed"):
    seat: Seat


class NoSuchOffer(AstartesRefusal, tag="NoSuchOffer"):
    pass


class WhichOffer(AstartesRefusal, tag="WhichOffer"):
    pass


class HeresyUnderWay(AstartesRefusal, tag="HeresyUnderWay"):
    pass


class NotThatMuch(AstartesRefusal, tag="NotThatMuch"):
    seat: Seat
    held: Resources


class BrokenLegion(AstartesRefusal, tag="BrokenLegion"):
    seat: Seat


class BrokenPlanet(AstartesRefusal, tag="BrokenPlanet"):
    planet: str


class NothingToRepeat(AstartesRefusal, tag="NothingToRepeat"):
    pass


class UnrepeatedOrder(Value):
    order: Annotated[Repeatable, BY_KIND]
    why: Annotated[AstartesRefusal, BY_KIND]


class NoneRepeatable(AstartesRefusal, tag="NoneRepeatable"):
    """None of the orders of a turn is legal any more. `instead` may mend some."""

    turn: int
    left_out: tuple[UnrepeatedOrder, ...] = ()


class CannotStand(AstartesRefusal, tag="CannotStand"):
    pass


class TooManyStanding(AstartesRefusal, tag="TooManyStanding"):
    limit: int


class NothingStanding(AstartesRefusal, tag="NothingStanding"):
    pass


class NoJointInvasion(AstartesRefusal, tag="NoJointInvasion"):
    planet: str
    ally: Seat


class DeclaresToSelf(AstartesRefusal, tag="DeclaresToSelf"):
    pass


class NothingNewToDeclare(AstartesRefusal, tag="NothingNewToDeclare"):
    seat: Seat
    stance: Literal["pact", "end_pact", "war", "end_war"]


class SacredName(AstartesRefusal, tag="SacredName"):
    planet: str
