"""Espionaje: learn a legion's resources and attributes, and copy one of its artefacts."""

from collections.abc import Sequence

from pbem.games.astartes import events, refusals
from pbem.games.astartes.actions.covert import blame_cost, check_blame, check_when_given, throw
from pbem.games.astartes.actions.rule import ActionRule, check_enemy
from pbem.games.astartes.orders import Spy
from pbem.games.astartes.position import Position
from pbem.games.astartes.state import Resources
from pbem.games.astartes.working_copy import FundedAction, Turn
from pbem.games.contract import Refusal, Seat
from pbem.games.values import replace


def check(order: Spy, position: Position) -> Refusal | None:
    if refusal := check_enemy(order.planet, position):
        return refusal
    if position.galaxy.planets[order.planet].owner is None:
        return refusals.NoLegionThere(planet=order.planet)
    if order.kill and not position.talents.infiltrates:
        skill = position.rules.skills.infiltrators.name
        return refusals.SkillNeeded(skill=skill, instead=(replace(order, kill=False),))
    return check_blame(order, position)


def cost(order: Spy, position: Position) -> Resources:
    price = 0 if position.talents.infiltrates else position.rules.costs.espionage
    return Resources(money=price + blame_cost(order, position))


def smaller_versions(order: Spy) -> list[Spy]:
    return [replace(order, blame=None)]


def resolve(turn: Turn, acts: Sequence[FundedAction[Spy]]) -> None:
    for act in turn.on_same_owner(turn.in_random_order(acts)):
        thrown = turn.attempt(act, "spy", throw(act.order, act.position))
        turn.tell(events.Spied, act.seat, order=act.order, throw=thrown)
        victim = turn.planets[act.order.planet].owner
        if thrown.success and victim is not None:
            _infiltrate(turn, act, victim)


def _infiltrate(turn: Turn, act: FundedAction[Spy], victim: Seat) -> None:
    order, force = act.order, turn.forces[victim]
    kills = turn.rules.skills.infiltrators.kills if order.kill else 0
    killed = force.kill(kills, (None, order.planet))
    force.note("espionage", order.planet, Resources(chapters=-killed))
    culprit = order.blame or act.seat
    turn.tell(events.SufferedEspionage, victim, planet=order.planet, culprit=culprit, killed=killed)
    if artefacts := turn.positions[victim].legion.artefacts:
        turn.draw_artefact(act.seat, turn.label(act, "spy"), "espionage", artefacts)
    turn.spies.add((act.seat, victim))


def send_reports(turn: Turn) -> None:
    """Send each spy's report. It runs last, so it shows what the victim has as the turn ends."""
    for spy, victim in sorted(turn.spies):
        held, attributes = turn.forces[victim].held, turn.positions[victim].legion.attributes
        turn.tell(events.Intelligence, spy, victim=victim, held=held, attributes=attributes)


RULE = ActionRule(
    check=check,
    check_when_given=check_when_given,
    cost=cost,
    throw=throw,
    smaller_versions=smaller_versions,
    resolve=resolve,
)
