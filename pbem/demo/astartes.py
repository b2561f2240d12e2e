"""The demo's Astartes player: the server's own bot, made to try every kind of order."""

import random
from collections.abc import Iterator, Mapping
from dataclasses import replace as changed

from pbem.demo.cast import Cast
from pbem.games.astartes import orders
from pbem.games.astartes.bots import war
from pbem.games.astartes.bots.choosing import plan_turn
from pbem.games.astartes.bots.planner import Planner
from pbem.games.astartes.bots.strategies import STRATEGIES, Strategy
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Resources
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Order, Seat
from pbem.games.values import Value, replace
from pbem.resources import DEFAULT_LOCALE


class _Names(Value):
    name: str
    homeworld: str


class _AstartesCast(Cast):
    legions: Mapping[Seat, _Names]
    other_homeworld: str

    def names_of(self, seat: Seat) -> _Names:
        other = _Names(name=seat, homeworld=self.other_homeworld.format(seat=seat))
        return self.legions.get(seat, other)


CASTS = _AstartesCast.by_locale("astartes")
PLAYERS = CASTS[DEFAULT_LOCALE].players
SETTINGS: dict[str, object] = {"last_turn": 8, "heresy_turn": 6}

# Each is added to the plain attribute.
_LEANINGS = ((0, 0, 0), (-1, 0, 1), (0, 1, -1), (-1, 1, 0), (1, 0, -1), (0, -1, 1))
# The share of its turns in which it meddles with a rival.
_MEDDLING = 0.4


def choose(view: AstartesView, rules: AstartesRules, rng: random.Random) -> list[Order]:
    """Choose the orders that the view's seat would write now."""
    if view.seat is None or view.phase == "over":
        return []
    if view.creating:
        return _create(view.seat, rules, rng) if view.creating.missing else []
    if view.own is None:
        return []
    strategy = _strategy_of([*view.players].index(view.seat))
    return _Dealer(plan_turn(view, rules, strategy, rng.getrandbits(32)), rng).orders()


def _create(seat: Seat, rules: AstartesRules, rng: random.Random) -> list[Order]:
    cast = next((each for each in CASTS.values() if seat in each.legions), CASTS[DEFAULT_LOCALE])
    names = cast.names_of(seat)
    exploration, expansion, extermination = (
        rules.legion.attribute + lean for lean in rng.choice(_LEANINGS)
    )
    segmentum = rng.choice(sorted(rules.segmenta))
    chapters = rng.randint(0, rules.legion.homeworld_points)
    return [
        orders.NameLegion(name=names.name),
        orders.SetAttributes(
            exploration=exploration, expansion=expansion, extermination=extermination
        ),
        orders.ChooseSkills(skills=tuple(rng.sample(rules.skills.names, rules.legion.skills))),
        orders.SetHomeworld(
            name=names.homeworld,
            terrain=rng.choice(rules.segmenta[segmentum].terrain),
            segmentum=segmentum,
            chapters=chapters,
            money=rules.legion.homeworld_points - chapters,
        ),
    ]


def _strategy_of(number: int) -> Strategy:
    """One of the server's strategies, with some mischief and with chapters left for dealings."""
    strategy = [*STRATEGIES.values()][number % len(STRATEGIES)]
    return changed(strategy, aims=(_meddle, *strategy.aims), guard=0)


def _meddle(planner: Planner) -> None:
    """Now and then find a rival, or trouble one, though growing would pay better."""
    rivals = [each for each in planner.worlds(explored=True) if each.owner and not each.sacred]
    if planner.luck("meddle") > _MEDDLING:
        return
    if not rivals:
        war.look_for_prey(planner)
        return
    world, luck = rivals[0], planner.luck("how")
    scapegoats = (s for s in _playing(planner.view) if s not in (planner.seat, world.owner))
    blame = next(scapegoats, None) if planner.luck("blame") < _MEDDLING else None
    if luck < 1 / 3:
        kill = planner.position.talents.infiltrates
        planner.act(orders.Spy(planet=world.name, blame=blame, kill=kill))
    elif luck < 2 / 3 or world.defences:
        planner.act(orders.Sabotage(planet=world.name, blame=blame))
    elif not planner.act(orders.Bombard(planet=world.name, damage=2, destroy=True)):
        war.bombard(planner, world)


def _playing(view: AstartesView) -> list[Seat]:
    return sorted(seat for seat, player in view.players.items() if player.status == "playing")


class _Dealer:
    """Adds to a planned turn what people do with each other: trade, gifts and joint battles."""

    def __init__(self, planner: Planner, rng: random.Random) -> None:
        self.planner, self.rng = planner, rng
        self.seat, self.view, self.own = planner.seat, planner.view, planner.own
        playing = _playing(self.view)
        self.others = [each for each in playing if each != self.seat]
        # Bots cannot talk, so they pair off by name.
        partner = playing.index(self.seat) ^ 1
        self.ally = playing[partner] if partner < len(playing) else None
        self.left = planner.spare

    def orders(self) -> list[Order]:
        return [*map(self._with_ally, self.planner.chosen), *self._trade(), *self._help_ally()]

    def _with_ally(self, order: Order) -> Order:
        if not isinstance(order, orders.Invade) or order.allies:
            return order
        welcome = self.ally not in (None, self.view.planets[order.planet].owner)
        return replace(order, allies=(self.ally,)) if welcome else order

    def _spend(self, price: Resources) -> bool:
        affordable = self.left.covers(price)
        self.left -= price if affordable else Resources()
        return affordable

    def _trade(self) -> Iterator[Order]:
        for offer in self.own.offers:
            price = Resources(chapters=offer.deal.asks.chapters, money=offer.deal.asks.money)
            yield offer.accept if self.rng.random() < 0.7 and self._spend(price) else offer.reject
        if self.others and self.rng.random() < 0.25:
            money, chapters = orders.Goods(money=2), orders.Goods(chapters=2)
            rich = self.left.money > self.left.chapters
            gives, asks = (money, chapters) if rich else (chapters, money)
            if self._spend(Resources(chapters=gives.chapters, money=gives.money)):
                yield orders.Offer(to=self.rng.choice(self.others), gives=gives, asks=asks)

    def _help_ally(self) -> Iterator[Order]:
        if self.ally is None:
            return
        known = [each.name for each in self.planner.worlds(explored=True) if not each.empty]
        if known and self.rng.random() < 0.25:
            yield orders.Gift(to=self.ally, gives=orders.Goods(locations=(self.rng.choice(known),)))
        # Every third turn, allies guard each other's homeworlds.
        if self.view.turn % 3:
            return
        homes = {w.owner: w.name for w in self.view.planets.values() if w.home_of == w.owner}
        if self.seat in homes:
            yield orders.AcceptReinforcement(planet=homes[self.seat], chapters=1, ally=self.ally)
        if homes.get(self.ally) in self.own.legion.explored and self._spend(Resources(chapters=1)):
            yield orders.Reinforce(planet=homes[self.ally], chapters=1)
