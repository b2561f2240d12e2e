"""Builds a view from what its seat may know. This is the game's one privacy boundary."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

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
    postponement,
    results,
    scenarios,
    stories,
    territory,
    which_battle,
)
from pbem.games.thule.events import Bought
from pbem.games.thule.island import in_map_order
from pbem.games.thule.orders import (
    AboutBattle,
    Challenge,
    DisputeResult,
    PickEvent,
    PostponeBattle,
    ShowScenarios,
    WithdrawResult,
)
from pbem.games.thule.purchases import budget, forecast, may_buy, threats
from pbem.games.thule.refusals import ThuleRefusal
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.standings import standings
from pbem.games.thule.state import Battle, ThuleState
from pbem.games.thule.terms import Awaiting, Hex
from pbem.games.thule.view import (
    HexView,
    OwnBattle,
    OwnEmpire,
    PlayerView,
    ThulePlanLine,
    ThuleView,
)

C = TypeVar("C", bound=AboutBattle)


def view(state: ThuleState, seat: Seat | None, rules: ThuleRules) -> ThuleView:
    stage, due = flow.stage(state), stories.next_due(state, rules)
    capitals = {each.capital: founder for founder, each in state.players.items()}
    return ThuleView(
        seat=seat,
        turn=state.turn,
        first_month=state.first_month,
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
        passed=state.passed,
        battles=tuple(state.current_battles),
        adjourned=tuple(state.earlier_battles),
        scenarios=scenarios.in_draw(state, rules),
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
        place=tile.place,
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
    unsettled = (each for each in state.battles_of(seat) if not each.verdict or each.is_asked_for)
    open_battles = tuple(_own_battle(state, seat, each, rules) for each in unsettled)
    victors = threats(state, seat, rules)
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
        open_battles=open_battles,
        agreement=next((each.agreement for each in open_battles if each.battle == battle), None),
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
        threats=victors,
        exposed=in_map_order({name for hexes in victors.values() for name in hexes}),
        epithets=epithets.available(state, seat, rules),
    )


def _own_battle(state: ThuleState, seat: Seat, battle: Battle, rules: ThuleRules) -> OwnBattle:
    def named(order: C) -> C:
        return which_battle.naming(state, seat, order, battle)

    rival = battle.rival(seat)
    report, wish = battle.sides[rival].report, battle.sides[rival].asks
    untouched = not (battle.reports or battle.is_asked_for or battle.until)
    may_postpone = untouched and postponement.can_postpone(state, battle, rules)
    return OwnBattle(
        battle=battle,
        rival=rival,
        draw=named(results.as_order(results.DRAW, seat)),
        agreement=named(results.as_order(report, seat)) if report else None,
        consent=named(PostponeBattle(until=wish.day)) if wish else None,
        postponement=named(PostponeBattle()) if may_postpone else None,
        withdrawal=named(WithdrawResult()) if seat in battle.reports else None,
        dispute=named(DisputeResult()) if report and not battle.disputed else None,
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
    """Return the order that `Confirmo` gives: agreeing with a rival's report, or to postpone.

    There is none in a dispute, where it could mean either side's, or when two things are asked.
    """
    own = view.own.open_battles if view.own else ()
    asked = [each.consent or each.agreement for each in own if not each.battle.disputed]
    orders = [each for each in asked if each]
    return orders[0] if len(orders) == 1 else None


def objection(view: ThuleView) -> Order | None:
    """Return the dispute of the report that `question` agrees with, which would else stand."""
    asked, own = question(view), view.own.open_battles if view.own else ()
    return next((each.dispute for each in own if asked and each.agreement == asked), None)


def answer(view: ThuleView, query: ShowScenarios, rules: ThuleRules) -> scenarios.ScenarioList:
    return scenarios.ScenarioList(scenarios=view.scenarios)


def opponent(view: ThuleView) -> Seat | None:
    """Return the rival against whom the view's seat has yet to settle his latest battle."""
    return view.own.open_battles[-1].rival if view.own and view.own.open_battles else None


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
