"""The likely mistakes in a legion's plan, which its receipt warns of."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from pydantic import SerializeAsAny

from pbem.games.astartes import garrison_advice, refusals
from pbem.games.astartes.actions import RULES, produce
from pbem.games.astartes.budget import may_produce
from pbem.games.astartes.invitations import joins
from pbem.games.astartes.orders import (
    AcceptReinforcement,
    Bombard,
    Invade,
    Offer,
    Produce,
    Reinforce,
    Sabotage,
)
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import AttackInvitation
from pbem.games.astartes.throws import D6
from pbem.games.astartes.view import AstartesPlanLine, Caution, Holding, TurnBudget
from pbem.games.contract import Order, Refusal, Seat
from pbem.games.values import replace


class WillBeSkipped(Caution, tag="WillBeSkipped"):
    number: int
    order: SerializeAsAny[Order]
    why: SerializeAsAny[Refusal]


class Hopeless(Caution, tag="Hopeless"):
    number: int
    order: SerializeAsAny[Order]


class LoneInvader(Caution, tag="LoneInvader"):
    """An invasion so small that even winning it would kill every chapter sent."""

    number: int
    order: Invade


class ComesAfterTheBattle(Caution, tag="ComesAfterTheBattle"):
    """Bombs or a sabotage on a planet that he also invades, as if they could prepare the way."""

    number: int
    order: SerializeAsAny[Order]


class WillNotPay(Caution, tag="WillNotPay"):
    holdings: tuple[Holding, ...]


class ShortOfTroops(Caution, tag="ShortOfTroops"):
    holdings: tuple[Holding, ...]


class ThinGarrisons(Caution, tag="ThinGarrisons"):
    planets: tuple[str, ...]

    @property
    def topic(self) -> str:
        # Each new colony would bring the whole explanation back.
        return self.kind


class NamesTheAbsent(Caution, tag="NamesTheAbsent"):
    """An order whose ally or scapegoat has left the match since it was given."""

    number: int
    order: SerializeAsAny[Order]
    seat: Seat


class AttacksApart(Caution, tag="AttacksApart"):
    """An invasion that does not name the legions that have invited its writer to that planet."""

    number: int
    order: Invade
    seat: Seat


class SeveralOffers(Caution, tag="SeveralOffers"):
    """Several offers to one legion. A corrected offer does not withdraw the earlier one."""

    seat: Seat
    numbers: tuple[int, ...]


class LastChapter(Caution, tag="LastChapter"):
    # None can come back, whatever the dice say.
    certain: bool


class LastPlanet(Caution, tag="LastPlanet"):
    pass


class UnusedActions(Caution, tag="UnusedActions"):
    count: int


def cautions(
    position: Position,
    budget: TurnBudget,
    plan: Sequence[AstartesPlanLine],
    invitations: Sequence[AttackInvitation],
) -> Iterator[Caution]:
    """Yield the warnings for a legion's plan, the gravest first."""
    yield from _about_survival(position, budget)
    for index in (index for index, line in enumerate(budget.lines) if not line.gives_way):
        yield from _about_order(index, position, budget)
    yield from _about_welcomes(plan, position)
    yield from _about_invitations(plan, [e for e in invitations if e.receiver == position.seat])
    yield from _about_offers(plan)
    yield from _about_garrisons(position, budget)
    if (unused := budget.unused_actions) and not position.legion.autopilot:
        fillers = (Produce(),) if may_produce(position, budget) else ()
        yield UnusedActions(count=unused, instead=fillers)


def hopeless(order: Order, position: Position) -> bool:
    """Tell whether an order would fail even with its best die."""
    if not isinstance(order, Invade):
        throw = RULES[type(order)].throw
        return throw is not None and not throw(order, position).showing(D6).success
    planet, rules = position.galaxy.planets[order.planet], position.rules
    fighter = position.talents.attacking(planet)
    defenders = planet.troops or rules.legion.default_garrison
    best = fighter.throw(order.chapters, defenders, [max(fighter.dice)], rules)
    # Allies, whose numbers and commander are their secret, may make up for anything.
    return not order.allies and not best.success


def _about_survival(position: Position, budget: TurnBudget) -> Iterator[Caution]:
    orders = [line.order for line in budget.lines if not line.skipped]
    made = [produce.output(each, position) for each in orders if isinstance(each, Produce)]
    coming = any(each.chapters for each in made) or any(g.chapters for g in position.expected)
    if not budget.left.chapters and not coming:
        fighting = any(isinstance(each, Invade | Reinforce) for each in orders)
        has_action = len(position.legion.orders.actions) < budget.action_limit
        can_produce = has_action and may_produce(position, budget)
        yield LastChapter(
            certain=not budget.garrisoned and not fighting,
            instead=(Produce(only="chapters"),) if can_produce else (),
        )
    leaving = {*position.legion.orders.abandons}.union(*(g.planets for g in position.owed))
    keeps_one = any(planet.name not in leaving for planet in position.planets)
    if position.planets and not keeps_one and not any(g.planets for g in position.expected):
        yield LastPlanet()


def _about_order(index: int, position: Position, budget: TurnBudget) -> Iterator[Caution]:
    number, order, why = index + 1, budget.lines[index].order, budget.lines[index].skipped
    if why:
        unpaid = isinstance(why, refusals.CannotPay)
        fixes = garrison_advice.to_afford(index, position, budget) if unpaid else ()
        yield WillBeSkipped(number=number, order=order, why=why, instead=fixes)
    elif hopeless(order, position):
        yield Hopeless(number=number, order=order)
    elif isinstance(
        gone := RULES[type(order)].check_when_given(order, position), refusals.NoLegion
    ):
        yield NamesTheAbsent(number=number, order=order, seat=gone.seat)
    elif isinstance(order, Invade) and not order.allies:
        saved = position.talents.attacking(position.galaxy.planets[order.planet]).saved
        if order.chapters <= position.rules.battle.winner_losses - saved:
            yield LoneInvader(number=number, order=order)
    elif isinstance(order, Bombard | Sabotage):
        given = (line.order for line in budget.lines if not line.skipped)
        if any(isinstance(each, Invade) and each.planet == order.planet for each in given):
            yield ComesAfterTheBattle(number=number, order=order)


def _about_welcomes(plan: Sequence[AstartesPlanLine], position: Position) -> Iterator[Caution]:
    for number, order in enumerate((line.order for line in plan), 1):
        if isinstance(order, AcceptReinforcement) and not position.galaxy.playing(order.ally):
            yield NamesTheAbsent(number=number, order=order, seat=order.ally)


def _about_invitations(
    plan: Sequence[AstartesPlanLine], received: Sequence[AttackInvitation]
) -> Iterator[Caution]:
    invasions = {n: line.order for n, line in enumerate(plan, 1) if isinstance(line.order, Invade)}
    for invitation in received:
        aimed = {n: order for n, order in invasions.items() if order.planet == invitation.planet}
        if aimed and not any(joins(order, invitation) for order in aimed.values()):
            number, order = next(iter(aimed.items()))
            joint = replace(order, allies=tuple(dict.fromkeys(order.allies + invitation.allies)))
            yield AttacksApart(number=number, order=order, seat=invitation.sender, instead=(joint,))


def _about_offers(plan: Sequence[AstartesPlanLine]) -> Iterator[Caution]:
    numbers = defaultdict(list)
    for number, line in enumerate(plan, 1):
        if isinstance(line.order, Offer):
            numbers[line.order.to].append(number)
    for seat, offers in numbers.items():
        if len(offers) > 1:
            yield SeveralOffers(seat=seat, numbers=tuple(offers))


def _about_garrisons(position: Position, budget: TurnBudget) -> Iterator[Caution]:
    if short := tuple(each for each in budget.holdings if each.garrison < each.ordered):
        yield ShortOfTroops(holdings=short)
    # The autopilot sees to those that he has not ordered himself.
    legion = position.legion
    his = [
        e for e in budget.holdings if not legion.autopilot or e.planet in legion.orders.garrisons
    ]
    if idle := tuple(each for each in his if not each.pays):
        yield WillNotPay(holdings=idle, instead=garrison_advice.to_collect(position, budget))
    if thin := tuple(each.planet for each in his if each.pays and each.garrison == 1):
        yield ThinGarrisons(
            planets=thin, instead=garrison_advice.to_strengthen(thin, position, budget)
        )
