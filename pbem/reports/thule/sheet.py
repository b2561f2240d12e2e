"""All that a player can order now, as lines to edit and send once."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.contract import Order, Seat
from pbem.games.thule.events import Bought
from pbem.games.thule.orders import (
    Build,
    Challenge,
    Choice,
    ChooseTerritory,
    ClaimHex,
    ConquerHex,
    PickEvent,
    Raid,
    SpendCrowns,
)
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.terms import Awaiting, Building, Card
from pbem.games.thule.view import OwnEmpire, ThuleView

# Those that risk nothing and harm nobody come first, since a sheet may be sent unread.
_LIKELY_CARDS = (
    Card.PROSPERITY,
    Card.LAND_GRAB,
    Card.SCOUTS,
    Card.ELITE_ARMY,
    Card.DIPLOMACY,
    Card.FOOLS_GOLD,
    Card.DISASTER,
    Card.ALL_OR_NOTHING,
)
# Enough for a table of six, and still a line that can be edited on a phone.
_MOST_EVENTS, _MOST_RIVALS = 6, 5


@dataclass(frozen=True)
class OrderSheet:
    kind: Literal["territory", "lists", "event", "rivals", "crowns", "purchases"]
    orders: Sequence[Order]
    # Some of them are our guess, and not what he has sent.
    likely: bool


def sheet_of(view: ThuleView, rules: ThuleRules) -> OrderSheet | None:
    """Return the reader's current orders, or likely ones. A battle's result is never guessed."""
    own = view.own
    if not (own and view.seat):
        return None
    if view.wait is Awaiting.TERRITORY and own.territory and own.territory.hexes:
        sent = [line.order for line in own.plan if isinstance(line.order, ChooseTerritory)]
        return OrderSheet("territory", sent or [own.territory], likely=not sent)
    if view.wait is Awaiting.CROWNS and own.may_spend_crowns and not own.agreement:
        spent = [line.order for line in own.plan if isinstance(line.order, SpendCrowns)]
        return OrderSheet("crowns", spent or [SpendCrowns(amount=0)], likely=not spent)
    if own.budget:
        listed = [line.order for line in own.plan if line.order.listed]
        purchases = _with_raids_joined(listed) or _likely_purchases(view, own, rules)
        return OrderSheet("purchases", purchases, likely=not listed) if purchases else None
    return _lists(view, own, view.seat)


def suggested_orders(view: ThuleView, rules: ThuleRules) -> Sequence[Order]:
    sheet = sheet_of(view, rules)
    return sheet.orders if sheet and sheet.likely else ()


def _with_raids_joined(purchases: Sequence[Order]) -> list[Order]:
    """Raids in a row become one line, which is read the same if its line breaks are lost."""
    joined: list[Order] = []
    for each in purchases:
        if isinstance(each, Raid) and joined and isinstance(joined[-1], Raid):
            joined[-1] = Raid(times=joined[-1].times + each.times)
        else:
            joined.append(each)
    return joined


def _lists(view: ThuleView, own: OwnEmpire, seat: Seat) -> OrderSheet | None:
    likely: list[Order] = []
    if own.open_events:
        likely.append(PickEvent(choices=_likely_events(view, own, seat)))
    if len(own.open_rivals) > 1:
        asked_now = view.wait is Awaiting.CHALLENGES and seat in view.awaited
        likely.append(Challenge(rivals=own.open_rivals[: 1 if asked_now else _MOST_RIVALS]))
    if not likely:
        return None
    sent: dict[type, Order] = {
        type(each.order): each.order for each in own.plan if not each.problem
    }
    return OrderSheet(
        "lists" if len(likely) > 1 else "event" if own.open_events else "rivals",
        [sent.get(type(each), each) for each in likely],
        likely=any(type(each) not in sent for each in likely),
    )


def _likely_events(view: ThuleView, own: OwnEmpire, seat: Seat) -> tuple[Choice, ...]:
    """List one event more than those who pick before him can take."""
    sizes = {each: len(player.hexes) for each, player in view.players.items()}
    if seat in view.queue:
        needed = view.queue.index(seat) + 1
    else:
        needed = sum(size <= sizes[seat] for size in sizes.values())

    def appeal(choice: Choice) -> tuple[bool, int]:
        return choice.building is Building.MINE, sizes.get(choice.target or "", 0)

    by_card = ([each for each in own.open_events if each.card is card] for card in _LIKELY_CARDS)
    likely = tuple(max(choices, key=appeal) for choices in by_card if choices)
    return likely[: min(needed, _MOST_EVENTS)]


def _likely_purchases(view: ThuleView, own: OwnEmpire, rules: ThuleRules) -> list[Order]:
    """Spend his points on a conquest and on land, since size wins; then on buildings and raids."""
    left = own.points_left
    purchases: list[Order] = []
    for purchase, price in (*_takings(view, own.offers, rules), *_buildings(own)):
        if price <= left:
            purchases.append(purchase)
            left -= price
    raids = left // rules.prices.raid if any(each.purchase == Raid() for each in own.offers) else 0
    return [*purchases, Raid(times=raids)] if raids else purchases


def _takings(
    view: ThuleView, offers: Sequence[Bought], rules: ThuleRules
) -> Iterator[tuple[Order, int]]:
    # One conquest only: a second might need another landing, or be the rival's last hex.
    conquests = [each for each in offers if isinstance(each.purchase, ConquerHex)]
    if cheapest := min(conquests, key=lambda each: each.price, default=None):
        yield cheapest.purchase, cheapest.price

    def usual_price(claim: ClaimHex) -> int:
        return rules.prices.claim + rules.terrains[view.hexes[claim.hexes[0]].terrain].surcharge

    def appeal(claim: ClaimHex) -> tuple[int, bool]:
        minable = view.hexes[claim.hexes[0]].terrain in rules.buildings[Building.MINE].terrains
        return usual_price(claim), not minable

    quoted = {each.purchase: each.price for each in offers if isinstance(each.purchase, ClaimHex)}
    for place, claim in enumerate(sorted(quoted, key=appeal)):
        # Expropiación de terreno lowers every quote, but only the first claim's price.
        yield claim, usual_price(claim) if place else quoted[claim]


def _buildings(own: OwnEmpire) -> Iterator[tuple[Order, int]]:
    """Yield one building for each hex that his victor cannot take, those that pay first."""
    builds = {each.purchase: each.price for each in own.offers if isinstance(each.purchase, Build)}
    used = set(own.exposed)
    for build in sorted(builds, key=lambda each: each.building is Building.CASTLE):
        if build.hex not in used:
            used.add(build.hex)
            yield build, builds[build]
