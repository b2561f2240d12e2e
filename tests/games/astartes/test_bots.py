"""The server's bots and the autopilot: what they may know, and what they may do."""

import dataclasses
from collections import Counter
from functools import cache

import pytest

from benchmarks.astartes_balance import context_of
from benchmarks.astartes_strategies import ONE_OF_EACH, comebacks, first_battle, play
from pbem.games.astartes import GAME, events, orders
from pbem.games.astartes.bots.choosing import plan_turn
from pbem.games.astartes.bots.playing import give_orders
from pbem.games.astartes.bots.strategies import AUTOPILOT, STRATEGIES
from pbem.games.contract import Refusal
from pbem.games.values import replace
from tests.games.astartes.table import Table, rules_with
from tests.games.astartes.test_properties import disguised, turns

PEACEFUL = orders.Garrison | orders.Explore | orders.Scout | orders.Colonise | orders.Produce


@cache
def positions():
    """Every third turn of a game between the four strategies."""
    return [step.state for step in play(rules_with(last_turn=9, heresy_turn=6), 0)][:-1:3]


def ordered(state, seat):
    return GAME.plan(give_orders(state, context_of(rules_with(), 0)).state, seat)


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_the_validator_takes_every_order_of_a_bot_and_the_turn_would_skip_none(strategy):
    for state in positions():
        table = Table(state)
        chosen = plan_turn(table.view(strategy), table.rules, STRATEGIES[strategy], 1).chosen
        for order in chosen:
            assert not isinstance(table.do(GAME.give, strategy, order), Refusal), order
        own = table.view(strategy).own
        assert chosen and not any(line.skipped for line in own.plan)
        assert own.budget.left.chapters > 0


def test_no_secret_of_another_legion_changes_what_a_bot_orders():
    for state in positions():
        masked = state
        for rival in state.legions.keys() - {"raider"}:
            masked = disguised(masked, rival)
        assert ordered(masked, "raider") == ordered(state, "raider")


def test_the_bots_dice_stay_the_same_in_a_turn_that_the_master_has_seen():
    for state in positions():
        first, again = context_of(rules_with(), 0), context_of(rules_with(), 0)
        GAME.close(state, True, first)
        GAME.close(state, True, dataclasses.replace(again, revision=1))
        assert first.dice.rolls == again.dice.rolls != []


def test_no_view_shows_a_bots_strategy():
    state = positions()[0]
    swapped = replace(state, bots=dict(zip(state.bots, reversed(state.bots.values()), strict=True)))
    for seat in None, "raider":
        assert GAME.view(swapped, seat, rules_with()) == GAME.view(state, seat, rules_with())


def test_four_bots_get_four_strategies():
    table = Table.opened("A", "B", "C", "D")
    for seat in "ABCD":
        table.do(GAME.set_bot, seat, True)
    assert sorted(table.state.bots.values()) == sorted(STRATEGIES)


def test_a_bot_attacks_whoever_holds_terra():
    table = Table()
    terra = replace(table.state.planets["Terra"], owner="Cuervos", troops=0, built_defences=0)
    state = replace(table.state.with_planet(terra), heresy=True, bots={"Lobos": "settler"})
    assert orders.Invade(planet="Terra", chapters=9) in ordered(state, "Lobos")


@pytest.mark.parametrize("strategy", [*STRATEGIES, None])
def test_a_landless_legion_settles_its_refuge(strategy):
    table = Table()
    table.do(GAME.override, orders.SetPlanetOwner(planet="Fenrak", seat="Toros"))
    table.close()
    state = table.state.with_legion("Lobos", chapters=1, money=0, autopilot=strategy is None)
    (order,) = ordered(replace(state, bots={"Lobos": strategy} if strategy else {}), "Lobos")
    assert isinstance(order, orders.Colonise)
    assert state.planets[order.planet].natives == table.rules.refuge.natives


def test_the_autopilot_is_peaceful_and_costs_its_legions_own_orders_nothing():
    used = Counter()
    for turn in turns():
        for state, seat in zip((turn.opening, turn.ordered), turn.ordered.legions, strict=False):
            table = Table(state).at(rules=turn.context.rules)
            before = table.view(seat).own
            chosen = plan_turn(table.view(seat), table.rules, AUTOPILOT, 1).chosen
            table.give(seat, *chosen)
            after = table.view(seat).own
            assert all(isinstance(order, PEACEFUL) for order in chosen)
            working = Counter(line.as_given for line in before.plan if not line.skipped)
            assert working <= Counter(line.as_given for line in after.plan if not line.skipped)
            for was, now in zip(before.budget.holdings, after.budget.holdings, strict=True):
                assert now.garrison >= was.garrison
            used.update(order.kind for order in chosen)
    assert {"Garrison", "Explore", "Colonise", "Produce"} <= used.keys()


def test_the_autopilot_takes_only_the_action_that_he_leaves():
    table = Table()
    mine = orders.Fortify(planet="Fenrak"), orders.Garrison(planet="Fenrak", chapters=0)
    table.give("Lobos", orders.Autopilot(on=True), *mine)
    table.close()
    (played,) = (each for each in table.events if isinstance(each, events.AutopilotPlayed))
    assert played.to == ("Lobos",)
    assert [order.kind for order in played.orders] == ["Colonise"]
    assert table.state.planets["Fenrak"].defences == 1


def test_a_table_on_autopilot_keeps_its_calendar():
    table = Table()
    for seat in table.state.legions:
        table.give(seat, orders.Autopilot(on=True))
    stage = GAME.stage(table.state)
    assert (stage.awaited, stage.quorum) == ((), stage.playing)
    table.close(forced=False)
    assert table.state.turn == 2


@pytest.mark.slow
def test_every_strategy_can_win_and_the_first_fight_comes_early():
    games = [list(play(rules_with(), seed)) for seed in range(30)]
    assert {seat for game in games for seat in game[-1].state.winners} == ONE_OF_EACH.keys()
    assert all(first_battle(game, between_legions=False) <= 2 for game in games)
    back = [each for game in games for each in comebacks(game)]
    assert sum(back) > len(back) / 2
    assert not any(isinstance(e, events.OrderSkipped) for g in games for s in g for e in s.events)
