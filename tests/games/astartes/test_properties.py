"""What must hold on every turn of games between bots, some of whose orders are nonsense."""

import json
from collections import Counter
from dataclasses import replace as changed
from functools import cache
from itertools import combinations

import pytest

from benchmarks.astartes_balance import figures, play
from pbem.games.astartes import GAME, orders
from pbem.games.astartes.cautions import WillNotPay
from pbem.games.astartes.events import Ledger, OrderSkipped
from pbem.games.astartes.state import LegionAttributes, LegionOrders
from pbem.games.contract import Refusal
from pbem.games.dice import CommittedDice
from pbem.games.values import members, replace, revive
from pbem.orders.language import language_of
from tests.games.astartes.table import Table, page, read, rules_with
from tests.games.astartes.wild import wild_turns


@cache
def turns():
    rules = rules_with(last_turn=9, heresy_turn=5)
    games = (play(rules, 0), wild_turns(rules, 1), wild_turns(rules, 2))
    return [turn for game in games for turn in game if turn.opening.phase == "orders"]


def close(state, turn):
    return GAME.close(state, True, changed(turn.context, dice=CommittedDice("again")))


def check_books(turn):
    assert GAME.broken(turn.closed.state, turn.context.rules) is None
    ledgers = {each.seat: each for each in turn.closed.events if isinstance(each, Ledger)}
    assert ledgers.keys() == turn.ordered.legions.keys()
    for seat, ledger in ledgers.items():
        for resource in "chapters", "money":
            total = getattr(turn.ordered.legions[seat], resource)
            total += sum(getattr(entry, resource) for entry in ledger.entries)
            assert total == getattr(ledger.closing, resource) >= 0
            if survivor := turn.closed.state.legions.get(seat):
                assert total == getattr(survivor, resource)


def test_nothing_goes_negative_and_every_ledger_balances():
    for turn in turns():
        check_books(turn)


def test_a_receipts_verdict_is_the_turns():
    skips = 0
    for turn in turns():
        for seat in turn.ordered.legions:
            plan = GAME.view(turn.ordered, seat, turn.context.rules).own.plan
            skipped = [
                e for e in turn.closed.events if isinstance(e, OrderSkipped) and e.seat == seat
            ]
            warned = [(line.order, line.skipped) for line in plan if line.skipped]
            assert [(each.order, each.why) for each in skipped] == warned
            skips += len(skipped)
    assert skips


def test_the_order_in_which_players_write_changes_nothing():
    # Of two deals that one purse cannot both pay, the first agreed wins: those alone are left out.
    for turn in turns():
        said = [
            (seat, order) for seat, order, _ in turn.said if not isinstance(order, orders.Trade)
        ]
        outcomes = []
        for reverse in False, True:
            table = Table(turn.opening).at(rules=turn.context.rules)
            for seat, order in sorted(said, key=lambda each: each[0], reverse=reverse):
                table.do(GAME.give, seat, order)
            outcomes.append(close(table.state, turn))
        assert outcomes[0] == outcomes[1]


def test_a_stored_turn_resolves_the_same_even_with_its_keys_sorted():
    for turn in turns():
        stored = json.dumps(turn.ordered.model_dump(mode="json"), sort_keys=True)
        untouched = turn.ordered.model_dump_json()
        assert close(GAME.state.model_validate_json(stored), turn) == close(turn.ordered, turn)
        assert turn.ordered.model_dump_json() == untouched
        for event in turn.closed.events:
            assert revive(GAME.events, json.loads(event.model_dump_json())) == event


def test_no_two_rolls_of_a_turn_share_a_label():
    for turn in turns():
        labels = [roll.label for roll in turn.context.dice.rolls]
        assert len(labels) == len(set(labels))


@pytest.mark.slow
def test_every_option_is_accepted_at_its_price():
    for turn in turns()[::2]:
        for seat in turn.opening.legions:
            for option in GAME.view(turn.opening, seat, turn.context.rules).own.options[::3]:
                after = GAME.give(turn.opening, seat, option.order, turn.context).state
                line = GAME.view(after, seat, turn.context.rules).own.plan[0]
                assert (line.cost, line.skipped) == (option.cost, None)


def test_no_option_is_hopeless():
    table = Table()
    fortress = replace(table.state.planets["Aurora"], built_defences=3)
    table.state = replace(table.state.with_planet(fortress), heresy=True)
    offered = [option.order for option in table.view("Lobos").own.options]
    assert orders.Sabotage(planet="Cadia") in offered
    assert orders.Sabotage(planet="Aurora") not in offered
    assert not any(isinstance(o, orders.Invade) and o.planet == "Terra" for o in offered)


@pytest.mark.parametrize("heresy", [False, True])
def test_empty_worlds_crowd_neither_rivals_nor_the_throne_out_of_the_options(heresy):
    table = Table()
    for number in range(9):
        rock = replace(table.state.planets["Remanso"], name=f"Roca {number}", money=2)
        table.state = table.state.with_planet(rock)
    table.state = replace(table.state.with_legion("Lobos", explored={"Fenrak": 0}), heresy=heresy)
    offered = [option.order for option in table.view("Lobos").own.options]
    assert {orders.Scout(planet="Roca 0"), orders.Scout(planet="Aurora")} <= {*offered}
    assert (orders.Scout(planet="Terra") in offered) == heresy


def test_every_line_that_a_refusal_offers_is_accepted():
    offered = 0
    for turn in turns():
        state = turn.opening
        for seat, _, outcome in turn.said:
            if not isinstance(outcome, Refusal):
                state = outcome.state
                continue
            for line in outcome.instead:
                assert not isinstance(GAME.give(state, seat, line, turn.context), Refusal), line
                offered += 1
    assert offered


def test_the_garrisons_that_a_warning_offers_make_more_planets_pay():
    mended = 0
    for turn in turns():
        for seat in turn.ordered.legions:
            table = Table(turn.ordered).at(rules=turn.context.rules)
            before = table.view(seat).own
            for caution in before.cautions:
                if isinstance(caution, WillNotPay) and caution.instead:
                    table.give(seat, *caution.instead)
                    after = table.view(seat).own.budget.holdings
                    assert sum(each.pays for each in after) > sum(
                        each.pays for each in before.budget.holdings
                    )
                    mended += 1
    assert mended


@pytest.mark.slow
def test_every_accepted_orders_canonical_line_parses_back_to_it():
    for turn in turns()[::2]:
        for seat, order, outcome in turn.said:
            if not isinstance(outcome, Refusal):
                line = language_of("astartes").line(order)
                assert read(line, turn.opening, seat, turn.context.rules) == order, line


def disguised(state, seat):
    """The same position, but for everything that one legion keeps secret."""
    legion = state.legions[seat]
    return state.with_legion(
        seat,
        chapters=legion.chapters + 7,
        money=legion.money + 5,
        attributes=LegionAttributes(exploration=2, expansion=4, extermination=6),
        skills=(*legion.skills, "Diplomáticos", "Ataque Rápido"),
        artefacts=tuple(sorted({*legion.artefacts, "Lanza del Alba"})),
        explored=dict.fromkeys(state.planets, 0),
        garrisons={name: n + 1 for name, n in legion.garrisons.items()},
        orders=LegionOrders(),
        minimum_garrisons=not legion.minimum_garrisons,
        autopilot=not legion.autopilot,
        standing=(),
        last_orders=None,
    )


def test_a_legions_secrets_change_nothing_in_anothers_receipt_or_status():
    for turn in turns()[::3]:
        rules, (hidden, reader, *_) = turn.context.rules, sorted(turn.ordered.legions)
        states = (turn.ordered, disguised(turn.ordered, hidden))
        for seat in reader, None:
            one, other = (page(state, seat, rules) for state in states)
            assert one.view == other.view
            for macro in "plan", "status", "todo", "options", "map":
                assert one.game(macro) == other.game(macro)


def test_a_legions_secrets_change_no_answer_to_anothers_orders():
    for turn in turns():
        hidden = min(turn.opening.legions)
        tables = [Table(turn.opening), Table(disguised(turn.opening, hidden))]
        for seat, order, _ in turn.said:
            if seat != hidden:
                one, other = (table.do(GAME.give, seat, order) for table in tables)
                assert one == other
        assert tables[0].events == tables[1].events


def test_what_a_legion_announces_or_leaves_standing_reaches_only_those_whom_it_addresses():
    told = Counter()
    quiet = orders.Announcement | orders.EveryTurn | orders.MinimumGarrisons | orders.Autopilot
    for turn in turns():
        state, rules = turn.opening, turn.context.rules
        for seat, order, outcome in turn.said:
            if isinstance(outcome, Refusal):
                continue
            if isinstance(order, quiet) and not told[turn.opening.turn, order.kind]:
                told[turn.opening.turn, order.kind] += 1
                pact = isinstance(order, orders.Declare) and order.stance == "pact"
                knowing = {seat, order.to if pact else getattr(order, "ally", seat)}
                for other in None, *(state.legions.keys() - knowing):
                    assert not any(event.seen_by(other) for event in outcome.events)
                    assert GAME.view(state, other, rules) == GAME.view(outcome.state, other, rules)
            state = outcome.state
    assert {kind for _, kind in told} == {each.tag for each in members(quiet)}


def test_a_report_differs_only_through_events_that_its_reader_may_see():
    def report(step, reader, turn):
        seen = [each for each in step.events if each.seen_by(reader)]
        return seen, page(step.state, reader, turn.context.rules, report=step.report)

    compared = 0
    for turn in turns():
        hidden, *readers = sorted(turn.ordered.legions)
        legion = turn.ordered.legions[hidden]
        richer = turn.ordered.with_legion(
            hidden, money=legion.money + 9, explored=dict.fromkeys(turn.ordered.planets, 0)
        )
        steps = [close(turn.ordered, turn), close(richer, turn)]
        (seen, one), (also_seen, other) = (report(step, readers[0], turn) for step in steps)
        if seen == also_seen:
            assert one.game("update", seen) == other.game("update", seen)
            compared += 1
    assert compared > len(turns()) / 2


@pytest.mark.parametrize("action", [orders.Spy, orders.Sabotage])
def test_a_victim_cannot_tell_a_frame_from_the_truth(action):
    class Sixes:
        def roll(self, label, sides=6):
            return 6

    true, framed = Table(dice=Sixes()), Table(dice=Sixes())
    true.give("Toros", action(planet="Aurora"))
    framed.give("Lobos", action(planet="Aurora", blame="Toros"))
    for table in true, framed:
        table.close()
    assert "Todo apunta a Toros" in true.told("Cuervos")
    assert true.told("Cuervos") == framed.told("Cuervos")
    assert true.view("Cuervos") == framed.view("Cuervos")


@pytest.mark.slow
def test_every_pair_of_skills_survives_a_wild_game():
    rules = rules_with(last_turn=6, heresy_turn=3)
    for seed, pair in enumerate(combinations(rules.skills.names, 2)):
        for turn in wild_turns(rules, seed, skills=pair):
            check_books(turn)


@pytest.mark.slow
def test_two_hundred_games_end_and_the_galaxy_is_playable():
    totals, used = Counter(), set()
    for seed in range(200):
        game = list(play(rules_with(), seed))
        for turn in game[1:]:
            check_books(turn)
            used |= {
                type(order) for _, order, outcome in turn.said if not isinstance(outcome, Refusal)
            }
        totals += figures(game)
    assert used >= {*members(orders.Action), *members(orders.Trade), orders.Reinforce}
    assert totals["worlds found"] > totals["worlds colonised"] > 200 * 10
    assert totals["battles with legions"] > 200 * 3
    assert totals["joint attacks"] and totals["joint defences"]
    assert 0 < totals["ended by throne"] < totals["ended by last_turn"]
