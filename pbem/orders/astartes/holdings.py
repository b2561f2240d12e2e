"""Builds the orders about a legion's own planets and its allies'."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.astartes.actions import named_or_writer
from pbem.orders.astartes.roles import SOME, aimed, counted, one_of, planets_of
from pbem.orders.common_forms import another_player
from pbem.orders.forms import Builder, Doubt, Form, Misfit
from pbem.orders.reading import Situation


def _produce(form: Form, _: Situation) -> Command:
    money, chapters = one_of(form, "money"), one_of(form, "chapters")
    all_money = form.has("MONEY_ITSELF") or form.has("COLLECT")
    all_chapters = form.has("CHAPTERS_THEMSELVES") or form.has("RECRUIT")
    if form.has("THE_REST") and money is None and chapters is None:
        raise Misfit
    if (number := one_of(form, "number")) is not None:
        if money is not None or chapters is not None:
            raise Misfit
        either = [orders.Produce(chapters=number), orders.Produce(money=number)]
        if all_money == all_chapters:
            raise Doubt(problems.UnclearAmount(), guesses=either)
        return either[all_money]
    if money is not None or chapters is not None:
        return orders.Produce(chapters=chapters, money=money)
    if all_money == all_chapters:
        return orders.Produce()
    return orders.Produce(only="money" if all_money else "chapters")


def _fortify(form: Form, situation: Situation) -> Command:
    number = one_of(form, "number", "troops")
    if form.get("one_more", 1) != 1:
        raise Misfit

    def order(planet: str) -> Command:
        fortify = orders.Fortify(planet=planet)
        if number is None:
            return fortify
        garrison = orders.Garrison(planet=planet, chapters=number)
        if not any(edge.type == "CHAPTERS" for edge in form.edges()):
            raise Doubt(problems.UnclearAmount(), guesses=[garrison, fortify])
        if form.has("ERECT") or form.has("FORTIFY") or form.has("times"):
            raise Doubt(problems.Ambiguous(), guesses=[garrison, fortify])
        return garrison

    return aimed(form, situation, "place", order, own=True)


def _garrison(form: Form, situation: Situation) -> Command:
    chapters = one_of(form, "garrisoned", "troops", "number")
    if form.has("some") and (chapters is not None or not form.has("post")):
        raise Misfit
    counts = chapters is not None or form.has("some")
    if (form.has("KEEP") or form.has("RESIZE")) and not (form.has("GARRISON") or counts):
        raise Misfit
    # Without "a", the number may be the new size or the change.
    unclear = form.has("RESIZE") and all(edge.type != "TO" for edge in form.within("garrisoned"))

    def order(planet: str) -> Command:
        if chapters is None and form.has("DEFEND"):
            either = [orders.Garrison(planet=planet, chapters=SOME), orders.Fortify(planet=planet)]
            raise Doubt(problems.Ambiguous(), examples=either)
        garrison = counted(chapters, lambda n: orders.Garrison(planet=planet, chapters=n), least=0)
        if unclear:
            raise Doubt(problems.UnclearAmount(), guesses=[garrison])
        return garrison

    return aimed(form, situation, "post", order, own=True)


def _no_garrison(form: Form, _: Situation) -> Command:
    garrison = orders.Garrison(planet=form.get("PLANET", form.get("post")), chapters=0)
    # Taking a garrison away may also mean cancelling the order that set it.
    if form.has("WITHDRAW"):
        raise Doubt(problems.Ambiguous(), guesses=[garrison])
    return garrison


def _terse_garrison(form: Form, situation: Situation) -> Command:
    if (planet := form.get("PLANET")) not in planets_of(situation.writer, situation):
        raise Misfit
    garrison = orders.Garrison(planet=planet, chapters=one_of(form, "number", "chapters") or 0)
    if form.has("IN") or form.has("ASSIGN") or form.has("chapters"):
        return garrison
    raise Doubt(problems.NotUnderstood(), guesses=[garrison])


def _reinforce(form: Form, situation: Situation) -> Command:
    chapters = one_of(form, "troops", "number")
    if chapters is None and not form.has("place"):
        raise Misfit
    # Said of one's own planet, it may be the garrison's new size or what to add to it.
    if form.has("troops") and form.get("place") in planets_of(situation.writer, situation):
        garrison = orders.Garrison(planet=form.get("place"), chapters=chapters or 0)
        raise Doubt(problems.UnclearAmount(), guesses=[garrison])

    def order(planet: str, count: int) -> Command:
        return orders.Reinforce(
            planet=planet,
            chapters=count,
            keeper=named_or_writer(form, "keeper", situation),
            losses_first=named_or_writer(form, "losses", situation),
        )

    return aimed(form, situation, "place", lambda at: counted(chapters, lambda n: order(at, n)))


def _move(form: Form, situation: Situation) -> Command:
    planet, chapters = form.get("PLANET"), form.get("NUMBER", 1)
    guesses: list[Command] = [
        orders.Invade(planet=planet, chapters=chapters),
        orders.Reinforce(planet=planet, chapters=chapters),
    ]
    if planet in planets_of(situation.writer, situation):
        guesses = [orders.Garrison(planet=planet, chapters=chapters)]
    if form.has("DEFEND"):
        return guesses[-1]
    raise Doubt(problems.Ambiguous(), guesses=guesses)


def _accept_reinforcement(form: Form, situation: Situation) -> Command:
    chapters = one_of(form, "troops", "number", "chapters")
    planet, ally = form.get("place"), form.get("owner")

    def order(at: str, count: int) -> Command:
        return orders.AcceptReinforcement(
            planet=at,
            chapters=count,
            ally=ally or another_player(situation),
            keeper=named_or_writer(form, "keeper", situation),
            losses_first=named_or_writer(form, "losses", situation),
        )

    if planet and ally:
        return counted(chapters, lambda count: order(planet, count))
    planets = [planet] if planet else planets_of(situation.writer, situation)[:1]
    raise Doubt(problems.Incomplete(), examples=[order(at, chapters or SOME) for at in planets])


def _abandon(form: Form, _: Situation) -> Command:
    order = orders.Abandon(planet=form.get("place"))
    # "Me voy de casa" is too ordinary a thing to say for a homeworld to be lost by it.
    if any(edge.value and edge.meant != edge.value for edge in form.within("place")):
        raise Doubt(problems.Ambiguous(), guesses=[order])
    return order


def _diplomacy(form: Form, _: Situation) -> Command:
    on = not (form.has("OFF") or form.has("NONE_OF"))
    return orders.Diplomacy(natives=form.get("NATIVES"), on=on)


BUILDERS: dict[str, Builder] = {
    "produce": _produce,
    "fortify": _fortify,
    "garrison": _garrison,
    "no_garrison": _no_garrison,
    "terse_garrison": _terse_garrison,
    "defend": _garrison,
    "reinforce": _reinforce,
    "move": _move,
    "accept_reinforcement": _accept_reinforcement,
    "abandon": _abandon,
    "diplomacy": _diplomacy,
}
