"""Inviting an ally to an invasion that names him."""

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.rule import check_playing
from pbem.games.astartes.orders import Invade, InviteAlly
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import AstartesState, AttackInvitation
from pbem.games.contract import Refusal, Step
from pbem.games.values import replace


def invite(
    state: AstartesState, position: Position, order: InviteAlly
) -> Step[AstartesState] | Refusal:
    """Tell an ally the planet and who else is coming. The number of chapters stays secret."""
    seat, ally = position.seat, order.ally
    planned = (each.order for each in position.legion.actions)
    invasions = (each for each in planned if isinstance(each, Invade))
    joint = next((e for e in invasions if e.planet == order.planet and ally in e.allies), None)
    if joint is None:
        return refusals.NoJointInvasion(planet=order.planet, ally=ally)
    if refusal := check_playing(ally, position):
        return refusal
    allies = (seat, *(each for each in joint.allies if each != ally))
    invitation = AttackInvitation(sender=seat, receiver=ally, planet=order.planet, allies=allies)
    if invitation in state.invitations:
        return Step(state)
    others = [each for each in state.invitations if replace(each, allies=allies) != invitation]
    told = events.InvitedToInvade(to=(seat, ally), invitation=invitation)
    return Step(replace(state, invitations=(*others, invitation)), [told])


def joins(order: Invade, invitation: AttackInvitation) -> bool:
    """Tell whether the receiver's invasion names everybody that the invitation asks him to."""
    return order.planet == invitation.planet and {*invitation.allies} <= {*order.allies}
