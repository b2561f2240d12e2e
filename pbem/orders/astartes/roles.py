"""The arguments that many orders share: a planet, and a number of chapters."""

from collections.abc import Callable

from pbem.games.astartes.view import AstartesView
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.forms import Doubt, Form, Misfit
from pbem.orders.reading import Situation

# The amount that an example shows.
SOME = 2


def planets_of(seat: str, situation: Situation) -> list[str]:
    view: AstartesView = situation.view
    return [planet.name for planet in view.planets_of(seat)]


def foreign_planets(situation: Situation) -> list[str]:
    view: AstartesView = situation.view
    return [name for name, planet in view.planets.items() if planet.owner != situation.writer]


def one_of(form: Form, *roles: str) -> int | None:
    """An amount that may be given in several ways, but only once."""
    amounts: list[int] = [
        1 if amount is True else amount for role in roles for amount in form.all(role)
    ]
    if len(amounts) > 1:
        raise Misfit
    return amounts[0] if amounts else None


def aimed(
    form: Form,
    situation: Situation,
    role: str,
    order: Callable[[str], Command],
    *,
    own: bool = False,
) -> Command:
    """An order for the planet in a role. Without one, a question that offers a likely planet."""
    owner = form.get("owner")
    planet = form.get(role)
    if planet is not None and not isinstance(planet, str):
        raise Misfit
    if owner:
        likely = planets_of(owner, situation)
    else:
        likely = planets_of(situation.writer, situation) if own else foreign_planets(situation)
    if planet and (not owner or planet in likely):
        return order(planet)
    if planet:
        raise Doubt(problems.Ambiguous(), examples=[order(planet), *map(order, likely[:1])])
    if len(likely) == 1 and (own or owner):
        raise Doubt(problems.MissingTarget(), guesses=[order(likely[0])])
    raise Doubt(problems.MissingTarget(), examples=[order(each) for each in likely[:1]])


def counted(chapters: int | None, order: Callable[[int], Command], least: int = 1) -> Command:
    """An order for a number of chapters, which is never guessed."""
    if chapters is None:
        raise Doubt(problems.MissingAmount(), examples=[order(SOME)])
    if chapters < least:
        raise Doubt(problems.BadAmount(least=least), examples=[order(least)])
    return order(chapters)
