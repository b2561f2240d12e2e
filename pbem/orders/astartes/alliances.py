"""Builds invitations to invade, their answers, and public pacts and wars."""

from collections.abc import Sequence
from typing import Literal

from pbem.games.astartes import orders
from pbem.games.astartes.invitations import joins
from pbem.games.astartes.state import AttackInvitation
from pbem.games.contract import Command
from pbem.orders import problems
from pbem.orders.astartes.slots import allow_in_prose, chapters, named_planet
from pbem.orders.builders import common
from pbem.orders.builders.common import player
from pbem.orders.reader.frames import Builder, Frame, Misfit, Unclear
from pbem.orders.reader.spelling import Mood
from pbem.orders.reading import BLANK


def _invite(frame: Frame) -> list[Command]:
    """An invitation lacking its planet or its allies takes them from the writer's invasion."""
    planet, allies = named_planet(frame, "planet"), frame.all("ally")
    given = (each.order if isinstance(each, orders.EveryTurn) else each for each in frame.earlier)
    invasions = [each for each in given if isinstance(each, orders.Invade)]
    invasions = invasions or [e for e in frame.situation.plan if isinstance(e, orders.Invade)]
    fitting = [e for e in invasions if planet in (None, e.planet) and {*allies} <= {*e.allies}]
    if not (planet and allies):
        # "I invite the Bulls to a beer" is no order.
        if not (planet or frame.has("attack")) and (frame.clause.free or not fitting):
            raise Misfit
        joint = [each for each in fitting if each.allies]
        frame.infer()
        planet = planet or (joint[0].planet if len(joint) == 1 else BLANK)
        allies = allies or (list(joint[0].allies) if len(joint) == 1 else [BLANK])
    return [frame.make(orders.InviteAlly, ally=ally, planet=planet) for ally in allies]


def _unanswered(frame: Frame) -> list[AttackInvitation]:
    own = frame.situation.view.own
    received = (e for e in (own.invitations if own else ()) if e.receiver == frame.situation.writer)
    planned = [each for each in frame.situation.plan if isinstance(each, orders.Invade)]
    return [each for each in received if not any(joins(order, each) for order in planned)]


def ask_chapters_if_invited(frame: Frame) -> None:
    """Take a bare "I accept" or "count me in" for an answer to the writer's one invitation."""
    if len(received := _unanswered(frame)) == 1:
        frame.make(
            orders.Invade, planet=received[0].planet, chapters=BLANK, allies=received[0].allies
        )


def _count_me_in(frame: Frame) -> Command | Sequence[Command]:
    ask_chapters_if_invited(frame)
    return common.BUILDERS["join"](frame)


def _join(frame: Frame) -> Command:
    planet, sender = named_planet(frame, "planet"), frame.get("sender")
    received = [each for each in _unanswered(frame) if planet in (None, each.planet)]
    received = [each for each in received if sender in (None, *each.allies)]
    if not received or (frame.clause.free and not frame.has("verbs")):
        raise Misfit
    frame.infer()
    if len({(each.planet, frozenset(each.allies)) for each in received}) > 1:
        raise Unclear(problems.MissingTarget())
    return frame.make(
        orders.Invade,
        planet=received[0].planet,
        chapters=chapters(frame),
        allies=received[0].allies,
        only_together=frame.has("together"),
    )


def pact_accepted(frame: Frame) -> orders.Declare | None:
    """Take an acceptance that names nobody for the answer to the writer's one offer of a pact."""
    view = frame.situation.view
    if not view.own or len(view.own.pact_offers) != 1:
        return None
    (sender,) = view.own.pact_offers
    if frame.situation.writer in view.players[sender].pacts:
        # The offer is from an earlier turn, and he may have something else in mind.
        frame.infer()
    return orders.Declare(to=sender, stance="pact")


def _pact(frame: Frame) -> Command | Sequence[Command]:
    bare = not (frame.has("party") or frame.clause.free or frame.mentions("SECRET"))
    accepted = pact_accepted(frame) if bare and frame.mentions("SIGNING") else None
    return accepted or _declaring("pact")(frame)


def _declaring(stance: Literal["pact", "end_pact", "war", "end_war"]) -> Builder:
    def build(frame: Frame) -> list[Command]:
        seats = frame.all("party")
        # Its words are short, and many a name is one letter away from them.
        heads = [token for fill in frame.clause.fills if fill.is_head for token in fill.tokens]
        misspelt = any(token.meant and token.end == token.start + 1 for token in heads)
        if not (seats or frame.has("verbs")) or misspelt or frame.mentions("SECRET"):
            raise Misfit
        # "I ally with the Bulls to attack Aurora" is about the attack.
        if frame.text.starts(frame.clause.end, ("MEANT_FOR",)) and frame.mentions("ALLIANCE"):
            raise Misfit
        # What reaches others is not guessed. Terms beside it may also mean that it is private.
        terms = frame.clause.free or frame.text.starts(frame.clause.end, ("COLON",))
        private = stance == "pact" and frame.mentions("ALLIANCE") and not frame.has("PUBLIC")
        unnamed = not (seats or frame.clause.has_pronoun)
        if terms or private or unnamed or any(token.mood is Mood.FUTURE for token in heads):
            frame.doubt(problems.MaybeTalk())
        allow_in_prose(frame)
        seats = seats or [player(frame, "party")]
        return [frame.make(orders.Declare, to=seat, stance=stance) for seat in seats]

    return build


BUILDERS: dict[str, Builder] = {
    "invite_ally": _invite,
    "join": _count_me_in,
    "join_invasion": _join,
    "pact": _pact,
    "end_pact": _declaring("end_pact"),
    "war": _declaring("war"),
    "end_war": _declaring("end_war"),
}
