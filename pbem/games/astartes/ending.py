"""How legions fall, how they rank, and how the game ends."""

from collections.abc import Sequence

from pbem.games.astartes import declarations, events
from pbem.games.astartes.galaxy import Galaxy, vacated
from pbem.games.astartes.income import importance
from pbem.games.astartes.rules import AstartesRules
from pbem.games.astartes.state import AstartesState, LegionOrders, Resources
from pbem.games.contract import Seat, Step
from pbem.games.values import replace


def remove(state: AstartesState, seat: Seat, *, left: bool) -> Step[AstartesState]:
    """Take a legion out of the game, and empty its planets."""
    lost = {each.name: vacated(each) for each in state.planets.values() if each.owner == seat}
    name, founded = state.players[seat].legion or seat, seat in state.legions
    status = "left" if left else "exterminated"
    state = replace(
        state.with_player(seat, status=status, rank=None, homeworld=None),
        planets=state.planets | lost,
        legions={other: each for other, each in state.legions.items() if other != seat},
        drafts={other: each for other, each in state.drafts.items() if other != seat},
    )
    fell = events.LegionFell(seat=seat, legion=name, left=left, planets=tuple(sorted(lost)))
    invitations = tuple(e for e in state.invitations if seat not in (e.sender, e.receiver))
    state = replace(declarations.forget(state, seat), invitations=invitations)
    return Step(state, [fell] if founded else [])


def rank(state: AstartesState, rules: AstartesRules) -> Step[AstartesState]:
    """Rank the legions. Only the ranks are told, since Importancia would reveal their chapters."""
    scores = _scores(state, rules, break_ties=False)
    standings = tuple(
        events.LegionStanding(
            seat=each.seat, legion=each.legion, rank=each.rank, planets=each.planets
        )
        for each in scores
    )
    return Step(_ranked(state, scores), [events.TurnEnded(turn=state.turn, standings=standings)])


def thrones(state: AstartesState, rules: AstartesRules) -> dict[str, Seat]:
    """Return each world that wins the game for whoever keeps it, with its present holder."""
    worlds = (state.planets[name] for name, each in rules.sacred_worlds.items() if each.throne)
    return {world.name: world.owner for world in worlds if world.owner is not None}


def end_if_decided(state: AstartesState, rules: AstartesRules) -> Step[AstartesState] | None:
    """End the game if the turn just resolved has decided it. Otherwise return None."""
    emperors = [
        seat
        for name, seat in thrones(state, rules).items()
        if state.planets[name].since < state.turn
    ]
    had_rivals = len(state.players) > 1 or not state.legions
    if emperors:
        return end(state, "throne", rules, emperors)
    if had_rivals and len(state.legions) + len(state.drafts) <= 1:
        return end(state, "survivor", rules)
    if state.turn >= rules.settings.last_turn:
        return end(state, "last_turn", rules)
    return None


def end(
    state: AstartesState, why: events.EndReason, rules: AstartesRules, victors: Sequence[Seat] = ()
) -> Step[AstartesState]:
    scores = _scores(state, rules, break_ties=True, victors=victors)
    winners = tuple(score.seat for score in scores if score.rank == 1)
    legions = {
        seat: replace(legion, orders=LegionOrders()) for seat, legion in state.legions.items()
    }
    state = replace(
        _ranked(state, scores),
        phase="over",
        deadline=None,
        winners=winners,
        legions=legions,
        deals={},
        invitations=(),
        pact_offers={},
    )
    return Step(state, [events.GameEnded(why=why, winners=winners, scores=scores)])


def _scores(
    state: AstartesState, rules: AstartesRules, *, break_ties: bool, victors: Sequence[Seat] = ()
) -> tuple[events.Score, ...]:
    galaxy = Galaxy(state)
    planets = {seat: len(galaxy.owned_by(seat)) for seat in state.legions}
    points = {
        seat: importance(planets[seat], legion.chapters, rules)
        for seat, legion in state.legions.items()
    }
    merit = {
        seat: (seat in victors, points[seat], *((planets[seat], legion.money) * break_ties))
        for seat, legion in state.legions.items()
    }
    scores = (
        events.Score(
            seat=seat,
            legion=state.players[seat].legion or seat,
            rank=1 + sum(other > merit[seat] for other in merit.values()),
            planets=planets[seat],
            importance=points[seat],
            held=Resources(chapters=legion.chapters, money=legion.money),
        )
        for seat, legion in state.legions.items()
    )
    return tuple(sorted(scores, key=lambda score: (score.rank, score.seat)))


def _ranked(state: AstartesState, scores: Sequence[events.Score]) -> AstartesState:
    ranked = {each.seat: replace(state.players[each.seat], rank=each.rank) for each in scores}
    return replace(state, players=state.players | ranked)
