"""The price, the legality and the odds of an action that a question names."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pbem.games.astartes import orders
from pbem.games.astartes.actions import RULES
from pbem.games.astartes.actions.rule import MOST_BOOST, MOST_CHAPTERS
from pbem.games.astartes.battles import Fighter
from pbem.games.astartes.galaxy import Galaxy
from pbem.games.astartes.odds import fates_of
from pbem.games.astartes.position import Position
from pbem.games.astartes.refusals import NotExplored
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, Planet, Resources
from pbem.games.astartes.throws import D6
from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Refusal
from pbem.games.values import replace
from pbem.orders.questions.finding import Question
from pbem.reports.answering import Inquiry

AstartesInquiry = Inquiry[AstartesView, AstartesRules]

_MOST_QUOTES = 6
# The armies to compare when a question leaves one out.
_LIKELY_ATTACKS, _LIKELY_GARRISONS = (2, 3, 4, 6), (1, 2, 3, 4)


@dataclass(frozen=True)
class ActionQuote:
    order: orders.Action
    cost: Resources
    # On how many faces of the die it succeeds, if it is rolled alone.
    faces: int | None
    refusal: Refusal | None
    # The question gave no number of chapters, so the order is only an example.
    example: bool
    # Its target, if the Heresy has yet to open it to attack and the refusal does not say so.
    shielded: str | None


@dataclass(frozen=True)
class InvasionPrice:
    cost: Resources


@dataclass(frozen=True)
class OddsRow:
    attackers: int
    defenders: int
    # In percent.
    taken: int
    emptied: int
    held: int


@dataclass(frozen=True)
class BattleOdds:
    planet: Planet | None
    defending: bool
    attacker: Fighter
    defender: Fighter
    # The other side is a legion, whose garrison, attribute and skills are secret.
    guessed: bool
    rows: Sequence[OddsRow]


def position_of(inquiry: AstartesInquiry) -> Position | None:
    view = inquiry.view
    if not (view.own and view.seat):
        return None
    public = AstartesState(planets=view.planets, players=view.players, heresy=view.heresy)
    return Position(view.seat, view.own.legion, view.own.agreed, Galaxy(public), inquiry.rules)


def planets_meant(inquiry: AstartesInquiry) -> list[Planet]:
    """The planets that a question names, or else those of the players whom it names."""
    view, question = inquiry.view, inquiry.question
    named = [view.planets[name] for name in question.values("PLANET")]
    seats = question.values("PLAYER") or ([view.seat] if question.has("HOME") else [])
    return (named or [each for seat in seats for each in view.planets_of(seat)])[:_MOST_QUOTES]


def quotes(inquiry: AstartesInquiry) -> Sequence[object]:
    position = position_of(inquiry)
    found = list(_actions(inquiry))[:_MOST_QUOTES]
    return [_quote(inquiry, order, position) for order in found] if position else []


def invasion_price(inquiry: AstartesInquiry) -> Sequence[object]:
    """The price of an invasion of the size that a question gives, which any planet has."""
    question, position = inquiry.question, position_of(inquiry)
    if not (position and question.has("INVADE", "CHAPTERS") and question.values("NUMBER")):
        return []
    if question.has("EXPLORE", "COLONISE", "BOMBARD", "SABOTAGE", "SPY", "FORTIFY", "GARRISON"):
        return []
    order = orders.Invade(planet="", chapters=_within(question.values("NUMBER")[0], MOST_CHAPTERS))
    return [InvasionPrice(RULES[type(order)].cost(order, position))]


def boost_of(question: Question) -> int:
    """The bonus to the die that a question gives, or says that it pays for."""
    written = (*question.values("BONUS"), *_numbers(question, "BOOST"))
    paid = (n for cue, n in (("PAYS_THRICE", 2), ("PAYS_TWICE", 1)) if question.has(cue))
    return next(iter(written or paid), 0)


def _quote(inquiry: AstartesInquiry, order: orders.Action, position: Position) -> ActionQuote:
    rule = RULES[type(order)]
    throw = rule.throw(order, position) if rule.throw else None
    faces = sum(throw.showing(die).success for die in range(1, D6 + 1)) if throw else None
    example = isinstance(order, orders.Invade) and not inquiry.question.values("NUMBER")
    planned = inquiry.view.own and any(line.order == order for line in inquiry.view.own.plan)
    refusal = None if planned else inquiry.refusal_of(order)
    unexplored = refusal.planet if isinstance(refusal, NotExplored) else None
    sacred = unexplored and inquiry.view.planets[unexplored].sacred and not inquiry.view.heresy
    cost = rule.cost(order, position)
    return ActionQuote(order, cost, faces, refusal, example, unexplored if sacred else None)


def _actions(inquiry: AstartesInquiry) -> Iterator[orders.Action]:
    question, costs = inquiry.question, inquiry.rules.costs
    amount = next(iter(question.values("NUMBER")), None)
    boost = min(boost_of(question), MOST_BOOST)
    segmenta, planets = question.values("SEGMENTUM"), planets_meant(inquiry)
    if question.has("EXPLORE"):
        yield from (orders.Explore(segmentum=name, boost=boost) for name in segmenta)
    # Beside another action, exploring is only what that one needs first.
    only_explores = not question.has("COLONISE", "INVADE", "BOMBARD", "SABOTAGE", "SPY")
    for name in (planet.name for planet in planets):
        if question.has("COLONISE"):
            yield orders.Colonise(planet=name, boost=boost)
        if question.has("INVADE"):
            yield orders.Invade(planet=name, chapters=_within(amount or 2, MOST_CHAPTERS))
        if question.has("BOMBARD", "DESTROY") and not question.has("SABOTAGE"):
            damage = _within(amount or 1, len(costs.bombardment))
            yield orders.Bombard(planet=name, damage=damage, destroy=question.has("DESTROY"))
        blame = _scapegoat(inquiry, name)
        if question.has("SABOTAGE"):
            damage = _within(amount or 1, len(costs.sabotage))
            yield orders.Sabotage(planet=name, damage=damage, blame=blame)
        if question.has("SPY"):
            yield orders.Spy(planet=name, blame=blame)
        if question.has("FORTIFY") and inquiry.view.planets[name].owner == inquiry.view.seat:
            yield orders.Fortify(planet=name)
        if question.has("EXPLORE") and not segmenta and (only_explores or question.has("COST")):
            yield orders.Scout(planet=name)


def _scapegoat(inquiry: AstartesInquiry, planet: str) -> str | None:
    others = set(inquiry.question.values("PLAYER")) - {inquiry.view.planets[planet].owner}
    return min(others, default=None) if inquiry.question.has("BLAME") else None


def _within(amount: int, most: int) -> int:
    return max(1, min(amount, most))


def battle_odds(inquiry: AstartesInquiry) -> Sequence[object]:
    """The odds of a battle, for each size of an army that the question does not give."""
    question, rules, position = inquiry.question, inquiry.rules, position_of(inquiry)
    view, planets = inquiry.view, planets_meant(inquiry)
    own = [each for each in planets if each.owner == view.seat and position]
    defending = bool(position) and (question.has("ATTACKED") or (bool(own) and own == planets))
    if defending and not own and view.homeworld in view.planets:
        own = [each for each in view.planets_of(view.seat or "") if each.name == view.homeworld]
    planet = next(iter(own if defending else [each for each in planets if each not in own]), None)
    attackers, defenders = _armies(question)
    target = _as_supposed(planet or Planet(name="", segmentum="", terrain=""), question)
    rival = Fighter(next(iter(question.values("TARGET")), rules.legion.attribute))
    attacker, defender = Fighter(rival.attribute, defences=target.defences), rival
    if position and defending:
        defender = position.talents.defending()
        holdings = view.own.budget.holdings if view.own and defenders is None else ()
        defenders = next((h.garrison for h in holdings if h.planet == target.name), defenders)
    elif position:
        attacker = position.talents.attacking(target)
    if target.troops and target.natives:
        defender, defenders = Fighter.of(rules.natives[target.natives]), target.troops
    elif planet and not planet.owner and (quoted := quotes(inquiry)):
        return quoted
    attacks = (
        [attackers] if attackers else [n * max(1, target.troops // 2) for n in _LIKELY_ATTACKS]
    )
    garrisons = _LIKELY_GARRISONS[: 4 if attackers else 2] if defenders is None else [defenders]
    rows = [_row(attacker, a, defender, d, rules) for a in attacks for d in garrisons]
    odds = BattleOdds(planet, defending, attacker, defender, not target.troops, rows)
    if not (position and planet) or defending:
        return [odds]
    invasion = orders.Invade(planet=planet.name, chapters=attacks[0])
    return [odds, _quote(inquiry, invasion, position)] if attackers else [odds]


def _numbers(question: Question, term: str, but: str = "") -> list[int]:
    """The numbers that a term's phrases hold, and those of another do not."""
    places = {at for span in question.words.spans(term) for at in span}
    places -= {at for span in question.words.spans(but) for at in span} if but else set()
    numbers = (each for each in question.words.mentions if each.kind == "NUMBER")
    return [min(each.value, MOST_CHAPTERS) for each in numbers if each.place in places]


def _as_supposed(planet: Planet, question: Question) -> Planet:
    """A planet with the Defences that a question gives it, adds to it or takes from it."""
    walls = next(iter(_numbers(question, "WALLS")), 1)
    if question.has("NO_WALLS"):
        walls = 0
    elif question.has("MORE_WALLS"):
        walls += planet.defences
    elif not question.has("WALLS"):
        walls = max(planet.defences, int(question.has("SOME_WALLS")))
    return replace(planet, built_defences=walls, siege_defences=0)


def _armies(question: Question) -> tuple[int | None, int | None]:
    """How many attack and how many defend, as far as the question says."""
    numbers = _numbers(question, "NUMBER")
    guards = _numbers(question, "DEFENDERS", but="WALLS")[-1:]
    for each in (*guards, *_numbers(question, "WALLS")):
        if each in numbers:
            numbers.remove(each)
    unnumbered = (n for cue, n in (("UNGUARDED", 0), ("ONE_DEFENDER", 1)) if question.has(cue))
    return next(iter(numbers), None), next(iter(guards or numbers[1:] or unnumbered), None)


def _row(
    attacker: Fighter, bet: int, defender: Fighter, held: int, rules: AstartesRules
) -> OddsRow:
    fates = fates_of(attacker, bet, defender, held, rules)
    shares = (round(100 * fates[fate] / fates.total()) for fate in ("taken", "emptied", "held"))
    return OddsRow(bet, held, *shares)
