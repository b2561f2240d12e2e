from datetime import UTC, datetime, timedelta

import pytest

from pbem.games.astartes import GAME
from pbem.games.astartes.orders import (
    Abandon,
    AcceptOffer,
    AcceptReinforcement,
    CreatePlanet,
    Explore,
    Garrison,
    Goods,
    Invade,
    Offer,
    Produce,
    Reinforce,
    RemoveArtefact,
    TakeResources,
)
from pbem.games.contract import MASTER
from pbem.games.dice import CommittedDice
from pbem.games.values import replace
from tests.games.astartes.table import MADRID, NOW, Table

OFFER = Offer(to="Cuervos", gives=Goods(money=2), asks=Goods(chapters=1))


@pytest.mark.parametrize(
    ("now", "deadline"),
    [
        (datetime(2027, 1, 3, 12, tzinfo=UTC), datetime(2027, 1, 10, 21, tzinfo=UTC)),
        (datetime(2027, 3, 21, 21, 0, 5, tzinfo=UTC), datetime(2027, 3, 28, 20, tzinfo=UTC)),
        (datetime(2027, 10, 24, 20, 0, 5, tzinfo=UTC), datetime(2027, 10, 31, 21, tzinfo=UTC)),
        (datetime(2027, 1, 3, 23, 30, tzinfo=UTC), datetime(2027, 1, 11, 21, tzinfo=UTC)),
    ],
)
def test_a_turn_closes_a_week_later_at_ten_local_time(now, deadline):
    table = Table().at(now=now)
    table.close()
    assert table.state.deadline == deadline


def test_the_hour_is_a_setting_and_a_turn_under_a_day_is_exact():
    early, quick = Table(closing_hour=9), Table(turn_length="20s")
    early.close()
    quick.close()
    assert early.state.deadline == datetime(2027, 1, 10, 9, tzinfo=MADRID)
    assert quick.state.deadline == NOW + timedelta(seconds=20)


def test_a_days_turn_that_opens_at_night_does_not_close_at_midnight():
    table = Table(turn_length="1d", closing_hour=0).at(now=datetime(2027, 1, 3, 23, tzinfo=MADRID))
    table.close()
    assert table.state.deadline == datetime(2027, 1, 5, 0, tzinfo=MADRID)


def test_a_turn_in_which_nobody_wrote_waits_two_days_once():
    table = Table()
    first = table.state.deadline
    table.at(now=first + timedelta(minutes=1)).close(forced=False)
    assert (table.state.turn, table.state.deadline) == (1, first + timedelta(hours=48))
    assert all(table.events[0].seen_by(seat) for seat in ("Lobos", MASTER))
    table.at(now=table.state.deadline).close(forced=False)
    assert (table.state.turn, table.state.waited) == (2, False)


def test_after_an_outage_that_wait_gets_its_full_time():
    table = Table().at(now=NOW + timedelta(days=30))
    table.close(forced=False)
    assert table.state.deadline == NOW + timedelta(days=32)


def test_one_order_is_enough_for_the_turn_to_close_on_time():
    table = Table()
    table.give("Lobos", Garrison(planet="Fenrak", chapters=2))
    assert GAME.stage(table.state).awaited == ("Cuervos", "Halcones", "Toros")
    assert GAME.close(table.state, False, table.context).report == 1


@pytest.mark.parametrize(
    ("planets", "actions"),
    [(1, 2), (2, 2), (3, 3), (4, 3), (5, 4), (7, 4), (8, 5), (10, 5), (11, 6), (13, 6), (14, 7)],
)
def test_actions_grow_with_planets(planets, actions):
    table = Table()
    for number in range(planets - 1):
        colony = replace(table.state.planets["Fenrak"], name=f"Colonia {number}")
        table.state = table.state.with_planet(colony)
    assert table.view("Lobos").own.budget.action_limit == actions


@pytest.mark.parametrize("index", range(8))
def test_any_line_of_the_plan_can_be_taken_back_alone(index):
    plan = [
        Produce(),
        Explore(segmentum="Solar"),
        Reinforce(planet="Aurora", chapters=1),
        Garrison(planet="Fenrak", chapters=2),
        AcceptReinforcement(planet="Fenrak", chapters=1, ally="Toros"),
        Abandon(planet="Fenrak"),
        OFFER,
        replace(OFFER, to="Toros"),
    ]
    table = Table()
    table.give("Lobos", *reversed(plan[2:]), *plan[:2])
    assert [line.order for line in table.view("Lobos").own.plan] == plan
    table.do(GAME.withdraw, "Lobos", index)
    assert GAME.plan(table.state, "Lobos") == plan[:index] + plan[index + 1 :]


def test_an_action_too_dear_comes_back_with_the_largest_that_fits():
    refusal = Table().do(GAME.give, "Lobos", Invade(planet="Aurora", chapters=30))
    assert refusal.instead == (Invade(planet="Aurora", chapters=10),)


def labels(table):
    dice = CommittedDice("s")
    GAME.close(table.state, True, table.at(dice=dice).context)
    return {roll.label for roll in dice.rolls}


def test_cancelling_an_order_leaves_the_other_dice_alone():
    table = Table()
    table.give("Lobos", Explore(segmentum="Solar"), Explore(segmentum="Solar"))
    table.give("Toros", Produce(), Invade(planet="Aurora", chapters=3))
    before = labels(table)
    table.do(GAME.withdraw, "Lobos", 0)
    table.do(GAME.withdraw, "Toros", 0)
    assert labels(table) == {each for each in before if each.seat != "Lobos" or each.occurrence}


def test_an_invasion_given_after_the_dice_were_seen_gives_both_sides_new_ones():
    first, second = Table(), Table().at(revision=1)
    for table in first, second:
        table.give("Toros", Invade(planet="Aurora", chapters=3))
    assert {label.seat for label in labels(second)} == {"Toros", "Cuervos"}
    assert not labels(first) & labels(second)


def test_a_sender_learns_nothing_of_other_offers_from_his_own():
    alone, crowded = Table(), Table()
    crowded.give("Toros", OFFER)
    for table in alone, crowded:
        table.give("Lobos", OFFER)
    alone.give("Cuervos", AcceptOffer(number=1))
    crowded.give("Cuervos", AcceptOffer(number=2))
    assert alone.view("Lobos") == crowded.view("Lobos")
    assert alone.told("Lobos") == crowded.told("Lobos")


def test_a_player_who_leaves_empties_his_planets_and_voids_his_deals():
    table = Table()
    table.give("Lobos", OFFER)
    table.give("Cuervos", AcceptOffer())
    table.give("Toros", Invade(planet="Fenrak", chapters=2))
    table.do(GAME.leave, "Lobos")
    assert "Trato anulado" in table.told("Cuervos")
    table.close()
    assert table.state.planets["Fenrak"].empty
    assert {(each.chapters, each.money) for each in table.state.legions.values()} == {(11, 11)}


def test_the_master_can_end_the_match_as_it_stands():
    table = Table()
    table.state = table.state.with_legion("Toros", chapters=12)
    table.do(GAME.finish)
    assert GAME.stage(table.state).over and table.state.winners == ("Toros",)
    assert table.do(GAME.give, "Toros", Produce()).kind == "MatchOver"


def test_a_reopened_turn_keeps_its_orders_and_gets_its_full_time():
    table = Table()
    opening = table.state
    table.give("Lobos", Produce())
    later = table.at(now=NOW + timedelta(days=8)).context
    reopened = GAME.reopen(opening, table.state, later).state
    assert GAME.plan(reopened, "Lobos") == [Produce()]
    assert reopened.deadline == datetime(2027, 1, 18, 22, tzinfo=MADRID)


@pytest.mark.parametrize(
    "override",
    [TakeResources(seat="Lobos", money=50), RemoveArtefact(seat="Lobos", artefact="Forja Eterna")],
)
def test_a_master_who_plays_learns_no_secret_from_an_override(override):
    poor, rich = Table().at(blind=True), Table().at(blind=True)
    rich.state = rich.state.with_legion("Lobos", money=60, artefacts=("Forja Eterna",))
    assert poor.do(GAME.override, override) is rich.do(GAME.override, override) is None
    assert poor.told(MASTER) == rich.told(MASTER) != ""


@pytest.mark.parametrize(
    ("override", "refusal"),
    [
        (CreatePlanet(name="aurora", segmentum="Solar"), "UnusableName"),
        (CreatePlanet(name="Edén", segmentum="Solar", natives="Ogros"), "UnknownName"),
        (CreatePlanet(name="Edén", segmentum="Solar", money=50), "OutOfRange"),
        (TakeResources(seat="Osos", money=1), "NoLegion"),
    ],
)
def test_an_override_that_makes_no_sense_is_refused(override, refusal):
    assert Table().do(GAME.override, override).kind == refusal


def test_a_state_that_an_undo_has_broken_is_caught():
    table = Table()
    state, remanso = table.state, table.state.planets["Remanso"]
    without = replace(
        state, planets={n: each for n, each in state.planets.items() if each != remanso}
    )
    assert GAME.broken(without, table.rules).kind == "BrokenLegion"
    assert GAME.broken(state.with_legion("Lobos", money=-1), table.rules).kind == "BrokenLegion"
    orphan = state.with_planet(replace(remanso, owner="Osos"))
    assert GAME.broken(orphan, table.rules).kind == "BrokenPlanet"
