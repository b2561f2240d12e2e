"""A bot for Astartes. It sees only its own view, and tries every kind of order."""

import random
from collections.abc import Iterator, Mapping

from pbem.demo.cast import Cast
from pbem.games.astartes import orders
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import Planet, Resources
from pbem.games.astartes.view import AstartesView, OwnLegion
from pbem.games.contract import Order, Seat
from pbem.games.values import Value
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

# A wish is an action with its price. The dearest parts of a price are only estimated.
Wish = tuple[Order, Resources]


def choose(view: AstartesView, rules: AstartesRules, rng: random.Random) -> list[Order]:
    """Choose the orders that the view's seat would write now."""
    if view.seat is None or view.phase == "over":
        return []
    if view.creating:
        return _create(view.seat, rules, rng) if view.creating.missing else []
    if view.own is None:
        return []
    return _Commander(view.seat, view, view.own, rules, rng).orders()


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


class _Commander:
    def __init__(
        self,
        seat: Seat,
        view: AstartesView,
        own: OwnLegion,
        rules: AstartesRules,
        rng: random.Random,
    ) -> None:
        self.seat, self.view, self.own, self.rules, self.rng = seat, view, own, rules, rng
        self.worlds = [world for _, world in sorted(view.planets.items()) if not world.destroyed]
        self.known = [
            world
            for world in self.worlds
            if world.name in own.legion.explored and world.owner != seat
        ]
        self.targets = [
            world for world in self.known if not world.empty and (view.heresy or not world.sacred)
        ]
        playing = sorted(
            each for each, player in view.players.items() if player.status == "playing"
        )
        self.others = [each for each in playing if each != seat]
        # Bots cannot talk, so they pair off by name.
        partner = playing.index(seat) ^ 1
        self.ally = playing[partner] if partner < len(playing) else None
        self.left = own.budget.available

    def orders(self) -> list[Order]:
        chosen = [*self._garrisons(), *self._dealings()]
        actions = 0
        for order, price in self._wishes():
            if actions == self.own.budget.action_limit:
                break
            # The last chapter stays in reserve.
            spare = Resources(chapters=max(0, self.left.chapters - 1), money=self.left.money)
            if spare.covers(price):
                chosen.append(order)
                self.left -= price
                actions += 1
        return chosen

    def _garrisons(self) -> Iterator[Order]:
        troops = self.own.legion.chapters
        plenty = troops >= 4 * len(self.own.budget.holdings) + 4
        for holding in self.own.budget.holdings:
            throne = self.view.planets[holding.planet].sacred
            wanted = troops * 2 // 3 if throne else max(holding.minimum, 1 + plenty)
            chapters = min(wanted, troops)
            troops -= chapters
            if chapters != holding.ordered:
                yield orders.Garrison(planet=holding.planet, chapters=chapters)
            self.left += Resources(chapters=holding.garrison - chapters)
            if holding.pays != (chapters >= holding.minimum):
                self.left += -holding.yields if holding.pays else holding.yields

    def _dealings(self) -> Iterator[Order]:
        for offer in self.own.offers:
            price = Resources(chapters=offer.deal.asks.chapters, money=offer.deal.asks.money)
            welcome = self.left.covers(price + price) and self.rng.random() < 0.7
            self.left -= price if welcome else Resources()
            yield offer.accept if welcome else offer.reject
        if self.others and self.rng.random() < 0.25:
            yield from self._offer(self.rng.choice(self.others))
        if self.ally is None:
            return
        if self.targets and self.rng.random() < 0.25:
            where = orders.Goods(locations=(self.rng.choice(self.targets).name,))
            yield orders.Gift(to=self.ally, gives=where)
        # Every third turn, allies guard each other's homeworlds.
        homes = {world.owner: world.name for world in self.worlds if world.home_of == world.owner}
        if self.view.turn % 3 == 0 and self.seat in homes:
            yield orders.AcceptReinforcement(planet=homes[self.seat], chapters=1, ally=self.ally)
        knows_the_way = homes.get(self.ally) in self.own.legion.explored
        if self.view.turn % 3 == 0 and knows_the_way and self.left.chapters > 3:
            self.left -= Resources(chapters=1)
            yield orders.Reinforce(planet=homes[self.ally], chapters=1)

    def _offer(self, partner: Seat) -> Iterator[Order]:
        money, chapters = orders.Goods(money=2), orders.Goods(chapters=2)
        if self.left.money > self.left.chapters + 3:
            self.left -= Resources(money=2)
            yield orders.Offer(to=partner, gives=money, asks=chapters)
        elif self.left.chapters > self.left.money + 3:
            self.left -= Resources(chapters=2)
            yield orders.Offer(to=partner, gives=chapters, asks=money)

    def _wishes(self) -> Iterator[Wish]:
        """Yield the wanted actions, best first.

        Each is chosen after the earlier ones are paid for.
        """
        yield from self._heresy()
        for world in sorted(self.known, key=_worth, reverse=True):
            if world.empty:
                yield self._colony(world)
        enemies = [world for world in self.targets if world.owner != self.ally or not world.owner]
        for world in sorted(enemies, key=_worth, reverse=True):
            if not world.sacred and self.rng.random() < 0.7:
                yield from self._attack(world)
        yield self._search()
        unknown = [world for world in self.worlds if world.name not in self.own.legion.explored]
        if unknown and self.rng.random() < 0.6:
            wants_land = self.rng.random() < 0.6
            fitting = [each for each in unknown if (each.empty if wants_land else each.owner)]
            world = self.rng.choice(fitting or unknown)
            yield orders.Scout(planet=world.name), Resources(money=self.rules.costs.known_planet)
        mine = [holding.planet for holding in self.own.budget.holdings]
        if mine and self.rng.random() < 0.3:
            price = Resources(money=self.rules.costs.defence)
            yield orders.Fortify(planet=self.rng.choice(mine)), price
        if self.rng.random() < 0.5:
            yield self._search()
        while mine:
            rich = self.left.money > self.left.chapters
            yield orders.Produce(only="chapters" if rich else "money"), Resources()

    def _heresy(self) -> Iterator[Wish]:
        """Find the throne before the Heresy, and then throw everything at it."""
        near = self.view.heresy or self.view.turn >= self.rules.settings.heresy_turn - 2
        for name, sacred in self.rules.sacred_worlds.items():
            world = self.view.planets[name]
            if not (near and sacred.throne) or world.owner == self.seat or world.empty:
                continue
            if name not in self.own.legion.explored:
                yield orders.Scout(planet=name), Resources(money=self.rules.costs.known_planet)
            elif self.view.heresy:
                yield from self._besiege(world)

    def _besiege(self, world: Planet) -> Iterator[Wish]:
        troops = min(self.left.chapters - 1, self.left.money * self.rules.costs.invaders_per_coin)
        if troops > max(world.troops, 4) * (2 if world.defences > 1 else 1):
            yield self._invasion(world, troops)
        elif world.defences:
            yield orders.Sabotage(planet=world.name), Resources(money=self.rules.costs.sabotage[0])
        else:
            yield self._bombardment(world)

    def _attack(self, world: Planet) -> Iterator[Wish]:
        costs, luck = self.rules.costs, self.rng.random()
        scapegoats = [seat for seat in self.others if seat != world.owner]
        blame = self.rng.choice(scapegoats) if scapegoats and self.rng.random() < 0.4 else None
        if world.owner and luck < 0.15:
            kill = self.rules.skills.infiltrators.name in self.own.legion.skills
            price = Resources(money=costs.espionage + costs.blame)
            yield orders.Spy(planet=world.name, blame=blame, kill=kill), price
        elif world.owner and (luck < 0.3 or world.defences > 1):
            price = Resources(money=costs.sabotage[0] + costs.blame)
            yield orders.Sabotage(planet=world.name, blame=blame), price
        elif luck < 0.45 and not world.defences:
            yield self._bombardment(world)
        else:
            expected = world.troops or max(2, world.chapters + world.money)
            yield self._invasion(world, expected * (3 if self.left.chapters > 12 else 2))

    def _invasion(self, world: Planet, troops: int) -> Wish:
        allies = (self.ally,) if self.ally and self.ally != world.owner else ()
        coins = -(-troops // self.rules.costs.invaders_per_coin)
        order = orders.Invade(planet=world.name, chapters=troops, allies=allies)
        return order, Resources(chapters=troops, money=coins)

    def _bombardment(self, world: Planet) -> Wish:
        costs = self.rules.costs
        damage = max(1, sum(price <= self.left.money for price in costs.bombardment))
        destroy = bool(world.owner) and not world.sacred and self.left.money > 18
        extra = costs.destruction + max(0, _worth(world)) if destroy else 0
        order = orders.Bombard(planet=world.name, damage=damage, destroy=destroy)
        return order, Resources(money=costs.bombardment[damage - 1] + extra)

    def _colony(self, world: Planet) -> Wish:
        costs = self.rules.costs
        boost = int(self.left.money >= 4 * costs.colony_money and self.left.chapters > 4)
        price = Resources(chapters=costs.colony_chapters, money=costs.colony_money)
        return orders.Colonise(planet=world.name, boost=boost), price + price if boost else price

    def _search(self) -> Wish:
        costs = self.rules.costs
        crowds = {name: len(self.view.planets_in(name)) for name in sorted(self.view.segmenta)}
        segmentum = min(crowds, key=lambda name: crowds[name] + 3 * self.rng.random())
        price = max(costs.least_exploration, crowds[segmentum] // costs.planets_per_coin)
        boost = min(2, self.left.money // (3 * max(1, price)))
        return orders.Explore(segmentum=segmentum, boost=boost), Resources(
            money=price * (1 + boost)
        )


def _worth(world: Planet) -> int:
    return world.chapters + world.money
