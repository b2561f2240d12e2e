"""What the referee asks of the game beyond orders: time, reminders, reopening and summaries."""

from datetime import date, timedelta

import pytest

from pbem.games import moves
from pbem.games.thule import GAME, orders
from pbem.games.thule.terms import BattleOutcome, Card, Grade
from tests.games.thule.campaign import SEATS, Campaign, madrid, rules_with

WIN = orders.ReportResult(outcome=BattleOutcome.WIN, grade=Grade.DECISIVE)


def at(step, players=2):
    campaign = Campaign(SEATS[:players])
    campaign.tell_stories()
    campaign.tell_stories()
    return campaign.until(step, 1)


def reminders(campaign, kind):
    found = GAME.reminders(campaign.state, campaign.context)
    return [(each.event.to, each.at) for each in found if each.event.kind == kind]


@pytest.mark.parametrize(
    ("now", "month"),
    [("2026-12-10 23:59", date(2027, 1, 1)), ("2026-12-11 00:01", date(2027, 2, 1))],
)
def test_turn_one_is_next_month_unless_under_three_weeks_are_left(now, month):
    assert Campaign(SEATS[:2], now=now).state.first_month == month


def test_a_first_month_that_has_begun_is_refused():
    rules = rules_with(first_month="2026-12")
    assert Campaign(SEATS[:2], rules=rules).refusal.kind == "MonthHasBegun"


def test_only_those_who_owe_a_story_are_reminded_a_week_and_a_day_before():
    campaign = at("results")
    campaign.tell_stories("Enanos")
    assert reminders(campaign, "StoryOwed") == [
        (("Oscuros",), madrid("2027-01-25 00:00")),
        (("Oscuros",), madrid("2027-01-31 00:00")),
    ]


def test_the_rival_of_a_lone_report_is_reminded_and_can_confirm_it():
    campaign = at("results")
    campaign.now = madrid("2027-01-10 18:00")
    campaign.give("Enanos", WIN)
    assert reminders(campaign, "LoneReport") == [(("Oscuros",), madrid("2027-01-11 18:00"))]
    assert GAME.question(campaign.view("Enanos")) is None
    assert GAME.question(campaign.view("Oscuros")) == orders.ReportResult(
        outcome=BattleOutcome.LOSS, grade=Grade.DECISIVE
    )
    campaign.give("Oscuros", WIN)
    assert GAME.question(campaign.view("Oscuros")) is None


def test_a_story_that_arrived_in_time_counts_though_it_is_handled_after_the_turn_began():
    campaign = Campaign(SEATS[:3])
    campaign.tell_stories()
    campaign.tell_stories("Enanos", "Oscuros")
    campaign.until("events")
    campaign.now = madrid("2026-12-31 23:59:59")
    campaign.play(moves.CreditStory(seat="Caos"))
    assert (campaign.events[-1].counted, campaign.events[-1].turn) == ("turn", 1)
    assert campaign.state.queue[-1] == "Caos"


def test_a_story_that_arrived_late_is_late_though_the_turn_has_yet_to_begin():
    campaign = Campaign(SEATS[:3])
    campaign.tell_stories()
    campaign.tell_stories("Enanos", "Oscuros")
    campaign.until("month").now = madrid("2027-01-01 00:00:01")
    campaign.play(moves.CreditStory(seat="Caos"))
    assert (campaign.events[-1].counted, campaign.events[-1].turn) == ("late", 1)
    campaign.tick()
    assert "Caos" not in campaign.state.active
    assert [event.seat for event in campaign.events if event.kind == "LateStory"] == ["Caos"]


def test_a_report_marked_as_a_story_in_its_own_mail_counts_once():
    campaign = at("results")
    campaign.events.clear()
    told = orders.ReportResult(outcome=BattleOutcome.DRAW, told=True)
    given = [moves.Give(seat="Enanos", order=each) for each in (told, orders.CountAsStory())]
    assert campaign.mail(*given, moves.CreditStory(seat="Enanos")) is None
    assert [e.turn for e in campaign.events if e.kind == "StoryCounted"] == [2]


def test_closing_before_anything_is_due_does_nothing():
    campaign = at("events")
    assert GAME.close(campaign.state, False, campaign.context).state is campaign.state


def test_purchases_are_sealed_and_await_only_those_with_points_and_no_list():
    campaign = at("purchases")
    assert campaign.stage.sealed
    campaign.give("Enanos", orders.Raid())
    assert campaign.stage.awaited == ("Oscuros",)
    campaign.mail(moves.Withdraw(seat="Enanos", index=0))
    assert set(campaign.stage.quorum) == {"Enanos", "Oscuros"}


def test_lists_sent_in_advance_are_in_the_plan_and_can_be_taken_back():
    campaign = at("purchases")
    pick = orders.PickEvent(choices=(orders.Choice(card=Card.SCOUTS),))
    challenge = orders.Challenge(rivals=("Oscuros",))
    campaign.give("Enanos", challenge, pick, orders.Raid())
    assert GAME.plan(campaign.state, "Enanos") == [orders.Raid(), pick, challenge]
    campaign.mail(moves.Withdraw(seat="Enanos", index=1))
    assert GAME.plan(campaign.state, "Enanos") == [orders.Raid(), challenge]


def test_a_purchase_made_after_the_dice_were_seen_gets_other_dice():
    campaign = at("purchases")
    campaign.give("Oscuros", orders.Raid(times=2))
    campaign.revision = 1
    campaign.give("Enanos", orders.Raid())
    campaign.tick()
    raids = [roll.label for roll in campaign.dice.rolls if roll.label.action == "raid"]
    assert {(label.seat, label.revision) for label in raids} == {("Enanos", 1), ("Oscuros", 0)}


def test_reopened_events_are_picked_again_with_fresh_time_and_stories_kept():
    campaign = at("events", 3)
    opening, first = campaign.state.model_dump(mode="json"), campaign.stage.awaited[0]
    campaign.give(first, orders.PickEvent(choices=(orders.Choice(card=Card.SCOUTS),)))
    campaign.tell_stories("Caos")
    campaign.now = madrid("2027-01-10 12:00")
    campaign.play(moves.Reopen(opening=opening))
    assert campaign.stage.awaited == (first,)
    assert campaign.stage.deadline == campaign.now + timedelta(days=1)
    assert campaign.view().players[first].pick is None
    assert campaign.view().players["Caos"].told_next


def test_reopened_purchases_keep_their_lists_and_get_a_new_deadline():
    campaign = at("purchases")
    opening = campaign.state.model_dump(mode="json")
    campaign.give("Enanos", orders.Raid())
    campaign.now = madrid("2027-02-02 12:00")
    campaign.play(moves.Reopen(opening=opening))
    assert GAME.plan(campaign.state, "Enanos") == [orders.Raid()]
    assert campaign.stage.deadline == madrid("2027-02-07 00:00")


def test_the_summary_gives_each_empire_the_battles_and_the_map():
    campaign = at("purchases")
    summary = GAME.summary(campaign.view())
    enanos = summary["players"]["Enanos"]
    assert (len(enanos["hexes"]), enanos["crowns"], enanos["empire_points"]) == (4, 0, 2)
    assert summary["map"][enanos["capital"]]["owner"] == "Enanos"
    assert [sorted(pair) for pair in summary["battles"]] == [["Enanos", "Oscuros"]]
    assert GAME.scores(campaign.view()) == {"Enanos": 4, "Oscuros": 4}
