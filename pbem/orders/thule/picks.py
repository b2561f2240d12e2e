"""Builds the choices that a player makes in the open: his army, his event and his rival."""

from pbem.games.contract import Command
from pbem.games.thule import orders
from pbem.games.thule.terms import Building, Card
from pbem.games.values import replace
from pbem.orders import problems
from pbem.orders.builders.common import player
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reading import BLANK
from pbem.orders.thule.land import hex_of
from pbem.orders.words import fold


def _army(frame: Frame) -> Command:
    typed = frame.get("name", kind="KNOWN_ARMY") or frame.new_name("name")
    own = frame.situation.view.players.get(frame.situation.writer)
    frame.background = frame.situation.view.phase != "setup"
    loose = not frame.has("nouns")
    another = loose and own and own.army not in ("", typed)
    if not typed or (frame.background and frame.is_scattered):
        raise Misfit
    if another and (frame.background or frame.is_scattered):
        raise Misfit
    if loose and (own is None or frame.clause.free or not frame.get("name", kind="KNOWN_ARMY")):
        raise Misfit
    # After the label he has named it himself, be it by a nickname.
    for last in (fill.tokens[-1] for fill in frame.fills("name") if not loose):
        written = frame.text.typed(last.start, last.end)
        if last.kind == "KNOWN_ARMY" and not last.meant and fold(written) != fold(typed):
            typed = frame.situation.terms.original(written)
    armies = frame.situation.rules.armies.values()
    known = (army.name for army in armies if fold(typed) in map(fold, (army.name, *army.aliases)))
    return orders.NameArmy(name=next(known, typed))


def _other_army(frame: Frame) -> Command:
    """A name that is in no list may as well be a friend's: "juego con Pepe"."""
    own, name = frame.situation.view.players.get(frame.situation.writer), frame.new_name("name")
    if own is None or own.army or not name:
        raise Misfit
    frame.doubt(problems.UnsureName(typed=name))
    return orders.NameArmy(name=name)


def _card(frame: Frame) -> Card | None:
    if card := frame.get("card", kind="CARD"):
        return Card(card)
    if (number := frame.get("number")) is None:
        return None
    if not 1 <= number <= len(Card):
        raise Unclear(problems.BadAmount(least=1, most=len(Card)))
    return list(Card)[int(number) - 1]


def _choice(frame: Frame) -> orders.Choice:
    card = _card(frame)
    if card == Card.PROSPERITY:
        building, place = frame.get("building", kind="BUILDING"), hex_of(frame, building=True)
        if not building or place is BLANK:
            site = replace(orders.Choice(card=card), building=building or BLANK, hex=place)
            raise Unclear(problems.Incomplete(), form=orders.PickEvent(choices=(site,)))
        return orders.Choice(card=card, building=Building(building), hex=place)
    if frame.has("building") or (frame.has("target") and not (card and card.targets)):
        frame.doubt(problems.Ambiguous())
    return orders.Choice(
        card=card, target=player(frame, "target") if card and card.targets else None
    )


def _event(frame: Frame) -> Command:
    named, picking = frame.has("nouns"), frame.situation.view.phase == "events"
    if frame.clause.missing:
        raise Unclear(problems.Incomplete()) if named else Misfit()
    if (
        frame.has("number")
        and not named
        and (frame.clause.free or not (picking or frame.has("NTH") or frame.has("NUMBERED")))
    ):
        raise Misfit
    # "The eight events" counts them.
    counted = {fill.end for fill in frame.fills("number") if fill.tokens[-1].kind == "NUMBER"}
    if any(fill.start in counted for fill in frame.fills("nouns")):
        raise Misfit
    if not (picking or frame.clause.head or frame.has("target")):
        raise Misfit
    # "Un desastre, Caos" is a remark, though it has an event's name and a player's.
    marked = named or frame.has("weak") or frame.has("LIGHT")
    untold = frame.has("target") and len(frame.fills("target")[0].tokens) == 1
    if not marked and (
        frame.text.starts(frame.clause.fills[0].start - 1, ("ONE",))
        or (untold and frame.has("COMMA"))
    ):
        raise Misfit
    alternatives = frame.alternatives
    choices = tuple(dict.fromkeys(map(_choice, alternatives)))
    frame.absorb(alternatives)
    if any(choice.target is BLANK for choice in choices):
        raise Unclear(frame.missing_name(), form=orders.PickEvent(choices=choices))
    return orders.PickEvent(choices=choices)


def _challenge(frame: Frame) -> Command:
    rivals = tuple(dict.fromkeys(player(each, "rival") for each in frame.alternatives))
    named = frame.has("verbs") or frame.has("nouns")
    if frame.situation.writer in rivals and (frame.is_scattered or not named):
        raise Misfit
    if frame.situation.view.phase == "battles" and not named:
        raise Misfit
    if BLANK in rivals:
        raise Unclear(frame.missing_name(), form=orders.Challenge(rivals=rivals))
    if frame.clause.order and frame.clause.order.bare:
        # A rival's bare name is a challenge only when it is all that a sentence says.
        ranked = frame.text.starts(
            frame.clause.end + frame.text.starts(frame.clause.end, ("COMMA",)),
            ("IF", "ONLY_IF", "ELSE"),
        )
        if not (frame.is_a_line or frame.clause.is_keyed or ranked):
            raise Misfit
        frame.infer()
    return orders.Challenge(rivals=rivals)


BUILDERS: dict[str, Builder] = {
    "army": _army,
    "terse_army": _army,
    "other_army": _other_army,
    "event": _event,
    "terse_event": _event,
    "challenge": _challenge,
    "terse_challenge": _challenge,
}
