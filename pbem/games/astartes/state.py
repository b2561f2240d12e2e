"""The stored state of a match. Planets and players are public; the rest belongs to one seat."""

from collections.abc import Iterable
from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from pbem.games.astartes.orders import (
    AcceptReinforcement,
    Action,
    Declare,
    Goods,
    Reinforce,
    Rename,
    Repeatable,
    SetAttributes,
    SetHomeworld,
)
from pbem.games.astartes.spelling import fold
from pbem.games.contract import Seat
from pbem.games.values import BY_KIND, UNSTORED_IF_EMPTY, UNSTORED_IF_NONE, Value, replace

Phase = Literal["setup", "orders", "over"]


class Resources(Value):
    chapters: int = 0
    money: int = 0

    def __add__(self, other: "Resources") -> "Resources":
        return Resources(chapters=self.chapters + other.chapters, money=self.money + other.money)

    def __sub__(self, other: "Resources") -> "Resources":
        return Resources(chapters=self.chapters - other.chapters, money=self.money - other.money)

    def __neg__(self) -> "Resources":
        return Resources(chapters=-self.chapters, money=-self.money)

    def __bool__(self) -> bool:
        return bool(self.chapters or self.money)

    def covers(self, cost: "Resources") -> bool:
        return self.chapters >= cost.chapters and self.money >= cost.money


class Planet(Value):
    name: str
    segmentum: str
    terrain: str
    # Its two bonuses.
    chapters: int = 0
    money: int = 0
    owner: Seat | None = None
    # The turn in which its owner gained it.
    since: int = 0
    home_of: Seat | None = None
    built_defences: int = 0
    # What its owner's skill adds, while it is up.
    siege_defences: int = 0
    natives: str | None = None
    # Of hostile natives. A legion's garrison is its own secret.
    troops: int = 0
    ruins: bool = False
    # Out of reach until the Heresy, and never destroyed.
    sacred: bool = False
    destroyed: bool = False
    # Every legion has explored it, even one that is founded later.
    charted: Annotated[bool, UNSTORED_IF_EMPTY] = False
    # They still mean this planet, so no other may take one.
    former_names: Annotated[tuple[str, ...], UNSTORED_IF_EMPTY] = ()

    @property
    def defences(self) -> int:
        return self.built_defences + self.siege_defences

    @property
    def folded_names(self) -> frozenset[str]:
        return frozenset(map(fold, (self.name, *self.former_names)))

    @property
    def empty(self) -> bool:
        return self.owner is None and not self.troops and not self.destroyed


class AstartesPlayer(Value):
    status: Literal["drafting", "playing", "exterminated", "left"] = "drafting"
    # Both names are public as soon as they are chosen, since nobody else may take them.
    legion: str | None = None
    homeworld: str | None = None
    # By Importancia when the last turn ended, from 1.
    rank: int | None = None
    # As the gazette has told them. A pact that the other does not list is only on offer.
    pacts: Annotated[tuple[Seat, ...], UNSTORED_IF_EMPTY] = ()
    wars: Annotated[tuple[Seat, ...], UNSTORED_IF_EMPTY] = ()


class LegionDraft(Value):
    """A legion that is still being created."""

    attributes: SetAttributes = SetAttributes()
    skills: tuple[str, ...] = ()
    homeworld: SetHomeworld = SetHomeworld()
    complete: bool = False
    minimum_garrisons: Annotated[bool, UNSTORED_IF_EMPTY] = False
    autopilot: Annotated[bool, UNSTORED_IF_EMPTY] = False


class LegionAttributes(Value):
    exploration: int
    expansion: int
    extermination: int


class PendingAction(Value):
    """An action that waits for the turn, with the numbers that label its dice."""

    order: Annotated[Action, BY_KIND]
    occurrence: int = 0
    revision: int = 0


class StandingAction(PendingAction):
    """An action for every turn, which takes an action that the legion leaves unused."""

    # When its mail arrived. Only within one mail do two equal lines mean two actions.
    given_at: datetime


class PastOrders(Value):
    turn: int
    orders: tuple[Annotated[Repeatable, BY_KIND], ...]


class LegionOrders(Value):
    """The orders that a legion has given this turn."""

    given: bool = False
    actions: tuple[PendingAction, ...] = ()
    garrisons: dict[str, int] = Field(default_factory=dict)
    reinforcements: dict[str, Reinforce] = Field(default_factory=dict)
    welcomes: tuple[AcceptReinforcement, ...] = ()
    abandons: tuple[str, ...] = ()
    declarations: Annotated[tuple[Declare, ...], UNSTORED_IF_EMPTY] = ()
    renames: Annotated[tuple[Rename, ...], UNSTORED_IF_EMPTY] = ()


class Legion(Value):
    attributes: LegionAttributes
    skills: tuple[str, ...]
    # Both as held before this turn's income.
    chapters: int
    money: int
    # Each with the turn in which it was learnt.
    explored: dict[str, int] = Field(default_factory=dict)
    artefacts: tuple[str, ...] = ()
    # Those that stand from earlier turns.
    garrisons: dict[str, int] = Field(default_factory=dict)
    no_diplomacy: tuple[str, ...] = ()
    orders: LegionOrders = LegionOrders()
    # Each planet gets at least the garrison that makes it pay.
    minimum_garrisons: Annotated[bool, UNSTORED_IF_EMPTY] = False
    standing: Annotated[tuple[StandingAction, ...], UNSTORED_IF_EMPTY] = ()
    # A careful bot fills whatever its orders leave of each turn.
    autopilot: Annotated[bool, UNSTORED_IF_EMPTY] = False
    # From the last turn in which it gave any that can be repeated.
    last_orders: Annotated[PastOrders | None, UNSTORED_IF_NONE] = None

    @property
    def actions(self) -> tuple[PendingAction, ...]:
        """This turn's own actions, and then the standing ones."""
        return *self.orders.actions, *self.standing


class Deal(Value):
    """An offer or gift of this turn, known to its two parties."""

    sender: Seat
    receiver: Seat
    gives: Goods
    asks: Goods = Goods()
    # It bound its sender at once, with no answer.
    gift: bool = False
    status: Literal["open", "agreed", "rejected", "withdrawn", "void"] = "open"

    def owed_by(self, seat: Seat) -> Goods:
        return self.gives if seat == self.sender else self.asks

    def partner_of(self, seat: Seat) -> Seat:
        return self.receiver if seat == self.sender else self.sender


class AttackInvitation(Value):
    """A call to join an invasion this turn, known to its two parties. It binds neither."""

    sender: Seat
    receiver: Seat
    planet: str
    # Whom the receiver has to name: the sender, and his other allies.
    allies: tuple[Seat, ...]


class AstartesState(Value):
    turn: int = 0
    phase: Phase = "setup"
    deadline: datetime | None = None
    # This turn has already waited once because nobody wrote, or the set-up was reopened.
    waited: bool = False
    heresy: bool = False
    planets: dict[str, Planet] = Field(default_factory=dict)
    players: dict[Seat, AstartesPlayer] = Field(default_factory=dict)
    drafts: dict[Seat, LegionDraft] = Field(default_factory=dict)
    legions: dict[Seat, Legion] = Field(default_factory=dict)
    # By receiver. He knows each by its place here, from 1; its sender is never told that number.
    deals: dict[Seat, tuple[Deal, ...]] = Field(default_factory=dict)
    winners: tuple[Seat, ...] = ()
    invitations: Annotated[tuple[AttackInvitation, ...], UNSTORED_IF_EMPTY] = ()
    # By receiver, who has offered a pact this turn. He is not told of a change of mind.
    pact_offers: Annotated[dict[Seat, tuple[Seat, ...]], UNSTORED_IF_EMPTY] = Field(
        default_factory=dict
    )
    # The seats that the server plays, each with its strategy, which is the bot's secret.
    bots: Annotated[dict[Seat, str], UNSTORED_IF_EMPTY] = Field(default_factory=dict)

    @property
    def automatic(self) -> tuple[Seat, ...]:
        """The legions for which the server gives orders when the turn closes."""
        return tuple(
            s for s, each in sorted(self.legions.items()) if each.autopilot or s in self.bots
        )

    def with_legion(self, seat: Seat, **changes: object) -> "AstartesState":
        return replace(self, legions=self.legions | {seat: replace(self.legions[seat], **changes)})

    def with_orders(self, seat: Seat, **changes: object) -> "AstartesState":
        return self.with_legion(seat, orders=replace(self.legions[seat].orders, **changes))

    def with_player(self, seat: Seat, **changes: object) -> "AstartesState":
        return replace(self, players=self.players | {seat: replace(self.players[seat], **changes)})

    def with_planet(self, planet: Planet) -> "AstartesState":
        return replace(self, planets=self.planets | {planet.name: planet})

    def with_explored(self, seat: Seat, planets: Iterable[str]) -> "AstartesState":
        learnt = dict.fromkeys(planets, self.turn)
        return self.with_legion(seat, explored=learnt | self.legions[seat].explored)

    def all_deals(self) -> list[Deal]:
        return [deal for receiver in sorted(self.deals) for deal in self.deals[receiver]]
