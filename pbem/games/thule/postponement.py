"""House rule: a battle may be put off, and then keeps a clock of its own that nobody waits for."""

from datetime import date, datetime, timedelta

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import calendar, events, orders, refusals, which_battle
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Battle, PostponementRequest, ThuleState, VerdictBasis
from pbem.games.thule.terms import BEFORE_BATTLES, FIGHTING, FINALE, Awaiting, Card
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace


def can_postpone(state: ThuleState, battle: Battle, rules: ThuleRules) -> bool:
    """Tell whether its two players could put a battle off, as far as its turn goes."""
    return rules.calendar.postponements and _has_next_turn(state, battle, rules)


def _has_next_turn(state: ThuleState, battle: Battle, rules: ThuleRules) -> bool:
    return 0 < battle.turn < rules.campaign.turns and state.wait not in FINALE


def _is_unplayed(battle: Battle) -> bool:
    return battle.basis is VerdictBasis.UNPLAYED or not (battle.verdict or battle.reports)


def _find(campaign: Campaign, seat: Seat, command: orders.AboutBattle) -> Battle | Refusal:
    """Find the battle to put off: the one that his rival has asked for, else one that is open."""
    state, own = campaign.state, campaign.state.battles_of(seat)
    if command.rival is None and any(each.sides[each.rival(seat)].asks for each in own):
        return which_battle.find(state, seat, command, lambda b: bool(b.sides[b.rival(seat)].asks))
    return which_battle.find(state, seat, command, lambda each: each.verdict is None)


def ask(campaign: Campaign, seat: Seat, order: orders.PostponeBattle) -> Refusal | None:
    """Note a player's wish. With his rival's, it is put off to the earlier of their days."""
    battle = _find(campaign, seat, order)
    if isinstance(battle, Refusal):
        return battle
    if not campaign.rules.calendar.postponements:
        return refusals.OnlyTheMasterPostpones()
    theirs = battle.sides[battle.rival(seat)].asks
    day = order.until or (theirs.day if theirs else _last_day(campaign, battle))
    if refusal := _check(campaign, battle, order, day):
        return refusal
    wish = PostponementRequest(day=day, until=calendar.end_of(day, campaign.context.zone))
    if theirs:
        battle = _put_off(campaign, battle, min(wish.until, theirs.until), by_master=False)
    if (theirs is None or day > theirs.day) and wish != battle.sides[seat].asks:
        battle = campaign.change_side(battle, seat, asks=wish)
        campaign.tell(events.PostponementAsked(to=battle.pair, seat=seat, battle=battle))
    return None


def decree(campaign: Campaign, order: orders.PostponeFor) -> Refusal | None:
    battle = _find(campaign, order.seat, order)
    if isinstance(battle, Refusal):
        return battle
    day = order.until or _last_day(campaign, battle)
    if refusal := _check(campaign, battle, order, day):
        return refusal
    _put_off(campaign, battle, calendar.end_of(day, campaign.context.zone), by_master=True)
    return None


def _last_day(campaign: Campaign, battle: Battle) -> date:
    """Return the last day for results in the turn after a battle's."""
    state = campaign.state
    month = calendar.month_of(state.first_month, battle.turn + 1)
    day = month + timedelta(days=campaign.rules.settings.results_day - 1)
    if state.turn == battle.turn + 1 and (limit := state.limits.get(Awaiting.RESULTS)):
        # That turn may be running late.
        return max(day, limit.astimezone(campaign.context.zone).date() - timedelta(days=1))
    return day


def _check(
    campaign: Campaign,
    battle: Battle,
    command: orders.PostponeBattle | orders.PostponeFor,
    day: date,
) -> Refusal | None:
    state, last = campaign.state, _last_day(campaign, battle)
    if not _has_next_turn(state, battle, campaign.rules):
        return refusals.NoTurnToPostponeTo(opening=battle.turn == 0)
    if battle.turn == state.turn and state.wait in BEFORE_BATTLES:
        return refusals.WrongMoment(needs=Awaiting.RESULTS, now=state.wait)
    if gone := [seat for seat in battle.pair if seat not in state.players]:
        return refusals.NotInCampaign(seat=gone[0])
    if not _is_unplayed(battle):
        return refusals.BattleHasResult(battle=battle)
    zone = campaign.context.zone
    if day > last or calendar.end_of(last, zone) <= campaign.now:
        is_ahead = calendar.end_of(last, zone) > campaign.now
        instead = (replace(command, until=last),) if is_ahead else ()
        return refusals.PostponedTooFar(last=last, instead=instead)
    if calendar.end_of(day, zone) <= campaign.now:
        return refusals.DeadlineHasPassed()
    due = None if battle.verdict else battle.due(state.wait, state.limits)
    if due and calendar.end_of(day, zone) <= due:
        return refusals.StillInTime(until=due)
    return None


def _put_off(campaign: Campaign, battle: Battle, until: datetime, *, by_master: bool) -> Battle:
    battle = without_requests(campaign, revive(campaign, battle) if battle.verdict else battle)
    battle = campaign.change_battle(battle, until=until)
    campaign.tell(events.BattlePostponed(battle=battle, by_master=by_master))
    return battle


def without_requests(campaign: Campaign, battle: Battle) -> Battle:
    for seat in battle.pair:
        battle = campaign.change_side(battle, seat, asks=None)
    return battle


def revive(campaign: Campaign, battle: Battle) -> Battle:
    """Open a battle that was closed as unplayed. What it paid counts towards its result."""
    if battle.turn < campaign.state.turn and not battle.until:
        # Its Exploradores have gone on to the next battle.
        for seat in battle.pair:
            cards = tuple(card for card in battle.sides[seat].cards if card is not Card.SCOUTS)
            battle = campaign.change_side(battle, seat, cards=cards)
    return campaign.change_battle(
        battle, verdict=None, basis=None, counts_in=None, until=campaign.now
    )


def keep_open(campaign: Campaign, battle: Battle) -> Battle:
    """Give time for a new result to a battle that has lost its old one, whatever the step."""
    state = campaign.state
    if battle.turn == state.turn and state.wait in FIGHTING and not battle.until:
        return battle
    soonest = calendar.after(campaign, campaign.rules.calendar.margin)
    usual = state.limits[Awaiting.RESULTS] if battle.turn == state.turn else soonest
    return campaign.change_battle(battle, until=max(soonest, battle.until or usual))


def carry_battles_over(campaign: Campaign) -> None:
    """Keep for the next turn the battles that are open, that pay in it, or that may be revived."""
    state = campaign.state
    for battle in state.all_battles:
        revivable = battle.basis is VerdictBasis.UNPLAYED and battle.turn == state.turn
        if battle.verdict is None:
            if battle.until and battle.turn == state.turn:
                set_aside(campaign, battle)
        elif battle.pays_in <= state.turn and not (
            revivable and can_postpone(state, battle, campaign.rules)
        ):
            campaign.drop_battle(battle)


def set_aside(campaign: Campaign, battle: Battle) -> None:
    """Count two players as having met, and leave their Exploradores on this battle's sheet."""
    for seat in battle.pair:
        met = campaign.player(seat).met | {battle.rival(seat): battle.turn}
        campaign.change_player(seat, scouting=False, met=met)


def timer(state: ThuleState) -> datetime | None:
    """Return when the next postponed battle closes by itself, or a request for one runs out."""
    wishes = (side.asks for each in state.all_battles for side in each.sides.values())
    moments = [each.closes_at for each in state.postponed_battles]
    return min(filter(None, (*moments, *(wish.until for wish in wishes if wish))), default=None)


def drop_old_requests(campaign: Campaign) -> None:
    for battle in campaign.state.all_battles:
        for seat in battle.pair:
            if (wish := battle.sides[seat].asks) and wish.until <= campaign.now:
                battle = campaign.change_side(battle, seat, asks=None)
