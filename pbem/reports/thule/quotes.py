"""What a hex is, and what can be bought where and at what price. The map is public."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import hex_checks, refusals
from pbem.games.thule.island import Island, Tile
from pbem.games.thule.orders import Build, ClaimHex, ConquerHex, Purchase
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.terms import Building, Card, Hex
from pbem.games.thule.view import HexView, ThuleView
from pbem.reports.answering import GameSection, Inquiry

ThuleInquiry = Inquiry[ThuleView, ThuleRules]

_MOST_HEXES = 6
_TERMS = {Building.MINE: "MINE", Building.CASTLE: "CASTLE", Building.CITY: "CITY"}


@dataclass(frozen=True)
class HexFacts:
    hex: HexView
    neighbours: Sequence[Hex]


@dataclass(frozen=True)
class PurchaseQuote:
    purchase: Purchase
    price: int
    refusal: Refusal | None


@dataclass(frozen=True)
class FreeHexes:
    """The independent hexes that touch his empire, with their prices."""

    prices: Sequence[tuple[HexView, int]]
    # His event makes the first one cheaper.
    land_grab: bool


@dataclass(frozen=True)
class RivalHexes:
    """What he could conquer first from the rival of his battle."""

    rival: Seat | None
    # None until the battle has a result.
    beaten: bool | None
    prices: Sequence[tuple[HexView, int]]


@dataclass(frozen=True)
class BuildingSites:
    building: Building
    hexes: Sequence[Hex]


def island_of(view: ThuleView) -> Island:
    hexes = view.hexes.values()
    columns = range(1 + max(each.column for each in hexes))
    return Island(
        tops=tuple(
            next((h.y - 2 * (int(h.name[1:]) - 1) for h in hexes if h.column == column), 0)
            for column in columns
        ),
        tiles={h.name: Tile(terrain=h.terrain, owner=h.owner, building=h.building) for h in hexes},
        landings=tuple(each.name for each in hexes if each.landing),
        ruins=next(each.name for each in hexes if each.ruins),
    )


def _hexes_meant(inquiry: ThuleInquiry) -> list[HexView]:
    view, question = inquiry.view, inquiry.question
    names = question.values("HEX")
    if not names and view.seat in view.players and question.has("CAPITAL"):
        names = [view.players[view.seat].capital]
    return [view.hexes[name] for name in names if name in view.hexes][:_MOST_HEXES]


def hex_facts(inquiry: ThuleInquiry) -> Sequence[object]:
    island = island_of(inquiry.view)
    return [HexFacts(each, sorted(island.neighbours(each.name))) for each in _hexes_meant(inquiry)]


def _price(tile: HexView, rules: ThuleRules) -> int:
    """What a hex costs to claim, or to conquer if it has an owner, before any event."""
    price = rules.terrains[tile.terrain].surcharge
    if tile.owner is None:
        return price + rules.prices.claim
    walls = rules.buildings[tile.building].surcharge if tile.building else 0
    return price + rules.prices.conquer + walls


def purchase_quotes(inquiry: ThuleInquiry) -> Sequence[object]:
    quotes = [quote for tile in _hexes_meant(inquiry) for quote in _quotes(inquiry, tile)]
    return [*quotes, *hex_facts(inquiry)] if quotes else [GameSection("price_list")]


def _quotes(inquiry: ThuleInquiry, tile: HexView) -> Iterator[PurchaseQuote]:
    view, rules, island = inquiry.view, inquiry.rules, island_of(inquiry.view)
    seat = view.seat or tile.owner or ""
    named = _buildings(inquiry, tile)
    if named or inquiry.question.has("BUILD") or (tile.owner == seat and view.own):
        for order in (Build(building=each, hex=tile.name) for each in named or Building):
            fault = hex_checks.unbuildable(island, seat, order, rules)
            yield _quote(inquiry, order, rules.prices.build, fault)
    elif tile.owner:
        yield _quote(inquiry, ConquerHex(hexes=(tile.name,)), _price(tile, rules), None)
    else:
        fault = hex_checks.unclaimable(island, tile.name)
        if view.own and not (fault or island.touches(tile.name, seat)):
            fault = refusals.OutOfReach(hex=tile.name)
        yield _quote(inquiry, ClaimHex(hexes=(tile.name,)), _price(tile, rules), fault)


def _buildings(inquiry: ThuleInquiry, tile: HexView | None = None) -> list[Building]:
    """The buildings that a question would put up, and not the one that it says is there."""
    named = [each for each, term in _TERMS.items() if inquiry.question.has(term)]
    if tile and tile.owner not in (None, inquiry.view.seat) and not inquiry.question.has("BUILD"):
        return []
    return [each for each in named if not (tile and each is tile.building)] or named


def _quote(
    inquiry: ThuleInquiry, order: Purchase, price: int, fault: Refusal | None
) -> PurchaseQuote:
    """What is wrong with the place matters more than that it is not yet time to buy."""
    if (own := inquiry.view.own) is None:
        return PurchaseQuote(order, price, fault)
    if bought := next((line.bought for line in own.plan if line.order == order), None):
        return PurchaseQuote(order, bought.price, None)
    if offer := next((each for each in own.offers if each.purchase == order), None):
        return PurchaseQuote(order, offer.price, None)
    return PurchaseQuote(order, price, fault or inquiry.refusal_of(order))


def claimable(inquiry: ThuleInquiry) -> Sequence[object]:
    view, island = inquiry.view, island_of(inquiry.view)
    seat = view.seat or ""
    free = [
        h for h in view.hexes.values() if island.is_free(h.name) and island.touches(h.name, seat)
    ]
    pick = view.players[seat].pick
    prices = [(each, _price(each, inquiry.rules)) for each in free]
    return [FreeHexes(prices, land_grab=bool(pick and pick.card is Card.LAND_GRAB))]


def conquerable(inquiry: ThuleInquiry) -> Sequence[object]:
    view, island = inquiry.view, island_of(inquiry.view)
    seat, battle = view.seat or "", view.own.battle if view.own and view.turn else None
    if battle is None or (rival := battle.rival(seat)) not in view.players:
        return [RivalHexes(None, None, [])]
    by_sea, theirs = not island.share_border(seat, rival), island.empire(rival)
    spared = None if inquiry.rules.settings.capitals_can_fall else view.players[rival].capital
    prices = [
        (view.hexes[name], _price(view.hexes[name], inquiry.rules))
        for name in theirs
        if theirs[1:] and name != spared
        if (island.is_coast(name) if by_sea else island.touches(name, seat))
    ]
    return [RivalHexes(rival, battle.verdict.winner == seat if battle.verdict else None, prices)]


def building_sites(inquiry: ThuleInquiry) -> Sequence[object]:
    view = inquiry.view
    sites = hex_checks.possible_buildings(island_of(view), view.seat or "", inquiry.rules)
    return [
        BuildingSites(building, [each.hex for each in sites if each.building is building])
        for building in _buildings(inquiry) or Building
    ]
