"""Builds offers, gifts and the answers to offers."""

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.astartes.roles import SOME, one_of
from pbem.orders.common_forms import another_player
from pbem.orders.forms import Builder, Doubt, Form, Misfit
from pbem.orders.reading import Situation

_NOTHING = orders.Goods()


def _goods(side: Form, bare: str) -> orders.Goods:
    """One side of a deal, with any number that has no unit taken as `bare`."""
    goods = [child for child in side.children if isinstance(child, Form) and child.rule != "party"]
    # Goods are joined by "y" or a comma. What follows a dash or a bracket is a receipt's price.
    if len(goods) > 1 + sum(len(side.all(joint)) for joint in ("AND", "COMMA", "PLUS")):
        raise Misfit
    money, chapters = (
        one_of(side, role, *(["number"] if role == bare else [])) or 0
        for role in ("money", "chapters")
    )
    return orders.Goods(
        money=money,
        chapters=chapters,
        planets=tuple(side.all("planet")),
        locations=tuple(side.all("location")),
        artefacts=tuple(side.all("artefact")),
    )


def _deal(form: Form, situation: Situation, bare: str) -> Command:
    sides = [_goods(side, bare) for side in form.split("EXCHANGE")]
    if len(sides) > 2 or _NOTHING in sides or (form.has("BUY") and len(sides) < 2):
        raise Misfit
    to = form.get("party") or another_player(situation)
    if len(sides) == 2:
        gives, asks = reversed(sides) if form.has("BUY") else sides
        return orders.Offer(to=to, gives=gives, asks=asks)
    kind = orders.Offer if form.rule == "offer" else orders.Gift
    return kind(to=to, gives=sides[0])


def _trade(form: Form, situation: Situation) -> Command:
    deal = _deal(form, situation, "money")
    if not form.has("party"):
        if form.has("SEND_GOODS"):
            raise Misfit
        raise Doubt(problems.MissingTarget(), examples=[deal])
    if form.has("number"):
        raise Doubt(problems.UnclearAmount(), guesses=[deal, _deal(form, situation, "chapters")])
    # "Sus 3$ por mis 2 Capítulos" names first what it asks for.
    sides = form.split("EXCHANGE")
    given = sides[-1] if form.has("BUY") else sides[0]
    if isinstance(deal, orders.Offer) and len(sides) == 2 and given.has("THEIR"):
        turned = orders.Offer(to=deal.to, gives=deal.asks, asks=deal.gives)
        raise Doubt(problems.Ambiguous(), guesses=[turned])
    # Chapters that are sent to a player may be meant to fight for him, or against him.
    if form.has("SEND_GOODS") and (form.has("chapters") or form.has("planet")):
        raise Doubt(problems.Ambiguous(), guesses=[deal])
    return deal


def _vague_gift(form: Form, _: Situation) -> Command:
    goods = orders.Goods(money=SOME) if form.has("MONEY_ITSELF") else orders.Goods(chapters=SOME)
    kind = orders.Offer if form.has("OFFER") else orders.Gift
    raise Doubt(problems.MissingAmount(), examples=[kind(to=form.get("party"), gives=goods)])


def _terse_gift(form: Form, _: Situation) -> Command:
    gift = orders.Gift(to=form.get("PLAYER"), gives=orders.Goods(money=one_of(form, "money") or 0))
    raise Doubt(problems.NotUnderstood(), guesses=[gift])


def _tip_off(form: Form, _: Situation) -> Command:
    return orders.Gift(to=form.get("party"), gives=orders.Goods(locations=(form.get("PLANET"),)))


def _accept(form: Form, _: Situation) -> Command:
    order = orders.AcceptOffer(sender=form.get("PLAYER"), number=form.get("NUMBER"))
    if not form.has("DEAL") and not order.sender:
        raise Doubt(problems.Incomplete(), guesses=[order])
    return order


def _reject(form: Form, _: Situation) -> Command:
    return orders.RejectOffer(sender=form.get("PLAYER"), number=form.get("NUMBER"))


def _every_offer(form: Form, _: Situation) -> Command:
    kind = orders.AcceptOffer if form.has("ACCEPT") else orders.RejectOffer
    raise Doubt(problems.Incomplete(), examples=[kind(number=1)])


BUILDERS: dict[str, Builder] = {
    "gift": _trade,
    "vague_gift": _vague_gift,
    "terse_gift": _terse_gift,
    "offer": _trade,
    "accept_offer": _accept,
    "reject_offer": _reject,
    "every_offer": _every_offer,
    "tip_off": _tip_off,
}
