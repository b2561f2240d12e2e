"""What holds in every campaign, whoever falls silent and whatever the master does."""

import json
from collections import Counter
from datetime import time, timedelta

import pytest

from pbem.games import moves
from pbem.games.contract import Refusal
from pbem.games.thule import GAME, events
from pbem.games.thule.state import PlayerOrders
from pbem.games.thule.terms import Resource
from pbem.games.values import replace, revive
from tests.games.thule.campaign import MADRID, play_out
from tests.support.slow import slow_but

DAY = timedelta(days=1)


class Auditor:
    """Keeps every player's books from the events alone, and checks each move against them."""

    def __init__(self):
        self.crowns, self.points, self.troops = Counter(), Counter(), {}

    def __call__(self, campaign, move, outcome):
        if isinstance(outcome, Refusal):
            return
        for event in outcome.events:
            self.book_battles(event)
            self.book_the_rest(event)
        state, stage = campaign.state, campaign.stage
        for seat, player in state.players.items():
            assert (player.crowns, player.points) == (self.crowns[seat], self.points[seat])
        if isinstance(move, moves.Close):
            assert stage.deadline is None or stage.deadline > campaign.now
        if isinstance(move, moves.Wake):
            assert (GAME.timer(state) or campaign.now + DAY) > campaign.now
        for end in filter(None, (stage.deadline, *state.limits.values(), GAME.timer(state))):
            assert not time(0) < end.astimezone(MADRID).time() < time(10), end
        if isinstance(move, moves.Settle):
            assert GAME.broken(state, campaign.rules) is None
            assert GAME.settle(state, campaign.context).state is state
            assert set(stage.awaited) <= set(stage.playing)

    def book_battles(self, event):
        match event:
            case events.BattleSheet() | events.CrownsRevealed():
                self.troops[event.battle.pair] = event.battle.sides
                for seat, side in event.battle.sides.items():
                    self.crowns[seat] -= side.crowns or 0
            case events.Unpaired() if event.pair in self.troops:
                for seat, side in self.troops.pop(event.pair).items():
                    self.crowns[seat] += side.crowns or 0
            case events.TurnBegan():
                self.troops.clear()
            case events.ResultAnnulled():
                for seat, side in event.battle.sides.items():
                    self.points[seat] += side.earned - event.before.sides[seat].earned
            case events.BattleSettled():
                for seat, side in event.battle.sides.items():
                    before = event.before.sides[seat].earned if event.before else 0
                    self.points[seat] += side.earned - before

    def book_the_rest(self, event):
        match event:
            case events.IncomeCollected():
                self.crowns[event.seat] += sum(10 * sum(entry.dice) for entry in event.entries)
            case events.MonthClosed():
                self.points.update(dict(event.rested))
            case events.PurchasesMade():
                for bought in event.bought:
                    self.points[bought.seat] -= bought.price
                    self.crowns[bought.seat] += sum(10 * sum(each.dice) for each in bought.loot)
            case events.PointsLost():
                self.points[event.to[0]] -= event.points
            case events.Adjusted():
                books = self.crowns if event.resource is Resource.CROWNS else self.points
                books[event.seat] += event.after - event.before
            case events.Departed():
                del self.crowns[event.seat], self.points[event.seat]


def check_campaign(seed, players, **options):
    campaign = play_out(seed, players, watch=Auditor(), **options)
    assert (campaign.stage.phase, campaign.stage.turn) == ("finale", 6)
    empires = [player.hexes for player in campaign.view().players.values()]
    held = [name for empire in empires for name in empire]
    assert all(empires)
    assert len(held) == len(set(held))
    assert campaign.state.island.ruins not in held
    return campaign


@pytest.mark.parametrize("players", slow_but([3], range(2, 13)))
def test_a_campaign_reaches_the_finale_with_balanced_books_whoever_falls_silent(players):
    campaign = check_campaign(players, players, silence=0.3)
    labels = [roll.label for roll in campaign.dice.rolls]
    assert len(labels) == len(set(labels))


@pytest.mark.parametrize("players", [2, 5])
def test_a_campaign_in_which_nobody_ever_writes_again_reaches_the_finale(players):
    check_campaign(0, players, silence=1)


@pytest.mark.parametrize("seed", slow_but([0], range(4)))
def test_mistakes_outages_and_a_meddling_master_break_nothing(seed):
    check_campaign(seed, 3 + seed, silence=0.2, meddling=0.3)


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(44))
def test_many_more_campaigns_with_every_setting(seed):
    check_campaign(
        seed,
        2 + seed % 11,
        silence=seed % 4 / 6,
        meddling=seed % 3 / 5,
        capitals_can_fall=seed % 2 == 0,
        events_once_per_player=seed % 5 == 0,
        save_empire_points=seed % 7 == 0,
    )


@pytest.mark.slow
def test_a_state_read_back_with_its_keys_in_any_order_plays_on_the_same():
    def store(campaign, move, outcome):
        stored = json.dumps(campaign.state.model_dump(mode="json"), sort_keys=True)
        loaded = GAME.state.model_validate_json(stored)
        assert loaded == campaign.state
        campaign.state = loaded

    stored, kept = play_out(1, 4, meddling=0.2, watch=store), play_out(1, 4, meddling=0.2)
    assert stored.state == kept.state
    assert stored.events == kept.events
    assert [revive(GAME.events, e.model_dump(mode="json")) for e in kept.events] == kept.events


@pytest.mark.slow
@pytest.mark.parametrize(
    ("meddling", "kinds"),
    [
        (0, {"PickEvent", "Challenge", "SpendCrowns", "Claim", "Build", "Conquer"}),
        (0.4, {"PostponeBattle", "WithdrawResult", "DisputeResult"}),
    ],
)
def test_no_view_depends_on_what_another_player_has_sent(meddling, kinds):
    secrets = set()

    def peek(campaign, move, outcome):
        if not isinstance(move, moves.Give) or isinstance(outcome, Refusal):
            return
        state = campaign.state
        secrets.add(move.order.kind)
        for reader in (None, next(seat for seat in state.seats if seat != move.seat)):
            others = {s: replace(p, orders=PlayerOrders()) for s, p in state.players.items()}
            own = {reader: state.players[reader]} if reader else {}
            blank = replace(state, players=others | own)
            views = (GAME.view(each, reader, campaign.rules) for each in (state, blank))
            # That he has written is public; what he wrote is not.
            one, other = (replace(view, awaited=()) for view in views)
            assert one == other

    play_out(2, 4, watch=peek, meddling=meddling)
    assert secrets >= kinds
