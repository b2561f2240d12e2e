"""After a battle: the two reports, the result that stands, and its Puntos de Imperio."""

from pbem.games.contract import Refusal, Seat
from pbem.games.thule import (
    battles,
    calendar,
    epithets,
    events,
    postponement,
    refusals,
    which_battle,
)
from pbem.games.thule.orders import PostponeBattle, ReportResult
from pbem.games.thule.rules import ThuleRules
from pbem.games.thule.state import Battle, BattleVerdict, PlayedBattle, ThuleState, VerdictBasis
from pbem.games.thule.terms import (
    BEFORE_BATTLES,
    FIGHTING,
    FINALE,
    Awaiting,
    BattleOutcome,
    Card,
    Grade,
)
from pbem.games.thule.working_copy import Campaign
from pbem.games.values import replace

DRAW = BattleVerdict()


def report(campaign: Campaign, seat: Seat, order: ReportResult) -> Refusal | None:
    battle = _reported_battle(campaign, seat, order)
    if isinstance(battle, Refusal):
        return battle
    # It is kept as a draw, but does not pay like one.
    if battle.basis is VerdictBasis.UNPLAYED:
        return closed_unplayed(campaign, seat, battle)
    # Any victory is the same in the opening battle.
    if order.outcome is not BattleOutcome.DRAW and order.grade is None and battle.turn:
        return refusals.GradeMissing(instead=tuple(replace(order, grade=each) for each in Grade))
    verdict = _claimed(battle, seat, order)
    if battle.verdict and not _agree(battle, battle.verdict, verdict):
        return refusals.ResultIsFinal(verdict=battle.verdict)
    if order.told:
        campaign.change_stories(seat, report=True)
    repeated = battle.sides[seat].report == verdict
    score = order.score or battle.sides[seat].score
    battle = campaign.change_side(battle, seat, report=verdict, score=score, objects=False)
    if not (battle.verdict or repeated):
        battle = campaign.change_side(battle, battle.rival(seat), objects=False)
        compare(campaign, postponement.without_requests(campaign, battle))
    return None


def _reported_battle(campaign: Campaign, seat: Seat, order: ReportResult) -> Battle | Refusal:
    state = campaign.state

    def is_to_come(battle: Battle) -> bool:
        return battle.turn == state.turn and state.wait in BEFORE_BATTLES

    def fits(battle: Battle) -> bool:
        if battle.verdict is None:
            # Under the older rules, a dispute that the turn left behind is only the master's.
            left_behind = battle.turn < state.turn and not battle.until
            return not is_to_come(battle) and (
                campaign.rules.calendar.postponements or not left_behind
            )
        # It may be a late account of a settled battle, or say its result again.
        played = battle.basis is not None and battle.basis.played
        return played and _agree(battle, battle.verdict, _claimed(battle, seat, order))

    battle = which_battle.find(state, seat, order, fits)
    none_yet = state.wait in BEFORE_BATTLES and isinstance(battle, refusals.NoBattle)
    if state.wait in FINALE or none_yet or (isinstance(battle, Battle) and is_to_come(battle)):
        return refusals.WrongMoment(needs=Awaiting.RESULTS, now=state.wait)
    return battle


def closed_unplayed(campaign: Campaign, seat: Seat, battle: Battle) -> Refusal:
    """Refuse an order about a battle that nobody reported, and offer to open it again."""
    state = campaign.state
    if not postponement.can_postpone(state, battle, campaign.rules):
        return refusals.ResultIsLate()
    again = PostponeBattle(rival=battle.rival(seat), turn=battle.turn)
    return refusals.ClosedUnplayed(rival=battle.rival(seat), turn=battle.turn, instead=(again,))


def check_can_rule(state: ThuleState, battle: Battle) -> Refusal | None:
    """Return why the master cannot set or annul a battle's result now."""
    if battle.verdict and (gone := [seat for seat in battle.pair if seat not in state.players]):
        return refusals.NotInCampaign(seat=gone[0])
    if battle.verdict is None:
        begun = battle.turn < state.turn or state.wait not in BEFORE_BATTLES
        return None if begun else refusals.WrongMoment(needs=Awaiting.RESULTS, now=state.wait)
    bought = state.wait in (Awaiting.MONTH, *FINALE)
    return refusals.PointsAreSpent() if battle.pays_in < state.turn + bought else None


def _claimed(battle: Battle, seat: Seat, order: ReportResult) -> BattleVerdict:
    if order.outcome is BattleOutcome.DRAW:
        return DRAW
    winner = seat if order.outcome is BattleOutcome.WIN else battle.rival(seat)
    return BattleVerdict(winner=winner, grade=order.grade)


def as_order(verdict: BattleVerdict, seat: Seat) -> ReportResult:
    return ReportResult(outcome=verdict.outcome(seat), grade=verdict.grade)


def _agree(battle: Battle, one: BattleVerdict, other: BattleVerdict) -> bool:
    return one.winner == other.winner and (one.grade == other.grade or battle.turn == 0)


def _lower(battle: Battle) -> BattleVerdict:
    return min(battle.reports.values(), key=lambda each: each.grade.rank if each.grade else -1)


def compare(campaign: Campaign, battle: Battle) -> None:
    """Act on what the two sides have said of a battle: wait for the other, settle it, or ask."""
    state, times = campaign.state, campaign.rules.calendar
    if not battle.disputed:
        battle = postponement.keep_open(campaign, battle)
        stands_at = calendar.after(campaign, times.lone_report)
        battle = campaign.change_battle(battle, stands_at=stands_at)
        until = battle.last_word(state.limits) or stands_at
        campaign.tell(events.LoneReport(to=battle.pair, battle=battle, until=until))
    elif battle.same_winner and _agree(battle, *battle.reports.values()):
        settle(campaign, battle, _lower(battle), VerdictBasis.AGREED)
    elif battle.until or (state.wait in FIGHTING and battle.turn == state.turn):
        has_default = battle.until and battle.same_winner
        battle = campaign.change_battle(
            battle, stands_at=calendar.after(campaign, times.margin) if has_default else None
        )
        last = battle.last_word(state.limits)
        campaign.tell(events.ReportsDiffer(to=battle.pair, battle=battle, until=last))
        campaign.tell(events.RulingWanted(battle=battle, until=last))


def settle(campaign: Campaign, battle: Battle, verdict: BattleVerdict, basis: VerdictBasis) -> None:
    """Set or change a battle's result, and pay each player the difference in points."""
    state, before = campaign.state, battle if battle.verdict else None
    if before is None and any(side.earned for side in battle.sides.values()):
        before = replace(battle, verdict=DRAW, basis=VerdictBasis.UNPLAYED)
    battle = battles.reveal_crowns(campaign, battle)
    battle = campaign.change_battle(battle, verdict=verdict, basis=basis, stands_at=None)
    if basis is not VerdictBasis.UNPLAYED:
        battle = postponement.without_requests(campaign, battle)
    if battle.until:
        counts_in = state.turn + (state.wait is Awaiting.MONTH)
        battle = campaign.change_battle(battle, counts_in=counts_in)
    for seat in battle.pair:
        paid, earned = battle.sides[seat].earned, _earned(battle, seat, verdict, campaign.rules)
        if battle.until:
            # What it paid as unplayed may be spent already.
            earned = max(earned, paid - campaign.player(seat).points)
        campaign.add_points(seat, earned - paid)
        battle = campaign.change_side(battle, seat, earned=earned)
    campaign.tell(events.BattleSettled(battle=battle, before=before))
    for seat in battle.pair:
        remember(campaign, battle, seat, verdict if basis.played else None)
        epithets.review(campaign, seat, battle.turn, verdict if basis.played else None)
    if battle.turn < state.turn and not battle.until:
        campaign.drop_battle(battle)


def _earned(battle: Battle, seat: Seat, verdict: BattleVerdict, rules: ThuleRules) -> int:
    points, outcome = rules.empire_points, verdict.outcome(seat)
    gambled = Card.ALL_OR_NOTHING in battle.sides[seat].cards
    if battle.turn == 0:
        return 0
    if battle.basis is VerdictBasis.UNPLAYED:
        return points.unplayed
    if outcome is BattleOutcome.WIN:
        return points.win[verdict.grade or Grade.MARGINAL] + _winnings(rules, gambled=gambled)
    if gambled:
        return 0
    if battle.basis is VerdictBasis.FORFEIT:
        return points.absent
    return points.draw if outcome is BattleOutcome.DRAW else points.loss


def earned_resting(state: ThuleState, seat: Seat, rules: ThuleRules) -> int:
    gambled = state.players[seat].holds(Card.ALL_OR_NOTHING)
    return rules.empire_points.rest + _winnings(rules, gambled=gambled)


def _winnings(rules: ThuleRules, *, gambled: bool) -> int:
    return rules.events[Card.ALL_OR_NOTHING].amount if gambled else 0


def remember(campaign: Campaign, battle: Battle, seat: Seat, played: BattleVerdict | None) -> None:
    """Note in a player's record how a battle went, or with None that it was not played."""
    player = campaign.player(seat)
    last = player.last_battle
    if played and (last is None or last.turn <= battle.turn):
        last = PlayedBattle(turn=battle.turn, verdict=played)
    elif last and last.turn == battle.turn:
        last = None
    campaign.change_player(seat, last_battle=last)
    if battle.turn == campaign.state.turn:
        scouting = Card.SCOUTS in battle.sides[seat].cards and not played
        met = player.met | {battle.rival(seat): battle.turn}
        campaign.change_player(seat, scouting=scouting, met=met)


def forfeit(campaign: Campaign, battle: Battle, absent: Seat) -> None:
    settle(
        campaign,
        battle,
        BattleVerdict(winner=battle.rival(absent), grade=Grade.MARGINAL),
        VerdictBasis.FORFEIT,
    )


def accept_lone_reports(campaign: Campaign, *, all_of_them: bool) -> None:
    """Turn unanswered reports into results: those whose time has come, or all of them."""
    for battle in campaign.state.open_battles:
        if battle.stands_at and (all_of_them or battle.stands_at <= campaign.now):
            settle(campaign, battle, _lower(battle), VerdictBasis.LONE)


def renew_overdue(campaign: Campaign) -> None:
    """Restart the wait of each unanswered report whose time ran out while the clock was stopped."""
    for battle in campaign.state.open_battles:
        if battle.stands_at and battle.stands_at <= campaign.now:
            compare(campaign, battle)


def close_postponed(campaign: Campaign, *, all_of_them: bool) -> None:
    """Give their default result to the postponed battles whose time has come, or to all."""
    for battle in campaign.state.postponed_battles:
        if battle.closes_at and (all_of_them or battle.closes_at <= campaign.now):
            if battle.reports:
                basis = VerdictBasis.DEFAULT if battle.disputed else VerdictBasis.LONE
                settle(campaign, battle, _lower(battle), basis)
            else:
                settle(campaign, battle, DRAW, VerdictBasis.UNPLAYED)


def end_reports(campaign: Campaign) -> None:
    for battle in campaign.state.open_battles:
        if not battle.reports:
            settle(campaign, battle, DRAW, VerdictBasis.UNPLAYED)


def end_disputes(campaign: Campaign) -> None:
    accept_lone_reports(campaign, all_of_them=True)
    end_reports(campaign)
    for battle in campaign.state.open_battles:
        if battle.same_winner:
            settle(campaign, battle, _lower(battle), VerdictBasis.DEFAULT)
        elif battle.turn == 0:
            settle(campaign, battle, DRAW, VerdictBasis.DEFAULT)
        else:
            _adjourn(campaign, battle)


def _adjourn(campaign: Campaign, battle: Battle) -> None:
    """Let the turn go on without a battle whose winner is disputed, until the master rules."""
    postponement.set_aside(campaign, battle)
    campaign.tell(events.BattleAdjourned(pair=battle.pair))
    campaign.tell(events.RulingWanted(battle=battle, until=None))
