"""Invitations to invade, pacts and wars, as a mail tells them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from pbem.games.astartes.actions.invade import suggested_invasion
from pbem.games.astartes.invitations import joins
from pbem.games.astartes.orders import Declare, Invade, InviteAlly, Scout
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AttackInvitation
from pbem.games.astartes.view import AstartesView, OwnLegion
from pbem.games.contract import Order, Seat


@dataclass(frozen=True)
class InvitationReply:
    kind: Literal["join", "joined", "unexplored", "closed"]
    line: Order | None = None


@dataclass(frozen=True)
class JointInvasion:
    order: Invade
    # For each ally who has neither invited the reader nor been invited by him.
    invitations: Sequence[InviteAlly]


@dataclass(frozen=True)
class Relation:
    kind: Literal["pact", "pact_offered", "war"]
    seat: Seat
    other: Seat


def reply_to(
    invitation: AttackInvitation, view: AstartesView, rules: AstartesRules
) -> InvitationReply:
    """Work out, from the receiver's own view, the line with which he would join."""
    own = view.own
    if own is None or invitation not in own.invitations:
        return InvitationReply("closed")
    if any(joins(each, invitation) for each in _invasions(own)):
        return InvitationReply("joined")
    if invitation.planet not in own.legion.explored:
        return InvitationReply("unexplored", Scout(planet=invitation.planet))
    usual = suggested_invasion(view.planets[invitation.planet])
    chapters = min(usual.chapters, own.budget.most_invaders(rules) or 1)
    line = Invade(
        planet=invitation.planet, chapters=chapters, allies=invitation.allies, only_together=True
    )
    return InvitationReply("join", line)


def unanswered(view: AstartesView) -> list[AttackInvitation]:
    """List the reader's invitations to planets that he has not ordered to invade."""
    assert view.own
    targets = {each.planet for each in _invasions(view.own)}
    return [e for e in view.own.invitations if e.receiver == view.seat and e.planet not in targets]


def joint_invasions(view: AstartesView) -> list[JointInvasion]:
    assert view.own
    found = []
    for order in (each for each in _invasions(view.own) if each.allies):
        calls = [each for each in view.own.invitations if each.planet == order.planet]
        party = {view.seat, *order.allies}
        told = {e.receiver for e in calls if {e.receiver, *e.allies} == party}
        told |= {seat for e in calls if e.receiver == view.seat for seat in e.allies}
        untold = [ally for ally in order.allies if ally not in told]
        found.append(
            JointInvasion(order, [InviteAlly(ally=each, planet=order.planet) for each in untold])
        )
    return found


def _invasions(own: OwnLegion) -> list[Invade]:
    return [line.order for line in own.plan if isinstance(line.order, Invade) and not line.skipped]


def pact_reply(sender: Seat, view: AstartesView) -> Declare | None:
    """Return the line that accepts a pact, unless the reader has offered it himself."""
    line = Declare(to=sender, stance="pact")
    if not (view.own and view.seat) or sender in view.players[view.seat].pacts:
        return None
    return None if line in view.own.legion.orders.declarations else line


def relations_of(view: AstartesView) -> list[Relation]:
    found = []
    for seat, player in sorted(view.players.items()):
        for other in player.pacts:
            if seat not in view.players[other].pacts:
                found.append(Relation("pact_offered", seat, other))
            elif seat < other:
                found.append(Relation("pact", seat, other))
        found += [Relation("war", seat, other) for other in player.wars]
    return found
