"""A bot that plays Thule from its own view alone."""

import random
from collections.abc import Iterator

from pbem.demo.cast import Cast
from pbem.games.contract import Order
from pbem.games.thule.cards import NO_EVENT
from pbem.games.thule.events import Bought
from pbem.games.thule.orders import (
    Build,
    Challenge,
    ClaimHex,
    ConquerHex,
    GiveEpithet,
    NameArmy,
    PickEvent,
    Purchase,
    ReportResult,
    SpendCrowns,
)
from pbem.games.thule.results import as_order
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Battle, BattleVerdict
from pbem.games.thule.terms import FIGHTING, Awaiting, Building, Card, Grade
from pbem.games.thule.view import OwnEmpire, PlayerView, ThuleView
from pbem.resources import DEFAULT_LOCALE


class _ThuleCast(Cast):
    heroes: tuple[str, ...] = ()


CASTS = _ThuleCast.by_locale("thule")
PLAYERS = CASTS[DEFAULT_LOCALE].players
_HEROES = CASTS[DEFAULT_LOCALE].heroes
SETTINGS: dict[str, object] = {}


def owes_story(view: ThuleView) -> bool:
    if view.seat not in view.players or view.wait is Awaiting.OVER:
        return False
    me = view.players[view.seat]
    if view.story_due is None and view.phase != "finale":
        return not me.told_army
    return not (me.told_army and me.told_next)


def choose(view: ThuleView, rules: ThuleRules, rng: random.Random) -> list[Order]:
    """Choose the orders of one mail, or none if nothing is wanted from the view's seat."""
    if view.own is None or view.seat is None or view.wait is Awaiting.OVER:
        return []
    own, me = view.own, view.players[view.seat]
    if view.wait is Awaiting.ARMIES and not me.told_army:
        army = me.army or rng.choice([rules.armies[key].name for key in sorted(rules.armies)])
        return [NameArmy(name=army)]
    if view.seat in view.awaited:
        return list(_awaited(view, own, me, rules, rng))
    return []


def _awaited(
    view: ThuleView, own: OwnEmpire, me: PlayerView, rules: ThuleRules, rng: random.Random
) -> Iterator[Order]:
    if view.wait is Awaiting.TERRITORY and own.territory and own.territory.hexes:
        yield own.territory
    elif view.wait is Awaiting.EVENTS:
        choices = [pick.choices[0] for pick in own.picks]
        cards = [card for card in Card if any(each.card is card for each in choices)]
        ranked = rng.sample(cards, min(2, len(cards)))
        picks = (rng.choice([each for each in choices if each.card is c]) for c in ranked)
        yield PickEvent(choices=tuple(picks) or (NO_EVENT,))
    elif view.wait is Awaiting.CHALLENGES:
        rivals = [challenge.rivals[0] for challenge in own.challenges]
        yield Challenge(rivals=tuple(rng.sample(rivals, min(2, len(rivals)))))
    elif view.wait is Awaiting.CROWNS:
        yield SpendCrowns(amount=rng.choice((0, me.crowns // 20 * 10, me.crowns)))
    elif view.wait in FIGHTING and own.battle:
        yield own.agreement or _result(own.battle, me.seat)
    elif view.wait is Awaiting.PURCHASES:
        yield from _purchases(view, own, rules, rng)
        yield from _epithet(own, me, rng)


def _result(battle: Battle, seat: str) -> ReportResult:
    """Make up a battle's result. It is seeded with public facts, so both rivals report the same."""
    table = random.Random(f"{battle.turn} {battle.pair} {battle.scenario}")
    winner = table.choice((*battle.pair, *battle.pair, None))
    grade = table.choice(list(Grade)) if winner else None
    return as_order(BattleVerdict(winner=winner, grade=grade), seat)


def _epithet(own: OwnEmpire, me: PlayerView, rng: random.Random) -> Iterator[Order]:
    plain = [epithet for epithet in own.epithets if not epithet.needs_place]
    heroes = [name for name in _HEROES if all(each.character != name for each in me.honours)]
    if plain and heroes and rng.random() < 0.4:
        yield GiveEpithet(character=rng.choice(heroes), epithet=rng.choice(plain).name)


def _purchases(
    view: ThuleView, own: OwnEmpire, rules: ThuleRules, rng: random.Random
) -> Iterator[Purchase]:
    """Choose at most one conquest and one building, then land, and a raid if points are left."""

    def worth(offer: Bought) -> float:
        match offer.purchase:
            case ConquerHex():
                return 4 + rng.random()
            case Build(building=building):
                return (2 if building is Building.CASTLE else 3) + rng.random()
            case ClaimHex(hexes=(name, *_)):
                return 1 + (view.hexes[name].terrain in rules.income.mine_dice) + rng.random()
        return 0

    offers = sorted(own.offers, key=worth, reverse=True)
    claims = [each.purchase.hexes[0] for each in offers if isinstance(each.purchase, ClaimHex)]
    left, kinds = own.points_left, set[str]()
    for offer in offers:
        purchase, price = offer.purchase, offer.price
        if isinstance(purchase, ClaimHex):
            if ClaimHex.tag in kinds:
                # Only the first claim can have Expropiación's price.
                terrain = view.hexes[purchase.hexes[0]].terrain
                price = rules.prices.claim + rules.terrains[terrain].surcharge
            purchase = ClaimHex(hexes=tuple(dict.fromkeys((*purchase.hexes, claims[-1]))))
        elif purchase.kind in kinds:
            continue
        if price <= left:
            left -= price
            kinds.add(purchase.kind)
            yield purchase
