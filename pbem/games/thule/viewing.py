"""Builds a view from what its seat may know. This is the game's one privacy boundary."""

from collections.abc import Iterator, Sequence

from pydantic import JsonValue

from pbem.games.contract import Order, Refusal, Seat
from pbem.games.thule import (
    battles,
    calendar,
    cards,
    challenges,
    epithets,
    flow,
    income,
    picking,
    plan,
    results,
    stories,
    territory,
)
from pbem.games.thule.events import Bought
from pbem.games.thule.island import in_map_order
from pbem.games.thule.orders import Challenge, PickEvent
from pbem.games.thule.purchases import budget, exposed, forecast, may_buy
from pbem.games.thule.refusals import ThuleRefusal
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.standings import standings
from pbem.games.thule.state import ThuleState
from pbem.games.thule.terms import Awaiting, Hex
from pbem.games.thule.view import HexView, OwnEmpire, PlayerView, ThulePlanLine, ThuleView


def view(state: ThuleState, seat: Seat | None, rules: ThuleRules) -> ThuleView:
    stage, due = flow.stage(state), stories.next_due(state, rules)
    capitals = {each.capital: founder for founder, each in state.players.items()}
    return ThuleView(
        seat=seat,
        turn=state.turn,
        phase=stage.phase,
        wait=state.wait,
        awaited=stage.awaited,
        deadline=stage.deadline,
        limits=state.limits,
        next_month=calendar.month_of(state.first_month, state.turn + 1) if due else None,
        story_due=due,
        hexes={n: _hex(state, n, capitals.get(n)) for n in in_map_order(state.island.tiles)},
        players={each: _player(state, each, rules) for each in state.seats},
        player_numbers=state.departed
        | {each: player.number for each, player in state.players.items()},
        standings=standings(state),
        queue=state.queue,
        battles=tuple(state.current_battles),
        adjourned=tuple(state.adjourned_battles),
        champion=state.champion,
        ending=state.ending,
        winner=state.winner,
        own=_own(state, seat, rules) if seat and seat in state.players else None,
    )


def _hex(state: ThuleState, name: Hex, capital: Seat | None) -> HexView:
    island, tile = state.island, state.island.tiles[name]
    column, y = island.position(name)
    return HexView(
        name=name,
        column=column,
        y=y,
        terrain=tile.terrain,
        owner=tile.owner,
        building=tile.building,
        capital=capital,
        landing=name in island.landings,
        ruins=name == island.ruins,
        coast=island.is_coast(name),
        changed=state.turn > 0 and tile.changed == state.turn,
    )


def _player(state: ThuleState, seat: Seat, rules: ThuleRules) -> PlayerView:
    player = state.players[seat]
    return PlayerView(
        seat=seat,
        number=player.number,
        army=player.army,
        hexes=state.island.empire(seat),
        capital=player.capital,
        crowns=player.crowns,
        points=player.points,
        epithets=epithets.of_army(state, player.army, rules),
        honours=tuple(honour for _, honour in sorted(player.honours.items())),
        told_army=player.stories.army,
        told_next=stories.has_told(state, seat),
        has_turn=player.has_turn,
        late=player.late,
        pick=player.pick,
    )


def _own(state: ThuleState, seat: Seat, rules: ThuleRules) -> OwnEmpire:
    player, battle, wait = state.players[seat], state.battle_of(seat), state.wait
    market, outcomes = forecast(state, seat, rules)
    rival_report = battle and not battle.verdict and battle.reports.get(battle.rival(seat))
    queued, choosing = seat in state.queue, wait in territory.CHOOSING
    sealed = battle is not None and not battle.mustered and wait in battles.DECLARING
    picks_now, between_turns = queued and wait is Awaiting.EVENTS, wait is Awaiting.MONTH
    lists_ahead = between_turns and state.turn < rules.campaign.turns
    choices = cards.legal_choices(state, seat, rules) if picks_now or lists_ahead else ()
    unpaired = player.has_turn and not battle and wait in (Awaiting.EVENTS, Awaiting.CHALLENGES)
    rivals = challenges.legal_rivals(state, seat) if queued and wait is Awaiting.CHALLENGES else ()
    return OwnEmpire(
        plan=tuple(_plan(state, seat, outcomes, rules)),
        ledger=player.entries,
        battle=battle,
        agreement=results.as_order(rival_report, seat) if rival_report else None,
        territory=territory.suggestion(state, seat, rules) if choosing else None,
        entitlement=territory.entitlement(state, seat, rules) if choosing else 0,
        picks=tuple(PickEvent(choices=(choice,)) for choice in choices if picks_now),
        challenges=tuple(Challenge(rivals=(rival,)) for rival in rivals),
        open_events=choices,
        open_rivals=challenges.likely_rivals(state, seat) if unpaired or lists_ahead else (),
        may_spend_crowns=sealed and player.crowns > 0,
        offers=market.offers(seat) if may_buy(state, seat) else (),
        budget=budget(state, seat, rules) if may_buy(state, seat) else None,
        points_left=market.points[seat],
        fooled=income.has_fools_gold(state, seat),
        strikes=player.strikes,
        exposed=exposed(state, seat, rules),
        epithets=epithets.available(state, seat, rules),
    )


def _plan(
    state: ThuleState, seat: Seat, outcomes: Sequence[Bought | ThuleRefusal], rules: ThuleRules
) -> Iterator[ThulePlanLine]:
    pending = plan.pending(state, seat)
    for order, outcome in zip(pending, outcomes, strict=False):
        if isinstance(outcome, Bought):
            yield ThulePlanLine(order=order, bought=outcome)
        else:
            yield ThulePlanLine(order=order, problem=outcome)
    for order in pending[len(outcomes) :]:
        obstacles: list[Refusal | None] = [None]
        turn = None
        if isinstance(order, PickEvent):
            obstacles = [cards.obstacle(state, seat, each, rules) for each in order.choices]
            turn = picking.turn_for(state, Awaiting.EVENTS)
        elif isinstance(order, Challenge):
            obstacles = [challenges.obstacle(state, seat, each) for each in order.rivals]
            turn = picking.turn_for(state, Awaiting.CHALLENGES)
        first = obstacles[0]
        problem = first if all(obstacles) and isinstance(first, ThuleRefusal) else None
        yield ThulePlanLine(order=order, problem=problem, turn=turn)


def question(view: ThuleView) -> Order | None:
    """Return the order that `Confirmo` gives: agreeing with the rival's report.

    There is none in a dispute, where it could mean either side's.
    """
    own = view.own
    return own.agreement if own and own.battle and not own.battle.disputed else None


def opponent(view: ThuleView) -> Seat | None:
    """Return the rival against whom the view's seat has yet to settle a battle."""
    battle = view.own.battle if view.own else None
    return battle.rival(view.seat) if view.seat and battle and not battle.verdict else None


def summary(view: ThuleView) -> dict[str, JsonValue]:
    return {
        "players": {
            seat: {
                "hexes": list(player.hexes),
                "crowns": player.crowns,
                "empire_points": player.points,
                "capital": player.capital,
                "army": player.army,
            }
            for seat, player in view.players.items()
        },
        "battles": [list(battle.pair) for battle in view.battles],
        "map": {
            name: {
                "terrain": each.terrain.value,
                "owner": each.owner,
                "building": each.building.value if each.building else None,
            }
            for name, each in view.hexes.items()
        },
        "winner": view.winner,
    }


def scores(view: ThuleView) -> dict[Seat, int]:
    return {seat: len(player.hexes) for seat, player in view.players.items()}
