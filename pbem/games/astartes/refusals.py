"""Why an order or an override cannot be obeyed."""

from typing import Literal

from pbem.games.astartes.state import Resources
from pbem.games.contract import Refusal, Seat

Quantity = Literal["chapters", "damage", "boost", "amount", "bonus", "defences", "attribute"]


class AstartesRefusal(Refusal):
    pass


class NotStarted(AstartesRefusal):
    pass


class MatchOver(AstartesRefusal):
    pass


class NobodyToStart(AstartesRefusal):
    pass


class AlreadyPlaying(AstartesRefusal):
    seat: Seat


class AlreadyFounded(AstartesRefusal):
    pass


class LegionUnfinished(AstartesRefusal):
    pass


class NoLegion(AstartesRefusal):
    seat: Seat


class UnusableName(AstartesRefusal):
    why: Literal["length", "signs", "segmentum", "reserved", "taken"]


class UnknownName(AstartesRefusal):
    what: Literal["planet", "segmentum", "skill", "natives", "artefact"]
    name: str


class BadAttributes(AstartesRefusal):
    pass


class BadSkills(AstartesRefusal):
    pass


class BadHomeworldBonus(AstartesRefusal):
    pass


class OutOfRange(AstartesRefusal):
    what: Quantity
    least: int
    most: int


class PlanetGone(AstartesRefusal):
    planet: str


class NotExplored(AstartesRefusal):
    planet: str


class LocationOnItsWay(AstartesRefusal):
    planet: str


class AlreadyExplored(AstartesRefusal):
    planet: str


class NoBoostForKnown(AstartesRefusal):
    pass


class NotYours(AstartesRefusal):
    planet: str


class OwnPlanet(AstartesRefusal):
    planet: str


class Occupied(AstartesRefusal):
    planet: str


class Unoccupied(AstartesRefusal):
    planet: str


class NoLegionThere(AstartesRefusal):
    planet: str


class NothingToSabotage(AstartesRefusal):
    planet: str


class BeforeHeresy(AstartesRefusal):
    planet: str


class Shielded(AstartesRefusal):
    planet: str


class Indestructible(AstartesRefusal):
    planet: str


class SkillNeeded(AstartesRefusal):
    skill: str


class BadScapegoat(AstartesRefusal):
    pass


class BadAlly(AstartesRefusal):
    pass


class NotInTheBattle(AstartesRefusal):
    seat: Seat


class BothSides(AstartesRefusal):
    planet: str


class BadProduction(AstartesRefusal):
    points: int


class TooManyActions(AstartesRefusal):
    limit: int


class CannotPay(AstartesRefusal):
    cost: Resources
    left: Resources


class TooFewToGarrison(AstartesRefusal):
    held: int


class NoDiplomacyWith(AstartesRefusal):
    natives: str


class TradeWithSelf(AstartesRefusal):
    pass


class NothingOffered(AstartesRefusal):
    pass


class NotTheirs(AstartesRefusal):
    planet: str
    seat: Seat


class ArtefactNotHeld(AstartesRefusal):
    seat: Seat
    artefact: str


class Promised(AstartesRefusal):
    """A planet or artefact that is already on its way to somebody else."""

    name: str


class BeingAbandoned(AstartesRefusal):
    planet: str


class CannotDeliver(AstartesRefusal):
    """The legion would not have the money and chapters that it has promised."""

    owed: Resources


class PartnerCannotDeliver(AstartesRefusal):
    seat: Seat


class AlreadyGiven(AstartesRefusal):
    seat: Seat


class AlreadyAgreed(AstartesRefusal):
    seat: Seat


class NoSuchOffer(AstartesRefusal):
    pass


class WhichOffer(AstartesRefusal):
    pass


class HeresyUnderWay(AstartesRefusal):
    pass


class NotThatMuch(AstartesRefusal):
    seat: Seat
    held: Resources


class BrokenLegion(AstartesRefusal):
    seat: Seat


class BrokenPlanet(AstartesRefusal):
    planet: str
