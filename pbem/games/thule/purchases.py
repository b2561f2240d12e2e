"""The four purchases and their prices. Receipts and the phase's end both go through `Market`."""

from typing import assert_never

from pbem.games.contract import Seat
from pbem.games.thule import hex_checks, refusals, results
from pbem.games.thule.events import Bought
from pbem.games.thule.income import has_fools_gold
from pbem.games.thule.island import in_map_order
from pbem.games.thule.orders import Build, ClaimHex, ConquerHex, Purchase, Raid
from pbem.games.thule.refusals import ThuleRefusal
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import FIGHTING, Awaiting, Card, Hex
from pbem.games.values import replace


class Market:
    """The island as purchases change it. Prices and borders are those of the phase's start."""

    def __init__(self, state: ThuleState, rules: ThuleRules) -> None:
        self.start = state
        self.rules = rules
        self.island = state.island
        self.points = {seat: budget(state, seat, rules) for seat in state.players}
        self._claimed: set[Seat] = set()
        # Who has landed on whose coast.
        self._landed: set[tuple[Seat, Seat | None]] = set()

    def quote(self, seat: Seat, purchase: Purchase) -> Bought | ThuleRefusal:
        """Price the first alternative that a seat can have, or else refuse the first one."""
        quotes = [self._quote(seat, each) for each in alternatives(purchase)]
        return next((each for each in quotes if isinstance(each, Bought)), quotes[0])

    def buy(self, seat: Seat, purchase: Purchase) -> Bought | ThuleRefusal:
        bought = self.quote(seat, purchase)
        if isinstance(bought, Bought):
            self.points[seat] -= bought.price
            match bought.purchase:
                case ClaimHex(hexes=(name,)):
                    self._claimed.add(seat)
                    self._change(name, owner=seat)
                case ConquerHex(hexes=(name,)):
                    if not self.island.touches(name, seat):
                        self._landed.add((seat, bought.taken_from))
                    self._change(name, owner=seat)
                case Build(hex=name, building=building):
                    self._change(name, building=building)
        return bought

    def offers(self, seat: Seat) -> tuple[Bought, ...]:
        """Return every purchase that a seat could make next, with its price."""
        hexes = in_map_order(self.island.tiles)
        candidates: list[Purchase] = [
            *(ClaimHex(hexes=(name,)) for name in hexes if self.island.touches(name, seat)),
            *(ConquerHex(hexes=(name,)) for name in hexes if self.island.tiles[name].owner),
            *hex_checks.possible_buildings(self.island, seat, self.rules),
            Raid(),
        ]
        quotes = (self._quote(seat, purchase) for purchase in candidates)
        return tuple(quote for quote in quotes if isinstance(quote, Bought))

    def price(self, seat: Seat, purchase: Purchase) -> int | ThuleRefusal:
        """Price a purchase that has no alternatives, whether or not the seat can afford it."""
        match purchase:
            case ClaimHex():
                return self._claim(seat, purchase.hexes[0])
            case ConquerHex():
                return self._conquer(seat, purchase.hexes[0])
            case Build():
                refusal = hex_checks.unbuildable(self.island, seat, purchase, self.rules)
                return refusal or self.rules.prices.build
            case Raid():
                if has_fools_gold(self.start, seat):
                    return refusals.NoGoldThisTurn()
                return purchase.times * self.rules.prices.raid
        assert_never(purchase)

    def _quote(self, seat: Seat, purchase: Purchase) -> Bought | ThuleRefusal:
        price = self.price(seat, purchase)
        if isinstance(price, ThuleRefusal):
            return price
        if price > self.points[seat]:
            return refusals.NotEnoughPoints(price=price, left=self.points[seat])
        loser = (
            self.island.tiles[purchase.hexes[0]].owner if isinstance(purchase, ConquerHex) else None
        )
        return Bought(seat=seat, purchase=purchase, price=price, taken_from=loser)

    def _claim(self, seat: Seat, name: Hex) -> int | ThuleRefusal:
        if refusal := hex_checks.unclaimable(self.island, name):
            return refusal
        if not self.island.touches(name, seat):
            return refusals.OutOfReach(hex=name)
        if self.start.players[seat].holds(Card.LAND_GRAB) and seat not in self._claimed:
            return self.rules.events[Card.LAND_GRAB].amount
        terrain = self.rules.terrains[self.island.tiles[name].terrain]
        return self.rules.prices.claim + terrain.surcharge

    def _conquer(self, seat: Seat, name: Hex) -> int | ThuleRefusal:
        if refusal := hex_checks.off_limits(self.island, name):
            return refusal
        owner = self.island.tiles[name].owner
        if owner is None:
            return refusals.HexIsIndependent(hex=name)
        if owner == seat:
            return refusals.HexIsOwned(hex=name, owner=owner)
        if owner not in beaten_by(self.start, seat):
            return refusals.RivalNotBeaten(hex=name, owner=owner)
        if len(self.island.empire(owner)) == 1:
            return refusals.LastHex(hex=name, owner=owner)
        if name == self.start.players[owner].capital and not self.rules.settings.capitals_can_fall:
            return refusals.CapitalStands(hex=name, owner=owner)
        if not self.island.touches(name, seat):
            landed = (seat, owner) in self._landed
            by_sea = not (landed or self.start.island.share_border(seat, owner))
            if not (by_sea and self.island.is_coast(name)):
                return refusals.NoWayIn(hex=name, owner=owner, by_sea=by_sea)
        tile = self.start.island.tiles[name]
        walls = self.rules.buildings[tile.building].surcharge if tile.building else 0
        return self.rules.prices.conquer + self.rules.terrains[tile.terrain].surcharge + walls

    def _change(self, name: Hex, **changes: object) -> None:
        self.island = self.island.with_tile(name, changed=self.start.turn, **changes)


def may_buy(state: ThuleState, seat: Seat) -> bool:
    """Tell whether a seat may send purchases, which he can once nobody waits for his battle."""
    done = state.wait in FIGHTING and state.battle_of(seat) not in state.open_battles
    return state.players[seat].has_turn and (done or state.wait is Awaiting.PURCHASES)


def budget(state: ThuleState, seat: Seat, rules: ThuleRules) -> int:
    """Return a seat's points, plus those that he will get for resting once the battles are over."""
    resting = state.wait in FIGHTING and may_buy(state, seat) and not state.battle_of(seat)
    due = results.earned_resting(state, seat, rules) if resting else 0
    return state.players[seat].points + due


def alternatives(purchase: Purchase) -> list[Purchase]:
    if isinstance(purchase, ClaimHex | ConquerHex):
        return [replace(purchase, hexes=(name,)) for name in purchase.hexes]
    return [purchase]


def beaten_by(state: ThuleState, seat: Seat) -> list[Seat]:
    """List the rivals that a seat has beaten in the battles that count in this turn."""
    won = (each for each in state.all_battles if each.verdict and each.verdict.winner == seat)
    return [each.rival(seat) for each in won if each.pays_in == state.turn]


def threats(state: ThuleState, seat: Seat, rules: ThuleRules) -> dict[Seat, tuple[Hex, ...]]:
    """Return the hexes that each of a seat's victors could conquer with his first purchase."""
    found = {}
    for victor in (s for s in state.seats if seat in beaten_by(state, s) and may_buy(state, s)):
        market, own = Market(state, rules), state.island.empire(seat)
        quotes = {name: market.quote(victor, ConquerHex(hexes=(name,))) for name in own}
        if hexes := tuple(name for name, quote in quotes.items() if isinstance(quote, Bought)):
            found[victor] = hexes
    return found


def forecast(
    state: ThuleState, seat: Seat, rules: ThuleRules
) -> tuple[Market, list[Bought | ThuleRefusal]]:
    """Try a seat's purchases as if nobody else bought anything, so that no secret shows."""
    market = Market(state, rules)
    return market, [
        market.buy(seat, each.purchase) for each in state.players[seat].orders.purchases
    ]
