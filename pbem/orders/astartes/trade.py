"""Builds offers, gifts and the answers to offers."""

from collections.abc import Sequence
from typing import Any

from pbem.games.astartes import orders
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.astartes.alliances import ask_chapters_if_invited, pact_accepted
from pbem.orders.astartes.slots import home_of
from pbem.orders.builders.common import player
from pbem.orders.reader.clauses import Fill
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reader.stance import STATED
from pbem.orders.reading import Problem

_GOODS = ("money", "chapters", "location", "planet", "artefact", "number")


class NoLoans(Problem):
    """It lends something, and the game knows only gifts and exchanges."""


def _goods(frame: Frame, fills: Sequence[Fill], bare: str) -> orders.Goods:
    """One side of a deal, with any number that has no unit taken as `bare`."""
    found: dict[str, list[Any]] = {slot: [] for slot in _GOODS}
    for fill in fills:
        counted = fill.slot in ("money", "chapters", "number")
        default = 1 if counted else home_of(frame)
        found[bare if fill.slot == "number" else fill.slot].append((default, *fill.values)[-1])
    # An amount may be said twice: "two bucks, that is $2".
    found = {slot: list(dict.fromkeys(values)) for slot, values in found.items()}
    if found["money"][1:] or found["chapters"][1:] or None in found["location"]:
        raise Unclear(problems.UnclearAmount())
    return orders.Goods(
        money=sum(found["money"]),
        chapters=sum(found["chapters"]),
        planets=tuple(found["planet"]),
        locations=tuple(found["location"]),
        artefacts=tuple(found["artefact"]),
    )


def _deal(frame: Frame, bare: str) -> Command:
    sides: tuple[list[Fill], list[Fill]] = [], []
    asking = False
    for fill in frame.clause.fills:
        asking = fill.slot == "exchange" or (asking and not fill.is_head)
        sides[asking].extend([fill] if fill.slot in _GOODS else [])
    gives, asks = (_goods(frame, side, bare) for side in sides)
    to = frame.get("exchange") or player(frame, "party")
    # "Sus 3$ por mis 2 Capítulos" names first what it asks for.
    theirs = bool(sides[0] and sides[1]) and frame.text.starts(sides[0][0].start, ("THEIRS",))
    if frame.has("BUY") or theirs:
        gives, asks = asks, gives
    if gives == orders.Goods():
        raise Unclear(problems.MissingAmount())
    if asks != orders.Goods() or (frame.clause.order and frame.clause.order.name == "offer"):
        return frame.make(orders.Offer, to=to, gives=gives, asks=asks)
    # Chapters that are sent may be meant to fight, and "in return" asks for something.
    sent = frame.has("SEND") and bool(gives.chapters or gives.planets)
    if sent or frame.has("IN_RETURN"):
        frame.doubt(problems.Ambiguous())
    return frame.make(orders.Gift, to=to, gives=gives)


def _trade(frame: Frame) -> Command:
    # Skills are not traded, so to "swap" them is to change his choice.
    if any(cue.is_a("SKILL") for cue in frame.clause.unexplained):
        raise Misfit
    if not frame.clause.slots - {"party", "exchange"} and not frame.has("verbs"):
        raise Misfit
    if frame.clause.slots == {"number"} and not (
        frame.has("verbs") or frame.names_before("PLAYER")
    ):
        raise Misfit
    if frame.has("nouns") and frame.is_scattered:
        raise Misfit
    # "If they send me two" says only what he gets.
    if frame.clause.fills[0].slot == "exchange" and not any(f.is_head for f in frame.clause.fills):
        raise Misfit
    if frame.has("LEND") and not frame.has("exchange"):
        raise Unclear(NoLoans(), [_deal(frame, "money")])
    last = next((each for each in frame.earlier[::-1] if isinstance(each, orders.Gift)), None)
    if frame.has("number") and last:
        frame.infer()
        return _deal(frame, "money" if last.gives.money else "chapters")
    if frame.has("number") and frame.mentions("MONEY") != frame.mentions("CHAPTERS"):
        frame.infer()
        return _deal(frame, "money" if frame.mentions("MONEY") else "chapters")
    if frame.has("number"):
        raise Unclear(problems.UnclearAmount(), [_deal(frame, "money"), _deal(frame, "chapters")])
    return _deal(frame, "money")


def _asks_whether(frame: Frame) -> bool:
    """A yes without its accent may be an "if", when a verb follows it."""
    end = frame.clause.head.end if frame.clause.head else 0
    verbs = (cue for cue in frame.text.cues[end : end + 1] if cue.mood or cue.is_a("LIGHT"))
    return frame.text.starts(end - 1, ("IF",)) and any(verbs)


def _answer(kind: type[orders.AcceptOffer | orders.RejectOffer]) -> Builder:
    def build(frame: Frame) -> Command | list[Command]:
        own, sender, number = frame.situation.view.own, frame.get("sender"), frame.get("deal")
        senders = {offer.deal.sender for offer in own.offers} if own else set()
        meant = (
            frame.mentions("DEAL") or (frame.has("verbs") and not frame.mentions("HELP")) or sender
        )
        meant = meant or frame.names_before("PLAYER") & senders
        if not (frame.clause.head and frame.clause.head.is_head) or _asks_whether(frame):
            raise Misfit
        if not frame.has("deal") and (frame.clause.free or frame.clause.unexplained or not meant):
            raise Misfit
        # "I accept that…" is about something else, and so are amounts that no offer has.
        deals = [offer.deal for offer in own.offers] if own else []
        sums = ({d.gives.money, d.gives.chapters, d.asks.money, d.asks.chapters} for d in deals)
        terms = set(frame.all("terms"))
        if terms and not any(terms <= each for each in sums):
            raise Misfit
        if not frame.clause.given and frame.text.starts(frame.clause.end, ("THAT",)):
            raise Misfit
        if kind is orders.AcceptOffer and own and not (senders or sender or frame.has("deal")):
            ask_chapters_if_invited(frame)
            if not frame.mentions("DEAL") and (pact := pact_accepted(frame)):
                return pact
        # In "lower the price and I accept", what comes first is a condition.
        joined = frame.clause.start and frame.clause.opening - {"COMMA"} == {"AND"}
        if kind is orders.AcceptOffer and joined and not (frame.earlier or frame.clause.given):
            frame.doubt(problems.Conditional())
        if frame.has("ALL"):
            frame.infer()
            if not (own and own.offers):
                raise Unclear(problems.Incomplete())
            return [kind(number=each.number) for each in own.offers]
        if not (sender or number) and (
            recalled := frame.recall("PLAYER", but=frame.situation.writer)
        ):
            sender = recalled.value
            # Whose offer it is needs no guessing when he has made the only one.
            if senders == {sender}:
                frame.judgement = STATED
        elif not (sender or frame.has("deal") or len(senders) == 1):
            frame.doubt(problems.Incomplete())
        return kind(sender=sender, number=number)

    return build


BUILDERS: dict[str, Builder] = {
    "gift": _trade,
    "offer": _trade,
    "accept_offer": _answer(orders.AcceptOffer),
    "reject_offer": _answer(orders.RejectOffer),
}
