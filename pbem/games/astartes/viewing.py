"""Builds what a seat knows, from the public part of the state and his own."""

from collections import Counter

from pydantic import JsonValue

from pbem.games.astartes import declarations, plan, setup, trade
from pbem.games.astartes.budget import budget_of
from pbem.games.astartes.cautions import cautions
from pbem.games.astartes.galaxy import Galaxy
from pbem.games.astartes.income import importance
from pbem.games.astartes.options import options
from pbem.games.astartes.position import Position
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState
from pbem.games.astartes.view import (
    AstartesPlanLine,
    AstartesView,
    OpenOffer,
    OwnLegion,
    UnfinishedLegion,
)
from pbem.games.contract import Seat


class _LastGalaxy:
    """Every player's view of one state needs the same indexes, which are slow to build."""

    def __init__(self) -> None:
        self._last: tuple[AstartesState, Galaxy] | None = None

    def of(self, state: AstartesState) -> Galaxy:
        last = self._last
        if last is None or last[0] is not state:
            last = self._last = state, Galaxy(state)
        return last[1]


_GALAXY = _LastGalaxy()


def view(state: AstartesState, seat: Seat | None, rules: AstartesRules) -> AstartesView:
    creating = None
    if seat in state.drafts:
        creating = UnfinishedLegion(
            draft=state.drafts[seat],
            missing=setup.missing(state, seat, rules),
            sample_homeworld=setup.sample_homeworld(state, seat, rules),
        )
    own = None
    if seat in state.legions:
        own = _own(state, Position.of(state, seat, rules, _GALAXY.of(state)))
    return AstartesView(
        seat=seat,
        turn=state.turn,
        phase=state.phase,
        deadline=state.deadline,
        heresy=state.heresy,
        segmenta=tuple(rules.segmenta),
        planets=state.planets,
        players=state.players,
        unfinished=setup.unfinished(state),
        bots=tuple(sorted(state.bots)),
        winners=state.winners,
        creating=creating,
        own=own,
    )


def _own(state: AstartesState, position: Position) -> OwnLegion:
    budget, playing = budget_of(position), state.phase == "orders"
    free = plan.pending(state, position.seat)[len(budget.lines) :]
    lines = (*budget.lines, *(AstartesPlanLine(order=order) for order in free))
    seat = position.seat
    invitations = tuple(each for each in state.invitations if seat in (each.sender, each.receiver))
    offers = []
    for number, deal in enumerate(state.deals.get(position.seat, ()), 1):
        if deal.status == "open":
            accept, reject = trade.answers_to(number)
            offers.append(OpenOffer(number=number, deal=deal, accept=accept, reject=reject))
    return OwnLegion(
        legion=position.legion,
        importance=importance(len(position.planets), position.legion.chapters, position.rules),
        budget=budget,
        plan=lines,
        cautions=tuple(cautions(position, budget, lines, invitations)) if playing else (),
        offers=tuple(offers),
        agreed=tuple(position.agreed),
        invitations=invitations,
        pact_offers=declarations.unanswered_pacts(state, seat),
        options=tuple(options(position, budget)) if playing else (),
    )


def summary(view: AstartesView) -> dict[str, JsonValue]:
    players: dict[str, JsonValue] = {}
    for seat, player in sorted(view.players.items()):
        facts: dict[str, JsonValue] = {
            "legion": player.legion,
            "status": player.status,
            "rank": player.rank,
            "planets": [planet.name for planet in view.planets_of(seat)],
        }
        if seat in view.bots:
            facts["bot"] = True
        if view.own and seat == view.seat:
            facts |= {"chapters": view.own.legion.chapters, "money": view.own.legion.money}
        players[seat] = facts
    return {"players": players, "heresy": view.heresy, "winners": list(view.winners)}


def warnings(view: AstartesView) -> list[str]:
    return [each.topic for each in view.own.cautions] if view.own else []


def player_numbers(view: AstartesView) -> dict[Seat, int]:
    return {seat: number for number, seat in enumerate(view.players)}


def scores(view: AstartesView) -> dict[Seat, int]:
    planets = Counter(planet.owner for planet in view.planets.values())
    return {seat: planets[seat] for seat in sorted(view.players)}
