"""Builds the actions that reach out to other planets."""

from collections.abc import Callable

from pbem.games.astartes import orders
from pbem.games.contract import Command, Seat
from pbem.orders import problems
from pbem.orders.astartes.roles import SOME, aimed, counted, foreign_planets, one_of
from pbem.orders.forms import Builder, Doubt, Form, Misfit
from pbem.orders.reading import Problem, Situation


class OddsNeedNumbers(Problem):
    """It asks for odds without saying how many chapters each side has."""


def named_or_writer(form: Form, role: str, situation: Situation) -> Seat | None:
    """The player in a role, which may also be filled by a phrase that means the writer."""
    seat = form.get(role)
    return situation.writer if seat is True else seat


def _explore(form: Form, situation: Situation) -> Command:
    boost, name = form.get("boost", 0), form.get("christening")
    if (region := form.part("region")) is None:
        examples: list[Command] = [orders.Explore(segmentum=situation.view.segmenta[0])]
        examples += [orders.Scout(planet=planet) for planet in foreign_planets(situation)[:1]]
        raise Doubt(problems.MissingTarget(), examples=examples)
    if segmentum := region.get("SEGMENTUM"):
        return orders.Explore(segmentum=segmentum, boost=boost, name=name)
    if name:
        raise Misfit
    return orders.Scout(planet=region.get("PLANET"), boost=boost)


def _spy(form: Form, situation: Situation) -> Command:
    blame, kill = form.get("blame"), form.has("kill")
    if kill and form.has("spare_lives"):
        raise Misfit
    return aimed(
        form, situation, "victim", lambda at: orders.Spy(planet=at, blame=blame, kill=kill)
    )


def _damaging(form: Form, prices: tuple[int, ...], order: Callable[[int], Command]) -> Command:
    """An order for an amount of damage, which a sum of money or chapters does not settle."""
    levels = {"least": 1, "most": len(prices)}
    given = [levels.get(each, each) for each in form.all("damage") + form.all("number")]
    if len(given) + len(form.all("spending")) > 1:
        raise Misfit
    if (sum_ := form.get("spending")) is not None:
        meant = [level for level, price in enumerate(prices, 1) if sum_ in (level, price)]
        if meant != [sum_]:
            raise Doubt(problems.UnclearAmount(), guesses=[order(level) for level in meant])
        given = meant
    return order(given[0] if given else 1)


def _sabotage(form: Form, situation: Situation) -> Command:
    blame, spare = form.get("blame"), form.has("spare")
    if spare and form.has("wreck"):
        raise Misfit

    def order(planet: str) -> Command:
        return _damaging(
            form,
            situation.rules.costs.sabotage,
            lambda n: orders.Sabotage(planet=planet, damage=n, blame=blame, spare_defences=spare),
        )

    return aimed(form, situation, "victim", order)


def _bombard(form: Form, situation: Situation) -> Command:
    destroy = form.has("destroy")
    if destroy and form.has("spare_planet"):
        raise Misfit

    def order(planet: str) -> Command:
        return _damaging(
            form,
            situation.rules.costs.bombardment,
            lambda damage: orders.Bombard(planet=planet, damage=damage, destroy=destroy),
        )

    return aimed(form, situation, "victim", order)


def _colonise(form: Form, situation: Situation) -> Command:
    boost = form.get("boost", 0)
    return aimed(form, situation, "place", lambda at: orders.Colonise(planet=at, boost=boost))


def _invade(form: Form, situation: Situation) -> Command:
    chapters = one_of(form, "troops", "number")
    if form.has("other_ally") and not form.has("ally"):
        raise Misfit
    if form.has("everything") and chapters is not None:
        raise Misfit

    def order(planet: str, count: int) -> Command:
        return orders.Invade(
            planet=planet,
            chapters=count,
            allies=(*form.all("ally"), *form.all("other_ally")),
            only_together=form.has("together"),
            keeper=named_or_writer(form, "keeper", situation),
            losses_first=named_or_writer(form, "losses", situation),
        )

    return aimed(form, situation, "victim", lambda at: counted(chapters, lambda n: order(at, n)))


def _assault(form: Form, _: Situation) -> Command:
    planet = form.get("victim")
    return counted(form.get("NUMBER"), lambda count: orders.Invade(planet=planet, chapters=count))


def _odds(form: Form, _: Situation) -> Command:
    attackers, defenders = form.all("NUMBER")
    defences = one_of(form, "fortified") or 0
    return orders.AskOdds(
        attackers=attackers, defenders=defenders, defences=defences, rival=form.get("rival")
    )


def _vague_odds(form: Form, _: Situation) -> Command:
    example = orders.AskOdds(attackers=one_of(form, "troops") or 2 * SOME, defenders=SOME)
    raise Doubt(OddsNeedNumbers(), examples=[example])


BUILDERS: dict[str, Builder] = {
    "explore": _explore,
    "spy": _spy,
    "sabotage": _sabotage,
    "bombard": _bombard,
    "colonise": _colonise,
    "invade": _invade,
    "assault": _assault,
    "odds": _odds,
    "vague_odds": _vague_odds,
}
