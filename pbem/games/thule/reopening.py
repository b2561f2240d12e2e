"""Takes back what a step decided, so that players can order again. All else stays as it is."""

from pbem.games.thule import calendar, cards, flow, postponement
from pbem.games.thule.state import Battle, CrownSource, PlayerSide, ThuleState, TreasuryEntry
from pbem.games.thule.terms import FIGHTING, Awaiting
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace


def reopen(campaign: Campaign, last: ThuleState) -> None:
    """Reopen a step. `campaign` holds the step's first state, and play goes on from `last`."""
    opening, campaign.state = campaign.state, last
    wait = last.wait
    calendar.begin(campaign, wait)
    if wait is Awaiting.EVENTS:
        _take_back_events(campaign, opening)
    elif wait is Awaiting.CHALLENGES:
        _take_back_challenges(campaign)
    elif wait in FIGHTING:
        for battle in last.current_battles:
            if set(battle.pair) <= set(last.players):
                _take_back_result(campaign, battle, opening)
    elif wait is Awaiting.TERRITORY:
        for seat in last.seats:
            campaign.change_orders(seat, territory=())
    elif wait is Awaiting.MONTH and last.limits[wait] <= campaign.now:
        calendar.renew_month(campaign)
    if wait in (Awaiting.EVENTS, Awaiting.CHALLENGES, Awaiting.TERRITORY, Awaiting.PURCHASES):
        flow.settle(campaign)


def _take_back_events(campaign: Campaign, opening: ThuleState) -> None:
    """Take back the cards, last first, since one may have built where another had destroyed."""
    queue = tuple(sorted(campaign.state.active, key=lambda seat: seat not in opening.active))
    for seat in reversed(queue):
        cards.take_back(campaign, seat)
        # A list sent in advance would only repeat his pick.
        campaign.change_orders(seat, events=None)
    campaign.change(queue=queue)


def _take_back_challenges(campaign: Campaign) -> None:
    for battle in campaign.state.current_battles:
        campaign.drop_battle(battle)
    for seat in campaign.state.seats:
        campaign.change_orders(seat, rivals=())


def _take_back_result(campaign: Campaign, battle: Battle, opening: ThuleState) -> None:
    before = _as_it_began(battle, opening)
    lone_report = campaign.rules.calendar.lone_report
    stands_at = before.stands_at and calendar.after(campaign, lone_report)
    reopened = campaign.change_battle(before, stands_at=stands_at, until=battle.until)
    if reopened.until and not reopened.verdict:
        postponement.keep_open(campaign, reopened)
    for seat in battle.pair:
        was, side = before.sides[seat], battle.sides[seat]
        # The master may have taken away some of what the battle gave.
        campaign.add_points(seat, max(was.earned - side.earned, -campaign.player(seat).points))
        if refund := (side.crowns or 0) - (was.crowns or 0):
            campaign.book(
                seat, TreasuryEntry(turn=battle.turn, source=CrownSource.TROOPS, amount=refund)
            )
        campaign.change_orders(seat, crowns=None)
        if player := opening.players.get(seat):
            campaign.change_player(seat, last_battle=player.last_battle, scouting=player.scouting)


def _as_it_began(battle: Battle, opening: ThuleState) -> Battle:
    before = opening.battles.get(battle.key)
    if before and before.pair == battle.pair:
        return before
    # The master made this pair during the step.
    sealed = opening.wait is Awaiting.CROWNS
    sides = {
        seat: PlayerSide(bonus=side.bonus, cards=side.cards, crowns=None if sealed else side.crowns)
        for seat, side in battle.sides.items()
    }
    return replace(battle, sides=sides, stands_at=None, verdict=None, basis=None, counts_in=None)
