"""What the master can change by hand."""

from typing import assert_never

from pbem.games.astartes import events, orders, refusals, routes
from pbem.games.astartes.actions.rule import check_range
from pbem.games.astartes.galaxy import Galaxy, held_by, vacated
from pbem.games.astartes.names import check_planet_name, check_word
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Planet, Resources
from pbem.games.contract import Context, Refusal, Seat, Step

MOST_AMOUNT = 999
MOST_BONUS = 9


def apply(
    state: AstartesState, order: orders.AstartesOverride, context: Context[AstartesRules]
) -> Step[AstartesState] | Refusal:
    if state.phase == "over":
        return refusals.MatchOver()
    seat = getattr(order, "seat", None)
    if seat is not None and seat not in state.legions:
        return refusals.NoLegion(seat=seat)
    match order:
        case orders.AddResources() | orders.TakeResources():
            return _resources(state, order, context.blind)
        case orders.GrantArtefact() | orders.RemoveArtefact():
            return _artefact(state, order, context)
        case orders.SetPlanetOwner():
            return _owner(state, order, context.rules)
        case orders.CreatePlanet():
            return _create(state, order, context.rules)
        case orders.StartHeresy():
            if state.heresy:
                return refusals.HeresyUnderWay()
            return routes.begin_heresy(state, context.rules)
    assert_never(order)


def _resources(
    state: AstartesState, order: orders.AddResources | orders.TakeResources, blind: bool
) -> Step[AstartesState] | Refusal:
    for amount in order.chapters, order.money:
        if refusal := check_range("amount", amount, 0, MOST_AMOUNT):
            return refusal
    seat, legion = order.seat, state.legions[order.seat]
    before = Resources(chapters=legion.chapters, money=legion.money)
    by = Resources(chapters=order.chapters, money=order.money)
    if isinstance(order, orders.TakeResources):
        if not blind and not before.covers(by):
            return refusals.NotThatMuch(seat=seat, held=before)
        by = -by
    total = before + by
    after = Resources(chapters=max(0, total.chapters), money=max(0, total.money))
    news = [
        events.ResourcesAdjusted(seat=seat, by=by),
        events.ResourcesNow(to=(seat,), seat=seat, before=before, after=after),
    ]
    return Step(state.with_legion(seat, chapters=after.chapters, money=after.money), news)


def _artefact(
    state: AstartesState,
    order: orders.GrantArtefact | orders.RemoveArtefact,
    context: Context[AstartesRules],
) -> Step[AstartesState] | Refusal:
    if order.artefact not in context.rules.artefacts:
        return refusals.NoSuchName(what="artefact", name=order.artefact)
    seat, before = order.seat, state.legions[order.seat].artefacts
    granted = isinstance(order, orders.GrantArtefact)
    if not granted and not context.blind and order.artefact not in before:
        return refusals.ArtefactNotHeld(seat=seat, artefact=order.artefact)
    after = tuple(sorted({*before, order.artefact} if granted else {*before} - {order.artefact}))
    news = [
        events.ArtefactsAdjusted(seat=seat, granted=granted),
        events.ArtefactsNow(to=(seat,), seat=seat, before=before, after=after),
    ]
    return Step(state.with_legion(seat, artefacts=after), news)


def _owner(
    state: AstartesState, order: orders.SetPlanetOwner, rules: AstartesRules
) -> Step[AstartesState] | Refusal:
    planet, seat = state.planets.get(order.planet), order.seat
    if planet is None:
        return refusals.NoSuchName(what="planet", name=order.planet)
    if planet.destroyed:
        return refusals.PlanetGone(planet=planet.name)
    news = [events.WorldChanged(planet=planet.name, how="master", before=planet.owner, after=seat)]
    if seat is not None and seat == planet.owner:
        return Step(state, news)
    if planet.owner is not None:
        state = _withdraw_from(state, planet.owner, planet.name)
    if seat is None:
        return Step(state.with_planet(vacated(planet)), news)
    legion, state = state.legions[seat], state.with_explored(seat, [planet.name])
    return Step(state.with_planet(held_by(planet, seat, legion, state.turn, rules)), news)


def _withdraw_from(state: AstartesState, seat: Seat, name: str) -> AstartesState:
    legion = state.legions[seat]
    standing = {planet: n for planet, n in legion.garrisons.items() if planet != name}
    ordered = {planet: n for planet, n in legion.orders.garrisons.items() if planet != name}
    return state.with_legion(seat, garrisons=standing).with_orders(seat, garrisons=ordered)


def _create(
    state: AstartesState, order: orders.CreatePlanet, rules: AstartesRules
) -> Step[AstartesState] | Refusal:
    if order.segmentum not in rules.segmenta:
        return refusals.NoSuchName(what="segmentum", name=order.segmentum)
    if order.natives is not None and order.natives not in rules.natives:
        return refusals.NoSuchName(what="natives", name=order.natives)
    terrain = order.terrain or rules.legion.default_terrain
    if refusal := (
        check_planet_name(order.name, Galaxy(state).names, rules)
        or check_word(terrain, rules)
        or check_range("bonus", order.chapters, -MOST_BONUS, MOST_BONUS)
        or check_range("bonus", order.money, -MOST_BONUS, MOST_BONUS)
        or check_range("defences", order.defences, 0, MOST_BONUS)
    ):
        return refusal
    planet = Planet(
        name=order.name,
        segmentum=order.segmentum,
        terrain=terrain,
        chapters=order.chapters,
        money=order.money,
        built_defences=order.defences,
        natives=order.natives,
        troops=rules.natives[order.natives].troops if order.natives else 0,
    )
    return Step(state.with_planet(planet), [events.WorldFound(planet=planet)])
